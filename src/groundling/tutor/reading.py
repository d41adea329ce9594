"""A request's question and the student's progress on it, put together as one `Exercise`."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import Any, TypeVar

from groundling.errors import RequestError
from groundling.mued import exercise as wire
from groundling.mued.request import ChatRequest, cleaned
from groundling.text import clip, digest, paragraphs
from groundling.tutor.exercise import Area, Exercise, Part, Submission
from groundling.tutor.lettered import read_options
from groundling.tutor.platform_text import figures_of, steps_of, text_of

Placed = TypeVar("Placed", bound=wire.Placed)

# Of a part's sections and a box's attempts. Nothing that holds an answer is ever cut.
_MAX = 60
_NO_PART = "_"
_DESCRIBES = ("format", "type", "language", "unit", "units", "id")
_LONGEST_SUBMISSION = 16_000
_ENCODED_AGAIN = re.compile(r'\[{0,2}"|\[\[')
_SAYS_RIGHT = re.compile(
    r"\W*(?:(?:that|this|your answer)(?: is|'s) )?(?:correct|right|well done)(?: answer)?"
    r" *(?:$|[^\w ])(?!.*\b(?:but|although|except|however)\b)",
    re.IGNORECASE | re.DOTALL,
)
_MINUTES_IN = {"min": 1, "hour": 60, "day": 1_440}
_DURATION = re.compile(rf"(?<![\d.])(\d{{1,4}}) ?({'|'.join(_MINUTES_IN)})", re.IGNORECASE | re.ASCII)
_SAYS_WRONG = re.compile(r"\b(?:incorrect|wrong|not (?:quite|correct|right)|try again)\b", re.IGNORECASE)


def read_exercise(request: ChatRequest) -> Exercise | None:
    context, progress = request.context, request.user.task_progress
    strays = [Area(answers=_answers([wire.ResponseArea(answer=one)])) for one in context.stray_answers]
    question = context.question or wire.Question()
    content, title = text_of(question.content), text_of(question.title)
    sources: Sequence[wire.Part] = in_order(question.parts) or [question.model_copy(update={"content": ""})]
    parts = [_part(_letter(n), source) for n, source in enumerate(sources)]
    if not (question.parts or content or title or parts[0].areas or parts[0].answer_content or strays):
        return None

    # An answer that belongs to no part in particular is kept back all the same.
    unplaced = _part(_NO_PART, question) if question.parts else Part(_NO_PART)
    unplaced.areas += strays
    current = progress.current_part
    if current.part_id is None:
        current = current.model_copy(update={"part_id": context.part_id})
    on_screen = _place(current, sources, default=0 if len(parts) == 1 else None)
    in_step = len(progress.parts) == len(parts)
    places = [_place(one, sources, default=n if in_step else None) for n, one in enumerate(progress.parts)]
    for entry, place in zip([*progress.parts, current], [*places, on_screen], strict=True):
        if place is None:
            unplaced.areas += [_unplaced(area) for area in entry.areas]
        else:
            unplaced.areas += _add_progress(parts[place], sources[place], entry)
    for part in parts:
        for area in part.areas:
            read_options(area, part.content, content)
    solved_by = parts[on_screen or 0]
    if solution := text_of(context.reference_solution):
        solved_by = unplaced if solved_by.answer_content else solved_by
        solved_by.answer_content = paragraphs(solved_by.answer_content, solution)

    identity = question.question_id or [content, *(part.content for part in parts)]
    return Exercise(
        key=digest(f"{title}{identity}{[area.label for part in parts for area in part.areas]}"),
        title=title,
        course=", ".join(filter(None, (text_of(one.title) for one in (context.module, context.set) if one))),
        content=content,
        figures=figures_of(question.content),
        guidance=text_of(question.guidance),
        parts=parts,
        on_screen=parts[on_screen or 0],
        unplaced=unplaced,
    )


def _part(letter: str, source: wire.Part) -> Part:
    def steps(sections: list[wire.Content]) -> list[str]:
        return [step for one in in_order(sections)[:_MAX] for step in steps_of(one.title, one.content)]

    return Part(
        letter,
        content=text_of(source.content),
        figures=figures_of(source.content),
        answer_content=text_of(source.answer_content),
        tutorial=steps(source.structured_tutorial_sections),
        solution=steps(source.worked_solution_sections),
        areas=[
            Area(_kind(area.response_type), text_of(area.pre_response_text), _answers([area]))
            for area in in_order(source.response_areas)
        ],
    )


def _kind(response_type: Any) -> str:
    kind = text_of(response_type).upper()
    return "EXPRESSION" if kind in ("MATH_SINGLE_LINE", "MATH_MULTI_LINES") else kind


def _add_progress(part: Part, source: wire.Part, progress: wire.PartProgress) -> list[Area]:
    """Returns the boxes that this part does not have."""
    part.minutes = max(part.minutes, _minutes(progress.time_spent_on_part))
    entries, declared, unplaced = progress.areas, in_order(source.response_areas), []
    for n, entry in enumerate(entries):
        answers = _answers(entry.attempts)
        place = _place(entry, declared, default=n)
        if entry.position is None and len(entries) < len(declared):
            # Only the boxes that were tried are listed, so their order does not say which they are.
            alike = (k for k, area in enumerate(part.areas) if k >= n and _shares(area.answers, answers))
            place = next(alike, place)
        if place is None:
            unplaced.append(_unplaced(entry))
            continue
        if place >= len(part.areas):
            part.areas.append(Area(_kind(entry.response_type)))
        _add_attempts(part.areas[min(place, len(part.areas) - 1)], entry, answers)
    return unplaced


def _minutes(spent: Any) -> int:
    """The platform words it, as in "37 minutes", "2 hours" or "less than one minute"."""
    amounts = _DURATION.findall(text_of(spent))
    return sum(int(amount) * _MINUTES_IN[unit.lower()] for amount, unit in amounts)


def _unplaced(entry: wire.AreaProgress) -> Area:
    return Area(_kind(entry.response_type), answers=_answers(entry.attempts))


def _add_attempts(area: Area, entry: wire.AreaProgress, answers: list[Any]) -> None:
    area.answers += [answer for answer in answers if answer not in area.answers]
    total, wrong = _number(entry.total_submissions), _number(entry.wrong_submissions)
    all_wrong = total is not None and total == wrong
    submissions = [_submission(attempt, all_wrong) for attempt in entry.attempts[-_MAX:]]
    if len(submissions) >= len(area.submissions):
        area.submissions = submissions
    counted = sum(submission.correct is False for submission in submissions)
    area.wrong_count = max(area.wrong_count, counted, int(wrong or 0))
    area.solved = area.solved or any(submission.correct for submission in submissions)


def _submission(attempt: wire.Attempt, all_wrong: bool) -> Submission:
    feedback = text_of(attempt.feedback)
    correct = _graded(attempt.grade)
    if correct is None and (all_wrong or _SAYS_WRONG.search(feedback)):
        correct = False
    elif correct is None and _SAYS_RIGHT.match(feedback):
        correct = True
    value = _value(attempt.submission)
    too_long = len(text := str(value)) > _LONGEST_SUBMISSION
    return Submission(clip(text, _LONGEST_SUBMISSION) if too_long else value, feedback, correct)


def _graded(grade: Any) -> bool | None:
    """Grades come as a flag, a word, a fraction of 1, a percentage, or `{value, max}`."""
    if isinstance(grade, bool):
        return grade
    if isinstance(grade, dict):
        value, best = _number(grade.get("value")), _number(grade.get("max"))
        return value >= best if value is not None and best else _graded(grade.get("value"))
    if (number := _number(grade)) is not None:
        return number in (1, 100)
    return {"correct": True, "true": True, "incorrect": False, "false": False}.get(str(grade).lower())


def _answers(sources: Iterable[wire.ResponseArea | wire.Attempt]) -> list[Any]:
    values = (_value(one) for source in sources for one in (source.answer, *_fields(source.answer)))
    return [one for one in {repr(value): value for value in values}.values() if one not in (None, "", [])]


def _fields(value: Any) -> Iterator[Any]:
    """An answer's shape is not standardised, so any field of an object in it may be the answer."""
    if isinstance(value, list):
        yield from (field for item in value for field in _fields(item))
    elif isinstance(value, dict):
        for key, item in value.items():
            if key not in _DESCRIBES and not isinstance(item, bool):
                yield from _fields(item) if isinstance(item, dict) else (item, *_fields(item))


