"""Dates as people write them, read by dateparser.

Its own search takes "a", "may" and "12" for dates, so it is given only what has the shape of one.
"""

import re
from datetime import date, datetime, time

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = f"(?:{'|'.join(_WEEKDAYS)})"
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY, _SPAN = r"\d\d?(?:st|nd|rd|th)?", r"(?:\d{1,3}|a)\ (?:day|week|fortnight)s?"
DATE = re.compile(
    rf"""(?<![\w-])(?:(?P<named>{_WEEKDAY}),?\ (?:the\ )?)?(?P<day>
        (?P<iso> \d{{4}}[-/]\d\d?[-/]\d\d? ) | (?P<figures> \d\d?[/.-]\d\d?[/.-](?:\d\d){{1,2}} )
      | (?P<worded> {_DAY}\ (?:of\ )?{_MONTH} | {_MONTH}\.?\ (?:the\ )?{_DAY} ) (?:,?\ \d{{4}})?
      | (?:day\ after\ )?tomorrow | (?:day\ before\ )?yesterday | today | in\ {_SPAN} | {_SPAN}\ ago
      | (?:last\ )?{_WEEKDAY}
    )\b""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


class Ambiguous(ValueError):
    """3/4/2031 is in March or in April."""


def today() -> date:
    return datetime.now().astimezone().date()


def parse(words: str, **settings: str) -> datetime | None:
    import dateparser

    fixed = {"RELATIVE_BASE": datetime.combine(today(), time()), "TIMEZONE": "UTC"}
    moment: datetime | None = dateparser.parse(words, languages=["en"], settings=fixed | settings)
    return moment


def read_date(found: re.Match[str], *, ahead: bool = False) -> date:
    """Raises `ValueError` for a day that does not exist. `ahead` says that one with no year is to come."""
    if found["iso"]:
        # dateparser would mend 2031-13-04 into a day in April.
        days = {date(*map(int, re.split("[-/]", found["iso"])))}
    elif found["figures"]:
        if len(days := _readings(found["day"], "DATE_ORDER", "DMY", "MDY")) > 1:
            raise Ambiguous
    else:
        years = ("past", "current_period") if found["worded"] else ()
        days = _readings(found["day"], "PREFER_DATES_FROM", "future", *years)
    if found["worded"]:
        # dateparser takes the 31 of "April 31" for a year.
        days = {day for day in days if day.day == int(re.sub(r"\D", "", found["worded"]))}
    if not days:
        raise ValueError(found[0])
    day = min(days, key=lambda day: (ahead and day < today(), abs(day - today())))
    if found["named"] and _WEEKDAYS.index(found["named"].lower()) != day.weekday():
        raise ValueError(found[0])
    return day


def _readings(words: str, setting: str, *values: str) -> set[date]:
    return {one.date() for value in values if (one := parse(words, **{setting: value}))}
