"""Seeded questions about a directory, each with its true answer."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random
from string import Formatter

from groundling.research.evaluation.slots import WORDINGS, Slots
from groundling.research.evaluation.truth import (
    Constraints,
    Facts,
    Figures,
    Row,
    Truth,
    citations,
    full_name,
    standing,
)
from groundling.stores.records import Document
from groundling.text import one_line


@dataclass(frozen=True)
class Question:
    text: str
    truth: Truth


@dataclass
class _Asked(Constraints):
    other: Document | None = None
    measure: str = "papers"
    n: int | None = None


def questions(facts: Facts, count: int, seed: int) -> list[Question]:
    """The kinds take turns. A wording is left out if the directory has nothing for one of its slots."""
    random = Random(seed)
    slots = Slots(facts, random)
    supplies = {"person": slots.people, "other": slots.people[1:], "unit": slots.units, "topic": slots.topics}
    supplies |= {"domain": facts.domains, "type": slots.types, "years": slots.years}
    lacking = {slot for slot, supply in supplies.items() if not supply}
    kinds = [
        (kind, usable)
        for kind, forms in WORDINGS["questions"].items()
        if (usable := [form for form in forms if not lacking.intersection(_slots_of(form))])
        and (facts.patents or "patents" not in kind)
        and (facts.units or kind != "by_unit")
    ]
    made = []
    for kind, forms in islice(cycle(kinds), count):
        form = random.choice(forms)
        asked, words = _fill(_slots_of(form), slots, facts, random)
        text = one_line(form.format(**words)).replace(" ?", "?").replace(" .", ".")
        made.append(Question(random.choice(WORDINGS["manners"]).format(text), _truth(kind, asked, facts)))
    return made


def _slots_of(form: str) -> list[str]:
    return [slot for _, slot, _, _ in Formatter().parse(form) if slot]


def _fill(wanted: list[str], slots: Slots, facts: Facts, random: Random) -> tuple[_Asked, dict[str, str]]:
    asked, words = _Asked(), {"maybe_years": ""}
    if "person" in wanted:
        asked.person, words["person"] = slots.person()
    if "other" in wanted:
        asked.other, words["other"] = slots.person(asked.person)
    if "unit" in wanted:
        asked.unit, words["unit"] = slots.unit()
    if "topic" in wanted:
        asked.topic = words["topic"] = random.choice(slots.topics)
    if "domain" in wanted:
        asked.domain = random.choice(facts.domains)
        words["domain"] = asked.domain["name"]
    if "type" in wanted:
        asked.type = random.choice(sorted(set(slots.types)))
        words["type"] = random.choice(WORDINGS["types"][asked.type])
    if "years" in wanted or ("maybe_years" in wanted and slots.years and random.random() < 0.5):
        asked.years, words["years"] = slots.span()
        words["maybe_years"] = words["years"]
    if "measure" in wanted:
        asked.measure = random.choice(list(WORDINGS["measures"]))
        words["measure"] = random.choice(WORDINGS["measures"][asked.measure])
    if "n" in wanted:
        asked.n = random.choice(list(WORDINGS["numbers"]))
        words["n"] = random.choice([str(asked.n), str(asked.n), WORDINGS["numbers"][asked.n]])
    return asked, words | {
        "papers": random.choice(WORDINGS["papers"]),
        "people": random.choice(WORDINGS["people"]),
    }


def _truth(kind: str, asked: _Asked, facts: Facts) -> Truth:
    names = [full_name(person) for person in (asked.person, asked.other) if person]
    names += [named["name"] for named in (asked.unit, asked.domain) if named]
    about = Truth(tuple(names), length=asked.n)
    if "patents" in kind:
        return _of_patents(kind, about, facts.patents_with(asked))
    if asked.person and asked.other:
        return replace(about, columns=(facts.career(asked.person), facts.career(asked.other)))
    if asked.person and kind in ("profile", "h-index", "citations"):
        career, figure = facts.career(asked.person), "papers" if kind == "profile" else kind
        return replace(about, figures={figure: career[figure]}, also=career)
    if kind in ("unit_people", "top_people", "experts"):
        rows = _people(asked, facts, with_papers_only=kind == "experts")
        order = None if kind == "unit_people" else asked.measure
        return replace(about, also={"people": len(rows)}, rows=rows, order=order)
    return _of_papers(kind, about, asked, facts)


def _people(asked: _Asked, facts: Facts, with_papers_only: bool) -> list[Row]:
    papers = facts.papers_with(asked)
    counts, cited = facts.per_person(papers), facts.cited_per_person(papers)

    def figures(person: Document) -> Document:
        """A ranking by the papers of a period shows those papers' citations."""
        of_a_period = asked.years and asked.measure == "papers"
        return person | {"citation_count": cited[person["_id"]]} if of_a_period else person

    return [
        (full_name(person), standing(figures(person), counts[person["_id"]]))
        for person in facts.members
        if (not asked.unit or asked.unit["_id"] in facts.lineage(person.get("department")))
        and (counts[person["_id"]] or not with_papers_only)
    ]


def _of_papers(kind: str, about: Truth, asked: _Asked, facts: Facts) -> Truth:
    papers = facts.papers_with(asked)
    also: Figures = {"citations": sum(citations(paper) or 0 for paper in papers)}
    total = replace(about, figures={"papers": len(papers)}, also=also)
    if kind in ("by_year", "trend"):
        return replace(total, groups=_counted(papers, "publication_year"))
    if kind == "by_type":
        return replace(total, groups=_counted(papers, "document_type"), ranked=True)
    if kind == "by_unit":
        return replace(total, groups=facts.per_unit(papers), ranked=True)
    if kind == "unit_profile":
        return replace(total, also=also | {"people": len(_people(asked, facts, with_papers_only=False))})
    rows: list[Row] = [
        (paper.get("title") or "", {"year": paper.get("publication_year"), "citations": citations(paper)})
        for paper in papers
    ]
    return replace(total, rows=rows, order={"most_cited": "citations", "newest": "year"}.get(kind))


def _of_patents(kind: str, about: Truth, patents: list[Document]) -> Truth:
    total = replace(about, figures={"patents": len(patents)})
    if kind == "patents_by_year":
        return replace(total, groups=_counted(patents, "publication_year"))
    if kind == "patents_by_country":
        return replace(total, groups=_counted(patents, "country"), ranked=True)
    return replace(
        total, rows=[(one.get("title") or "", {"year": one.get("publication_year")}) for one in patents]
    )


def _counted(records: Iterable[Document], field: str) -> Counter[str]:
    return Counter(str(record[field]) for record in records if record.get(field))
