"""What a turn tells its client as it goes. `done` is always last, and holds the whole response.

They do not use LangGraph's stream writer, since a turn that never enters the graph sends them too.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["thinking", "status", "sources", "chart", "token", "reset", "done"]


@dataclass(frozen=True)
class Event:
    kind: Kind
    data: dict[str, Any]


Sink = Callable[[Event], None]
