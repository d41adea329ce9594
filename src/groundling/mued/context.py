"""A request's `context`: one model, whichever of the platform's forms it came in."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import (
    AliasChoices,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from groundling.mued.exercise import Question, check_answers
from groundling.mued.wire import Extensions, Wire, marks_an_answer, platform, stray_answers
from groundling.text import one_line, size

_LONGEST_ENTRY, _ALL_ENTRIES = 500, 1_000
_LABEL = re.compile(r"[^\W\d][\w.-]*(?: [\w.-]+){0,2}")
# A known field is never passed on as unknown, even where another spelling of it was the one that was read.
_NOT_UNKNOWN = frozenset({"summary", "question", "task", "set", "module", "configuration"})
_KEPT_QUESTIONS, _LONGEST_KEPT = 32, 30_000
_questions: dict[str, Question | None] = {}


class Course(Wire):
    """A module or a set."""

    code: Any = None
    module_code: Any = None
    id: Any = None
    module_id: Any = None
    set_id: Any = None
    title: Any = None
    name: Any = None

    @classmethod
    def as_object(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"title": value}

    @property
    def names(self) -> list[str]:
        return [one_line(str(name))[:200] for _, name in self if name and isinstance(name, str | int)]


def echoed(value: Any) -> str:
    """A field that the client only sends back is no reason to refuse a turn."""
    return str(value) if isinstance(value, str | int | float) else ""


def _read_once(value: Any, read: ValidatorFunctionWrapHandler) -> Any:
    """A whole class sends the same question, with every turn."""
    written = repr(value)
    if len(written) > _LONGEST_KEPT:
        return read(value)
    if (question := _questions.get(written)) is None:
        if len(_questions) >= _KEPT_QUESTIONS:
            _questions.clear()
        question = _questions[written] = read(value)
    return question


class Context(Wire):
    model_config = ConfigDict(extra="allow")

    summary: Annotated[str, BeforeValidator(echoed)] = Field(
        "", validation_alias=AliasChoices("summary", platform("summary"))
    )
    module: Course | None = Field(None, validation_alias=AliasChoices(platform("module"), "module"))
    set: Course | None = Field(None, validation_alias=AliasChoices(platform("set"), "set"))
    question: Annotated[Question | None, WrapValidator(_read_once)] = Field(
        None, validation_alias=AliasChoices(platform("question"), "question", "task")
    )
    part_id: Any = None
    reference_solution: Any = None
    audience: Any = None
    decision: Any = None
    # Confines the turn to the document with this source.
    source_document: str | None = None
    vendor_extensions: Extensions = Field(default_factory=Extensions, exclude=True)

    @classmethod
    def as_object(cls, value: Any) -> Any:
        """An empty field gives way to its other spellings."""
        if not isinstance(value, dict):
            return value
        return {key: one for key, one in value.items() if one not in ("", [], {})}

    @cached_property
    def stray_answers(self) -> list[Any]:
        """Answers in fields that we do not know, in the question or beside it."""
        unknown = {key: value for key, value in (self.model_extra or {}).items() if key not in _NOT_UNKNOWN}
        return list(stray_answers([unknown, self.question.unknown_fields if self.question else []]))

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        check_answers(self.stray_answers)
        return self

    def unknown(self, *, labels_only: bool) -> Iterator[str]:
        """Short fields that we have no meaning for, as lines for the prompt. None may hold an answer.

        With `labels_only`, an object is passed on only if it is too slight to be an exercise.
        """
        room = _ALL_ENTRIES
        for key, value in (self.model_extra or {}).items():
            line = f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
            if key in _NOT_UNKNOWN or size(line) > min(room, _LONGEST_ENTRY):
                continue
            if not marks_an_answer(line) and not (labels_only and _may_be_an_exercise(value)):
                room -= size(line)
                yield line


def _may_be_an_exercise(value: Any) -> bool:
    if isinstance(value, dict):
        return not all(isinstance(field, str) and _LABEL.fullmatch(field) for field in value.values())
    return isinstance(value, list) and any(map(_may_be_an_exercise, value))
