"""Years, thresholds and numbers in their usual wordings. Both ends of a range are inclusive."""

import re
from collections.abc import Callable, Iterator
from datetime import date

from groundling.maths.numerals import ORDINALS, WORDS

Range = tuple[int | None, int | None]

_YEAR = r"(?:the year )?((?:19|20)\d\d)"
_NUMBER = rf"(\d{{1,9}}|{'|'.join(WORDS)})"
_SPELT = WORDS | ORDINALS


def _last(count: int) -> Range:
    """The present year is one of them."""
    return date.today().year - count + 1, date.today().year


_WORDINGS: dict[str, dict[str, Callable[..., Range | int]]] = {
    "years": {
        rf"(?:over the period )?{_YEAR} (?:-|to|through) {_YEAR}": lambda a, b: (a, b),
        rf"{_YEAR} - (\d\d)": lambda a, b: (a, a + (b - a) % 100),
        rf"between {_YEAR} and {_YEAR}": lambda a, b: (a, b),
        rf"since {_YEAR}|{_YEAR} (?:onwards|or later)": lambda a: (a, None),
        rf"after {_YEAR}": lambda a: (a + 1, None),
        rf"(?:before|prior to) {_YEAR}": lambda a: (None, a - 1),
        rf"(?:until|up to|to|by) {_YEAR}|{_YEAR} or earlier": lambda a: (None, a),
        r"((?:19|20)\d0)s": lambda a: (a, a + 9),
        rf"(?:over )?the (?:last|past) {_NUMBER} years": _last,
        "last year": lambda: (date.today().year - 1,) * 2,
        "this year": lambda: _last(1),
        _YEAR: lambda a: (a, a),
    },
    "threshold": {
        rf"(?:more than|over) {_NUMBER}": lambda n: (n + 1, None),
        rf"at least {_NUMBER}|{_NUMBER} (?:or more|\+)": lambda n: (n, None),
        rf"(?:fewer than|less than|under) {_NUMBER}": lambda n: (None, n - 1),
        rf"at most {_NUMBER}": lambda n: (None, n),
        rf"between {_NUMBER} and {_NUMBER}": lambda a, b: (a, b),
    },
    "number": {_NUMBER: int},
    "ordinal": {f"({'|'.join(ORDINALS)}) one": int},
}


def readings(words: str) -> Iterator[tuple[int, str, Range | int]]:
    """Each way to read the start of these words: how many it takes, its symbol and its value."""
    for symbol, wordings in _WORDINGS.items():
        for pattern, read in wordings.items():
            if found := re.match(f"(?:{pattern})(?!\\S)", words):
                numbers = (_SPELT[one] if one in _SPELT else int(one) for one in found.groups() if one)
                yield len(found[0].split()), symbol, read(*numbers)
