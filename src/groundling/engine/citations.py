"""Citation markers, in all the forms that models write. None counts inside code or mathematics."""

import re
from collections.abc import Callable
from functools import partial

from groundling.markdown import in_prose, prose

_ONE = r"(?:[\^#]|(?:source|doc(?:ument)?|passage|ref)s?[ :#]{0,2})?\d{1,3}"
# The model has seen each passage's page, and may add it: [1, p. 4].
_PAGE = r"[,;:]? ?(?:pp?\.?|pages?|slides?) ?\d{1,4}(?: ?[–-] ?\d{1,4})?"
_MARKER = re.compile(
    # Not x[0], and not the text of a link.
    rf"(?<!\b[^\W\d])[\[【［〔]{{1,2}} ?({_ONE}(?: ?(?:[,;，、–-]|and) ?{_ONE}){{0,20}})"
    rf"(?:{_PAGE})? ?(?:†[^\]】]{{0,40}})?[\]】］〕]{{1,2}}(?!\(\S*\))",
    re.IGNORECASE,
)
# In Markdown, a line like "[1]: https://…" makes every [1] a link to an address that the model made up.
_LINK_DEFINITION = re.compile(
    r"""^[ >]{0,8}\[\d{1,3}\]:[ \t]*\n?[ \t]*\S+(?:[ \t]+["'(].*)?[ \t]*$\n?""", re.MULTILINE
)
_RANGE = re.compile(r"(\d+)(?: ?[–-] ?(\d+))?")


def cited_numbers(text: str) -> list[int]:
    return [
        number for piece in prose(text) for marker in _MARKER.finditer(piece) for number in _numbers(marker)
    ]


def with_plain_markers(text: str) -> str:
    """`[1, 2]`, `[1-2]` and `【1】【2】` all become `[1][2]`, which clients can read."""
    text = _rewritten(text, lambda marker: "".join(f"[{number}]" for number in _numbers(marker)))
    return in_prose(text, partial(_LINK_DEFINITION.sub, "")).rstrip() if "]:" in text else text


def without_markers(text: str) -> str:
    return _rewritten(text, lambda _: "")


def with_inert_markers(text: str) -> str:
    """For quoted text, whose own `[3]` or `[0, 1]` is none of our sources."""
    return _rewritten(text, lambda marker: f"`{marker[0]}`")


def _rewritten(text: str, rewrite: Callable[[re.Match[str]], str]) -> str:
    return in_prose(text, partial(_MARKER.sub, rewrite))


def _numbers(marker: re.Match[str]) -> list[int]:
    numbers: list[int] = []
    for first, last in _RANGE.findall(marker[1]):
        low, high = int(first), int(last or first)
        numbers += range(low, high + 1) if 0 <= high - low < 20 else (low, high)
    return numbers
