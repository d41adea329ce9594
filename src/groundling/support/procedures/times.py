"""Times of day and lengths of time, as people write them."""

import re

from groundling.support.procedures.dates import parse

# A figure before it may be the hour, as in "four ten pm".
_CLOCK = r"(?<![\w:.#/])(?<!\d )(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m|\d\d?:\d\d(?::00)?|noon|midday)\b"
TIME = re.compile(_CLOCK, re.IGNORECASE | re.ASCII)
PERIOD = re.compile(
    rf"(?P<start>{_CLOCK}|(?<![\w:.#/-])\d\d?)(?: ?[-–] ?| (?:to|until|till) )(?P<end>{_CLOCK})",
    re.IGNORECASE | re.ASCII,
)
# dateparser reads neither "half an hour" nor "an hour and a half".
_PART = re.compile(
    r"(\d{1,4}(?:\.\d\d?)?|half an?\b|an?\b)( and a half)?[ -]?"
    r"(h(?:(?:ou)?rs?)?|min(?:ute)?s?|days?|weeks?)\b( and a half)?",
    re.IGNORECASE | re.ASCII,
)
DURATION = re.compile(rf"(?<![\w:.#/-]){_PART.pattern}(?:(?: and)? {_PART.pattern})?", _PART.flags)
_UNITS = {"week": 10_080, "day": 1_440, "hour": 60, "minute": 1}


class Minutes(int):
    """A number for gates and tools, which a message shows as "1 hour 30 minutes"."""

    def __str__(self) -> str:
        left, parts = int(self), []
        for unit, minutes in _UNITS.items():
            count, left = divmod(left, minutes)
            parts += [f"{count} {unit}{'s' * (count > 1)}"] * (count > 0)
        return " ".join(parts) or "0 minutes"


def read_time(words: str) -> str:
    """As HH:MM. Raises `ValueError` for a time that does not exist, or that may be morning or evening."""
    moment = parse(words.lower().replace("midday", "noon"))
    if not moment or re.fullmatch(r"[0-7]:[\d:]+", words):
        raise ValueError(words)
    return f"{moment:%H:%M}"


def read_period(found: re.Match[str]) -> tuple[str, int] | None:
    """Its start and its minutes, or None if either is in doubt. In "2-4pm", both are after noon."""
    half = "".join(re.findall(r"(?i)[ap]\.?m$", found["end"]))
    if not (start := TIME.fullmatch(found["start"] + half) or TIME.fullmatch(found["start"])):
        return None
    try:
        first, last = read_time(start[0]), read_time(found["end"])
    except ValueError:
        return None
    minutes = (int(last[:2]) - int(first[:2])) * 60 + int(last[3:]) - int(first[3:])
    return (first, minutes) if minutes > 0 else None


def read_duration(words: str) -> Minutes:
    total = 0.0
    for amount, half, unit, half_after in _PART.findall(words.lower()):
        count = float(amount) if amount[0].isdigit() else 0.5 if amount.startswith("half") else 1
        minutes = next(minutes for name, minutes in _UNITS.items() if name[0] == unit[0])
        total += (count + 0.5 * bool(half or half_after)) * minutes
    return Minutes(round(total))
