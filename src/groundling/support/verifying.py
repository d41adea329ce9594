"""Holding a model's commands to the message, the types and the user's own records."""

import re
from dataclasses import replace

from groundling.support import phrases, request, unread
from groundling.support.backend import Backend
from groundling.support.filling import Filler, Readings
from groundling.support.moves import AskForPerson, AskPolicy, Drop, Give, Move, Remark, Start, Unclear, Wish
from groundling.support.policy import best_of
from groundling.support.procedures.choosing import Choice, Chooser, words_of
from groundling.support.procedures.format import Procedure, Slot
from groundling.support.procedures.hedges import NEGATION, stretches
from groundling.support.procedures.values import Reading, free_text, invalid, mentions, offers
from groundling.support.request import Command
from groundling.support.state import Dialogue, Task, Unread
from groundling.support.wishes import replaces


class Verifier:
    """`own` is what code made of the same message. It stands wherever the model's reading is of no use."""

    def __init__(self, backend: Backend, dialogue: Dialogue, text: str, own: Move) -> None:
        self._backend = backend
        self._dialogue = dialogue
        self._text = text
        self._own = own
        self._task = dialogue.tasks[0] if dialogue.tasks else None

    async def moves(self, commands: list[Command]) -> list[Move]:
        commands = [one for at, one in enumerate(commands) if one not in commands[:at]]
        said = {one.do: one for one in commands}
        starts = [one for one in commands if one.do in self._backend.procedures]
        refused = bool(said.keys() & {request.NO, request.DROP})
        give = await self._correction(said.get(request.SET), starts)
        wishes = [await self._wish(one, alone=len(starts) == 1) for one in starts]
        # What only reads is answered first, so that the reply ends with the confirmation.
        wishes.sort(key=lambda wish: self._backend.procedures[wish.intent].confirms)

        moves: list[Move] = [Remark("cannot_do")] if request.CANNOT in said else []
        if asked := said.get(request.ASK):
            found = await self._backend.passages(getattr(asked, "question", None) or self._text)
            moves.append(AskPolicy(best_of(found)))
        if give:
            moves.append(give)
        elif self._task and not refused and request.PERSON not in said and (moves or wishes):
            moves += self._overlooked(cannot=request.CANNOT in said)
        if wishes:
            moves.append(Start(wishes, not give and (refused or replaces(self._text))))
        elif request.PERSON in said:
            moves.append(AskForPerson())
        elif refused and not give:
            moves.append(Drop())
        return moves or [self._without_commands(agreed=request.YES in said)]

    def _without_commands(self, *, agreed: bool) -> Move:
        """A model's yes never writes, since "sí, pero mañana" may have been taken for one."""
        changes = re.search(rf"(?i)\d|\b(?:but|only|instead|make|change)\b|{NEGATION}", self._text)
        if agreed and self._dialogue.pending and not changes and not isinstance(self._own, Give):
            return Remark("need_yes_or_no")
        return self._own

    def _overlooked(self, *, cannot: bool) -> list[Move]:
        """What may have been meant for the task in hand must not be lost beside something else."""
        own = self._own
        if isinstance(own, Give) and own.bearing != "none" and not own.unread:
            return [own]
        doubt = own.unread if isinstance(own, Give | Unclear) else None
        return [Give({}, doubt)] if doubt and (cannot or not phrases.is_question(self._text)) else []

    async def _correction(self, command: Command | None, starts: list[Command]) -> Give | None:
        """Asking for the open task again corrects it, so that command is taken out of `starts`."""
        if not (task := self._task):
            return None
        if again := next((one for one in starts if one.do == task.intent), None):
            starts.remove(again)
        given = (again.given if again else {}) | (command.given if command else {})
        procedure = self._backend.procedures[task.intent]
        if not (again or command) or not await self._backend.equip(procedure):
            return None
        readings = await self._values(procedure, given, task)
        if isinstance(self._own, Give) and not self._own.unread:
            readings = self._own.readings | readings
        readings = {name: one for name, one in readings.items() if one.value != task.values.get(name, "")}
        if not readings:
            return None
        return Give(readings, await self._objection(procedure, again or command, readings, opening=False))

    async def _wish(self, command: Command, *, alone: bool) -> Wish:
        procedure = self._backend.procedures[command.do]
        wish = Wish(
            command.do,
            refers_back=phrases.holds(self._text, "pronouns"),
            tentative=phrases.wonders(self._text),
            translated=not unread.acts(self._text, procedure),
        )
        if not (procedure.public or self._backend.customer) or not await self._backend.equip(procedure):
            return wish
        task = Task(intent=command.do)
        readings = await self._values(procedure, command.given, task)
        records = {
            slot.name for slot in procedure.required_data if slot.type == "record" and not slot.optional
        }
        foreign = procedure.confirms and (records & command.given.keys()) - readings.keys()
        if alone:
            # Code reads ids, dates and addresses exactly, and a weak model leaves some out.
            filler = Filler(self._backend, procedure, task)
            own = await filler.read(self._text, self._dialogue.recent)
            exact = {name: one for name, one in own.items() if one.value and not one.also}
            plain = not filler.unread() and not unread.exceptions(self._text)
            dates = {
                name: one for name, one in exact.items() if procedure.slot(name).type in ("date", "time")
            }
            readings = (exact if plain else {}) | readings | dates
        doubt = await self._objection(procedure, command, readings, opening=True)
        if foreign and not doubt and not foreign <= readings.keys():
            # The model took the message to be about a record that the user does not have.
            doubt = unread.quoted([self._text])
        return replace(
            wish, readings=readings, unread=doubt or (self._disputed(procedure) if alone else None)
        )

    # The values.

    async def _values(self, procedure: Procedure, given: dict[str, str], task: Task) -> Readings:
        found = {}
        for slot in procedure.required_data:
            if slot.name in given and (reading := await self._value(slot, given[slot.name], task)):
                found[slot.name] = reading
        return found

    async def _value(self, slot: Slot, given: str, task: Task) -> Reading | None:
        """None for a value that the user did not give."""
        if slot.type == "record":
            return await self._record(slot, given)
        if slot.type in ("address", "email", "text"):
            written = phrases.words(f"{self._text} {task.values.get(slot.name, '')}").split()
            if not set(phrases.words(given).split()) <= set(written):
                return None
        if slot.type in ("text", "list"):
            return free_text(slot, given)
        if slot.type == "address" and len(given.split()) > 2 and ("," in given or re.search(r"\d", given)):
            return free_text(slot, given)
        read = mentions(slot, given, asked=True)
        if len(read) != 1:
            return invalid(slot.type, slot)
        denied = [is_denied for one, is_denied in offers(slot, self._text) if one.value == read[0].value]
        return None if denied and all(denied) else read[0]

    async def _record(self, slot: Slot, given: str) -> Reading | None:
        choices, _ = await self._backend.choices(slot, given)
        chooser = Chooser(slot, choices, asked=True)
        if self._backend.searches(slot):
            return chooser.by_search(given) or invalid("no_match", slot)
        reading = chooser.by_id(given) or chooser.by_description(given)
        # An id in the message that is not the user's is never mended into one that is.
        written = Chooser(slot, choices)
        if reading and reading.value and slot.source and not written.names(self._text, reading.value):
            stray = written.unknown_id(self._text)
            if stray and re.sub(r"\d", "0", stray.words.strip("#").lower()) == re.sub(
                r"\d", "0", reading.value.strip("#").lower()
            ):
                return stray
        return reading or (chooser.unknown_id(given) if given.strip("#") in self._text else None)

    # What stops a change, whatever the model says.

    async def _objection(
        self, procedure: Procedure, command: Command | None, readings: Readings, *, opening: bool
    ) -> Unread | None:
        text = self._text
        for one in procedure.required_data:
            if one.type in ("text", "address") and one.name in readings:
                text = text.replace(readings[one.name].value or "", "")
        if denied := unread.forbidden(text, procedure):
            return unread.quoted(denied, binding=True)
        if not procedure.confirms:
            return None
        slot = next(
            (one for one in procedure.required_data if one.type == "record" and not one.optional), None
        )
        choices = (await self._backend.choices(slot))[0] if slot and not self._backend.searches(slot) else []
        wanted = readings[slot.name].value if slot and slot.name in readings else None
        chosen = next((one for one in choices if one.id == wanted or (opening and len(choices) == 1)), None)
        if condition := unread.conditions(text, procedure, chosen.label if chosen else ""):
            return unread.quoted(condition, binding=True)
        # A weak model invents conditions, and a strong one may not copy a real one to the letter.
        stated = phrases.words(getattr(command, "only_if", None) or "").split()
        if sum(word in phrases.words(text) for word in stated) * 2 > len(stated):
            return unread.quoted([text], binding=True)
        lists = (
            readings[one.name]
            for one in procedure.required_data
            if one.type == "list" and one.name in readings
        )
        listed = " ".join(one.value or "" for one in lists)
        if not slot or not chosen:
            return None
        return self._about_the_record(
            procedure, Chooser(slot, choices, title=procedure.title), chosen, listed, text
        )

    def _about_the_record(
        self, procedure: Procedure, chooser: Chooser, chosen: Choice, listed: str, text: str
    ) -> Unread | None:
        noun, spared = chooser.slot.noun, [*unread.exceptions(text), *unread.denials(text, procedure)]
        if listed:
            parts = words_of(" ".join(part.rpartition(" ")[2] for part in chosen.parts)) & words_of(listed)
            named = words_of(unread.without_record_names(text, noun))
            if not spared and parts - named and unread.part_named(text, chosen, noun):
                return unread.quoted([text], binding=True)
            return unread.quoted([one for one in spared if parts & words_of(one)], binding=True)
        whole = all(one.type != "list" for one in procedure.required_data)
        some = re.search(
            rf"(?i)\b(?:only|just|one of|part of|half of) (?:the|my) (?!(?:[\w-]+ ){{0,3}}{re.escape(noun)})",
            text,
        )
        if some and procedure.takes_the_whole and len(set(chosen.parts)) > 1:
            return unread.quoted([text], binding=True, partial=whole)
        if excluded := [one for one in spared if chooser.names(one, chosen.id)]:
            return unread.quoted(excluded, binding=True)
        if procedure.takes_the_whole and (part := unread.part_named(text, chosen, noun)):
            return unread.quoted(part, binding=True, partial=whole)
        if chooser.names(text, chosen.id) or spared:
            return None
        if any(chooser.names(text, other.id) for other in chooser.choices) and not re.search(
            r"(?i)\ball\b", text
        ):
            return unread.quoted([text])
        # In "cancel my exam registration", what is to be cancelled is nothing that the user has here.
        asking = (part for part in stretches(text) if unread.acts(part, procedure))
        return unread.quoted(
            [
                part
                for part in asking
                if unread.strange(part, procedure) and not words_of(noun) & words_of(part)
            ]
        )

    def _disputed(self, procedure: Procedure) -> Unread | None:
        """Code has read the message as plainly asking for something else, with no word for this."""
        own = self._own
        other = (
            isinstance(own, Start)
            and own.bearing == "sure"
            and procedure.intent not in [one.intent for one in own.wishes]
        )
        named = unread.acts(self._text, procedure) or not self._text.isascii()
        known = isinstance(own, Start) and unread.acts(
            self._text, self._backend.procedures[own.wishes[0].intent]
        )
        return unread.quoted([self._text]) if other and known and not named and procedure.confirms else None
