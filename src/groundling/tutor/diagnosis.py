"""How a wrong value relates to the answer. Each name is a kind of step to check, in `wording.yaml`."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from groundling.maths.compare import close, equal, real, samples
from groundling.maths.evaluate import Matrix
from groundling.maths.tree import Node, literal, number, symbols
from groundling.maths.units import convert, read_unit
from groundling.tutor.answers import AnswerKey
from groundling.tutor.secret import Form

# Values on both sides have been rounded.
_NEAR = 5e-3
_ROUNDING = 0.03


@lru_cache(maxsize=128)
def relation(wrong: Form, answer: Form, key: AnswerKey) -> str | None:
    expected: Node | None = answer.tree
    if answer.units:
        expected = in_units_of(wrong, answer)
        if expected is None or not equal(expected, answer.tree):
            if equal(wrong.tree, answer.tree, _NEAR):
                return "units"
            if expected is None:
                return "units" if wrong.units else _of_values(wrong.tree, answer.tree, key)
    return _of_values(wrong.tree, expected or answer.tree, key)


def in_units_of(offered: Form, answer: Form) -> Node | None:
    """The answer's amount in the offered unit. None where there is none, or it measures something else."""
    if answer.units[0] in offered.units:
        return answer.tree
    exact = real(samples(answer.tree)[0])
    own, other = (next(filter(None, map(read_unit, form.units)), None) for form in (answer, offered))
    amount = convert(exact, own, other) if own and other and exact is not None else None
    return None if amount is None else number(amount)


def _of_values(wrong: Node, answer: Node, key: AnswerKey) -> str | None:
    a, b = samples(wrong)[0], samples(answer)[0]
    if a is None or b is None or equal(wrong, answer):
        return None
    if equal(Node("neg", (wrong,)), answer, _NEAR):
        return "sign"
    if (
        isinstance(a, Matrix)
        and isinstance(b, Matrix)
        and (a.width, len(a.entries)) == (b.width, len(b.entries))
    ):
        differing = sum(not close(x, y, _NEAR) for x, y in zip(a.entries, b.entries, strict=True))
        return "entry" if differing == 1 else None
    if equal(Node("over", (number(1), wrong)), answer, _NEAR) and not equal(wrong, answer, _ROUNDING):
        return "reciprocal"

    ratios = [real(value) for value in samples(Node("over", (wrong, answer))) if value is not None]
    ratio = ratios[0] if ratios else None
    if (
        not ratio
        or not 1e-100 < abs(ratio) < 1e100
        or not all(one and close(one, ratio, _NEAR) for one in ratios)
    ):
        return None
    power = round(math.log10(abs(ratio)))
    if power and close(ratio, Fraction(10) ** power, _NEAR):
        return "power_of_ten"
    if any(close(ratio, complex(mixed_up), _NEAR) for mixed_up in _angle_ratios(key)):
        return "angle"
    both_whole = all(
        (written := literal(tree)) and written.value.denominator == 1 for tree in (wrong, answer)
    )
    return "rounding" if abs(ratio - 1) < _ROUNDING and not both_whole and not symbols(answer) else None


def _angle_ratios(key: AnswerKey) -> Iterator[float]:
    """What a result is multiplied by when an angle is given, or keyed in, in the other unit."""
    yield from (180 / math.pi, math.pi / 180)
    for tree in key.given:
        degrees = real(samples(tree.args[0])[0]) if tree.op == "degrees" else None
        for function in (
            (math.sin, math.cos, math.tan) if degrees and degrees % 90 and abs(degrees) < 1000 else ()
        ):
            ratio = function(degrees or 0) / function(math.radians(degrees or 0))
            yield from (ratio, 1 / ratio)
