"""Finding a procedure's values in a message: several at once, an answer, or a correction."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from groundling.support import phrases, unread
from groundling.support.backend import Backend
from groundling.support.lists import chosen_by
from groundling.support.names import strange_words
from groundling.support.procedures.choosing import LIST_NUMBER, Choice, Chooser, words_of
from groundling.support.procedures.format import Procedure, Slot
from groundling.support.procedures.hedges import is_denied
from groundling.support.procedures.templates import shown
from groundling.support.procedures.times import PERIOD, read_period
from groundling.support.procedures.values import Reading, free_text, invalid, mentions, offers, with_unit
from groundling.support.state import Task, Unread, Waiting

Readings = dict[str, Reading]

# The types that are easiest to tell go first, so that a postcode or a year is never an id or an amount.
_ORDER = ("email", "address", "date", "time", "duration", "number", "choice")
# What a value leaves in the message once it is taken, so that its neighbours can still be told.
_GAP = "§"
# It begins with a sentence of at least four words: "about your service. Hurry up" tells nothing.
_AFTER_THE_REQUEST = re.compile(
    r"(?:\w+\W+){2,}?\w+(?:[:,.;?]| [-–—]| about| that)\s+((?:\S+(?<![.!?])\s+){3}.*)"
)


class Filler:
    def __init__(
        self, backend: Backend, procedure: Procedure, task: Task, waiting: Waiting | None = None
    ) -> None:
        self._backend = backend
        self._procedure = procedure
        self._task = task
        self._waiting = waiting
        self._asked = waiting.name if waiting and waiting.on == "value" else ""
        self._found: Readings = {}
        self._left = self._message = ""
        # The records that were chosen, and those among which the user must still choose.
        self._named: list[tuple[Slot, Choice]] = []

    async def read(self, message: str, recent: Mapping[str, str] | None = None) -> Readings:
        """`recent` holds the records last spoken of, for a request that may go on about one of them."""
        self._found, self._left, self._message = {}, message, message
        data = self._procedure.required_data
        records = [slot for slot in data if slot.type == "record" and self._may_take(slot, message)]
        for slot in records:
            if not self._backend.searches(slot):
                self._by_id(slot, await self._chooser(slot))
        for kind in _ORDER:
            if kind == "time":
                self._period([slot for slot in data if slot.type in ("time", "duration")])
            self._typed([slot for slot in data if slot.type == kind and self._may_take(slot, message)])
        texts = [slot for slot in data if slot.type == "text"]
        if texts and not self._asked:
            self._unasked_text(texts[0])
        for slot in records:
            if slot.name not in self._found:
                self._take(slot, await self._record(slot, (recent or {}).get(slot.name, "")))
        for slot in data:
            if slot.type == "list" and self._may_take(slot, message):
                await self._list(slot)
        for slot in (one for one in data if one.type == "record"):
            reading = self._found.get(slot.name) or Reading(self._task.values.get(slot.name))
            choices = (await self._chooser(slot)).choices
            self._named += [
                (slot, one) for one in choices if one.id in (reading.value, *reading.among, *reading.also)
            ]
        self._drop_partial_values()
        for slot in (one for one in texts if one.name == self._asked):
            # Whatever is not wholly a correction of another value is the text that was asked for.
            values = self._task.values
            new = (
                one.among or one.value not in (None, values.get(name)) for name, one in self._found.items()
            )
            if self.unread() or not any(new):
                self._found = {slot.name: free_text(slot, re.sub(r"(?i)^because\s+", "", message))}
        return self._found

    def unread(self) -> list[str]:
        """After `read`: the stretches of the message that hold a word which nothing accounts for."""
        found = unread.unread_stretches(self._without_texts, self._procedure, self._known, listed=self.listed)
        # "Don't cancel 17, cancel 18" is read whole: the record that is spared is not the one that was taken.
        if any(self._found.get(slot.name, Reading()).words for slot, _ in self._named):
            spared = unread.denials(self._without_texts, self._procedure)
            found = [
                part for part in found if part not in spared or _GAP in part or not re.search(r"\d", part)
            ]
        return self._as_written(found)

    def objection(self) -> Unread | None:
        """After `read`: what no yes can wave away."""
        procedure, text = self._procedure, self._without_texts
        found = unread.forbidden(text, procedure)
        if procedure.confirms:
            found = found or unread.conditions(text, procedure, " ".join(self._known))
            for slot, choice in self._named:
                settled = self._asked == slot.name or self.listed or not procedure.takes_the_whole
                chosen = slot.name in self._found and not settled
                if chosen and not found and unread.part_named(text, choice, slot.noun):
                    whole = all(one.type != "list" for one in procedure.required_data)
                    partial = whole and self._found[slot.name].value == choice.id
                    return unread.quoted(self._as_written([text]), binding=True, partial=partial)
        return unread.quoted(self._as_written(found), binding=True)

    def _as_written(self, parts: list[str]) -> list[str]:
        """With their values, whose gaps are as long as they were."""
        starts = (self._without_texts.find(part) for part in parts)
        return [
            self._message[at : at + len(part)] if at >= 0 else part.replace(_GAP, "")
            for at, part in zip(starts, parts, strict=True)
        ]

    @property
    def _without_texts(self) -> str:
        left = self._left
        for slot in self._procedure.required_data:
            if slot.type == "text" and slot.name in self._found:
                text = self._found[slot.name].value or ""
                left = (
                    ""
                    if slot.name == self._asked or text not in self._message
                    else left.replace(text, _GAP * len(text))
                )
        return left

    @property
    def _known(self) -> list[str]:
        return [f"{choice.id} {choice.label} {choice.words}" for _, choice in self._named]

    @property
    def listed(self) -> bool:
        return any(slot.type == "list" and slot.name in self._found for slot in self._procedure.required_data)

    def _drop_partial_values(self) -> None:
        """Beside an unread word, as in "3 friends" or "the day after Friday", a value is in doubt."""
        taken = [one.words for one in self._found.values() if one.words]
        for name, reading in self._found.items():
            slot = self._procedure.slot(name)
            if slot.type not in ("date", "time", "duration", "number") or not reading.value:
                continue
            before, _, after = self._message.partition(reading.words)
            for words in taken:
                before, after = before.replace(words, _GAP), after.replace(words, _GAP)
            beside = [*re.findall(r"(\w+) (?:(?:the|an?) )?$", before), *re.findall(r"^[ -](\w+)", after)]
            added = re.search(r"(?i)\b(?:another|(?:me|myself) (?:and|with|\+)) $", before) or re.match(
                r"(?i)(?: \w+)? (?:and|plus|\+) (?:me|myself)\b", after
            )
            if added or any(
                unread.strange(word, self._procedure, self._known)
                for word in beside
                if word.lower() not in ("not", "rather", "instead")
            ):
                self._found[name] = invalid("in_part", slot, reading.words)

    async def _list(self, slot: Slot) -> None:
        text, values = self._left.replace(_GAP, ""), dict(self._task.values)
        values |= {name: one.value for name, one in self._found.items() if one.value}
        for spared in unread.exceptions(text):
            text = text.replace(spared, "")
        for other in self._procedure.required_data:
            text = unread.without_record_names(text, other.noun) if other.type == "record" else text
        choices, _ = await chosen_by(self._backend, slot, text, values)
        if slot.name in self._task.values and choices and phrases.holds(text, "adding"):
            text = f"{self._task.values[slot.name]}; {text}"
        # A list that must be given is tried on the request, so that the reply can say what is amiss with it.
        tried = slot.name == self._asked or not (slot.optional or self._task.begun)
        if choices or (tried and not (self._asked and self._found)):
            self._found[slot.name] = replace(free_text(slot, text), words="")
            self._named += [(slot, one) for one in choices]

    def _may_take(self, slot: Slot, message: str) -> bool:
        """A figure in an answer to one question must not overwrite the answer to another."""
        if not self._asked or slot.name == self._asked:
            return True
        if self._waiting and self._waiting.listed and LIST_NUMBER.fullmatch(message):
            return False
        named = bool(words_of(slot.noun) & words_of(message))
        asked = self._procedure.slot(self._asked)
        return slot.name not in self._task.values or slot.type != asked.type or named

    def _take(self, slot: Slot, reading: Reading | None) -> None:
        if reading and slot.type == "number" and reading.value:
            reading = replace(reading, words=with_unit(slot, reading.words, self._left))
        if reading:
            self._found[slot.name] = reading
            self._left = (
                self._left.replace(reading.words, _GAP * len(reading.words), 1)
                if reading.words
                else self._left
            )

    def _by_id(self, slot: Slot, chooser: Chooser) -> None:
        """What stands between several ids is left to be read, since it may be about only one of them."""
        self._take(slot, reading := chooser.by_id(self._left))
        for start, end in chooser.spans(self._left) if reading and not reading.words else ():
            self._left = self._left[:start] + _GAP * (end - start) + self._left[end:]

    def _period(self, data: list[Slot]) -> None:
        """ "From 10am to noon" gives both the time and the duration, where there is one of each."""
        if sorted(slot.type for slot in data) != ["duration", "time"]:
            return
        if not all(self._may_take(slot, self._message) for slot in data):
            return
        if not (found := PERIOD.search(self._left)) or is_denied(self._left, *found.span()):
            return
        period, rest = read_period(found), self._left.replace(found[0], _GAP)
        # In "change it from 2pm to 4pm", one start may replace another.
        if not period or period[0] in self._task.values.values() or any(offers(one, rest) for one in data):
            for slot in data:
                self._take(slot, invalid("in_part", slot, found[0]))
                for other, _ in offers(slot, rest):
                    self._take(slot, invalid("in_part", slot, other.words))
            return
        for slot in data:
            value = period[0] if slot.type == "time" else f"{period[1]} minutes"
            self._take(slot, replace(mentions(slot, value, asked=True)[0], words=found[0]))

    def _typed(self, data: list[Slot]) -> None:
        """Values of one type go to the field that is named or asked for, or else in their order."""
        text = self._left
        if data and data[0].type == "number":
            text = re.sub(r"\b\d{5,}\b", ";", text) if self._asked != data[0].name else text
        for position, slot in enumerate(data):
            offered = mentions(slot, text, asked=slot.name == self._asked)
            if not offered:
                if slot.name == self._asked and slot.type != "address" and offers(slot, text):
                    self._take(slot, invalid("in_part", slot))
                continue
            if slot.type == "number" and slot.name != self._asked and self._may_be_a_time(offered[-1].words):
                continue
            named = [one for one in data if self._own_words(one, data) & words_of(text)]
            if len(data) == 1 and len({one.value for one in offered}) > 1:
                self._take(slot, invalid("in_part", slot, offered[-1].words))
            elif len(data) == 1 or slot.type == "choice":
                self._take(slot, offered[-1])
            elif len(offered) >= len(data):
                self._take(slot, offered[position])
            elif [slot] == (named or [one for one in data if one.name == self._asked]):
                self._take(slot, offered[-1])

    def _may_be_a_time(self, number: str) -> bool:
        """With no noun after it, "2" may give or correct a time as well as a number of people."""
        following = self._left.partition(number)[2].split()[:1]
        timed = (one for one in self._procedure.required_data if one.type in ("date", "time", "duration"))
        open_ = any(self._task.begun or one.name not in self._found for one in timed)
        return open_ and not unread.meaningful(" ".join(following))

    @staticmethod
    def _own_words(slot: Slot, data: list[Slot]) -> set[str]:
        counts = Counter(word for one in data for word in words_of(one.noun))
        return {word for word in words_of(slot.noun) if counts[word] == 1}

    def _unasked_text(self, slot: Slot) -> None:
        """What follows "because" or the slot's name, or else a statement that follows a new request."""
        message = phrases.without_courtesy(self._message)
        given = re.search(rf"(?i)\b(?:because(?: of)?|{re.escape(slot.noun)}(?: is|:))\s+(.{{3,}})", message)
        text = given[1] if given else ""
        if not text and not self._task.begun and (after := _AFTER_THE_REQUEST.match(message)):
            procedure, rest = self._procedure, after[1]
            # A statement that another value was taken from is no reason.
            qualifies = procedure.confirms and (
                rest not in self._left or unread.exceptions(rest) or unread.conditions(rest, procedure)
            )
            text = "" if qualifies or phrases.is_question(rest) or unread.acts(rest, procedure) else rest
        if text:
            # The record that a complaint is about is often named within it.
            self._take(slot, replace(free_text(slot, text), words=""))

    async def _record(self, slot: Slot, recent: str) -> Reading | None:
        chooser, text = await self._chooser(slot), self._left.replace(_GAP, ";")
        if self._waiting and self._waiting.unmatched and self._procedure.confirms and phrases.is_yes(text):
            return None
        if self._backend.searches(slot):
            if reading := chooser.by_search(text):
                return reading
            return await self._spoken_of(slot, recent) or await self._nothing_found(slot)
        if (await self._backend.choices(slot))[1].outcome in ("failed", "unknown"):
            return None
        if reading := chooser.unknown_id(text):
            return reading
        settled = slot.name in self._task.values and self._asked not in ("", slot.name)
        # The name of an item, given for a list, does not choose another record that holds one too.
        if settled and (self._found or self._procedure.slot(self._asked).type == "list"):
            return None
        return chooser.by_description(text)

    async def _spoken_of(self, slot: Slot, recent: str) -> Reading | None:
        """A request that was answered is asked again only for something new, such as another colour."""
        choices, _ = await self._backend.choices(slot, self._left, recent)
        if len(choices) != 1 or (self._task.begun and choices[0].id == recent):
            return None
        return Reading(choices[0].id)

    async def _nothing_found(self, slot: Slot) -> Reading | None:
        """Words that are strange to the procedure were probably meant as a name."""
        named = strange_words(self._left, self._procedure) - {"yes", "ok"}
        if not named or phrases.holds(self._left, "pronouns") or slot.name in self._task.values:
            return None
        _, called = await self._backend.choices(slot, self._left)
        if called.outcome in ("done", "not_found") and not self._backend.tools[slot.source or ""].server:
            return Reading(problem=shown(called.result.text))
        return invalid("no_match", slot)

    async def _chooser(self, slot: Slot) -> Chooser:
        choices, _ = await self._backend.choices(slot, self._left)
        asked = slot.name == self._asked
        listed = self._waiting.listed if self._waiting and asked else []
        return Chooser(slot, choices, asked, listed, self._task.values.get(slot.name), self._procedure.title)
