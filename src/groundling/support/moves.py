"""The commands that a message is read into, by code (`understanding.py`) or a model (`verifying.py`)."""

from dataclasses import dataclass, field
from typing import Literal

from groundling.support.procedures.values import Reading
from groundling.support.state import Unread
from groundling.tools.tool import Source

# How far a message is this skill's business. `whole` is also sure, and leaves nothing for a model to read.
Bearing = Literal["whole", "sure", "possible", "none"]


@dataclass(frozen=True, kw_only=True)
class Move:
    bearing: Bearing = "whole"


@dataclass(frozen=True)
class Decide(Move):
    """A clear yes or no to the pending action. Only code ever reads a yes."""

    accept: bool


@dataclass(frozen=True)
class Give(Move):
    """Values for the task in hand, or corrections of them."""

    readings: dict[str, Reading]
    unread: Unread | None = None


@dataclass(frozen=True)
class Wish:
    """One thing that is asked for."""

    intent: str
    readings: dict[str, Reading] = field(default_factory=dict)
    unread: Unread | None = None
    # Whether "it" may stand for the record last spoken of.
    refers_back: bool = False
    # Whether it was only asked about, as in "is it too late to cancel?".
    tentative: bool = False
    # Whether only a model could read it.
    translated: bool = False
    # The stretches that code did not read word for word.
    left: tuple[str, ...] = ()


@dataclass(frozen=True)
class Start(Move):
    wishes: list[Wish]
    # Whether the task in hand is given up for them.
    instead: bool = False


@dataclass(frozen=True)
class Drop(Move):
    """ "Never mind" drops the task in hand, and "all set" drops them all."""

    everything: bool = False


@dataclass(frozen=True)
class AskPolicy(Move):
    passages: list[Source]


@dataclass(frozen=True)
class AskForPerson(Move):
    pass


@dataclass(frozen=True)
class Repeat(Move):
    pass


@dataclass(frozen=True)
class Remark(Move):
    """It changes nothing. It gets this wording, if any, and the open question again."""

    wording: (
        Literal["nothing_waiting", "lapsed", "other_action", "need_yes_or_no", "listening", "cannot_do"]
        | None
    ) = None


@dataclass(frozen=True)
class Unclear(Move):
    # The intents that it may have, the likeliest first.
    likely: list[str] = field(default_factory=list)
    # What it may have said about the task in hand.
    unread: Unread | None = None
