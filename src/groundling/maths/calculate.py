"""The calculator: from a text to its value, restated."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple, cast

from groundling.maths.amounts import WORDING, Amount, add, multiply, named, plain, raised, value_in
from groundling.maths.dialect import read_typed
from groundling.maths.evaluate import Scalar, as_math_errors, evaluate
from groundling.maths.functions import INVERSE, TRIGONOMETRIC, call
from groundling.maths.money import UNIT, with_money_as_unit
from groundling.maths.tree import MathError, Node, terms

MAX_CHARACTERS = 1_000
_FIGURES, _EXACT_FIGURES, _MAX_DENOMINATOR = 12, 30, 10**6

# The unit has no number but a power, so the first "in" of "5 in x 3 in" is an inch.
_CONVERSION = re.compile(
    r"(.+)(?: (?:in|to|into|as) | ?(?:->|→) ?)(?:an? )?(?!the power|per |squared|cubed)"
    r"((?:[^\W\d]|[°%℃℉])(?:\^\(?-?\d+|\*\*-?\d+|(?<=[a-z])[23]\b|[^\d+])*)",
    re.IGNORECASE,
)
_GLUED_POWER = re.compile(r"(?<![a-z])([kcm]?m|ft|s)([23])\b(?![.,]\d)")
# Beside another temperature, C and F are not coulombs and farads.
_DEGREES = r"(?:°|deg(?:rees?)?)? ?([cfk]|celsius|centigrade|fahrenheit|kelvins?)"
_TEMPERATURES = re.compile(rf"(.*[\d)]) ?{_DEGREES}\n{_DEGREES}", re.IGNORECASE)
_SCALES = {"c": "°C", "f": "°F", "k": "K"}


class Answer(NamedTuple):
    text: str
    data: dict[str, Any]


def calculate(expression: str, unit: str | None = None) -> Answer:
    """Raises `MathError` for a text that cannot be read, or has no real value within the limits."""
    if len(expression) + len(unit or "") > MAX_CHARACTERS:
        raise MathError(f"the expression is over the limit of {MAX_CHARACTERS:,} characters")
    expression, unit, currency = with_money_as_unit(_tidied(expression), _tidied(unit or ""))
    expression, unit = _question(expression, unit)
    working = _Working()
    with as_math_errors():
        amount = working.value(read_typed(expression))
        if unit:
            amount = working.converted(amount, unit)

    label = (_restated(unit) or amount.label).replace(UNIT, currency or UNIT)
    after = label if label in ("", "%", "°") else f" {label}"
    figure, exact = _decimal(amount.value)
    fraction = None if exact or label else _fraction(amount.value)
    question = _restated(expression).replace(UNIT, currency or UNIT)
    if fraction and fraction != question.replace(" ", ""):
        question += f" = {fraction}"
    notes = " ".join(WORDING["notes"][note] for note in working.notes)
    text = f"{question} {'=' if exact else '≈'} {figure}{after}" + (f". {notes}" if notes else "")
    value = figure.replace(",", "").replace(" × 10^", "e")
    return Answer(text, {"value": value, "exact": exact, "fraction": fraction, "unit": label or None})


def _tidied(text: str) -> str:
    text = re.sub(r"^\$+([^$]+)\$+$", r"\1", " ".join(text.split()).strip("`")).rstrip("=?. ").strip()
    return _GLUED_POWER.sub(r"\1^\2", text.replace("\\pounds", "£").replace("\\$", "$"))


def _question(expression: str, unit: str) -> tuple[str, str]:
    """The expression and the unit asked for, which may be written at its end."""
    if found := _CONVERSION.fullmatch(expression):
        expression, unit = found[1].strip(), unit or found[2]
    if not expression:
        raise MathError("the expression is empty")
    if found := _TEMPERATURES.fullmatch(f"{expression}\n{unit}"):
        return f"{found[1].strip()} {_SCALES[found[2][0].lower()]}", _SCALES[found[3][0].lower()]
    if unit.upper() in ("C", "F") and re.search("° ?[CF]", expression):
        return expression, _SCALES[unit.lower()]
    # Models fill in a unit where there is none to give.
    unitless = re.fullmatch(r"(?i)none|null|n/a|1|number|decimal|fraction|unitless|dimensionless", unit)
    return expression, "" if unitless else {"percentage": "%", "percent": "%"}.get(unit.lower(), unit)


class _Working:
    """Works a tree out, and notes each reading that it chose."""

    def __init__(self) -> None:
        self.notes: dict[str, None] = {}

    def converted(self, amount: Amount, unit: str) -> Amount:
        if unit == "%":
            return Amount(plain(amount) * 100)
        target = self.value(read_typed(f"1 {unit}"))
        if not target.units:
            raise MathError("the result can only be converted to a unit, such as km/h")
        if not amount.units:
            if target.units[0][0] not in ("degree", "radian"):
                raise MathError("the result has no unit to convert from; write one after each measurement")
            self.notes["radians"] = None
        return multiply("div", Amount(value_in(amount, target)), Amount(target.value))

    def value(self, node: Node) -> Amount:
        match node.op:
            case "number" | "symbol" if node.value != "i":
                return Amount(cast(Scalar, evaluate(node)))
            case "unit" | "symbol":
                return self.value(node.value) if isinstance(node.value, Node) else self._unit(node.value)
            case "call":
                return self._call(node.value, node.args[0])
            case "matrix":
                raise MathError("a list of numbers needs a function, such as sum or max")
        amounts = list(map(self.value, node.args))
        left, right = amounts[0], amounts[-1]
        match node.op:
            case "add" | "sub":
                if node.args[1].op == "percent" and not _in_percent(node.args[0]):
                    self.notes["percent"] = None
                    right = multiply("mul", left, right)
                return add(node.op, left, right)
            case "mul" | "dot" | "quantity" | "over" | "div":
                if left.units and right.units and (left.on_a_scale or right.on_a_scale):
                    self.notes["difference"] = None
                return multiply("div" if node.op in ("over", "div") else "mul", left, right)
            case "pow":
                return raised(left, plain(right))
            case "neg" | "percent":
                return multiply("div", left, Amount(Fraction(-1 if node.op == "neg" else 100)))
            case "degrees":
                return multiply("mul", left, named("degree"))
        return call(node.op, amounts)

    def _unit(self, name: str) -> Amount:
        unit = named(name)
        for part, _ in unit.units:
            if part in WORDING["us_measures"]:
                self.notes["us"] = None
            elif part == "calorie":
                self.notes["calorie"] = None
        return unit

    def _call(self, name: str, argument: Node) -> Amount:
        amounts = list(map(self.value, argument.args if argument.op == "matrix" else [argument]))
        in_radians = not amounts[0].units and argument.value != "radians"
        if name in INVERSE or (name in TRIGONOMETRIC and in_radians):
            self.notes["radians"] = None
        elif name == "todegrees":
            self.notes.pop("radians", None)
        elif name == "log" and len(amounts) == 1:
            self.notes["log"] = None
        return call(name, amounts)


def _in_percent(node: Node) -> bool:
    return all((term.args[0] if term.op == "neg" else term).op == "percent" for term in terms(node))


def _restated(text: str) -> str:
    """Without the signs that Markdown would take for emphasis, a link, a tag or a list."""
    text = text.replace("**", "^").translate(str.maketrans("*[]", "×()", "`~<>"))
    return re.sub(r"^([-+]) ", r"\1", text)


def _decimal(value: Scalar) -> tuple[str, bool]:
    """The number in digits, and whether they are exact."""
    fraction, exact = Fraction(value.real), isinstance(value, Fraction)
    if exact and fraction.denominator == 1:
        return f"{fraction.numerator:,}", True
    top, bottom = map(Decimal, fraction.as_integer_ratio())
    digits = Context(prec=_EXACT_FIGURES).divide(top, bottom)
    if not (exact := exact and Fraction(digits) == fraction):
        # An exact amount keeps its pennies, however large it is.
        figures = max(_FIGURES, digits.adjusted() + 3) if isinstance(value, Fraction) else _FIGURES
        digits = Context(prec=min(figures, _EXACT_FIGURES), rounding=ROUND_HALF_UP).divide(top, bottom)
    digits = digits.normalize(Context(prec=_EXACT_FIGURES))
    if -7 < digits.adjusted() < (_EXACT_FIGURES if isinstance(value, Fraction) else _FIGURES):
        return f"{digits:,f}", exact
    return re.sub(r"e\+?", " × 10^", f"{digits:e}"), exact


def _fraction(value: Scalar) -> str | None:
    return str(value) if isinstance(value, Fraction) and value.denominator <= _MAX_DENOMINATOR else None
