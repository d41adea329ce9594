"""Sending a reply and making its response. All of it passes the filter here."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from groundling.engine.carried import write_carried
from groundling.engine.events import Event
from groundling.engine.memory import Memory, recall
from groundling.engine.skill import Ending, Mode, Reply, Skill
from groundling.engine.stream import ReplyStream
from groundling.engine.summarising import History
from groundling.engine.turn import Turn
from groundling.engine.welfare.reply import help_reply
from groundling.engine.welfare.signs import AtRisk
from groundling.logs import log_crash
from groundling.text import paragraphs

Json = dict[str, Any]


@dataclass(frozen=True)
class Responder:
    turn: Turn
    skills: Sequence[Skill]
    history: History
    stream: ReplyStream

    def deliver(self, reply: Reply) -> tuple[str, Json]:
        """Let each skill finish, and send the text. Returns it, with the metadata that belongs to it."""
        turn, endings = self.turn, [_ending(skill, reply) for skill in self.skills]
        states = {one.name: one.state.model_dump(mode="json", exclude_defaults=True) for one in self.skills}
        turn.carried.slices = {name: one for name, one in (turn.carried.slices | states).items() if one}
        turn.record.withheld = reply.withheld or turn.record.fallback == "refused"
        turn.record.facts = {key: value for ending in endings for key, value in ending.facts.items()}
        postscripts = [ending.postscript for ending in endings]
        found = {key: value for ending in endings for key, value in ending.metadata.items()}
        # The reply itself has passed already, as a draft, an exact answer or a fallback.
        text = paragraphs(reply.text, *turn.filter(postscripts)) if any(postscripts) else reply.text
        metadata = {"mode": reply.mode, **turn.filter(found | turn.evidence.enclosures(text))}
        if turn.trace.steps:
            metadata["trace"] = turn.trace.steps
        self._send(text, metadata)
        return text, metadata

    def replay(self, progress: Sequence[Event], text: str, metadata: Json) -> Json:
        for event in progress:
            self.stream.send(event)
        self._send(text, metadata)
        return self.finish(text, metadata | {"cached": True}, recall(self.turn))

    def point_to_help(self, risk: AtRisk, mode: Mode, outcome: str = "") -> Json:
        """Nothing else that the turn has found goes out, or is kept."""
        turn = self.turn
        # Otherwise a "yes" to the advice would answer a question that was asked before it.
        for skill in self.skills:
            if skill.waiting:
                turn.carried.slices.pop(skill.name, None)
        contact, preferred = turn.resources.settings.help_contact, turn.request.user.preference.language
        text = paragraphs(help_reply(contact, turn.message, risk.language, preferred), outcome)
        self.stream.show(text)
        return self.finish(text, {"mode": mode, "welfare": True}, recall(turn))

    def finish(self, text: str, metadata: Json, memory: Memory) -> Json:
        turn, usage = self.turn, self.turn.record.usage
        turn.carried.mark = self.history.mark_after(memory.newly_folded, text, turn.filter)
        turn.carried.summary, style = turn.filter([memory.summary, memory.style])
        always = {
            "summary": write_carried(turn.carried),
            "conversationalStyle": style,
            "processingTimeMs": round((time.monotonic() - turn.record.started) * 1000),
            "assistant": turn.assistant.name,
            "usage": {
                "modelCalls": usage.model_calls,
                "inputTokens": usage.input_tokens,
                "outputTokens": usage.output_tokens,
            },
        }
        response = {"output": {"role": "ASSISTANT", "content": text}, "metadata": always | metadata}
        self.stream.send(Event("done", response))
        return response

    def _send(self, text: str, metadata: Json) -> None:
        if "sources" in metadata:
            self.stream.send(Event("sources", {"sources": metadata["sources"]}))
        for chart in metadata.get("charts", ()):
            self.stream.send(Event("chart", {"tool_name": chart["tool_name"], "chart": chart}))
        self.stream.show(text)


def _ending(skill: Skill, reply: Reply) -> Ending:
    """The reply goes out even if this fails, since it may tell of a write that was made."""
    try:
        return skill.finish(reply)
    except Exception as error:
        log_crash(f"the skill '{skill.name}'", error)
        return Ending()
