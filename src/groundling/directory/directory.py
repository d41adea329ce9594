"""A university's people, papers and patents: the one query, and the portal's ten as views of it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast, get_args

from pydantic import ValidationError

from groundling.directory import answering, rows
from groundling.directory.filters import Chooser
from groundling.directory.lookup import Lookup
from groundling.directory.portal_topics import PortalTopics
from groundling.directory.query import Query
from groundling.directory.results import (
    Answer,
    Area,
    Comparison,
    Faculty,
    Measure,
    PaperGrouping,
    PaperSearch,
    PatentGrouping,
    PatentSearch,
    PatentSort,
    People,
    Person,
    Profile,
    Sort,
    Statistics,
    Unit,
    UnitProfile,
)
from groundling.directory.roster import Roster
from groundling.directory.topics import Kind, Topics
from groundling.errors import RequestError, first_problem
from groundling.files import wording
from groundling.settings import Settings
from groundling.stores.records import Exists, Not

WORDING = wording(__file__)
Who = Person | str
Where = Unit | str
About = Area | str

# No list of the ten views is longer, whatever its limit.
MAX_SHOWN = 1000
_GROUPINGS = {"department": "unit", "document_type": "type", "inventor": "person"}


class Directory(Lookup):
    """Blocking, and thread-safe. A name may be given as typed, or as what a `find_` method made of it.

    Queries raise what `faults` defines. Years are inclusive. A `limit` of 0 gives only the totals.
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._settings = settings
        # By whether the data is the portal's.
        self._topics: dict[bool, Topics | PortalTopics] = {}

    def query(self, query: Query | Mapping[str, Any]) -> Answer:
        """Without a `limit`, every row. What it returns depends on `what`, `measure` and `group_by`."""
        return answering.answer(self._chooser(), query if isinstance(query, Query) else _query(**query))

    def search_research(
        self,
        query: str | None = None,
        *,
        year_from: int | None = None,
        year_to: int | None = None,
        sort: Sort = "relevance",
        author: Who | None = None,
        department: Where | None = None,
        document_type: str | None = None,
        theme: About | None = None,
        domain: About | None = None,
        group_by_department: bool = False,
        limit: int = 5,
    ) -> PaperSearch:
        """With no query: a person's, a unit's or all papers, and relevance means citations."""
        _check(sort, Sort, "sort")
        asked = _query(
            topics=query,
            people=author,
            units=department,
            types=document_type,
            theme=theme,
            domain=domain,
            year_from=year_from,
            year_to=year_to,
        )
        chooser = self._chooser()
        found = answering.search(chooser, asked, sort, _shown(limit))
        if not group_by_department or found.papers.total is None:
            return found
        return replace(
            found, units=answering.statistics(chooser, asked.but(group_by="unit"), "papers").groups
        )

    def search_ip(
        self,
        query: str | None = None,
        *,
        year_from: int | None = None,
        year_to: int | None = None,
        type_of_ip: str | None = None,
        country: str | None = None,
        inventor: Who | None = None,
        department: Where | None = None,
        sort: PatentSort = "relevance",
        limit: int = 5,
    ) -> PatentSearch:
        """The query is a topic or an application number."""
        _check(sort, PatentSort, "sort")
        asked = _query(
            topics=query,
            people=inventor,
            units=department,
            types=type_of_ip,
            country=country,
            year_from=year_from,
            year_to=year_to,
        )
        order = "newest" if sort == "year" else None
        return cast(PatentSearch, self.query(asked.but(what="patents", order=order, limit=_shown(limit))))

    def experts_by_research_area(
        self,
        *,
        theme: About | None = None,
        domain: About | None = None,
        department: Where | None = None,
        topic: str | None = None,
        year_from: int | None = None,
        year_to: int | None = None,
        sort_by: Measure = "papers",
        limit: int = 5,
    ) -> People:
        """Those with a matching paper. `department` is where the people are."""
        _check(sort_by, Measure, "sort_by")
        asked = _query(
            topics=topic, units=department, theme=theme, domain=domain, year_from=year_from, year_to=year_to
        )
        return answering.ranking(self._chooser(), asked, sort_by, _shown(limit), authors=True)

    def list_department_faculty(
        self,
        unit: Where | None = None,
        *,
        category: str | None = None,
        sort_by: Measure = "h_index",
        limit: int = 5,
    ) -> Faculty:
        """With no unit and no category: the top people of the whole university."""
        _check(sort_by, Measure, "sort_by")
        asked = _query(units=unit, category=category)
        return cast(Faculty, answering.ranking(self._chooser(), asked, sort_by, _shown(limit), authors=False))

    def get_faculty_profile(self, name: Who, *, limit: int = 3) -> Profile:
        return cast(Profile, self.query(_query(measure="profile", people=name, limit=_shown(limit))))

    def get_research_trends(
        self,
        topic: str | None = None,
        *,
        year_from: int | None = None,
        year_to: int | None = None,
        author: Who | None = None,
        department: Where | None = None,
    ) -> Statistics:
        return self.get_publication_stats(
            "year", topic=topic, year_from=year_from, year_to=year_to, author=author, department=department
        )

    def get_publication_stats(
        self,
        group_by: PaperGrouping = "year",
        *,
        department: Where | None = None,
        topic: str | None = None,
        year_from: int | None = None,
        year_to: int | None = None,
        author: Who | None = None,
        document_type: str | None = None,
        theme: About | None = None,
        domain: About | None = None,
        limit: int | None = None,
    ) -> Statistics:
        _check(group_by, PaperGrouping, "group_by")
        asked = _query(
            topics=topic,
            people=author,
            units=department,
            types=document_type,
            theme=theme,
            domain=domain,
            year_from=year_from,
            year_to=year_to,
        )
        return self._statistics(asked, "papers", group_by, limit)

    def get_department_profile(self, department: Where, *, limit: int = 5) -> UnitProfile:
        return cast(UnitProfile, self.query(_query(measure="profile", units=department, limit=_shown(limit))))

    def compare_faculty(self, name_a: Who, name_b: Who, *, limit: int = 3) -> Comparison:
        return cast(
            Comparison, self.query(_query(measure="profile", compare=[name_a, name_b], limit=_shown(limit)))
        )

    def get_ip_stats(
        self,
        group_by: PatentGrouping = "year",
        *,
        topic: str | None = None,
        year_from: int | None = None,
        year_to: int | None = None,
        type_of_ip: str | None = None,
        country: str | None = None,
        inventor: Who | None = None,
        department: Where | None = None,
        limit: int | None = None,
    ) -> Statistics:
        _check(group_by, PatentGrouping, "group_by")
        asked = _query(
            topics=topic,
            people=inventor,
            units=department,
            types=type_of_ip,
            country=country,
            year_from=year_from,
            year_to=year_to,
        )
        return self._statistics(asked, "patents", group_by, limit)

    def unknown_access(self, query: Query) -> int | None:
        """How many papers meet the other filters, and come from an export that is silent on open access."""
        chosen = self._chooser().select(query.without(["open_access"]))
        return chosen.within(Not(Exists(rows.FIELDS["papers"]["open_access"]))).count()

    def titles_on(self, topic: str, limit: int) -> list[str]:
        """Of the papers that match it best, or else of the patents."""
        chooser, asked = self._chooser(), _query(topics=topic)
        found = chooser.select(asked).most_relevant(limit)
        found = found or chooser.select(asked, "patents").most_relevant(limit)
        return [rows.text(row.get("title")) for row in found]

    def problems(self) -> list[str]:
        """What is known from the queries so far."""
        known = self._known
        return [*self._records.problems(), *(self._topics_of(known[0]).problems() if known else ())]

    def faults(self) -> list[str]:
        """The problems that may pass: all but the settings that were left out."""
        return [
            one for one in self.problems() if one not in (WORDING["no_service"], WORDING["no_opensearch"])
        ]

    def close(self) -> None:
        for part in (self._records, *self._topics.values()):
            part.close()

    def _statistics(self, query: Query, kind: Kind, group_by: str, limit: int | None) -> Statistics:
        """Under the portal's name for the grouping."""
        asked = query.but(group_by=_GROUPINGS.get(group_by, group_by), limit=_shown(limit))
        return replace(answering.statistics(self._chooser(), asked, kind), group_by=group_by)

    def _chooser(self) -> Chooser:
        roster, patents = self._current()
        return Chooser(self._records, roster, patents, self._topics_of(roster))

    def _topics_of(self, roster: Roster) -> Topics | PortalTopics:
        portal = roster.status.foreign
        with self._lock:
            if portal not in self._topics:
                self._topics[portal] = PortalTopics(self._settings) if portal else Topics(self._settings)
            return self._topics[portal]


def _query(**fields: Any) -> Query:
    try:
        return Query.model_validate(fields)
    except ValidationError as error:
        field, problem = first_problem(error)
        raise RequestError(problem, field=field) from None


def _check(value: str, choices: Any, field: str) -> None:
    if value not in get_args(choices):
        raise RequestError(f"should be one of {', '.join(get_args(choices))}", field=field)


def _shown(limit: int | None) -> int:
    if limit is not None and limit < 0:
        raise RequestError("should not be negative", field="limit")
    return MAX_SHOWN if limit is None else min(limit, MAX_SHOWN)
