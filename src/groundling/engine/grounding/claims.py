"""A draft's claims, each tied to the sentences of its sources that bear on it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import zip_longest

from groundling.engine.citations import cited_numbers, without_markers
from groundling.engine.grounding.statements import WORDING, Clause, Statement, split, subjects
from groundling.markdown import as_markdown
from groundling.text import one_line
from groundling.tools.tool import Source

# A claim is close to its sentences when they hold this share of its subject words.
_CLOSE = 0.6
_MAX_SENTENCES, _LONGEST_SOURCE = 4, 20_000
# Markers written after the full stop belong to the sentence before them.
_LATE_MARKERS = re.compile(r"([.!?。])((?: ?\[\d{1,3}\])+)")
_PRONOUN = re.compile(r"(?:Its?|They|Their|He|She|His|Her) ")
_DECLINES = re.compile(WORDING["declines"], re.IGNORECASE | re.VERBOSE)
_TABLE_RULE = re.compile(r"\|[\s:|]*-[-\s:|]*")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*.!]+\*\*:?")


@dataclass(frozen=True)
class Sentence(Statement):
    """One of a source's."""

    # The source's number, and the sentence's place in it.
    index: int
    place: int
    # What its opening "it" or "they" stands for: the first words of the last sentence that named a subject.
    topic: frozenset[str]
    # For a table's row: the headings of its columns.
    headings: tuple[str, ...] = ()

    @cached_property
    def clauses(self) -> list[Clause]:
        if not self.text.startswith("|"):
            return super().clauses
        cells = zip_longest(self.headings, _cells(self.text), fillvalue="")
        return [one for pair in cells for one in Statement(" ".join(pair)).clauses]

    @property
    def terms(self) -> frozenset[str]:
        return self.whole.terms | self.topic


@dataclass(frozen=True)
class Claim(Statement):
    # The sources that it may rest on, by number, and all their sentences.
    sources: Mapping[int, Source]
    candidates: Sequence[Sentence]
    # Those that bear on it, the best first.
    support: Sequence[Sentence]

    @property
    def labels(self) -> frozenset[str]:
        return subjects(" ".join(source.label for source in self.sources.values()))

    @property
    def is_close(self) -> bool:
        """Whether it is mostly in its sentences' words. Otherwise the tie is a guess."""
        own = self.whole.terms
        shared = own & frozenset().union(*(one.terms for one in self.support))
        copied = any(self.whole.text and self.whole.text == one.whole.text for one in self.support)
        return copied or (len(shared) > 1 and len(shared | (own & self.labels)) >= _CLOSE * len(own))

    @property
    def is_covered(self) -> bool:
        """Whether its sentences hold all its subject words, so that it can rest on no other."""
        tied = self.labels.union(*(one.whole.terms for one in self.support))
        return self.whole.terms <= tied


def claims_of(draft: str, sources: Mapping[int, Source], *, every_sentence: bool) -> list[Claim]:
    """A sentence rests on the sources that it cites, or else on any that the draft cites.

    Unless `every_sentence` must come from the sources, one with no marker counts only if it is close to them.
    """
    cited = cited_numbers(draft)
    claims = []
    for text, numbers in _sentences(draft, sources):
        meant = numbers or cited or (list(sources) if every_sentence else [])
        if own := {number: sources[number] for number in meant if number in sources}:
            claim = _tied(text, own)
            if numbers or every_sentence or claim.is_close:
                claims.append(claim)
    return claims


def quotes(reply: str, sources: Mapping[int, Source]) -> dict[int, str]:
    """For each source, the exact stretch of its text from the first supporting sentence to the last."""
    places: dict[int, list[int]] = {}
    for claim in claims_of(reply, sources, every_sentence=False):
        for sentence in claim.support:
            places.setdefault(sentence.index, []).append(sentence.place)
    return {
        index: "".join(
            one.text for one in sentences_of(index, sources[index].text)[min(at) : max(at) + 1]
        ).strip()
        for index, at in places.items()
    }


@lru_cache(maxsize=64)
def sentences_of(index: int, text: str) -> list[Sentence]:
    found, subject, headings = list[Sentence](), frozenset[str](), tuple[str, ...]()
    for place, one in enumerate(split(text[:_LONGEST_SOURCE])):
        refers_back = bool(_PRONOUN.match(one))
        headings = headings if one.startswith("|") else ()
        found.append(Sentence(one, index, place, subject if refers_back else frozenset(), headings))
        if place and _TABLE_RULE.fullmatch(one):
            headings = _cells(found[-2].text)
        subject = subject if refers_back else subjects(" ".join(one.split()[:3]))
    return found


def _cells(row: str) -> tuple[str, ...]:
    return tuple(re.split(r"(?<!\\)\|", row.strip().strip("|")))


def _sentences(draft: str, sources: Mapping[int, Source]) -> Iterator[tuple[str, list[int]]]:
    """Those that say something, with their markers. A marker that stands alone cites the sentence before."""
    for source in sources.values():
        draft = draft.replace(f"*{as_markdown(source.label)}* [", "[")
    found: list[tuple[str, list[int]]] = []
    for sentence in split(_LATE_MARKERS.sub(r"\2\1", draft)):
        text, numbers = one_line(without_markers(sentence)), cited_numbers(sentence)
        if not re.search(r"[^\W_]", text):
            if found:
                found[-1][1].extend(numbers)
        elif numbers or not (_HEADING.fullmatch(text) or _DECLINES.fullmatch(text)):
            found.append((re.sub(r" (?=[.,;!?](?: |\Z))", "", text), numbers))
    yield from found


def _tied(text: str, sources: Mapping[int, Source]) -> Claim:
    """Takes the sentence that accounts for most of the claim, and so on with what is left of it."""
    said = Statement(text).whole
    candidates = [one for index, source in sources.items() for one in sentences_of(index, source.text)]
    shares = {
        one: (said.terms & one.terms) | {number for number in said.numbers if one.whole.holds(number)}
        for one in candidates
    }
    holders = Counter(term for shared in shares.values() for term in shared)
    left = set(holders)
    support = [one for one in candidates if one_line(one.text) == text.lstrip("> ")][:1]
    if support:
        left.clear()
    while left and len(support) < _MAX_SENTENCES:
        best = max(candidates, key=lambda one: sum(holders[term] ** -0.5 for term in shares[one] & left))
        # After the first, one stray word in common shows nothing.
        if not support or len(shares[best] & left) > 1 or shares[best] & left & set(said.numbers):
            support.append(best)
        left -= shares[best]
    return Claim(text, sources, candidates, support)
