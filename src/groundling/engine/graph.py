"""The part of a turn that needs a model, as one LangGraph graph.

    understand ─ draft ⇄ tools
        │          ├─ stopped by a check or review: draft again, once
        │          └─ the reply
        └─ an exact reply

Each node takes the state, and returns its changes and where to go next; its return type lists its edges.
There are few, since each step costs LangGraph about a tenth of a turn's own time.
`run.py` has the rest, and imports this only when needed.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypedDict, cast

from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from groundling.engine import review, understanding
from groundling.engine.assistant import MAX_STEPS
from groundling.engine.checks import Checks, checks_for, lacks_evidence
from groundling.engine.exact import exact_reply, mark_chosen
from groundling.engine.notices import with_notices
from groundling.engine.prompt import Prompt, Stopped, build_prompt
from groundling.engine.router import Readings, open_choices, route
from groundling.engine.skill import Refused, Reply
from groundling.engine.stream import ReplyStream
from groundling.engine.toolset import ToolRound, Toolset, readable_tools
from groundling.engine.turn import Turn
from groundling.engine.untraced import untraced
from groundling.engine.welfare.signs import raise_if_flagged
from groundling.models.chain import first_answer
from groundling.models.types import Call, Choice, Completion, ImageRefused
from groundling.mued.request import Message

# Of the time that is left, what a draft may take when a review must follow.
_SHARE_BEFORE_REVIEW = 0.7
# A tool round takes two steps. The rest is room to understand, retry without images and revise.
_RECURSION_LIMIT = 2 * MAX_STEPS + 12

# A turn starts at `draft` where code has chosen the skill.
Entry = Literal["understand", "draft"]


@dataclass(frozen=True)
class Context:
    """What stays the same while the graph runs."""

    turn: Turn
    readings: Readings
    # The messages that the summary does not cover.
    messages: Sequence[Message]
    stream: ReplyStream


class State(TypedDict, total=False):
    toolset: Toolset
    prompt: Prompt
    rounds: list[ToolRound]
    slowest_call: float
    drafted: Completion
    stopped: Stopped
    reply: Reply


async def understand(state: State, runtime: Runtime[Context]) -> Command[Literal["draft", "__end__"]]:
    """If the model does not say, code chooses, and the turn goes on with what it has read."""
    turn, readings = runtime.context.turn, runtime.context.readings
    understood = await understanding.understand(turn, open_choices(readings))
    skill = mark_chosen(understood.skill if understood else await route(turn, readings))
    if reply := await exact_reply(turn, skill, understood.request if understood else None):
        return Command(goto="__end__", update=State(reply=reply))
    return Command(goto="draft")


async def draft(state: State, runtime: Runtime[Context]) -> Command[Literal["draft", "tools", "__end__"]]:
    """A stopped draft is revised with the reason. A second one that is stopped ends the attempt."""
    context, turn = runtime.context, runtime.context.turn
    skills, rounds = list(context.readings), state["rounds"]
    toolset = state.get("toolset") or Toolset(turn, await readable_tools(skills))
    prompt = state.get("prompt") or await build_prompt(turn, skills, context.messages, toolset.reserved)
    checks = checks_for(turn, skills, prompt)
    call = _call_for_draft(context, prompt, toolset, checks, rounds, state.get("stopped"))
    turn.trace.tell("Revising the reply" if "stopped" in state else "Writing a reply")
    started, until = time.monotonic(), turn.part_way(_SHARE_BEFORE_REVIEW if checks.reviews else 1)
    try:
        drafted = await first_answer(turn.reply_models, call, turn.record.usage, until)
    except ImageRefused:
        # One image, in the exercise or further up, must not end the conversation.
        return Command(goto="draft", update=State(toolset=toolset, prompt=prompt.without_images()))
    turn.trace.note("model", "The model has answered", started)
    if turn.assistant.converses:
        raise_if_flagged(drafted.text)
    for notes in prompt.notes:
        notes.take(drafted.text)
    slowest = max(state.get("slowest_call", 0), time.monotonic() - started)
    kept = State(toolset=toolset, prompt=prompt, drafted=drafted, slowest_call=slowest)
    if drafted.calls and toolset.specs and call.choice != "none":
        return Command(goto="tools", update=kept)
    if any(note.search(drafted.text) for note in checks.notes):
        checks = checks_for(turn, skills, prompt)
    outcome = await _checked(turn, checks, drafted, prompt)
    if isinstance(outcome, Reply):
        return Command(goto="__end__", update=State(reply=outcome))
    if "stopped" in state:
        raise Refused
    context.stream.show("")
    return Command(goto="draft", update=kept | State(stopped=outcome))


def _call_for_draft(
    context: Context,
    prompt: Prompt,
    toolset: Toolset,
    checks: Checks,
    rounds: Sequence[ToolRound],
    stopped: Stopped | None,
) -> Call:
    turn, asked = context.turn, context.turn.request.configuration.llm
    tools_ended = bool(rounds and rounds[-1].last_because)
    choice: Choice = "none" if tools_ended else "required" if lacks_evidence(turn, prompt) else "auto"
    return Call(
        prompt.with_notes(turn, stopped, tools_ended=tools_ended),
        temperature=turn.assistant.temperature if asked.temperature is None else asked.temperature,
        max_tokens=asked.max_tokens or turn.assistant.max_tokens,
        # A draft that needs a review is not streamed.
        listener=None if checks.reviews else context.stream.listener(checks.running.values(), checks.tidy),
        hurried=turn.hurried,
        tools=toolset.specs,
        choice=choice,
        rounds=toolset.for_model(rounds),
    )


async def tools(state: State, runtime: Runtime[Context]) -> Command[Literal["draft"]]:
    runtime.context.stream.show("")
    runtime.context.turn.trace.reasoning(state["drafted"].reasoning)
    rounds = state["rounds"]
    latest = await state["toolset"].run(state["drafted"], rounds, state["slowest_call"])
    return Command(goto="draft", update=State(rounds=[*rounds, latest]))


async def _checked(turn: Turn, checks: Checks, drafted: Completion, prompt: Prompt) -> Reply | Stopped:
    """Code first, and then any review by a model."""
    if not (text := checks.tidy(drafted.text)):
        raise Refused
    objection = await checks.objection(turn, text)
    if not objection and checks.reviews:
        objection = await review.objection_of(turn, checks.reviews, text)
    if objection:
        return Stopped(text, objection)
    # Only now, since the reasoning behind a stopped draft tends to hold that draft.
    turn.trace.reasoning(drafted.reasoning)
    return Reply(with_notices(turn, turn.evidence.credited(text), drafted, prompt), "model")


@cache
def compiled(entry: Entry) -> CompiledStateGraph[State, Context, State, State]:
    """Compiled for each entry, since a conditional one would cost every turn a third more in LangGraph."""
    graph = StateGraph(State, Context).set_entry_point(entry)
    for node in (understand, draft, tools):
        graph.add_node(node)
    return graph.compile().with_config(recursion_limit=_RECURSION_LIMIT)


async def run(context: Context, entry: Entry) -> Reply:
    """Raises `Refused`, `AtRisk` or `ModelFault`."""
    with untraced():
        reply = await compiled(entry).ainvoke(State(rounds=[]), context=context, output_keys="reply")
    return cast(Reply, reply)
