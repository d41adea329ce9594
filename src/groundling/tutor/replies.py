"""The reply with no model: what code found in the student's work, then the ladder's next rung."""

import re
from collections.abc import Iterator

from groundling.courtesy import FAREWELL, THANKS
from groundling.files import wording
from groundling.text import clip, paragraphs
from groundling.tutor import briefing
from groundling.tutor.lesson import Lesson

WORDING = wording(__file__)
_REPLY = WORDING["reply"]
_THANKS = re.compile(
    rf"\W*(?:(?:ok(?:ay)?|great|got it|cool)\W+)?(?:{THANKS}|{FAREWELL})\b[\w ]{{0,12}}\W*", re.I
)
_WANTS_ANSWER = re.compile(r"\b(?:answers?|solution|result)\b", re.IGNORECASE)
_QUOTED_QUESTION = 600


def model_free_reply(lesson: Lesson, *, withheld: bool = False) -> str:
    where = f"part ({lesson.part.letter})" if len(lesson.exercise.parts) > 1 else "this question"
    wants_answer = bool(_WANTS_ANSWER.search(lesson.message))
    if _THANKS.fullmatch(lesson.message):
        return str(_REPLY["thanks"])
    if lesson.only_clarifies:
        return paragraphs(_REPLY["only_clarifies"], _what_is_asked(lesson))
    if found := paragraphs(*_about_the_message(lesson)):
        # One thing at a time: a wrong answer with no line to point at is the only case for a hint as well.
        wants_hint = lesson.verdict in ("wrong", "unknown") and not lesson.mistake
        return paragraphs(found, _next_rung(lesson, where) if wants_hint else "")
    if lesson.for_teacher and (wants_answer or not lesson.asks_for_help):
        return _for_teacher(lesson, where) or _next_rung(lesson, where)
    if wants_answer and not lesson.is_confirmed and (answers := _open_answers(lesson, where)):
        return answers
    if lesson.is_solved or lesson.is_confirmed:
        answers = _open_answers(lesson, where) if wants_answer else ""
        return paragraphs(
            _solved(lesson, where), answers or (_next_rung(lesson, where) if lesson.asks_for_help else "")
        )
    if lesson.has_photo:
        return str(_REPLY["photo"])
    is_stuck = lesson.asks_for_help or lesson.has_new_mistake or wants_answer or withheld
    if lesson.progress.given and lesson.progress.given > lesson.progress.level and not is_stuck:
        return paragraphs(_REPLY["unread"], _choices(lesson))
    return paragraphs(
        _REPLY["kept_back"] if wants_answer and not lesson.is_open else "",
        *(_about_submissions(lesson) if lesson.has_new_mistake else ()),
        _next_rung(lesson, where),
    )


def _about_the_message(lesson: Lesson) -> Iterator[str]:
    found, mistake = lesson.findings, lesson.mistake
    if found.practice:
        yield _REPLY["practice"][found.practice]
    elif found.confirmed_step and not mistake:
        yield _REPLY["step"]
    elif found.unmatched and not mistake:
        yield _REPLY["unmatched"]
    elif found.verdict and not (mistake and found.verdict == "unknown"):
        advice = "" if mistake else WORDING["relations"].get(found.relation, "")
        has_box = found.verdict != "unknown" or lesson.part.areas
        yield f"{_REPLY['verdicts'][found.verdict] if has_box else _REPLY['no_box']} {advice}"
    if mistake and mistake.kind not in ("slip", "carried"):
        line = f"line {mistake.line}" + (f", {lesson.mistaken_line}" if lesson.mistaken_line else "")
        yield _REPLY[mistake.kind].format(line=line)
    elif mistake and found.slip:
        quoted = _REPLY["slip"].format(line=found.slip.quote, kind=found.slip.kind)
        yield _REPLY["unquotable_slip"].format(number=mistake.line) if lesson.check.leaks(quoted) else quoted
        if mistake.kind == "carried":
            yield _REPLY["carried"]


