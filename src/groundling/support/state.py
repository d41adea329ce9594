"""Where a conversation stands. It travels with the client, so it is believed only under its signature."""

import json
from typing import Any, Literal

from pydantic import BaseModel, Field

from groundling.support.procedures.values import Reading
from groundling.text import clip, size

VERSION = 1
# In bytes of JSON. Encoded, this leaves a fifth of the carried state to other skills.
ROOM = 2_200
_SHORT_PROMPT = 200


class Unread(BaseModel):
    """Words about a task that were not read. Nothing is proposed until the user has heard so."""

    words: str
    # A denial, an exception, a condition or a part of a record, which no plain yes can wave away.
    binding: bool = False
    # Within the request itself, so something else may be wanted. It binds once nothing is left to ask.
    central: bool = False
    # Whether they ask for a part of what can only be changed whole, so that there is no going ahead.
    partial: bool = False
    # Whether the values that they put in doubt have been asked for again.
    asked: bool = False


class Task(BaseModel):
    """One request. Only its values are kept: its steps run again from the first in every turn."""

    intent: str
    values: dict[str, str] = Field(default_factory=dict)
    # What may stand for a record that was not named: the one last spoken of, or the user's only one.
    assume: Literal["recent", "only", "nothing"] = "only"
    begun: bool = False
    unread: Unread | None = None
    # Whether the user only asked about it, so that "ok" acknowledges and does not agree.
    tentative: bool = False
    # Whether only a model could read the request, so that code would have seen no condition in it.
    translated: bool = False
    # What this turn's message offered for a value, where that was not good enough.
    doubts: dict[str, Reading] = Field(default_factory=dict, exclude=True)


class Waiting(BaseModel):
    """The question that the last reply ended with."""

    on: Literal["value", "intent", "meaning", "confirm", "escalate"]
    prompt: str
    # The value's or the step's. The engine's own offer of a person has none.
    name: str = ""
    # The ids or the intents that were listed.
    listed: list[str] = Field(default_factory=list)
    # Whether the user spoke of something else than is listed, so that a bare yes chooses nothing.
    unmatched: bool = False
    # The message whose intent is in doubt.
    said: str = ""
    action_id: str = ""
    # A digest of what was described, and of the call that a yes would make.
    seal: str = ""
    # Whether an offer of a person is how the first task ends.
    final: bool = False


class Dialogue(BaseModel):
    # The first is in hand, and the others wait.
    tasks: list[Task] = Field(default_factory=list)
    waiting: Waiting | None = None
    # By a value's name, the record last spoken of.
    recent: dict[str, str] = Field(default_factory=dict)
    last_intent: str = ""
    # Turns in a row that got nowhere.
    failures: int = 0

    @property
    def pending(self) -> Waiting | None:
        return self.waiting if self.waiting and self.waiting.action_id else None

    def let_doubt_go(self) -> None:
        """Once the user has turned to something else, what an earlier message meant is no longer asked."""
        if self.waiting and self.waiting.on == "intent":
            self.waiting = None

    def packed(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def shrink(self) -> None:
        """Into its room. What matters least goes first, and the task in hand stays."""
        if json_size(self.packed()) > ROOM:
            self.recent.clear()
        if json_size(self.packed()) > ROOM and self.waiting:
            self.waiting.prompt = clip(self.waiting.prompt, _SHORT_PROMPT)
        if json_size(self.packed()) > ROOM:
            del self.tasks[1:]


class Signed(BaseModel):
    version: int = 0
    dialogue: dict[str, Any] = Field(default_factory=dict)
    expires: float = 0
    signature: str = ""


def json_size(value: Any) -> int:
    return size(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
