"""What the drafting model tells code beside its reply, in comments that never reach the student."""

import re

from groundling.files import wording
from groundling.maths.tree import Node
from groundling.tutor.lesson import Lesson
from groundling.tutor.side_questions import calculated

# One that is still being written is matched too, so that no part of it streams.
NOTE = re.compile(r"[ \t]*<!--\s*(?P<kind>stuck|part|practice)\b:?(?P<text>.*?)(?:-->|\Z)", re.DOTALL)
_LONGEST_CALCULATION = 200


def act_on_notes(draft: str, lesson: Lesson) -> str:
    """Returns the calculation that answers the practice question that the draft sets, if code can do it."""
    notes = {found["kind"]: found["text"].strip() for found in NOTE.finditer(draft)}
    if part := lesson.exercise.part(notes.get("part", "").strip("()").lower()):
        lesson.move_to(part)
    if "stuck" in notes:
        lesson.note_stuck()
    calculation = notes.get("practice", "")
    return calculation if 0 < len(calculation) <= _LONGEST_CALCULATION and calculated(calculation) else ""


def objection_to_practice(calculation: str, lesson: Lesson) -> str | None:
    """A practice question with the exercise's own result would give that away as it was marked."""
    answers: list[Node] = [form.tree for secret in lesson.check.closed for form in secret.forms[:1]]
    if calculation and any(map(calculated(calculation).is_answered_by, answers)):
        return str(wording(__file__)["prompt"]["same_result"])
    return None
