"""Units, through pint. pint is given single names only, and is loaded on first use."""

import re
import sys
import threading
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from groundling.maths.compare import real, value_of
from groundling.maths.parse import read
from groundling.maths.tree import MathError, Node

_WRAPPER = re.compile(r"\\(?:text[a-z]*|mathrm|mbox|rm|si|unit)\b\s*|\\[,;:! ]|[$~*]|(?<!\^)\{(?![-\d])")
_SIGNS = {r"\Omega": "Ω", r"\mu ": "µ", r"\mu": "µ", r"\cdot": "·", r"\circ": "°", "^{°}": "°", "^°": "°"}
_NAME = r"(?:° ?[CF]\b|degrees? (?:[Cc]elsius|[Ff]ahrenheit|[CF]\b)|[^\W\d_¹²³]+)"
_FACTOR = rf"{_NAME}(?:\^\(?-?\d\)?|[⁻]?[¹²³]| squared| cubed)?"
_FIRST = re.compile(rf"[ -]*({_FACTOR})")
_NEXT = re.compile(rf"(?: ?[/·] ?| per |[ -])(?:{_FACTOR}|\([^()]{{1,12}}\))")
_NO_UNIT = re.compile(r"[ $]*(?:[+=/,.;:?!)\d\n]|\Z)")
_BRACED_POWER = re.compile(r"\^\{(-?\d)\}")
_GLUED_SPEED = re.compile(r"\A(k?m)(?=[sh](?:\^\(?-|⁻))")
_TEMPERATURE = re.compile(r"(?:° ?|degrees? )([CF])(?:elsius|ahrenheit)?\b", re.IGNORECASE)
# pint knows these as units. In a sentence they are words.
_WORDS = frozenset(
    {"a", "as", "at", "are", "is", "in", "us", "am", "or", "and", "to", "so", "has", "point", "I"}
)
_GOES_ON = re.compile(rf"\$? (?:{'|'.join(sorted(_WORDS))}) (?=[a-z])(?!squared|cubed)")
_LOADING = threading.Lock()


class _NoArrays:
    """Hides numpy and scipy from one thread. pint would load both, for arrays that it is never given."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def find_spec(self, name: str, *_: Any) -> None:
        if name in ("numpy", "scipy") and threading.get_ident() == self._thread:
            raise ModuleNotFoundError(name=name)


@cache
def _pint() -> Any:
    finder: Any = _NoArrays()
    sys.meta_path = [finder, *sys.meta_path]
    try:
        import pint
    finally:
        sys.meta_path = [other for other in sys.meta_path if other is not finder]
    return pint


def registry() -> Any:
    # Two threads must not make one each: units from different registries do not mix.
    with _LOADING:
        return _registry()


@cache
def _registry() -> Any:
    return _pint().UnitRegistry(non_int_type=Fraction, autoconvert_offset_to_baseunit=True)


def units_at(text: str, start: int) -> tuple[str, ...]:
    """What may be the unit at `start`, longest first. No unit is looked up yet."""
    if _NO_UNIT.match(text, start) or _GOES_ON.match(text, start):
        return ()
    following = text[start : start + 80].partition("\n")[0]
    for sign, meaning in _SIGNS.items():
        following = following.replace(sign, meaning)
    following = _WRAPPER.sub(" ", _BRACED_POWER.sub(r"^\1", following)).replace("}", "")
    following = " ".join(following.split()).replace("µ ", "µ").replace(" ^", "^")
    found, texts = _FIRST.match(following), list[str]()
    while found and len(texts) < 4 and found[0].strip(" -") not in _WORDS:
        texts.append(following[: found.end()].strip(" -"))
        found = _NEXT.match(following, found.end())
    # In mechanics, ms⁻¹ is a speed and has no milliseconds in it.
    return tuple(_GLUED_SPEED.sub(r"\1 ", unit) for unit in reversed(texts))


@lru_cache(maxsize=1024)
def read_unit(text: str) -> Any:
    """A pint unit, or None."""
    try:
        return unit_of(read(with_temperatures(re.sub(r"(?<=\w)-(?=[a-z])", " ", text)), units=True))
    except MathError:
        return None


def with_temperatures(text: str) -> str:
    """Spell out °C and °F, whose sign would otherwise read as an angle's."""
    return _TEMPERATURE.sub(lambda found: " celsius" if found[1] in "Cc" else " fahrenheit", text)


def unit_of(node: Node) -> Any:
    if node.op == "unit":
        return _named(node.value)
    if node.op in ("mul", "dot", "over", "div"):
        left, right = map(unit_of, node.args)
        return left / right if node.op in ("over", "div") else left * right
    if node.op == "pow" and (power := real(value_of(node.args[1]))) and abs(power) < 10:
        return unit_of(node.args[0]) ** power
    raise MathError("that is not a unit")


@lru_cache(maxsize=1024)
def convert(amount: Fraction, unit: Any, to: Any) -> Fraction | None:
    """None where the units measure different things."""
    try:
        quantity = registry().Quantity(amount, unit)
        # Asked first: Pint's error would hold the whole turn in a cycle, until the next collection.
        return Fraction(quantity.to(to).magnitude) if quantity.is_compatible_with(to) else None
    except (_pint().PintError, ArithmeticError, TypeError, ValueError):
        return None


@lru_cache(maxsize=1024)
def in_base_units(amount: Fraction, unit: Any) -> Fraction | None:
    """As an SI formula gives it: 0.015 for 15 mJ."""
    return convert(amount, unit, registry().get_base_units(unit)[1])


def _named(name: str) -> Any:
    for spelling in (name, name.lower() if len(name) > 3 else name):
        try:
            return registry().Unit(registry().get_name(spelling))
        except (_pint().PintError, ValueError):
            continue
    raise MathError(f"'{name}' is not a known unit")
