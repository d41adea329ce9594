"""Whether a value in a text is an answer, in any spelling, unit or arrangement."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from groundling.markdown import sentences
from groundling.maths.compare import is_plain, real, samples, spells, with_constants_of
from groundling.maths.compound import (
    equation_of,
    equations,
    intervals,
    same_equation,
    same_interval,
)
from groundling.maths.scan import chains
from groundling.maths.tree import Node, as_typed, literal, number, size
from groundling.maths.units import convert, read_unit, units_at
from groundling.tutor.answers import AnswerKey
from groundling.tutor.mentions import Mention, mentions, mentions_among
from groundling.tutor.respelling import readings
from groundling.tutor.secret import Form

# How far a rounded value may be from the exact one, as a share of it.
ROUNDED = 5e-3
_BETWEEN_UNITS = re.compile(r" ?[a-zA-Z]{1,10},? (?:and )?")


@lru_cache(maxsize=2)
def all_mentions(text: str) -> tuple[Mention, ...]:
    """In every reading of the text. Kept while each answer in turn is looked for."""
    found, others = mentions(text), readings(text)[1:]
    read = {one for one in sentences(text) if one.rstrip().endswith((".", "?", "!"))} if others else ()
    for other in others:
        # Sentences that are the same in both are blanked, so that the rest keep their places.
        changed = "".join(" " * len(one) if one in read else one for one in sentences(other))
        found += mentions_among(chains(changed), other)
    return found


def gives(mention: Mention, form: Form) -> bool:
    """Whether the mention is this form of an answer, in any spelling or unit."""
    if (typed := as_typed(mention.tree)) is not mention.tree and spells(typed, form.tree):
        return True
    if not far_apart(mention, form):
        tree = with_constants_of(form.tree, mention.tree) if mention.rough_size is None else mention.tree
        if spells(tree, form.tree, measured=bool(form.units)):
            return not (form.units and measures_another_thing(mention, form))
    amount = unit_amount(mention, form) if form.units and is_plain(mention.tree) else None
    return amount is not None and spells(mention.tree, _as_precise_as(form, amount, mention), measured=True)


def _as_precise_as(form: Form, amount: Fraction, mention: Mention) -> Node:
    """The answer in the mention's unit, still known to be rounded: 1539 Hz gives 1.54 kHz."""
    if not (key := literal(form.tree)):
        return number(amount)
    above = _in_unit(mention.units, Form(number(key.value + key.step), form.units)) or amount
    return Node("number", value=key._replace(value=amount, step=abs(above - amount)))


def measures_another_thing(mention: Mention, form: Form) -> bool:
    """4 m is not 4 kN, and 50% is not 50 kΩ."""
    if mention.announced or mention.at.after.startswith("%"):
        return not mention.announced and "%" not in form.units[0]
    written = units_at(mention.at.text, mention.around.end if mention.standing else mention.at.end)
    if not written or _in_unit(written, form) is not None:
        return False
    # In "a 50k resistor" the k is only a prefix.
    return written[-1] not in ("k", "M") and all(
        any(map(read_unit, units)) for units in (written, form.units)
    )


def in_mixed_units(found: Sequence[Mention], form: Form) -> bool:
    """As in "2 hours 30 minutes" for 2.5 h."""
    numbers = [one for one in found if literal(one.tree)]
    for one, other in pairwise(numbers):
        if _BETWEEN_UNITS.fullmatch(one.at.text, one.at.end, other.at.start):
            amounts = [(real(samples(each.tree)[0]), unit_amount(each, form)) for each in (one, other)]
            shares = [value / whole for value, whole in amounts if value and whole]
            if len(shares) == 2 and abs(shares[0] + shares[1] - 1) < ROUNDED:
                return True
    return False


def gives_whole(text: str, answer: str, key: AnswerKey) -> bool:
    """An interval or an equation in another arrangement, unless the question has it so too."""
    if wanted := intervals(f"${answer}$"):
        said, given = intervals(text), [one for asked in key.question for one in intervals(asked)]
        return all(any(same_interval(one, each) for each in said) and one not in given for one in wanted)
    curve = equation_of(f"${answer}$")

    def is_in(text: str) -> bool:
        return any(same_equation(one, curve) for chain in chains(text) for one in equations(chain) if curve)

    return is_in(text) and not any(map(is_in, key.question))


def far_apart(mention: Mention, form: Form) -> bool:
    """Most numbers in a reply are nowhere near an answer, and this finds that out cheaply."""
    a, b = mention.rough_size, form.rough_size
    return a is not None and b is not None and abs(a - b) > 0.2 * max(a, b)


def unit_amount(mention: Mention, form: Form) -> Fraction | None:
    """The answer in the unit that follows the mention, where that unit measures the same thing."""
    return None if mention.rough_size is None else _in_unit(mention.units, form)


def _in_unit(written: tuple[str, ...], form: Form) -> Fraction | None:
    if not written or (exact := real(samples(form.tree)[0])) is None:
        return None
    if form.units[0] in written:
        return exact
    own = next(filter(None, map(read_unit, form.units)), None)
    amounts = (convert(exact, own, unit) for unit in map(read_unit, written) if own and unit)
    return next((amount for amount in amounts if amount is not None), None)


def is_modest(tree: Node) -> bool:
    """Too common as an operand to tell anything: 7 in 7 × 3, or a half in a formula."""
    value = samples(tree)[0]
    if is_plain(tree) and isinstance(value, Fraction):
        return abs(value) <= (10 if value.denominator == 1 else 2) and value.denominator <= 4
    return tree.op != "matrix" and size(tree) < 5
