"""Finding a procedure's values in a message: several at once, an answer, or a correction."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from groundling.procedures.choosing import Chooser, words_of
from groundling.procedures.format import Datum, Procedure
from groundling.procedures.templates import shown
from groundling.procedures.values import Reading, free_text, invalid, mentions
from groundling.skills.support import phrases
from groundling.skills.support.desk import Desk
from groundling.skills.support.names import strange_words
from groundling.skills.support.state import Task, Waiting
from groundling.skills.support.wording import WORDING

Readings = dict[str, Reading]

# The types that are easiest to tell go first, so that a postcode or a year is never an id or an amount.
_ORDER = ("email", "address", "date", "number", "choice")
_REASON = re.compile(r"\b(?:because(?: of)?|(?:the )?reason(?: is|:))\s+(.{3,})", re.IGNORECASE)
# They begin with a sentence of at least four words: "about your service. Hurry up" tells nothing.
_DETAILS = re.compile(r"(?:\w+\W+){2,}?\w+(?:[:,.;]| [-–—]| about| that)\s+((?:\S+(?<![.!?])\s+){3}.*)")


class Filler:
    def __init__(self, desk: Desk, procedure: Procedure, task: Task, waiting: Waiting | None = None) -> None:
        self._desk = desk
        self._procedure = procedure
        self._task = task
        self._waiting = waiting
        self._asked = waiting.name if waiting and waiting.on == "value" else ""
        self._found: Readings = {}
        self._left = ""

    async def read(self, message: str, recent: Mapping[str, str] | None = None) -> Readings:
        """`recent` holds the records last spoken of, for a request that may go on about one of them."""
        self._found, self._left = {}, message
        data = self._procedure.required_data
        records = [datum for datum in data if datum.type == "record" and self._may_take(datum, message)]
        for datum in records:
            if not self._desk.searches(datum):
                self._take(datum, (await self._chooser(datum)).by_id(self._left))
        for kind in _ORDER:
            self._typed([datum for datum in data if datum.type == kind and self._may_take(datum, message)])
        texts = [datum for datum in data if datum.type == "text"]
        if texts and not self._asked:
            self._unasked_text(texts, message)
        for datum in records:
            if datum.name not in self._found:
                self._take(datum, await self._record(datum, (recent or {}).get(datum.name, "")))
        for datum in texts:
            if datum.name == self._asked and not any(one.value or one.among for one in self._found.values()):
                self._found = {datum.name: free_text(datum, re.sub(r"(?i)^because\s+", "", message))}
        self._found = self._found or self._disputed(message)
        if texts and not self._asked:
            self._amend(texts[0], message)
        return self._found

    def _may_take(self, datum: Datum, message: str) -> bool:
        """A figure in an answer to one question must not overwrite the answer to another."""
        if not self._asked or datum.name == self._asked:
            return True
        named = bool(words_of(datum.noun) & words_of(message))
        asked = self._procedure.datum(self._asked)
        if asked.type == "text":
            pointed = named or re.search(r"(?i)\b(?:meant?|make (?:it|that)|one)\b", message)
            return phrases.corrects(message) and bool(pointed) and len(message.split()) <= 12
        return datum.name not in self._task.values or datum.type != asked.type or named

    def _take(self, datum: Datum, reading: Reading | None) -> None:
        if reading:
            self._found[datum.name] = reading
            self._left = self._left.replace(reading.words, ";", 1) if reading.words else self._left

    def _typed(self, data: list[Datum]) -> None:
        """Values of one type go to the datum that is named or asked for, or else in their order."""
        text = self._left
        if data and data[0].type == "number":
            text = re.sub(r"\b\d{5,}\b", ";", text) if self._asked != data[0].name else text
        for position, datum in enumerate(data):
            offered = mentions(datum, text, asked=datum.name == self._asked)
            if not offered:
                continue
            named = [one for one in data if self._own_words(one, data) & words_of(text)]
            if len(data) == 1 or datum.type == "choice":
                self._take(datum, offered[-1])
            elif len(offered) >= len(data):
                self._take(datum, offered[position])
            elif [datum] == (named or [one for one in data if one.name == self._asked]):
                self._take(datum, offered[-1])

    @staticmethod
    def _own_words(datum: Datum, data: list[Datum]) -> set[str]:
        counts = Counter(word for one in data for word in words_of(one.noun))
        return {word for word in words_of(datum.noun) if counts[word] == 1}

    def _unasked_text(self, texts: list[Datum], message: str) -> None:
        """What follows "because", or the request itself."""
        for datum in texts:
            if given := re.search(rf"(?i)\b{re.escape(datum.noun)}(?: is| should be|:)\s+(.+)", message):
                return self._take(datum, free_text(datum, given[1]))
        given = _REASON.search(message)
        if (
            not given
            and not self._task.begun
            and (given := _DETAILS.match(phrases.without_courtesy(message)))
        ):
            own = {word[:6] for word in words_of(self._procedure.title)}
            asks = own & {word[:6] for word in words_of(given[1])} and phrases.is_request(given[1], ())
            given = None if asks or phrases.is_question(given[1]) else given
        if given:
            # The record that a complaint is about is often named within it.
            self._take(texts[0], replace(free_text(texts[0], given[1]), words=""))
        return None

    def _amend(self, datum: Datum, message: str) -> None:
        """A correction is added to the text, since "it was on Tuesday" says nothing without it."""
        earlier, amendment = self._task.values.get(datum.name), phrases.amendment(message)
        if not earlier or not amendment or datum.name in self._found:
            return
        others = [one for one in self._procedure.required_data if one.name in self._found]
        # "Sorry, I meant the one with the kettle" corrects only the record, and "…it was 5 days" the number.
        pointed = {"one", *(word for one in others for word in phrases.words(one.noun).split())}
        said = phrases.words(amendment).split()
        if others and (len(said) < 6 or pointed & set(said) or any(one.type != "record" for one in others)):
            return
        amended = WORDING["amended"].format(earlier=earlier.rstrip(". "), amendment=amendment)
        self._found[datum.name] = replace(free_text(datum, amended), words="")

    async def _record(self, datum: Datum, recent: str) -> Reading | None:
        chooser, text = await self._chooser(datum), self._left
        if self._desk.searches(datum):
            if reading := chooser.by_search(text):
                return reading
            return await self._spoken_of(datum, recent) or await self._nothing_found(datum)
        if (await self._desk.choices(datum))[1].outcome in ("failed", "unknown"):
            return None
        if reading := chooser.unknown_id(text):
            return reading
        settled = datum.name in self._task.values and self._asked not in ("", datum.name)
        if settled and not phrases.corrects(text):
            return None
        return chooser.by_description(text)

    async def _spoken_of(self, datum: Datum, recent: str) -> Reading | None:
        """A request that was answered is asked again only for something new, such as another colour."""
        choices, _ = await self._desk.choices(datum, self._left, recent)
        if len(choices) != 1 or (self._task.begun and choices[0].id == recent):
            return None
        return Reading(choices[0].id)

    async def _nothing_found(self, datum: Datum) -> Reading | None:
        """Words that are strange to the procedure were probably meant as a name."""
        named = strange_words(self._left, self._procedure) - {"yes", "ok"}
        if not named or phrases.refers_back(self._left) or datum.name in self._task.values:
            return None
        _, called = await self._desk.choices(datum, self._left)
        if called.outcome in ("done", "not_found") and not self._desk.tools[datum.source or ""].server:
            return Reading(problem=shown(called.result.text))
        return invalid("no_match", datum)

    async def _chooser(self, datum: Datum) -> Chooser:
        choices, _ = await self._desk.choices(datum, self._left)
        asked = datum.name == self._asked
        listed = self._waiting.listed if self._waiting and asked else []
        return Chooser(
            datum, choices, asked, listed, self._task.values.get(datum.name), self._procedure.title
        )

    def _disputed(self, message: str) -> Readings:
        """ "No, the address is wrong" gives no new value, so it is asked for again."""
        if not re.search(r"(?i)\b(?:wrong|incorrect|different|another|mistake|typo)\b", message):
            return {}
        given = (datum for datum in self._procedure.required_data if datum.name in self._task.values)
        return {datum.name: Reading() for datum in given if words_of(datum.noun) & words_of(message)}
