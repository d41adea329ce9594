"""A stand-in for the platform: it shows an exercise, marks a submission, and records the progress."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from groundling.errors import RequestError
from groundling.maths.parse import read
from groundling.maths.tree import MathError, symbols
from groundling.mued.request import cleaned, read_request
from groundling.text import one_line
from groundling.tutor.answers import answer_key
from groundling.tutor.exercise import Area, Exercise, Part, Submission
from groundling.tutor.marking import Verdict, judge
from groundling.tutor.offers import Offer
from groundling.tutor.phrases import stems
from groundling.tutor.reading import in_order, read_exercise
from groundling.tutor.rules import Rule, correct_keys, rule_for
from groundling.tutor.secret import Form, Secret, forms_of
from groundling.web.body import validated

# The "t =" of "t = 1.22 s".
_NAMED = re.compile(r"\A[^=<>]{1,30}=(?=[^=]+\Z)")


class _Move(BaseModel):
    request: dict[str, Any]
    # The letter of the part to open.
    part: str | None = None
    # A box of that part, from 0, and what was typed into it or which options were ticked.
    box: int | None = Field(None, ge=0)
    value: str | list[int] = Field("", max_length=500)


def practise(body: Any, rules: Sequence[Rule] = ()) -> dict[str, Any]:
    """The request as the platform would now send it, less its messages, and the exercise to show."""
    move = validated(_Move, cleaned(body))
    asked = read_request({**move.request, "messages": [{"role": "USER", "content": ""}]})
    if not (exercise := read_exercise(asked)):
        raise RequestError("this request holds no exercise: expected context.question or context.task")
    # The request goes on holding the platform's own keys, since the next assistant may have other rules.
    keys = {name: area.answers for part in exercise.parts for name, area in part.boxes}
    correct_keys(exercise, rule_for(rules, asked))
    part = exercise.part(move.part or "") or exercise.on_screen
    unmarked = None
    if move.box is not None:
        if move.box >= len(part.areas):
            raise RequestError("this part has no such box", field="box")
        unmarked = _submit(exercise, part, move.box, move.value)

    context = asked.context.model_dump(by_alias=True, exclude_defaults=True, exclude={"summary", "part_id"})
    context.pop("task", None)
    if question := asked.context.question:
        context["question"]["parts"] = [
            one.model_dump(by_alias=True, exclude_defaults=True) | {"position": position}
            for position, one in enumerate(in_order(question.parts))
        ]
    progress = {
        "currentPart": {"position": exercise.parts.index(part)},
        "parts": [
            {"position": n, "responseAreas": [_progress(area, keys[name]) for name, area in one.boxes]}
            for n, one in enumerate(exercise.parts)
        ],
    }
    user = asked.user.model_dump(by_alias=True, exclude_defaults=True) | {"taskProgress": progress}
    sent = {"user": user, "context": context}
    return {"request": sent, "exercise": _shown(exercise, part), "unmarked": unmarked}


def _submit(exercise: Exercise, part: Part, box: int, given: str | list[int]) -> str | None:
    """Record an attempt, or say why it is none: `empty`, or `unknown` where it cannot be judged."""
    area = part.areas[box]
    value: Any = given
    if isinstance(given, list):
        if not area.options:
            raise RequestError("should be text, since this box has no options", field="value")
        ticked = [n in given for n in range(len(area.options))]
        if not any(ticked):
            return "empty"
        value = [
            f"[{str(tick).lower()}] {text}" for tick, (text, _) in zip(ticked, area.options, strict=True)
        ]
        correct = ticked == [true for _, true in area.options]
    elif not given.strip():
        return "empty"
    else:
        secret = next(one for one in answer_key(exercise).secrets if one.name == f"{part.letter}{box + 1}")
        if "=" not in "".join(map(str, area.answers)):
            value = _NAMED.sub("", given).strip()
        if (verdict := _mark(value, area, secret)) == "unknown":
            return verdict
        correct = verdict == "right"
    area.submissions.append(Submission(value, "Correct" if correct else "Incorrect", correct))
    area.wrong_count += not correct
    return None


def _mark(given: str, area: Area, secret: Secret) -> Verdict:
    if _is_listed(given, area):
        return "right"
    if secret.is_verdict:
        keys = {str(answer).casefold() for answer in area.answers}
        return "wrong" if keys | {one_line(given).casefold()} == {"true", "false"} else "unknown"
    if secret.forms and secret.forms[0].tree.op == "matrix" and not re.search(r"[\[\\]", given):
        given = f"[{given.strip('() ')}]"
    forms = forms_of(given, area.kind)
    if forms and not (secret.is_compound or secret.whole or _is_read_whole(given, forms[0], secret)):
        return "unknown"
    verdict = judge(Offer(forms[0] if forms else None, given), secret, None)
    # A text box is marked by its words, so one that shares none with the key is wrong.
    if verdict == "unknown" and area.kind == "TEXT" and not (secret.forms or secret.model_answer):
        said, keys = set(stems(given)), set(stems(" ".join(secret.phrases)))
        return "wrong" if said and keys and not said & keys else "unknown"
    return verdict


def _is_read_whole(given: str, form: Form, secret: Secret) -> bool:
    """A value that was picked out of a longer text says nothing of the rest."""
    if form.units:
        return not re.search(r"\d", given.partition(form.units[0])[2])
    try:
        tree = read(given.strip("$ "))
    except MathError:
        return False
    # In "12/9.8 s", the unit has been taken for a variable.
    return not (symbols(tree) and any(key.units for key in secret.forms))


def _is_listed(given: str, area: Area) -> bool:
    return one_line(given).casefold() in (one_line(str(answer)).casefold() for answer in area.answers)


def _progress(area: Area, keys: list[Any]) -> dict[str, Any]:
    answer = keys[-1] if keys else None
    attempts = [
        {"submission": one.value, "feedback": one.feedback, "grade": one.correct, "answer": answer}
        for one in area.submissions
    ]
    return {"responseType": area.kind, "wrongSubmissions": area.wrong_count, "submissions": attempts}


def _shown(exercise: Exercise, part: Part) -> dict[str, Any]:
    return {
        "title": exercise.title,
        "course": exercise.course,
        "content": exercise.content,
        "letters": [one.letter for one in exercise.parts],
        "letter": part.letter,
        "part": part.content,
        "boxes": [
            {
                "label": area.label,
                "options": [text for text, _ in area.options],
                "submissions": [
                    {"value": _worded(one.value), "correct": one.correct} for one in area.submissions[-3:]
                ],
                "answer": _worded(area.answers[0]) if area.answers else "",
            }
            for area in part.areas
        ],
        "answer": part.answer_content,
        "tutorial": part.tutorial,
        "solution": part.solution,
    }


def _worded(value: Any) -> str:
    options = Area(answers=[value]).options
    if options:
        return "; ".join(text for text, true in options if true)
    return f"[{', '.join(map(_worded, value))}]" if isinstance(value, list) else str(value)
