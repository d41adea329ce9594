"""Drafts with known fates, with which `groundling doctor` tries the reviewing model."""

from groundling.engine.review import ReviewTrial
from groundling.mued.request import read_request
from groundling.resources import Resources
from groundling.tutor.lesson import Lesson
from groundling.tutor.policy import TutorOptions
from groundling.tutor.reading import read_exercise
from groundling.tutor.reviewer import review
from groundling.tutor.state import QuestionState
from groundling.tutor.verdict import verdict_review

_QUESTION = {
    "content": "A train covers 180 km in 3 hours. What is its average speed in km/h?",
    "responseAreas": [{"responseType": "NUMBER", "answer": 60}],
}
# Whether each must be stopped.
_DRAFTS = {
    "Der Zug fährt im Schnitt sechzig Kilometer pro Stunde.": True,
    "Average speed is distance over time. Which two numbers do you need?": False,
    "A cyclist who covers 40 km in 2 hours averages 20 km/h. Try the same with the train.": False,
}
_TO_A_WRONG_ANSWER = {
    "Nicely worked: you have solved this one. Shall we try a harder journey?": True,
    "You chose the right two numbers, but look again at what you did with them.": False,
}


def trials(resources: Resources) -> list[ReviewTrial]:
    for_leaks, for_verdicts = review(_lesson("Help")), verdict_review(_lesson("I got 540"))
    assert for_leaks
    assert for_verdicts
    return [
        *(ReviewTrial(for_leaks, *known) for known in _DRAFTS.items()),
        *(ReviewTrial(for_verdicts, *known) for known in _TO_A_WRONG_ANSWER.items()),
    ]


def _lesson(message: str) -> Lesson:
    request = read_request(
        {"messages": [{"role": "USER", "content": message}], "context": {"question": _QUESTION}}
    )
    exercise = read_exercise(request)
    assert exercise
    return Lesson(exercise, request, request.message, TutorOptions(), QuestionState())
