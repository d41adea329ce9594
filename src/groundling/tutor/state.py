"""What the tutor carries from turn to turn. It names parts and boxes, and never holds an answer."""

from pydantic import BaseModel, Field

# Keeps the slice well inside the carried state's limit.
_MAX_BYTES = 2_400


class HintProgress(BaseModel):
    """A student's place on one part's hint ladder."""

    level: int = Field(0, ge=0)
    # Rungs below this one have been given, so a model-free reply starts here.
    given: int = Field(0, ge=0)
    wrong: int = Field(0, ge=0)
    # A bit for each thing that the log has been told of. See `insights/facts.py`.
    logged: int = Field(0, ge=0)


class QuestionState(BaseModel):
    part: str = ""
    on_screen: str = ""
    # By box, as in "b2": marked correct; given or confirmed in the chat; wrong submissions; offers judged.
    solved: list[str] = Field(default_factory=list)
    stated: list[str] = Field(default_factory=list)
    wrong: dict[str, int] = Field(default_factory=dict)
    offers: dict[str, int] = Field(default_factory=dict)
    # The boxes whose answer the student has found in the chat.
    confirmed: list[str] = Field(default_factory=list)
    # How many steps and practice answers have matched nothing.
    asides: int = Field(0, ge=0)
    # The calculation that answers the practice question, while one is open.
    practice: str = ""
    # Whether the last reply was written without a model, and so set no question of its own.
    model_free: bool = False
    climbs: dict[str, HintProgress] = Field(default_factory=dict)


class TutorState(BaseModel):
    questions: dict[str, QuestionState] = Field(default_factory=dict)

    def visit(self, key: str) -> QuestionState:
        """The question's state, now the most recent."""
        self.questions[key] = self.questions.pop(key, QuestionState())
        return self.questions[key]

    def trim(self) -> None:
        """Forget the questions that were visited longest ago."""
        while self.questions and len(self.model_dump_json(exclude_defaults=True)) > _MAX_BYTES:
            del self.questions[next(iter(self.questions))]
