"""Which approved answer a message asks for. Embeddings take a near miss for a paraphrase, so words decide."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from pydantic import BaseModel, create_model

from groundling.documents.approved_file import Approved
from groundling.engine.router import Matcher
from groundling.files import wording
from groundling.maths.numerals import ORDINALS, WORDS
from groundling.search.query import STOP_WORDS
from groundling.stemming import stem
from groundling.text import as_data, clip, one_line, without_accents

WORDING = wording(__file__)["approved"]
_SAME = {
    phrase.replace("_", " "): name for name, phrases in WORDING["same"].items() for phrase in phrases.split()
}
_PHRASE = re.compile(rf"\b(?:{'|'.join(sorted(_SAME, key=len, reverse=True))})\b")
_KINDS = frozenset(WORDING["kinds"].split())
_DECISIVE = frozenset(WORDING["decisive"].split())
_UNTELLING = STOP_WORDS.union(WORDING["untelling"].split()) - _DECISIVE
_NUMBERS = ORDINALS | WORDS | {"ii": 2, "iii": 3, "iv": 4}
_LONGEST, _MAX_SHOWN, _SHOWN_ANSWER = 400, 3, 200
# Similarities: worth a model's look, and enough for a word that only the answer has.
_DOUBTFUL, _ALIKE = 0.6, 0.65


@dataclass(frozen=True)
class Asked:
    """A question, less the words that any way of asking it might have."""

    # When, where, why or who. Empty for any other question.
    kinds: frozenset[str]
    # Codes, numbers, days, and words such as "not", which no other word can stand for.
    decisive: frozenset[str]
    subject: frozenset[str]
    # Words whose order matters: two numbers, or the two ends of "metres to feet".
    pairs: frozenset[tuple[str, str]]
    is_fragment: bool


@dataclass(frozen=True)
class Match:
    entry: Approved
    score: float
    # Every word of the message and of the question is accounted for.
    is_sure: bool


def matches(
    message: str, entries: Sequence[Approved], course: Sequence[str], matcher: Matcher
) -> list[Match]:
    """The likeliest first. `course` holds the names of the request's module and set. It blocks."""
    if len(message) > _LONGEST:
        return []
    asked, names = _read(message), {name.casefold() for name in course}
    usable = [one for one in entries if not one.module or one.module.casefold() in names]
    # A module's own answer outranks the general one.
    ways = [(one, way) for one in sorted(usable, key=lambda one: not one.module) for way in one.question]
    for entry, way in ways:
        if _words(way) == _words(message):
            return [Match(entry, 1, is_sure=True)]
    found = (_match(asked, message, entry, way, matcher) for entry, way in ways)
    best: dict[str, Match] = {}
    for one in sorted(filter(None, found), key=lambda one: (not one.is_sure, -one.score)):
        best.setdefault(one.entry.answer, one)
    return list(best.values())[:_MAX_SHOWN]


def settled(found: Sequence[Match]) -> Approved | None:
    """What code alone would give. Two that fit are a doubt, unless only one is the module's own."""
    sure = [one.entry for one in found if one.is_sure]
    sure = [one for one in sure if one.module] or sure
    return sure[0] if len(sure) == 1 else None


def facts(found: Sequence[Match]) -> str:
    lines = (
        one_line(f"{n}. {one.entry.question[0]} Answer: {clip(one.entry.answer, _SHOWN_ANSWER)}")
        for n, one in enumerate(found, 1)
    )
    return as_data("approved questions", "\n".join(lines))


@cache
def with_choice(request: type[BaseModel] | None) -> type[BaseModel]:
    """The schema for the understanding call, with the number of the approved question added."""
    return create_model("Request", __base__=request or BaseModel, approved=(int, 0))


def _match(asked: Asked, message: str, entry: Approved, way: str, matcher: Matcher) -> Match | None:
    own, module = _read(way), _read(entry.module)
    if asked.decisive - own.decisive - module.decisive or (
        asked.kinds and own.kinds and asked.kinds != own.kinds
    ):
        return None
    if any((b, a) in own.pairs and (a, b) not in own.pairs for a, b in asked.pairs):
        return None
    similarity = matcher.similarity(message, way)
    shared = len(asked.subject & own.subject) / (len(asked.subject | own.subject) or 1)
    if shared < 0.5 and (similarity or 0) < _DOUBTFUL:
        return None
    extra, lacking = (
        asked.subject - own.subject - module.subject,
        own.subject - asked.subject - module.subject,
    )
    is_same_kind = asked.kinds == own.kinds or (asked.is_fragment and not asked.kinds)
    is_sure = bool(shared) and is_same_kind and own.decisive - module.decisive <= asked.decisive
    if extra or lacking:
        # A word that the answer itself uses is no other subject.
        is_sure &= not lacking and extra <= _read(entry.answer).subject and (similarity or 0) >= _ALIKE
    return Match(entry, shared if similarity is None else similarity, is_sure=is_sure)


def _words(text: str) -> list[str]:
    plain = re.sub(r"n['’]t\b|(?<=\bcan)not\b", " not", without_accents(text).casefold())
    return re.findall(
        r"\d+(?:[.:]\d+)*|[^\W\d_]+|[-+*/^=<>](?= ?\d)|[+#]+", re.sub(r"['’](?:s|m|ve|d|ll|re)\b", "", plain)
    )


@lru_cache(maxsize=4_096)
def _read(text: str) -> Asked:
    written = _words(text)
    words = _PHRASE.sub(lambda phrase: _SAME[phrase[0]], " ".join(written)).split()
    # ME201 is not CE201, and "group A" is not "group B".
    codes = {one.casefold() for one in re.findall(r"\b[A-Z]{2,5}(?= \d)|(?<=\w )[A-HJ-Z]\b", text)}
    codes |= set(re.findall(r"\b[a-z]{1,5}(?=\d)", text.casefold()))
    decisive = {
        str(_NUMBERS.get(word, word))
        for word in words
        if not word.isalpha() or word in _NUMBERS or word in _DECISIVE
    }
    kinds = _KINDS.intersection(words) | (
        {"when"} if "deadline" in words and not _KINDS.intersection(words) else set()
    )
    subject = {
        stem(word)
        for word in words
        if word.isalpha() and not any(word in some for some in (_UNTELLING, _KINDS, _DECISIVE, _NUMBERS))
    }
    linked = (
        words[max(n - 1, 0) : n + 2 : 2] for n, word in enumerate(words) if word in ("to", "into", "than")
    )
    pairs = {(ends[0], ends[-1]) for ends in linked} | set(pairwise(filter(str.isdigit, words)))
    is_fragment = not STOP_WORDS.intersection(written)
    return Asked(
        frozenset(kinds),
        frozenset(decisive | codes),
        frozenset(subject - codes),
        frozenset(pairs),
        is_fragment,
    )
