"""One turn, from request to response.

    request ─ welfare ─┬─ read whole in code: exact answer ───────────┬─ filter ─ response
                       ├─ the graph: understand, draft, check ────────┤
                       └─ no model, fault, deadline, refusal: fallback┘

The cache is asked first, and the summary is written beside all this when it is due. `welfare` catches plain
statements of risk. A model may flag an indirect one in any call, and a classifier has the last word.
"""

import asyncio
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from groundling.engine.exact import FallbackReason, exact_reply, fallback_reply, mark_chosen
from groundling.engine.memory import Summariser
from groundling.engine.reply_cache import cache_entry
from groundling.engine.response import Responder
from groundling.engine.router import open_choices, route
from groundling.engine.skill import Reading, Refused, Reply, Skill
from groundling.engine.small_talk import small_talk
from groundling.engine.starting import start_skills
from groundling.engine.stream import ReplyStream
from groundling.engine.summarising import History
from groundling.engine.turn import Turn
from groundling.engine.welfare.classifier import seems_at_risk
from groundling.engine.welfare.signs import AtRisk
from groundling.logs import log_crash
from groundling.models.types import ContentFiltered, ModelFault
from groundling.mued.request import Message


async def run_turn(
    turn: Turn, stream: ReplyStream | None = None, *, risk: AtRisk | None = None, summarises: bool = True
) -> dict[str, Any]:
    """The muEd response. `risk` is what was known of one before the turn began."""
    skills, stream = await start_skills(turn), stream or ReplyStream(None)
    history = History.locate(turn.request.messages, turn.carried.mark)
    responder = Responder(turn, skills, history, stream)
    if risk:
        return responder.point_to_help(risk, "shortcut")
    refusal = next(filter(None, (skill.refusal for skill in skills)), None)
    with closing(Summariser(turn, history, enabled=summarises and not refusal)) as summariser:
        entry = None if summariser.is_due or refusal else await cache_entry(turn, skills)
        if entry and (kept := await entry.read()):
            # The same words were assessed for risk when this was kept.
            return responder.replay(*kept)
        suspected = turn.assistant.converses and seems_at_risk(turn.message)
        # A model is still asked, since its flag gives the user's language. Its draft must not be seen.
        drafts = ReplyStream(None) if suspected else stream
        try:
            reply = (
                Reply(refusal, "shortcut")
                if refusal
                else await _reply(turn, skills, history.for_prompt, drafts)
            )
        except AtRisk as flagged:
            return responder.point_to_help(flagged, "model")
        # Even where a model has found no risk, since a weak one misses most signs.
        if suspected:
            # A decision by button has been acted on by now, so its outcome is still told.
            outcome = reply.text if turn.request.context.decision else ""
            return responder.point_to_help(AtRisk(), reply.mode, outcome)
        text, metadata = responder.deliver(replace(reply, withheld=turn.trace.withheld))
        memory = await summariser.result()
    if entry:
        await entry.keep(text, metadata)
    return responder.finish(text, metadata, memory)


async def _reply(turn: Turn, skills: list[Skill], messages: Sequence[Message], stream: ReplyStream) -> Reply:
    """An attempt that fails or overruns the deadline leads to the chosen skill's fallback."""
    readings: dict[Skill, Reading] = {}
    attempt = asyncio.create_task(_attempt(turn, skills, readings, messages, stream))
    try:
        await turn.wait_for(attempt)
    except asyncio.CancelledError:
        # The event loop may stop with this turn, which would leave the model's call open.
        attempt.cancel()
        await asyncio.wait([attempt])
        raise
    outcome = attempt.result() if attempt.done() else "fault"
    # One that overran is not awaited: unwinding takes many rounds of the event loop, each slow under load.
    attempt.cancel()
    if isinstance(outcome, Reply):
        return outcome
    chosen = next((skill for skill in skills if skill.chosen), None)
    chosen = chosen or mark_chosen(await route(turn, readings) if readings else skills[0])
    return await fallback_reply(
        turn, chosen, "refused" if outcome == "fault" and turn.trace.withheld else outcome
    )


async def _attempt(
    turn: Turn,
    skills: list[Skill],
    readings: dict[Skill, Reading],
    messages: Sequence[Message],
    stream: ReplyStream,
) -> Reply | FallbackReason:
    """Fills `readings` as it goes, for a fallback that has to choose a skill."""
    try:
        if text := small_talk(turn, skills):
            return Reply(text, "shortcut")
        for skill in skills:
            readings[skill] = await skill.read()
        chosen = None
        if not (turn.reply_models and open_choices(readings)):
            chosen = mark_chosen(await route(turn, readings))
            if reply := await exact_reply(turn, chosen, None):
                return reply
        if not turn.reply_models:
            return "absent"
        # LangGraph is slow to import, and a turn that needs no model is spared it.
        from groundling.engine import graph

        context = graph.Context(turn, readings, messages, stream)
        return await graph.run(context, "draft" if chosen else "understand")
    except AtRisk:
        raise
    except Refused:
        return "refused"
    except ContentFiltered:
        return "filtered"
    except (ModelFault, TimeoutError):
        return "fault"
    except Exception as error:
        log_crash("the reply", error)
        return "crash"
