"""From a query's filters to the records that meet them. Names are resolved here, and nowhere else."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from groundling.directory import labels, rows, ties
from groundling.directory.faults import Hidden, Missing, ReversedYears, Sought, Unknown
from groundling.directory.layout import CATEGORIES
from groundling.directory.patents import Patents
from groundling.directory.portal_topics import PortalTopics
from groundling.directory.query import FILTERS, PAPER_FILTERS, PATENT_FILTERS, STAFF_FILTERS, Query
from groundling.directory.results import Applied, Match, Person, Unit
from groundling.directory.roster import COLLECTIONS, Roster, bare, hidden_of, resolved
from groundling.directory.selection import Selection
from groundling.directory.titles import Titles
from groundling.directory.topics import Kind, Topics
from groundling.errors import RequestError
from groundling.stores.records import ID, Between, Condition, Equals, Not, OneOf, Records

_PLAIN = ("open_access", "expertise", *FILTERS["citations"], *FILTERS["filed"], *FILTERS["granted"])


@dataclass(frozen=True)
class Chooser:
    """For one query, on the names as they were when it began."""

    records: Records
    roster: Roster
    patents: Patents
    topics: Topics | PortalTopics

    def select(self, query: Query, kind: Kind = "papers") -> Selection:
        for name in (PATENT_FILTERS if kind == "papers" else PAPER_FILTERS).intersection(query.filters):
            raise RequestError(f"does not apply to {kind}", field=name)
        chosen = self._meeting(query.without(query.exclude) if query.exclude else query, kind)
        for one in _each_excluded(query):
            unwanted = self._meeting(one, kind)
            # What is left gives away what was left out.
            hidden = (*chosen.applied.hidden, *unwanted.applied.hidden)
            applied = replace(
                chosen.applied, without=(*chosen.applied.without, unwanted.applied), hidden=hidden
            )
            staff = chosen.staff
            if unwanted.staff is not None:
                gone = {person.id for person in unwanted.staff}
                staff = [
                    who for who in (self.roster.members if staff is None else staff) if who.id not in gone
                ]
            chosen = replace(chosen.within(Not(unwanted.where)), applied=applied, staff=staff)
        if chosen.applied.by_citations:
            # How many of someone's papers have so many citations tells their h-index.
            if chosen.applied.hides_citations:
                raise Hidden("citations", chosen.applied)
            return self.cited(chosen)
        return chosen

    def cited(self, chosen: Selection) -> Selection:
        """Without the papers whose citations are not known."""
        if not (uncounted := self.roster.uncounted):
            return chosen
        if len(uncounted) == self.roster.sizes[0]:
            raise Missing("citations", importable=False)
        return chosen.within(Not(OneOf(ID, uncounted)))

    def unit(self, name: str, category: str | None = None) -> Unit:
        """The category only decides between units that the name fits alike."""
        match = self.roster.find_unit(name)
        fitting = [one for one in match.candidates if labels.category_named(one.category or "") == category]
        alone = category and match.ambiguous and len(fitting) == 1
        return resolved("unit", name, lambda _: Match(fitting[0]) if alone else match)

    def units_of(self, category: str) -> list[Unit]:
        units = (one for one in self.roster.units.values() if not one.external)
        return [one for one in units if labels.category_named(one.category or "") == category]

    def peers(self, category: str | None, left_out: Collection[Unit | None] = ()) -> list[Unit]:
        """Units to set side by side, none within another: departments, and whatever is apart from them."""
        if category:
            return [one for one in self.units_of(category) if one not in left_out]
        units, lineage = self.roster.units, self.roster.lineage
        above = {key for one in self.units_of("Department") for key in lineage[one.id][1:]}
        # An import files a group of no stated kind as a department, which must not displace its own.
        above -= {key for key in above if "Department" in map(labels.category_named, units[key].name.split())}
        kept = {key: one for key, one in units.items() if key not in above and one not in left_out}
        return [one for key, one in kept.items() if kept.keys().isdisjoint(lineage[key][1:])]

    def _meeting(self, query: Query, kind: Kind) -> Selection:
        roster, fields = self.roster, rows.FIELDS[kind]
        find = roster.find_person if kind == "papers" else self.patents.inventors.find
        people = [resolved("person", name, find) for name in query.people]
        category = labels.category_named(query.category) if query.category else None
        if query.category and not category:
            raise Unknown("category", query.category, CATEGORIES)
        units = [self.unit(name, category) for name in query.units]
        numbers = (
            self.patents.application_numbers(query.topics[0]) if kind == "patents" and query.topics else []
        )
        named = {label: self._spelt(kind, label, asked) for label, asked in _named(query) if asked}
        titles = self._job_titles(query.job_title) if query.job_title else ()
        more = {name: value for name in _PLAIN if (value := getattr(query, name)) is not None}
        more |= {name: " / ".join(named[name]) for name in ("journal", "partner", "status") if name in named}
        more |= {"job_title": " / ".join(titles)} if titles else {}
        countries = named.get("country", ())
        more |= {"country": " / ".join(countries)} if countries and kind == "papers" else {}
        applied = Applied(
            year_from=query.year_from,
            year_to=query.year_to,
            person=next(iter(people), None),
            coauthors=tuple(people[1:]),
            unit=next(iter(units), None),
            other_units=tuple(units[1:]),
            theme=resolved("theme", query.theme, roster.find_theme) if query.theme else None,
            domain=resolved("domain", query.domain, roster.find_domain) if query.domain else None,
            types=named.get("type", ()),
            countries=countries if kind == "patents" else (),
            category=None if units else category,
            application_number=next(iter(numbers), None),
            more=more,
        )

        found = [self._theirs(kind, [person]) for person in people]
        found += [self._of_units(kind, [unit]) for unit in units]
        found += [self._of_units(kind, self.units_of(applied.category))] if applied.category else []
        found += [
            Equals(rows.GRANTED, True) if values == ("Granted",) else OneOf(fields[label], values)
            for label, values in named.items()
        ]
        areas = {"theme": applied.theme, "domain": applied.domain}
        found += [Equals(fields[label], area.id) for label, area in areas.items() if area]
        found += [OneOf(rows.APPLICATION_NUMBER, numbers)] if numbers else []
        found += self._ranges(query)
        if query.open_access is not None:
            found.append(Equals(roster.require(fields["open_access"], "open_access"), query.open_access))

        hidden = [*hidden_of(people), *(name for unit in units for name in roster.hidden_by(None, unit))]
        staff = None
        if STAFF_FILTERS.intersection(query.filters):
            staff = self._staff(units or self.units_of(category or ""), titles, query)
            found += [self._theirs(kind, staff)] if titles or query.expertise else []
            hidden += hidden_of(staff) if len(staff) == 1 else ()
        applied = replace(applied, hidden=tuple(dict.fromkeys(hidden)))
        chosen = Selection(self.records, self.topics, kind, applied, tuple(found), staff=staff)
        return chosen.about(() if numbers else query.topics)

    def _staff(self, units: list[Unit], titles: Sequence[str], query: Query) -> list[Person]:
        people = self.roster.members
        if query.units or query.category:
            people = list({one.id: one for unit in units for one in self.roster.people_in(unit)}.values())
        return [
            one
            for one in people
            if (not titles or one.job_title in titles)
            and (not query.expertise or labels.has_words(query.expertise, one.expertise))
        ]

    def _theirs(self, kind: Kind, people: Sequence[Person]) -> Condition:
        if kind == "papers":
            return ties.any_label(ties.papers_by_person(people))
        return ties.any_label(ties.labelled(tie for one in people for tie in self.patents.ties_of(one)))

    def _of_units(self, kind: Kind, units: Sequence[Unit]) -> Condition:
        keys = [key for unit in units for key in self.roster.within(unit)]
        if kind == "patents":
            return OneOf(rows.FIELDS[kind]["unit"], keys)
        people = [one for unit in units for one in self.roster.people_in(unit)]
        return ties.any_label(ties.papers_by_unit({key: [key] for key in keys}, people))

    def _ranges(self, query: Query) -> Iterator[Condition]:
        for name in {"years", "citations", "filed", "granted"}.intersection(query.filters):
            low, high = (getattr(query, field) for field in FILTERS[name])
            if name == "citations":
                yield Between(rows.CITATIONS, low, high)
                continue
            if low is not None and high is not None and int(str(low)[:4]) > int(str(high)[:4]):
                raise ReversedYears(int(str(low)[:4]), int(str(high)[:4]))
            if name == "years":
                yield Between(rows.YEAR, low, high)
            else:
                days, last = self.patents.dated(name).items(), high or ""
                yield OneOf(ID, [key for key, day in days if day >= (low or "") and day[: len(last)] <= last])

    def _job_titles(self, asked: str) -> tuple[str, ...]:
        if not self.roster.job_titles:
            raise Missing("job_title", importable=False)
        if not (found := labels.job_titles_named(asked, self.roster.job_titles)):
            raise Unknown("job_title", asked, self.roster.job_titles)
        return found

    def _spelt(self, kind: Kind, label: Sought, asked: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value for name in asked for value in self._spellings(kind, label, name)))

    def _spellings(self, kind: Kind, label: Sought, name: str) -> tuple[str, ...]:
        roster = self.roster
        if label == "status" and bare(name) == "granted":
            roster.require(rows.GRANTED, "granted")
            return ("Granted",)
        stored = roster.values(COLLECTIONS[kind], roster.require(rows.FIELDS[kind][label], label))
        if label in ("journal", "partner"):
            exact = roster.spellings(kind, label).get(bare(name))
            return (exact or _nearest(label, name, stored),)
        found = (labels.countries_named if label == "country" else labels.types_named)(name, stored)
        # A country with which nothing was written is an answer, and no mistake.
        if not found and label == "country" and kind == "papers" and labels.is_country(name):
            return (name,)
        if not found:
            raise Unknown(label, name, stored)
        return found


def _nearest(label: Sought, name: str, stored: Sequence[str]) -> str:
    """Part of a journal's title is as likely to be another journal: "Nature" is not "Nature Physics"."""
    match = Titles((value, value, None, None) for value in stored).find(name)
    if label == "journal" and match.one and not match.whole:
        raise Unknown(label, name, [match.one])
    return resolved(label, name, lambda _: match)


def _named(query: Query) -> Iterator[tuple[Sought, list[str]]]:
    yield "type", query.types
    label: Sought
    for label in ("journal", "partner", "country", "status"):
        yield label, [*filter(None, [getattr(query, label)])]


def _each_excluded(query: Query) -> Iterator[Query]:
    for name in dict.fromkeys(query.exclude):
        if name not in query.filters:
            raise RequestError(f"names {name}, which is not set", field="exclude")
        alone = query.only([name]).but(exclude=None)
        several = name in ("people", "units")
        yield from (alone.but(**{name: one}) for one in getattr(query, name)) if several else [alone]
