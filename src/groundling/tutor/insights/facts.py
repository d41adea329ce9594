"""What the tutor adds to a turn's line in the log.

No line names its conversation. The conversation remembers what has been logged of it, and a line lists
under `first` what is new. So conversations are counted by adding, and none can be followed.
"""

from typing import Any

from groundling.engine.turn import Turn
from groundling.text import clip, one_line
from groundling.tutor.lesson import Lesson
from groundling.tutor.platform_text import text_of

# A mark's place is its bit in carried state, so new ones go at the end. Hint levels start at `_HINTS`.
_MARKS = (
    *("asked", "right", "wrong", "withheld", "unsourced"),
    *("sign", "power_of_ten", "units", "reciprocal", "angle", "rounding", "entry", "slip", "method"),
)
_HINTS = 20
_LONGEST_TITLE = 200


def log_facts(turn: Turn, lesson: Lesson, offer: str | None, *, withheld: bool) -> dict[str, Any]:
    """A teacher who tries a question is no part of the class."""
    if turn.request.user.type in ("TEACHER", "EDU_ADMIN", "SYS_ADMIN"):
        return {}
    context, mistake = turn.request.context, _kind_of_mistake(lesson)
    titles = {
        "module": text_of(context.module.title) if context.module else "",
        "set": text_of(context.set.title) if context.set else "",
        "question": lesson.exercise.title,
    }
    happened = {"asked", offer, mistake, withheld and "withheld", not turn.evidence.sources and "unsourced"}
    bits = {mark: bit for bit, mark in enumerate(_MARKS) if mark in happened}
    bits |= {f"hint{level}": _HINTS + level for level in range(1, lesson.progress.level + 1)}
    first = []
    if not _has_forgotten(turn):
        first = [mark for mark, bit in bits.items() if not lesson.progress.logged >> bit & 1]
        lesson.progress.logged |= sum(1 << bit for bit in bits.values())
    return {
        **{name: clip(one_line(title), _LONGEST_TITLE) for name, title in titles.items()},
        "part": lesson.part.letter,
        "hintLevel": lesson.progress.level,
        "offer": offer,
        "mistake": mistake,
        "first": first,
    }


def _has_forgotten(turn: Turn) -> bool:
    """Where a client drops the state, each of one student's turns would pass for a new conversation."""
    return not turn.carried.slices and sum(one.role == "USER" for one in turn.request.messages) > 1


def _kind_of_mistake(lesson: Lesson) -> str | None:
    if lesson.findings.relation:
        return lesson.findings.relation
    if lesson.mistake:
        return "slip" if lesson.mistake.kind in ("slip", "carried") else "method"
    submitted = lesson.wrong_submissions() if lesson.has_new_mistake else ()
    return next((relation for _, _, relation in submitted if relation), None)
