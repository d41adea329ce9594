"""Running a query: which of the answers it asks for, and where a list is cut."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from groundling.directory import labels, papers, people, rows
from groundling.directory.faults import Missing, Unknown
from groundling.directory.figures import YEARS, Measuring
from groundling.directory.filters import Chooser
from groundling.directory.layout import PEOPLE
from groundling.directory.query import STAFF_FILTERS, Query
from groundling.directory.results import (
    Answer,
    Comparison,
    Count,
    Faculty,
    Listing,
    Measure,
    PaperSearch,
    People,
    Profile,
    Standing,
    Statistics,
    Structure,
    UnitProfile,
)
from groundling.directory.roster import resolved
from groundling.directory.topics import Kind
from groundling.errors import RequestError

Item = TypeVar("Item")

# So many more are fetched, to name those that are level at the cut.
TIES = 6
_NO_LIMIT = 10**9
_WHOLE = "does not apply to a profile, which covers everything"
_LEADING_PEOPLE = 5
_SORTS = {"most": "citations", "newest": "year", "fewest": "fewest", "oldest": "oldest"}
_CAREER: dict[str, Measure] = {"citations": "citations", "h_index": "h_index", "list": "h_index"}
# With only these, people are ranked by the figures of their whole career.
_AREAS = STAFF_FILTERS | {"topics", "theme", "domain"}


def answer(chooser: Chooser, query: Query) -> Answer:
    limit = _NO_LIMIT if query.limit is None else query.limit
    dated = query.group_by in YEARS or (query.what in ("papers", "patents") and not query.group_by)
    if query.order in ("newest", "oldest") and not dated:
        raise RequestError("only papers, patents and years are newer or older", field="order")
    if query.measure == "profile":
        return _profiles(chooser, query, limit)
    if query.what in ("units", "heads", "themes", "domains"):
        return structure(chooser, query)
    if query.what == "people":
        return _people(chooser, query, limit)
    kind: Kind = "patents" if query.what == "patents" else "papers"
    if query.measure != "list" or query.group_by or query.compare:
        return statistics(chooser, query, kind)
    _refuse(query, "at_least", "at_most", "share_of", why="needs a measure or a grouping")
    sort = _SORTS.get(query.order or "", "relevance")
    if kind == "papers":
        return search(chooser, query, sort, limit)
    sort = sort if sort in ("year", "oldest") else "relevance"
    return chooser.patents.search(chooser.select(query, kind), sort, limit)


def search(chooser: Chooser, query: Query, sort: str, limit: int) -> PaperSearch:
    found = papers.search(chooser.roster, chooser.select(query), sort, limit, TIES * bool(limit))
    return replace(
        found,
        papers=cut(found.papers, limit, lambda paper: paper.citations),
        people=cut(found.people, _LEADING_PEOPLE, lambda one: one.papers),
    )


def statistics(chooser: Chooser, query: Query, kind: Kind) -> Statistics:
    if not query.group_by:
        _refuse(query, "at_least", "at_most", why="needs a grouping")
    found = Measuring(chooser, query, kind).statistics(with_citations=bool(query.group_by))
    groups, limit = found.groups, query.limit
    if limit is None or query.compare:
        return found
    if query.group_by in YEARS and query.order not in ("most", "fewest"):
        return replace(found, groups=replace(groups, items=groups.items[max(len(groups.items) - limit, 0) :]))
    return replace(found, groups=cut(groups, limit, lambda one: one.figure))


def ranking(chooser: Chooser, query: Query, sort_by: Measure, limit: int, *, authors: bool) -> People:
    """Those with a matching paper if `authors`, and otherwise all whom the filters choose."""
    roster, chosen = chooser.roster, chooser.select(query)
    applied, fetched = replace(chosen.applied, sort=sort_by), limit + TIES * bool(limit)
    staff = roster.members if chosen.staff is None else chosen.staff

    def shown(found: Listing[Standing]) -> Listing[Standing]:
        return cut(found, limit, lambda one: getattr(one, sort_by))

    if authors:
        topics = () if "topics" in query.exclude else query.topics
        declared = [one for one in staff if any(labels.has_words(topic, one.expertise) for topic in topics)]
        found = people.authors(roster, chosen, sort_by, fetched)
        if applied.is_of_a_period:
            found = replace(found, items=people.within(roster, chosen, found.items))
        return People(applied, shown(found), chosen.count(), declared)
    units = chooser.units_of(applied.category) if applied.category else []
    sizes = Counter({one: len(roster.people_in(one)) for one in units})
    return Faculty(
        applied,
        shown(people.ranked(roster, chooser.select(Query()), staff, sort_by, fetched)),
        units=Listing([Count(one.name, size) for one, size in sizes.most_common()], len(units)),
    )


def _people(chooser: Chooser, query: Query, limit: int) -> Answer:
    filters, by_record = set(query.filters), set(query.filters) <= STAFF_FILTERS
    if by_record and query.group_by in ("unit", "job_title") and query.measure in ("list", "count"):
        return _headcount(chooser, query, limit)
    if query.group_by not in (None, "person"):
        raise RequestError("people can be counted by unit or by job_title", field="group_by")
    if query.compare:
        return statistics(chooser, query.but(group_by=None), "papers")
    career = query.measure in ("citations", "h_index")
    counted = query.measure in ("list", "count") and not filters & {"people", "citations"}
    plain = query.order != "fewest" and not query.given.keys() & {"at_least", "at_most"}
    if plain and (counted or (career and filters <= _AREAS)):
        sort_by = _CAREER.get(query.measure, "papers") if by_record or career else "papers"
        return ranking(chooser, query, sort_by, limit, authors=not by_record)
    return statistics(chooser, query.but(group_by="person"), "papers")


def _headcount(chooser: Chooser, query: Query, limit: int) -> Statistics:
    roster, chosen = chooser.roster, chooser.select(query)
    staff = roster.members if chosen.staff is None else chosen.staff
    if query.group_by == "unit":
        keys = (key for one in staff if one.unit for key in roster.lineage[one.unit.id])
        inside = roster.within(chosen.applied.unit) if chosen.applied.unit else roster.units
        outside = {one for key, one in roster.units.items() if key not in inside}
        peers = {one.id for one in chooser.peers(chosen.applied.category, outside)}
        sizes = Counter(roster.units[key].name for key in keys if key in peers)
    elif not (sizes := Counter(one.job_title for one in staff if one.job_title)) and not roster.job_titles:
        raise Missing("job_title", importable=False)
    low, high = query.at_least or 0, _NO_LIMIT if query.at_most is None else query.at_most
    groups = [Count(name, size) for name, size in sorted(sizes.items()) if low <= size <= high]
    groups.sort(key=lambda one: one.count, reverse=query.order != "fewest")
    listing = cut(Listing(groups, len(groups)), limit, lambda one: one.count)
    applied, overall = replace(chosen.applied, sort=query.order), Count("", len(staff))
    return Statistics(applied, query.group_by, len(staff), listing, what="people", overall=overall)


def structure(chooser: Chooser, query: Query) -> Structure:
    takes = {"themes": {"domain"}, "domains": {"theme"}}.get(query.what, {"units", "category"})
    fields = (
        query.given.keys() - takes - {"what", "limit"} - ({"measure"} if query.measure == "count" else set())
    )
    _refuse(query, *sorted(fields), why=f"does not apply to {query.what}: group papers or people by them")
    roster, applied = chooser.roster, replace(chooser.select(query).applied, hidden=())
    themes = roster.themes_of_domains if query.what in ("themes", "domains") else {}
    if query.what == "themes":
        return Structure(
            applied, "themes", themes[applied.domain] if applied.domain else [*roster.themes.values()]
        )
    if query.what == "domains":
        return Structure(applied, "domains", [one for one in themes if applied.theme in (None, *themes[one])])
    category = labels.category_named(query.category or "")
    units = [
        one
        for one in roster.units.values()
        if not category or labels.category_named(one.category or "") == category
    ]
    if applied.unit and query.what == "heads":
        return Structure(applied, "heads", [applied.unit, *applied.other_units])
    if applied.unit:
        below = {*roster.within(applied.unit)} - {applied.unit.id}
        units = [one for one in units if one.id in below]
    ours = [one for one in units if applied.unit or not one.external]
    return Structure(replace(applied, category=category), query.what, ours, len(units) - len(ours))


def _profiles(chooser: Chooser, query: Query, limit: int) -> Profile | UnitProfile | Comparison:
    names = [*query.people, *query.compare]
    _refuse(
        query, *query.given.keys() - {"what", "measure", "people", "units", "compare", "limit"}, why=_WHOLE
    )
    if len(query.units) == 1 and not names:
        return _unit_profile(chooser, query.units[0], limit)
    if query.units or not 0 < len(names) <= 2:
        raise RequestError("needs one unit, or one or two people", field="measure")
    first, *second = (_profile(chooser, name, limit) for name in names)
    return Comparison(first, second[0], chooser.select(Query(people=names)).count()) if second else first


def _profile(chooser: Chooser, name: str, limit: int) -> Profile:
    person = resolved("person", name, chooser.roster.find_person)
    if (row := chooser.records.get(PEOPLE, person.id)) is None:
        raise Unknown("person", person.name)
    theirs = Query(people=[person.id])
    chosen = chooser.select(theirs)
    years = statistics(chooser, theirs.but(group_by="year"), "papers") if chosen.countable else None
    return Profile(
        standing=rows.standing(person, row, years.total if years else None),
        most_cited=papers.first(chooser.roster, chosen, "citations", limit),
        by_year=years.groups.items if years else [],
        patents=chooser.select(theirs, "patents").count(),
    )


def _unit_profile(chooser: Chooser, name: str, limit: int) -> UnitProfile:
    unit = chooser.unit(name)
    its = Query(units=[unit.id])
    chosen = chooser.select(its)
    years = statistics(chooser, its.but(group_by="year"), "papers") if chosen.countable else None
    return UnitProfile(
        unit=unit,
        hidden=chosen.applied.hidden,
        people=ranking(chooser, its, "h_index", limit, authors=False).people,
        papers=Listing(
            papers.first(chooser.roster, chosen, "citations", limit), years.total if years else None
        ),
        citations=years.citations if years else None,
        by_year=years.groups.items if years else [],
        patents=chooser.select(its, "patents").count(),
    )


def cut(listing: Listing[Item], limit: int, figure: Callable[[Item], Any]) -> Listing[Item]:
    shown, rest = listing.items[:limit], listing.items[limit : limit + TIES]
    last = figure(shown[-1]) if shown and listing.total is not None else None
    return Listing(shown, listing.total, [one for one in rest if last is not None and figure(one) == last])


def _refuse(query: Query, *fields: str, why: str) -> None:
    for field in fields:
        if field in query.given:
            raise RequestError(why, field=field)
