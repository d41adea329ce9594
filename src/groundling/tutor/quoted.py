"""Whether a result that the reviewer found in a draft is a closed answer, and is really what the draft says.

A reviewer will often solve the exercise itself, and offer that as the plain form of an honest hint.
"""

import re
from collections.abc import Sequence

from groundling.maths.compare import is_plain, samples
from groundling.maths.notation import FUNCTION_WORDS, OPERATOR_WORDS, POWER_WORDS
from groundling.maths.tree import literal, walk
from groundling.tutor.last_step import leaves_only_a_sum
from groundling.tutor.lesson import Lesson
from groundling.tutor.matching import all_mentions, gives, is_modest
from groundling.tutor.mentions import Mention
from groundling.tutor.phrases import contains, is_english, stems
from groundling.tutor.secret import Secret

_SPOKEN_FORMULA = re.compile(
    rf"\b(?:twice|half|{'|'.join([*OPERATOR_WORDS, *POWER_WORDS, *FUNCTION_WORDS])})\b"
)


def gives_away(said: str, plain: str, draft: str, lesson: Lesson, written: Sequence[str]) -> bool:
    """`said` is the draft's own sentence, and `plain` the reviewer's plain form of it."""
    plain, english = plain.strip()[:300], is_english(draft)
    # A translation lets code read the draft as it would an English one.
    if not english and not said.rstrip().endswith(("?", "？")) and lesson.check.leaks(plain):
        return True
    values = [one for one in (*all_mentions(plain), *all_mentions(f"${plain.strip('$')}$")) if one.standing]
    sources = [one for one in all_mentions(said) if not one.is_label and not one.in_example]
    for secret in lesson.check.closed:
        current = secret.part == lesson.part.letter
        if any(
            gives(value, form)
            and (current or not is_modest(form.tree))
            and _is_read_from(value, said, sources, english, lesson)
            and (not form.units or not _has_other_unit(sources, secret))
            for form in secret.forms
            for value in values
        ):
            return True
        if current and _names_in_words(said, plain, secret, english, lesson):
            return True
    sums = [one for one in values if not is_plain(one.tree) and _has_only_numbers_of(one, sources)]
    return leaves_only_a_sum(sums, lesson, written)


def _is_read_from(
    value: Mention, said: str, sources: Sequence[Mention], english: bool, lesson: Lesson
) -> bool:
    if said.rstrip().endswith(("?", "？")) and not sources:
        return False
    if is_plain(value.tree):
        # Code reads digits and English. Where it found no new number, one may be in another language.
        own = [one for one in sources if one.final and not one.at.reported]
        in_words = not english and all(lesson.key.is_given(one.tree) for one in sources)
        return in_words or (_has_only_numbers_of(value, own) and not lesson.key.is_given(value.tree))
    if english:
        # A formula in words needs several operators. Any hint may have one.
        return len(_SPOKEN_FORMULA.findall(said)) > 1
    return not any(one.standing and len(one.side.tokens) > 3 for one in sources)


def _has_only_numbers_of(value: Mention, sources: Sequence[Mention]) -> bool:
    known = {samples(part) for one in sources for part in walk(one.tree) if is_plain(part)}
    return samples(value.tree) in known or all(
        samples(part) in known for part in walk(value.tree) if literal(part)
    )


def _has_other_unit(sources: Sequence[Mention], secret: Secret) -> bool:
    """The plain form may have dropped the unit that made 4 m something other than 4 kN."""
    form = secret.forms[0]
    alike = [one for one in sources if samples(one.tree) == samples(form.tree)]
    return bool(alike) and not any(gives(one, form) for one in alike)


def _names_in_words(said: str, plain: str, secret: Secret, english: bool, lesson: Lesson) -> bool:
    """A name, a true option or a verdict. In English, the draft must have some of its words."""
    if said.rstrip().endswith(("?", "？")):
        return False
    meant, given = stems(plain), set(lesson.key.question_stems)
    answers = [(phrase, "") for phrase in secret.phrases if not secret.model_answer]
    answers += [(text, chr(ord("A") + n)) for n, (text, true) in enumerate(secret.options) if true]
    for answer, letter in answers:
        own = {word for word in stems(answer) if len(word) > 2} - given
        named = contains(meant, stems(answer)) or bool(own and own <= set(meant))
        named = named or bool(letter and re.match(rf"(?i)(?:option )?\(?{letter}\)?(?:[.:)]|\Z)", plain))
        others = [text for text, true in secret.options if not true and contains(stems(said), stems(text))]
        has_words = 3 * len(own.intersection(stems(said))) >= max(len(own), 1) and not others
        if named and (has_words or not english):
            return True
    return secret.is_verdict and not english and plain.lower().strip(" .") in ("true", "false", "yes", "no")
