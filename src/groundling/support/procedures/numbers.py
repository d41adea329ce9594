"""Numbers in words, read by text2num."""

import re
from dataclasses import dataclass

# "The other one" points at something, and counts nothing.
_POINTING = re.compile(r"\b(?:the|that|this|other|last|first|no) $", re.IGNORECASE)


@dataclass(frozen=True)
class _Token:
    """What text2num takes. It tells where a number is only by its tokens."""

    found: re.Match[str]

    def text(self) -> str:
        return self.found[0]

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        text, start = self.found.string, self.found.start()
        return self.text().lower() == "one" and bool(_POINTING.search(text, max(start - 8, 0), start))


def in_digits(text: str) -> tuple[str, list[int]]:
    """The text with "25" for "twenty five", and where each of its places, and its end, was in `text`."""
    from text_to_num import find_numbers

    tokens = [_Token(found) for found in re.finditer(r"\w+|[^\w\s-]", text)]
    result, places, done = "", list[int](), 0
    for number in find_numbers(tokens, "en", 0):
        start, end = tokens[number.start].found.start(), tokens[number.end - 1].found.end()
        result += text[done:start] + number.text
        places += [*range(done, start), *[start] * len(number.text)]
        done = end
    return result + text[done:], [*places, *range(done, len(text) + 1)]
