"""Queries drawn at random: SQLite, MongoDB and a plain count in Python agree."""

import random
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager
from statistics import mean, median

import pytest

from groundling.directory import layout
from groundling.directory.directory import Directory
from groundling.directory.faults import Missing
from groundling.directory.query import FILTERS
from groundling.errors import RequestError
from groundling.settings import Settings
from groundling.stores.places import open_records
from tests.helpers import portal, services
from tests.helpers.portal import about, invented, name_of, wrote
from tests.helpers.shim import OFFLINE

JOURNALS, PARTNERS = (
    ["Tide Letters", "Annals of Dust", "The Kiln"],
    {"Alder College": "Chile", "Birch University": "Kenya"},
)
U = portal.generate(240, seed=3)
SCHOOL = U.unit("School of Public Policy")
_chance = random.Random(0)
for _name in ("Chemistry", "Mathematics"):
    U.unit(_name)["parent"] = SCHOOL["_id"]
for _paper in U.papers:
    _partners = _chance.sample(list(PARTNERS), _chance.randrange(3))
    _paper |= {"venue": _chance.choice([*JOURNALS, None]), "open_access": _chance.choice([True, False, None])}
    _paper |= {"partners": _partners, "partner_countries": [PARTNERS[one] for one in _partners]}
    _paper |= {"uncounted": True, "citation_count": 0} if _chance.random() < 0.05 else {}
for _patent in U.patents:
    _patent |= {
        "status": _chance.choice(["Active", "Expired"]),
        "filing_date": f"{_chance.randrange(2010, 2015)}-06-01",
        "grant_date": f"{_chance.randrange(2015, 2019)}-03-01",
    }


def load(settings, **marker):
    portal.load_as_imported(U, settings)
    with closing(open_records(settings, layout.STORE, layout.FIELDS)) as records:
        records.replace({layout.MARKER: [{"_id": layout.MARKER_ID, **marker}]})
    return closing(Directory(settings))


@pytest.fixture(scope="module", params=["sqlite", "mongodb"])
def directory(request, tmp_path_factory):
    env = {"GROUNDLING_DATA": str(tmp_path_factory.mktemp("data")), **OFFLINE}
    with ExitStack() as stack:
        if request.param == "mongodb":
            env |= stack.enter_context(contextmanager(services.mongodb.__wrapped__)())
        yield stack.enter_context(load(Settings.load(env), lacking={}))


def family(unit):
    return [one for one in U.units if unit["_id"] in (one["_id"], one.get("parent"))]


def in_unit(record, unit):
    if "inventors" in record:
        return any(record["department"] == one["_id"] for one in family(unit))
    return any(U.in_unit(record, one) for one in family(unit))


def is_by(record, person):
    return invented(person, record) if "inventors" in record else wrote(person, record)


def drawn_filters(chance, what):
    """Each filter's fields, and its test."""
    person, unit = chance.choice(U.people), chance.choice([SCHOOL, *U.units])
    other, topics, year = (
        chance.choice(U.units),
        chance.sample(portal.TOPICS, 2),
        chance.randrange(2009, 2020),
    )
    journal, partner, cited, flag = (
        chance.choice(JOURNALS),
        chance.choice(list(PARTNERS)),
        chance.randrange(4),
        chance.random() < 0.5,
    )
    theme, domain = chance.choice(U.themes), chance.choice(U.domains)
    units = [unit, other][: chance.choice([1, 1, 2])]
    both = {
        "people": ({"people": [name_of(person)]}, lambda r: is_by(r, person)),
        "units": ({"units": [one["name"] for one in units]}, lambda r: all(in_unit(r, one) for one in units)),
        "topics": ({"topics": topics}, lambda r: any(about(topic, r) for topic in topics)),
        "years": (
            {"year_from": year, "year_to": year + 6},
            lambda r: year <= (r["publication_year"] or 0) <= year + 6,
        ),
    }
    if what == "patents":
        return both | {
            "status": ({"status": "active"}, lambda r: r["status"] == "Active"),
            "filed": (
                {"filed_from": "2011-07", "filed_to": 2013},
                lambda r: "2012" < r["filing_date"] < "2014",
            ),
            "granted": ({"granted_from": "2016-03-01"}, lambda r: r["grant_date"] > "2016"),
        }
    return both | {
        "types": ({"types": ["reviews", "articles"]}, lambda r: r["document_type"] in ("Review", "Article")),
        "journal": ({"journal": journal.lower()}, lambda r: r["venue"] == journal),
        "open_access": ({"open_access": flag}, lambda r: r["open_access"] is flag),
        "citations": ({"min_citations": cited}, lambda r: r["citation_count"] >= cited),
        "partner": ({"partner": partner}, lambda r: partner in r["partners"]),
        "country": ({"country": PARTNERS[partner]}, lambda r: partner in r["partners"]),
        "theme": ({"theme": theme["name"]}, lambda r: theme["_id"] in r.get("classification", {}).values()),
        "domain": (
            {"domain": domain["name"]},
            lambda r: domain["_id"] in r.get("classification", {}).values(),
        ),
        "job_title": (
            {"job_title": "professors"},
            lambda r: any(wrote(p, r) for p in U.people if p["designation"] == "Professor"),
        ),
    }


