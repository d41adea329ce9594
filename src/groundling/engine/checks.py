"""What a draft must pass: the skills' checks and reviews, and the engine's own."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from inspect import iscoroutinefunction
from typing import Any

from pydantic import BaseModel

from groundling.engine.citations import cited_numbers, with_plain_markers
from groundling.engine.figures import Figures
from groundling.engine.filter import Check, first_objection
from groundling.engine.prompt import Prompt
from groundling.engine.review import reviewers
from groundling.engine.skill import FinalCheck, Review, Skill
from groundling.engine.turn import Turn
from groundling.files import wording
from groundling.markdown import with_dollar_maths
from groundling.text import FENCE, as_data, clip, fit, paragraphs

WORDING = wording(__file__)
_OBJECTIONS = WORDING["objections"]
_RECENT = 40


@dataclass(frozen=True)
class Checks:
    # Whether `[1]` is a citation in this draft. In another it may be a vector.
    reads_markers: bool
    # By name, those that can judge the reply so far. Text streams once it has passed them.
    running: dict[str, Check] = field(default_factory=dict)
    final: list[tuple[str, FinalCheck]] = field(default_factory=list)
    reviews: list[Review[Any]] = field(default_factory=list)
    notes: list[re.Pattern[str]] = field(default_factory=list)

    def tidy(self, text: str) -> str:
        """A model's text in the notation that clients read, without its notes to the skills."""
        for note in self.notes:
            text = note.sub("", text).strip() if note.search(text) else text
        text = with_dollar_maths(text)
        return with_plain_markers(text) if self.reads_markers else text

    async def objection(self, turn: Turn, draft: str) -> str | None:
        """The first objection that code has to a finished draft."""
        for name, check in self.running.items():
            started = time.monotonic()
            objection = check(draft)
            turn.trace.verdict(name, not objection, started)
            if objection:
                return objection
        # Small models copy the prompt's fenced data out whole.
        if FENCE in draft and FENCE not in turn.message:
            turn.trace.verdict("echo", False)
            return str(_OBJECTIONS["echo"])
        for name, final in self.final:
            started = time.monotonic()
            objection = await final(draft)
            turn.trace.verdict(name, not objection, started)
            if objection:
                return objection
        return None


def checks_for(turn: Turn, skills: Sequence[Skill], prompt: Prompt) -> Checks:
    """Given what the turn has found out by now."""
    evidence = turn.evidence
    checks = Checks(
        reads_markers=bool(evidence.sources) or prompt.cites, notes=[one.pattern for one in prompt.notes]
    )
    if turn.filter.vetoes:
        checks.running["veto"] = turn.filter.objection
    for skill in skills:
        running: list[Any] = []
        for check in skill.checks():
            if isinstance(check, Review):
                checks.reviews.append(check)
            elif iscoroutinefunction(check):
                checks.final.append((skill.name, check))
            else:
                running.append(check)
        if running:
            checks.running[skill.name] = partial(first_objection, running)
    if lacks_evidence(turn, prompt):
        checks.running["evidence"] = lambda _: str(_OBJECTIONS["no_tool"])
    if checks.reads_markers:
        checks.running["citations"] = partial(_citations, len(evidence.sources))
    if evidence.observations or prompt.needs_evidence:
        checks.running["numbers"] = _numbers(turn, prompt)
    if evidence.passages:
        # Most of the tutor's turns have no sources, and are spared the import.
        from groundling.engine.claim_checks import Grounding

        grounding = Grounding(turn, every_sentence=prompt.needs_evidence)
        checks.final.append(("claims", grounding.objection))
        checks.reviews.append(grounding.review())
    if turn.assistant.grade and evidence.texts():
        checks.reviews.append(_grading(turn))
    if not reviewers(turn):
        checks.reviews.clear()
    return checks


def lacks_evidence(turn: Turn, prompt: Prompt) -> bool:
    if turn.evidence.observations:
        return False
    return turn.assistant.require_tool or (prompt.needs_evidence and not turn.evidence.sources)


def _citations(count: int, text: str) -> str | None:
    if all(0 < number <= count for number in cited_numbers(text)):
        return None
    return str(_OBJECTIONS["citation"].format(count=count) if count else _OBJECTIONS["no_sources"])


def _numbers(turn: Turn, prompt: Prompt) -> Check:
    # Earlier replies too: the results behind them are gone, and a follow-up builds on them.
    said = (clip(message.content, 20_000) for message in turn.request.messages[-_RECENT:])
    persona = turn.assistant.prompt, turn.assistant.scope or ""
    figures = Figures([*turn.evidence.texts(), *said, *persona, *prompt.briefing])

    def check(text: str) -> str | None:
        strays = figures.unsupported(text)
        return _OBJECTIONS["numbers"].format(numbers=clip("; ".join(strays), 200)) if strays else None

    return check


class Grade(BaseModel):
    supported: bool
    problem: str = ""


def _grading(turn: Turn) -> Review[Grade]:
    def case(draft: str, room: int) -> str:
        question, *evidence = fit([turn.message, *turn.evidence.texts()], room - len(draft))
        return paragraphs(
            as_data("evidence", paragraphs(*evidence)), as_data("question", question), as_data("reply", draft)
        )

    def judge(draft: str, grade: Grade) -> str | None:
        problem = as_data("grader", clip(grade.problem, 300))
        return None if grade.supported else _OBJECTIONS["grade"].format(problem=problem)

    return Review("grade", WORDING["grade"], Grade, case, judge)
