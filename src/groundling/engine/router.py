"""Choosing the skill that answers, with no model: what each offers is held to the message on one scale."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from groundling.engine.skill import Reading, Skill
from groundling.engine.turn import Turn
from groundling.errors import GroundlingError
from groundling.settings import Settings
from groundling.text import clip
from groundling.threads import in_lane

Readings = Mapping[Skill, Reading]

_LONGEST_TEXT = 1_000


def open_choices(readings: Readings) -> Readings:
    """The skills for a model to choose from and to fill in for. Empty where code can settle that alone."""
    choices = {skill: reading for skill, reading in readings.items() if not reading.lends_only}
    alone = len(choices) == 1
    if any(reading.whole and (alone or reading.sure) for reading in choices.values()):
        return {}
    if not choices or (alone and not any(reading.schema for reading in choices.values())):
        return {}
    # The others may all answer without a draft, which would leave a lender's tools out of reach.
    return {skill: reading for skill, reading in readings.items() if skill in choices or reading.guide}


async def route(turn: Turn, readings: Readings) -> Skill:
    """A skill that is sure; else the best match; else one that is waiting; else the first listed."""
    if sure := [skill for skill, reading in readings.items() if reading.sure]:
        return max(sure, key=lambda skill: (readings[skill].whole, skill.waiting))
    matching = {skill: reading.matches for skill, reading in readings.items() if reading.matches}
    if not matching:
        return max(readings, key=lambda skill: skill.waiting)
    if len(matching) == 1:
        (best,) = matching
    else:
        scores = await in_lane("documents", turn.resources.get(Matcher).best, turn.message, matching.values())
        best = list(matching)[scores.index(max(scores))]
    if sum(not reading.lends_only for reading in readings.values()) > 1:
        turn.trace.note(
            "route", "Chose who answers", skill=best.name, among=[skill.name for skill in matching]
        )
    return best


class Matcher:
    """Scores texts as search scores passages: by meaning where there is a model for it, and by words."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # Skills offer the same examples again and again.
        self._vector = lru_cache(maxsize=4_096)(lambda text: self._embedder.embed([text])[0])

    def best(self, message: str, offers: Iterable[Sequence[str]]) -> list[float]:
        """For each sequence of texts, its best relevance to the message, from 0 to 1. It blocks."""
        message = clip(message, _LONGEST_TEXT)
        return [round(self._best(message, texts), 3) for texts in offers]

    def _best(self, message: str, texts: Sequence[str]) -> float:
        from groundling.search.relevance import relevance
        from groundling.search.terms import terms

        words = terms(message)
        return max(
            relevance(len(words & terms(text)) / (len(words) or 1), self.similarity(message, text))
            for text in texts
        )

    def similarity(self, message: str, text: str) -> float | None:
        """By meaning alone. None where there is no model for it."""
        try:
            if not self._embedder:
                return None
            cosine = float(self._vector(message) @ self._vector(clip(text, _LONGEST_TEXT)))
            return float(self._embedder.traits.similarity(cosine))
        except (GroundlingError, ImportError):
            return None

    @cached_property
    def _embedder(self) -> Any:
        from groundling.models.embeddings import embedder

        return embedder(self._settings)
