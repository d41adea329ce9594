"""Choosing a record: by its id, its place ("my last order") or its contents ("the one with the kettle")."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from groundling.search.query import STOP_WORDS
from groundling.stemming import stem
from groundling.support.procedures.format import Slot
from groundling.support.procedures.templates import shown
from groundling.support.procedures.values import Reading, disowned, invalid

_STOP_WORDS = STOP_WORDS | {"one", "yet", "already", "please", "want", "need"}
_TOKEN = re.compile(r"(?<![\w$£€#.@-])#?\w[\w-]{0,60}(?![\w@]|\.\d)")
LIST_NUMBER = re.compile(r"(?:number |no\.? ?|#)?([1-9])\.?", re.IGNORECASE)
_AT_ONCE = 3
_PLACES = {
    r"(?:second|next)[ -](?:to[ -])?(?:last|latest|newest|most recent)|one before(?: the)? last": -2,
    r"last|latest|newest|(?:most )?recent|previous": -1,
    r"first|1st|oldest|earliest": 0,
    r"second|2nd": 1,
    r"third|3rd": 2,
    r"fourth|4th": 3,
    r"fifth|5th": 4,
    r"sixth|6th": 5,
}


@dataclass(frozen=True)
class Choice:
    id: str
    label: str = ""
    words: str = ""
    # Other ids that find it, such as a tracking number.
    aliases: tuple[str, ...] = ()
    # The names of what it is made of, such as an order's items.
    parts: tuple[str, ...] = ()
    # All that the tool said of it.
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Chooser:
    slot: Slot
    # Oldest first.
    choices: Sequence[Choice]
    # Whether the user is answering the field's question, and the ids that were listed with it.
    asked: bool = False
    listed: Sequence[str] = ()
    # The one chosen so far.
    current: str | None = None
    # The procedure's own words, which describe no record.
    title: str = ""

    def by_id(self, text: str) -> Reading | None:
        """Only ids that are known to be good."""
        found = self._ids(text)
        ids = list(dict.fromkeys(id for id, at in found if not disowned(text, at.start())))
        if not ids:
            return None
        words = text[found[0][1].start() : found[-1][1].end()]
        if len(ids) == 1:
            return Reading(ids[0], words=found[-1][1][0])
        if re.search(r"\band\b|&", words, re.IGNORECASE):
            return Reading(ids[0], also=tuple(ids[1:]))
        return Reading(among=tuple(ids))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the good ids stand."""
        return [at.span() for _, at in self._ids(text)]

    def names(self, text: str, id: str) -> bool:
        """Whether the text speaks of this choice, for or against: by its id, or by what it is."""
        label = next((choice.label for choice in self.choices if choice.id == id), "")
        heads = _heads(re.sub(r"\([^()]*\)", "", label)) - words_of(f"{self.title} {self.slot.noun}")
        return id in [found for found, _ in self._ids(text)] or bool(heads & words_of(text))

    def unknown_id(self, text: str) -> Reading | None:
        """Someone else's record is not among the choices, so it reads like one that does not exist."""
        known = {at[0] for _, at in self._ids(text)}
        described = {word for choice in self.choices for word in words_of(f"{choice.label} {choice.words}")}
        for token in reversed(list(_TOKEN.finditer(text))):
            if token[0] not in known and token[0].lower() not in described and self._like_an_id(token, text):
                return invalid("unknown", self.slot, token[0], id=shown(token[0]))
        return None

    def by_description(self, text: str) -> Reading | None:
        if whole_list := self._whole_list(text):
            return whole_list
        fitting, sure = self._fitting(text)
        ids = [choice.id for choice in fitting]
        if not ids and re.search(rf"\b(?:one|{self._noun}) (?:with|containing) (?:the|an?|my) ", text, re.I):
            return invalid("no_match", self.slot)
        pool = ids or [choice.id for choice in self.choices]
        ruled_out = {id for id, _ in self._ids(text)} | (
            {self.current} if self._wants_another(text) else set()
        )
        pool = [id for id in pool if id not in ruled_out]
        if (place := self._place(text)) is not None:
            by_list = self.listed and not ids and not re.search(r"est\b|recent|\bmy\b", text, re.IGNORECASE)
            row = self.listed if by_list else pool
            if not -len(row) <= place < len(row):
                return invalid("record", self.slot)
            return Reading(row[place], words=text if len(text.split()) == 1 else "")
        if not ids and not ruled_out:
            return None
        pool = [id for id in pool if id in self.listed] or pool
        if len(pool) == 1 and (sure or not ids):
            return Reading(pool[0])
        return Reading(among=tuple(pool)) if pool else invalid("no_match", self.slot)

    def by_search(self, text: str) -> Reading | None:
        """Where the choices are what a search for the text found."""
        if whole_list := self._whole_list(text):
            return whole_list
        ids = [choice.id for choice in self.choices]
        if self.listed and not ids and (place := self._place(text)) is not None and place < len(self.listed):
            return Reading(self.listed[place])
        ids = [id for id in self.listed if id in ids or id.partition(" (")[0] in ids] or ids
        if len(ids) > 1 and re.search(r"\b(?:and|or)\b", text) and len(ids) <= _AT_ONCE:
            return Reading(ids[0], also=tuple(ids[1:]))
        return Reading(among=tuple(ids)) if ids[1:] else Reading(ids[0]) if ids else None

    @property
    def _noun(self) -> str:
        return re.escape(self.slot.noun)

    def _ids(self, text: str) -> list[tuple[str, re.Match[str]]]:
        if not self.slot.source:
            pattern = rf"(?<!\w)(?:{self.slot.pattern})(?!\w)"
            return [(at[0], at) for at in re.finditer(pattern, text, re.IGNORECASE) if len(at[0]) <= 60]
        spellings: dict[str, list[str]] = {}
        for choice in self.choices:
            for spelling in {
                _bare(choice.id),
                re.sub(r"^\D+", "", _bare(choice.id)),
                *map(_bare, choice.aliases),
            }:
                spellings.setdefault(spelling, []).append(choice.id)
        return [
            (ids[0], token)
            for token in _TOKEN.finditer(text)
            if len(ids := spellings.get(_bare(token[0]), [])) == 1
            and (len(token[0]) > 3 or not token[0].isdigit() or self._introduced(token, text))
        ]

    def _introduced(self, token: re.Match[str], text: str) -> bool:
        """A small number is an id after "order", or as a whole answer. It is not in "2 days ago"."""
        before = text[max(token.start() - 60, 0) : token.start()]
        alone = self.asked and not self.listed and token[0] == text.strip(" .")
        return alone or bool(re.search(rf"\b{self._noun}(?: (?:number|no\.?|id))?(?: is)?:? $", before, re.I))

    def _like_an_id(self, token: re.Match[str], text: str) -> bool:
        if self.slot.pattern and re.fullmatch(self.slot.pattern, token[0], re.IGNORECASE):
            return True
        digits = sum(map(str.isdigit, token[0]))
        if not digits or re.fullmatch(r"\d+[a-z]{1,4}|\d{4}-\d\d-\d\d", token[0], re.IGNORECASE):
            return False
        if re.match(r" (?:hour|day|week|month|year)s?\b", text[token.end() :]):
            return False
        least = 5 if token[0].isdigit() and not self.asked else 3
        return digits >= least or (token[0][0] == "#" and not self.listed) or self._introduced(token, text)

    def _wants_another(self, text: str) -> bool:
        other = (
            rf"\b(?:(?:an)?other|different|wrong|not (?:that|this)) (?:one|{self._noun})\b|\bthe other\W*$"
        )
        return bool(self.current and re.search(other, text, re.IGNORECASE))

    def _whole_list(self, text: str) -> Reading | None:
        """As "that one" is for a list of one, and "both" for a list of two."""
        words = {1: r"yes|yeah|yep|(?:yes,? )?th(?:at|is) one", 2: "both"}.get(len(self.listed), "all")
        meant = re.fullmatch(rf"(?:{words})(?: of them)?(?:,? please)?[.!]?", text, re.IGNORECASE)
        if not meant or not 0 < len(self.listed) <= _AT_ONCE:
            return None
        return Reading(self.listed[0], also=tuple(self.listed[1:]), words=text)

    def _place(self, text: str) -> int | None:
        if self.listed and (number := LIST_NUMBER.fullmatch(text)):
            return int(number[1]) - 1
        ending = rf"(?: \w+){{0,2}} (?:{self._noun}|one|purchase)\b" + r"|(?: please)?\W*$" * self.asked
        for words, place in _PLACES.items():
            found = re.search(rf"\b(?:{words})(?! (?:week|month|year|night|time))(?:{ending})", text, re.I)
            if found and not disowned(text, found.start()):
                return place
        return None

    def _fitting(self, text: str) -> tuple[list[Choice], bool]:
        """Those that fit best, and whether more than a stray adjective says so."""
        said = self._telling_words(text)
        scores = [
            2 * len(said & _label_words(choice.label, said)) + len(said & words_of(choice.words))
            for choice in self.choices
        ]
        best = max(scores, default=0)
        fitting = [choice for choice, score in zip(self.choices, scores, strict=True) if score == best > 0]
        if not fitting:
            return [], False
        # "Electric toothbrush" must not choose the electric kettle: a name's last word says what it is.
        heads = _heads(fitting[0].label)
        known = words_of(f"{fitting[0].label} {fitting[0].words}")
        return fitting, bool(said & heads) or said <= known or len(said & known) > 1

    def _telling_words(self, text: str) -> set[str]:
        said = set()
        for found in re.finditer(r"(\w+)(?= (\w+)|)", text.lower()):
            # "My delivered order" describes one. "Has it been delivered yet" does not.
            predicate = found[1].endswith(("ed", "ing")) and (found[2] is None or found[2] in _STOP_WORDS)
            if not disowned(text, found.start()) and not (predicate and not self.asked and found[2] != "one"):
                said |= words_of(found[1])
        return said - words_of(f"{self.title} {self.slot.noun} item")


def _heads(label: str) -> set[str]:
    return words_of(" ".join(re.findall(r"(\w+)\s*(?:[,;:()]|\band\b|$)", label)))


def _label_words(label: str, said: set[str]) -> set[str]:
    """What is in brackets counts only as a whole: "return it" does not mean "(return requested)"."""
    return words_of(re.sub(r"\([^()]*\)", lambda part: part[0] if words_of(part[0]) <= said else "", label))


def _bare(id: str) -> str:
    return re.sub(r"[\W_]", "", id).casefold()


def words_of(text: str) -> set[str]:
    """Those that may describe something, stemmed."""
    words = (word for word in re.findall(r"[^\W_]{2,}", text.casefold()) if word not in _STOP_WORDS)
    return {stem(word) for word in words if not word.isdigit()}
