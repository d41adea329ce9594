"""Replies that are not drafted: the chosen skill's exact answer, and its fallback."""

import time
from typing import Literal

from pydantic import BaseModel

from groundling.engine.skill import Mode, Reply, Skill
from groundling.engine.turn import Turn
from groundling.files import wording
from groundling.logs import log_crash
from groundling.markdown import with_dollar_maths
from groundling.text import paragraphs

WORDING = wording(__file__)
FallbackReason = Literal["absent", "fault", "crash", "refused", "filtered"]

# Time for a model-free reply that needs a tool or a store, when the model has used up the deadline.
_FALLBACK_SECONDS = 0.35


def mark_chosen(skill: Skill) -> Skill:
    skill.chosen = True
    return skill


async def exact_reply(turn: Turn, skill: Skill, request: BaseModel | None) -> Reply | None:
    if not (text := await skill.answer(request)):
        return None
    if turn.filter.objection(text):
        turn.trace.verdict("veto", False)
        return None
    mode: Mode = "model" if turn.trace.has("understand", "model") else "shortcut"
    return Reply(text, mode)


async def fallback_reply(turn: Turn, skill: Skill, reason: FallbackReason) -> Reply:
    turn.record.fallback = reason
    turn.deadline = max(turn.deadline, time.monotonic() + _FALLBACK_SECONDS)
    text = None
    try:
        text = await skill.fallback()
    except Exception as error:
        log_crash("the model-free reply", error)
    text = turn.filter(with_dollar_maths(text or turn.evidence.as_reply())) or WORDING["last_resort"]
    return Reply(paragraphs(text, WORDING["notices"][reason]), "fallback")
