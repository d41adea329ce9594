"""Ranking people. Co-authors at other institutions are left out.

A hidden figure ranks as one that is not known, after all others, so that a place says nothing about it.
"""

from collections.abc import Sequence
from dataclasses import replace

from groundling.directory import rows, ties
from groundling.directory.layout import PEOPLE
from groundling.directory.results import Listing, Measure, Person, Standing
from groundling.directory.roster import Roster
from groundling.directory.selection import Selection
from groundling.stores.records import ID, Groups, Labels, Not, OneOf, Records, Sort

_ORDERS = {"h_index": ("h_index", "citations"), "citations": ("citations", "h_index")}


def authors(roster: Roster, chosen: Selection, sort_by: Measure, limit: int) -> Listing[Standing]:
    """Those with a chosen paper, and how many they have. With a unit, only that unit's people."""
    labels = roster.by_person if chosen.staff is None else ties.papers_by_person(chosen.staff)
    groups = _papers_each(roster, chosen, labels, limit if sort_by == "papers" else None)
    counts = {group.key[0]: group.count for group in groups.rows}
    if best := _by_career(roster, chosen.records, list(counts), sort_by, limit):
        return Listing(_counted(best, counts), groups.total)
    return Listing(_by_papers(roster, chosen.records, list(counts), counts, limit), groups.total)


def within(roster: Roster, chosen: Selection, standings: list[Standing]) -> list[Standing]:
    """With the citations of the chosen papers in place of their careers' figures."""
    public = [one.person for one in standings if not {*one.person.hidden} - {"patents"}]
    sums: dict[str, int] = {}
    if public:
        counted = chosen.within(Not(OneOf(ID, roster.uncounted))) if roster.uncounted else chosen
        groups = counted.group([ties.papers_by_person(public)], sum_of=rows.CITATIONS)
        sums = {group.key[0]: int(group.sum) for group in groups.rows}
    return [
        replace(one, citations=sums.get(one.person.id), h_index=None, derived=one.derived - {*rows.CAREER})
        for one in standings
    ]


def ranked(
    roster: Roster, chosen: Selection, people: Sequence[Person], sort_by: Measure, limit: int
) -> Listing[Standing]:
    """All of these people, with or without papers."""
    ids = [person.id for person in people]
    if best := _by_career(roster, chosen.records, ids, sort_by, limit):
        return Listing(
            _counted(best, _counts(roster, chosen, [one.person for one in best], None)), len(people)
        )
    return Listing(
        _by_papers(roster, chosen.records, ids, _counts(roster, chosen, people, limit), limit), len(people)
    )


def _by_career(
    roster: Roster, records: Records, ids: list[str], sort_by: Measure, limit: int
) -> list[Standing]:
    """Empty if papers must rank them: when asked to, or when nobody has the figure, as after BibTeX."""
    if sort_by == "papers" or not limit:
        return []
    order = _ORDERS[sort_by]
    # The store would sort by hidden figures too, so those who hide any are placed here.
    hiding = [key for key in ids if key in roster.hidden]
    others = [key for key in ids if key not in roster.hidden]
    sort = [Sort(rows.CAREER[figure], descending=True) for figure in order]
    found = records.find(PEOPLE, OneOf(ID, others), sort=sort, limit=limit)
    found += records.find(PEOPLE, OneOf(ID, hiding)) if hiding else []
    best = [rows.standing(roster.people[row[ID]], row, 0) for row in found]
    best.sort(key=lambda one: ([_largest_first(getattr(one, figure)) for figure in order], one.person.id))
    return best[:limit] if best and getattr(best[0], sort_by) is not None else []


def _by_papers(
    roster: Roster, records: Records, ids: list[str], counts: dict[str, int], limit: int
) -> list[Standing]:
    def place(key: str) -> tuple[tuple[bool, int], str]:
        return _largest_first(None if "papers" in roster.people[key].hidden else counts.get(key, 0)), key

    best = sorted(ids, key=place)[:limit]
    found = sorted(records.find(PEOPLE, OneOf(ID, best)) if best else [], key=lambda row: place(row[ID]))
    return [rows.standing(roster.people[row[ID]], row, counts.get(row[ID], 0)) for row in found]


def _largest_first(figure: int | None) -> tuple[bool, int]:
    return figure is None, -(figure or 0)


def _counted(standings: list[Standing], counts: dict[str, int]) -> list[Standing]:
    return [
        one if one.papers is None else replace(one, papers=counts.get(one.person.id, 0)) for one in standings
    ]


def _counts(roster: Roster, chosen: Selection, people: Sequence[Person], limit: int | None) -> dict[str, int]:
    labels = roster.by_person
    if people is not roster.members:
        labels = ties.papers_by_person(people)
        chosen = chosen.within(ties.any_label(labels))
    return {group.key[0]: group.count for group in _papers_each(roster, chosen, labels, limit).rows}


def _papers_each(roster: Roster, chosen: Selection, labels: Labels, limit: int | None) -> Groups:
    """With rows to spare for the hidden counts among them, which are dropped where a `Standing` is made."""
    spared = None if limit is None else limit + len(roster.hidden)
    return chosen.records.group(chosen.collection, [labels], chosen.where, limit=spared)
