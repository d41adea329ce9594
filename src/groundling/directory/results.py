"""What the directory's queries return. Nothing here is worded for a reader."""

from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

Item = TypeVar("Item")

Sort = Literal["relevance", "citations", "year"]
PatentSort = Literal["relevance", "year"]
Measure = Literal["papers", "citations", "h_index"]
PaperGrouping = Literal["year", "department", "document_type"]
PatentGrouping = Literal["year", "department", "type", "country", "classification", "inventor"]


@dataclass(frozen=True)
class Unit:
    id: str
    name: str
    code: str | None = None
    category: str | None = None
    head: str | None = None
    # Worked out from affiliations, because no staff list named it.
    derived: bool = False
    # The id of the unit that it is part of.
    parent: str | None = None
    # Another institution's, or of one that is not known to be ours. It can be asked about by name.
    external: bool = False


@dataclass(frozen=True)
class Area:
    """A theme or a domain."""

    id: str
    name: str
    slug: str | None = None


@dataclass(frozen=True)
class Person:
    """Who someone is, and what ties papers to them. Their figures are in `Standing`."""

    id: str
    name: str
    title: str | None = None
    unit: Unit | None = None
    username: str | None = None
    author_ids: tuple[str, ...] = ()
    expert_id: str | None = None
    # A co-author at another institution, who can be looked up but is never ranked.
    external: bool = False
    # Which of "papers", "citations", "h_index" and "patents" they have hidden. Results have None for those.
    hidden: tuple[str, ...] = ()
    job_title: str | None = None
    expertise: tuple[str, ...] = ()


@dataclass(frozen=True)
class Standing:
    person: Person
    designation: str | None = None
    email: str | None = None
    expertise: tuple[str, ...] = ()
    # Over a whole career, as the person's record has them, unless `Applied.is_of_a_period`.
    h_index: int | None = None
    citations: int | None = None
    # Those that the query's constraints allow. None where it did not count them.
    papers: int | None = None
    # Which of "h_index", "citations", "unit" and "expertise" were worked out from the imported papers.
    derived: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Paper:
    id: str
    title: str
    authors: tuple[str, ...] = ()
    year: int | None = None
    citations: int | None = None
    document_type: str | None = None
    link: str | None = None
    abstract: str = ""
    # Its authors who are in the directory.
    people: tuple[Person, ...] = ()
    journal: str | None = None
    scopus_id: str | None = None
    eid: str | None = None


@dataclass(frozen=True)
class Patent:
    id: str
    title: str
    application_number: str | None = None
    inventors: tuple[str, ...] = ()
    year: int | None = None
    filing_date: str | None = None
    type_of_ip: str | None = None
    country: str | None = None
    classification: tuple[str, ...] = ()
    unit: Unit | None = None
    link: str | None = None
    abstract: str = ""
    people: tuple[Person, ...] = ()
    status: str | None = None
    grant_date: str | None = None


@dataclass(frozen=True)
class Count:
    # A year is an int.
    label: str | int
    count: int
    # These are filled where the measure is not the count itself. `part` is the count behind a share.
    value: float | None = None
    citations: int | None = None
    part: int | None = None

    @property
    def figure(self) -> float:
        return self.count if self.value is None else self.value


@dataclass(frozen=True)
class Listing(Generic[Item]):
    """The first few of `total`, which is None where it is hidden."""

    items: list[Item] = field(default_factory=list)
    total: int | None = 0
    # The first few of those left out that are level with the last item.
    tied: list[Item] = field(default_factory=list)


@dataclass(frozen=True)
class Applied:
    """The constraints as they were understood. What is None or empty was not applied."""

    topic: str | None = None
    # A match holds every one of these, in some form, in its title or abstract.
    topic_words: tuple[str, ...] = ()
    year_from: int | None = None
    year_to: int | None = None
    person: Person | None = None
    unit: Unit | None = None
    theme: Area | None = None
    domain: Area | None = None
    # The stored spellings of what was asked for.
    types: tuple[str, ...] = ()
    countries: tuple[str, ...] = ()
    category: str | None = None
    application_number: str | None = None
    # The order that was used. Without a topic there is no relevance.
    sort: str | None = None
    # The figures hidden by the person asked about, or by the only member of the unit asked about.
    hidden: tuple[str, ...] = ()
    # Further people and units that each match must have.
    coauthors: tuple[Person, ...] = ()
    other_units: tuple[Unit, ...] = ()
    # The other filters, by their names in a `Query`, and spelt as the data spells them.
    more: dict[str, str | int | bool] = field(default_factory=dict)
    # What meets any of these is left out.
    without: tuple["Applied", ...] = ()

    @property
    def by_citations(self) -> bool:
        """Whether papers are chosen by how often they are cited."""
        return any(one.more.keys() & {"min_citations", "max_citations"} for one in (self, *self.without))

    @property
    def is_of_a_period(self) -> bool:
        """Whether people are ranked by their papers of some years, where career figures mislead."""
        return self.sort == "papers" and bool(self.year_from or self.year_to)

    @property
    def hides_citations(self) -> bool:
        """Of each paper, since a list of someone's counts gives away their total and their h-index."""
        return "citations" in self.hidden or "h_index" in self.hidden


