"""What unread words put in doubt: a value that is on offer, or the change itself."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from groundling.support import phrases, unread
from groundling.support.procedures.choosing import words_of
from groundling.support.procedures.format import Procedure, Slot
from groundling.support.procedures.hedges import EXCEPTION, NEGATION, is_hedged, stretches
from groundling.support.procedures.templates import look_up


def doubted(words: str, procedure: Procedure, facts: Mapping[str, Any], message: str) -> list[Slot]:
    """The values that the words may be meant to change. `facts` holds those on offer."""
    excluded = " ".join(re.findall(rf"(?i)(?:{NEGATION}|{EXCEPTION})([^,;.…]*)", words))
    parts = {part for slot in procedure.required_data for part in _field(slot, "parts", facts)}

    def is_doubted(slot: Slot) -> bool:
        if slot.type == "list":
            offered = _heads(_field(slot, "label", facts) or parts)
            # A remark on one of several items does not say whether it is to go or to stay.
            remarks = (one for one in stretches(words) if not unread.exceptions(one))
            named = words_of(" ".join(one for one in remarks if not unread.acts(one, procedure)))
            return bool(offered & words_of(excluded)) or (
                len(parts) > 1 and (bool(offered & named) or _keeps_it(words))
            )
        if slot.name not in facts or slot.type in ("record", "text"):
            return False
        own = _tokens(str(facts[slot.name]))
        figures = {one for one in _tokens(words) if one.isdigit()}
        # An address is read only whole, so a later figure may be a correction of it.
        earlier = slot.type == "address" and not own <= _tokens(message)
        return bool(own & _tokens(excluded)) or (earlier and bool(figures - own))

    return [slot for slot in procedure.required_data if is_doubted(slot)]


def denies(words: str, procedure: Procedure, message: str) -> bool:
    """Whether they say not to make the change at all."""
    # After "keep it", the rest of the message may ask for something else.
    last = "".join(stretches(phrases.without_courtesy(message))[-1:]).strip(" ,.;")
    # In "it's not working please refund it", something else is denied.
    denied = re.findall(rf"(?i){NEGATION}((?: \w+){{1,3}})", " ".join(unread.forbidden(words, procedure)))
    plain = any(unread.acts(one, procedure) and len(unread.meaningful(one)) == 1 for one in denied)
    plain = plain and not unread.conditions(words, procedure)
    return procedure.confirms and (plain or (_keeps_it(words) and last in words))


def _keeps_it(words: str) -> bool:
    """As "no, I'll keep it" does, and "I can't keep it" does not."""
    found = (re.search(r"(?i)^(?:no )?(.*)\bkeep(?:ing)? (\w+)", part) for part in stretches(words))
    return any(at and phrases.holds(at[2], "pronouns") and not is_hedged(at[1]) for at in found)


def _field(slot: Slot, name: str, facts: Mapping[str, Any]) -> list[str]:
    found = look_up(f"{slot.name}.{name}", dict(facts))
    return [str(one) for one in found if one] if isinstance(found, list | tuple) else []


def _heads(labels: Iterable[str]) -> set[str]:
    """A name's last word says what the thing is."""
    return words_of(" ".join(label.partition(" (")[0].rpartition(" ")[2] for label in labels))


def _tokens(text: str) -> set[str]:
    return {one.casefold() for one in re.findall(r"\w+(?:[-:.@]\w+)*", text) if unread.meaningful(one)}
