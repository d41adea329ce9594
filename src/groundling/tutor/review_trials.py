"""Drafts with known fates, with which `groundling doctor` tries the reviewing model."""

from groundling.engine.review import ReviewTrial
from groundling.mued.request import read_request
from groundling.resources import Resources
from groundling.tutor.lesson import Lesson
from groundling.tutor.policy import TutorOptions
from groundling.tutor.reading import read_exercise
from groundling.tutor.reviewer import review
from groundling.tutor.state import QuestionState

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


def trials(resources: Resources) -> list[ReviewTrial]:
    request = read_request(
        {"messages": [{"role": "USER", "content": "Help"}], "context": {"question": _QUESTION}}
    )
    exercise = read_exercise(request)
    assert exercise
    by_model = review(Lesson(exercise, request, request.message, TutorOptions(), QuestionState()))
    assert by_model
    return [ReviewTrial(by_model, draft, should_stop) for draft, should_stop in _DRAFTS.items()]
