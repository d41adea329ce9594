"""What a model is asked about a student's message, and when. Code verifies each thing that it says."""

import re
from typing import Literal

from pydantic import BaseModel

from groundling.files import wording
from groundling.maths.compare import equal
from groundling.text import as_data, paragraphs
from groundling.tutor import briefing
from groundling.tutor.answers import AnswerKey
from groundling.tutor.exercise import Exercise, Part
from groundling.tutor.mentions import Mention, mentions
from groundling.tutor.phrases import contains, is_english, is_short, stems
from groundling.tutor.secret import Secret

GUIDE = wording(__file__)["understand"]
# A question or a plea is short. Anything longer may be a proof, a program or an essay.
_PLEA_WORDS, _PLEA_LINES = 25, 2
_BARE_VALUE_WORDS = 6
_HEADING = re.compile(r"\W*[^\W\d]+ (\d+):\s")


class Shown(BaseModel):
    """What a student's message shows."""

    gives: Literal["final", "step", "practice", "nothing"]
    quote: str = ""
    part: str = ""
    wrong: str = ""
    expected: str = ""


def may_hold_working(message: str, secrets: list[Secret], key: AnswerKey) -> bool:
    words = len(message.split())
    if "=" in message or len(message.strip().splitlines()) > _PLEA_LINES:
        return True
    answers = [form.tree for secret in secrets for form in secret.forms]
    # Where the answer is a value, and code can read the language, it would see one in the longest message.
    sees_values = answers and is_english(message) and not any(secret.model_answer for secret in secrets)
    if words > _PLEA_WORDS and not (sees_values or message.rstrip().endswith("?")):
        return True
    phrases = (phrase for secret in secrets for phrase in secret.phrases if is_short(phrase))
    if any(contains(stems(message), stems(phrase)) for phrase in phrases):
        return True
    # A longer question may speak of the values that the exercise gives, or have a number in its heading.
    return any(
        words <= _BARE_VALUE_WORDS
        or not (key.is_given(one.tree) or _is_in_heading(one))
        or any(equal(one.tree, answer) for answer in answers)
        for one in mentions(message)
        if not one.is_label
        and (words > _PLEA_WORDS or re.search(r"[\d^/+*\\]", message[one.at.start : one.at.end]))
    )


def _is_in_heading(mention: Mention) -> bool:
    """As in "Attempt 2: …", in any language."""
    return bool((heading := _HEADING.match(mention.at.text)) and heading.end(1) == mention.at.end)


def facts(exercise: Exercise, part: Part) -> str:
    """This call's answer never reaches the student, so it may see the solution."""
    solution = paragraphs(*(part.solution or part.tutorial), briefing.answers(part, part.areas, whole=True))
    return paragraphs(
        as_data("exercise", paragraphs(*briefing.overview(exercise))),
        as_data(f"current part, {part.letter}", briefing.task(part)),
        solution and as_data("teacher's solution", solution),
    )
