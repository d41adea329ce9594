"""The name of a record that is searched for, such as a product, and the rest of a message."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from groundling.procedures.choosing import Choice, words_of
from groundling.procedures.format import Procedure
from groundling.skills.support.desk import Desk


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


async def named_in(desk: Desk, text: str, intents: Iterable[str]) -> Named | None:
    """None unless it names a record that a public procedure among `intents` would find."""
    for procedure in (desk.procedures[intent] for intent in intents):
        for datum in procedure.required_data:
            if not (procedure.public and datum.source and await desk.equip(procedure)):
                continue
            choices = (await desk.choices(datum, text))[0] if desk.searches(datum) else []
            if records := [one for one in choices if _head(one) & words_of(text)]:
                alike = {
                    one.intent
                    for one in desk.procedures.values()
                    if any(other.source == datum.source for other in one.required_data)
                }
                return Named(text, records, datum.noun, alike)
    return None


def strange_words(text: str, procedure: Procedure) -> set[str]:
    """Those that are not the procedure's way of asking. "The tent" in one example is only a name."""
    counts = Counter(word for example in procedure.examples for word in words_of(example))
    things = words_of(" ".join(re.findall(r"(?i)\b(?:the|an?|any) (?=(\w+(?: \w+)?))", text)))
    return {word for word in words_of(text) - words_of(procedure.title) if counts[word] <= (word in things)}


def _head(choice: Choice) -> set[str]:
    """A name's last word says what the thing is: "a mechanical wave" names no mechanical keyboard."""
    return words_of(choice.label.rpartition(" ")[2])
