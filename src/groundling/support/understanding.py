"""Telling, with no model, which move a message is. It changes nothing: another skill may own the turn."""

import re
from dataclasses import replace

from groundling.files import wording
from groundling.support import phrases, unread
from groundling.support.backend import Backend
from groundling.support.filling import Filler, Readings
from groundling.support.intents.classifier import Ranking
from groundling.support.moves import (
    AskForPerson,
    AskPolicy,
    Bearing,
    Decide,
    Drop,
    Give,
    Move,
    Remark,
    Repeat,
    Unclear,
    Wish,
)
from groundling.support.names import named_in
from groundling.support.policy import answering_passages
from groundling.support.procedures.choosing import words_of
from groundling.support.procedures.format import Slot
from groundling.support.procedures.hedges import is_hedged
from groundling.support.procedures.values import free_text
from groundling.support.state import Dialogue, Task, Waiting
from groundling.support.wishes import LIKELY, SURE, VERY_SURE, Wishes, is_personal, replaces
from groundling.text import clip, one_line

WORDING = wording(__file__)
_LONGEST = 4_000
_ORDINALS = (r"1|first|former", r"2|second|latter|last")


class Understanding:
    def __init__(self, backend: Backend, dialogue: Dialogue, examples: tuple[tuple[str, str], ...]) -> None:
        self._backend = backend
        self._dialogue = dialogue
        self._wishes = Wishes(backend, dialogue, examples)
        self._filler: Filler | None = None
        self.text = self._text = one_line(clip(backend.turn.message, _LONGEST))
        self._waiting = dialogue.waiting
        self._task = dialogue.tasks[0] if dialogue.tasks else None
        self._title = backend.procedures[self._task.intent].title if self._task else ""

    async def move(self, *, lapsed: bool) -> Move:
        if move := self._decision(lapsed) or self._fixed_phrase(lapsed):
            return move
        if self._waiting and self._waiting.on == "intent" and (move := await self._chosen(self._waiting)):
            return move
        if self._waiting and self._waiting.on == "meaning" and (move := self._meant()):
            return move
        readings: Readings = {}
        if self._task and await self._backend.equip(procedure := self._backend.procedures[self._task.intent]):
            self._filler = Filler(self._backend, procedure, self._task, self._waiting)
            readings = await self._filler.read(self._text)
        if not readings and self._waiting and phrases.is_no(self._text):
            return Drop()
        if readings and not self._may_move_on(readings):
            return self._give(readings)
        move = await self._request(readings)
        return Remark("lapsed", bearing=move.bearing) if lapsed and isinstance(move, Unclear) else move

    def _decision(self, lapsed: bool) -> Move | None:
        decision = self._backend.turn.request.context.decision
        if not isinstance(decision, dict) or not decision:
            return None
        pending, verdict = self._dialogue.pending, str(decision.get("decision")).strip().lower()
        if not pending or decision.get("actionId") != pending.action_id:
            return Remark("lapsed" if lapsed else "other_action")
        if verdict == "reject" or (verdict == "accept" and not phrases.is_no(self._text, self._title)):
            return Decide(verdict == "accept")
        return Remark("need_yes_or_no")

    def _fixed_phrase(self, lapsed: bool) -> Move | None:
        text, waiting = self._text, self._waiting
        if waiting and waiting.action_id:
            title = self._title if waiting.name else ""
            if phrases.is_ok(text) and self._task and self._task.tentative and waiting.name:
                return Remark("need_yes_or_no")
            if phrases.is_yes(text, *self._described(waiting)):
                return Decide(True)
            if phrases.is_no(text, title):
                return Decide(False)
            if title and phrases.words(text) == phrases.words(title).split()[0]:
                # "Cancel" may mean the order, or the question.
                return Remark("need_yes_or_no")
        bearing: Bearing = (
            "whole" if waiting or lapsed or len(self._backend.turn.assistant.skills) == 1 else "none"
        )
        if phrases.is_repeat(text):
            return Repeat()
        if phrases.is_all_set(text):
            return Drop(everything=True)
        if phrases.is_never_mind(text, self._title if waiting else "cancel"):
            return Drop(bearing=bearing)
        changes = (
            [self._backend.procedures[self._task.intent]]
            if self._task
            else [one for one in self._backend.procedures.values() if one.confirms]
        )
        if not self._awaits_text and any(unread.only_forbids(text, one) for one in changes):
            return Drop()
        if not waiting and phrases.is_no(text):
            return Remark("lapsed", bearing=bearing) if lapsed else Drop(everything=True, bearing=bearing)
        if not waiting and phrases.is_yes(text) and (lapsed or not phrases.is_courtesy(text)):
            return Remark("lapsed" if lapsed else "nothing_waiting", bearing=bearing)
        if self._awaits_text and phrases.is_yes(text):
            return Remark()
        if not text or (phrases.is_courtesy(text) and not (waiting and phrases.is_yes(text))):
            return Remark(None if waiting else "listening", bearing=bearing)
        return None

    def _described(self, pending: Waiting) -> tuple[list[str], list[str]]:
        """The words and the ids that a yes may repeat."""
        if pending.on == "escalate" or not self._task:
            return ["pass send open connect transfer escalate ticket complaint"], []
        data = self._backend.procedures[self._task.intent].required_data
        ids = [self._task.values.get(one.name, "") for one in data if one.type == "record"]
        return [self._title, self._task.intent.replace("_", " "), *(one.noun for one in data)], ids

    def _meant(self) -> Move | None:
        """The answer to "Is that what you want?". It leads to the confirmation, and never past it."""
        binding = self._task and self._task.unread and self._task.unread.binding
        agreed = phrases.is_yes(self._text, [self._title])
        if self._task and self._task.unread and self._task.unread.partial:
            return Remark() if agreed or phrases.insists(self._text) else None
        if phrases.insists(self._text) or (agreed and not binding and not phrases.is_ok(self._text)):
            return Give({})
        return Remark() if agreed else None

    async def _chosen(self, waiting: Waiting) -> Move | None:
        """The answer to "Do you want to …, or …?"."""
        text, listed = self._text, waiting.listed
        if phrases.is_no(text) or re.fullmatch("(?:neither|none)(?: of \\w+)?", phrases.words(text)):
            return Drop()
        titles = [words_of(self._backend.procedures[intent].title) for intent in listed]
        picked = [
            intent
            for intent, title, ordinal in zip(listed, titles, _ORDINALS, strict=False)
            if re.fullmatch(rf"(?:the )?(?:{ordinal})(?: one| option)?(?: please)?|both", phrases.words(text))
            or (len(text.split()) <= 4 and words_of(text) and words_of(text) <= title)
            or (len(listed) == 1 and phrases.is_yes(text))
        ]
        if len(picked) == 1 or phrases.words(text) == "both":
            start = await self._wishes.start([(intent, waiting.said) for intent in picked], waiting.said)
            return replace(start, bearing="whole")
        if phrases.is_yes(text):
            return Remark()
        ranking = (await self._wishes.rank(text))[0]
        if ranking.intent in listed and ranking.confidence >= SURE:
            return await self._wishes.start([(ranking.intent, f"{waiting.said}; {text}")], waiting.said)
        # To name the same thing again is no new request.
        again = len(text.split()) <= 3 and set() < words_of(text) <= words_of(waiting.said)
        return Remark() if again else None

    def _may_move_on(self, readings: Readings) -> bool:
        """An answer such as "my last order" is one, however much it sounds like a request to track it."""
        assert self._filler
        asked = readings.get(self._waiting.name) if self._waiting else None
        if self._awaits_text:
            return bool(asked) or phrases.is_question(self._text)
        if any(map(phrases.is_for_a_person, phrases.clauses(self._text))):
            return True
        if asked and asked.value and phrases.follows_up(self._text):
            return False
        if phrases.is_question(self._text):
            return True
        others = (self._title_words - words_of(self._title)) & words_of(self._text)
        return bool(others) and not (asked and asked.words and not self._filler.unread())

    @property
    def _title_words(self) -> set[str]:
        return words_of(" ".join(one.title for one in self._backend.procedures.values()))

    @property
    def _confirming(self) -> bool:
        """Unread words may then be a correction, after which a yes to the same question is not meant."""
        waiting = self._waiting
        return bool(waiting and (waiting.on == "meaning" or (waiting.action_id and waiting.name)))

    @property
    def _awaits_text(self) -> bool:
        return bool(self._waiting and self._text_slot and self._waiting.name == self._text_slot.name)

    @property
    def _text_slot(self) -> Slot | None:
        """The free text that is asked for, or else the task's first."""
        data = self._backend.procedures[self._task.intent].required_data if self._task else []
        texts = [one for one in data if one.type == "text"]
        asked = [one for one in texts if self._waiting and one.name == self._waiting.name]
        return next(iter(asked or texts), None)

    def _addition(self) -> Readings:
        """A person will read a ticket, so a further statement at its offer needs no reading here."""
        slot, task, pending, text = self._text_slot, self._task, self._dialogue.pending, self._text
        if not (slot and task and slot.name in task.values and pending and pending.on == "escalate"):
            return {}
        if (
            not (self._filler and self._filler.unread())
            or is_hedged(text)
            or phrases.is_question(text)
            or phrases.hesitates(text)
        ):
            return {}
        amended = WORDING["amended"].format(earlier=task.values[slot.name].rstrip(". "), addition=text)
        return {slot.name: free_text(slot, amended)}

    async def _request(self, readings: Readings) -> Move:
        """A new request or a side question; failing those, whatever it gives to the task in hand."""
        text, task, wishes = self._text, self._task, self._wishes
        if len(requests := await wishes.several(text)) > 1:
            return await wishes.start(requests, text)
        if other := await wishes.beside_a_denial(text):
            return await wishes.start([(other, text)], text, certain=False)
        (as_written,) = await wishes.rank(text)
        ranking = await self._without_names(as_written)
        wish = await self._likeliest(ranking)
        if task and wish and self._means_the_task(wish):
            wish = await wishes.wish(task.intent, text)
        if not task and (not wish or phrases.follows_up(text)) and (move := await self._follow_up()):
            return move
        # A procedure for this comes first, since it may have its own wording.
        if (not wish or wish.left) and any(map(phrases.is_for_a_person, phrases.clauses(text))):
            return AskForPerson(bearing="sure")
        answers = self._awaits_text and not phrases.is_question(text)
        passages = [] if answers else await answering_passages(self._backend, text, wish)
        if not task and (likely := await wishes.for_an_own_item(text, as_written, wish, bool(passages))):
            bearing: Bearing = "sure" if is_personal(text) else "possible"
            return Unclear(likely, bearing=bearing if wish or passages else self._unclear(ranking).bearing)
        if passages:
            return AskPolicy(passages, bearing="possible")
        if wish and not (task and wish.intent == task.intent):
            if readings and self._fits_the_task_better(wish):
                return self._give(readings)
            return await wishes.start([(wish.intent, text)], text, certain=ranking.confidence >= VERY_SURE)
        # "Why is my parcel late?" may be a complaint. "What is the penalty?" is the answer to nothing.
        aside = self._awaits_text and text.endswith("?") and not is_personal(text)
        if (readings and not aside) or self._addition():
            return self._give(readings, ours=bool(wish))
        if wish and self._filler and (self._filler.unread() or self._filler.objection()):
            return self._give({}, ours=True)
        if wish and self._waiting and self._waiting.on == "meaning":
            return Give({})
        if wish:
            return Remark("need_yes_or_no" if self._dialogue.pending else None)
        if phrases.holds(text, "rules") and ranking.abstains:
            return AskPolicy([], bearing="none")
        return self._unclear(ranking)

    async def _likeliest(self, ranking: Ranking) -> Wish | None:
        """None unless the classifier is sure enough. It takes more to leave an open task on a mere hint."""
        text, intent = self._text, None
        if not self._task:
            intent = self._wishes.for_the_last_record(text) or await self._wishes.better_reading(
                ranking, text
            )
        if not intent and not ranking.abstains:
            plain = phrases.is_question(text) or unread.acts(text, self._backend.procedures[ranking.intent])
            needed = SURE if plain or not self._task else VERY_SURE
            intent = ranking.intent if ranking.confidence >= needed else None
        return await self._wishes.wish(intent, text) if intent else None

    def _means_the_task(self, wish: Wish) -> bool:
        """While a subscription is being cancelled, "cancel it" is not about an order."""
        assert self._task
        own, other = (self._backend.procedures[one.intent] for one in (self._task, wish))
        records = [slot for slot in other.required_data if slot.type == "record"]
        return (
            wish.refers_back
            and all(unread.acts(self._text, one) for one in (own, other))
            and not {slot.source for slot in records} & {slot.source for slot in own.required_data}
            and not any(s.name in wish.readings or words_of(s.noun) & words_of(self._text) for s in records)
        )

    def _fits_the_task_better(self, wish: Wish) -> bool:
        """ "Change it to 4pm" sounds like another change, but only the open task has a use for a time."""
        other = self._backend.procedures[wish.intent]
        if self._awaits_text and not phrases.is_question(self._text):
            asks = phrases.holds(self._text, "wanting") or unread.acts(self._text, other)
            return bool(wish.left) or not asks
        taken = any(one.value and other.slot(name).type != "list" for name, one in wish.readings.items())
        return other.confirms and bool(wish.unread) and wish.refers_back and not taken

    async def _without_names(self, unsure: Ranking) -> Ranking:
        """No examples can name every product, so "the wall clock in oak" is ranked as "the product"."""
        if not unsure.abstains and unsure.confidence >= SURE:
            return unsure
        named = await named_in(self._backend, self._text, [one.intent for one in unsure.candidates])
        # A name alone asks for nothing in particular.
        if not named or len(named.with_name("").split()) < 2:
            return unsure
        ranking = (await self._wishes.rank(named.with_name(named.noun)))[0]
        return ranking if ranking.intent in named.intents and ranking.confidence >= SURE else unsure

    def _give(self, readings: Readings, *, ours: bool = False) -> Give:
        """In a question, a number or a word may be part of a side question for another skill."""
        assert self._filler
        if addition := self._addition():
            return Give(addition | readings, bearing="sure")
        text, left = self._text, self._filler.unread()
        doubt = self._filler.objection() or unread.quoted(left, binding=self._confirming)
        if doubt and self._confirming:
            readings = {name: one for name, one in readings.items() if not one.problem}
        if not doubt and not self._awaits_text and not any(one.problem for one in readings.values()):
            return Give(readings)
        aside = phrases.is_question(text) and not (ours or len(text.split()) <= 3)
        return Give(readings, doubt, bearing="none" if aside else "sure")

    def _unclear(self, ranking: Ranking) -> Move:
        text = self._text
        if self._dialogue.pending and phrases.hesitates(text):
            return Unclear()
        likely = [guess.intent for guess in ranking.candidates[:2] if guess.confidence >= LIKELY]
        if self._task and not replaces(text):
            likely = []
        likely = [intent for intent in likely if not self._task or intent != self._task.intent]
        doubt = unread.quoted([text], binding=True) if self._confirming and not likely else None
        foreign = all(unread.strange(text, self._backend.procedures[intent]) for intent in likely)
        if foreign and phrases.is_question(text) and not is_personal(text):
            return Unclear(likely, doubt, bearing="none")
        ours = self._waiting and not phrases.is_question(text)
        return Unclear(likely, doubt, bearing="sure" if ours else "possible")

    async def _follow_up(self) -> Move | None:
        """A record alone asks the last request again, for that record."""
        procedure = self._backend.procedures.get(self._dialogue.last_intent)
        if not procedure or len(self._text.split()) > 8 or phrases.holds(self._text, "rules"):
            return None
        if not await self._backend.equip(procedure):
            return None
        task = Task(intent=procedure.intent, begun=True)
        readings = await Filler(self._backend, procedure, task).read(self._text, self._dialogue.recent)
        records = [readings.get(one.name) for one in procedure.required_data if one.type == "record"]
        if not any(one and (one.value or one.among or one.words) for one in records):
            return None
        nouns = words_of(" ".join([procedure.title, *(one.noun for one in procedure.required_data)]))
        said = words_of(self._text) - nouns
        if said & self._title_words or (len(said) > 1 and not phrases.follows_up(self._text)):
            return None
        return await self._wishes.start([(procedure.intent, self._text)], "", follows=True)
