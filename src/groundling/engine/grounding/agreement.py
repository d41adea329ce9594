"""Whether a claim's numbers, names, negations and limits agree with its sentences.

Each test objects only where the claim's own words show which sentence it restates. A free paraphrase shows
too little, and is left to the review.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from groundling.engine.figures import Figures
from groundling.engine.grounding.claims import Claim, Sentence
from groundling.engine.grounding.statements import WORDING, Clause, Measure, subjects

_EXCEPTIONS, _UNIVERSALS = ("|".join(WORDING[name].split()) for name in ("exceptions", "universals"))
# A clause restates another that holds this share of its subject words.
_RESTATES = 0.65
# What a word counts for when it is elsewhere in the sentence, against 1 in the clause itself.
_ELSEWHERE = 0.25
# A word that points to the claim's own number or name outweighs this many that point to another.
_OUTWEIGHS = 3


class Disagreement(NamedTuple):
    # A key of the wording's `problems`.
    kind: str
    sentence: Sentence | None


def disagreement(claim: Claim, given: str) -> Disagreement | None:
    """`given` is what the user and the tools have said, whose numbers and names a claim may bring in."""
    if claim.whole.text.endswith("?"):
        return None
    found = (
        one
        for clause in claim.clauses
        for test in (
            _numbers(claim, clause, given),
            _units(claim, clause, given),
            _names(claim, clause, given),
            _misplaced_names(claim, clause),
            _sense(claim, clause),
        )
        for one in test
    )
    return next(found, None)


def _numbers(claim: Claim, clause: Clause, given: str) -> Iterator[Disagreement]:
    if not clause.numbers:
        return
    # A number in a source's title or in one of its formulas has no clause to be held to.
    elsewhere = Figures(f"{source.label}\n{source.text}" for source in claim.sources.values())
    labels = Figures(source.label for source in claim.sources.values())
    # Clauses that are joined by "and" may be about different things.
    about = clause.terms if claim.whole.has("and|but") and clause.terms else claim.said_of(clause)
    places = [(one, part) for one in claim.candidates for part in one.clauses]
    for number in filter(labels.unsupported, clause.numbers):
        rivals = [(one, part) for one, part in places if _is_rival(claim, clause, part, number)]
        own = [(one, part) for one, part in places if part.holds(number)]
        bearing = [(one, part) for one, part in own if part.terms & about]
        if bearing and all(_turns_bound(clause, part) for _, part in bearing):
            yield Disagreement("limit", bearing[0][0])
        elif own and not _is_given(number, given):
            for sentence, part in rivals:
                rival = sentence.said_of(part)
                if all(_points_away(claim, about, one.said_of(place), rival) for one, place in own):
                    yield Disagreement("number", sentence)
        elif not _is_given(number, given):
            if elsewhere.unsupported(number):
                yield Disagreement("number", None)
        elif clause.denies is None and not any(about <= one.said_of(place) for one, place in own):
            # The user's own figure may be a case of a rule, but may not stand in for the rule's figure.
            for sentence, part in rivals:
                is_restated = len(about) > 1 and about <= sentence.said_of(part) and not _has_bound(part)
                if is_restated and not any(map(claim.whole.holds, part.numbers)):
                    yield Disagreement("number", sentence)


def _is_rival(claim: Claim, clause: Clause, part: Clause, number: str) -> bool:
    """Whether the source's clause has another number for this one's place."""
    if not any(map(clause.holds, part.numbers)):
        return bool(part.numbers)
    # The two share a number, so only one in this number's unit competes with it.
    values = {one.value for one in Clause(number).measures}
    units = {one.unit for one in clause.measures if one.value in values} - {""}
    said = {one.value for one in claim.whole.measures}
    return not part.holds(number) and any(
        one.unit in units and one.value not in said for one in part.measures
    )


def _units(claim: Claim, clause: Clause, given: str) -> Iterator[Disagreement]:
    """A number keeps its unit and what it counts, as one of the places that give it has them."""
    for ours in clause.measures:
        places = [
            (sentence, theirs)
            for sentence in claim.candidates
            for part in sentence.clauses
            for theirs in part.measures
            if theirs.value == ours.value
        ]
        is_changed = places and all(_changes_unit(claim, clause, ours, *place) for place in places)
        if is_changed and not _is_given(ours.value, given):
            yield Disagreement("unit", places[0][0])


def _changes_unit(claim: Claim, clause: Clause, ours: Measure, sentence: Sentence, theirs: Measure) -> bool:
    if ours.sign != theirs.sign:
        # A longer mark may be the currency's name.
        return all(one.sign or 0 < len(one.mark) < 3 for one in (ours, theirs))
    pairs = list(zip(ours.after, theirs.after, strict=False))
    at = next((n for n, pair in enumerate(pairs) if not _abbreviates(*sorted(pair, key=len))), None)
    if at is None:
        return False
    new, old = pairs[at]
    if (
        new not in clause.terms - sentence.terms - claim.labels
        or old not in sentence.terms - claim.whole.terms
    ):
        return False
    if at:
        return pairs[at - 1][0] == "per"
    # The word must qualify the same noun, as in "calendar days", or else be the clause's only change.
    if len(pairs) > 1 and pairs[1][0] == pairs[1][1] in clause.terms:
        return True
    return (
        not ours.sign
        and ours.mark != "%"
        and len(clause.terms) > 2
        and clause.terms - sentence.terms == {new}
    )


def _abbreviates(short: str, word: str) -> bool:
    """Whether it is the word, or some of its letters in order, as "kg" is of "kilogram"."""
    letters = iter(word)
    is_shorter = len(short) < len(word) > 2 and short[0] == word[0]
    return short == word or (is_shorter and all(letter in letters for letter in short.removesuffix("s")))


def _is_given(number: str, given: str) -> bool:
    return not _figures(given).unsupported(number)


@lru_cache(maxsize=4)
def _figures(given: str) -> Figures:
    return Figures([given])


def _names(claim: Claim, clause: Clause, given: str) -> Iterator[Disagreement]:
    for name in clause.names:
        about = clause.terms - name
        own = [one.whole.terms for one in claim.candidates if name <= one.whole.terms]
        is_new = not own and not name <= subjects(given) and not _new_words(claim, about)
        if name <= claim.labels or not (own or is_new):
            continue
        for sentence in claim.candidates:
            for part in sentence.clauses:
                others = [one for one in part.names if not one & claim.whole.terms - (name if own else set())]
                if not others or name <= sentence.whole.terms or len(about & part.terms) < 2:
                    continue
                if all(
                    len(about & part.terms - one) > _OUTWEIGHS * len(about & one - sentence.whole.terms)
                    for one in own
                ):
                    yield Disagreement("name", sentence)


def _misplaced_names(claim: Claim, clause: Clause) -> Iterator[Disagreement]:
    """The source says all the rest of the clause about another, and says other things about this name."""
    places = [(sentence, part) for sentence in claim.candidates for part in sentence.clauses]
    for name in clause.names:
        about = clause.terms - name
        own = [(one, part) for one, part in places if name <= part.terms | one.topic]
        is_apart = own and all(part.terms - name and not part.terms & about for _, part in own)
        holders = [(one, part) for one, part in places if about <= part.terms]
        if not is_apart or len(about) < 2 or name <= claim.labels or clause.denies is not None:
            continue
        known = claim.whole.terms.union(*(part.terms for _, part in own))
        if holders and all(_has_another(clause, name, known, *place) for place in holders):
            yield Disagreement("name", holders[0][0])


def _has_another(
    clause: Clause, name: frozenset[str], known: frozenset[str], sentence: Sentence, part: Clause
) -> bool:
    """Whether the part has, between the same words as the name, something that is not `known`."""
    words = clause.plain.rstrip(".!").split()
    at = [n for n, word in enumerate(words) if subjects(word) & name]
    if not at:
        return False
    before, after = " ".join(words[: at[0]]), " ".join(words[at[-1] + 1 :])
    if subjects(before):
        other = subjects(part.plain.partition(before)[2])
        return any(one <= other and not one & known for one in part.names)
    opening, found, _ = part.plain.partition(after)
    other = subjects(opening)
    if not (found and other) or other & known:
        return False
    # Only a sentence's bare subject is surely another: "this hormone" may be the very one.
    is_bare = part.opens_sentence and len(other) == len(opening.split())
    return other in part.names or (is_bare and not name <= sentence.terms)


def _sense(claim: Claim, clause: Clause) -> Iterator[Disagreement]:
    """Held to the source's clauses that it restates best. Agreeing with one of them is enough."""

    def fit(sentence: Sentence, part: Clause) -> float:
        return len(clause.terms & (part.terms | sentence.topic)) + _ELSEWHERE * len(
            claim.whole.terms & sentence.terms
        )

    restated = [
        (fit(sentence, part), sentence, part)
        for sentence in claim.candidates
        for part in sentence.clauses
        if clause.terms & part.terms
    ]
    best = max((score for score, _, _ in restated), default=0)
    nearest = [(sentence, part) for score, sentence, part in restated if score > best - _ELSEWHERE]
    kinds = [_conflict(claim, clause, sentence, part) for sentence, part in nearest]
    if kinds and all(kinds):
        yield Disagreement(str(kinds[0]), nearest[0][0])