def _value(value: Any, depth: int = 0) -> Any:
    """Text, a flag, or nested lists of them. The platform sometimes JSON-encodes a value again."""
    if isinstance(value, str) and not depth and _ENCODED_AGAIN.match(value):
        with suppress(ValueError, RecursionError, RequestError):
            value = cleaned(json.loads(value))
    if isinstance(value, list) and depth < 3:
        return [_value(item, depth + 1) for item in value]
    return value if value is None or isinstance(value, bool) else text_of(value)


def _shares(some: list[Any], others: list[Any]) -> bool:
    return any(answer in others for answer in some)


def _place(entry: wire.Placed, sources: Sequence[wire.Placed], default: int | None) -> int | None:
    """Match by id or by position's value: deployments count from 0 or from 1. No match is no place."""
    named = False
    for key in ("part_id", "position"):
        if wanted := _label(getattr(entry, key)):
            values = [_label(getattr(source, key)) for source in sources]
            named |= any(values)
            if wanted in values:
                return values.index(wanted)
    return None if named else default


def _label(value: Any) -> str:
    return "" if value is None else str(value).removesuffix(".0")


def in_order(items: list[Placed]) -> list[Placed]:
    if any(_number(item.position) is None for item in items):
        return items
    return sorted(items, key=lambda item: float(item.position))


def _letter(n: int) -> str:
    return (_letter(n // 26 - 1) if n >= 26 else "") + ascii_lowercase[n % 26]


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if abs(number) < 1e9 else None
