"""One turn with an exercise: what is open, what the student's message shows, and how far to hint."""

import re
from collections.abc import Iterator
from typing import Literal

from groundling.mued.request import ChatRequest
from groundling.text import clip, one_line
from groundling.tutor.answers import answer_key
from groundling.tutor.assessment import Assessor, Findings
from groundling.tutor.check import AnswerCheck
from groundling.tutor.choices import guesses_option, guesses_verdict, options_named
from groundling.tutor.diagnosis import relation
from groundling.tutor.exercise import Area, Exercise, Part
from groundling.tutor.focus import part_named
from groundling.tutor.ladder import rungs
from groundling.tutor.marking import Verdict
from groundling.tutor.mistakes import Mistake, lines_of
from groundling.tutor.policy import TutorOptions
from groundling.tutor.rules import NO_RULE, Rule
from groundling.tutor.secret import Secret, forms_of
from groundling.tutor.state import HintProgress, QuestionState
from groundling.tutor.understanding import Shown, may_hold_working
from groundling.tutor.withheld import WithheldSteps
from groundling.tutor.working import Slip

# How much of a conversation is read again. The state remembers what earlier turns found.
_RECENT_MESSAGES, _READ_UP_TO = 24, 4_000
# The plainest pleas raise the level at once. The drafting model tells of any other, in any language.
_ASKS_FOR_HELP = re.compile(
    r"\b(?:hints?|help|stuck|confus\w+|lost|clue|no idea|give up|next step|what next|what now|idk"
    r"|(?:do not|don'?t|cannot|can'?t) (?:know|get|see|do) (?:it|this|how|where|what to)"
    r"|hilfe|tipp|aide|indice|ayuda|pista|ajuda|dica|aiuto)\b|\Amore\b|提示|帮助",
    re.IGNORECASE,
)
# After this many minutes on a part, a student needs more than to be told what it asks.
_LONG_MINUTES = 15
_QUOTED_LINE, _QUOTABLE_MESSAGES = 200, 6


