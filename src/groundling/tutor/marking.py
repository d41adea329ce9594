"""The verdict on a value that a student offers. In any doubt it is `unknown`."""

from fractions import Fraction
from typing import Literal

from groundling.maths.compare import close, equal, real, samples, spells
from groundling.maths.compound import intervals, same_answer
from groundling.maths.tree import Node, Number, literal, symbols
from groundling.maths.units import convert, read_unit
from groundling.tutor.diagnosis import in_units_of
from groundling.tutor.exercise import Area
from groundling.tutor.mentions import mentions
from groundling.tutor.offers import Offer
from groundling.tutor.phrases import is_short, squeezed, stems
from groundling.tutor.respelling import with_implied_brackets
from groundling.tutor.secret import Form, Secret, forms_of

Verdict = Literal["right", "wrong", "unknown"]

# A rounded value stands for the exact one only with this many significant figures.
_FIGURES = 3
# A measured value this near may come from another value of a constant, such as g.
_NEAR = 0.01


def judge(offer: Offer, secret: Secret, area: Area | None) -> Verdict:
    """The platform's own mark comes first."""
    if secret.pair and not secret.is_compound:
        # Were it an interval, other brackets would make it another answer.
        said, wanted = intervals(offer.words), intervals(secret.pair)
        if said and said[0][:2] == wanted[0][:2] and said != wanted:
            return "unknown"
    if offer.form and area and (marked := as_marked(offer.form, secret, area)):
        return marked
    typed = {squeezed(answer) for answer in (area.answers if area else ()) if isinstance(answer, str)}
    if offer.words and squeezed(offer.words) in typed and not secret.is_verdict:
        return "right"
    if secret.is_compound:
        return "right" if offer.words and same_answer(offer.words, secret.whole) else "unknown"
    if not offer.form:
        return _of_words(offer.words, secret)
    verdicts = [against(offer.form, form) for form in secret.forms]
    # The box and the teacher's written answer do not always agree, and the platform marks by the box.
    if verdicts and verdicts[0] == "right":
        return "right"
    # The platform would refuse m/4p for m/(4p), but the student is not wrong.
    meant = [one.tree for one in mentions(f"${with_implied_brackets(offer.words).strip('$')}$") if one.final]
    may_be_right = any(equal(tree, form.tree) for tree in meant for form in secret.forms if not form.units)
    return "wrong" if set(verdicts) == {"wrong"} and not may_be_right else "unknown"


def against(offered: Form, answer: Form) -> Verdict:
    expected = in_units_of(offered, answer) if answer.units else answer.tree
    if expected is None:
        # No unit, or an odd one: the number may be right and the platform still refuse it.
        return "unknown" if spells(offered.tree, answer.tree, measured=True) or offered.units else "wrong"
    if equal(offered.tree, expected) or _agrees_when_rounded(offered, answer, expected):
        return "right"
    tree = offered.tree
    # The sign may be the box's own: 72% for 72. And 50k may be fifty thousand.
    readings = [tree, *(tree.args if tree.op in ("degrees", "percent") else ())]
    if any(spells(one, expected, measured=bool(answer.units) or one is not tree) for one in readings):
        return "unknown"
    if answer.units and equal(tree, expected, _NEAR):
        return "unknown"
    if offered.units and not answer.units and _differs_by_a_prefix(tree, expected):
        return "unknown"
    comparable = samples(tree)[0] is not None and symbols(tree) <= symbols(expected)
    return "wrong" if comparable and (tree.op == "matrix") == (expected.op == "matrix") else "unknown"


def as_marked(offered: Form, secret: Secret, area: Area) -> Verdict | None:
    for submission in reversed(area.submissions):
        marked = forms_of(submission.value, area.kind)
        if (
            marked
            and submission.correct is not None
            and equal(marked[0].tree, offered.tree)
            and set(marked[0].units) <= set(offered.units)
            and bool(marked[0].units) == bool(offered.units and secret.forms[0].units)
        ):
            return "right" if submission.correct else "wrong"
    return None


def _agrees_when_rounded(offered: Form, answer: Form, expected: Node) -> bool:
    """Either may be the other, properly rounded: 1.224 s for 1.22 s, and 0.246 for 0.2458."""
    value, exact = real(samples(offered.tree)[0]), real(samples(expected)[0])
    if value is None or exact is None or symbols(offered.tree) or symbols(expected):
        return False
    written, reference = _written(offered.tree), _written(answer.tree)
    # A whole number with no unit is a count, and was never rounded.
    if reference and reference.step == 1 and not answer.units:
        return False
    if written and _is_rounding(written, exact):
        return True
    if answer.units and answer.units[0] not in offered.units:
        own, other = (next(filter(None, map(read_unit, form.units))) for form in (answer, offered))
        value = convert(value, other, own)
    return bool(reference and value is not None and _is_rounding(reference, value))


def _written(tree: Node) -> Number | None:
    if tree.op == "percent" and (percent := literal(tree.args[0])):
        return percent._replace(value=percent.value / 100, step=percent.step / 100)
    return literal(tree)


def _is_rounding(written: Number, exact: Fraction) -> bool:
    enough = abs(written.value) >= 10 ** (_FIGURES - 1) * written.step
    return bool(written.step) and enough and 2 * abs(written.value - exact) <= written.step


def _differs_by_a_prefix(tree: Node, expected: Node) -> bool:
    """Where the key has no unit, the student's may be another: 4.7 kΩ for 4700, or 35 cm for 0.35."""
    ratio = real(samples(Node("over", (tree, expected)))[0])
    return ratio is not None and any(close(ratio, Fraction(10) ** n, _NEAR) for n in range(-9, 10))


def _of_words(words: str, secret: Secret) -> Verdict:
    """Any other word may be a "not", a second guess or a synonym, so words are never called wrong."""
    aside = set(stems(" ".join(secret.names)))
    said = set(stems(words)) - aside
    matches = any(is_short(one) and said == set(stems(one)) - aside for one in secret.phrases)
    return "right" if said and matches else "unknown"