def _for_teacher(lesson: Lesson, where: str) -> str:
    answers, solution = briefing.all_answers(lesson.exercise), paragraphs(*lesson.part.solution)
    return paragraphs(
        answers and paragraphs(_REPLY["teacher_answers"], answers),
        solution and paragraphs(_REPLY["teacher_solution"].format(where=where), solution),
    )


def _choices(lesson: Lesson) -> str:
    choices = _REPLY["choices"]
    others = [part for part in lesson.exercise.parts if part is not lesson.part]
    listed = [
        choices["hint"],
        choices["check"] if _subject(lesson) == "calculation" else "",
        choices["part"].format(letter=others[0].letter) if others else "",
    ]
    return "\n".join(f"- {choice}" for choice in listed if choice)


def _subject(lesson: Lesson) -> str:
    """What kind of advice fits, going by the form of the answer."""
    if any(area.kind == "CODE" for area in lesson.part.areas):
        return "program"
    return (
        "calculation" if any(secret.forms for secret in lesson.secrets if lesson.part.areas) else "argument"
    )


def _about_submissions(lesson: Lesson) -> Iterator[str]:
    for number, area, relation in lesson.wrong_submissions():
        box = f" to box {number}" if len(lesson.part.areas) > 1 else ""
        if feedback := briefing.telling_feedback(area):
            yield _REPLY["feedback"].format(box=box, feedback=feedback)
        elif relation:
            yield _REPLY["submission"].format(box=box, advice=WORDING["relations"][relation])
        elif area.latest and area.latest.correct is False:
            yield _REPLY["submission"].format(box=box, advice="")


def _next_rung(lesson: Lesson, where: str) -> str:
    progress, ladder = lesson.progress, lesson.ladder
    rung = max(progress.given, min(progress.level, 1))
    progress.given = rung + 1
    progress.level = min(max(progress.level, rung), len(ladder))
    if rung == 0:
        return _orient(lesson, where)
    if rung <= len(ladder):
        return paragraphs(
            _REPLY["hint"].format(where=where), ladder[rung - 1], _REPLY["hint_question"][_subject(lesson)]
        )
    if lesson.is_capped and not lesson.is_open:
        return str(_REPLY["capped"].format(where=where))
    strategies = [*_REPLY["strategies"][_subject(lesson)], _REPLY["last_strategy"]]
    advice = strategies[(rung - len(ladder) - 1) % len(strategies)]
    answers = _open_answers(lesson, where) if lesson.is_open and rung == len(ladder) + 1 else ""
    return answers or paragraphs(_REPLY["out_of_hints" if ladder else "no_hints"].format(where=where), advice)


def _orient(lesson: Lesson, where: str) -> str:
    return paragraphs(
        _REPLY["orient"].format(where=where),
        _what_is_asked(lesson),
        _REPLY["orient_question"][_subject(lesson)],
    )


def _what_is_asked(lesson: Lesson) -> str:
    exercise = lesson.exercise
    question = (
        exercise.content if len(exercise.content) <= _QUOTED_QUESTION and not lesson.part.content else ""
    )
    return paragraphs(
        question,
        briefing.quoted_task(lesson.part),
        exercise.guidance and _REPLY["guidance"].format(guidance=clip(exercise.guidance, _QUOTED_QUESTION)),
    )


def _solved(lesson: Lesson, where: str) -> str:
    later = lesson.exercise.parts[lesson.exercise.parts.index(lesson.part) + 1 :]
    onwards = _REPLY["next_part"].format(letter=later[0].letter) if later else ""
    return f"{_REPLY['solved'].format(where=where)} {onwards}"


def _open_answers(lesson: Lesson, where: str) -> str:
    answers = briefing.answers(lesson.part, lesson.open_boxes(), whole=lesson.is_open)
    return answers and paragraphs(_REPLY["answer"].format(where=where), answers)
