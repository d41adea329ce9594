"""Where some mathematics stands in a text, and what the words round it say."""

import re
from dataclasses import dataclass
from functools import cached_property

_MARKUP = re.compile(
    r"\\(?:text[a-z]*|math[a-z]+|left|right|displaystyle|begin\{\w+\*?\})|\\[!()\[\]]|[$£€*_`{}&\"“”]"
)
_SPACING = re.compile(r"(?<! ) *(?:\\[,;: ] *)+")
_QUOTED = re.compile(
    r"\b(?:you(?:'ve| have)? (?:said|wrote|written|got|put|think|thought|submitted|entered|found"
    r"|gave|had|say)|whether)\b"
)
_SUPPOSED = re.compile(
    r"\b(?:your|if|suppose|imagine|why|check|example|instance|try|substitut\w+|plug\w*|when|let|assum\w+)\b"
)
_DENIED = re.compile(r"\b(?:not|isn't|wrong|incorrect|false|mistake|slip|error|check|recheck)\b")
_BOUNDARY = re.compile(r"[.!?](?=\s|\Z)|\n")
CONTEXT = 120


def plain_prose(text: str) -> str:
    return _SPACING.sub(" ", _MARKUP.sub("", text)).lower().replace("’", "'")


@dataclass(eq=False)
class Place:
    """A stretch of a text, and what the words round it say."""

    text: str
    start: int
    end: int

    @cached_property
    def before(self) -> str:
        return plain_prose(self.text[max(self.start - CONTEXT, 0) : self.start])

    @cached_property
    def after(self) -> str:
        return plain_prose(self.text[self.end : self.end + CONTEXT])

    @cached_property
    def lead(self) -> str:
        """The sentence up to here."""
        return _BOUNDARY.split(self.before)[-1]

    @cached_property
    def rest(self) -> str:
        return _BOUNDARY.split(self.after)[0]

    @property
    def asked(self) -> bool:
        return self.after[len(self.rest) :].startswith("?")

    @property
    def disowned(self) -> bool:
        """Asked, denied or quoted from the reader."""
        return self.asked or bool(_QUOTED.search(self.lead) or _DENIED.search(self.rest))

    @property
    def reported(self) -> bool:
        """Asked, supposed, denied or put in the student's mouth, and so not the writer's own claim."""
        return self.disowned or bool(_SUPPOSED.search(self.lead))
