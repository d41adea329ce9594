"""The value that a student's message puts forward, as far as code can read it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from groundling.maths.compare import equal, is_plain, is_worked_out, samples, with_constants_of
from groundling.maths.compound import intervals, same_answer, with_each_sign
from groundling.maths.letters import tokenise
from groundling.maths.notation import SHORT_WORDS
from groundling.maths.parse import read
from groundling.maths.scan import Side, chains
from groundling.maths.tree import MathError, Node, as_typed, literal, symbols, terms
from groundling.tutor.answers import AnswerKey
from groundling.tutor.asked import is_said_of
from groundling.tutor.mentions import Mention, mentions
from groundling.tutor.secret import Form, Secret

_CUE = r"\b(?:is it|is that|it'?s|it is|(?:it|that) (?:be|equals?|comes? to)|got|get|guess|maybe|think|"
_CUE += r"(?:could|might)(?: also)? be|(?:what|how) about|answer(?: is| be| was|:)?|submitted|put|entered)"
_OFFERS = re.compile(
    rf"{_CUE}(?:\s+(?:just|about|around|roughly|approximately|equal to|maybe|then))*[\s:=]*\Z"
)
_ASKS_IF_RIGHT = re.compile(r"(?: \w+)?,? (?:is (?:that|this|it) |the )?(?:right|correct|answer)\b")
# A unit, a label, or a word such as "or". Any other word makes a sentence of the values.
_UNIT_OR_LABEL = rf"(?!(?:{'|'.join(sorted(SHORT_WORDS))})\b)\w{{1,3}}"
_JOINS_GUESSES = re.compile(rf"(?:[\s,;/?]|\b(?:or|and|maybe|to|perhaps|is it)\b|\b{_UNIT_OR_LABEL}\b)*")
_COMPARED_BEFORE = re.compile(r"(?:[^-=\n][<>≤≥]=?|\\[lg](?:eq?|t)) *\Z")
_COMPARED_AFTER = re.compile(r" *(?:[<>≤≥]|\\[lg](?:eq?|t)\b)")
_NUMBERED_CONSTANT = re.compile(r"(?<![A-Za-z])([CcKkA])(\d)(?![\d.])")
_TEXT_OFFER = re.compile(
    rf"{_CUE}\s+(?P<words>[^,;/]{{1,60}}?|[^;]{{1,60}} or [^,;]{{1,30}}?)[\s?.!]*\Z", re.IGNORECASE
)
_CUED_INEQUALITY = re.compile(rf"(?:\A|{_CUE}) ?\S* ?[<>≤≥]", re.IGNORECASE)
_PERCENT = re.compile(r"per ?cent|%", re.IGNORECASE)
_NEGATED = re.compile(r"(?:\bnot|n't(?: be)?) \Z")
# The only words that may stand round a value in a message that is read whole.
_FRAME = re.compile(
    rf"\s*(?P<cue>(?:so,? )?(?:(?:i|my|the|final|is) ){{0,3}}(?:{_CUE}[\s:]+(?:the )?)+)?(?P<value>.+?)"
    r"(?P<asks>[.,?]? {1,3}(?:is (?:that|this|it) )?(?:right|correct))?[\s.?]{0,9}",
    re.IGNORECASE | re.DOTALL,
)
_BRIEF = 8
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(\d+)(?:,|\{,\})(\d+)(?![,.]?\d)")
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(?:,|\{,\})\d{3}(?!\d)")


@dataclass(frozen=True)
class Offer:
    form: Form | None
    # As it was written.
    words: str = ""
    # Put forward as the final answer. Any other value may be a step, or a reply to the tutor's question.
    explicit: bool = True
    # The message holds nothing but this.
    whole: bool = False
    # It ends some lines of working.
    in_working: bool = False
    # It is the result of a calculation that the student has written out.
    calculated: bool = False
    several: bool = False
    # Where there are several, each of them.
    listed: tuple[Form, ...] = ()
    target: str | None = None


def without_frame(message: str) -> str:
    return frame["value"] if (frame := _FRAME.fullmatch(message)) else ""


def with_decimal_points(message: str) -> str:
    return _DECIMAL_COMMA.sub(r"\1.\2", message)


def may_group_thousands(message: str) -> bool:
    return bool(_THOUSANDS.search(message))


def find_offer(message: str, secrets: Sequence[Secret], key: AnswerKey) -> Offer | None:
    frame = _FRAME.fullmatch(message)
    framed = frame["value"] if frame else ""
    is_put_forward = bool(frame and (frame["cue"] or frame["asks"]))
    answers = [form.tree for secret in secrets for form in secret.forms]
    if not answers:
        said = _TEXT_OFFER.search(message)
        words = framed if is_put_forward and len(framed) <= 60 else said["words"] if said else ""
        wanted = words and any(secret.phrases for secret in secrets)
        return Offer(None, words, several=" or " in words) if wanted else None
    if any(secret.is_compound for secret in secrets) and (compound := _compound(message, secrets)):
        return compound
    if any(secret.bounded for secret in secrets) and _CUED_INEQUALITY.search(message):
        return Offer(None, framed)

    letters = {name for answer in answers for name in symbols(answer)}
    if len(letters) > 1 and all(letter not in " ".join(key.question) for letter in _numbered(message)):
        message, framed = (_NUMBERED_CONSTANT.sub(r"\1_\2", text) for text in (message, framed))
        frame = _FRAME.fullmatch(message)
    if is_put_forward and letters and _is_formula(framed, letters):
        # In prose, the A of "3 + A e^x" would be read as a word.
        message, framed = message.replace(framed, f"${framed}$"), f"${framed}$"
    values = _values(message, symbolic=bool(letters))
    targets = {target for secret in secrets for target in secret.targets}
    names = {name for secret in secrets for name in secret.names}
    # In a longer sentence, "the total" may be the total of anything.
    is_brief = len(message.split()) <= _BRIEF
    named = [
        one
        for one in values
        if one.announced_as_final
        or (one.left and one.chain[0].key in targets)
        or (is_brief and is_said_of(one, names))
    ]
    cued = [one for one in values if one in named or _is_cued(one) or is_said_of(one, names)]
    # Working is judged by where it ends, whatever it passes through.
    is_working = sum(len(chain) > 1 or chain[0].equated for chain in chains(message)) > 1
    has_lines = "\n" in message.strip()
    is_working |= has_lines and len(values) > 1 and values[-1].side.equated
    if is_working:
        # Its last sentence may go on to repeat the question's values: "… = 10 more in 6 minutes".
        values = [
            one
            for one in values
            if one.side.equated or one in cued or _has_own_line(one) or not _is_incidental(one, key)
        ]
    last = cued[-1] if cued and not is_working else values[-1] if values else None
    mostly_values = len(message.split()) <= 3 * len(values)
    if not (last and (cued or is_working or last.side.equated or last.concluded or mostly_values)):
        return Offer(None, framed, explicit=False) if is_put_forward else None
    # A value on its own is a guess too. The results of lines of working are not.
    bare = [one for one in values if not one.side.equated and _has_own_line(one)]
    asked = [one for one in cued if re.match(r"(?: \w+)? ?\?", message[one.at.end :])]
    guesses = {samples(one.tree) for one in (*asked, *bare)}
    ends_working = _has_own_line(last) and any(one.side.equated for one in values)
    if not ends_working and (_is_one_of_several(last, values) or (len(guesses) > 1 and not is_working)):
        if all(secret.is_compound for secret in secrets):
            # The answer itself has several values, and the last line is where they are given.
            return Offer(None, without_frame(message.strip().rpartition("\n")[2]))
        listed = tuple(_form(one, answers, key) for one in values)
        return Offer(None, framed, several=True, listed=listed)
    if not has_lines and not is_working and len({samples(one.tree) for one in cued if not _is_past(one)}) > 1:
        # They may be steps or guesses. Only a model can say which is meant as the answer.
        return Offer(None, framed)

    form, words = _form(last, answers, key), message[last.at.start : last.at.end]
    if _restates_question(last, answers, key) and not is_working:
        return None
    rest = framed.replace(message[last.around.start : last.around.end], "", 1)
    whole = bool(frame) and not re.search(r"\w", re.sub(r"\\[a-z]+", "", rest).replace(_unit(form), "", 1))
    concludes = last in named if is_working else False
    concludes |= "\n" in message[: last.at.start].lstrip() and _has_own_line(last)
    return Offer(
        form,
        framed if whole else words,
        explicit=last.side.complete and (last in named or (whole and is_put_forward) or concludes),
        in_working=is_working or concludes,
        calculated=any(side.tree and not is_worked_out(side.tree) for side in last.left),
        whole=whole,
        target=last.chain[0].key if last.left else None,
    )


def _compound(message: str, secrets: Sequence[Secret]) -> Offer | None:
    """A last line that is all of an answer with several values, or any interval where one is wanted."""
    said = without_frame(message.strip().rpartition("\n")[2])
    wanted = [secret.whole for secret in secrets if secret.is_compound and secret.whole]
    tokens = tokenise(with_each_sign(said)[0]) if wanted else []
    if any(one.kind == "WORD" and (len(one.value) > 3 or one.value == "not") for one in tokens):
        return None
    is_interval = any(intervals(f"${one}$") for one in wanted) and intervals(said)
    return Offer(None, said) if is_interval or any(same_answer(said, one) for one in wanted) else None


def _numbered(message: str) -> list[str]:
    return [found[0] for found in _NUMBERED_CONSTANT.finditer(message)]


def _is_formula(text: str, letters: set[str]) -> bool:
    try:
        return "$" not in text and symbols(read(text)) <= letters
    except MathError:
        return False


def _has_own_line(mention: Mention) -> bool:
    return not (mention.left or mention.around.lead.strip() or re.search(r"\w", mention.at.rest))


def _is_incidental(mention: Mention, key: AnswerKey) -> bool:
    written = literal(mention.tree)
    return key.is_given(mention.tree) or bool(written and written.in_words)


def _unit(form: Form) -> str:
    """Words after a space may be anything, as in "5 for the top"."""
    return next((unit for unit in form.units if " " not in unit), "")


def _form(mention: Mention, answers: Sequence[Node], key: AnswerKey) -> Form:
    tree = as_typed(mention.tree)
    # A box for an angle or a percentage takes the number without its sign.
    signed = tree.op == "degrees" or (tree.op == "percent" and _PERCENT.search(" ".join(key.question)))
    if signed and equal(tree.args[0], answers[0]) and not any(equal(tree, answer) for answer in answers):
        tree = tree.args[0]
    # An arbitrary constant may have any name. A letter that the question uses is not one.
    renamed = with_constants_of(answers[0], tree)
    letters = (name.partition("_")[0] for name in symbols(tree) ^ symbols(renamed))
    if not any(re.search(rf"\b{letter}(?![a-z])", " ".join(key.question)) for letter in letters):
        tree = renamed
    return Form(tree, mention.units)


def _restates_question(mention: Mention, answers: Sequence[Node], key: AnswerKey) -> bool:
    tree, written = mention.tree, literal(mention.tree)
    if tree in key.given and (not is_plain(tree) or (written and written.base != 10)):
        return True
    # Asked to factorise, any rearrangement of the question has the answer's value.
    reshaped = all(len(terms(tree)) != len(terms(answer)) for answer in answers)
    return reshaped and bool(symbols(tree)) and any(equal(tree, given) for given in key.given)


def _values(message: str, symbolic: bool) -> list[Mention]:
    """One for each expression: 35% is not also a guess of 35."""
    by_side: dict[Side, Mention] = {}
    for one in mentions(message):
        if _is_value(one, symbolic) and not one.is_label and not _NEGATED.search(one.around.lead):
            by_side.setdefault(one.side, one)
    return list(by_side.values())


def _is_value(mention: Mention, symbolic: bool) -> bool:
    tree, side = mention.tree, mention.side
    if side is not mention.chain[-1] or not (is_worked_out(tree) or tree.op == "matrix"):
        return False
    text, start = mention.at.text, side.start
    if _COMPARED_BEFORE.search(text[max(start - 8, 0) : start]) or _COMPARED_AFTER.match(text, side.end):
        return False
    if not mention.standing:
        # "12 m/s" reads as a product, with the number at its head.
        has_unit = literal(tree) and mention.at.start == side.start and mention.units
        is_imaginary = side.tree is not None and not symbols(side.tree)
        return bool(has_unit) and not symbolic and not is_imaginary
    is_pronoun = (
        (written := literal(tree)) and written.in_words and written.value == 1 and not _is_cued(mention)
    )
    return not is_pronoun and (symbolic or not symbols(tree)) and (tree.op != "symbol" or _is_cued(mention))


def _is_cued(mention: Mention) -> bool:
    return bool(
        mention.announced or _OFFERS.search(mention.around.before) or _ASKS_IF_RIGHT.match(mention.at.after)
    )


def _is_past(mention: Mention) -> bool:
    """As in "I got 24 before, but now I get 26"."""
    return bool(
        re.search(
            r"\b(?:before|earlier|at first|wrong|but now)\b", mention.around.lead + mention.at.rest[:30]
        )
    )


def _is_one_of_several(last: Mention, values: Sequence[Mention]) -> bool:
    """Whether another value stands right beside it, with only commas, "or" and units between."""
    at = values.index(last)
    for one, other in zip(values[max(at - 1, 0) : at + 1], values[max(at, 1) : at + 2], strict=False):
        between = last.at.text[one.at.end : other.chain[0].start]
        is_next_line = len(other.chain) > 1 and other.chain[0].key != one.chain[0].key
        if (
            len(between) < 30
            and _JOINS_GUESSES.fullmatch(between)
            and not is_next_line
            and not ("\n" in between and not _has_own_line(other))
            and not equal(one.tree, other.tree)
        ):
            return True
    return False
