"""What a message says beyond the request and the values that were read from it.

A word is read if it is a value, describes the chosen record, or is one of the procedure's own ways of asking.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from groundling.files import wording
from groundling.stemming import stem
from groundling.support import phrases
from groundling.support.procedures.choosing import Choice, words_of
from groundling.support.procedures.format import Procedure, Slot
from groundling.support.procedures.hedges import CONDITION, DELAY, EXCEPTION, NEGATION, is_hedged, stretches
from groundling.support.procedures.values import offers
from groundling.support.state import Unread
from groundling.text import clip

WORDING = wording(__file__)
_EMPTY, _QUALIFYING = ({stem(word) for word in WORDING[key].split()} for key in ("empty", "qualifying"))
_DAY_TO_COME = Slot(name="day", type="date", question="When?", min="today + 1 days")
# A clause about the record or the reason, as in "the lamp that broke after a day".
_DESCRIBING = re.compile(
    r"\b(?:(?:the|my)(?: (?!when|once|after|until)\w+){1,2} (?:that|which|I)|as it|since)\b.*", re.IGNORECASE
)
_QUOTED = 160
# A thing that fewer than one example in so many names is only an instance, as "the toaster" is.
_USUAL = 20
_THE_REST = re.compile(
    r"(?i)\b(?:only|just|both|keep(?:ing)? (?:everything else|the rest|the others?(?: \w+)?))\b"
)


def strange(text: str, procedure: Procedure, known: Iterable[str] = ()) -> list[str]:
    """The words that are not read. `known` holds what was said of the chosen records."""
    counts, pairs = _vocabulary(tuple(procedure.examples))
    slots = (f"{slot.noun} {slot.question}" for slot in procedure.required_data)
    own = _EMPTY | _stems(" ".join([procedure.title, procedure.intent.replace("_", " "), *slots, *known]))
    things = _stems(" ".join(re.findall(r"(?i)\b(?:the|an?|any|my|your) (?=(\w+))", text)))
    said = phrases.words(text).split()

    def is_read(word: str, following: str) -> bool:
        root = stem(word)
        if root in _QUALIFYING or re.fullmatch(NEGATION, word):
            return (word, following) in pairs
        needed = len(procedure.examples) / _USUAL if root in things else 0
        return root in own or (counts[root] > needed and not any(map(str.isdigit, word)))

    return [
        word for word, following in zip(said, [*said[1:], ""], strict=False) if not is_read(word, following)
    ]


def unread_stretches(text: str, procedure: Procedure, known: Iterable[str], *, listed: bool) -> list[str]:
    """`listed` says that parts of the record were chosen, which is what "only" then means."""
    parts = stretches(_THE_REST.sub("", text) if listed else text)
    # In "no, keep that. Cancel the other", the refusal is of the question before.
    while parts and phrases.is_no(parts[0]) and (parts[1:] or text.startswith(f"{parts[0]} ")):
        del parts[0]
    return [part for part in parts if phrases.without_courtesy(part) and strange(part, procedure, known)]


def quoted(parts: Sequence[str], *, binding: bool = False, partial: bool = False) -> Unread | None:
    words = " … ".join(part.strip(" ,.;") for part in parts)
    hedged = re.search(f"{CONDITION}|{EXCEPTION}", words, re.IGNORECASE)
    binding = binding or partial or bool(hedged)
    return Unread(words=clip(words, _QUOTED), binding=binding, partial=partial) if parts else None


def conditions(text: str, procedure: Procedure, known: str = "") -> list[str]:
    """The stretches that say if or when a change is wanted. A day in `known` only describes the record."""
    timed = any(slot.type in ("date", "time", "duration", "number") for slot in procedure.required_data)
    return [
        part
        for part in (stretches(text) if procedure.confirms else ())
        if re.search(CONDITION, part, re.IGNORECASE) or (not timed and _puts_off(part, procedure, known))
    ]


def _puts_off(part: str, procedure: Procedure, known: str) -> bool:
    """A time that is said of something else, as in "I move on Friday", delays nothing."""
    part = _DESCRIBING.sub("", part)
    days = (one for one, _ in offers(_DAY_TO_COME, part) if one.value and one.value not in known)
    times = [*re.findall(DELAY, part, re.IGNORECASE), *(one.words for one in days)]
    before = (_stems(re.sub(f"(?i){NEGATION}", "", part.partition(time)[0])) for time in times)
    return any(acts(part, procedure) or words <= _EMPTY | _QUALIFYING for words in before)


def acts(text: str, procedure: Procedure) -> bool:
    """Whether it holds the word for what the procedure does."""
    return bool(_action_words(procedure) & _stems(text))


def qualifies(text: str, procedure: Procedure) -> bool:
    """Whether unread words may bear on what is done, and are not merely a remark beside it."""
    return acts(text, procedure) or is_hedged(text) or bool(_QUALIFYING & _stems(text))


def denials(text: str, procedure: Procedure) -> list[str]:
    """The stretches that say not to do it."""
    found = (
        (part, re.search(r"\b(?:not|dont|never|no)\b(.*)", phrases.words(part))) for part in stretches(text)
    )
    return [part for part, at in found if at and acts(at[1], procedure) and not phrases.is_no(part[:3])] + [
        part for part in stretches(text) if acts(" ".join(re.findall(r"(?i)^no (\w+)\W*$", part)), procedure)
    ]


def forbidden(text: str, procedure: Procedure) -> list[str]:
    """Its denials, unless another stretch asks for the same, as in "don't cancel 17, cancel 18"."""
    denied = denials(text, procedure)
    return [] if any(acts(part, procedure) for part in stretches(text) if part not in denied) else denied


def only_forbids(text: str, procedure: Procedure) -> bool:
    """As "don't cancel order 17" does: it denies the change, and says nothing else."""
    rest = re.sub(rf"(?i){NEGATION}|\S*\d\S*|\bwait\b", "", text)
    return (
        bool(forbidden(text, procedure))
        and not phrases.wonders(text)
        and not strange(rest, procedure)
        and all(
            part in denials(text, procedure) or phrases.hesitates(part) or phrases.is_no(part)
            for part in stretches(text)
        )
    )


def exceptions(text: str) -> list[str]:
    """From each word that makes one to the end of its stretch."""
    found = (re.search(f"(?:{EXCEPTION}).*|^not .*", part, re.IGNORECASE) for part in stretches(text))
    return [at[0] for at in found if at]


def without_record_names(text: str, noun: str) -> str:
    """In "the lamp order" and "the one with the lamp", the lamp names the record and not a part of it."""
    name = r"(?:(?!(?:in|from|of|on|to|for|and|with|my|the)\b)[\w-]+ )"
    noun = re.escape(noun)
    # "One of the mugs" counts items.
    holder = rf"(?:{noun}|one(?! of))(?: #?\w*\d\w*)?"
    holding = rf"{holder} (?:with|containing|that has|for|of) (?:the|my|an?) {name}?[\w-]+"
    return re.sub(
        rf"\b(?:the|my|that|this) {name}{{1,3}}{noun}\b|\b{holding}", noun, text, flags=re.IGNORECASE
    )


def part_named(text: str, choice: Choice, noun: str) -> list[str]:
    """The stretches that name some of a record's parts, where others are not named."""
    heads = {frozenset(words_of(part.rpartition(" ")[2])) for part in choice.parts}
    said = words_of(
        text := without_record_names(re.sub(r"(?i)(?<=\w) one\b(?! with| of)", f" {noun}", text), noun)
    )
    named = {head for head in heads if head & said}
    if named == heads or re.search(rf"(?i)\b(?:whole|entire) {re.escape(noun)}", text):
        return []
    return [part for part in stretches(text) if any(head & words_of(part) for head in named)]


def meaningful(text: str) -> set[str]:
    return _stems(text) - _EMPTY


def _action_words(procedure: Procedure) -> set[str]:
    nouns = _stems(" ".join(slot.noun for slot in procedure.required_data))
    verb = phrases.words(procedure.title).partition(" ")[0]
    return _stems(f"{verb} {procedure.intent.replace('_', ' ')}") - nouns - _EMPTY


def _stems(text: str) -> set[str]:
    return {stem(word) for word in phrases.words(text).split()}


@lru_cache(maxsize=256)
def _vocabulary(examples: tuple[str, ...]) -> tuple[Counter[str], set[tuple[str, str]]]:
    """How many examples hold each word, and the pairs of words in them."""
    said = [phrases.words(example).split() for example in examples]
    pairs = {pair for words in said for pair in pairwise(words)}
    return Counter(word for example in examples for word in _stems(example)), pairs
