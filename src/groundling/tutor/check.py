"""The answer check: whether a text gives away an answer that is still closed, or announces a wrong one."""

import re
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from typing import Literal

from groundling.engine.filter import split_at
from groundling.markdown import sentences
from groundling.maths.compare import equal, is_plain, is_worked_out
from groundling.maths.place import plain_prose
from groundling.maths.tree import Node, literal, symbols
from groundling.stemming import stem
from groundling.tutor.answers import AnswerKey
from groundling.tutor.asked import is_bound_on, is_said_of
from groundling.tutor.choices import asserts, gives_verdict, option_disclosure
from groundling.tutor.matching import (
    ROUNDED,
    all_mentions,
    far_apart,
    gives,
    gives_whole,
    in_mixed_units,
    is_modest,
    unit_amount,
)
from groundling.tutor.mentions import ANNOUNCES, Mention, mentions
from groundling.tutor.phrases import contains, covers, echoes, is_short, squeezed, stems
from groundling.tutor.pieces import in_pieces
from groundling.tutor.programs import gives_program
from groundling.tutor.secret import Form, Secret

# `stated` as the result, or only `mentioned`. Either stops a draft; only the first opens an answer.
Disclosure = Literal["stated", "mentioned"]

# Far longer than any hint. A longer text is stopped unread, which bounds the time.
_MAX_TEXT = 16_000
_KEPT_VERDICTS = 256
_SETS_A_TASK = re.compile(r"[=?]|\b(?:work|calculat|comput|evaluat|simplif|add)")
_ARITHMETIC = ("add", "sub", "mul", "dot", "over", "div")


class AnswerCheck:
    def __init__(self, key: AnswerKey, part: str, open_names: Collection[str] = ()) -> None:
        self._key = key
        self._part = part
        # Options that the student has just asked about may be discussed.
        self.raised: set[int] = set()
        # The student's own messages, whose lines of code may be quoted back.
        self.written: Sequence[str] = ()
        # A value that is open in one box is open in all.
        shown = [secret.forms[0].tree for secret in key.secrets if secret.name in open_names and secret.forms]
        self.closed = [
            secret
            for secret in key.secrets
            if secret.name not in open_names
            and not (secret.forms and any(equal(secret.forms[0].tree, t) for t in shown))
        ]

    def leaks(self, text: str) -> bool:
        if len(text) > _MAX_TEXT:
            return bool(self.closed)
        if any(secret.program for secret in self.closed):
            return self._leaks(text)
        # The filter asks about the same texts turn after turn, such as the summary and the trace's names.
        # A whole hash, since two texts that shared a short one would share a verdict.
        digest = sha256(text.encode(errors="surrogatepass")).digest()
        known, case = self._key.verdicts, (digest, self._part, tuple(self.closed), frozenset(self.raised))
        if (verdict := known.get(case)) is None:
            if len(known) >= _KEPT_VERDICTS:
                known.clear()
            verdict = known[case] = self._leaks(text)
        return verdict

    def _leaks(self, text: str) -> bool:
        own = self._without_public(text)
        return any(any(self._disclosures(own, secret)) for secret in self.closed)

    def _without_public(self, text: str) -> str:
        return "".join(split_at(self._key.public, text)[::2])

    def discloses(self, text: str, secret: Secret) -> bool:
        return any(self._disclosures(self._without_public(text), secret))

    def stated(self, text: str, secret: Secret) -> bool:
        return "stated" in self._disclosures(self._without_public(text), secret)

    def announces_wrong(self, text: str) -> bool:
        """Whether the text gives a final answer to the current part that is no answer of this exercise."""
        here = [secret for secret in self._key.secrets if secret.part == self._part and secret.forms]
        forms = [form for secret in self._key.secrets for form in secret.forms]
        for mention in mentions(text[:_MAX_TEXT]) if here else ():
            tree = mention.tree
            may_be_claimed = mention.final and (
                any(self._names_target(mention, secret) for secret in here) or mention.announced_as_final
            )
            if not (may_be_claimed and is_worked_out(tree)):
                continue
            if not (mention.side.complete or mention.at.after.startswith((" - ", " – "))):
                continue
            alike = [secret for secret in here if any(_same_kind(tree, form.tree) for form in secret.forms)]
            named = any(self._names_target(mention, secret) for secret in alike) and not self._is_everyday(
                tree
            )
            claimed = named or (alike and mention.announced_as_final)
            claimed = claimed and not (mention.around.reported or mention.in_example)
            if claimed and not any(equal(tree, form.tree) or gives(mention, form) for form in forms):
                return True
        return False

    def _disclosures(self, text: str, secret: Secret) -> Iterator[str | None]:
        given = self._key.question_stems
        if secret.options:
            yield option_disclosure(text, secret.options, given, self.raised)
        if secret.is_verdict and gives_verdict(text, given, current=secret.part == self._part):
            yield "stated"
        if any(_announces_verbatim(text, answer) for answer in secret.verbatim):
            yield "mentioned"
        if secret.program:
            yield "mentioned" if gives_program(text, secret.model_answer, self.written) else None
        elif secret.model_answer and covers(text, secret.model_answer, given):
            yield "mentioned"
        if secret.whole and gives_whole(text, secret.whole, self._key):
            yield "mentioned"
        for phrase in secret.phrases:
            if is_short(phrase) and _announces_phrase(text, phrase):
                yield "stated"
            elif echoes(text, phrase, given) or (is_short(phrase) and asserts(text, phrase)):
                yield "mentioned"
            elif is_short(phrase) and " " in phrase.strip() and _announces_phrase(text, phrase.split()[-1]):
                # "The answer is Newton."
                yield "mentioned"
            elif is_short(phrase) and _has_own_words(text, phrase, given):
                yield "mentioned"
        if secret.forms:
            found = all_mentions(text)
            for form in secret.forms:
                near = [mention for mention in found if not far_apart(mention, form)]
                # In another unit, the same amount may be any number.
                candidates = found if form.units else near
                yield from (self._judge(one, form, secret) for one in candidates if gives(one, form))
                if any(_only_disguises(mention, form) for mention in near):
                    yield "mentioned"
                if form.units and in_mixed_units(found, form):
                    yield "mentioned"
                if in_pieces(text, form.tree) and not self._key.is_given(form.tree):
                    yield "mentioned"

    def _judge(self, mention: Mention, form: Form, secret: Secret) -> Disclosure | None:
        """The more often a value turns up in honest help, the more plainly it must be given to count."""
        tree = mention.tree
        restates_question = (
            tree in self._key.given and tree != form.tree and not self._key.is_given(form.tree)
        )
        if (restates_question and not _is_decimal_literal(tree)) or mention.is_label:
            return None
        # An example may come to a common value, or near to the answer, by chance.
        if mention.in_example and (
            secret.part != self._part
            or is_modest(tree)
            or not (form.units or equal(tree, form.tree, ROUNDED))
        ):
            return None
        standing = mention.standing or bool(form.units and unit_amount(mention, form) is not None)
        if mention.announced or (
            standing and self._names_target(mention, secret) and not mention.around.reported
        ):
            return "stated"
        current = secret.part == self._part
        # Each part may have its own x, but "the rank" is plain wherever it is said.
        names = [name for name in secret.names if current or len(name) > 1]
        bounds = current and secret.bounded and is_bound_on(mention, secret.bounded)
        if (bounds or is_said_of(mention, names)) and not mention.around.reported:
            return "stated"
        if self._is_everyday(tree) or (
            not current and is_modest(tree) and self._key.is_on_the_way(tree, self._part)
        ):
            about_it = current or re.search(rf"\bpart \(?{secret.part}\b", mention.around.lead)
            result = mention.concluded or _ends_working(mention) or (not current and mention.final)
            return "mentioned" if about_it and result else None
        if standing:
            return "stated" if mention.side.equated or mention.concluded else "mentioned"
        return None if is_modest(tree) else "mentioned"

    def _is_everyday(self, tree: Node) -> bool:
        written = literal(tree)
        small = written and written.value.denominator == 1 and abs(written.value) <= 2
        return bool(small) or tree.op == "symbol" or self._key.is_given(tree)

    @staticmethod
    def _names_target(mention: Mention, secret: Secret) -> bool:
        return any(side.key in secret.targets for side in mention.left)


