"""Reading typed values from a message. Records are chosen in `choosing.py`."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Any

from groundling.files import wording
from groundling.stemming import stem
from groundling.support.procedures.addresses import find_address
from groundling.support.procedures.dates import DATE, Ambiguous, read_date, today
from groundling.support.procedures.format import Slot
from groundling.support.procedures.gates import compare, operand
from groundling.support.procedures.hedges import is_denied
from groundling.support.procedures.numbers import in_digits
from groundling.support.procedures.templates import shown
from groundling.support.procedures.times import DURATION, TIME, Minutes, read_duration, read_time
from groundling.text import size

WORDING = wording(__file__)
LONGEST_TEXT = 1_000
# A date takes milliseconds to read. Any beyond these stay unread, which stops a change.
_MAX_VALUES = 12

_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,6}")
_NUMBER = re.compile(
    r"(?<![\w#.,/:-])-?(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.\d{1,6}| and a half)?"
    r"(?![\w/]|[.,:-]\d)",
    re.IGNORECASE | re.ASCII,
)
_UNIT = re.compile(r"(?: more| extra)? ?\b(minute|hour|day|week|month|year)s?\b", re.IGNORECASE)
_ENDS_ON_ONE = re.compile(r"(?i)(?:^|[,.;] |\b(?:for|by|to|it|just|only) )one(?: please| more)?(?:[,.;?!]|$)")
_PATTERNS = {"email": _EMAIL, "date": DATE, "number": _NUMBER, "time": TIME, "duration": DURATION}
_DISOWNED = re.compile(
    r"(?:\bnot|n['’]t|\binstead of|\brather than|\bexcept|\bkeep)"
    r"(?: (?:the|my|an?|to|on|for|order|cancel))* #?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    """A value, or else why there is none: a problem to tell the user of, or candidates to choose among."""

    value: str | None = None
    problem: str = ""
    among: tuple[str, ...] = ()
    # Further records that the same is asked for.
    also: tuple[str, ...] = ()
    # The words that it was read from, which no other value may use.
    words: str = ""


def invalid(why: str, slot: Slot, words: str = "", **more: Any) -> Reading:
    details = {"noun": slot.noun, "options": ", ".join(slot.options), **more}
    return Reading(problem=WORDING["invalid"][why].format(**details), words=words)


def disowned(text: str, at: int) -> bool:
    """As the first value is in "not 3, but 5"."""
    return bool(_DISOWNED.search(text[max(at - 40, 0) : at]))


def mentions(slot: Slot, text: str, *, asked: bool) -> list[Reading]:
    """Each value of the field's type that the text offers, in order."""
    if slot.type == "address":
        words, whole = find_address(text, asked=asked) or ("", False)
        return [Reading(words, words=words) if whole else invalid("address", slot, words)] if words else []
    return [reading for reading, denied in offers(slot, text) if not denied]


def offers(slot: Slot, text: str) -> list[tuple[Reading, bool]]:
    """Each value of the slot's type in the text, and whether the words around it deny it."""
    pattern = _PATTERNS.get(slot.type) or _options(slot)
    worded = slot.options or slot.type == "email"
    read, places = (text, range(len(text) + 1)) if worded else in_digits(text)
    matches = islice(pattern.finditer(read), None if worded else _MAX_VALUES)
    spans = ((found, places[found.start()], places[found.end()]) for found in matches)
    return [
        (_read(slot, found, text[start:end]), is_denied(text, start, end))
        for found, start, end in spans
        if slot.type != "number" or text[start:end].lower() != "one" or _one_counts(slot, text, start, end)
    ]


def _one_counts(slot: Slot, text: str, start: int, end: int) -> bool:
    """The word is as often a pronoun ("the optics one", "one of my essays"), so it must be shown to count."""
    following = re.findall(r"^ (\w{3,})", text[end:].lower())
    if _UNIT.match(text, end) or set(map(stem, following)) & set(map(stem, slot.noun.lower().split())):
        return True
    return any(found.start() <= start < found.end() for found in _ENDS_ON_ONE.finditer(text))


def with_unit(slot: Slot, words: str, text: str) -> str:
    """A number's words, with the slot's own unit where that follows them in the text."""
    unit, said = _UNIT.search(slot.noun), _UNIT.match(text.partition(words)[2])
    return words + said[0] if unit and said and unit[1].lower() == said[1].lower() else words


def free_text(slot: Slot, text: str) -> Reading:
    if size(text) > LONGEST_TEXT:
        return invalid("too_long", slot)
    return Reading(text, words=text) if re.search(r"\w", text) else invalid("text", slot)


def typed(slot: Slot, value: str) -> Any:
    """Values are carried as text. This is what gates and tools are given."""
    if slot.type == "duration":
        return Minutes(value)
    if slot.type != "number":
        return value
    return float(value) if "." in value else int(value)


def _read(slot: Slot, found: re.Match[str], words: str) -> Reading:
    """`found` has its numbers in digits, and `words` is the same as the user wrote it."""
    if slot.options:
        return Reading(list(slot.options)[(found.lastindex or 1) - 1], words=words)
    if slot.type == "email":
        whole = re.search(r"@.*\.[^\W\d]{2,}$", words) and ".." not in words
        return Reading(words.lstrip("'."), words=words) if whole else invalid("email", slot, words)
    if slot.type == "number":
        value = found[0].lower().replace(",", "").replace(" and a half", ".5")
        unit, said = _UNIT.search(slot.noun), _UNIT.match(found.string, found.end())
        if unit and said and unit[1].lower() != said[1].lower():
            return invalid("unit", slot, words, unit=unit[1])
        if slot.whole and "." in value:
            return invalid("whole", slot, words)
    elif slot.type == "duration":
        value = str(int(read_duration(found[0])))
    else:
        coming = slot.type == "date" and compare(operand(slot.min, {}), today()) in (0, 1)
        try:
            value = read_time(found[0]) if slot.type == "time" else read_date(found, ahead=coming).isoformat()
        except ValueError as error:
            return invalid("day_or_month" if isinstance(error, Ambiguous) else slot.type, slot, words)
    for side, beyond, written in (("below", -1, slot.min), ("above", 1, slot.max)):
        if compare(value, limit := operand(written, {})) == beyond:
            kind = "date" if slot.type in ("date", "time") else "number"
            limit = Minutes(limit) if slot.type == "duration" else limit
            return invalid(f"{kind}_{side}", slot, words, limit=shown(limit))
    return Reading(value, words=words)


def _options(slot: Slot) -> re.Pattern[str]:
    """A group for each option. One whose words begin a longer option's does not match there."""
    others = slot.options if isinstance(slot.options, dict) else {}
    names = [[option.replace("_", " "), option, *(others.get(option) or ())] for option in slot.options]

    def whole(name: str) -> str:
        longer = (one for some in names for one in some if one.lower().startswith(f"{name.lower()} "))
        return "".join(f"(?!{re.escape(one)})" for one in longer) + re.escape(name)

    groups = "|".join(f"({'|'.join(map(whole, some))})" for some in names)
    return re.compile(rf"(?<!\w)(?:{groups})(?!\w)", re.IGNORECASE)
