"""The tutor's share of the prompt. The model is told no closed answer, and no step beyond the level."""

from collections.abc import Iterator

from groundling.engine.skill import Section
from groundling.files import wording
from groundling.text import as_data, clip, fit, one_line, paragraphs, size
from groundling.tutor import briefing
from groundling.tutor.lesson import Lesson
from groundling.tutor.rules import Rule

WORDING = wording(__file__)
_PROMPT = WORDING["prompt"]
_LABELS, _LONGEST_NOTE = 400, 2_000


def section(lesson: Lesson, room: int) -> Section:
    part = lesson.part
    whole_solution = lesson.for_teacher or (
        lesson.is_open and not lesson.is_solved and lesson.rule.cap is None
    )
    facts, rule = "" if lesson.only_clarifies else " ".join(_facts(lesson)), _rule(lesson)
    closing = paragraphs(
        facts and f"{_PROMPT['facts']} {facts}",
        _PROMPT["time"].format(minutes=part.minutes) if part.minutes and rule == "closed" else "",
        advice(lesson.rule),
        _PROMPT["rules"][rule],
        _PROMPT["capped"] if rule == "closed" and lesson.progress.level == lesson.rule.cap else "",
        _notes(lesson),
    )
    pieces = [
        *briefing.overview(lesson.exercise),
        briefing.task(part),
        "" if lesson.only_clarifies else briefing.submissions(part),
        paragraphs(
            *(part.tutorial + part.solution if whole_solution else lesson.ladder[: lesson.progress.level])
        ),
        briefing.all_answers(lesson.exercise)
        if lesson.for_teacher
        else briefing.answers(part, lesson.open_boxes(), whole=lesson.is_open),
    ]
    *overview, task, submissions, hints, answers = fit(pieces, room - size(closing) - _LABELS)

    def labelled(name: str, text: str) -> str:
        return text and f"{_PROMPT[name]}\n{as_data(name, text)}"

    return Section(
        steady=paragraphs(
            as_data("exercise", paragraphs(*overview)),
            _PROMPT["current"].format(letter=part.letter),
            task and as_data("current part", task),
        ),
        changing=paragraphs(
            labelled("submissions", submissions),
            labelled("solution" if whole_solution else "hints", hints)
            or (_PROMPT["orient"] if rule == "closed" and not facts else ""),
            labelled("answers", answers),
            closing,
        ),
        images=[*lesson.exercise.figures, *part.figures],
    )


def advice(rule: Rule) -> str:
    return rule.note and _PROMPT["teachers_note"].format(note=clip(rule.note, _LONGEST_NOTE))


def _notes(lesson: Lesson) -> str:
    """Only those that code could act on."""
    notes = _PROMPT["notes"]
    wanted = {
        "stuck": not lesson.is_open and lesson.progress.level < len(lesson.ladder),
        "part": len(lesson.exercise.parts) > 1,
        "practice": any(secret.forms for secret in lesson.secrets)
        and not (lesson.for_teacher or lesson.only_clarifies),
    }
    listed = [notes[name] for name, is_wanted in wanted.items() if is_wanted]
    return "\n".join([notes["opening"], *listed]) if listed else ""


def _rule(lesson: Lesson) -> str:
    if lesson.for_teacher:
        return "teacher"
    if lesson.only_clarifies:
        return "clarify"
    if lesson.is_solved or (lesson.is_confirmed and not lesson.verdict):
        return "solved"
    return "open" if lesson.is_open else "closed"


def _facts(lesson: Lesson) -> Iterator[str]:
    found = lesson.findings
    if (mistake := found.mistake) and mistake.kind not in ("slip", "carried"):
        yield _PROMPT[mistake.kind].format(number=mistake.line, line=lesson.mistaken_line)
    elif found.slip:
        yield _PROMPT["slip"].format(line=found.slip.quote, kind=found.slip.kind)
        if mistake and mistake.kind == "carried":
            yield _PROMPT["carried"]
    elif lesson.has_photo:
        doubted = clip(one_line(lesson.shown.wrong), 200) if lesson.shown else ""
        yield _PROMPT["photo"]
        if doubted and not lesson.check.leaks(doubted):
            yield _PROMPT["doubt_in_photo"].format(line=as_data("line", doubted))
    elif lesson.shown and found.verdict and not any(secret.forms for secret in lesson.secrets):
        yield _PROMPT["no_doubt"]
    if found.practice:
        yield _PROMPT["practice"][found.practice].format(calculation=lesson.state.practice)
    elif found.confirmed_step:
        yield _PROMPT["step"]
    elif found.unmatched:
        yield _PROMPT["unmatched"][found.verdict or "step"]
    elif found.verdict:
        yield _PROMPT["verdicts"][found.verdict]
    if found.relation and not found.mistake:
        yield _PROMPT["advice"].format(advice=WORDING["relations"][found.relation])
    for number, area, relation in lesson.wrong_submissions():
        if relation and not briefing.telling_feedback(area):
            yield _PROMPT["submission"].format(number=number, advice=WORDING["relations"][relation])