GROUPS = {
    "year": lambda r: [r["publication_year"]],
    "unit": lambda r: [one["name"] for one in U.units if one is not SCHOOL and in_unit(r, one)],
    "person": lambda r: [name_of(one) for one in U.people if wrote(one, r)],
    "journal": lambda r: [r["venue"]],
    "partner": lambda r: r["partners"],
    "status": lambda r: [r["status"]],
    "filing_year": lambda r: [int(r["filing_date"][:4])],
}


def measured(measure, records, part):
    if measure in ("count", "share"):
        return len(records) if measure == "count" else 100 * sum(map(part, records)) / len(records)
    cited = sorted((one["citation_count"] for one in records), reverse=True)
    h_index = sum(count >= place for place, count in enumerate(cited, 1))
    return {"citations": sum(cited), "mean": mean(cited), "median": median(cited), "h_index": h_index}[
        measure
    ]


@pytest.mark.slow
def test_the_stores_agree_with_a_plain_count(directory):
    chance, answered = random.Random(1), 0
    for _ in range(150):
        what = chance.choice(["papers"] * 3 + ["patents"])
        filters = dict(chance.sample(sorted(drawn_filters(chance, what).items()), chance.randint(1, 3)))
        # Together, these two mean the professors of that unit.
        filters = {k: v for k, v in filters.items() if k != "job_title" or "units" not in filters}
        measure = chance.choice(
            ["count", "share", *(["citations", "mean", "median", "h_index"] if what == "papers" else [])]
        )
        groupings = [
            "year",
            "unit",
            *(["person", "journal", "partner"] if what == "papers" else ["status", "filing_year"]),
        ]
        group_by = chance.choice([None, *groupings])
        # With these filters, the groups are only the members, the co-authors or the other units.
        if group_by in ("person", "unit") and filters.keys() & {"people", "units", "job_title"}:
            group_by = None
        names = list(filters)
        shared = [names.pop()] if measure == "share" and "citations" not in names[-1:] else []
        measure = "count" if measure == "share" and not shared else measure
        excluded = [name for name in names if name != "units" and chance.random() < 0.25]
        query = {key: value for fields, _ in filters.values() for key, value in fields.items()}
        query |= {
            "what": what,
            "measure": measure,
            "group_by": group_by,
            "exclude": excluded,
            "share_of": shared,
        }
        assert filters.keys() <= FILTERS.keys()

        needs_counts = measure not in ("count", "share") or "citations" in names
        records = [
            one
            for one in getattr(U, what)
            if all(filters[name][1](one) != (name in excluded) for name in names)
            and not (needs_counts and one.get("uncounted"))
        ]
        part, groups = shared and filters[shared[0]][1], defaultdict(list)
        for record in records:
            for label in filter(None, GROUPS[group_by](record)) if group_by else ():
                groups[label].append(record)

        found = directory.query(query)
        assert found.total == len(records), query
        assert not records or found.overall.figure == pytest.approx(measured(measure, records, part)), query
        truth = {label: measured(measure, some, part) for label, some in groups.items()}
        assert {one.label: one.figure for one in found.groups.items if one.count} == pytest.approx(truth), (
            query
        )
        answered += bool(records)
    assert answered > 100


