"""The words that take back, narrow or put off what is said. Code never interprets them: it only stops."""

import re

NEGATION = r"\b(?:not|no|never|neither|nor|without|cannot|\w+n['’]t|(?:do|does|did|is|wo|ca)nt)\b"
EXCEPTION = (
    r"\b(?:except|excluding|apart from|other than|aside from|instead of|rather than|but not|keep|keeping"
    r"|(?<=all )but|(?<=everything )but|(?<=anything )but)\b"
)
CONDITION = (
    r"\b(?:(?<!wondering )if(?! (?:possible|you (?:can|could|would|please|don['’]?t mind))\W*(?:$|[,.]))"
    r"|unless|provided|providing|assuming|depending|(?:as|so) long as|in case|only (?:when|once|after))\b"
)
DELAY = (
    r"\b(?:once|until|till|after|afterwards|later|yet|next|tonight|end of"
    r"|as soon as|in (?:\w+ ){1,3}(?:hour|day|week|month)s?|when(?! (?:is|are|was|do|does|did|will|can)\b))\b"
)
_BREAK = re.compile(
    r"(?<=[,;:.!?])\s+|\s+[-–—]\s+|\s+(?=(?:so|because|but(?! not)|and (?:i|then|also))\b)", re.IGNORECASE
)
_EXCLUDING = re.compile(rf"{NEGATION}|{EXCEPTION}|\b(?:but|skip|avoid|old)\b", re.IGNORECASE)
_DENIED_AFTER = re.compile(rf"(?: (?!and\b)\w+){{0,2}}? (?!not (?:the |on |at )?\w+\W*$){NEGATION}", re.I)
_NEAR = 120


def stretches(text: str) -> list[str]:
    """The parts of a message over which one such word holds."""
    return [part for part in _BREAK.split(text) if re.search(r"\w", part)]


def is_hedged(text: str) -> bool:
    return bool(re.search(f"{NEGATION}|{EXCEPTION}|{CONDITION}", text, re.IGNORECASE))


def is_denied(text: str, start: int, end: int) -> bool:
    """As the value is in "no need for express", "any day but Friday" and "Monday doesn't suit me"."""
    before = _BREAK.split(text[max(start - _NEAR, 0) : start])[-1]
    # An opening "no" or "but" answers the question before, and denies nothing that follows it.
    opening = r"(?i)^(?:no|but) (?=(?:make|it|its|i|use|on|at|for|can|could)\b|\d)"
    return bool(
        _EXCLUDING.search(re.sub(opening, "", before + text[start:end])) or _DENIED_AFTER.match(text, end)
    )
