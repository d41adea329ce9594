"""What an assistant file says of its procedures, and all that is loaded from it."""

import threading
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from groundling.options import LocalPath, Strict
from groundling.settings import Settings
from groundling.support.procedures.loader import ProcedureSet, load
from groundling.support.procedures.policies import Policies
from groundling.support.request import Request, guide_for, schema_for
from groundling.tools.mcp import McpServer
from groundling.tools.options import ToolNames

_BUNDLED = "bundled:"


def _paths(given: Any) -> Any:
    """One path or several. `bundled:` stands for the folder of the bundled assistants, and may take a `*`."""
    folder, paths = Path(str(files("groundling") / "assistants")), list[Any]()
    for path in given if isinstance(given, list) else [given] if given else []:
        if isinstance(path, str) and path.startswith(_BUNDLED):
            name = path.removeprefix(_BUNDLED)
            paths += map(str, sorted(folder.glob(name)) if "*" in name else [folder / name])
        else:
            paths.append(path)
    return paths


Paths = Annotated[tuple[LocalPath, ...], BeforeValidator(_paths)]


class SupportOptions(Strict):
    procedures: Paths = Field(min_length=1)
    policies: Paths = ()
    # Files of phrases that mean none of the procedures.
    other_examples: Paths = ()
    # The operator's own tools, as `module:function`.
    tools: ToolNames = Field(default_factory=list)
    mcp: dict[str, McpServer] = Field(default_factory=dict)
    # The tool that an accepted escalation calls. With none, no person is offered.
    tickets: str | None = "create_ticket"
    # How long an open request waits for the next message.
    open_minutes: float = Field(30, gt=0, allow_inf_nan=False)


@dataclass(frozen=True)
class Manual:
    procedure_set: ProcedureSet
    policies: Policies

    @cached_property
    def schema(self) -> type[Request]:
        return schema_for(list(self.procedure_set.procedures.values()))

    @cached_property
    def guide(self) -> str:
        return guide_for(list(self.procedure_set.procedures.values()))

    @property
    def problems(self) -> list[str]:
        return [*self.procedure_set.problems, *self.policies.problems]


class Manuals:
    """Each assistant's procedures and policies, read once. Fetch it with `resources.get(Manuals)`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._read: dict[object, Manual] = {}
        self._lock = threading.Lock()
        # By file, what was wrong with a procedure's tools when it was last run.
        self.faults: dict[object, list[str]] = {}

    def get(self, options: SupportOptions) -> Manual:
        key = options.procedures, options.policies, options.other_examples
        with self._lock:
            if key not in self._read:
                procedure_set = load(options.procedures, options.other_examples)
                self._read[key] = Manual(procedure_set, Policies(self._settings, options.policies))
            return self._read[key]

    def problems(self) -> list[str]:
        found = [*(manual.problems for manual in list(self._read.values())), *list(self.faults.values())]
        return list(dict.fromkeys(problem for some in found for problem in some))

    def close(self) -> None:
        for manual in self._read.values():
            manual.policies.close()
