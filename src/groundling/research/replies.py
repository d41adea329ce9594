"""What each query found, worded: a headline, a few items and the total, with sources, charts and links."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from groundling.directory import results
from groundling.directory.answering import cut
from groundling.directory.figures import YEARS
from groundling.directory.results import Applied, Count, Listing, Paper, Patent, Standing
from groundling.files import wording
from groundling.research import charts, lines, statistics
from groundling.research.lines import many, text
from groundling.research.links import Links
from groundling.research.sources import source
from groundling.text import paragraphs, some_of
from groundling.tools.tool import Link, Result, Source

WORDING = wording(__file__)
Chart = dict[str, Any]
_Draw = Callable[[str, str, str, Sequence[Count]], Chart]

_MEASURES, _FACTS = WORDING["measures"], WORDING["facts"]
_EXPERTISE, _PAPERS_OF_A_UNIT = 6, 3


class Replies:
    """For one result. `cite` gives a source its number, and `patent` is the noun for what is on file."""

    def __init__(self, links: Links, cite: Callable[[Source], int], patent: str, limit: int | None) -> None:
        self._links, self._cite, self._patent, self._limit = links, cite, patent, limit
        self._sources: list[Source] = []

    def papers(self, found: results.PaperSearch) -> Result:
        applied, people = found.applied, found.people
        uncounted = applied.sort == "citations" and _uncounted(found.papers.items, applied)
        order = "uncounted" if uncounted else applied.sort
        leaders = ", ".join(f"{text(one.person.name)} ({one.papers:,})" for one in people.items if one.papers)
        return self._result(
            lines.found(found.papers.total, "paper", lines.scope(applied)),
            lines.showing(self._listed(found.papers.items, applied), found.papers.total, order),
            lines.tied([one.title for one in found.papers.tied]),
            leaders and f"{WORDING['leaders'].format(people=many(people.total or 0, 'person'))} {leaders}.",
            lines.tied([one.person.name for one in people.tied]),
            statistics.groups(_first(found.units), "department"),
            self._related(found.related),
            _notes(applied),
            links=self._links.papers(applied, grouped=bool(found.units.items)),
        )

    def patents(self, found: results.PatentSearch) -> Result:
        applied = found.applied
        return self._result(
            lines.found(found.patents.total, self._patent, lines.scope(applied)),
            lines.showing(self._listed(found.patents.items, applied), found.patents.total, applied.sort),
            self._related(found.related),
            _notes(applied, (), _patent_years(applied)),
            links=self._links.patents(applied),
        )

    def experts(self, found: results.People) -> Result:
        applied, people = found.applied, found.people
        note = WORDING["of_the_period" if applied.is_of_a_period else "career"]
        declared = text(some_of([one.name for one in found.declared], statistics.GROUPS))
        said = {"count": many(people.total or 0, "person"), "scope": lines.scope(applied)}
        return self._result(
            WORDING["authors_found" if people.total else "authors_none"].format(**said),
            _ranking(people, applied, "papers"),
            declared and WORDING["declared"].format(declared),
            _notes(applied, people.items, note if people.items else ""),
            links=self._links.papers(applied),
        )

    def faculty(self, found: results.Faculty) -> Result:
        applied, people = found.applied, found.people
        return self._result(
            lines.found(people.total, "person", lines.scope(applied)),
            _ranking(people, applied, "h_index"),
            statistics.groups(_first(found.units), "department"),
            _notes(applied, people.items),
            links=self._links.unit(applied.unit, applied.category),
        )

    def profile(self, found: results.Profile) -> Result:
        standing, person = found.standing, found.standing.person
        known = lines.figures(standing)
        unknown = [
            lines.missing(person, name) for name in ("papers", "citations", "h_index") if name not in known
        ]
        unknown += [lines.missing(person, "patents")] if found.patents is None else []
        figures = [*known.values(), *([many(found.patents, self._patent)] if found.patents else [])]
        facts = {
            "designation": standing.designation,
            "unit": lines.labelled(standing, "unit", person.unit.name) if person.unit else None,
            "email": standing.email,
            "expertise": "; ".join(standing.expertise[:_EXPERTISE]),
        }
        applied = Applied(person=person, hidden=person.hidden)
        return self._result(
            WORDING["standing" if figures else "no_standing"].format(
                name=text(person.name), figures=lines.joined(figures)
            ),
            lines.bulleted([*_facts(facts), *unknown]),
            self._most_cited(found.most_cited, standing.papers, applied),
            _notes(applied, [standing], WORDING["external"] if person.external else ""),
            links=[*self._links.person(person), *self._links.papers(applied)],
        )

    def unit(self, found: results.UnitProfile) -> Result:
        unit, people, applied = found.unit, found.people, Applied(unit=found.unit, hidden=found.hidden)
        counts = {"person": people.total, "paper": found.papers.total, "citation": found.citations}
        counts[self._patent] = found.patents
        figures = [many(count, noun) for noun, count in counts.items() if count is not None]
        ranking, order = _ranked(people, applied, "h_index")
        heading = WORDING["unit_people"].format(
            people=many(people.total or 0, "person"), order=WORDING["orders"][order]
        )
        return self._result(
            WORDING["unit_profile"].format(name=text(unit.name), figures=lines.joined(figures)),
            lines.bulleted(_facts({"head": unit.head})),
            paragraphs(heading, lines.numbered(ranking)) if ranking else "",
            self._most_cited(
                found.papers.items[: self._limit or _PAPERS_OF_A_UNIT], found.papers.total, applied
            ),
            _notes(applied, people.items),
            charts=_charted(charts.counted, "paper", "year", applied, found.by_year),
            links=self._links.unit(unit),
        )

    def comparison(self, found: results.Comparison, measure: str | None = None) -> Result:
        """It opens with the gap in `measure`, where both have that figure."""
        both = [found.a.standing, found.b.standing]
        a, b = (one.person.name for one in both)
        rows = {name: [getattr(one, name) for one in both] for name in ("papers", "citations", "h_index")}
        rows["patents"] = [found.a.patents, found.b.patents]
        table = [["", text(a), text(b)], ["---", "---:", "---:"]]
        for name, values in rows.items():
            cells = (
                WORDING["not_public" if name in one.person.hidden else "not_known"]
                if value is None
                else lines.labelled(one, name, f"{value:,}")
                for one, value in zip(both, values, strict=True)
            )
            table.append([_MEASURES[name], *cells])
        known = {name: values for name, values in rows.items() if None not in values}
        # Namesakes must not share a series.
        labels = (a, b if b != a else f"{b} (2)")
        series = {label: [values[side] for values in known.values()] for side, label in enumerate(labels)}
        shared = found.shared_papers
        title = WORDING["chart_comparison"].format(a=a, b=b)
        figures = known.get("papers" if measure == "count" else measure or "")
        return self._result(
            statistics.difference([*zip((a, b), figures, strict=True)], measure, "paper")
            if figures and measure
            else "",
            WORDING["compared_apart" if shared is None else "compared"].format(
                a=text(a), b=text(b), papers=many(shared or 0, "paper")
            ),
            WORDING["between"].format(sum(figures) - shared)
            if figures and shared and measure == "count"
            else "",
            "\n".join(f"| {' | '.join(row)} |" for row in table),
            _notes(Applied(), both),
            charts=[charts.bars(title, [_MEASURES[name] for name in known], series)] if known else [],
            links=[link for one in both for link in self._links.person(one.person)],
        )

    def trend(self, found: results.Statistics) -> Result:
        return self.figures(found, charts.line)

    def figures(self, found: results.Statistics, draw: _Draw = charts.counted) -> Result:
        applied, group_by, groups = found.applied, found.group_by, found.groups
        noun = {"papers": "paper", "people": "person", "patents": self._patent}[found.what]
        patents = found.what == "patents"
        shown = groups if self._limit or group_by in YEARS else _first(groups)
        bounded = applied.more.keys() & {"at_least", "at_most"}
        listed = bool(group_by and (found.total or bounded or group_by == "side"))
        return self._result(
            statistics.passing(found, noun) if bounded else statistics.headline(found, noun),
            statistics.groups(shown, group_by, found.measure, noun) if group_by and listed else "",
            _notes(
                applied,
                (),
                *(statistics.remarks(found, noun) if found.total else ()),
                _patent_years(applied, grouped=group_by == "year") if patents else "",
            ),
            charts=_charted(draw, noun, group_by, applied, groups.items, found.measure)
            if group_by and listed
            else [],
            links=self._links.patents(applied) if patents else self._links.papers(applied),
        )

    def _most_cited(self, papers: Sequence[Paper], total: int | None, applied: Applied) -> str:
        uncounted = _uncounted(papers, applied)
        if total is None:
            heading = WORDING["sample_papers" if uncounted else "most_cited_sample"]
        else:
            heading = WORDING["among" if uncounted else "most_cited"].format(papers=many(total, "paper"))
        return paragraphs(heading, lines.bulleted(self._listed(papers, applied))) if papers else ""

    def _related(self, works: Sequence[Paper | Patent]) -> str:
        return paragraphs(WORDING["related"], lines.bulleted(self._listed(works, Applied()))) if works else ""

    def _listed(self, works: Sequence[Paper | Patent], applied: Applied) -> list[str]:
        sources = [source(work, applied) for work in works]
        self._sources += sources
        said = (lines.paper(work) if isinstance(work, Paper) else lines.patent(work) for work in works)
        return [f"{line} [{self._cite(one)}]" for line, one in zip(said, sources, strict=True)]

    def _result(self, *parts: str, charts: Sequence[Chart] = (), links: Sequence[Link] = ()) -> Result:
        return Result(paragraphs(*parts), sources=self._sources, listed=True, charts=charts, links=links)


def _ranking(people: Listing[Standing], applied: Applied, default: str) -> str:
    items, order = _ranked(people, applied, default)
    hidden = any(order in one.person.hidden for one in people.items)
    level = lines.tied([one.person.name for one in people.tied])
    return paragraphs(
        lines.showing(items, people.total, order), level, WORDING["hidden_place"] if hidden else ""
    )


def _ranked(people: Listing[Standing], applied: Applied, default: str) -> tuple[list[str], str]:
    """A line for each, and the order that they are really in."""
    measure = order = applied.sort or default
    if measure != "papers" and people.items and all(getattr(one, measure) is None for one in people.items):
        measure, order = "papers", f"no_{measure}"
    return [lines.ranked(one, measure, with_unit=not applied.unit) for one in people.items], order


def _uncounted(papers: Sequence[Paper], applied: Applied) -> bool:
    return not applied.hides_citations and all(paper.citations is None for paper in papers)


def _patent_years(applied: Applied, *, grouped: bool = False) -> str:
    return str(WORDING["patent_years"]) if grouped or applied.year_from or applied.year_to else ""


def _facts(facts: dict[str, str | None]) -> list[str]:
    return [f"{_FACTS[name]}: {text(value)}" for name, value in facts.items() if value]


def _notes(applied: Applied, people: Iterable[Standing] = (), *more: str) -> str:
    notes = [
        *more,
        WORDING["topic_rule"] if applied.topic else "",
        WORDING["derived_note"] if any(one.derived for one in people) else "",
        WORDING["derived_units"] if applied.unit and applied.unit.derived else "",
    ]
    return " ".join(dict.fromkeys(filter(None, notes)))


def _charted(
    draw: _Draw, noun: str, group_by: str, applied: Applied, counts: Sequence[Count], measure: str = "count"
) -> list[Chart]:
    things, group = _capital(WORDING["nouns"][noun][1]), WORDING["nouns"][group_by][0]
    scope = "".join(f" {part}" for part in lines.constraints(applied))
    things = WORDING["axes"].get(measure, things)
    title = WORDING["chart"].format(things=things, scope=scope, group=group)
    return [draw(title, _capital(group), things, counts)] if counts else []


def _first(groups: Listing[Count]) -> Listing[Count]:
    return cut(groups, statistics.GROUPS, lambda one: one.figure)


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]
