"""Answering a move. This is the repair that every procedure gets, without a word of it in their files."""

from groundling.engine.citations import without_markers
from groundling.files import wording
from groundling.support import moves, phrases, unread
from groundling.support.backend import Backend
from groundling.support.escalation import escalate
from groundling.support.lists import chosen_by
from groundling.support.procedures.format import Interrupt, Slot
from groundling.support.procedures.templates import render
from groundling.support.procedures.values import invalid
from groundling.support.progress import Progress
from groundling.support.state import Dialogue, Task, Waiting
from groundling.support.stops import Stop, replayed
from groundling.text import one_line, paragraphs, size

WORDING = wording(__file__)
# In bytes: a doubtful message, kept until its intent is known.
_SAID_ROOM = 300


class Conversation:
    def __init__(self, backend: Backend, dialogue: Dialogue) -> None:
        self._backend = backend
        self._dialogue = dialogue
        self._progress = Progress(backend, dialogue)

    async def answer(self, commands: list[moves.Move], earlier: Stop | None = None) -> Progress:
        """`earlier` tells of the pending action, if it was carried out and the reply was lost."""
        *first, last = commands
        if earlier:
            self._progress.say(earlier)
            self._progress.forget_pending()
            self._progress.finish_task()
            if not isinstance(last, moves.Start | moves.AskPolicy | moves.AskForPerson):
                await self._progress.go_on(returning=True)
                return self._progress
        for move in [] if earlier else first:
            self._note(move)
        await self._follow(last)
        await self._progress.conclude(moved=not isinstance(last, moves.Remark | moves.Repeat))
        return self._progress

    def _note(self, move: moves.Move) -> None:
        """The part of a move that asks nothing of the user."""
        match move:
            case moves.Give():
                task = self._dialogue.tasks[0]
                # Unread words stand until the user answers for them, or says anew what they want.
                answers = self._dialogue.waiting and self._dialogue.waiting.on == "meaning"
                if not (move.readings and self._condition_stands(task)):
                    task.unread = move.unread or (None if answers or move.readings else task.unread)
                self._progress.apply(task, move.readings)
            case moves.AskPolicy():
                found = move.passages and paragraphs(
                    WORDING["policy"], *map(self._backend.quoted, move.passages)
                )
                self._progress.say(Stop(found or WORDING["no_policy"], "resolved"))
                self._progress.intent = self._progress.intent or "policy"
                self._dialogue.let_doubt_go()
            case moves.Remark(wording=key):
                text = WORDING[key].format(scope=self._backend.turn.assistant.scope) if key else ""
                self._progress.say(
                    Stop(text, "error" if key in ("lapsed", "other_action") else "needs_input")
                )

    async def _follow(self, move: moves.Move) -> None:
        self._note(move)
        match move:
            case moves.Decide():
                await self._decide(move.accept)
            case moves.Give():
                troubled = any(one.problem for one in self._dialogue.tasks[0].doubts.values())
                if not (troubled and await self._progress.fail()):
                    await self._progress.go_on()
            case moves.Start():
                await self._start(move)
            case moves.Drop():
                await self._drop(move.everything)
            case moves.AskPolicy():
                await self._progress.remind(returning=True)
            case moves.AskForPerson():
                await self._progress.offer(WORDING["offer"])
            case moves.Repeat():
                await self._repeat()
            case moves.Remark():
                await self._progress.remind()
            case moves.Unclear():
                await self._unclear(move)

    # The moves.

    async def _decide(self, accept: bool) -> None:
        dialogue, pending = self._dialogue, self._dialogue.pending
        assert pending
        step = self._step_of(pending)
        if not accept:
            standard = WORDING["declined" if pending.on == "confirm" else "no_ticket"]
            reply = render(step.rejected, dialogue.tasks[0].values) if step and step.rejected else standard
            stop = await self._progress.give_up(reply)
        elif earlier := await self._backend.earlier(pending.action_id):
            stop = replayed(earlier)
        elif pending.on == "confirm" or (pending.name and dialogue.tasks[0].unread):
            return await self._progress.go_on(accepted=pending)
        else:
            stop = await escalate(self._backend, dialogue, pending, step)
        self._progress.say(stop)
        if stop.outcome == "escalated" and (not step or step.ticket == "handoff"):
            dialogue.tasks.clear()
        elif pending.on == "confirm" or pending.final:
            self._progress.finish_task()
        return await self._progress.go_on(returning=True)

    async def _start(self, move: moves.Start) -> None:
        dialogue, waiting = self._dialogue, self._dialogue.waiting
        step = self._step_of(waiting) if waiting and waiting.final else None
        passing_offer = waiting and waiting.final and (not step or step.ticket == "handoff")
        misread = waiting and waiting.on == "meaning"
        if dialogue.tasks and (move.instead or passing_offer or misread or self._only_browsing()):
            dialogue.tasks.pop(0)
        intents = {wish.intent for wish in move.wishes}
        dialogue.tasks = [task for task in dialogue.tasks if task.intent not in intents or task.values]
        for wish in reversed(move.wishes):
            refers = wish.refers_back or (move.instead and bool(waiting))
            task = Task(
                intent=wish.intent,
                assume="recent" if refers else "only",
                unread=wish.unread,
                tentative=wish.tentative,
                translated=wish.translated,
            )
            dialogue.tasks.insert(0, task)
            self._progress.apply(task, wish.readings)
        if len(move.wishes) == 1 and dialogue.tasks[1:] and await self._same_items(*dialogue.tasks[:2]):
            del dialogue.tasks[1]
        await self._progress.go_on()

    async def _same_items(self, new: Task, old: Task) -> bool:
        """An item is returned or exchanged, not both, so the later request takes the other's place."""
        named = []
        for task in (new, old):
            procedure = self._backend.procedures[task.intent]
            slot = next((one for one in procedure.required_data if one.type == "list" and one.source), None)
            if not slot or not procedure.confirms or not await self._backend.equip(procedure):
                return False
            words = task.values.get(slot.name, "")
            chosen, _ = await chosen_by(self._backend, slot, words, old.values | task.values)
            named.append({one.label.partition(" (")[0] for one in chosen})
        records = [one.name for one in procedure.required_data if one.type == "record" and not one.optional]
        meant = (old.values if new.assume == "recent" else {}) | new.values
        same = all(name in meant and meant[name] == old.values.get(name) for name in records)
        adds = phrases.holds(self._backend.turn.message, "adding")
        return (
            new.intent != old.intent and same and not adds and (bool(named[0] & named[1]) or not all(named))
        )

    async def _drop(self, everything: bool) -> None:
        dialogue, waiting = self._dialogue, self._dialogue.waiting
        if waiting and waiting.on == "intent" and not everything:
            self._progress.say(Stop("" if dialogue.tasks else WORDING["listening"], "needs_input"))
        elif self._skippable() and not everything:
            dialogue.tasks[0].assume = "nothing"
            return await self._progress.go_on()
        elif waiting and (waiting.on in ("confirm", "value", "meaning") or not everything):
            self._progress.say(await self._progress.give_up(WORDING["dropped"]))
            self._progress.finish_task()
        else:
            self._progress.say(Stop(WORDING["all_set" if everything else "nothing_open"], "resolved"))
            self._progress.intent = self._progress.intent or dialogue.last_intent or None
        if everything:
            dialogue.tasks.clear()
        return await self._progress.go_on(returning=True)

    async def _repeat(self) -> None:
        """An open question is put anew: the client's copy of a confirmation is not to be believed."""
        turn = self._backend.turn
        if self._dialogue.waiting:
            return await self._progress.remind()
        last = next((one.content for one in reversed(turn.request.messages) if one.role == "ASSISTANT"), "")
        text = without_markers(last).strip() or WORDING["nothing_said"].format(scope=turn.assistant.scope)
        self._progress.intent = self._dialogue.last_intent or None
        return self._progress.say(Stop(text, "resolved" if last else "needs_input"))

    async def _unclear(self, move: moves.Unclear) -> None:
        dialogue, waiting, message = (
            self._dialogue,
            self._dialogue.waiting,
            one_line(self._backend.turn.message),
        )
        asked, likely = self._asked_for(), move.likely
        if move.unread and waiting and (waiting.name or waiting.on == "meaning"):
            task = dialogue.tasks[0]
            task.unread = task.unread if task.unread and task.unread.binding else move.unread
            return await self._progress.go_on()
        if await self._progress.fail():
            return None
        if likely:
            titles = [self._backend.procedures[intent].title for intent in likely]
            prompt = WORDING["two_intents" if titles[1:] else "one_intent"].format(*titles)
            said = message if size(message) <= _SAID_ROOM else ""
            return self._progress.say(
                Stop(prompt, "needs_input", Waiting(on="intent", prompt=prompt, listed=likely, said=said))
            )
        if asked and not phrases.is_question(message):
            dialogue.tasks[0].doubts[asked.name] = invalid(asked.type, asked)
            return await self._progress.go_on()
        key = "need_yes_or_no" if dialogue.pending else "not_understood" if waiting else "unclear"
        self._progress.say(Stop(WORDING[key].format(scope=self._backend.turn.assistant.scope), "needs_input"))
        return await self._progress.remind()

    # What they share.

    def _condition_stands(self, task: Task) -> bool:
        """A value alone does not take a condition back. Asking for the change anew does."""
        procedure = self._backend.procedures[task.intent]
        conditional = task.unread and unread.conditions(task.unread.words, procedure)
        return bool(conditional) and not unread.acts(self._backend.turn.message, procedure)

    def _step_of(self, waiting: Waiting) -> Interrupt | None:
        if not waiting.name:
            return None
        step = self._backend.procedures[self._dialogue.tasks[0].intent].step(waiting.name)
        return step if isinstance(step, Interrupt) else None

    def _asked_for(self) -> Slot | None:
        waiting = self._dialogue.waiting
        if not waiting or waiting.on != "value":
            return None
        return self._backend.procedures[self._dialogue.tasks[0].intent].slot(waiting.name)

    def _skippable(self) -> bool:
        """A plain no to an optional value goes on without it."""
        asked = self._asked_for()
        return bool(asked and asked.optional and phrases.is_no(self._backend.turn.message))

    def _only_browsing(self) -> bool:
        """A search that has found nothing, and could change nothing, is not worth coming back to."""
        if not (asked := self._asked_for()) or self._dialogue.tasks[0].values:
            return False
        procedure = self._backend.procedures[self._dialogue.tasks[0].intent]
        return procedure.public and asked.source in self._backend.tools and self._backend.searches(asked)
