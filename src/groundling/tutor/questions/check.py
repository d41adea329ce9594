"""The check of a question set: for each part, what guards its answer, its hints, and its problems."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from groundling.files import wording
from groundling.maths.compare import is_plain
from groundling.maths.tree import size
from groundling.mued.request import ChatRequest, read_request
from groundling.text import clip, one_line
from groundling.tutor.answers import AnswerKey
from groundling.tutor.check import AnswerCheck
from groundling.tutor.exercise import Area, Exercise, Part
from groundling.tutor.ladder import rungs
from groundling.tutor.matching import gives, is_modest
from groundling.tutor.mentions import mentions
from groundling.tutor.policy import TutorOptions
from groundling.tutor.questions.export import Json
from groundling.tutor.questions.files import Unreadable
from groundling.tutor.questions.keys import Box, Marking, Problem
from groundling.tutor.questions.notes import holding_the_answer
from groundling.tutor.reading import in_order, read_exercise
from groundling.tutor.review import own_slips
from groundling.tutor.rules import Rule, correct_keys, rule_for
from groundling.tutor.secret import Secret

if TYPE_CHECKING:
    from groundling.engine.assistant import Assistant
    from groundling.resources import Resources
    from groundling.search.library import Library

_SAYS = wording(__file__)["problems"]
_GUARDS = ("nothing", "review", "code")
# As `text_of` leaves a figure.
_FIGURE = re.compile(r"\[image(?:: ([^\]]*))?\]")
_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|pdf)\s*\Z", re.IGNORECASE)
_PLACEHOLDERS = frozenset(wording(__file__)["placeholders"].split())
_READ_UP_TO, _QUOTED = 8_000, 100


def check_questions(
    read: Iterable[Json | Unreadable], options: TutorOptions | None = None, library: "Library | None" = None
) -> Json:
    """What `groundling questions check --json` prints."""
    report: dict[str, list[Json]] = {"questions": [], "unreadable": []}
    for one in read:
        if isinstance(one, Unreadable):
            report["unreadable"].append(vars(one))
        else:
            report["questions"].append(check_question(one, options, library))
    return report


def check_question(
    request: Json, options: TutorOptions | None = None, library: "Library | None" = None
) -> Json:
    asked = read_request(request)
    exercise = read_exercise(asked)
    assert exercise, "the reader of files passes on no request without one"
    rule = rule_for(options.rules if options else (), asked)
    unplaced = correct_keys(exercise, rule)
    key = AnswerKey(exercise)
    parts = []
    for part, markings in zip(exercise.parts, _markings(asked, exercise), strict=True):
        ladder = rungs(part, AnswerCheck(key, part.letter).leaks)
        guard = min(
            (_guard(one) for one in key.secrets if one.part == part.letter),
            key=_GUARDS.index,
            default="nothing",
        )
        problems = [
            *_of_keys(part, key, markings, ladder[: rule.cap]),
            *_of_text(exercise, part, key, library),
        ]
        if guard == "nothing" and not part.areas:
            problems.append(("unguarded", _SAYS["unguarded"]))
        if part is exercise.parts[0]:
            problems += [("rule", _SAYS["rule"].format(place=place)) for place in unplaced]
        if not ladder and rule.cap != 0:
            problems.append(
                ("no_hints", _SAYS["only_the_answer" if part.tutorial or part.solution else "no_hints"])
            )
        listed = [{"kind": kind, "message": message} for kind, message in dict.fromkeys(problems)]
        parts.append(
            {"part": part.letter, "guardedBy": guard, "hints": ladder[: rule.cap], "problems": listed}
        )
    return {"title": exercise.title, "set": exercise.course, "rule": _worded(rule), "parts": parts}


def tutor_options(assistant: "Assistant") -> TutorOptions | None:
    return next((options for _, options in assistant.skills if isinstance(options, TutorOptions)), None)


def library_of(resources: "Resources") -> "Library | None":
    """None where there are no documents, which spares the import."""
    from groundling.stores.places import may_have_documents

    if not may_have_documents(resources.settings):
        return None
    from groundling.search.library import Library

    return resources.get(Library)


def _worded(rule: Rule) -> str:
    keys = ", ".join(f"{place} = {answer}" for place, answer in rule.answers.items())
    said = {
        "help": "" if rule.help == "hints" else rule.help,
        "hints": rule.hints,
        "note": rule.note,
        "answers": keys,
    }
    return one_line("; ".join(f"{name}: {value}" for name, value in said.items() if value not in ("", None)))


def _guard(secret: Secret) -> str:
    if secret.model_answer:
        return "review"
    is_known = secret.forms or secret.phrases or secret.is_verdict or any(true for _, true in secret.options)
    return "code" if is_known else "nothing"


def _markings(asked: ChatRequest, exercise: Exercise) -> Iterator[dict[int, Marking]]:
    """For each part, by the box's place."""
    sources = in_order(asked.context.question.parts) if asked.context.question else []
    for n, _ in enumerate(exercise.parts):
        areas = in_order(sources[n].response_areas) if sources else []
        yield {place: _marking((area.model_extra or {}).get("marking")) for place, area in enumerate(areas)}


