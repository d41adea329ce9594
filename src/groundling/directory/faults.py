"""Why a query has no answer. The attributes are for wording a reply, and only they hold a user's words."""

from collections.abc import Sequence
from typing import Literal

from groundling.directory.results import Applied, Area, Person, Unit
from groundling.errors import GroundlingError, RequestError

Sought = Literal[
    "person",
    "unit",
    "theme",
    "domain",
    "category",
    "type",
    "country",
    "journal",
    "partner",
    "job_title",
    "status",
    "topic",
]
Candidate = Person | Unit | Area | str


class Unresolved(GroundlingError):
    def __init__(self, message: str, kind: Sought, asked: str, candidates: Sequence[Candidate]) -> None:
        super().__init__(message)
        self.kind, self.asked, self.candidates = kind, asked, tuple(candidates)


class Unknown(Unresolved):
    """The candidates only come close. For a type, a country or a category, they are all there are."""

    def __init__(self, kind: Sought, asked: str, candidates: Sequence[Candidate] = ()) -> None:
        super().__init__(f"the directory has no such {kind}", kind, asked, candidates)


class Ambiguous(Unresolved):
    def __init__(self, kind: Sought, asked: str, candidates: Sequence[Candidate]) -> None:
        super().__init__(f"more than one {kind} fits that name", kind, asked, candidates)


class ReversedYears(RequestError):
    def __init__(self, year_from: int, year_to: int) -> None:
        super().__init__("should not be after year_to", field="year_from")
        self.year_from, self.year_to = year_from, year_to


class Hidden(GroundlingError):
    """The query asks for nothing but a figure that someone has hidden."""

    def __init__(self, figure: str, applied: Applied) -> None:
        super().__init__(f"that number of {figure} is not public")
        self.figure, self.applied = figure, applied


class Missing(GroundlingError):
    """The query needs a field that this directory lacks."""

    def __init__(self, field: str, *, importable: bool) -> None:
        advice = ": import the exports again to bring it in" if importable else ""
        super().__init__(f"the directory has no data on {field}{advice}")
        self.field, self.importable = field, importable


class NoTopicSearch(GroundlingError):
    """There is no index to look a topic up in. The message says why, and is fit to show."""
