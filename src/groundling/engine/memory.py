"""Folding messages into the summary: one call to the summary model, or an extract where there is none.

It is a task beside the graph. A graph runs in lockstep, so a revision would wait for such a node.
"""

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from groundling.engine.carried import MAX_RECALLED, without_comments
from groundling.engine.summarising import History
from groundling.engine.transcript import how_many_fit, transcript
from groundling.engine.turn import Turn
from groundling.files import wording
from groundling.logs import log
from groundling.models.chain import first_answer
from groundling.models.types import Call, ModelFault
from groundling.mued.request import Message
from groundling.text import as_data, clean, clip, paragraphs, size

WORDING = wording(__file__)
MAX_SUMMARY = 2_000
MAX_STYLE = 300
_EXTRACT_LINE = 200
# A finished reply waits for a slow summary for at most this share of the deadline.
_GRACE = 0.2
# Unfolded messages that take this share of the prompt's budget are folded, however few they are.
_HISTORY_SHARE = 0.25
_LABEL = re.compile(
    r"(?:^[ \t#*_]*(?:conversation(?:al)? )?|(?-i:\b(?=STYLE:)))(summary|style)[*_]*(?::[*_]*|[ \t]*$)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Memory:
    summary: str
    style: str
    newly_folded: int = 0


def recall(turn: Turn) -> Memory:
    style = turn.request.user.preference.conversational_style
    return Memory(turn.carried.summary, clip(style, MAX_RECALLED))


class Summariser:
    """Writes the summary beside the reply, when one is due. In the graph, a revision would wait for it."""

    def __init__(self, turn: Turn, history: History, *, enabled: bool) -> None:
        self._turn = turn
        due = history.due(int(turn.models.prompt_bytes * _HISTORY_SHARE)) if enabled else ()
        self._task = asyncio.create_task(_fold(turn, due)) if due else None
        self.is_due = bool(due)

    async def result(self) -> Memory:
        turn, task = self._turn, self._task
        if not task:
            return recall(turn)
        await turn.wait_for(task, at_most=turn.seconds * _GRACE)
        turn.models.summary_is_late = not task.done() and not turn.hurried
        if not task.done():
            log.warning("the summary came too late, and was dropped")
        return task.result() if task.done() else recall(turn)

    def close(self) -> None:
        if self._task:
            self._task.cancel()


async def _fold(turn: Turn, messages: Sequence[Message]) -> Memory:
    """On any fault the old memory stands, and the messages stay unfolded for the next turn."""
    old = recall(turn)
    chain = turn.models.for_summary()
    if not chain:
        return Memory(_extract(old.summary, messages), old.style, len(messages))

    room = turn.models.budget(chain)
    known = paragraphs(
        old.summary and as_data("summary so far", clip(old.summary, room // 4)),
        old.style and as_data("style so far", clip(old.style, MAX_STYLE)),
    )
    instructions = WORDING["summarise"]
    room -= size(known) + size(instructions) + 200
    # What does not fit stays unfolded, and the next turn takes it.
    messages = messages[: how_many_fit(messages, room)]
    new = as_data("new messages", transcript(messages, room))
    call = Call(
        [{"role": "system", "content": instructions}, {"role": "user", "content": paragraphs(known, new)}],
        hurried=turn.hurried,
    )
    try:
        completion = await first_answer(chain, call, turn.record.usage, turn.deadline)
    except ModelFault:
        return old
    summary, style = (without_comments(clean(part)) for part in _parse(completion.text))
    if not summary or not completion.whole:
        return old
    return Memory(clip(summary, MAX_SUMMARY), clip(style, MAX_STYLE) or old.style, len(messages))


def _parse(text: str) -> tuple[str, str]:
    """Summary and style. Models answer with the labels, with JSON, or with bare prose."""
    try:
        fields = json.loads(text.strip("`").removeprefix("json"))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        before, *labelled = _LABEL.split(text)
        fields = {"summary": before} | dict(zip(map(str.lower, labelled[::2]), labelled[1::2], strict=True))
    style = next((value for key, value in fields.items() if "style" in key.lower()), "")
    return str(fields.get("summary") or "").strip(), str(style or "").strip()


def _extract(summary: str, messages: Sequence[Message]) -> str:
    """The newest lines that fit, after the opening one, which tends to say what the talk is about."""
    safe = [message.model_copy(update={"content": without_comments(message.content)}) for message in messages]
    new = transcript(safe, MAX_SUMMARY, longest_line=_EXTRACT_LINE)
    opening, *rest = [*summary.splitlines(), *new.splitlines()]
    opening = clip(opening, MAX_SUMMARY // 2)
    room, newest = MAX_SUMMARY - size(opening), list[str]()
    for line in reversed(rest):
        if room < _EXTRACT_LINE:
            break
        newest.append(clip(line, room - 1))
        room -= size(newest[-1]) + 1
    return "\n".join([opening, *reversed(newest)])
