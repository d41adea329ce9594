"""The check that each name, address and figure in a draft is in the same row of a result."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, pairwise
from typing import Any

from groundling.directory.spelling import plain_words
from groundling.engine.citations import without_markers
from groundling.files import wording
from groundling.markdown import sentences
from groundling.maths.numerals import WORDS
from groundling.research import standings
from groundling.research.result_rows import KINDS, TOKEN, Row, rows_of, words_of
from groundling.search.query import STOP_WORDS
from groundling.stemming import stem

WORDING = wording(__file__)
_NO_CLAIM = re.compile(r"(?m)^\s*\d+[.)] |https?://\S+|(?<=\bDr)\.|(?<=\bProf)\.|(?<=\b[A-Z])\.")
_NOUNS = {"paper": "papers", "public": "papers", "citat": "citations", "patent": "patents", "peopl": "people"}
_TITLES = {"dr", "prof", "professor"}
_CONTRASTS = {"against", "versus", "vs", "than", "to", "compared"}
_DIFFERENCES = {stem(word) for word in WORDING["difference_words"].split()}
_PLAIN = {stem(word) for word in WORDING["plain_words"].split()}
_COMPARED_WITH = {"behind", "than", "trails", "leads", "exceeds", "outnumbers"}
_MAX_PAIRED = 70


class Owners:
    def __init__(self, results: Iterable[Any], known: Iterable[str], is_name: Callable[[str], bool]) -> None:
        """`known` is all that the model was shown, and `is_name` tells a name that opens a sentence."""
        results = list(results)
        self._rows = [row for data in results for row in rows_of(data)]
        filters = [data.get(key) for data in results if isinstance(data, dict) for key in ("applied", "part")]
        self._described = {*_said(filters), *(word for row in self._rows for n in row.names for word in n)}
        self._known = {stem(word) for text in known for piece in text.split() for word in plain_words(piece)}
        self._is_name = is_name

    def derived(self) -> str:
        """The figures that follow from the results, for the engine's own check of numbers."""
        rows = [row for row in self._rows if row.figures][:_MAX_PAIRED]
        values = {value for row in self._rows for some in row.own().values() for value in some}
        values |= {gap for a, b in combinations(rows, 2) for _, gap in _gaps(a, b)}
        return " ".join(f"{value:.3f}" for value in sorted(values))

    def __call__(self, reply: str) -> str | None:
        subject = [row for row in self._rows if not row.whole]
        for sentence in sentences(_NO_CLAIM.sub("", without_markers(reply))):
            tokens = TOKEN.findall(sentence)
            words = [stem("".join(plain_words(token))) or token for token in tokens]
            named = list(self._named(words))
            taken = {at for start, end, rows in named for at in range(start, end)}
            if stranger := self._stranger(tokens, words, taken):
                return str(WORDING["stranger"].format(name=stranger))
            for at, token in enumerate(tokens):
                is_figure = token[0].isdecimal() or (token in WORDS and token != "one")
                if "@" in token or (is_figure and at not in taken):
                    owners = _owners(at, tokens, named) or subject
                    if not self._holds(
                        at, tokens, words, owners, [row for *_, some in named for row in some]
                    ):
                        return str(WORDING["misattributed"].format(figure=" ".join(tokens[at : at + 2])))
            if claim := standings.false_claim(
                [token.lower() for token in tokens], named, subject, self._rows
            ):
                return str(WORDING["misranked"].format(claim=claim))
            people = [rows for *_, rows in named if not rows[0].names[0][0].isdecimal()]
            subject = people[-1] + [row for row in subject if not row.names] if people else subject
        return None

    def _named(self, words: list[str]) -> Iterator[tuple[int, int, list[Row]]]:
        """Where the sentence names rows. The longest name wins."""
        at = 0
        while at < len(words):
            fits = [
                (len(n), row) for row in self._rows for n in row.names if tuple(words[at : at + len(n)]) == n
            ]
            length = max((size for size, _ in fits), default=0)
            if length:
                yield at, at + length, [row for size, row in fits if size == length]
            at += length or 1

    def _stranger(self, tokens: list[str], words: list[str], taken: set[int]) -> str | None:
        for at, token in enumerate(tokens):
            if (
                not token[0].isupper()
                or at in taken
                or token.lower() in STOP_WORDS | _TITLES
                or len(token) < 2
            ):
                continue
            if words[at] not in self._known and (
                at or (tokens[1:] and tokens[1].istitle() and 1 not in taken)
            ):
                return token
            # The directory has it, and the results do not.
            if words[at] not in KINDS and self._is_name(token) and any(one[0].isdecimal() for one in tokens):
                return token
        return None

    def _holds(
        self, at: int, tokens: list[str], words: list[str], owners: list[Row], named: list[Row]
    ) -> bool:
        token = tokens[at]
        if "@" in token:
            return any(token.lower() == row.email for row in owners)
        written = token.replace(",", "") if token[0].isdecimal() else str(WORDS[token])
        after = [word for word in words[at + 1 : at + 3] if word not in ("more", "fewer")][:1]
        is_year = re.fullmatch(r"(19|20)\d\d", token)
        # A count of papers is no count of "retracted papers".
        if not is_year and {*words_of(_kind_of_records(tokens[at + 1 : at + 5]))} - self._described - _PLAIN:
            return False
        noun = "%" if after in (["%"], ["percent"]) else _NOUNS.get("".join(after))
        noun = "h_index" if "index" in words[max(at - 2, 0) : at] else noun
        if not noun and (is_year or token.isalpha() or words[at - 1] == "top"):
            # A year or "the two" has no owner. The engine checks that a result holds it.
            return True
        candidates = [
            *owners,
            *(row for row in named if row.whole and any(row.whole is one for one in owners)),
        ]
        before = [word for word in words[max(at - 2, 0) : at] if word != "the"]
        if before[-1:] in (["of"], ["among"]):
            candidates += [row.whole for row in owners if row.whole]
        if _CONTRASTS.intersection(before):
            candidates += self._rows
        figures = [(kind, value) for row in candidates for kind, some in row.own().items() for value in some]
        if _DIFFERENCES.intersection(words):
            for row in owners:
                others = [other for other in self._rows if other.whole is row or other is row.whole]
                # Where two are compared, the other one need not be named.
                peers = [other for other in self._rows if other.whole is row.whole and other.names]
                others += peers if len(peers) == 2 else []
                figures += [gap for other in (*named, *others) for gap in _gaps(row, other)]
        step = 0.5 * 10 ** -len(written.partition(".")[2]) + 1e-9
        wanted = (noun, "mean") if noun == "citations" and _is_a_mean(words) else (noun,)
        return any(
            (not noun or kind in wanted) and abs(value - float(written)) <= step for kind, value in figures
        )


