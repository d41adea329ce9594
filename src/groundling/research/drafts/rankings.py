"""The check that a draft's "more than", "twice as many", "rose" and "the most" agree with the figures."""

from collections.abc import Iterator

from groundling.maths.numerals import ORDINALS, WORDS
from groundling.research.drafts.clauses import NOUNS, Piece
from groundling.research.drafts.facts import Fact, Facts, Tag, words_of

MORE = {"more", "higher", "larger", "ahead", "leads", "exceeds", "outnumbers"}
FEWER = {"fewer", "less", "lower", "smaller", "behind", "trails"}
_TRENDS = dict.fromkeys(
    ["rose", "risen", "rising", "rise", "grew", "grown", "growing", "increased", "increase", "up"], 1
)
_TRENDS |= dict.fromkeys(
    ["fell", "fallen", "falling", "fall", "dropped", "drop", "declined", "decreased", "decrease", "down"], -1
)
_NEED_THAN = {"more", "higher", "larger", "fewer", "less", "lower", "smaller"}
_MOST = {"most", "largest", "highest", "biggest", "leads", "top", "peak", "peaked"}
_FEWEST = {"fewest", "least", "smallest", "lowest"}
_RATIOS = {"twice": 2, "double": 2, "triple": 3, "half": 0.5}
# With one of these before it, a word claims no plain first or last place.
_HEDGES = {"second", "third", "next", "one", "among", "after", "followed", "recent", "at"}
_NEGATIONS = {"not", "no", "t", "never", "neither"}
_BEFORE_A_NAME = {"the", "of", "dr", "prof", "professor"}
_PARENTS = words_of("faculty college")
# "Twice as many" may be out by this share.
_ROUGHLY = 0.2


def false_ranking(sentence: list[Piece], subject: set[Tag], facts: Facts) -> str | None:
    """The words of the first one. `subject` is who a sentence is about until it names someone."""
    words, rows = [piece.word for piece in sentence], {fact.row for fact in facts.figures}
    named = [(at, {*tags}) for at, piece in enumerate(sentence) if (tags := piece.tags & rows)]
    for at, word in enumerate(words) if not _NEGATIONS.intersection(words) else ():
        before = [tags for place, tags in named if place < at]
        start, after = next((one for one in named if one[0] > at), (at, set()))
        between = [one for one in words[at + 1 : start] if one not in _BEFORE_A_NAME]
        nouns = _nouns(words[at : at + 5]) or _nouns(words)
        # The claim may be of any name before it, as in "A is ahead of B and has more than C".
        earlier = set().union(*before) or subject
        compares = between[-1:] == ["than"] if word in _NEED_THAN else not between
        if word in _RATIOS and "as" in between:
            pairs = _pairs(earlier, after, nouns, facts)
            holds = [abs(a - b * _RATIOS[word]) <= _ROUGHLY * a for a, b in pairs]
        elif word in MORE | FEWER and compares and (pairs := _pairs(earlier, after, nouns, facts)):
            holds = [a > b if word in MORE else a < b for a, b in pairs]
        elif word in _TRENDS and words[at : at + 2] != ["up", "to"]:
            holds = [(later - first) * _TRENDS[word] > 0 for later, first in _changes(sentence, at, facts)]
        elif word in ("second", "third") and before and not {"lowest", "fewest", "smallest"} & {*words}:
            places = _peers(before[-1], nouns, facts)
            holds = [_is_placed(own, [*peers.values()], ORDINALS[word]) for own, peers in places if peers]
        elif word in _MOST | _FEWEST and _ranks(words, at):
            of_a_paper = bool({"paper", "article"}.intersection(words[at : at + 4]))
            owners = after if not before or {"is", "was"} & {*between} or of_a_paper else before[-1]
            owners = {tag for tag in owners if of_a_paper == (tag.kind == "title")}
            holds = [*_is_at_the_end(owners, nouns, facts, earlier, top=word in _MOST)]
        else:
            continue
        if holds and not any(holds):
            return " ".join(piece.text for piece in sentence[max(at - 2, 0) : at + 4])
    return None


def _changes(sentence: list[Piece], at: int, facts: Facts) -> list[tuple[float, float]]:
    """The later and the earlier figure that "rose" or "fell" is said of. One year is set against the last."""

    def years_in(pieces: list[Piece]) -> list[int]:
        return [
            year for one in pieces for tag in one.tags if tag.kind == "years" for year in tag.value if year
        ]

    end = next((n for n in range(at + 1, len(sentence)) if sentence[n].word in _TRENDS), len(sentence))
    years = {*years_in(sentence[at:end])}
    years |= set() if len(years) > 1 else {*years_in(sentence[:at])[-1:]}
    if not years:
        return []
    last, first = (Tag("years", (year, year)) for year in (max(years), min(years) - (len(years) == 1)))
    nouns = _nouns([one.word for one in sentence[at:end]]) or _nouns([one.word for one in sentence])
    return _pairs({last}, {first}, nouns or {"papers", "patents"}, facts)


def _ranks(words: list[str], at: int) -> bool:
    """ "At least", "most of them", "the top 3" and "the most cited papers" put nobody first."""
    following, noun = [*words[at + 1 : at + 3], "", ""][:2]
    counted = following.isdecimal() or following in WORDS
    several = counted or following == "of" or (following == "cited" and noun.endswith("s"))
    return not (several or _HEDGES.intersection(words[max(at - 3, 0) : at + 2]))


def _is_placed(own: float, others: list[float], place: int) -> bool:
    """Those who are level may count as one place or as several."""
    above = [one for one in others if one > own]
    return len({*above}) < place <= len(above) + others.count(own) + 1


def _nouns(words: list[str]) -> set[str]:
    return {NOUNS[word] for word in words if word in NOUNS} - {"people", "groups"}


def _peers(rows: set[Tag], nouns: set[str], facts: Facts) -> Iterator[tuple[float, dict[Tag, float]]]:
    """Each figure of these rows, with the same figure of the other rows of their kind."""

    def column(fact: Fact) -> object:
        return fact.row and (fact.noun, fact.scope - {fact.row}, fact.row.kind, fact.row.negated)

    for own in facts.figures:
        if own.row in rows and (not nouns or own.noun in nouns):
            others = (one for one in facts.figures if one.row != own.row and column(one) == column(own))
            yield own.value, {one.row: one.value for one in others if one.row}


def _pairs(ones: set[Tag], others: set[Tag], nouns: set[str], facts: Facts) -> list[tuple[float, float]]:
    return [(own, peers[row]) for own, peers in _peers(ones, nouns, facts) for row in others & peers.keys()]


def _is_at_the_end(
    owners: set[Tag], nouns: set[str], facts: Facts, named: set[Tag], *, top: bool
) -> Iterator[bool]:
    authors = {tag for tag in named if tag.kind == "person"}

    def is_a_rival(row: Tag) -> bool:
        """A paper that is said to be someone's is ranked among theirs. A faculty holds its departments."""
        if row.kind == "title":
            return not authors or bool(authors & facts.attributes[row])
        return not (top and row.kind == "unit" and row.value[0] in _PARENTS)

    for own, peers in _peers(owners, nouns, facts):
        if values := [value for row, value in peers.items() if is_a_rival(row)]:
            yield own >= max(values) if top else own <= min(values)
