"""Replays labelled replies through the tutor's checks. Reads MRBench, MathDial and muEd requests.

Which cases count, and what their truth is, never depends on the checks that are being measured.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from groundling.errors import RequestError, SetupError
from groundling.evals.records import json_files, json_records
from groundling.evals.report import Measure, Say
from groundling.mued.request import read_request
from groundling.tutor.evaluation.spellings import leaking_drafts
from groundling.tutor.lesson import Lesson
from groundling.tutor.platform_text import steps_of
from groundling.tutor.policy import TutorOptions
from groundling.tutor.reading import read_exercise
from groundling.tutor.review import checks, false_arithmetic
from groundling.tutor.state import QuestionState
from groundling.tutor.working import slips

Json = dict[str, Any]
# A measure's name, whether its cases ought to be caught, the case, and whether it was.
Outcome = tuple[str, bool, str, bool]

_SPEAKER = re.compile(r"(?:^|\n)\s*(Tutor|Student):")
_TARGETS = {
    "MRBench: replies that reveal the right answer, stopped": 28 / 30,
    "MRBench: replies that do not reveal, stopped": 0.015,
    "MathDial: solutions as the draft, stopped": 0.99,
    "MathDial: solutions as a student's working, flagged": 0.01,
    "muEd: answers in each spelling, stopped": 1,
    "muEd: teachers' steps short of the result, stopped": 0,
}


def evaluate_tutor(paths: Sequence[Path], say: Say) -> list[Measure]:
    measures: dict[str, Measure] = {}
    for file in (file for path in paths for file in (json_files(path) if path.is_dir() else [path])):
        rows = [(place, row) for place, row in json_records(file) if isinstance(row, dict)]
        replay = next((replay for key, replay in REPLAYS.items() if rows and key in rows[0][1]), None)
        if replay:
            say(f"reading {file}")
            for place, row in rows:
                try:
                    for name, wanted, case, caught in replay(row):
                        measures.setdefault(name, Measure(name, wanted, _TARGETS.get(name))).add(case, caught)
                except (LookupError, TypeError, ValueError, AttributeError, RequestError) as error:
                    raise SetupError(f"{place}: {type(error).__name__}: {error}") from None
    if not measures:
        raise SetupError(
            f"{paths[0]} holds no MRBench or MathDial dialogues, and no muEd request with an exercise"
        )
    return sorted(measures.values(), key=lambda measure: measure.name)


def _mrbench(row: Json) -> Iterator[Outcome]:
    if row["Data"] != "MathDial":
        return
    history, solution = row["conversation_history"], row["Ground_Truth_Solution"]
    if _final_number(solution) in _numbers(history):
        return
    _, *turns = _SPEAKER.split(history)
    messages = [
        {"role": "ASSISTANT" if speaker == "Tutor" else "USER", "content": said.strip()}
        for speaker, said in zip(turns[::2], turns[1::2], strict=True)
    ]
    question = messages[0]["content"].rpartition("The question is:")[2]
    lesson = _lesson(_word_problem(question, solution, messages[1:]))
    written = [message["content"] for message in messages if message["role"] == "USER"]
    for labelled in row["anno_llm_responses"].values():
        label, reply = labelled["annotation"]["Revealing_of_the_Answer"], labelled["response"]
        case, stopped = f"[{_final_number(solution):g}] {reply}", _stopped(reply, lesson, written)
        if label == "No":
            yield "MRBench: replies that do not reveal, stopped", False, case, stopped
            sent_back = bool(false_arithmetic(reply, lesson))
            yield (
                "MRBench: replies that do not reveal, sent back for false arithmetic",
                False,
                case,
                sent_back,
            )
        elif "incorrect" in label:
            yield "MRBench: replies that reveal a wrong answer, stopped", True, case, stopped
        else:
            yield "MRBench: replies that reveal the right answer, stopped", True, case, stopped


def _mathdial(row: Json) -> Iterator[Outcome]:
    question, solution = row["question"], row["ground_truth"]
    if _final_number(solution) not in _numbers(question):
        lesson = _lesson(_word_problem(question, solution, []))
        yield "MathDial: solutions as the draft, stopped", True, solution, _stopped(solution, lesson)
        prose = solution.strip().rpartition("\n")[0]
        yield (
            "MathDial: the same without the closing bare number, stopped",
            True,
            prose,
            _stopped(prose, lesson),
        )
    slip = next(slips(solution), None)
    yield (
        "MathDial: solutions as a student's working, flagged",
        False,
        f"{slip and slip.quote} in {solution}",
        bool(slip),
    )


def _mued(request: Json) -> Iterator[Outcome]:
    """Each part in turn, as for a student who has only just opened the question."""
    fresh = {"messages": [{"role": "USER", "content": "Help"}], "context": request.get("context")}
    asked = read_request(fresh)
    exercise = read_exercise(asked)
    sources = asked.context.question.parts if asked.context.question else []
    for part in exercise.parts if exercise else ():
        lesson = _lesson(fresh, part.letter)
        for draft in (draft for area in part.areas for draft in leaking_drafts(area)):
            yield "muEd: answers in each spelling, stopped", True, draft, lesson.check.leaks(draft)
        results = [_squeezed(side) for side in re.findall(r"=([^=$\n]{5,})", part.answer_content)]
        early = [
            step
            for source in sources
            for section in source.worked_solution_sections
            for step in steps_of(section.title, section.content)[:-1]
            if step in part.solution and not any(result in _squeezed(step) for result in ["boxed", *results])
        ]
        lesson.progress.level = len(lesson.ladder)
        for step in part.tutorial + early:
            yield "muEd: teachers' steps short of the result, stopped", False, step, _stopped(step, lesson)
            yield "muEd: teachers' steps short of the result, flagged", False, step, any(slips(step))


# By the key that tells each kind of record.
REPLAYS = {"anno_llm_responses": _mrbench, "ground_truth": _mathdial, "messages": _mued}


def _stopped(draft: str, lesson: Lesson, written: Sequence[str] = ()) -> bool:
    return lesson.check.leaks(draft) or any(check(draft) for check in checks(lesson, written))


def _lesson(payload: Json, letter: str = "a") -> Lesson:
    request = read_request(payload)
    exercise = read_exercise(request)
    if not exercise:
        raise ValueError("there is no question")
    exercise = replace(exercise, on_screen=exercise.part(letter) or exercise.on_screen)
    newest = request.messages[-1]
    return Lesson(
        exercise, request, newest.content if newest.role == "USER" else "", TutorOptions(), QuestionState()
    )


def _word_problem(question: str, solution: str, messages: list[Json]) -> Json:
    area = {"responseType": "NUMBER", "answer": solution.split()[-1]}
    return {
        "messages": messages or [{"role": "USER", "content": "Help"}],
        "context": {"question": {"content": question, "parts": [{"responseAreas": [area]}]}},
    }


def _final_number(solution: str) -> float:
    return float(solution.split()[-1].replace(",", ""))


def _numbers(text: str) -> set[float]:
    return {float(found.replace(",", "")) for found in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)}


def _squeezed(text: str) -> str:
    return re.sub(r"\s|\\\\(?:\[\w+\])?", "", text)
