"""The flag by which a drafting model says that someone is at risk."""

import re

_FLAG = "AT_RISK"
_FLAGGED = re.compile(rf"(?:\A[\W_]*|^[*`]*(?=.{{7,14}}$)){_FLAG}\b[\W_]*([a-z]{{2}}\b)?", re.MULTILINE)


class AtRisk(Exception):
    """Ends a turn's ordinary course. `language` is the user's, where it is known."""

    def __init__(self, language: str = "") -> None:
        self.language = language


def raise_if_flagged(draft: str) -> None:
    """The flag is the one that `RULE` asks for."""
    if found := _FLAGGED.search(draft):
        raise AtRisk(found[1] or "")


def may_be_flag(draft_so_far: str) -> bool:
    start = draft_so_far[:20].lstrip(" \n*`")
    return _FLAG.startswith(start) or start.startswith(_FLAG)
