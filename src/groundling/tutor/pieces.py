"""An answer spread out: a matrix entry by entry, a fraction's top and bottom, a number digit by digit."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from groundling.maths.compare import samples, spells
from groundling.maths.tree import Node, literal, number, symbols
from groundling.tutor.mentions import mentions
from groundling.tutor.respelling import readings

_GAP = r"(?:[ -]|, |\\[,; ])?"


def in_pieces(text: str, answer: Node) -> bool:
    whole = literal(answer)
    digits = str(abs(whole.value)) if whole and whole.value.denominator == 1 else ""
    spaced = len(digits) > 3 and re.search(rf"(?=\d)(?<![\d.])0*{_GAP.join(digits)}(?!\d|\.\d)", text)
    if spaced and not spaced[0].replace(",", "").isdigit():
        return True
    if answer.op == "matrix":
        wanted, slack = list(answer.args), 2
    elif _names_its_halves(text, answer):
        wanted, slack = list(answer.args), 1
    elif "imaginary" in text and not symbols(answer) and isinstance(value := samples(answer)[0], complex):
        wanted, slack = [number(Fraction(part).limit_denominator()) for part in (value.real, value.imag)], 1
    elif len(digits) > 1 and re.search(r"\b(?:digit|bit)s?\b", text, re.IGNORECASE):
        wanted, slack = [number(int(digit)) for digit in digits], 0
    else:
        return False
    said = [
        one.tree
        for reading in readings(text)
        for one in mentions(reading)
        if one.final and (one.tree.op != "symbol" or one.tree in wanted) and not one.is_label
    ]
    reach = len(wanted) * (slack + 1)
    in_order = any(_in_order(said[n : n + reach], wanted, slack) for n in range(len(said)))
    return in_order or _in_any_order(said, wanted, slack)


def _names_its_halves(text: str, answer: Node) -> bool:
    if answer.op == "over":
        return bool(re.search(r"numerator|denominator|\btop\b", text, re.IGNORECASE))
    return answer.op == "mul" and "factor" in text and all(arg.op in ("add", "sub") for arg in answer.args)


def _in_order(said: Sequence[Node], wanted: Sequence[Node], slack: int) -> bool:
    """Whether `said` begins with the wanted values, with at most `slack` others between each two."""
    at = 0
    for n, value in enumerate(wanted):
        window = said[at : at + 1 + (slack if n else 0)]
        place = next((k for k, one in enumerate(window) if spells(one, value)), None)
        if place is None:
            return False
        at += place + 1
    return True


def _in_any_order(said: Sequence[Node], wanted: Sequence[Node], slack: int) -> bool:
    values = Counter(map(samples, wanted))
    windows = (said[n : n + len(wanted)] for n in range(len(said) if slack else 0))
    return any(Counter(map(samples, window)) == values for window in windows)
