"""Whether a key can be read, and agrees with the shown answer, the solution and the teacher's own tests."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from groundling.files import wording
from groundling.maths.compare import equal, is_plain, is_worked_out, real, samples
from groundling.maths.compound import same_answer
from groundling.maths.parse import read
from groundling.maths.tree import MathError, as_typed, literal, symbols
from groundling.maths.units import read_unit
from groundling.text import clip, one_line
from groundling.tutor import briefing
from groundling.tutor.answers import AnswerKey
from groundling.tutor.diagnosis import in_units_of
from groundling.tutor.exercise import Area, Part
from groundling.tutor.marking import against
from groundling.tutor.matching import gives
from groundling.tutor.mentions import Mention, mentions
from groundling.tutor.phrases import is_short, squeezed, stems
from groundling.tutor.secret import Form, Secret, forms_of

_SAYS = wording(__file__)["problems"]
_MATHEMATICAL = ("NUMBER", "NUMERIC_UNITS", "EXPRESSION", "MATRIX")
_KNOWN = (*_MATHEMATICAL, "MULTIPLE_CHOICE", "BOOLEAN", "TEXT", "ESSAY", "CODE", "TABLE", "")
_VERDICTS = {"true": True, "yes": True, "false": False, "no": False}
_READ_UP_TO, _QUOTED = 8_000, 80
# How alike a shown answer and an option must be for the one to name the other.
_SAME_OPTION = 0.8

Problem = tuple[str, str]
_Tolerance = Annotated[float, BeforeValidator(lambda value: value or 0), Field(allow_inf_nan=False)]


class _Trial(BaseModel):
    value: Any = None
    accepted: bool | None = None


class Marking(BaseModel):
    """How the platform marks a box. A case overrides the key; a test says what the mark should be."""

    rtol: _Tolerance = 0
    atol: _Tolerance = 0
    tests: list[_Trial] = []
    cases: list[_Trial] = []


@dataclass(frozen=True)
class Box:
    area: Area
    secret: Secret
    marking: Marking
    part: Part
    key: AnswerKey

    def problems(self) -> Iterator[Problem]:
        if self.area.kind not in _KNOWN:
            yield "unknown_type", _SAYS["unknown_type"].format(type=_quoted(self.area.kind))
        if not self.area.answers:
            if not (self.part.answer_content or self.part.solution):
                yield "unreadable_key", _SAYS["no_key"]
        elif self.area.kind == "MULTIPLE_CHOICE" and not any(true for _, true in self.area.options):
            yield "unreadable_key", _SAYS["no_true_option"]
        elif not self._is_readable():
            yield "unreadable_key", _SAYS["unreadable_key"].format(key=self._written)
        else:
            found = {"shown": self._against_shown(), "solution": self.against_solution()}
            for source, other in [*found.items(), *self._against_tests()]:
                if other:
                    yield "key_disagrees", _SAYS[source].format(key=self._written, other=_quoted(other))

    @property
    def _written(self) -> str:
        return _quoted(_worded(self.area.answers[0]))

    @property
    def _forms(self) -> list[Form]:
        """The box's own. The secret also has those of the shown answer, which is what is in doubt."""
        own = [] if self.area.options else forms_of(self.area.answers[0], self.area.kind)
        # The secret's first form has the letters i, j, I and E as the exercise means them.
        return own and list(dict.fromkeys([*self.secret.forms[:1], *own]))

    def _is_readable(self) -> bool:
        answer, forms = self.area.answers[0], self._forms
        if self.area.kind not in _MATHEMATICAL or (forms and self.secret.whole):
            return True
        if forms and forms[0].units:
            return any(map(read_unit, forms[0].units))
        if not forms or isinstance(answer, list):
            return bool(forms)
        try:
            read(str(answer).strip("$ "))
        except MathError:
            # An equation or a list is read in pieces, but a bracket that is left open is a slip.
            return "=" in answer or ("," in answer and answer.count("(") == answer.count(")"))
        return True

    def _against_shown(self) -> str:
        shown = self.part.answer_content
        if self.area.options:
            return _false_option_in(shown, self.area.options)
        if self.secret.is_verdict:
            said = _VERDICTS.get(re.split(r"[.,:;!\n]", shown.strip(" *$"))[0].strip(" *").lower())
            return shown if said == (not _VERDICTS.get(str(self.area.answers[0]).lower(), not said)) else ""
        # Where it is nothing but mathematics, it is the answer in whatever form it has.
        is_bare = len(self.part.areas) == 1 and not re.search(r"(?<![\\a-z])[a-z]{4}|=", shown.lower())
        numbers = _numbers(shown)
        has_other_numbers = is_bare and numbers and numbers != _numbers(_worded(self.area.answers[0]))
        if not self._forms:
            if has_other_numbers and self.area.kind == "TEXT":
                return shown
            is_alone = len(self.part.areas) == 1 and is_short(shown) and self.area.kind == "TEXT"
            words, own = set(stems(shown)), set(stems(_worded(self.area.answers[0])))
            return shown if is_alone and words and own and not words & own else ""
        if squeezed(shown) == squeezed(_worded(self.area.answers[0])):
            return ""
        results = self._results(shown)
        if self._is_among(results, shown):
            return ""
        return self._rival(results) or (shown if has_other_numbers else "")

    def against_solution(self) -> str:
        """What the solution ends in, where that is not the key."""
        whole = "\n\n".join(self.part.solution)[-_READ_UP_TO:]
        results = self._results(whole) if self._forms else []
        new = [one for one in results if not self.key.is_given(one.tree)]
        # A check of the result ends in a given value. With no other result, that value is the result.
        new = new if self._rivals(new) else [one for one in results if one.side.equated]
        if not (last := self._rivals(new)[-1:]):
            return ""
        ending = [one for one in results if one.at.start >= whole.rfind("\n\n", 0, last[0].at.start)]
        # An earlier value will do where something else says that it, and not the last, is the answer.
        is_vouched_for = (
            len(self.part.areas) > 1
            or self.secret.is_compound
            or self._is_among(self._results(self.part.answer_content), self.part.answer_content)
        )
        named = [one for one in results if one.announced or self._is_named(one)][-1:]
        if self._is_among(results if is_vouched_for else [*named, *ending], whole):
            return ""
        # It may go on to the key in words, or by a relation other than equality.
        later = [one for one in mentions(whole) if last[0].at.end <= one.at.start == one.side.start]
        if any(self._agrees(one, form) for one in later[-1:] for form in self._forms):
            return ""
        return self._rival([one for one in ending if one in new] if len(self.part.areas) == 1 else new)

    def accepted_in(self, hint: str) -> str:
        """A result that rounds to the key, or is within its tolerance. The tutor knows no tolerance."""
        for one in self._results(hint) if self.area.answers else ():
            if not (written := literal(one.tree)) or self.key.is_given(one.tree):
                continue
            for form in self._forms[:1]:
                key = literal(form.tree)
                rounds = key and abs(key.value) >= 10 and written.rounds_to(key)
                if not equal(one.tree, form.tree) and (rounds or self._is_tolerated(Form(one.tree), form)):
                    return one.at.text[one.at.start : one.at.end]
        return ""

    def _against_tests(self) -> Iterator[tuple[str, str]]:
        key = squeezed(_worded(self.area.answers[0]))
        for other in self.area.answers[1:]:
            if self._differs(other, self.area.answers[0]):
                yield "submission", _worded(other)
        overrides = [case.value for case in self.marking.cases if case.accepted]
        for trial in [*self.marking.tests, *self.marking.cases]:
            if trial.accepted is False and squeezed(_worded(trial.value)) == key:
                yield "test_refuses", _worded(trial.value)
        for test in self.marking.tests:
            rights = [self.area.answers[0], *overrides]
            if test.accepted and all(self._differs(test.value, right) for right in rights):
                yield "test_accepts", _worded(test.value)

    def _differs(self, value: Any, right: Any) -> bool:
        if self.area.options:
            return bool(Area(answers=[value]).options) and _worded(value) != _worded(right)
        offered, wanted = (
            forms_of(one if isinstance(one, list) else str(one), self.area.kind) for one in (value, right)
        )
        if not (offered and wanted) or self.secret.is_compound:
            return False
        return against(offered[0], wanted[0]) == "wrong" and not self._is_tolerated(offered[0], wanted[0])

    def _results(self, text: str) -> list[Mention]:
        """Values at the end of a calculation, or on their own, with or without a unit."""
        return [
            one
            for one in mentions(text[-_READ_UP_TO:])
            if one.side is one.chain[-1] and not one.is_label and (one.standing or _is_measured(one))
        ]

    def _is_among(self, results: Sequence[Mention], text: str) -> bool:
        if self.secret.whole and same_answer(text, self.secret.whole):
            return True
        found = [any(self._agrees(one, form) for one in _with_sides(results)) for form in self._forms]
        return all(found) if self.secret.is_compound else any(found)

    def _agrees(self, one: Mention, form: Form) -> bool:
        trees = [as_typed(one.tree), *(one.tree.args if one.tree.op in ("percent", "degrees") else ())]
        offered = [Form(tree, one.units) for tree in trees]
        has_units = all(any(map(read_unit, each.units)) for each in (offered[0], form))
        if has_units and in_units_of(offered[0], form) is None:
            return False
        # 5 km is not 5 m, though either would give the other away.
        if form.units and (expected := in_units_of(offered[0], form)) and not equal(expected, one.tree, 0.5):
            return self._is_tolerated(offered[0], form)
        return gives(one, form) or any(
            equal(each.tree, form.tree) or against(each, form) == "right" or self._is_tolerated(each, form)
            for each in offered
        )

    def _is_tolerated(self, offered: Form, form: Form) -> bool:
        expected = (in_units_of(offered, form) if form.units else None) or form.tree
        value, exact = (
            None if symbols(tree) else real(samples(tree)[0]) for tree in (offered.tree, expected)
        )
        if value is None or exact is None:
            return False
        return abs(value - exact) <= self.marking.rtol * abs(exact) + self.marking.atol

    def _is_named(self, one: Mention) -> bool:
        return any(side.key in self.secret.targets for side in one.left)

    def _rivals(self, results: Sequence[Mention]) -> list[Mention]:
        """Those that could have been the key: worked out, and of its kind."""
        trees = [form.tree for form in self._forms]
        letters = frozenset().union(*map(symbols, trees))
        return [
            one
            for one in results
            if one.side.complete
            and (is_worked_out(one.tree) or one.side.equated)
            and (one.tree.op == "matrix") == (trees[0].op == "matrix")
            and (symbols(one.tree) <= letters if letters else not symbols(one.tree))
            and (one.side.equated or one.announced or one.tree.op != "symbol")
        ]

    def _rival(self, results: Sequence[Mention]) -> str:
        rivals = [
            one for one in self._rivals(results) if not any(self._agrees(one, form) for form in self._forms)
        ]
        if not rivals:
            return ""
        one = ([one for one in rivals if self._is_named(one)] or rivals)[-1]
        units = one.units if self._forms[0].units else ()
        written = re.sub(r"\A\{(.*)\}\Z", r"\1", one.at.text[one.at.start : one.at.end])
        return " ".join([written, *units[:1]])


