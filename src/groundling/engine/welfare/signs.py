"""Indirect signs of risk: the model's flag in a draft, and the classifier."""

import asyncio
import re

from groundling.resources import Resources
from groundling.threads import in_lane

_FLAG = "AT_RISK"
_FLAGGED = re.compile(rf"(?:\A[\W_]*|^[*`]*(?=.{{7,14}}$)){_FLAG}\b[\W_]*([a-z]{{2}}\b)?", re.MULTILINE)
# The first use may download the embedding model, which goes on after the turn has stopped waiting.
_LONGEST_WAIT = 10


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


async def seems_at_risk(resources: Resources, message: str, seconds: float) -> bool:
    """Asked even where a model has found no risk, since a weak one misses most signs."""
    from groundling.engine.welfare.classifier import RiskClassifier, by_words, suspects

    # Most messages end here, and need neither a thread nor the embedding model.
    if not (worrying := suspects(message)):
        return False
    try:
        async with asyncio.timeout(min(seconds, _LONGEST_WAIT)):
            return await in_lane("welfare", resources.get(RiskClassifier).at_risk, worrying)
    except TimeoutError:
        return by_words(worrying)
