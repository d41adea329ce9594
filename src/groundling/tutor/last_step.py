"""A formula that needs only a calculator to become the answer."""

from collections.abc import Iterable, Sequence

from groundling.maths.compare import equal, has_rounded_input, is_plain, real, rounds, samples
from groundling.maths.tree import Node, literal, number, symbols
from groundling.maths.units import in_base_units, read_unit
from groundling.tutor.lesson import Lesson
from groundling.tutor.matching import all_mentions, far_apart, is_modest, measures_another_thing, unit_amount
from groundling.tutor.mentions import Mention, mentions
from groundling.tutor.secret import Form

_ROUNDED_INPUTS = 2e-3


def leaves_only_a_sum(found: Iterable[Mention], lesson: Lesson, written: Sequence[str]) -> bool:
    """Not where the student wrote the formula, or the teacher's hints have come that far."""
    forms = [
        form for secret in lesson.closed_here for form in secret.forms if _is_for_a_calculator(form.tree)
    ]
    for mention in found if forms else ():
        if not mention.standing or is_plain(mention.tree) or symbols(mention.tree):
            continue
        for form in forms:
            if not _comes_to(mention, form) or (mention.in_example and is_modest(form.tree)):
                continue
            # Where the exercise is itself a sum to do, every step has the answer's value.
            known = [*lesson.key.question, *lesson.ladder[: lesson.progress.level]]
            earlier = [one for text in known for one in mentions(text)]
            earlier += [one for text in written for one in all_mentions(text)]
            if not any(not is_plain(one.tree) and _comes_to(one, form) for one in earlier):
                return True
    return False


def _comes_to(mention: Mention, form: Form) -> bool:
    amount = unit_amount(mention, form) if form.units else None
    answers = [form.tree, *([] if amount is None else [number(amount)])]
    if amount is None and form.units and _comes_to_it_in_base_units(mention, form):
        return True
    if amount is None and far_apart(mention, form):
        return False
    slack = (_ROUNDED_INPUTS,) if has_rounded_input(mention.tree) else ()
    if any(equal(mention.tree, answer, *slack) for answer in answers):
        return not (form.units and measures_another_thing(mention, form))
    value, key = real(samples(mention.tree)[0]), literal(form.tree)
    return bool(value and key and (key.step < 1 or form.units) and key.step and rounds(key, value))


def _comes_to_it_in_base_units(mention: Mention, form: Form) -> bool:
    value, exact = real(samples(mention.tree)[0]), real(samples(form.tree)[0])
    # A lone power of ten is a prefix's worth, and no formula.
    unit = (
        next(filter(None, map(read_unit, form.units)), None) if value and mention.tree.op != "pow" else None
    )
    base = in_base_units(exact, unit) if exact and unit else None
    if base is None or base == exact or not equal(mention.tree, number(base), _ROUNDED_INPUTS):
        return False
    return not measures_another_thing(mention, form)


def _is_for_a_calculator(answer: Node) -> bool:
    """Not an answer with letters in it, nor 0, 1 or 2, which any number of honest formulas come to."""
    value = real(samples(answer)[0])
    return not symbols(answer) and (
        answer.op == "matrix" or (value is not None and value not in range(-2, 3))
    )
