"""What a skill is, and what passes between it and the engine."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel

from groundling.engine.filter import Check
from groundling.engine.turn import Turn
from groundling.options import Strict
from groundling.resources import Resources
from groundling.tools.tool import Tool

Verdict = TypeVar("Verdict", bound=BaseModel)
Options = TypeVar("Options")
Mode = Literal["model", "shortcut", "fallback"]
# A `Check` for a finished draft only, so it cannot hold back what streams.
FinalCheck = Callable[[str], Awaitable[str | None]]


class Setup(Generic[Options]):
    """What a skill does outside any turn, for one assistant."""

    def __init__(self, resources: Resources, options: Options) -> None:
        self.resources, self.options = resources, options

    def warm_up(self, *, fully: bool) -> None:
        """Load what the first turn would wait for. `fully`, also what only some turns need."""

    def problems(self, *, thorough: bool) -> list[str]:
        """What is wrong, and how to mend it. Health asks for a quick look, and `doctor` a thorough one."""
        return []


class Skill:
    """Made anew for each turn. Every method is an offer, and the default is to offer nothing."""

    # Keys the skill's share of the carried state.
    name: ClassVar[str] = ""
    # What may be asked of it, for the model that chooses between an assistant's skills.
    description: ClassVar[str] = ""
    # Its options in an assistant file, and what it carries from turn to turn, which must hold no secret.
    Options: ClassVar[type[BaseModel]] = Strict
    State: ClassVar[type[BaseModel]] = Strict
    Setup: ClassVar[type[Setup[Any]]] = Setup
    # Whether a reply follows from the request and `data_version` alone, whoever the user is.
    cacheable: ClassVar[bool] = False
    # Whether it keeps something back, which the model's reasoning or unknown context might give away.
    secretive: ClassVar[bool] = False
    # False where the message is a text to process, and not a person speaking.
    converses: ClassVar[bool] = True

    def __init__(self, turn: Turn, options: Any, state: Any) -> None:
        self.turn, self.options, self.state = turn, options, state
        # Set by the engine, for the one skill that answers.
        self.chosen = False
        # Set by the skill, where its last reply asked a question that a bare "yes" would answer.
        self.waiting = False
        # Set by the skill as it starts: the turn's only reply. No skill reads, and no model is called.
        self.refusal: str | None = None

    async def data_version(self) -> str:
        """For the cache: the state of what it reads. Raises `GroundlingError` if that is in doubt."""
        return ""

    async def read(self) -> "Reading":
        """What code alone makes of the message. It changes nothing, since another skill may be chosen."""
        return Reading()

    async def answer(self, request: Any) -> str | None:
        """Once chosen: an exact reply, or None for a draft. `request` is the filled schema, or None."""
        return None

    async def fallback(self) -> str | None:
        """Once chosen: the reply when no model gave one that may go out. It invents nothing."""
        return None

    async def tools(self) -> Sequence[Tool]:
        """Tools for the draft. One that writes is never offered."""
        return ()

    async def prompt(self, room: int) -> "Section":
        """Its share of the draft's prompt, in about `room` bytes at most."""
        return Section()

    def checks(self) -> Sequence["Check | FinalCheck | Review[Any]"]:
        """What the draft must pass, whichever skill was chosen."""
        return ()

    def vetoes(self) -> Sequence[Check]:
        """What all that goes out must pass: the reply, sources, the trace, events and the summary."""
        return ()

    def finish(self, reply: "Reply") -> "Ending":
        """Bring `state` up to date with what was said."""
        return Ending()


@dataclass(frozen=True, kw_only=True)
class Reading:
    # Code has accounted for every word, so `answer` needs no model.
    whole: bool = False
    # Code knows that the message is this skill's business.
    sure: bool = False
    # Otherwise: the skill's examples, or its data, that come nearest to the message. See `router.py`.
    matches: Sequence[str] = ()
    # It lends to any draft, so no call is made to choose it. With a `guide`, it is a choice in others' calls.
    lends_only: bool = False
    # What the model is to fill in. Keep the class between turns, since making one is slow.
    schema: type[BaseModel] | None = None
    # How to fill it, the same from turn to turn. Some models never see the schema, so this names each field.
    guide: str = ""
    # What else the model needs in this turn, such as the question that is open.
    facts: str = ""


@dataclass(frozen=True)
class Section:
    """`steady` goes before all that changes, so that providers can cache it."""

    steady: str = ""
    changing: str = ""
    # The addresses of figures that the text refers to.
    images: Sequence[str] = ()
    # For the chosen skill: `[1]` is a citation, even when nothing was retrieved.
    cites: bool = False
    # For the chosen skill: an answer needs a source or a tool's result, and may hold only their numbers.
    needs_evidence: bool = False
    notes: "Notes | None" = None


@dataclass(frozen=True)
class Notes:
    """What a skill's prompt lets a draft say to code alone."""

    # Whatever matches is cut out before the user sees it.
    pattern: re.Pattern[str]
    # Given each finished draft before it is checked. Some of it may have streamed.
    take: Callable[[str], None]


@dataclass(frozen=True)
class Review(Generic[Verdict]):
    """A short model call about a finished draft. The model fills `verdict`, and code judges that."""

    name: str
    # The same from turn to turn. Some models never see the schema, so this names each field.
    instructions: str
    verdict: type[Verdict]
    # What the reviewer is shown of this draft, in about so many bytes. None if nothing needs reviewing.
    case: Callable[[str, int], str | None]
    # The objection to the draft, given the verdict. Raises `ValueError` for a verdict that cannot be used.
    judge: Callable[[str, Verdict], str | None]


@dataclass(frozen=True)
class Reply:
    text: str
    mode: Mode
    # Whether a draft was stopped on the way.
    withheld: bool = False


@dataclass(frozen=True)
class Ending:
    # Words to follow the reply, whoever gave it, such as a question that is still open.
    postscript: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    # For the turn's line in the log, as JSON. Never a user's words, nor anything that tells who they are.
    facts: dict[str, Any] = field(default_factory=dict)


class Refused(Exception):
    """No draft may go out."""