def _marking(given: Any) -> Marking:
    try:
        return Marking.model_validate(given)
    except ValidationError:
        return Marking()


def _of_keys(part: Part, key: AnswerKey, markings: dict[int, Marking], hints: list[str]) -> Iterator[Problem]:
    secrets = {secret.name: secret for secret in key.secrets}
    if not part.areas and part.answer_content and (shown := secrets.get(f"{part.letter}*")):
        box = Box(Area(answers=[part.answer_content]), shown, Marking(), part, key)
        if shown.forms and (other := box.against_solution()):
            yield (
                "key_disagrees",
                _SAYS["solution"].format(key=clip(part.answer_content, _QUOTED), other=other),
            )
    for place, (name, area) in enumerate(part.boxes):
        box = Box(area, secrets[name], markings.get(place, Marking()), part, key)
        in_hints = [
            ("hint_states_answer", _SAYS["near_hint"].format(level=level, value=value))
            for level, value in enumerate(map(box.accepted_in, hints), 1)
            if value
        ]
        for kind, message in [*box.problems(), *in_hints]:
            yield kind, f"Box {place + 1}: {message}" if len(part.areas) > 1 else message


def _states(hint: str, secret: Secret, check: AnswerCheck) -> bool:
    """The tutor also keeps back a longer expression that equals the answer, but that leaves work to do."""
    finished = [
        one
        for one in mentions(hint)
        for form in secret.forms
        if gives(one, form) and (is_plain(one.tree) or size(one.tree) <= size(form.tree))
    ]
    # An uncommon value is the answer, whatever words lead up to it.
    if any(one.standing and not is_modest(one.tree) for one in finished):
        return check.discloses(hint, secret)
    return bool(finished or not secret.forms) and check.stated(hint, secret)


def _describes(description: str) -> bool:
    """Not a file's name, nor only numbers and words that would do for any figure. A formula will do."""
    words = set(re.findall(r"[^\W\d_]{2,}", description.lower()))
    return bool(words - _PLACEHOLDERS or "=" in description) and not _FILE_NAME.search(description)


def _of_text(exercise: Exercise, part: Part, key: AnswerKey, library: "Library | None") -> Iterator[Problem]:
    for step in [*part.tutorial, *part.solution, part.answer_content]:
        for slip in own_slips(step[:_READ_UP_TO], key.given_equations):
            yield "false_arithmetic", _SAYS["false_arithmetic"].format(line=slip.quote)

    others = [secret.name for secret in key.secrets if secret.part != part.letter]
    check = AnswerCheck(key, part.letter)
    check.closed = [secret for secret in check.closed if secret.name not in others]
    hints = {f"Step {n} of the tutorial": step for n, step in enumerate(part.tutorial, 1)}
    for where, hint in ({"The guidance": exercise.guidance} | hints).items():
        if any(_states(hint[:_READ_UP_TO], secret, check) for secret in check.closed):
            yield "hint_states_answer", _SAYS["hint"].format(where=where, hint=clip(one_line(hint), _QUOTED))

    is_first = part is exercise.parts[0]
    texts = {
        "the question": exercise.content if is_first else "",
        "this part": part.content,
        "the tutorial": " ".join(part.tutorial),
        "the solution": " ".join([*part.solution, part.answer_content]),
    }
    for where, text in texts.items():
        if not all(map(_describes, _FIGURE.findall(text))):
            yield "undescribed_figure", _SAYS["figure"].format(where=where)

    for source in holding_the_answer(library, exercise, part, check) if library and check.closed else ():
        yield "answer_in_document", _SAYS["document"].format(source=source)
