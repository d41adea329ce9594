"""What answers for an assistant that cannot be loaded. Any other might give help that its rules forbid."""

from typing import Any

from groundling.engine.assistant import Assistant
from groundling.engine.skill import Skill
from groundling.engine.turn import Turn
from groundling.files import wording


class Unavailable(Skill):
    name = "unavailable"

    def __init__(self, turn: Turn, options: Any, state: Any) -> None:
        super().__init__(turn, options, state)
        # A reply, since the platform shows an error as a bare 500, and a student may be at risk.
        self.refusal = wording(__file__)["unavailable"]


def unavailable(name: str) -> Assistant:
    return Assistant(name, description="", prompt="", skills=[(Unavailable, Unavailable.Options())])
