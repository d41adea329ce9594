"""Markdown with mathematics: where formulas and code lie, and where text may safely be cut."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from groundling.text import one_line, remembered

# Each alternative stops at its own next opener, which keeps the scan linear on hostile text.
# The look at the first character spares every other one a try of each alternative.
_SPAN = re.compile(
    r"""(?=[`~$\\]) (?:
      (?P<code> ```.*?(?:```|\Z) | ~~~.*?(?:~~~|\Z) | `[^`\n]+` )
    | (?<!\\) \$\$ (?P<block> .+? ) \$\$
    | (?<!\\) \\\[ (?P<bracket> (?:(?!(?<!\\)\\[\[\]]).)+ ) \\\]
    | (?<!\\) \\\( (?P<paren> (?:(?!\\[()]).)+ ) \\\)
    | (?P<environment> \\begin\{(?P<name>[a-zA-Z]+\*?)\}
        (?:(?!\\(?:begin|end)\{(?P=name)\}).){0,4000} \\end\{(?P=name)\} )
    | (?<![\\$]) \$ (?!\d[^$\n]*\s\$\w)  # "$5 and $6" is money
        (?P<inline> (?:\\.|(?!\n\n)[^$\\])+ ) \$ (?![\d$])
    )""",
    re.VERBOSE | re.DOTALL,
)
_OPENER = re.compile(
    r"""
      \\[(\[] | \\begin\b | \\[a-z]{0,5}\Z | \$\$ | `[^\n]*\Z
    | (?<!\\) \$ (?!\d[\d,.]*+[\s?!]++[A-Za-z]{2}) (?=(?:(?!\n\n)[^$])*\Z)
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(r"[\\`*<|$\[\]]|(?<![^\W_])_|_(?![^\W_])")
_SENTENCE_END = re.compile(
    r"(?=[.!?。！？\n])(?:(?<!\be\.g)(?<!\bi\.e)(?<!\.\.)[.!?][*_\"')]*[ \t]+|[。！？]|\n+)"
)
# Just past a line break that the sentence may run on from: "735" ends one line, and "cm" begins the next.
_RUNS_ON = re.compile(r"(?<=[^.!?。！？\n]\n)(?![-*#|]|\d+\. )")


def pieces(text: str) -> Iterator[tuple[str, int, int]]:
    """The text as consecutive (kind, start, end) runs, each `prose`, `maths` or `code`."""
    position = 0
    for span in _SPAN.finditer(text):
        if span.start() > position:
            yield "prose", position, span.start()
        yield "code" if span["code"] else "maths", span.start(), span.end()
        position = span.end()
    if position < len(text):
        yield "prose", position, len(text)


def prose(text: str) -> list[str]:
    """The stretches that are neither mathematics nor code."""
    return [text[start:end] for kind, start, end in pieces(text) if kind == "prose"]


def in_prose(text: str, rewrite: Callable[[str], str]) -> str:
    """The text with each stretch of prose rewritten."""
    return "".join(
        rewrite(text[start:end]) if kind == "prose" else text[start:end] for kind, start, end in pieces(text)
    )


def with_dollar_maths(text: str) -> str:
    r"""Rewrite `\(…\)`, `\[…\]` and bare environments with the dollars that the platform renders."""

    def rewrite(span: re.Match[str]) -> str:
        if span["paren"]:
            gap = " " if text.endswith(("\\)", "$"), 0, span.start()) else ""
            return f"{gap}${span['paren'].strip()}$"
        if display := (span["bracket"] or span["environment"] or "").strip():
            return f"$$\n{display}\n$$" if "\n" in span[0] else f"$${display}$$"
        return span[0]

    return _SPAN.sub(rewrite, text) if "\\" in text else text


def as_markdown(name: str) -> str:
    """A name or title, on one line, that can open no link, tag, table cell or emphasis. Formulas stay."""
    name = one_line(name)
    return "".join(
        name[start:end] if kind == "maths" else _MARKUP.sub(_escaped, name[start:end])
        for kind, start, end in pieces(name)
    )


def _escaped(sign: re.Match[str]) -> str:
    # An escaped bracket would open a formula.
    return {"[": "(", "]": ")"}.get(sign[0], f"\\{sign[0]}")


@remembered
def sentences(text: str) -> tuple[str, ...]:
    """Sentences and lines, never cut inside a formula or code. Joined, they give the text back."""
    cuts = [0, *_sentence_ends(text), len(text)]
    return tuple(text[start:end] for start, end in pairwise(cuts) if end > start)


def settled(text: str, *, whole_sentences: bool) -> str:
    """The start of a growing text that later tokens cannot change: it ends in no open formula."""
    for kind, start, end in pieces(text):
        opener = _OPENER.search(text, start, end) if kind == "prose" else None
        # Matched again, because a search bounded by `end` takes that for the end of the text.
        if opener and _OPENER.match(text, opener.start()):
            text = text[: opener.start()]
            break
    if not whole_sentences:
        return text
    return text[: max((end for end in _sentence_ends(text) if not _RUNS_ON.match(text, end)), default=0)]


def _sentence_ends(text: str) -> Iterator[int]:
    for kind, start, end in pieces(text):
        if kind == "prose":
            yield from (found.end() for found in _SENTENCE_END.finditer(text, start, end))
