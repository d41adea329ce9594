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


async def seems_at_risk(
    resources: Resources, message: str, seconds: float, *, assessed: bool = False
) -> bool:
    """`assessed` says that a model has found no risk. A weak one misses most signs, and can be overruled."""
    from groundling.engine.welfare.classifier import RiskClassifier

    classifier = resources.get(RiskClassifier)
    if assessed:
        # The embedding model would more than double the memory of a worker that only tutors.
        return classifier.by_words(message)
    try:
        async with asyncio.timeout(min(seconds, _LONGEST_WAIT)):
            return await in_lane("welfare", classifier.at_risk, message)
    except TimeoutError:
        return classifier.by_words(message)
