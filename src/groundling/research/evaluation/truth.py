"""A directory's figures, counted in plain Python from every record. None of the guide's queries is used."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from groundling.directory import layout
from groundling.directory.rows import hidden
from groundling.stores.records import Document, Records
from groundling.stores.words import holders

# By what they count: papers, people, patents, citations, h-index or year. None where the data does not say.
Figures = dict[str, int | None]
Row = tuple[str, Figures]


@dataclass(frozen=True)
class Truth:
    """What a right reply says."""

    # The headline names these, and gives these figures. Any other figure in it agrees with `also`.
    names: tuple[str, ...] = ()
    figures: Figures = field(default_factory=dict)
    also: Figures = field(default_factory=dict)
    # All that a numbered list may show, the figure that orders it, and its length if one was asked for.
    rows: list[Row] | None = None
    order: str | None = None
    length: int | None = None
    # Counts by label. Only those that are `ranked` may be cut short.
    groups: Counter[str] | None = None
    ranked: bool = False
    # The columns of a comparison.
    columns: tuple[Figures, ...] = ()


@dataclass
class Constraints:
    person: Document | None = None
    unit: Document | None = None
    topic: str | None = None
    domain: Document | None = None
    type: str | None = None
    years: tuple[int | None, int | None] | None = None


class Facts:
    def __init__(self, records: Records) -> None:
        self.people, self.units = list(records.scan(layout.PEOPLE)), list(records.scan(layout.UNITS))
        self.papers, self.patents = list(records.scan(layout.PAPERS)), list(records.scan(layout.PATENTS))
        self.themes, self.domains = list(records.scan(layout.THEMES)), list(records.scan(layout.DOMAINS))
        self.members = [person for person in self.people if not person.get("external")]
        self._topics: dict[str, set[str]] = {}

        by_key = defaultdict(list)
        for person in self.people:
            for key in [
                ("kerberos", _kerberos(person)),
                *(("id", str(one)) for one in _list(person, "scopus_id")),
            ]:
                by_key[key].append(person)
        self._parents = {unit["_id"]: unit.get("parent") for unit in self.units}
        self._authors: dict[str, set[str]] = {}
        self._units: dict[str, set[Any]] = {}
        for paper in self.papers:
            keys = [("id", str(author.get("author_id"))) for author in _list(paper, "authors")]
            keys += [("kerberos", paper["kerberos"])] if paper.get("kerberos") else []
            authors = [person for key in keys for person in by_key.get(key, ())]
            self._authors[paper["_id"]] = {person["_id"] for person in authors}
            units = {person.get("department") for person in authors if not person.get("external")}
            units |= {one.get("department_ref") for one in _list(paper, "iitd_authors")}
            self._units[paper["_id"]] = {above for unit in units for above in self.lineage(unit)}

    def lineage(self, unit: Any) -> list[Any]:
        """The unit, and those that it is part of."""
        parent = self._parents.get(unit)
        return [unit, *(self.lineage(parent) if parent else ())]

    def papers_with(self, asked: Constraints) -> list[Document]:
        about = self._about(asked.topic) if asked.topic else None
        return [
            paper
            for paper in self.papers
            if _within(paper, asked.years)
            and (about is None or paper["_id"] in about)
            and (not asked.person or asked.person["_id"] in self._authors[paper["_id"]])
            and (not asked.unit or asked.unit["_id"] in self._units[paper["_id"]])
            and (
                not asked.domain
                or (paper.get("classification") or {}).get("domain_id") == asked.domain["_id"]
            )
            and (not asked.type or paper.get("document_type") == asked.type)
        ]

    def patents_with(self, asked: Constraints) -> list[Document]:
        return [
            patent
            for patent in self.patents
            if _within(patent, asked.years) and (not asked.person or _invented(asked.person, patent))
        ]

    def per_person(self, papers: Iterable[Document]) -> Counter[str]:
        return Counter(person for paper in papers for person in self._authors[paper["_id"]])

    def cited_per_person(self, papers: Iterable[Document]) -> Counter[str]:
        cited = Counter[str]()
        for paper in papers:
            cited.update(dict.fromkeys(self._authors[paper["_id"]], citations(paper) or 0))
        return cited

    def per_unit(self, papers: Iterable[Document]) -> Counter[str]:
        """Of departments, and of the units that are neither above nor below one."""
        departments = (one for one in self.units if one.get("category") == "Department")
        above = {
            key for one in departments if not one.get("external") for key in self.lineage(one["_id"])[1:]
        }
        level = {
            one["_id"]: one["name"]
            for one in self.units
            if one["_id"] not in above or {"department", "dept"} & {*plain(one["name"]).split()}
        }
        names = {key: name for key, name in level.items() if level.keys().isdisjoint(self.lineage(key)[1:])}
        return Counter(names[unit] for paper in papers for unit in self._units[paper["_id"]] if unit in names)

    def career(self, person: Document) -> Figures:
        theirs = Constraints(person)
        return standing(person, len(self.papers_with(theirs))) | {"patents": len(self.patents_with(theirs))}

    def _about(self, topic: str) -> set[str]:
        """Only the stemmer is shared with the topic index."""
        if topic not in self._topics:
            texts = [f"{paper.get('title') or ''}\n{paper.get('abstract') or ''}" for paper in self.papers]
            with_all = set.intersection(*holders(topic.split(), texts))
            self._topics[topic] = {self.papers[at]["_id"] for at in with_all}
        return self._topics[topic]


def standing(person: Document, papers: int) -> Figures:
    figures = {"papers": papers, "citations": person.get("citation_count"), "h_index": person.get("h_index")}
    return {
        name.replace("_", "-"): None if name in hidden(person) else value for name, value in figures.items()
    }


def citations(paper: Document) -> int | None:
    return None if paper.get("uncounted") else paper.get("citation_count")


def full_name(person: Document) -> str:
    return f"{person.get('firstName') or ''} {person.get('lastName') or ''}".strip()


def unaccented(text: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter)
    )


def plain(text: str) -> str:
    """Words alone, for comparing."""
    return " ".join(re.findall(r"[^\W_]+", unaccented(text).casefold()))


def _list(record: Document, name: str) -> list[Any]:
    return record.get(name) or []


def _kerberos(person: Document) -> str:
    return str(person.get("kerberos") or (person.get("email") or "").partition("@")[0].lower())


def _invented(person: Document, patent: Document) -> bool:
    return any(
        one.get("faculty_ref") == person["_id"] or (one.get("kerberos") or None) == _kerberos(person)
        for one in _list(patent, "inventors")
    )


def _within(record: Document, years: tuple[int | None, int | None] | None) -> bool:
    year = record.get("publication_year")
    return years is None or (year is not None and (years[0] or year) <= year <= (years[1] or year))