@dataclass(frozen=True)
class PaperSearch:
    applied: Applied
    papers: Listing[Paper]
    # Those with the most matching papers. Filled for a topic when no author was asked for.
    people: Listing[Standing] = field(default_factory=Listing)
    # Filled by `group_by_department`. A paper counts once in each of its units.
    units: Listing[Count] = field(default_factory=Listing)
    # Near in meaning, where there are too few matches to fill the list. Never counted.
    related: list[Paper] = field(default_factory=list)


@dataclass(frozen=True)
class PatentSearch:
    applied: Applied
    patents: Listing[Patent]
    related: list[Patent] = field(default_factory=list)


@dataclass(frozen=True)
class People:
    applied: Applied
    people: Listing[Standing]
    # How many papers meet the constraints, where some are about papers.
    papers: int | None = None
    # Those whose own record names the topic as their expertise, with or without a paper on it.
    declared: list[Person] = field(default_factory=list)


@dataclass(frozen=True)
class Faculty(People):
    """With a category and no unit, `units` has that category's units and their numbers of people."""

    units: Listing[Count] = field(default_factory=Listing)


@dataclass(frozen=True)
class Statistics:
    applied: Applied
    # None for one figure, and "side" for a comparison.
    group_by: str | None
    # Records, each counted once. One may be in several groups (units, inventors, classes), or in none.
    total: int
    # Years are in order, with the empty ones between them. Other groups come largest first.
    groups: Listing[Count]
    # Of the papers that were counted. None where their export had no citation counts.
    citations: int | None = None
    # The groups or the unit were worked out from affiliations.
    derived: bool = False
    what: str = "papers"
    measure: str = "count"
    # The measure over all the matches.
    overall: Count | None = None
    # For a share: what its part is.
    part: Applied | None = None
    # For a comparison of two people or units: the records that they share.
    shared: int | None = None
    # Papers that the measure leaves out, since their export had no citation counts.
    uncounted: int = 0
    # Whether people or units that hide this figure are missing from the groups.
    withheld: bool = False


@dataclass(frozen=True)
class Structure:
    """The units, themes or domains that fit."""

    applied: Applied
    what: str
    items: list[Unit] | list[Area]
    # How many more units would fit, if they were known to be ours.
    external: int = 0


@dataclass(frozen=True)
class Profile:
    standing: Standing
    most_cited: list[Paper]
    by_year: list[Count]
    patents: int | None


@dataclass(frozen=True)
class Comparison:
    a: Profile
    b: Profile
    shared_papers: int | None


@dataclass(frozen=True)
class UnitProfile:
    unit: Unit
    # By h-index.
    people: Listing[Standing]
    # The most cited.
    papers: Listing[Paper]
    citations: int | None
    by_year: list[Count]
    patents: int | None
    # As in `Applied`.
    hidden: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reference:
    """How the university is laid out."""

    themes: list[Area]
    # Each domain with the themes of its papers, commonest first.
    domains: dict[Area, list[Area]]
    units: list[Unit]
    people: int
    papers: int
    patents: int
    # Whether it is the demo university.
    fictional: bool = False

    @property
    def empty(self) -> bool:
        return not (self.people or self.papers or self.patents)


@dataclass(frozen=True)
class Match(Generic[Item]):
    """What a name stands for. With no `one` and no `candidates`, it stands for nothing."""

    one: Item | None = None
    # If `ambiguous`, each of them fits. If not, they only come close, and must not be taken for it.
    candidates: tuple[Item, ...] = ()
    ambiguous: bool = False
    # `one` was found without forgiving a typo.
    exact: bool = False
    # It was named in full, perhaps shortened: not by a surname alone, or by part of a title.
    whole: bool = False


Answer = PaperSearch | PatentSearch | People | Statistics | Structure | Profile | UnitProfile | Comparison
