"""One answer, in every form in which its answer box gives it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from groundling.maths.compare import is_plain, rough_size
from groundling.maths.compound import equation_of, with_each_sign, with_list_commas
from groundling.maths.parse import read
from groundling.maths.scan import chains
from groundling.maths.tree import MathError, Node, as_typed, literal
from groundling.tutor.choices import Options
from groundling.tutor.exercise import Area, Part
from groundling.tutor.mentions import mentions
from groundling.tutor.phrases import is_short, squeezed, stems

READ_UP_TO = 8_000
INEQUALITY = re.compile(r"[<>≤≥≠]|!=|\\(?:[lgn]eq?|[lg]t)\b")
_LIST = re.compile(r"[,;]|\b(?:or|and)\b")
_COMPOUND = re.compile(r"[±∓]|\\(?:pm|mp)\b|plus_minus|minus_plus|\A[^=]*\w ?[-+][^=]*=")
VERDICTS = ("true", "false", "yes", "no")
_MATHEMATICAL = ("NUMBER", "NUMERIC_UNITS", "EXPRESSION", "MATRIX")
# In words of weight. A longer answer is an explanation.
_NAME_LENGTH = 5


@dataclass(frozen=True)
class Form:
    tree: Node
    # What may be its unit, longest first. Looked up only when another unit is met.
    units: tuple[str, ...] = ()

    @cached_property
    def rough_size(self) -> float | None:
        return rough_size(self.tree)


@dataclass(eq=False)
class Secret:
    """One answer. Its name is the part's letter and the box's number, or `*` for the rest of a part."""

    name: str
    part: str
    # The platform marks against the first form.
    forms: list[Form] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    # The answers as typed, less spaces. They are looked for even where nothing else in them can be read.
    verbatim: list[str] = field(default_factory=list)
    options: Options = ()
    is_verdict: bool = False
    # How the exercise names what is asked for, as `Side.key`s.
    targets: set[str] = field(default_factory=set)
    # The same in words, as in "the median", or the unknown of an equation.
    names: set[str] = field(default_factory=set)
    # The answer is more than any one of its values: two roots, an inequality, a curve's equation.
    is_compound: bool = False
    # The x of an answer like x > 3.
    bounded: str = ""
    # A compound answer or an equation, as typed. `same_answer` compares a text with the whole of it.
    whole: str = ""
    # Two numbers in brackets, as typed. They may be a point, a vector or an interval.
    pair: str = ""
    # An explanation, a proof or a program. In other words or other code, only a model can recognise it.
    model_answer: str = ""
    program: bool = False


def forms_of(value: Any, kind: str) -> list[Form]:
    """An answer or a submission in the platform's syntax. Empty for one that is not mathematics."""
    if isinstance(value, list):
        rows = [f"[{', '.join(map(str, row))}]" if isinstance(row, list) else str(row) for row in value]
        value = f"[{', '.join(rows)}]"
    if not isinstance(value, str) or (kind not in _MATHEMATICAL and not _looks_mathematical(value)):
        return []
    text = value.strip("$ ")
    if len(signed := with_each_sign(text)) > 1:
        return [form for one in signed for form in forms_of(one, kind)]
    if kind not in ("NUMBER", "NUMERIC_UNITS"):
        text = with_list_commas(text)
    found = mentions(f"${text}$")
    if kind not in ("EXPRESSION", "MATRIX"):
        first = next((one for one in found if is_plain(one.tree) and one.at.start == 1), None)
        if first and (units := first.units) and (kind == "NUMERIC_UNITS" or " " in text):
            return [Form(first.tree, units)]
    with suppress(MathError):
        tree = read(text)
        # Without its "+ C", its % or its °, an answer is given away all the same.
        has_ornament = tree.op in ("percent", "degrees") or (
            tree.op == "add" and tree.args[1].value in ("C", "c")
        )
        return [Form(as_typed(tree)), *([Form(tree.args[0])] if has_ornament else [])]
    # An equation, or several values.
    return [
        Form(one.tree) for one in reversed(found) if one.final or (one.standing and len(one.side.tokens) > 4)
    ]


def from_area(area: Area, name: str, part: Part) -> Secret:
    secret = Secret(name, part.letter, options=area.options)
    asked = chains(area.label[:READ_UP_TO]) or chains(part.content[:READ_UP_TO])
    if len(asked) == 1 and not is_decimal(asked[0][0].tree):
        secret.targets.add(asked[0][0].key)
    for answer in [] if area.options else area.answers:
        if area.kind == "CODE":
            secret.model_answer, secret.program = secret.model_answer or str(answer), True
            continue
        if area.kind == "BOOLEAN" or str(answer).lower() in VERDICTS:
            secret.is_verdict = True
        elif area.kind != "ESSAY" and (forms := forms_of(answer, area.kind)):
            if INEQUALITY.search(str(answer)):
                secret.is_compound = True
                secret.bounded = next((form.tree.value for form in forms if form.tree.op == "symbol"), "")
                forms = [form for form in forms if form.tree.op != "symbol"] or forms
            secret.is_compound |= bool(
                _COMPOUND.search(str(answer)) or (len(forms) > 1 and _LIST.search(str(answer)))
            )
            secret.whole = secret.whole or (
                str(answer) if secret.is_compound or equation_of(f"${answer}$") else ""
            )
            secret.forms += [form for form in forms if form not in secret.forms]
        else:
            secret.phrases += _entries(answer)
            if isinstance(answer, str) and len(stems(answer)) > _NAME_LENGTH:
                secret.model_answer = secret.model_answer or answer
        if not secret.is_verdict and not any(is_plain(form.tree) for form in secret.forms):
            secret.verbatim += [squeezed(entry) for entry in _entries(answer) if entry.strip("$ ")]
    return secret


def _entries(answer: Any) -> list[str]:
    return [one for item in answer for one in _entries(item)] if isinstance(answer, list) else [str(answer)]


def is_decimal(tree: Node | None) -> bool:
    written = tree and literal(tree)
    return bool(tree and is_plain(tree) and (not written or written.base == 10))


def _looks_mathematical(text: str) -> bool:
    return bool(re.match(r"\W*\d", text) and is_short(text)) or bool(
        re.search(r"[=^\\]|\d ?[-+*/]|\w\(\w", text) and "\n" not in text
    )
