"""Checks on a model's reply. `figures.py` has the one for figures and names."""

import re
from collections.abc import Iterable, Iterator

from groundling.directory.spelling import plain_words
from groundling.engine.figures import Figures
from groundling.engine.filter import Check
from groundling.files import wording
from groundling.markdown import sentences
from groundling.text import clip

WORDING = wording(__file__)
_SHORTEST_TITLE = 3
_SET_OFF = re.compile(
    r"""
      ["“]([^"“”\n]+)["”] | (?<![*\\\w])\*(?![*\s])((?:\\.|[^*\n\\])+)\*(?!\*) | (?<!\w)_([^_\n]+)_(?!\w)
    | \[([^\]\n]+)\]\( | \b(?:titled|entitled)\ ([A-Z][^.,;(\[\n]+)
    | (?<!\w)['‘]([A-Z][^\n]+?)['’](?!\w) | «([^»\n]+)» | `([^`\n]+)`
    # Nothing marks where these end, so only the start is taken.
    | \b(?:(?:paper|article|patent|publication)\ (?:is|was)|wrote)\ ([A-Z][\w-]*(?:\ [\w-]+){2})
    | (?m:^)\s*(?:[-*•]|\d+[.)])\ +([A-Z][\w-]*(?:\ [\w-]+){2})(?=[\w -]*\ \(\d{4}\))(?!\ by\b)
    """,
    re.VERBOSE,
)
# Bold words and the start of a list's item are as often a label, or a remark on the figures.
_LEADING = re.compile(
    r"^#+ +(.+)|\*\*([^*\n]+)\*\*|^\s*(?:[-*•|]|\d+[.)]) +([^*\"“_\n]+?)(?= by | [-–—·|(\[]|[,:]|\.?$)",
    re.MULTILINE,
)
_REMARK = re.compile(
    r"\b(?:papers?|publications?|patents?|citations?|cited|h-index|researchers?|people|authors?|total|top"
    r"|faculty|research|profile|overview|summary|is|are|was|were|has|have)\b|:$",
    re.IGNORECASE,
)
_CLAIMS_NOTHING = re.compile(
    r"\W*(?:(?:sorry|unfortunately|i['’]m (?:sorry|afraid)|but|however)\W+)*(?:$|please\b"
    r"|let me know|feel free"
    r"|you (?:can|could|may|might) (?:ask|try)|i(?: can| could| do|['’]m| am)(?: ?not|n?['’]t| only"
    r"| unable| here| help)"
    r"|i (?:only |need |answer )|(?:that|this|it)(?: request| question)?(?: is| falls"
    r"|['’]s) (?:outside|beyond|out of|not something))",
    re.IGNORECASE,
)
_TITLED_NAME = re.compile(r"\b(?:Dr|Prof|Professor)\.? +(?:[A-Z]\. *|[A-Z][\w-]+ +)*([A-Z][\w-]+)")
_CAPITALISED = re.compile(r"\b[^\W\da-z_][\w'’-]*")
_LINKING = set(WORDING["linking_words"].split())


def titles(known: Iterable[str]) -> Check:
    """Whatever the reply presents as a title must stand, word for word, in one of the known texts.

    So must the surname of anyone whom it calls Dr or Professor.
    """
    texts = [_flat(text) for text in known]

    def check(reply: str) -> str | None:
        given = [*_titles(reply), *_TITLED_NAME.findall(reply)]
        strays = [title for title in given if not any(_flat(title) in text for text in texts)]
        return (
            WORDING["titles"].format(titles=clip("; ".join(dict.fromkeys(strays)), 300)) if strays else None
        )

    return check


def without_a_tool(reference: str, asked: Iterable[str], *, structural: bool) -> Check:
    """A reply may ask or decline. To a structural question, it may also give the reference's names."""
    figures, repeated = Figures([reference]), Figures([reference, *asked])
    names = {*_words(reference), *_LINKING}

    def allowed(sentence: str) -> bool:
        if sentence.rstrip(' \n*_"”)').endswith("?") or _CLAIMS_NOTHING.match(sentence):
            return not repeated.unsupported(sentence)
        named = {word for name in _CAPITALISED.findall(sentence) for word in _words(name)}
        return structural and named <= names and not figures.unsupported(sentence)

    def check(reply: str) -> str | None:
        # List marks are no figures, and a full stop after a title or an initial ends no sentence.
        text = re.sub(r"(?m)^\s*\d+[.)] |\b(?:Dr|Prof|[A-Z])\.", "", reply)
        return None if all(map(allowed, sentences(text))) else str(WORDING["no_tool"])

    return check


def _titles(reply: str) -> Iterator[str]:
    for pattern in (_SET_OFF, _LEADING):
        for found in pattern.finditer(reply):
            title = next(filter(None, found.groups())).strip()
            words = [word for word in _words(title) if word not in ("dr", "prof") and not word.isdecimal()]
            if len(words) >= _SHORTEST_TITLE and not (pattern is _LEADING and _REMARK.search(title)):
                yield title


def _words(text: str) -> list[str]:
    return [word for piece in text.split() for word in plain_words(piece)]


def _flat(text: str) -> str:
    return "".join(word for word in _words(text) if word not in ("dr", "prof"))