@pytest.mark.slow
def test_rankings_of_people_agree_with_a_plain_count(directory):
    chance = random.Random(2)
    for _ in range(40):
        topic, unit, year = chance.choice(portal.TOPICS), chance.choice(U.units), chance.randrange(2008, 2022)
        fields, is_among = chance.choice(
            [
                ({}, lambda _: True),
                ({"expertise": topic}, lambda who, topic=topic: topic in who["expertise"]),
                (
                    {"units": unit["name"]},
                    lambda who, unit=unit: any(who in U.people_in(one) for one in family(unit)),
                ),
            ]
        )
        order, limit = chance.choice(["most", "fewest"]), chance.randint(1, 5)
        query = {"what": "papers", "measure": "count", "group_by": "person", "year_from": year, **fields}
        recent = [one for one in U.papers if (one["publication_year"] or 0) >= year]
        truth = {name_of(who): sum(wrote(who, one) for one in recent) for who in filter(is_among, U.people)}
        counts = sorted(
            (count for count in truth.values() if count or order == "fewest"), reverse=order == "most"
        )

        found = directory.query(query | {"order": order, "limit": limit}).groups.items
        assert [one.count for one in found] == counts[:limit], query
        assert all(truth[one.label] == one.count for one in found), query


@pytest.mark.parametrize("what", ["papers", "people"])
def test_a_school_is_ranked_among_schools_and_not_beside_its_departments(directory, what):
    def ranked(**more):
        found = directory.query({"what": what, "measure": "count", "group_by": "unit", **more})
        return {one.label for one in found.groups.items}

    departments = {one["name"] for one in family(SCHOOL)} - {SCHOOL["name"]}
    assert ranked() & {SCHOOL["name"], *departments} == departments
    assert ranked(category="School") == {SCHOOL["name"]}


def test_a_ranking_for_a_period_has_the_citations_of_that_period(directory):
    found = directory.query({"what": "people", "measure": "count", "year_from": 2018, "limit": 3})
    recent = [one for one in U.papers if (one["publication_year"] or 0) >= 2018]
    truth = {
        name_of(who): sum(one["citation_count"] for one in recent if wrote(who, one)) for who in U.people
    }
    assert [(one.citations, one.h_index) for one in found.people.items] == [
        (truth[one.person.name], None) for one in found.people.items[:3]
    ]
    assert found.people.items


def test_those_level_at_the_cut_are_named_and_whoever_has_none_has_the_fewest(directory):
    counts = sorted((sum(wrote(one, paper) for paper in U.papers), name_of(one)) for one in U.people)
    cut = next(at for at in range(1, len(counts)) if counts[at][0] == counts[at - 1][0])
    groups = directory.query({"what": "people", "measure": "count", "order": "fewest", "limit": cut}).groups
    assert [(one.count, one.label) for one in groups.items] == counts[:cut]
    assert (groups.items[0].count, groups.total, groups.tied[0].label) == (0, len(U.people), counts[cut][1])


def test_a_comparison_has_each_side_and_what_they_share(directory):
    units = [SCHOOL, U.unit("Civil Engineering")]
    found = directory.query({"compare": ["Public Policy", "civil"], "measure": "count"})
    assert [one.count for one in found.groups.items] == [
        sum(in_unit(p, unit) for p in U.papers) for unit in units
    ]
    assert found.shared == sum(all(in_unit(paper, unit) for unit in units) for paper in U.papers)


@pytest.mark.slow
def test_a_field_that_the_data_lacks_is_said_to_be_missing(tmp_path):
    with load(Settings.load({"GROUNDLING_DATA": str(tmp_path), **OFFLINE})) as released:
        for query in (
            {"journal": "The Kiln"},
            {"group_by": "partner"},
            {"what": "patents", "status": "Active"},
        ):
            with pytest.raises(Missing, match="import the exports again"):
                released.query(query)
        assert released.query({"what": "patents", "measure": "count", "filed_to": 2020}).total == len(
            U.patents
        )


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"colour": "red"}, "colour"),
        ({"status": "Active"}, "status"),
        ({"exclude": ["units"]}, "exclude"),
        ({"measure": "share"}, "share_of"),
        ({"what": "patents", "measure": "mean"}, "measure"),
        ({"what": "units", "year_from": 2020}, "year_from"),
        ({"measure": "profile", "units": "civil", "year_from": 2020}, "year_from"),
        ({"at_least": 3}, "at_least"),
    ],
)
def test_a_field_that_cannot_be_applied_is_never_passed_over(directory, query, field):
    with pytest.raises(RequestError, match=field):
        directory.query(query)