def _conflict(claim: Claim, clause: Clause, sentence: Sentence, part: Clause) -> str | None:
    shared = clause.terms & sentence.terms
    same_number = any(map(part.holds, clause.numbers))
    if len(shared) + same_number < 2 or len(shared) < _RESTATES * len(clause.terms - claim.labels):
        return None
    swapped = _swapped(clause, part)
    if (clause.denies is None) != (part.denies is None):
        return "negation" if not swapped and _reverses(claim, clause, sentence, part) else None
    if swapped:
        return swapped
    bearing = [one for tied in claim.support for one in tied.clauses if one.terms & clause.terms]
    is_general = any(one.has(_UNIVERSALS) for one in bearing)
    if clause.plain.startswith("only ") and is_general and not sentence.whole.has(_EXCEPTIONS):
        return "limit"
    widened = clause.has(_UNIVERSALS) and not is_general
    return "limit" if widened and not _new_words(claim, clause.terms) else None


def _reverses(claim: Claim, clause: Clause, sentence: Sentence, part: Clause) -> bool:
    """Where one of the two has a "not": "not unless" is "only if", and "not 50" may go with "40"."""
    ours, theirs = claim.whole.has(_EXCEPTIONS), sentence.whole.has(_EXCEPTIONS)
    if clause.denies is None:
        excepted = (
            one.terms for one in sentence.clauses if one is not part and one.has("unless|except|until")
        )
        if ours or _is_denied(claim, clause) or any(terms & claim.whole.terms for terms in excepted):
            return False
        # After an opening "no" comes the subject, and another verb may carry the denial.
        return part.terms <= clause.terms if part.plain.startswith("no ") else part.denies in clause.terms
    if _has_bound(clause) or _has_bound(part) or not all(map(part.holds, clause.numbers)):
        return False
    return clause.denies in part.terms and ours == theirs and not _is_denied(sentence, part)