def _kind_of_records(following: list[str]) -> str:
    """The words between a figure and the papers or patents that it counts."""
    for at, token in enumerate(following):
        if token in ("papers", "publications", "patents"):
            return " ".join(following[:at])
        if token in STOP_WORDS or not (token.isalpha() and token.islower()) or stem(token) in _NOUNS:
            break
    return ""


def _said(filters: Any) -> Iterator[str]:
    """The words of the filters that were set, with their fields' names."""
    if isinstance(filters, dict):
        for name, value in filters.items():
            yield from (*words_of(name.replace("_", " ")), *_said(value)) if value else ()
    elif isinstance(filters, list):
        yield from (word for one in filters for word in _said(one))
    elif filters:
        yield from words_of(filters)


def _is_a_mean(words: list[str]) -> bool:
    return bool({"averag", "mean", "median", "per", "each"}.intersection(words))


def _owners(at: int, tokens: list[str], named: list[tuple[int, int, list[Row]]]) -> list[Row]:
    """The name after "12 papers for", or else the last name before the figure."""
    for (*_, last), (start, _, rows) in pairwise(named):
        # In "7 articles and 2 reviews", each name is what its figure counts.
        if start == at + 1 and tokens[at - 1] == "and" and rows[0].kind == last[0].kind == "group":
            return rows
    for start, _, rows in named:
        linked = 0 < start - at <= 4 and {"for", "by", "from", "in"} & {*tokens[at + 1 : start]}
        if linked and not any(token[0].isdecimal() for token in tokens[at + 1 : start]):
            earlier = [row for _, stop, some in named if stop <= at for row in some]
            # "Okonjo has 12 papers in Physics" is still said of Okonjo.
            return rows if not earlier or "for" in tokens[at + 1 : start] or rows[0].whole else earlier
    # In "Okonjo trails Tsao with 12", Tsao is only who is compared with.
    before = [
        rows
        for start, end, rows in named
        if end <= at
        and (
            end == at
            or tokens[end] in ("'s", "’s", "who", "whose")
            or not _COMPARED_WITH & {*tokens[start - 1 : start]}
        )
    ]
    return before[-1] if before else []


def _gaps(a: Row, b: Row) -> Iterator[tuple[str, float]]:
    for noun, values in a.figures.items() if a is not b else ():
        yield from ((noun, abs(one - other)) for one in values for other in b.figures.get(noun, ()))
