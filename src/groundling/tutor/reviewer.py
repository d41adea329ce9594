"""The model's review of a draft. The reviewer quotes; code finds the quotation, and compares it with the key.

Where an answer is a value, the reviewer is not shown it: a small model that has seen one finds it everywhere.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from types import GenericAlias
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from groundling.engine.skill import Review
from groundling.files import wording
from groundling.markdown import sentences
from groundling.maths.place import plain_prose
from groundling.text import as_data, clip, fit, one_line, paragraphs, size
from groundling.tutor.lesson import Lesson
from groundling.tutor.mentions import mentions
from groundling.tutor.phrases import is_english, stems
from groundling.tutor.programs import code_in, own_lines
from groundling.tutor.quoted import gives_away
from groundling.tutor.secret import Secret

WORDING = wording(__file__)
_OBJECTIONS, _ASKS = WORDING["objections"], WORDING["review"]
_MAX_QUESTION, _MAX_NOTES, _MAX_ANSWER = 600, 700, 900
# Of a quotation, the share that must be in the text. Models tidy what they copy.
_FAITHFUL = 0.85


Kind = Literal["result", "answer", "step", "contradiction"]


class Finding(BaseModel):
    kind: Kind
    quote: str
    plain: str


def review(lesson: Lesson) -> Review[Any] | None:
    """None where nothing is kept back."""
    closed = lesson.check.closed
    model_answer = paragraphs(*(secret.model_answer for secret in lesson.closed_here))
    notes = "" if model_answer or not closed else _notes(lesson)
    wanted: dict[Kind, object] = {
        "result": any(not secret.model_answer for secret in closed),
        "answer": model_answer,
        "step": lesson.only_clarifies or (lesson.is_capped and not lesson.is_solved),
        "contradiction": notes or model_answer,
    }
    asks = tuple(kind for kind, is_wanted in wanted.items() if is_wanted)
    if not asks:
        return None
    shown = {
        "question": clip(_question(lesson), _MAX_QUESTION) if closed else "",
        "hints": one_line(" ".join(lesson.ladder))[:_MAX_NOTES] if wanted["step"] else "",
        "notes": clip(model_answer, _MAX_ANSWER) or notes,
    }

    def case(draft: str, room: int) -> str:
        # The draft is never cut, since what was cut would go out unread.
        texts = zip(shown, fit(list(shown.values()), max(room - size(draft), 0)), strict=True)
        context = (as_data(name, text) for name, text in texts if text)
        return paragraphs(*context, as_data("reply", draft), _ASKS["judge" if model_answer else "extract"])

    def judge(draft: str, findings: Any) -> str | None:
        objections = (_objection(one, draft, shown["notes"], lesson) for one in findings.found)
        return next(filter(None, objections), None)

    instructions = "\n".join(_ASKS[name] for name in ("task", *asks))
    return Review("tutor", instructions, _findings(asks), case, judge)


def _objection(finding: Finding, draft: str, notes: str, lesson: Lesson) -> str | None:
    said = quoted(finding.quote, draft)
    claim = _states(said)
    match finding.kind:
        case "result" if said and gives_away(said, finding.plain, draft, lesson, lesson.written):
            reason = "leak"
        case "answer" if claim and _could_be_the_answer(draft, lesson.closed_here, lesson.written):
            reason = "whole_answer"
        case "step" if said and not quoted(said, " ".join([_question(lesson), *lesson.ladder])):
            reason = "beyond_cap"
        case "contradiction" if _may_conflict(claim, quoted(finding.plain, notes)):
            reason = "contradicts"
        case _:
            return None
    return str(_OBJECTIONS[reason].format(claim=as_data("claim", clip(claim, 300))))


def quoted(quotation: str, text: str) -> str:
    """The sentences of the text that hold the quotation, or nothing if it is not there."""
    wanted, pieces = _letters(quotation), sentences(text)
    whole = "".join(map(_letters, pieces))
    if not wanted:
        return ""
    start = whole.find(wanted)
    end = start + len(wanted)
    if start < 0:
        blocks = SequenceMatcher(None, whole, wanted, autojunk=False).get_matching_blocks()
        runs = [block for block in blocks if block.size > 2]
        if sum(run.size for run in runs) < _FAITHFUL * len(wanted):
            return ""
        start, end = runs[0].a, runs[-1].a + runs[-1].size
    found, at = "", 0
    for piece in pieces:
        length = len(_letters(piece))
        found += piece if at < end and at + length > start else ""
        at += length
    return found.strip()


@cache
def _findings(asks: tuple[Kind, ...]) -> type[BaseModel]:
    """A list, since an empty one takes the fewest tokens to write, and most drafts are sound."""
    kinds: Any = Literal[asks]
    asked = create_model("Finding", __base__=Finding, kind=(kinds, ...))
    found: Any = GenericAlias(list, asked)
    return create_model("Findings", found=(found, Field(json_schema_extra={"maxItems": len(asks)})))


def _question(lesson: Lesson) -> str:
    question = paragraphs(lesson.exercise.content, lesson.part.content)
    options = [text for secret in lesson.closed_here for text, _ in secret.options]
    return paragraphs(question, "\n".join(text for text in options if text not in question))


def _notes(lesson: Lesson) -> str:
    """The teacher's steps, cut short of the result. A hint is about the early ones, so those are kept."""
    return one_line(" ".join(lesson.ladder))[:_MAX_NOTES]


def _letters(text: str) -> str:
    """What stays the same when a quotation loses its markup, even to JSON's reading of a backslash."""
    return re.sub(r"[\W_]", "", plain_prose(re.sub(r"[\\\t\f\b][a-zA-Z]+", "", text)))


def _states(text: str) -> str:
    """The text without its questions."""
    return "".join(one for one in sentences(text) if not one.rstrip(" \n*").endswith(("?", "？")))


def _could_be_the_answer(draft: str, secrets: Sequence[Secret], written: Sequence[str]) -> bool:
    """Questions and the student's own lines answer nothing, and a few words are no proof or program."""
    answer = paragraphs(*(secret.model_answer for secret in secrets))
    if any(secret.program for secret in secrets) and (code := code_in(draft)):
        return size("".join(own_lines(code, written))) > size(answer) / 5
    return size("".join(own_lines(_states(draft), written))) > min(size(answer) / 3, 120)


def _may_conflict(claim: str, teachers: str) -> bool:
    """Whether they are two different statements about one thing, and the first is the tutor's own."""
    if not (claim and teachers) or any(one.at.disowned or one.in_example for one in mentions(claim)):
        return False
    said, taught = set(stems(claim)), set(stems(teachers))
    same_subject = not is_english(claim) or any(len(word) > 2 for word in said & taught)
    return same_subject and _letters(claim) not in _letters(teachers)