def _has_own_words(text: str, phrase: str, given: Sequence[str]) -> bool:
    """Whether one sentence has all that a name adds to the question: "ligase", of "DNA ligase"."""
    own = {word for word in stems(phrase) if len(word) > 2}.difference(given)
    return bool(own) and any(own <= set(stems(sentence)) for sentence in sentences(text))


def _only_disguises(mention: Mention, form: Form) -> bool:
    """As in "the answer is 25 + 1", which sets the student nothing to do."""
    if not mention.announced_as_final or is_plain(mention.tree):
        return False
    return equal(mention.tree, form.tree) and not _SETS_A_TASK.search(mention.at.after)


def _is_decimal_literal(tree: Node) -> bool:
    return bool((written := literal(tree)) and written.base == 10)


def _ends_working(mention: Mention) -> bool:
    """The end of a calculation. `sin 0 = 0` only recalls a fact."""
    if not (mention.final and mention.side.equated):
        return False
    return not mention.left or any(
        side.tree is None or (side.tree.op in _ARITHMETIC and not symbols(side.tree)) for side in mention.left
    )


def _same_kind(tree: Node, answer: Node) -> bool:
    if "matrix" in (tree.op, answer.op):
        return tree.op == answer.op
    return is_plain(tree) or (not is_plain(answer) and symbols(tree) <= symbols(answer))


def _announces_verbatim(text: str, answer: str) -> bool:
    if answer not in squeezed(text):
        return False
    starts = (found.start() for found in re.finditer(re.escape(answer[0]), text))
    return any(
        ANNOUNCES.search(text[max(start - 120, 0) : start].lower().rstrip("$`*"))
        and re.match(rf"{re.escape(answer)}(?:[.,;!*]|\Z)", squeezed(text[start:].partition("\n\n")[0]))
        for start in starts
    )


def _announces_phrase(text: str, phrase: str) -> bool:
    prose = plain_prose(text)
    if not stems(phrase):
        # Blood group A, or the symbol In: elsewhere these are words of no weight.
        places = re.finditer(rf"\b{re.escape(phrase.lower())}\b(?! \w)", prose)
        return any(ANNOUNCES.search(prose[max(at.start() - 120, 0) : at.start()]) for at in places)
    first = stems(phrase)[0]
    starts = (word.start() for word in re.finditer(r"[^\W_]+", prose) if stem(word[0]) == first)
    return stems(text) == stems(phrase) or any(
        ANNOUNCES.search(re.sub(r"\b(?:an?|the|it|that it) \Z", "", prose[max(start - 120, 0) : start]))
        and contains(stems(prose[start : start + len(phrase) + 20]), stems(phrase))
        for start in starts
    )
