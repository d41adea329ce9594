"""A stateless chat function for universities. The model understands; code verifies."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from groundling.engine.skill import Ending as Ending
    from groundling.engine.skill import Notes as Notes
    from groundling.engine.skill import Reading as Reading
    from groundling.engine.skill import Reply as Reply
    from groundling.engine.skill import Review as Review
    from groundling.engine.skill import Section as Section
    from groundling.engine.skill import Setup as Setup
    from groundling.engine.skill import Skill as Skill
    from groundling.resources import Resources as Resources
    from groundling.settings import Settings as Settings
    from groundling.stores import records as records
    from groundling.stores.places import open_records as open_records
    from groundling.tools.caller import Caller as Caller
    from groundling.tools.caller import Context as Context
    from groundling.tools.function import tool as tool
    from groundling.tools.tool import AlreadyDone as AlreadyDone
    from groundling.tools.tool import NotEligible as NotEligible
    from groundling.tools.tool import NotFound as NotFound
    from groundling.tools.tool import Result as Result
    from groundling.tools.tool import Source as Source
    from groundling.tools.tool import ToolError as ToolError
    from groundling.tools.tool import Unavailable as Unavailable

# Imported on first use: the worker imports this package before it listens.
_PUBLIC = {
    "engine.skill": ["Ending", "Notes", "Reading", "Reply", "Review", "Section", "Setup", "Skill"],
    "resources": ["Resources"],
    "settings": ["Settings"],
    "stores.places": ["open_records"],
    "tools.caller": ["Caller", "Context"],
    "tools.function": ["tool"],
    "tools.tool": ["AlreadyDone", "NotEligible", "NotFound", "Result", "Source", "ToolError", "Unavailable"],
}


def __getattr__(name: str) -> object:
    if name == "records":
        return import_module(f"{__name__}.stores.records")
    for module, names in _PUBLIC.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module 'groundling' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*globals(), "records", *(name for names in _PUBLIC.values() for name in names)]
