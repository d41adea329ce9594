"""The model's review of what a draft says about the student's answer. Code knows what it may say.

It is a call of its own: asked for this among other findings, a small model files praise as a result.
"""

from typing import Literal

from pydantic import BaseModel

from groundling.engine.skill import Review
from groundling.files import wording
from groundling.text import as_data, paragraphs
from groundling.tutor.lesson import Lesson
from groundling.tutor.review import forbidden_verdict

WORDING = wording(__file__)
_OBJECTIONS, _ASKS = WORDING["objections"], WORDING["verdict_review"]


class Verdict(BaseModel):
    verdict: Literal["right", "wrong", "none"]


def verdict_review(lesson: Lesson) -> Review[Verdict] | None:
    """None where no verdict is at stake."""
    if lesson.only_clarifies:
        reasons = {"right": "marks", "wrong": "marks"}
    elif forbidden := forbidden_verdict(lesson):
        reasons = {forbidden: "confirms" if forbidden == "right" else "denies"}
    else:
        return None

    def case(draft: str, _room: int) -> str:
        # The reviewer is not shown the exercise, so that it cannot give a verdict of its own.
        return paragraphs(as_data("reply", draft), _ASKS["question"])

    def judge(_draft: str, read: Verdict) -> str | None:
        return _OBJECTIONS[reasons[read.verdict]] if read.verdict in reasons else None

    return Review("verdict", _ASKS["task"], Verdict, case, judge)