def _with_sides(results: Sequence[Mention]) -> Iterator[Mention]:
    """The key may be an earlier side of the same line: the exact value before its decimal."""
    if results:
        chains = {id(one.chain) for one in results}
        yield from results
        for one in mentions(results[0].at.text):
            if id(one.chain) in chains and one.standing and (one.side.equated or not is_plain(one.tree)):
                yield one


def _numbers(text: str) -> list[str]:
    return sorted(re.findall(r"-?\d+(?:\.\d+)?", squeezed(text)))


def _is_measured(one: Mention) -> bool:
    """In "5 N", the N is a unit and not a factor."""
    is_first = literal(one.tree) and one.at.start == one.side.start
    return bool(is_first and any(map(read_unit, one.units)))


def _false_option_in(shown: str, options: Sequence[tuple[str, bool]]) -> str:
    def likeness(text: str) -> float:
        return SequenceMatcher(None, squeezed(shown)[:300], squeezed(text)[:300], autojunk=False).ratio()

    best, is_true = max(options, key=lambda option: (likeness(option[0]), option[1]))
    return best if shown and not is_true and likeness(best) >= _SAME_OPTION else ""


def _worded(value: Any) -> str:
    options = Area(answers=[value]).options
    return "; ".join(text for text, true in options if true) if options else briefing.shown(value)


def _quoted(text: str) -> str:
    return clip(one_line(text), _QUOTED)
