"""The tutor as a skill."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from groundling.engine.filter import Check
from groundling.engine.skill import Ending, Notes, Reading, Reply, Review, Section, Setup, Skill
from groundling.engine.turn import Turn
from groundling.files import wording
from groundling.maths.parse import read
from groundling.maths.units import read_unit
from groundling.text import paragraphs
from groundling.tutor.insights.facts import log_facts
from groundling.tutor.lesson import Lesson
from groundling.tutor.mistakes import line_at
from groundling.tutor.notes import NOTE, act_on_notes, objection_to_practice
from groundling.tutor.policy import TutorOptions
from groundling.tutor.prompt import advice, section
from groundling.tutor.reading import read_exercise
from groundling.tutor.replies import model_free_reply
from groundling.tutor.review import checks, false_arithmetic
from groundling.tutor.reviewer import review
from groundling.tutor.rules import correct_keys, rule_for
from groundling.tutor.state import TutorState
from groundling.tutor.understanding import GUIDE, Shown, facts
from groundling.tutor.verdict import verdict_review
from groundling.tutor.working import Slip, slips

WORDING = wording(__file__)
_HAS_WORKING = re.compile(r"\d[^=\n]{0,40}=|(?:[Dd]erivative|[Ii]ntegral) of .{1,80} is ")


class TutorSetup(Setup[TutorOptions]):
    def warm_up(self, *, fully: bool) -> None:
        # Every turn on an exercise needs the parser, which takes a tenth of a second to build.
        read("1 + 1")
        if fully:
            read_unit("m/s")


class Tutor(Skill):
    name = "tutor"
    description = "Helps the student with the exercise in front of them, and with their working."
    Options = TutorOptions
    Setup = TutorSetup
    State = TutorState
    secretive = True
    state: TutorState

    def __init__(self, turn: Turn, options: TutorOptions, state: TutorState) -> None:
        super().__init__(turn, options, state)
        self._lesson: Lesson | None = None
        # The calculation that answers the practice question in the latest draft.
        self._practice = ""
        rule = rule_for(options.rules, turn.request)
        if turn.request.user.type == "TEACHER":
            rule = rule.model_copy(update={"help": "hints", "hints": None})
        self._rule = rule
        # Notes hold worked examples, which are hints that no ladder counts.
        turn.evidence.admits_documents = rule.cap != 0
        if exercise := read_exercise(turn.request):
            correct_keys(exercise, rule)
            lesson = self._lesson = Lesson(
                exercise, turn.request, turn.message, options, state.visit(exercise.key), rule
            )
            question = paragraphs(exercise.title, exercise.content, lesson.part.content)
            turn.filter.public += lesson.key.public
            turn.evidence.topics += [question, *lesson.ladder[: lesson.progress.level][-1:]]
        # With no exercise to hold a draft against, a limit on help could not be enforced.
        if rule.help == "none" or (rule.cap == 0 and not exercise):
            self.refusal = WORDING["reply"]["help_off"]

    async def read(self) -> Reading:
        if not (lesson := self._lesson):
            return Reading(sure=bool(_HAS_WORKING.search(self.turn.message[:4_000])))
        if self.turn.reply_models and lesson.needs_understanding:
            return Reading(sure=True, schema=Shown, guide=GUIDE, facts=facts(lesson.exercise, lesson.part))
        return Reading(whole=lesson.guesses_a_choice, sure=True)

    def vetoes(self) -> Sequence[Check]:
        if not (lesson := self._lesson) or lesson.for_teacher:
            return ()
        # What is closed may change once the message has been understood.
        objections = WORDING["objections"]
        return [
            lambda text: objections["leak"] if lesson.check.leaks(text) else None,
            lambda text: (
                objections["beyond_cap"] if lesson.withheld and lesson.withheld.are_in(text) else None
            ),
        ]

    async def answer(self, request: Shown | None) -> str | None:
        """With few options, any reaction to a guess tells the answer. So no model gets to react."""
        if not self._lesson:
            return None
        if request:
            self._lesson.reconsider(request)
            self.turn.filter.forget()
        reply = "only_clarifies" if self._lesson.only_clarifies else "choice"
        return WORDING["reply"][reply] if self._lesson.guesses_a_choice else None

    async def prompt(self, room: int) -> Section:
        if not self._lesson:
            line = self._own_slip("prompt")
            return Section(paragraphs(WORDING["prompt"]["no_exercise"], advice(self._rule)), line or "")
        return replace(
            section(self._lesson, room), notes=Notes(NOTE, partial(self._take_notes, self._lesson))
        )

    def checks(self) -> Sequence[Check | Review[Any]]:
        if not (lesson := self._lesson):
            return [self._false_arithmetic]
        by_model = filter(None, [review(lesson), verdict_review(lesson)])
        own = [self._false_arithmetic, self._gives_away_by_practice]
        return [*checks(lesson, lesson.written), *own, *by_model]

    async def fallback(self) -> str:
        if not self._lesson:
            return self._own_slip("reply") or str(WORDING["reply"]["no_exercise"])
        return paragraphs(model_free_reply(self._lesson, withheld=self.turn.trace.withheld), self._reading())

    def finish(self, reply: Reply) -> Ending:
        told: dict[str, Any] = {"part": None, "hintLevel": 0, "offer": None, "mistake": None}
        if lesson := self._lesson:
            lesson.state.model_free = reply.mode != "model"
            if reply.mode == "model":
                lesson.progress.given = max(lesson.progress.given, lesson.level_shown + 1)
                lesson.state.practice = self._practice or lesson.state.practice
            self._trace_level(lesson)
            is_judged = lesson.verdict in ("right", "wrong", None) and not lesson.guesses_a_choice
            told = {
                "part": lesson.part.letter,
                "hintLevel": lesson.progress.level,
                "offer": lesson.verdict if is_judged else "unknown",
                "mistake": lesson.mistake and {"line": lesson.mistake.line},
            }
        elif not self.refusal and (slip := self._slip_without_exercise):
            told["mistake"] = {"line": line_at(self.turn.message, slip.at.end - 1)}
        logged = log_facts(self.turn, lesson, told["offer"], withheld=reply.withheld) if lesson else {}
        self.state.trim()
        return Ending(metadata={"tutor": told | {"withheld": reply.withheld}}, facts=logged)

    def _take_notes(self, lesson: Lesson, draft: str) -> None:
        self._practice = act_on_notes(draft, lesson)
        self.turn.filter.forget()

    def _trace_level(self, lesson: Lesson) -> None:
        if not lesson.for_teacher:
            # With few options, even a rise in the level is a reaction to a guess.
            cause = "choice" if lesson.guesses_a_choice else lesson.level_cause
            place = {"level": lesson.progress.level, "top": len(lesson.ladder), "capped": lesson.is_capped}
            self.turn.trace.note("hint", "Chose the hint level", None, cause=cause, **place)

    def _reading(self) -> str | None:
        """The best page that another skill has found, unless the student has been sent there already."""
        evidence = self.turn.evidence
        if not evidence.sources:
            return None
        reference = evidence.reference(evidence.sources[0])
        if any(reference in message.content for message in self.turn.request.messages):
            return None
        return str(WORDING["reply"]["reading"].format(reference=reference))

    def _gives_away_by_practice(self, _draft: str) -> str | None:
        return objection_to_practice(self._practice, self._lesson) if self._lesson else None

    def _false_arithmetic(self, text: str) -> str | None:
        if not _HAS_WORKING.search(text):
            return None
        return false_arithmetic(text, self._lesson)

    @cached_property
    def _slip_without_exercise(self) -> Slip | None:
        """With no exercise there is no answer to compare with, but working can still be checked."""
        message = self.turn.message[:4_000]
        return next(slips(message), None) if _HAS_WORKING.search(message) else None

    def _own_slip(self, voice: str) -> str | None:
        slip = self._slip_without_exercise
        return str(WORDING[voice]["slip"].format(line=slip.quote, kind=slip.kind)) if slip else None
