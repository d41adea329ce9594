"""A draft as clauses, each with at most one figure and the names and limits that go with it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from groundling.engine.citations import without_markers
from groundling.files import wording
from groundling.markdown import sentences
from groundling.maths.numerals import WORDS
from groundling.research import ranges
from groundling.research.drafts.facts import OWNERS, TOKEN, Facts, Tag, stem_of

NOUNS = {
    form: noun
    for noun, words in wording(__file__)["nouns"].items()
    for one in words.split()
    for form in (one, f"{one}s")
}
_NO_CLAIM = re.compile(r"(?m)^\s*\d+[.)] |https?://\S+|(?<=\bDr)\.|(?<=\bProf)\.|(?<=\b[A-Z])\.|['’]s\b")
# In "27 papers (39%) are reviews", what follows the share is said of both figures.
_ASIDE = re.compile(r"(\([\d.]+ ?%\))([^,;.(\n]*)")
_TABLE = re.compile(r"(?m)^\|(.+)\|\n\|[-:| ]+\|\n((?:\|.+\|\n?)+)")
_BREAKS = {*",;:()|·", "and", "but", "while", "whereas", "or"}
_LINKS = {"to", "against", "versus", "vs", "over", "across", "with", "of", "among", "from", "than"}
_NEGATIONS = {"not", "no", "non", "without", "excluding", "except", "outside"}
_SPELT = WORDS | {"no": 0, "single": 1}
_POINTING = {"top", "first", "these", "following", "showing"}
_BE = {"is", "are", "was", "were"}
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Piece:
    """A word, a figure, or a name, which may fit several tags."""

    text: str
    tags: frozenset[Tag] = frozenset()
    figure: float | None = None

    @property
    def word(self) -> str:
        return "" if self.tags else self.text.lower()

    @property
    def is_break(self) -> bool:
        return self.word in _BREAKS


def tags_of(pieces: list[Piece]) -> set[Tag]:
    return {tag for piece in pieces for tag in piece.tags}


def sentences_of(text: str, facts: Facts) -> Iterator[list[Piece]]:
    text = _ASIDE.sub(r"\2 \1", _TABLE.sub(_cells, _NO_CLAIM.sub("", without_markers(text))))
    for sentence in sentences(text):
        yield _pieces(TOKEN.findall(sentence), facts)


def clauses(sentence: list[Piece]) -> list[list[Piece]]:
    """Names go with the next figure, or with the last one as far as the next break."""
    found: list[list[Piece]] = [[]]
    for piece in sentence:
        last = found[-1]
        at = next((at for at, one in enumerate(last) if one.figure is not None), None)
        if at is None or not (piece.is_break or piece.figure is not None):
            last.append(piece)
            continue
        links = [n for n in range(at + 1, len(last)) if last[n].word in _LINKS and not piece.is_break]
        cut = links[-1] if links else len(last)
        found[-1:] = [last[:cut], [*last[cut:], piece]]
    names = [piece for piece in found[0] if any(tag.kind in OWNERS for tag in piece.tags)]
    if len(names) == len(found) and any(piece.word == "respectively" for piece in sentence):
        return [
            [name, *(one for one in clause if one not in names)]
            for name, clause in zip(names, found, strict=True)
        ]
    for first, second in pairwise(found):
        words, renamed = [piece.word for piece in second], tags_of(second)
        repeats = {"all", "both", *(["so", "too"] if renamed else [])}.intersection(words[:3])
        verb = next((at for at, word in enumerate(words) if word in _BE), 0)
        if repeats and all(piece.figure is None for piece in second):
            # "And so does Physics" and "all from 2020" repeat the figure.
            second += [piece for piece in first if not (renamed and piece in names)]
        elif verb and words[0] in ("of", "among") and not any(piece.word in _BE for piece in first):
            # In "10 of its 27 papers are reviews", the reviews are the 10.
            first += second[verb:]
            del second[verb:]
    return found


def _pieces(tokens: list[str], facts: Facts) -> list[Piece]:
    words, stems = [token.lower().replace("–", "-") for token in tokens], [*map(stem_of, tokens)]
    found: list[Piece] = []
    at, negation = 0, None
    while at < len(tokens):
        length, tags = max(_names(words[at:], stems[at:], facts), key=lambda one: one[0], default=(1, set()))
        # A surname in lower case is a word: "long", "young".
        tags = {tag for tag in tags if tag.kind != "person" or length > 1 or not tokens[at].islower()}
        figure = None if tags else _figure(words, at)
        if tags and negation is not None:
            tags = {tag._replace(negated=True) for tag in tags}
            del found[negation]
        if words[at] in _NEGATIONS and not tags and figure is None:
            negation = len(found)
        elif tags or words[at] in _BREAKS:
            negation = None
        found.append(Piece(" ".join(tokens[at : at + length]), frozenset(tags), figure))
        at += length
    return found


def _names(words: list[str], stems: list[str], facts: Facts) -> Iterator[tuple[int, set[Tag]]]:
    """Each name or limit that these words start with, and how many of them it takes."""
    for length in range(1, min(len(words), _LONGEST_NAME) + 1):
        if tags := facts.names.get(tuple(stems[:length])):
            yield length, tags
    for length, kind, ends in ranges.readings(" ".join(words[:8]).replace(",", "")):
        # In "1999 citations" there is no year, if a result has that figure.
        counts = length == 1 and "".join(words[1:2]) in NOUNS
        if kind == "years" and not (counts and any(ends == (one.value,) * 2 for one in facts.figures)):
            yield length, {Tag("years", ends)}
        elif kind == "threshold" and any(Tag("cited", ends) in one.scope for one in facts.figures):
            yield length + 1, {Tag("cited", ends)}


def _figure(words: list[str], at: int) -> float | None:
    word, before, after = words[at], words[at - 1] if at else "", "".join(words[at + 1 : at + 2])
    if before in _POINTING or after == "most":
        return None
    if re.fullmatch(r"\d[\d,]*(?:\.\d+)?", word):
        return float(word.replace(",", ""))
    if word == "half" and after != "as":
        return 50
    # "One of them", "no author from Physics" and "the two" count nothing.
    if word in ("one", "no", "single"):
        return _SPELT[word] if NOUNS.get(after) in ("papers", "patents", "citations") else None
    return _SPELT.get(word) if after in NOUNS or before != "the" else None


def _cells(table: re.Match[str]) -> str:
    """Each cell becomes a sentence, with its row's name and its column's heading."""
    heads, *rows = [line.strip("|").split("|") for line in [table[1], *table[2].splitlines()]]
    name = int(heads[0].strip().lower() in ("#", "rank"))
    cells = (
        (row[name], *pair) for row in rows for pair in zip(row[name + 1 :], heads[name + 1 :], strict=False)
    )
    return "".join("{} {} {}.\n\n".format(*cell) for cell in cells)