class Lesson:
    def __init__(
        self,
        exercise: Exercise,
        request: ChatRequest,
        message: str,
        options: TutorOptions,
        state: QuestionState,
        rule: Rule = NO_RULE,
    ) -> None:
        self.rule = rule
        self.only_clarifies = rule.help != "hints"
        self.exercise = exercise
        self.message = message[:_READ_UP_TO].replace("’", "'")
        self.for_teacher = request.user.type == "TEACHER"
        self.has_photo = bool(request.messages[-1].images)
        self.key = answer_key(exercise)
        self.state = state
        self._options = options
        self._has_risen = False
        self._is_new = not state.on_screen
        self._is_read_in_part = len(message) > _READ_UP_TO
        self._history = [
            (one.role, one.content[:_READ_UP_TO]) for one in request.messages[-_RECENT_MESSAGES:]
        ]
        self._turn_to(self._focus())
        self._note_submissions()
        self._note_what_was_stated()
        self._state_before = state.model_dump()
        self._assess(None)

    def reconsider(self, shown: Shown) -> None:
        """Take back what code made of the message alone, and judge it again as the model understood it."""
        named = self.exercise.part(shown.part.strip("() ").lower())
        fits_here = self.verdict == "right" or self.confirmed_step
        self._restart(named if named and not fits_here else self.part, shown)

    def move_to(self, part: Part) -> None:
        """The drafting model says that the student has turned to this part. What has been judged stands."""
        if part is not self.part and not (self.verdict or self.confirmed_step or self.mistake):
            self._restart(part, Shown(gives="nothing"))

    def note_stuck(self) -> None:
        """The drafting model says so. The level rises by one in a turn, whoever notices."""
        if not self._has_risen:
            self.progress.level, self._has_risen = min(self.progress.level + 1, len(self.ladder)), True
            self.level_cause = "stuck"

    @property
    def verdict(self) -> Verdict | Literal["several", "spent"] | None:
        return self.findings.verdict

    @property
    def confirmed_step(self) -> bool:
        return self.findings.confirmed_step

    @property
    def practice(self) -> Verdict | None:
        return self.findings.practice

    @property
    def slip(self) -> Slip | None:
        return self.findings.slip

    @property
    def mistake(self) -> Mistake | None:
        return self.findings.mistake

    @property
    def mistaken_line(self) -> str:
        """As code, so that it stays text. Empty if it holds an answer that is closed."""
        line = lines_of(self.message)[self.mistake.line - 1] if self.mistake else ""
        quoted = f"`{clip(one_line(line.replace('`', '')), _QUOTED_LINE)}`"
        return "" if not line or self.check.leaks(quoted) else quoted

    @property
    def written(self) -> list[str]:
        """What the student has lately said or submitted, which a draft may quote back to them."""
        submitted = [str(area.latest.value)[:_READ_UP_TO] for area in self.part.areas if area.latest]
        return [*self._said("USER")[-_QUOTABLE_MESSAGES:], *submitted]

    @property
    def needs_understanding(self) -> bool:
        """Whether the message holds working or a value that code has not read whole."""
        if self.for_teacher or self.only_clarifies or self.guesses_a_choice:
            return False
        if self.has_photo:
            return True
        if self.findings.settled or self.verdict == "several":
            return False
        return bool(self.verdict) or may_hold_working(self.message, self.secrets, self.key)

    @property
    def asks_for_help(self) -> bool:
        return bool(_ASKS_FOR_HELP.search(self.message))

    @property
    def is_solved(self) -> bool:
        return bool(self.part.areas) and all(name in self.state.solved for name, _ in self.part.boxes)

    @property
    def is_confirmed(self) -> bool:
        """Whether the student has found every answer of this part, in its box or in the chat."""
        found = {*self.state.solved, *self.state.confirmed}
        return bool(self.secrets) and all(secret.name in found for secret in self.secrets)

    @property
    def is_open(self) -> bool:
        """Whether nothing in this part is kept back."""
        if self.only_clarifies:
            return False
        if self.for_teacher or self._options.reveal == "always":
            return True
        return (
            bool(self.secrets)
            and not self.closed_here
            and all(secret.name in self.open for secret in self.secrets)
        )

    @property
    def guesses_a_choice(self) -> bool:
        return any(
            guesses_option(self.message, secret.options, self.key.question_stems)
            if secret.options
            else secret.is_verdict and guesses_verdict(self.message, self.key.question_stems)
            for secret in self.closed_here
        )

    def open_boxes(self) -> list[Area]:
        return [area for name, area in self.part.boxes if self.is_open or name in self.open]

    def wrong_submissions(self) -> Iterator[tuple[int, Area, str | None]]:
        """Each box whose last submission was wrong: its number, and how that relates to the answer."""
        for number, (name, area) in enumerate(self.part.boxes, 1):
            if name not in self.state.solved and area.latest and area.latest.correct is not True:
                submitted, answers = forms_of(area.latest.value, area.kind), self._secret(name).forms
                yield (
                    number,
                    area,
                    relation(submitted[0], answers[0], self.key) if submitted and answers else None,
                )

    def _secret(self, name: str) -> Secret:
        return next(secret for secret in self.secrets if secret.name == name)

    def _focus(self) -> Part:
        """A part that the student names holds until they name another, or open another on screen."""
        exercise, state = self.exercise, self.state
        moved = state.on_screen != exercise.on_screen.letter
        part = (None if moved else exercise.part(state.part)) or exercise.on_screen
        for message in self._said("USER") if self._is_new else [self.message]:
            part = part_named(message, exercise, part) or part
        state.on_screen = exercise.on_screen.letter
        return part

    def _said(self, role: str) -> list[str]:
        return [content for said_by, content in self._history if said_by == role]

    def _note_submissions(self) -> None:
        """A request may tell only of the part on screen, so the state keeps the rest."""
        for name, area in (box for part in self.exercise.parts for box in part.boxes):
            if area.solved and name not in self.state.solved:
                self.state.solved.append(name)
            if area.wrong_count > self.state.wrong.get(name, 0):
                self.state.wrong[name] = area.wrong_count

    def _note_what_was_stated(self) -> None:
        # With no current part, a step that happened to pass through a small answer does not count.
        earlier = AnswerCheck(self.key, "", [*self.state.solved, *self.state.stated])
        replies = [] if self.for_teacher else self._said("ASSISTANT")[0 if self._is_new else -1 :]
        for secret in earlier.closed:
            if any(earlier.stated(reply, secret) for reply in replies):
                self.state.stated.append(secret.name)

    def _open_names(self) -> frozenset[str]:
        reveal, state = self._options.reveal, self.state
        if self.only_clarifies:
            return frozenset()
        if self.for_teacher or reveal == "always":
            return frozenset(secret.name for secret in self.key.secrets)
        names = {*state.solved, *state.stated}
        names |= {name for name, count in state.wrong.items() if isinstance(reveal, int) and count >= reveal}
        whole_parts = (
            part for part in self.exercise.parts if part.areas and all(n in names for n, _ in part.boxes)
        )
        return frozenset(names | {f"{part.letter}*" for part in whole_parts})

    def _restart(self, part: Part, shown: Shown) -> None:
        for name, value in QuestionState(**self._state_before):
            setattr(self.state, name, value)
        self._turn_to(part)
        self._assess(shown)

    def _turn_to(self, part: Part) -> None:
        if part.letter != self.state.part:
            self.state.practice = ""
        self.part, self.state.part = part, part.letter

    def _assess(self, shown: Shown | None) -> None:
        self.shown = shown
        self.secrets = [secret for secret in self.key.secrets if secret.part == self.part.letter]
        assessor = Assessor(
            self.part,
            self.key,
            self.state,
            self._options.confirmations,
            self._open_names(),
            unrecorded=self._said("USER")[:-1] if self._is_new else [],
            last_reply="".join(self._said("ASSISTANT")[-1:]),
            shown=shown,
        )
        self.findings = (
            Findings()
            if self.only_clarifies
            else assessor.assess(self.message, to_its_end=not self._is_read_in_part)
        )
        self.open = self._open_names()
        self.check = AnswerCheck(self.key, self.part.letter, self.open)
        self.check.written = self.written
        self.closed_here = [secret for secret in self.check.closed if secret.part == self.part.letter]
        self.ladder = self._ladder(self.part)[: self.rule.cap]
        self.is_capped = len(self.ladder) < len(self._ladder(self.part))
        self.withheld = self._withheld()
        for secret in self.closed_here:
            self.check.raised |= options_named(self.message, secret.options, self.key.question_stems)
        self.progress = self.state.climbs.setdefault(self.part.letter, HintProgress())
        self._raise_level()

    def _ladder(self, part: Part) -> list[str]:
        """Cut against every answer, open or not, so that a level means the same on every turn."""
        letter = part.letter
        if letter not in self.key.ladders:
            self.key.ladders[letter] = rungs(part, AnswerCheck(self.key, letter).leaks)
        return self.key.ladders[letter]

    def _withheld(self) -> WithheldSteps | None:
        """Of every part that is unsolved, since a student may ask about any."""
        if self.rule.cap is None:
            return None
        steps, known = [], [self.exercise.title, self.exercise.guidance, *self.written]
        for part in self.exercise.parts:
            own = part.tutorial + part.solution
            if (
                part.areas
                and all(name in self.state.solved for name, _ in part.boxes)
                and not self.only_clarifies
            ):
                known += own
            else:
                steps += own
                known += self._ladder(part)[: self.rule.cap]
        return WithheldSteps(steps, known, self.key)

    def _raise_level(self) -> None:
        """Raise the level by each new wrong submission, or else by one where the student is stuck."""
        wrong = sum(self.state.wrong.get(name, 0) for name, _ in self.part.boxes)
        new_mistakes = max(wrong - self.progress.wrong, 0)
        is_getting_on = self.verdict == "right" or self.confirmed_step or self.practice
        is_stuck = self.verdict == "wrong" or (self.asks_for_help and not is_getting_on)
        level = max(self.progress.level + max(new_mistakes, is_stuck), self.part.minutes >= _LONG_MINUTES)
        self._has_risen = level > self.progress.level
        # For the trace. A plea and a wrong guess share a cause, so that it tells nothing of the answer.
        cause = "submission" if new_mistakes else "stuck" if is_stuck else "time"
        self.level_cause = cause if self._has_risen else "unchanged"
        self.progress.level, self.progress.wrong = min(int(level), len(self.ladder)), wrong
        # The model is shown the hints up to here, even if its reply then raises the level.
        self.level_shown = self.progress.level
        self.has_new_mistake = new_mistakes > 0
