"""Procedures as a skill."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from groundling.engine.filter import Check
from groundling.engine.skill import Ending, Reading, Reply, Setup, Skill
from groundling.engine.turn import Turn
from groundling.errors import GroundlingError
from groundling.features import provided
from groundling.files import wording
from groundling.logs import log
from groundling.support import phrases
from groundling.support.backend import Backend, find_tools
from groundling.support.claims import claims_an_action
from groundling.support.conversation import Conversation
from groundling.support.facts import facts_for
from groundling.support.intents.cache import Classifiers
from groundling.support.moves import AskPolicy, Give, Move, Start, Unclear
from groundling.support.options import Manual, Manuals, SupportOptions
from groundling.support.procedures.checks import tools_of, use_problems
from groundling.support.procedures.format import Interrupt
from groundling.support.procedures.hedges import is_hedged
from groundling.support.procedures.ledger import Ledger
from groundling.support.progress import Progress, outcome_of
from groundling.support.request import Request
from groundling.support.signing import Signer
from groundling.support.state import Dialogue, Signed
from groundling.support.stops import Stop, replayed
from groundling.support.understanding import Understanding
from groundling.support.verifying import Verifier

WORDING = wording(__file__)
_DOCTOR_SECONDS = 30


class SupportSetup(Setup[SupportOptions]):
    def warm_up(self, *, fully: bool) -> None:
        self.resources.get(Signer)
        manual = self.resources.get(Manuals).get(self.options)
        # A failure is left for the first turn to report.
        with suppress(GroundlingError):
            if manual.procedure_set.procedures:
                self.resources.get(Classifiers).rank(manual.procedure_set.examples, "warm up")
            manual.policies.search("warm up")
        if fully:
            self.resources.get(Ledger).entry("warm up")
            for warm_up in provided(lambda feature: feature.procedure_warm_up):
                warm_up(self.resources)

    def problems(self, *, thorough: bool) -> list[str]:
        if not thorough:
            return self.resources.get(Signer).problems()
        manual = self.resources.get(Manuals).get(self.options)
        procedures = manual.procedure_set.procedures.values()
        wanted = {name for one in procedures for name in tools_of(one)} | {
            *filter(None, [self.options.tickets])
        }
        tools, unreachable = asyncio.run(find_tools(self.resources, self.options, wanted, _DOCTOR_SECONDS))
        problems = [
            f"{manual.procedure_set.files[one.intent]}: {problem}"
            for one in procedures
            for problem in use_problems(one, tools, manual.policies.by_heading)
        ]
        # The default tool is the shop's, and without the shop no person is offered.
        if "tickets" in self.options.model_fields_set and self.options.tickets not in {None, *tools}:
            problems.append(f"tickets: there is no tool '{self.options.tickets}'")
        return [*manual.problems, *(unreachable or problems), *self.resources.get(Signer).problems()]


class Support(Skill):
    name = "support"
    description = "Handles service requests, such as orders, refunds and bookings, and the policies on them."
    Options = SupportOptions
    Setup = SupportSetup
    State = Signed
    options: SupportOptions
    _backend: Backend | None = None
    _move: Move | None = None
    _text = ""
    # What became of the pending action, if the reply that told of it never reached the user.
    _earlier: Stop | None = None
    # Set once this skill has answered.
    _progress: Progress | None = None
    _broke = False

    def __init__(self, turn: Turn, options: SupportOptions, state: Signed) -> None:
        super().__init__(turn, options, state)
        self.waiting = bool(self._dialogue.waiting) or isinstance(turn.request.context.decision, dict)

    async def read(self) -> Reading:
        manual = await asyncio.to_thread(self.turn.resources.get(Manuals).get, self.options)
        if manual.problems:
            log.error("%s (see `groundling procedures check`)", manual.problems[0])
        if not _still_fits(self._dialogue, manual):
            self._verified = None
            del self._dialogue
        self._backend = Backend(self.turn, self.options, manual)
        lapsed = self._verified is None and "waiting" in self.state.dialogue
        try:
            if (pending := self._dialogue.pending) and (
                entries := await self._backend.earlier(pending.action_id)
            ):
                self._earlier = None if entries[0]["outcome"] == "withdrawn" else replayed(entries)
            if manual.procedure_set.procedures:
                reader = Understanding(self._backend, self._dialogue, manual.procedure_set.examples)
                self._move, self._text = await reader.move(lapsed=lapsed), reader.text
        except GroundlingError as problem:
            log.error("cannot read a service request: %s", problem)
        if not (move := self._move):
            return Reading()
        if move.bearing == "whole" and not self._may_only_ask(move):
            return Reading(whole=True, sure=True)
        matches = _nearest(move, manual) if move.bearing == "possible" else ()
        reading = Reading(sure=move.bearing in ("whole", "sure"), matches=matches)
        if not self.turn.reply_models:
            return reading
        facts = await facts_for(self._backend, self._dialogue)
        return replace(reading, schema=manual.schema, guide=manual.guide, facts=facts)

    def _may_only_ask(self, move: Move) -> bool:
        """The classifier knows nothing of other skills, so a question for one may look like an order."""
        assert self._backend
        return (
            isinstance(move, Start)
            and len(self.turn.assistant.skills) > 1
            and bool(self.turn.reply_models)
            and phrases.is_question(self._text)
            and any(self._backend.procedures[wish.intent].confirms for wish in move.wishes)
        )

    def checks(self) -> Sequence[Check]:
        """Only a procedure reports a change. The model that writes another skill's reply can make none."""
        return [lambda text: WORDING["prompts"]["claimed"] if claims_an_action(text) else None]

    async def answer(self, request: Request | None) -> str:
        if not self._backend or not self._move:
            return self._trouble()
        dialogue = self._dialogue.model_copy(deep=True)
        try:
            moves = [self._move]
            if request:
                moves = await Verifier(self._backend, dialogue, self._text, self._move).moves(
                    request.commands
                )
            progress = await Conversation(self._backend, dialogue).answer(moves, self._earlier)
        except GroundlingError as problem:
            log.error("cannot follow a procedure: %s", problem)
            return self._trouble()
        self._progress, self._dialogue = progress, dialogue
        return progress.reply

    async def fallback(self) -> str:
        return self._progress.reply if self._progress else self._trouble()

    def _reminder(self) -> str:
        """After any other reply the open question is put again, so that a yes can only be a yes to it."""
        if self._progress:
            return ""
        if self._earlier:
            self._dialogue = Dialogue(recent=self._dialogue.recent)
            return self._earlier.text
        self._dialogue.let_doubt_go()
        if not (waiting := self._dialogue.waiting):
            return ""
        task = self._dialogue.tasks[0] if self._backend and self._dialogue.tasks else None
        corrects = isinstance(self._move, Give) or is_hedged(self._text)
        if task and isinstance(self._move, Give | Unclear) and self._move.bearing == "sure" and corrects:
            # What looked like a correction went to another skill, so the next yes must not pass it over.
            task.unread = task.unread or self._move.unread
        back = (
            task
            and self._backend
            and WORDING["back"].format(title=self._backend.procedures[task.intent].title)
        )
        return f"{back or ''} {waiting.prompt}"

    def finish(self, reply: Reply) -> Ending:
        reminder = self._reminder()
        dialogue, progress = self._dialogue, self._progress
        dialogue.shrink()
        seconds = 60 * self.options.open_minutes
        self.state = self.turn.resources.get(Signer).sign(dialogue, self._holder, seconds)
        told: dict[str, Any] = {}
        if progress:
            told = {"intent": progress.intent, "outcome": progress.outcome}
        elif self._broke or dialogue.waiting:
            intent = dialogue.tasks[0].intent if dialogue.tasks else None
            told = {
                "intent": intent,
                "outcome": outcome_of(dialogue.waiting) if dialogue.waiting else "error",
            }
        elif not self._backend and (dialogue.last_intent or len(self.turn.assistant.skills) == 1):
            # The engine has answered small talk.
            closing = phrases.is_thanks(self.turn.message)
            told = {
                "intent": dialogue.last_intent or None,
                "outcome": "resolved" if closing else "needs_input",
            }
        if pending := dialogue.pending:
            kind = "confirmation" if pending.on == "confirm" else "escalation"
            message = (progress and progress.asked) or pending.prompt
            told["pendingAction"] = {"id": pending.action_id, "type": kind, "message": message}
        return Ending(reminder, told)

    def _trouble(self) -> str:
        """The turn was cut short. If a write had begun by then, that is what the user must hear of."""
        self._broke = True
        if not self._backend or not (written := self._backend.written):
            return str(WORDING["unavailable"])
        self._dialogue = Dialogue(recent=self._dialogue.recent)
        if self._backend.made and written.outcome != "done":
            made = WORDING["several"]["made"].format(titles="; ".join(self._backend.made))
            return f"{made} {WORDING['replay']['rest_unknown']}"
        if written.outcome in ("done", "unknown", "replayed"):
            return str(WORDING["write"]["done" if written.outcome == "done" else "unknown"])
        return str(WORDING["write"]["failed"])

    @property
    def _holder(self) -> list[str]:
        request = self.turn.request
        return [request.conversation_id, request.user.user_id or "", self.turn.assistant.name]

    @cached_property
    def _verified(self) -> Dialogue | None:
        return self.turn.resources.get(Signer).verified(self.state, self._holder)

    @cached_property
    def _dialogue(self) -> Dialogue:
        return self._verified or Dialogue()


def _nearest(move: Move, manual: Manual) -> list[str]:
    """The policies or the examples that the move rests on."""
    if isinstance(move, AskPolicy):
        return [f"{passage.label}\n{passage.text}" for passage in move.passages]
    likely = move.likely if isinstance(move, Unclear) else []
    intents = [wish.intent for wish in move.wishes] if isinstance(move, Start) else likely
    return [text for text, intent in manual.procedure_set.examples if intent in intents]


def _still_fits(dialogue: Dialogue, manual: Manual) -> bool:
    """The procedures may have been edited since the last turn."""
    procedures, waiting = manual.procedure_set.procedures, dialogue.waiting
    intents = [
        *(task.intent for task in dialogue.tasks),
        *(waiting.listed if waiting and waiting.on == "intent" else ()),
    ]
    if not all(intent in procedures for intent in intents):
        return False
    if not waiting or not waiting.name:
        return True
    if not dialogue.tasks:
        return False
    procedure = procedures[dialogue.tasks[0].intent]
    if waiting.on == "value":
        return any(slot.name == waiting.name for slot in procedure.required_data)
    return any(isinstance(step, Interrupt) and step.id == waiting.name for step in procedure.steps)
