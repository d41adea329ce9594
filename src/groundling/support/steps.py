"""Following one procedure, from its first step to a reply or a question.

Nothing is kept of an earlier run. So a yes is acted on only where the same steps, on fresh records, lead to
the same description of the same call.
"""

import hashlib
import json
from dataclasses import replace
from typing import Any

from groundling.files import wording
from groundling.markdown import as_markdown, sentences
from groundling.mued.outcome import Outcome
from groundling.support.backend import Backend, fields_of, write_id
from groundling.support.doubts import denies, doubted
from groundling.support.lists import chosen_by
from groundling.support.procedures.checks import writes_of
from groundling.support.procedures.dates import today
from groundling.support.procedures.format import (
    Gate,
    Interrupt,
    Procedure,
    Reply,
    Retrieval,
    Slot,
    Step,
    ToolCall,
)
from groundling.support.procedures.gates import decide
from groundling.support.procedures.ledger import Called
from groundling.support.procedures.paths import named_by, onward, roots
from groundling.support.procedures.templates import (
    Chosen,
    Markdown,
    Several,
    fill,
    look_up,
    plain,
    render,
    shown,
)
from groundling.support.procedures.values import Reading, typed
from groundling.support.prospects import sure_to_be_refused
from groundling.support.state import Task, Waiting
from groundling.support.stops import LISTED, Stop, question, report
from groundling.support.unread import conditions, qualifies
from groundling.text import paragraphs
from groundling.tools.tool import Tool

WORDING = wording(__file__)
# No write is begun with less time than this.
LEAST_SECONDS = 0.2


