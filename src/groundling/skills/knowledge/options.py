"""Which documents an assistant may read, and how closely it keeps to them."""

from functools import cache
from importlib.util import find_spec
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from groundling.engine.skill import Strict
from groundling.errors import not_installed
from groundling.text import one_line
from groundling.validators import as_list

Names = Annotated[list[str], BeforeValidator(as_list)]
_NAMING_KEYS = ("code", "moduleCode", "id", "moduleId", "setId", "title", "name")


@cache
def search_is_installed() -> bool:
    return find_spec("numpy") is not None


def _possible(strict: bool) -> bool:
    if strict and not search_is_installed():
        raise ValueError(not_installed("numpy"))
    return strict


class KnowledgeOptions(Strict):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    collections: Names | None = None
    # The key of the request's context that names a collection, or collections by module or set.
    courses: Literal["module", "set"] | dict[str, Names] | None = None
    # Answer only from the documents. Otherwise they are there to help.
    strict: Annotated[bool, AfterValidator(_possible)] = Field(True, validate_default=True)
    # Whether the model may search further, in a turn that this skill does not answer by itself.
    tool: bool = True
    passages: int = Field(5, ge=1, le=20)

    def readable(self, context: dict[str, Any]) -> list[str] | None:
        """The collections for this request. None is all of them, which no unknown course gets."""
        if self.courses is None:
            return self.collections
        if isinstance(self.courses, str):
            names = _names(context.get(self.courses))
            picked = [*names, *(name.lower() for name in names)]
        else:
            known = {one_line(name).casefold(): some for name, some in self.courses.items()}
            names = [name.casefold() for key in ("module", "set") for name in _names(context.get(key))]
            picked = next((known[name] for name in names if name in known), [])
        return list(dict.fromkeys([*picked, *(self.collections or ())]))


def _names(course: Any) -> list[str]:
    values = [course.get(key) for key in _NAMING_KEYS] if isinstance(course, dict) else [course]
    return [one_line(str(value))[:200] for value in values if value and isinstance(value, str | int)]
