"""The name of a record that is searched for, such as a product, and the rest of a message."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from groundling.support.backend import Backend
from groundling.support.procedures.choosing import Choice, words_of
from groundling.support.procedures.format import Procedure, Slot


class Named(NamedTuple):
    text: str
    records: list[Choice]
    # What users call such a record, and the intents that search for one.
    noun: str
    intents: set[str]

    def with_name(self, name: str) -> str:
        """The text with this for each name, and without the records' other words, such as their options."""
        own = set(re.findall(r"\w+", " ".join(f"{one.id} {one.label}" for one in self.records).casefold()))
        heads = {word for one in self.records for word in _head(one)}
        kept = [
            name if words_of(word) & heads else word
            for word in re.findall(r"\w+(?:['’]\w+)?|\?", self.text.casefold())
            if word not in own or words_of(word) & heads
        ]
        return " ".join(filter(None, kept))


async def named_in(backend: Backend, text: str, intents: Iterable[str]) -> Named | None:
    """None unless it names a record that a public procedure among `intents` would find."""
    for procedure in (backend.procedures[intent] for intent in intents):
        for slot in procedure.required_data:
            if not (procedure.public and slot.source and await backend.equip(procedure)):
                continue
            choices = (await backend.choices(slot, text))[0] if backend.searches(slot) else []
            if records := [one for one in choices if _head(one) & words_of(text)]:
                return Named(text, records, slot.noun, _intents_with(backend, slot))
    return None


async def own_item_in(backend: Backend, text: str) -> Named | None:
    """None unless it names a part of one of the user's own records, such as an item of an order."""
    for procedure in backend.procedures.values():
        for slot in procedure.required_data:
            if procedure.public or slot.type != "record" or not slot.source:
                continue
            if not await backend.equip(procedure) or backend.searches(slot):
                continue
            parts = (Choice("", part) for one in (await backend.choices(slot))[0] for part in one.parts)
            if items := [one for one in parts if _head(one) & words_of(text)]:
                return Named(text, items, slot.noun, _intents_with(backend, slot))
    return None


def _intents_with(backend: Backend, slot: Slot) -> set[str]:
    return {
        one.intent
        for one in backend.procedures.values()
        if any(other.source == slot.source for other in one.required_data)
    }


def strange_words(text: str, procedure: Procedure) -> set[str]:
    """Those that are not the procedure's way of asking. "The tent" in one example is only a name."""
    counts = Counter(word for example in procedure.examples for word in words_of(example))
    things = words_of(" ".join(re.findall(r"(?i)\b(?:the|an?|any) (?=(\w+(?: \w+)?))", text)))
    return {word for word in words_of(text) - words_of(procedure.title) if counts[word] <= (word in things)}


def _head(choice: Choice) -> set[str]:
    """A name's last word says what the thing is: "a mechanical wave" names no mechanical keyboard."""
    return words_of(choice.label.rpartition(" ")[2])