class Run:
    def __init__(
        self,
        backend: Backend,
        task: Task,
        recent: dict[str, str],
        accepted: Waiting | None = None,
    ) -> None:
        self._backend = backend
        self._task = task
        self._recent = recent
        self._accepted = accepted
        self._procedure: Procedure = backend.procedures[task.intent]
        self._facts: dict[str, Any] = {"customer": backend.customer, "today": today().isoformat()}
        self._wrote = False

    async def follow(self) -> Stop:
        """No question is put as if words that were not read had not been said."""
        stop, task = await self._steps(), self._task
        if not stop.waiting or not task.unread:
            return stop
        words, conditional = shown(task.unread.words), bool(conditions(task.unread.words, self._procedure))
        task.unread.binding |= conditional
        for slot in self._procedure.required_data:
            if slot.type != "list" and slot.name not in self._facts:
                await self._note(slot)
        message = self._backend.turn.message
        slots = [] if task.unread.asked else doubted(task.unread.words, self._procedure, self._facts, message)
        if slots:
            task.unread.asked = True
            task.unread = task.unread if conditional else None
            anew = await self._ask_again(slots)
            return replace(anew, text=paragraphs(WORDING["unread"]["passed"].format(words=words), anew.text))
        if denies(task.unread.words, self._procedure, message):
            text = WORDING["unread"]["denied"].format(words=words, title=self._procedure.title)
            return Stop(text, "cancelled")
        if stop.waiting.on == "value" and not task.unread.binding:
            task.unread, task.assume, stop.waiting.unmatched = None, "nothing", True
            return replace(stop, text=paragraphs(WORDING["unread"]["passed"].format(words=words), stop.text))
        given = (slot for slot in self._procedure.required_data if slot.name in self._facts)
        values = "; ".join(f"{slot.noun}: {self._described(slot)}" for slot in given)
        understood = f"{self._procedure.title} ({values})" if values else self._procedure.title
        task.unread.binding |= task.unread.central or qualifies(task.unread.words, self._procedure)
        key = "partial" if task.unread.partial else "binding" if task.unread.binding else "asking"
        text = WORDING["unread"][key].format(words=words, understood=understood)
        return Stop(text, "needs_input", Waiting(on="meaning", prompt=text))

    async def _ask_again(self, slots: list[Slot]) -> Stop:
        for slot in slots:
            self._facts.pop(slot.name, None)
            self._task.values.pop(slot.name, None)
            self._task.doubts[slot.name] = Reading()
            if slot.type == "list":
                # Left out, an optional list would stand for everything.
                self._task.values[slot.name] = ""
        return await self._gather({slots[0].name}) or question(slots[0], "", [], {})

    def _described(self, slot: Slot) -> str:
        value, label = self._facts[slot.name], look_up(f"{slot.name}.label", self._facts)
        return f"{shown(value)}, {shown(label)}" if label and slot.type == "record" else shown(label or value)

    async def _steps(self) -> Stop:
        procedure = self._procedure
        if not procedure.public and not self._backend.customer:
            return Stop(WORDING["sign_in"].format(title=procedure.title), "ineligible")
        if not await self._backend.equip(procedure):
            return Stop(WORDING["unavailable"], "error")
        named = roots(path for step in procedure.steps for path in named_by(step))
        at = (
            await self._gather({one.name for one in procedure.required_data} - named) or procedure.steps[0].id
        )
        while isinstance(at, str):
            step = procedure.step(at)
            at = await self._gather(self._needs(step)) or await self._take(step)
        return at

    def _needs(self, step: Step) -> set[str]:
        """Nothing can be asked between a yes and the end, so a confirmation needs all that follows it."""
        steps = onward(self._procedure, step.id) if isinstance(step, Interrupt) else [step]
        return roots(path for one in steps for path in named_by(one))

    async def _gather(self, names: set[str]) -> Stop | None:
        for slot in self._procedure.required_data:
            if slot.name not in names or slot.name in self._facts:
                continue
            if slot.type == "list":
                stop = await self._list(slot)
            else:
                stop = None if slot.name in self._task.values else await self._obtain(slot)
                await self._note(slot)
            if stop:
                return stop
        return None

    async def _note(self, slot: Slot) -> None:
        if (value := self._task.values.get(slot.name)) is None:
            return
        self._facts[slot.name] = typed(slot, value)
        if slot.type == "record":
            self._recent[slot.name] = value
            choices, _ = await self._backend.choices(slot, value)
            self._facts[slot.name] = chosen = Chosen(value)
            chosen.fields = next((one.fields for one in choices if one.id == value), {})

    async def _list(self, slot: Slot) -> Stop | None:
        words = self._task.values.get(slot.name, "")
        if slot.optional and slot.name not in self._task.values and slot.name not in self._task.doubts:
            return None
        choices, help_ = await chosen_by(self._backend, slot, words, self._task.values)
        if not choices:
            return question(slot, "\n".join(map(as_markdown, help_.splitlines())), [], {})
        self._facts[slot.name] = several = Several(one.id for one in choices)
        several.fields = {key: [one.fields.get(key) for one in choices] for key in choices[0].fields}
        return None

    async def _obtain(self, slot: Slot) -> Stop | None:
        task, doubt = self._task, self._task.doubts.get(slot.name)
        if not doubt and slot.type == "record" and task.assume == "recent" and slot.name in self._recent:
            task.values[slot.name] = self._recent[slot.name]
            return None
        if slot.optional and not doubt:
            return None
        labels: dict[str, str] = {}
        if slot.source and not self._backend.searches(slot):
            choices, called = await self._backend.choices(slot)
            if called.outcome != "done":
                return self._failed_read(called)
            if not choices:
                return Stop(WORDING["none_to_choose"].format(noun=slot.noun), self._outcome_of_nothing)
            if len(choices) == 1 and not doubt and task.assume != "nothing":
                task.values[slot.name] = choices[0].id
                return None
            labels = {choice.id: choice.label for choice in choices}
        doubt = doubt or Reading()
        if doubt.problem:
            # "It" is now what could not be found.
            self._recent.pop(slot.name, None)
        ids = list(doubt.among or labels)
        refused = await sure_to_be_refused(
            self._backend, self._procedure, self._facts, slot.name, ids, LISTED
        )
        # Where all would be refused, they are listed, so that the user can hear why.
        return question(slot, doubt.problem, [id for id in ids if id not in refused] or ids, labels)

    async def _take(self, step: Step) -> Stop | str:
        match step:
            case Retrieval():
                return await self._retrieve(step)
            case Gate():
                return self._gate(step)
            case ToolCall():
                tool = self._backend.tools[step.tool]
                called = await self._backend.read(tool, fill(step.arguments, self._facts))
                return self._branch(step, tool, called) or self._failed_read(called)
            case Interrupt():
                return await self._interrupt(step)
        return await self._reply(step)

    async def _retrieve(self, step: Retrieval) -> str:
        if step.section:
            source = self._backend.section(step.section)
        else:
            source = next(iter(await self._backend.passages(plain(fill(step.query, self._facts)))), None)
        quote = self._backend.quoted(source) if source else Markdown()
        self._facts[step.id] = {"found": bool(source), "quote": quote}
        return str(step.next)

    def _gate(self, step: Gate) -> Stop | str:
        answer = decide(step.condition, self._facts)
        self._backend.turn.trace.note("gate", "Checked a condition", step=step.id, passed=answer)
        if target := step.branch(answer):
            return target
        missing = next((path for path in named_by(step) if look_up(path, self._facts) is None), None)
        field = (missing or step.condition.field).rpartition(".")[2].replace("_", " ")
        return Stop(self._after_write(WORDING["not_recorded"].format(field=field)), "error", stuck=True)

    async def _reply(self, step: Reply) -> Stop:
        return Stop(render(step.message, self._facts), step.outcome)

    async def _interrupt(self, step: Interrupt) -> Stop | str:
        text = render(step.message, self._facts)
        if step.action == "escalate":
            if not await self._backend.ticket_tool():
                return Stop(
                    self._after_write(paragraphs(_without_question(text), WORDING["no_people"])), "error"
                )
            offer = Waiting(
                on="escalate", prompt=text, name=step.id, seal=seal(text, self._task.values), final=True
            )
            return Stop(text, "escalation_offered", offer)
        if not self._backend.may_write:
            return Stop(WORDING["cannot_write"], "error")
        writes = writes_of(self._procedure, step, self._backend.tools)
        calls = (part for write in writes for part in (write.tool, fill(write.arguments, self._facts)))
        described = seal(self._task.intent, text, *calls)
        asking = Waiting(on="confirm", prompt=text, name=step.id, seal=described)
        if not self._accepted or self._task.unread:
            warning = WORDING["at_once"] if self._task.translated else ""
            return Stop(paragraphs(warning, text), "needs_confirmation", asking)
        if self._accepted.seal != described:
            return Stop(paragraphs(WORDING["changed"], text), "needs_confirmation", asking)
        if self._backend.seconds_left < LEAST_SECONDS:
            return Stop(paragraphs(WORDING["no_time"], text), "needs_confirmation", asking)
        return await self._write(writes, self._accepted.action_id, text)

    async def _write(self, writes: list[ToolCall], action_id: str, described: str) -> Stop | str:
        """In order, until one fails. Nothing is undone, so the reply then says which were made."""
        backend, about = self._backend, {"intent": self._task.intent, "described": described}
        about |= {"writes": str(len(writes))} if writes[1:] else {}
        titles = [step.title or step.tool.replace("_", " ") for step in writes]
        for position, step in enumerate(writes):
            id, tool = write_id(action_id, position), backend.tools[step.tool]
            called = await backend.write(
                id, step.tool, fill(step.arguments, self._facts | {"action_id": id}), **about
            )
            backend.forget_choices()
            self._wrote, following = called.outcome == "done", self._branch(step, tool, called)
            if self._wrote:
                backend.made.append(titles[position])
                continue
            if not position:
                return following or await report(backend, tool, called, action_id)
            unsure = called.outcome == "unknown"
            reason = (
                shown(called.result.text)
                if called.outcome in ("refused", "not_found", "already_done")
                else ""
            )
            lines = [
                WORDING["several"]["made"].format(titles="; ".join(titles[:position])),
                WORDING["several"]["unknown" if unsure else "failed"].format(
                    title=titles[position], reason=reason
                ),
                WORDING["several"]["untried"].format(titles="; ".join(titles[position + 1 :]))
                if titles[position + 1 :]
                else "",
            ]
            return Stop(paragraphs(*lines), "error")
        return str(writes[-1].next)

    def _branch(self, step: ToolCall, tool: Tool, called: Called) -> str | None:
        if called.outcome == "done":
            # A server's sentences are as little to be trusted as a user's.
            lines = called.result.text.splitlines()
            text = "\n".join(map(as_markdown, lines) if tool.server else lines)
            self._facts[step.id] = fields_of(called.result) | {"text": Markdown(text)}
            return step.next
        self._facts[step.id] = {"reason": called.result.text}
        if called.outcome == "refused":
            # MCP has only one kind of error.
            return step.on_refused or (step.on_not_found if tool.server else None)
        return step.on_not_found if called.outcome == "not_found" else None

    def _failed_read(self, called: Called) -> Stop:
        if called.outcome in ("failed", "unknown"):
            key = "cannot_check" if self._accepted and not self._backend.written else "cannot_read"
            return Stop(self._after_write(WORDING[key]), "error")
        return Stop(self._after_write(shown(called.result.text)), self._outcome_of_nothing)

    @property
    def _outcome_of_nothing(self) -> Outcome:
        """That there is no such record answers a question, and refuses a change."""
        return "ineligible" if self._procedure.confirms and not self._wrote else "resolved"

    def _after_write(self, text: str) -> str:
        return paragraphs(WORDING["write"]["done"] if self._wrote else "", text)


def seal(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def _without_question(text: str) -> str:
    return "".join(sentence for sentence in sentences(text) if not sentence.rstrip().endswith("?"))
