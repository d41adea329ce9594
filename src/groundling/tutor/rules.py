"""A teacher's rules: which apply to a request, and the exercise with its keys corrected."""

import unicodedata
from collections.abc import Iterator, Sequence
from datetime import date
from string import ascii_lowercase
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from groundling.markdown import sentences
from groundling.mued.request import ChatRequest
from groundling.options import Strict
from groundling.text import one_line
from groundling.tutor.exercise import Area, Exercise, Part, Submission
from groundling.tutor.lettered import read_options
from groundling.tutor.marking import against
from groundling.tutor.matching import gives
from groundling.tutor.mentions import mentions
from groundling.tutor.phrases import squeezed
from groundling.tutor.platform_text import text_of
from groundling.tutor.secret import forms_of


def _not_a_decimal(title: Any) -> Any:
    if isinstance(title, float):
        raise ValueError("should be in quotes, or YAML reads 1.10 as 1.1")
    return title


_Title = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1), BeforeValidator(_not_a_decimal)
]
# A part, or one of its boxes: b, or b2.
_Place = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[a-zA-Z]{1,2}([1-9]\d*)?$")]


def _as_key(value: Any) -> Any:
    """In the shape of a key that came with a request."""
    if isinstance(value, list) and value:
        return list(map(_as_key, value))
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise ValueError("should be the right answer, in quotes")
    return value if isinstance(value, bool) else str(value).strip()


class Rule(Strict):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    set: _Title = ""
    question: _Title = ""
    start: date = Field(date.min, alias="from")
    until: date = date.max
    help: Literal["hints", "clarify", "none"] = "hints"
    hints: int | None = Field(None, ge=0, strict=True)
    note: str = ""
    answers: dict[_Place, Annotated[Any, AfterValidator(_as_key)]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _can_apply(self) -> Self:
        if self.start > self.until:
            raise ValueError("never applies: 'from' is after 'until'")
        if self.answers and not self.question:
            raise ValueError("has 'answers', so it must name a 'question'")
        if not self.model_fields_set & {"help", "hints", "note", "answers"}:
            raise ValueError("does nothing: give it 'help', 'hints', 'note' or 'answers'")
        return self

    @property
    def cap(self) -> int | None:
        """The highest level of the ladder, where it is limited."""
        return self.hints if self.help == "hints" else 0

    def names(self, request: ChatRequest) -> bool:
        """Whether it is about this request's set and question, on whatever day."""
        course, question = request.context.set, request.context.question
        return (not self.set or _title(self.set) in map(_title, course.names if course else ())) and (
            not self.question or _title(self.question) == _title(question and question.title)
        )


NO_RULE = Rule.model_construct()


def rule_for(rules: Sequence[Rule], request: ChatRequest) -> Rule:
    """The rules that apply today, as one. Each key, and each part's answer, is the latest that is set."""
    merged = NO_RULE
    for rule in rules:
        if rule.start <= date.today() <= rule.until and rule.names(request):
            given = {name: getattr(rule, name) for name in rule.model_fields_set}
            merged = merged.model_copy(update=given | {"answers": merged.answers | rule.answers})
    return merged


def correct_keys(exercise: Exercise, rule: Rule) -> list[str]:
    """Changes the exercise. Returns the places that it lacks, whose answers are kept back all the same."""
    unplaced = []
    for place, answer in rule.answers.items():
        part, area = next(_boxes_named(exercise, place), (None, None))
        if part and not area:
            part.answer_content = text_of(answer)
        elif part and area and (key := _in_shape_of(area, answer)) is not None:
            _replace(part, area, key)
            read_options(area, part.content, exercise.content)
        else:
            exercise.unplaced.areas.append(Area(answers=[answer]))
            unplaced.append(place)
    return unplaced


def _title(text: Any) -> str:
    return one_line(unicodedata.normalize("NFKC", text_of(text))).replace("’", "'").casefold()


def _boxes_named(exercise: Exercise, place: str) -> Iterator[tuple[Part, Area | None]]:
    for part in exercise.parts:
        if place == part.letter and len(part.areas) < 2:
            yield part, next(iter(part.areas), None)
        yield from ((part, area) for name, area in part.boxes if name == place)


def _in_shape_of(area: Area, answer: Any) -> Any:
    """For multiple choice, the answer is the text of each true option, its number from 1, or its letter."""
    if not area.options:
        return answer
    letters = ascii_lowercase[: len(area.written_options)]
    places = {name: n for n, name in enumerate(letters)} | {str(n + 1): n for n in range(len(area.options))}
    places |= {_title(text): n for n, (text, _) in enumerate(area.options)}
    ticked = {places.get(_title(one)) for one in (answer if isinstance(answer, list) else [answer])}
    if None in ticked:
        return None
    if not letters:
        return [f"[{str(n in ticked).lower()}] {text}" for n, (text, _) in enumerate(area.options)]
    if area.kind == "MULTIPLE_CHOICE" and isinstance(area.answers[0], list):
        return [n in ticked for n in range(len(letters))]
    return ", ".join(letter.upper() for n, letter in enumerate(letters) if n in ticked)


def _replace(part: Part, area: Area, key: Any) -> None:
    old = [] if area.options else [form for one in area.answers for form in forms_of(one, area.kind)]
    new = forms_of(key, area.kind) if old else []

    def repeats_the_old_key(sentence: str) -> bool:
        said = mentions(sentence)
        has_old, has_new = (any(gives(one, form) for one in said for form in forms) for forms in (old, new))
        return has_old and not has_new

    # The shown answer counts as a form of the key, so it must not keep the wrong one alive.
    if old:
        kept = (one for one in sentences(part.answer_content) if not repeats_the_old_key(one))
        part.answer_content = "".join(kept).strip()
    elif len(part.areas) == 1:
        part.answer_content = ""
    area.answers = [key]
    # The platform has marked these against the wrong key.
    area.submissions = [_marked_again(one, area) for one in area.submissions]
    area.solved = any(one.correct for one in area.submissions)


def _marked_again(submission: Submission, area: Area) -> Submission:
    key, offered = area.answers[0], forms_of(submission.value, area.kind)
    correct: bool | None = squeezed(str(submission.value)).casefold() == squeezed(str(key)).casefold()
    if not (correct or area.options):
        verdicts = [against(one, form) for one in offered[:1] for form in forms_of(key, area.kind)[:1]]
        correct = {"right": True, "wrong": False}.get(verdicts[0]) if verdicts else None
    return submission if correct == submission.correct else Submission(submission.value, "", correct)
