"""The calculator's functions."""

import math
import statistics
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from groundling.maths.amounts import Amount, named, operate, plain, raised, value_in
from groundling.maths.evaluate import ROOTS, Scalar, magnitude
from groundling.maths.tree import MathError

TRIGONOMETRIC = ("sin", "cos", "tan", "sec", "csc", "cot")
INVERSE = ("asin", "acos", "atan")

_MAX_CHOICES, _MAX_PLACES, _MAX_ANGLE = 1_000, 100, 10**6
# Past this, a number that is not exact has no digits left for its units.
_MAX_INEXACT = 10**13
_OF_LISTS: dict[str, Callable[[list[Fraction]], Any]] = {
    "min": min,
    "max": max,
    "sum": sum,
    "median": statistics.median,
    **dict.fromkeys(("mean", "average", "avg"), statistics.mean),
}
_TO_WHOLE: dict[str, Callable[[Fraction], int]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "int": math.trunc,
    # Halves go away from zero, as people round.
    "round": lambda value: math.trunc(value + Fraction(1 if value > 0 else -1, 2)),
}
_CHOICES = {"comb": math.comb, "ncr": math.comb, "perm": math.perm, "npr": math.perm}


def call(function: str, arguments: list[Amount]) -> Amount:
    name, _, index = function.partition("_")
    first, last = arguments[0], arguments[-1]
    if index and not (name in ("log", "root") and index.isdecimal()):
        raise MathError("only log takes a subscript, which must be a whole number")
    match name, len(arguments):
        case _ if name in _OF_LISTS:
            values = [value_in(argument, first) for argument in arguments]
            return Amount(
                _as_exact_as(values, _OF_LISTS[name]([Fraction(v.real) for v in values])), first.units
            )
        case "hypot", _:
            squares = call("sum", [raised(argument, Fraction(2)) for argument in arguments])
            return raised(squares, Fraction(1, 2))
        case "gcd" | "lcm", _:
            whole = 1 if name == "lcm" else 0
            for argument in arguments:
                whole = _whole(
                    Amount(operate("mul", getattr(math, name)(whole, _whole(argument)), Fraction(1)))
                )
            return Amount(Fraction(whole))
        case _, 2 if name in _CHOICES:
            if _whole(last) > _MAX_CHOICES or _whole(first) > 10**9:
                raise OverflowError
            return Amount(operate("mul", Fraction(_CHOICES[name](_whole(first), _whole(last))), Fraction(1)))
        case "pow", 2:
            return raised(first, plain(last))
        case "mod" | "quotient", 2:
            divisor = value_in(last, first)
            times = _rounded("floor", operate("div", first.value, divisor))
            if name == "quotient":
                return Amount(times)
            if not isinstance(times, Fraction):
                raise OverflowError
            return Amount(operate("sub", first.value, times * divisor), first.units)
        case "round", 2:
            if abs(places := _whole(last)) > _MAX_PLACES:
                raise MathError(f"round takes up to {_MAX_PLACES} places")
            scale = Fraction(10) ** places
            return Amount(
                operate("div", _rounded(name, operate("mul", first.value, scale)), scale), first.units
            )
        case "log" | "ln", 2:
            return Amount(_logarithm(plain(first), plain(last)))
        case _, 1 if name not in ("pow", "mod", *_CHOICES):
            return _of_one(name, int(index or 0), first)
    raise MathError(f"{name} does not take {len(arguments)} arguments")


def _of_one(name: str, index: int, argument: Amount) -> Amount:
    if name in _TO_WHOLE:
        return argument._replace(value=_rounded(name, argument.value))
    if name == "abs":
        return argument._replace(value=operate("call", argument.value, name=name))
    if name in ("sqrt", "cbrt", "root"):
        return raised(argument, Fraction(1, ROOTS.get(name, index)))
    if name == "radians":
        return Amount(plain(argument) if argument.units else operate("degrees", argument.value))
    if name == "todegrees":
        return Amount(value_in(argument, named("degree")))
    value = plain(argument)
    if name == "factorial":
        return Amount(operate("factorial", value))
    if name == "log":
        return Amount(_logarithm(value, Fraction(index or 10)))
    if name in TRIGONOMETRIC and magnitude(value) > _MAX_ANGLE:
        raise MathError("the angle is too large")
    return Amount(operate("call", value, name=name))


def _logarithm(value: Scalar, base: Scalar) -> Scalar:
    result = math.log(value.real) / math.log(base.real)
    whole = Fraction(round(result))
    exact = (
        isinstance(value, Fraction)
        and abs(result - round(result)) < 1e-9
        and operate("pow", base, whole) == value
    )
    return whole if exact else complex(result)


def _rounded(name: str, value: Scalar) -> Scalar:
    if isinstance(value, Fraction):
        return Fraction(_TO_WHOLE[name](value))
    if abs(value) >= _MAX_INEXACT:
        return value
    # Without the last digits' noise, so that floor(10 sin 30°) is 5.
    return Fraction(_TO_WHOLE[name](Fraction(f"{value.real:.15g}")))


def _whole(amount: Amount) -> int:
    value = plain(amount)
    if not isinstance(value, Fraction) or value.denominator > 1:
        raise MathError("that function needs whole numbers")
    return int(value)


def _as_exact_as(values: list[Scalar], result: Fraction) -> Scalar:
    exact = all(isinstance(value, Fraction) for value in values)
    return operate("mul", result if exact else complex(result), Fraction(1))