def _is_denied(statement: Claim | Sentence, clause: Clause) -> bool:
    """Whether an earlier "not" may reach this clause, as in "do not eat, drink or smoke"."""
    at = statement.clauses.index(clause)
    in_list = any(one.plain.startswith(("or ", "nor ")) for one in statement.clauses[at:])
    return in_list and any(one.denies is not None for one in statement.clauses[:at])


def _swapped(clause: Clause, part: Clause) -> str | None:
    for kind, pairs in WORDING["opposites"].items():
        for sides in pairs:
            ours, theirs = ([one.has(side) for side in sides] for one in (clause, part))
            if sum(ours) == sum(theirs) == 1 and ours != theirs:
                return str(kind)
    return None


def _turns_bound(clause: Clause, part: Clause) -> bool:
    sides = [(one.has("at least"), one.has("at most")) for one in (clause, part)]
    return set(sides) == {(True, False), (False, True)} and clause.denies is None and part.denies is None


def _has_bound(clause: Clause) -> bool:
    sides = (side for pair in WORDING["opposites"]["limit"] for side in pair)
    return bool(clause.numbers) and any(map(clause.has, sides))


def _points_away(claim: Claim, about: frozenset[str], own: frozenset[str], rival: frozenset[str]) -> bool:
    """One word is enough only if the claim has no new word, which might be a synonym that points back."""
    if about and about <= own & rival:
        # Both are deposits, say, and only the rest of the claim tells whose.
        about = claim.whole.terms
    return len(about & (rival - own)) > _OUTWEIGHS * len(about & (own - rival)) + bool(
        _new_words(claim, about)
    )


def _new_words(claim: Claim, terms: frozenset[str]) -> frozenset[str]:
    return terms.difference(claim.labels, *(one.whole.terms for one in claim.candidates))
