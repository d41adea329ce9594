"""What code can establish about a student's message: its final answer, its steps and its first mistake."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from groundling.maths.compare import equal, spells
from groundling.maths.compound import intervals
from groundling.maths.tree import Node
from groundling.text import one_line
from groundling.tutor.answers import AnswerKey
from groundling.tutor.diagnosis import relation
from groundling.tutor.exercise import Part
from groundling.tutor.marking import Verdict, against, as_marked, judge
from groundling.tutor.mentions import mentions
from groundling.tutor.mistakes import (
    Mistake,
    cut_short,
    departures,
    is_carried_through,
    last_result,
    line_at,
    line_quoted,
    lines_of,
    stray_bound,
)
from groundling.tutor.offers import Offer, find_offer, may_group_thousands, with_decimal_points, without_frame
from groundling.tutor.phrases import squeezed
from groundling.tutor.secret import Form, Secret
from groundling.tutor.side_questions import calculated, posed_in
from groundling.tutor.solution import solution_of
from groundling.tutor.state import QuestionState
from groundling.tutor.understanding import Shown
from groundling.tutor.working import Slip, slips

# A wrong step costs no confirmation. This many are still compared with the answer, so that guesses
# cannot be tried without end by calling them steps.
_STEPS_PER_CONFIRMATION = 2
_BARE_WORDS = 3


@dataclass
class Findings:
    # Of the final answer. `several`: a list of guesses. `spent`: no confirmations are left.
    verdict: Verdict | Literal["several", "spent"] | None = None
    # How a wrong answer relates to the right one, as named in `diagnosis.py`.
    relation: str | None = None
    # The student's value equals one in the teacher's solution.
    confirmed_step: bool = False
    # It equals neither the answer nor such a value, and code does not know what it was meant to be.
    unmatched: bool = False
    # The message holds a value that is not the answer, and neither code nor a model has read it as a step.
    unread: bool = False
    # The value may answer something that the tutor asked, which code cannot judge.
    may_be_a_reply: bool = False
    # Of an answer to a question that the tutor set.
    practice: Verdict | None = None
    slip: Slip | None = None
    mistake: Mistake | None = None
    # Nothing is left for a model to understand.
    settled: bool = False


@dataclass
class Assessor:
    part: Part
    key: AnswerKey
    state: QuestionState
    confirmations: int
    open_names: Collection[str]
    # The student's earlier messages, where the state does not tell of them, and the tutor's last reply.
    unrecorded: Sequence[str]
    last_reply: str
    # What a model made of the message, if one was asked.
    shown: Shown | None

    def __post_init__(self) -> None:
        self._secrets = [secret for secret in self.key.secrets if secret.part == self.part.letter]
        self._areas = dict(self.part.boxes)
        self._solution = solution_of(self.part)
        self._answers = [form.tree for secret in self._secrets for form in secret.forms]

    def assess(self, message: str, *, to_its_end: bool) -> Findings:
        """Counts what it judges in `state`. A message that was cut short has no last value to judge."""
        if self.shown and not self._may_reply_to_tutor:
            self.shown = self._with_what_is_plain(self.shown, message)
        message, offer = self._read(message) if to_its_end else (message, None)
        found = self._of_offer(offer) if offer else Findings()
        if self.shown and self.shown.gives == "practice" and not offer:
            found.practice = "unknown"
        elif self.shown and self.shown.gives == "final" and not offer:
            found.verdict = "unknown"
        found.slip = next(slips(message, self.key.given_equations), None)
        if not found.slip and (found.verdict == "wrong" or found.unmatched):
            found.slip = cut_short(message, self._answers)
        found.mistake = self._mistake(message, found)
        found.unread = self._is_unread(message, offer, found)
        return found

    def _is_unread(self, message: str, offer: Offer | None, found: Findings) -> bool:
        if found.verdict not in (None, "unknown") or found.practice or found.confirmed_step:
            return False
        if self._asked_something_else and not self.shown:
            return False
        if found.verdict and offer and intervals(offer.words):
            return any(secret.pair or secret.bounded for secret in self._secrets)
        # What is unmatched has been read, as a step or as a guess.
        if self.shown or found.unmatched or not self._answers:
            return False
        return any(
            not (self.key.is_given(one.tree) or self._solution.passes_through(one.tree))
            and not any(equal(one.tree, answer) for answer in self._answers)
            for one in mentions(message)
            if one.final and not one.is_label and re.search(r"\d", message[one.at.start : one.at.end])
        )

    def _with_what_is_plain(self, shown: Shown, message: str) -> Shown | None:
        """Where the tutor has asked nothing of its own, the form of a message can overrule a model."""
        offer = find_offer(message, self._secrets, self.key)
        if offer and offer.in_working and offer.explicit:
            return Shown(gives="final", wrong=shown.wrong)
        may_be_a_guess = offer and len(message.split()) <= _BARE_WORDS and shown.gives != "final"
        return None if may_be_a_guess else shown

    def _read(self, message: str) -> tuple[str, Offer | None]:
        """A comma between digits may be a decimal point, part a list, or group thousands."""
        offer, pointed = self._offer(message), with_decimal_points(message)
        if pointed == message or (offer and self._right(offer)):
            return message, offer
        other = self._offer(pointed)
        if may_group_thousands(message):
            is_ambiguous = other and self._right(other)
            return message, Offer(None) if is_ambiguous else offer
        is_list = any(secret.is_compound for secret in self._secrets) or "[" in message
        return (message, offer) if is_list else (pointed, other)

    def _offer(self, message: str) -> Offer | None:
        """The model says which words hold the value, and what it is meant as. Code reads the value."""
        if self._is_written_answer(as_written := Offer(None, without_frame(message), whole=True)):
            return as_written
        offer, shown = find_offer(message, self._secrets, self.key), self.shown
        if not shown or (offer and offer.several):
            return offer
        if shown.gives == "nothing":
            return replace(offer, explicit=False) if offer and (offer.whole or offer.in_working) else None
        quotes = (one_line(shown.quote), one_line(with_decimal_points(shown.quote)))
        if quote := next((one for one in quotes if _stands_in(one, one_line(message))), None):
            quoted = find_offer(f"I got {quote}", self._secrets, self.key)
            offer = (
                replace(quoted, whole=False, in_working=bool(offer and offer.in_working))
                if quoted and (quoted.form or not offer)
                else offer
            )
        return offer and replace(offer, explicit=shown.gives == "final")

    def _is_written_answer(self, offer: Offer) -> bool:
        """The teacher's own statement of the answer, word for word."""
        written = squeezed(self.part.answer_content).rstrip(".")
        return bool(written) and squeezed(offer.words).rstrip(".") == written and not self._is_choice

    @property
    def _is_choice(self) -> bool:
        return any(secret.options or secret.is_verdict for secret in self._secrets)

    def _candidates(self, offer: Offer) -> list[Secret]:
        candidates = [
            secret
            for secret in self._secrets
            if not (secret.options or secret.is_verdict) and (secret.forms or not offer.form)
        ]
        return [secret for secret in candidates if offer.target in secret.targets] or candidates

    def _judge(self, offer: Offer, secret: Secret) -> Verdict:
        """The teacher's written answer may give a box's result in more forms than the box holds."""
        verdict = judge(offer, secret, self._areas.get(secret.name))
        if verdict == "unknown" and offer.form and not secret.is_compound:
            written = [
                Form(one.tree, one.units)
                for one in mentions(self.part.answer_content)
                if one.standing and one.left and one.chain[0].key in secret.targets
            ]
            if any(form in secret.forms and against(offer.form, form) == "right" for form in written):
                return "right"
        return verdict

    def _right(self, offer: Offer) -> list[Secret]:
        candidates = self._candidates(offer)
        if self._is_written_answer(offer):
            return candidates
        right = [one for one in candidates if self._judge(offer, one) == "right"]
        boxes = [secret for secret in candidates if secret.forms and secret.name in self._areas]
        if not right and len(offer.listed) == len(boxes) > 1:
            # One value for each box, in their order.
            pairs = zip(offer.listed, boxes, strict=True)
            return boxes if all(against(form, box.forms[0]) == "right" for form, box in pairs) else []
        return right

    def _of_offer(self, offer: Offer) -> Findings:
        state, candidates = self.state, self._candidates(offer)
        closed = [secret for secret in candidates if secret.name not in self.open_names]
        # A client that does not echo the state must not get endless tries.
        if earlier := sum(self._costs_a_try(said) for said in self.unrecorded):
            state.offers |= {secret.name: earlier for secret in closed}
        is_aside = bool(self.shown and self.shown.gives in ("step", "practice"))
        has_tries = not is_aside or state.asides < _STEPS_PER_CONFIRMATION * self.confirmations
        spent = [s for s in closed if not has_tries or state.offers.get(s.name, 0) >= self.confirmations]

        if right := [secret for secret in self._right(offer) if secret not in spent]:
            state.stated += [secret.name for secret in right if secret in closed]
            state.confirmed += [secret.name for secret in right if secret.name not in state.confirmed]
            return Findings("right", settled=offer.whole or not offer.form)
        if offer.several:
            return Findings("several" if closed else None)
        if not offer.form:
            return Findings(("spent" if spent else "unknown") if offer.explicit else None)
        if self._is_marked_wrong(offer.form, candidates) and not (is_aside or self.state.practice):
            return Findings("wrong", self._relation(offer.form, candidates), settled=not offer.in_working)
        if not (offer.in_working and offer.explicit) and (found := self._on_the_way(offer, offer.form.tree)):
            return found
        if self.key.is_given(offer.form.tree) and not offer.explicit:
            return Findings()

        if is_aside:
            state.asides += 1
        else:
            state.offers |= {
                one.name: state.offers.get(one.name, 0) + 1 for one in closed if one not in spent
            }
        if practice := self._missed_practice(offer):
            return Findings(practice=practice)
        if not (self.shown or offer.in_working) and self._asked_something_else:
            return Findings(may_be_a_reply=True)
        settled = offer.whole and offer.explicit and not self._may_reply_to_tutor
        if spent:
            return Findings(None if is_aside else "spent", settled=settled)
        verdicts = {self._judge(offer, secret) for secret in candidates}
        is_final = offer.explicit and (self.shown is not None or not self._asked_something_else)
        if verdicts != {"wrong"} or self._answers_another_part(offer.form.tree):
            return Findings(None if is_aside else "unknown", settled=settled)
        if not is_final:
            # A calculation in reply to the tutor is a step of the dialogue, which a draft may agree with.
            is_step = is_aside or (offer.calculated and self._may_reply_to_tutor)
            return Findings(None if is_step else "unknown", unmatched=True)
        return Findings("wrong", self._relation(offer.form, candidates), settled=settled)

    def _relation(self, form: Form, secrets: list[Secret]) -> str | None:
        return next(filter(None, (relation(form, secret.forms[0], self.key) for secret in secrets)), None)

    def _is_marked_wrong(self, form: Form, secrets: list[Secret]) -> bool:
        """The student has submitted this value already, so there is no doubt what it was meant as."""
        boxes = ((secret, self._areas.get(secret.name)) for secret in secrets)
        return any(area and as_marked(form, secret, area) == "wrong" for secret, area in boxes)

    def _costs_a_try(self, message: str) -> bool:
        offer = find_offer(message, self._secrets, self.key)
        return bool(offer and offer.form and not self._is_step(offer.form.tree))

    def _on_the_way(self, offer: Offer, tree: Node) -> Findings | None:
        """A value that is right for something other than the final answer. It costs nothing."""
        if self._is_kept_back(tree):
            return None
        expected = self.shown.expected if self.shown and self.shown.gives == "practice" else ""
        if any(calculated(one).is_answered_by(tree) for one in (self.state.practice, expected) if one):
            self.state.practice = ""
            return Findings(practice="right", settled=offer.whole)
        if self._is_step(tree) and not (self.shown and self.shown.gives == "practice"):
            return Findings(confirmed_step=True, settled=offer.whole and not self.state.practice)
        if posed_in(self.last_reply).is_answered_by(tree):
            return Findings(practice="right", settled=offer.whole)
        return None

    def _missed_practice(self, offer: Offer) -> Verdict | None:
        """Only the calculation that was noted as the question was set is trusted to call an answer wrong."""
        if self.shown.gives != "practice" if self.shown else not self.state.practice:
            return None
        return "wrong" if self.state.practice and (self.shown or offer.whole) else "unknown"

    def _is_step(self, tree: Node) -> bool:
        return not self.key.is_given(tree) and self._solution.passes_through(tree)

    def _is_kept_back(self, tree: Node) -> bool:
        """To confirm such a value as anything at all would be to confirm it as the answer."""
        closed = (secret for secret in self._secrets if secret.name not in self.open_names)
        forms = (form for secret in closed for form in secret.forms[:1])
        return any(equal(tree, form.tree) or spells(tree, form.tree, measured=True) for form in forms)

    def _answers_another_part(self, tree: Node) -> bool:
        others = (secret for secret in self.key.secrets if secret.part != self.part.letter)
        return any(equal(tree, form.tree) for secret in others for form in secret.forms[:1])

    @property
    def _may_reply_to_tutor(self) -> bool:
        return bool(self.last_reply) and not self.state.model_free

    @property
    def _asked_something_else(self) -> bool:
        """Whether the tutor's last reply holds mathematics of its own, as an easier question would."""
        own = (
            one
            for one in mentions(self.last_reply)
            if not (one.is_label or self.key.is_given(one.tree) or self._solution.passes_through(one.tree))
        )
        has_figures = any(re.search(r"\d", one.at.text[one.at.start : one.at.end]) for one in own)
        return self._may_reply_to_tutor and (has_figures or bool(posed_in(self.last_reply)))

    def _mistake(self, message: str, found: Findings) -> Mistake | None:
        slip = None
        if found.slip:
            carried = found.verdict != "right" and is_carried_through(message, found.slip, self._answers)
            slip = Mistake(line_at(message, found.slip.at.end - 1), "carried" if carried else "slip")
        if found.verdict == "right" or found.practice or (slip and slip.kind == "carried"):
            return slip
        doubted = line_quoted(message, self.shown.wrong) if self.shown else None
        # Unfinished working that a model finds sound may be another method.
        is_vouched_for = self.shown and self.shown.gives == "step" and not doubted
        ends_astray = found.verdict in ("wrong", "spent") or (found.unmatched and not is_vouched_for)
        other = None
        if not self._answers:
            other = Mistake(doubted, "doubt") if doubted else None
        elif line := self._stray_bound(message):
            other = Mistake(line, "departure")
        elif ends_astray and self._solution.values and len(lines_of(message)) > 1:
            lines = departures(message, self._solution, self.key, self._answers)
            # The model chooses among the lines that code suspects, and speaks alone if there are none.
            if lines:
                other = Mistake(doubted if doubted in lines else lines[0], "departure")
            elif doubted:
                other = Mistake(doubted, "doubt")
            elif found.verdict == "wrong" and (last := last_result(message)):
                other = Mistake(last, "outcome")
        elif doubted and not found.confirmed_step:
            other = Mistake(doubted, "doubt")
        return min(filter(None, (slip, other)), key=lambda one: one.line, default=None)

    def _stray_bound(self, message: str) -> int | None:
        teachers = [*self.key.question, *self.part.solution]
        answers = [secret.whole for secret in self._secrets]
        return stray_bound(message, answers[0], teachers) if len(answers) == 1 and answers[0] else None


def _stands_in(quote: str, message: str) -> bool:
    """As a whole value: 45 is not in 145, -45 or 45.6."""
    pattern = rf"(?<![\d.,/^−-]){re.escape(quote)}(?![\d/^]|[.,]\d)"
    return bool(quote and re.search(pattern, message))
