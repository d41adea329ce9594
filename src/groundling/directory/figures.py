"""Measuring the matches: as a whole, in groups, or side by side. The store counts, over every match."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from groundling.directory import rows, ties
from groundling.directory.faults import Hidden, Unknown
from groundling.directory.filters import Chooser
from groundling.directory.query import CITED, Query
from groundling.directory.results import Applied, Count, Listing, Statistics
from groundling.directory.roster import hidden_of
from groundling.directory.selection import Selection
from groundling.directory.spelling import squeezed
from groundling.directory.topics import Kind
from groundling.errors import RequestError
from groundling.stores.records import ID, Key, Labels, Prefix

YEARS = {"year": "years", "filing_year": "filed", "grant_year": "granted"}
# A longer stretch comes from a wrong year, and is not filled with zeros.
_MAX_YEARS = 200
_PERIOD = re.compile(r"(\d{4})(?:\s*(?:-|–|to)\s*(\d{4}))?")
_FLAGS = {True: "Open access", False: "Not open access"}


class Measuring:
    def __init__(self, chooser: Chooser, query: Query, kind: Kind) -> None:
        self._chooser, self._roster, self._query, self._kind = chooser, chooser.roster, query, kind
        self._measure = "count" if query.measure in ("list", "profile") else query.measure
        if self._measure in CITED and kind == "patents":
            raise RequestError("patents have no citations here", field="measure")
        shares = set(query.share_of) if self._measure == "share" else set()
        if not shares <= set(query.filters) or (self._measure == "share" and not (shares or query.group_by)):
            raise RequestError("should name the filters that make the part", field="share_of")
        self._base = query.without(shares)
        self._part = chooser.select(query.only(shares), kind) if shares else None
        self._uncounted, self._withheld = 0, False

    def statistics(self, *, with_citations: bool) -> Statistics:
        query, shared = self._query, None
        chosen = self._select(self._base)
        overall = self._whole("", chosen, cited=with_citations)
        if self._measure in CITED and self._roster.uncounted:
            self._uncounted = (self._chooser.select(self._base).count() or 0) - overall.count
        group_by: str | None = query.group_by
        if query.compare and group_by:
            raise RequestError("cannot be combined with group_by", field="compare")
        if query.compare and chosen.subject and not chosen.matches:
            # The sides would be called level, on words that are probably no topic.
            raise Unknown("topic", chosen.subject.text)
        if query.compare:
            group_by, sides = "side", [self._side(name) for name in query.compare]
            groups = [self._whole(label, self._select(self._base.but(**side))) for label, side in sides]
            shared = self._shared([side for _, side in sides])
        elif group_by == "topic":
            each = (self._select(self._base.but(topics=topic)) for topic in query.topics)
            groups = self._ordered([self._whole(one.applied.topic or "", one) for one in each])
        else:
            groups = self._ordered(self._groups(chosen, group_by, overall.count)) if group_by else []
        units = self._roster.units.values() if group_by == "unit" else [chosen.applied.unit]
        applied = replace(chosen.applied, sort=query.order)
        bounds = {name: query.given[name] for name in ("at_least", "at_most") if name in query.given}
        return Statistics(
            applied=replace(applied, more=applied.more | bounds),
            group_by=group_by,
            total=overall.count,
            groups=Listing(groups, len(groups)),
            citations=overall.citations,
            derived=any(unit and unit.derived for unit in units),
            what=self._kind,
            measure=self._measure,
            overall=overall,
            part=self._part.applied if self._part else None,
            shared=shared,
            uncounted=self._uncounted,
            withheld=self._withheld,
        )

    def _select(self, query: Query) -> Selection:
        chosen = self._chooser.select(query, self._kind)
        hidden = {*chosen.applied.hidden, *(self._part.applied.hidden if self._part else ())}
        if revealed := hidden & self._reveals(chosen.applied):
            raise Hidden(self._kind if self._kind in revealed else "citations", chosen.applied)
        return self._chooser.cited(chosen) if self._measure in CITED else chosen

    def _reveals(self, applied: Applied) -> set[str]:
        """The figures that a row gives away. Each has its count, and citations tell an h-index."""
        cited = (
            self._measure in CITED or applied.by_citations or (self._part and self._part.applied.by_citations)
        )
        return {self._kind, "citations", "h_index"} if cited else {self._kind}

    def _whole(self, label: str, chosen: Selection, *, cited: bool = False) -> Count:
        if cited and self._measure == "count" and self._kind == "papers":
            whole = next(iter(chosen.group([], sum_of=rows.CITATIONS).rows), None)
            count, citations = (whole.count, int(whole.sum)) if whole else (0, 0)
            unknown = not citations and any(row.get(rows.UNCOUNTED) for row in chosen.first((), 1))
            return Count(
                label, count, citations=None if unknown or chosen.applied.hides_citations else citations
            )
        if self._measure == "count":
            return Count(label, chosen.count() or 0)
        return replace(self._measured(chosen, [], None).get(None) or self._nothing(), label=label)

    def _nothing(self) -> Count:
        """No papers have no mean, but they do have no citations."""
        summed = self._measure in ("citations", "h_index")
        return Count("", 0, 0 if summed else None, 0 if summed else None)

    def _measured(self, chosen: Selection, by: Sequence[Key], same: Any) -> dict[Any, Count]:
        """By the key's value. `same` maps the values that are one group, such as two spellings, to one."""
        measure, spread = self._measure, self._measure in ("median", "h_index")
        counts, sums, parts = Counter[Any](), Counter[Any](), Counter[Any]()
        spreads: dict[Any, Counter[int]] = defaultdict(Counter)

        def key_of(key: tuple[Any, ...]) -> Any:
            return None if not by else same(key[0]) if same else key[0]

        summed = rows.CITATIONS if measure in CITED else None
        for group in chosen.group([*by, rows.CITATIONS] if spread else by, sum_of=summed).rows:
            key = key_of(group.key)
            counts[key] += group.count
            sums[key] += int(group.sum)
            if spread:
                spreads[key][int(group.key[-1])] += group.count
        for group in chosen.within(self._part.where).group(by).rows if self._part else ():
            parts[key_of(group.key)] += group.count

        def row(key: Any, count: int) -> Count:
            if measure in CITED:
                value = (
                    {"median": _median, "h_index": _h_index}[measure](spreads[key]) if spread else sums[key]
                )
                return Count("", count, value / count if measure == "mean" else value, sums[key])
            return (
                Count("", count, 100 * parts[key] / count, part=parts[key])
                if self._part
                else Count("", count)
            )

        return {key: row(key, count) for key, count in counts.items()}

    def _groups(self, chosen: Selection, group_by: str, total: int) -> list[Count]:
        key, names = self._key(chosen, group_by)
        spelling: dict[str, str] = {}
        # "Article" and "article" are one, under the commoner spelling.
        same = (lambda value: spelling.setdefault(squeezed(value), value)) if group_by == "type" else None
        found = self._measured(chosen, [key], same)
        if group_by in YEARS:
            found = {int(year): row for year, row in found.items()}
            names = {year: year for year in self._years(sorted(found), YEARS[group_by])}
        query = self._query
        # Whoever has none has the fewest.
        if names is not None and (group_by in YEARS or query.order == "fewest" or query.at_most is not None):
            found = {key: found.get(key) or self._nothing() for key in names}
        elif query.at_most == 0:
            # The journals with no reviews are among those of the other papers.
            every = self._measured(self._select(Query()), [key], same)
            found = {key: found.get(key) or self._nothing() for key in every}
        groups = [
            replace(row, label=key if names is None else names[key])
            for key, row in found.items()
            if (key != "" if names is None else key in names)
        ]
        if self._measure == "share" and not self._part:
            return [
                replace(one, count=total, value=100 * one.count / total, part=one.count) for one in groups
            ]
        return [one for one in groups if one.value is not None or self._measure == "count"]

    def _key(self, chosen: Selection, group_by: str) -> tuple[Key, Mapping[Any, Any] | None]:
        """What the store groups by, and the name of each group that may be shown."""
        roster, fields, secret = self._roster, rows.FIELDS[self._kind], self._reveals(chosen.applied)
        if group_by in ("filing_year", "grant_year") and self._kind == "patents":
            days = self._chooser.patents.dated(YEARS[group_by])
            return Labels({ID: {key: [day[:4]] for key, day in days.items()}}), None
        if group_by == "person":
            inventors = self._chooser.patents.inventors if self._kind == "patents" else None
            # Members with no patent are no inventors, but they are within any upper bound.
            everyone = list(inventors.people.values()) if inventors else roster.members
            if inventors and self._query.at_most is not None:
                everyone = list({one.id: one for one in (*roster.members, *everyone)}.values())
            people = everyone if chosen.staff is None else chosen.staff
            # Among someone's papers, it is their co-authors who are counted.
            asked = () if inventors else (chosen.applied.person, *chosen.applied.coauthors)
            shown = [one for one in people if not secret.intersection(one.hidden)]
            self._withheld = len(shown) < len(people)
            key = inventors.ranked if inventors else roster.by_person
            key = key if inventors or chosen.staff is None else ties.papers_by_person(shown)
            return key, {one.id: one.name for one in shown if one not in asked}
        if group_by == "unit":
            return self._unit_key(chosen, secret)
        if group_by not in fields:
            raise RequestError(f"{self._kind} cannot be grouped by {group_by}", field="group_by")
        field = roster.require(fields[group_by], group_by)
        if areas := {"theme": roster.themes, "domain": roster.domains}.get(group_by):
            return field, {key: area.name for key, area in areas.items()}
        return Prefix(
            field, 4
        ) if group_by == "classification" else field, _FLAGS if group_by == "open_access" else None

    def _unit_key(self, chosen: Selection, secret: set[str]) -> tuple[Key, dict[str, str]]:
        roster, applied = self._roster, chosen.applied
        # Among a unit's papers, its sub-units and its partners are counted.
        units = self._chooser.peers(applied.category, (applied.unit, *applied.other_units))
        narrowed = applied.more.keys() & {"job_title", "expertise"} or applied.without
        staff = {one.id for one in chosen.staff} if narrowed and chosen.staff is not None else None
        names = {}
        for unit in units:
            members = [one for one in roster.people_in(unit) if staff is None or one.id in staff]
            if secret & {*roster.hidden_by(None, unit), *(hidden_of(members) if len(members) == 1 else ())}:
                self._withheld = True
            else:
                names[unit.id] = unit.name
        by_patent = Labels({rows.FIELDS["patents"]["unit"]: roster.lineage})
        return roster.by_unit if self._kind == "papers" else by_patent, names

    def _years(self, years: Sequence[int], asked: str) -> Sequence[int]:
        """With the empty ones between them."""
        if not years:
            return []
        low, high = (self._query.year_from, self._query.year_to) if asked == "years" else (None, None)
        if low is None or high is None or high - low > _MAX_YEARS or "years" in self._query.exclude:
            low, high = years[0], years[-1]
        return range(low, high + 1) if high - low <= _MAX_YEARS else years

    def _ordered(self, groups: list[Count]) -> list[Count]:
        query = self._query
        low, high = query.at_least, query.at_most
        kept = [g for g in groups if (low is None or g.figure >= low) and (high is None or g.figure <= high)]
        if query.group_by in YEARS and query.order not in ("most", "fewest"):
            return sorted(kept, key=lambda one: one.label)
        return sorted(
            kept, key=lambda one: (one.figure if query.order == "fewest" else -one.figure, one.label)
        )

    def _side(self, name: str) -> tuple[str, dict[str, Any]]:
        """Its label, and the filter that it adds."""
        base, roster = self._base, self._roster
        if period := _PERIOD.fullmatch(name.strip()):
            first, last = int(period[1]), int(period[2] or period[1])
            return f"{first}–{last}" if last != first else str(first), {"year_from": first, "year_to": last}
        unit, person = roster.find_unit(name), roster.find_person(name)
        if unit.whole or ((unit.one or unit.ambiguous) and not (person.one or person.ambiguous)):
            found = self._chooser.unit(name)
            return found.name, {"units": [*base.units, found.id]}
        who = self._chooser.select(Query(people=[name]), self._kind).applied.person
        return who.name if who else name, {"people": [*base.people, name]}

    def _shared(self, sides: list[dict[str, Any]]) -> int | None:
        if len(sides) != 2 or (field := next(iter(sides[0]))) not in sides[1].keys() & {"people", "units"}:
            return None
        both = self._base.but(**{field: [*sides[0][field], sides[1][field][-1]]})
        return self._chooser.select(both, self._kind).count()


def _ranked(spread: Counter[int]) -> Iterator[tuple[int, int]]:
    """Each number of citations, largest first, and how many papers have at least that many."""
    values = sorted(spread, reverse=True)
    return zip(values, accumulate(spread[value] for value in values), strict=True)


def _h_index(spread: Counter[int]) -> float:
    return max(min(pair) for pair in _ranked(spread))


def _median(spread: Counter[int]) -> float:
    count = spread.total()
    middle = ((count + 1) // 2, count // 2 + 1)
    return sum(next(value for value, seen in _ranked(spread) if seen >= place) for place in middle) / 2
