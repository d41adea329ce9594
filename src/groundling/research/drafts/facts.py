"""Results as facts: each figure with what it counts, and with all that it is said of."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from groundling.directory.results import Applied
from groundling.directory.spelling import plain_words
from groundling.stemming import stem

TOKEN = re.compile(r"[\w.+-]+@[\w.-]*\w|\d+(?:,\d{3})*(?:\.\d+)?|[^\W\d]\w*|[%|,;:()·]|(?<=\d)[-–](?=\d{4})")
_UNIT_KINDS = {stem(word) for word in ("department", "school", "centre", "center", "of", "for", "the")}
_KINDS = {"department": "unit", "inventor": "person", "document_type": "type"}
# A result may hold thousands of groups, and the model is shown fewer than this.
_MAX_GROUPS = 150
OWNERS = ("person", "unit", "title")

Json = dict[str, Any]
Words = tuple[str, ...]


class Tag(NamedTuple):
    """Someone or something that a figure is said of, or a limit on what it counts."""

    kind: str
    # A name, or the two ends of a range.
    value: Any
    negated: bool = False


Scope = frozenset[Tag]


@dataclass(frozen=True)
class Fact:
    scope: Scope
    noun: str
    value: float
    # What tells it from the other rows of its result. The rest of the scope is the query's.
    row: Tag | None = None


def stem_of(token: str) -> str:
    return stem("".join(plain_words(token))) or token


def words_of(name: object) -> Words:
    return tuple(map(stem_of, TOKEN.findall(re.sub(r"['’]s\b", "", str(name)))))


def _is_of_a_period(applied: Json) -> bool:
    first, last = applied.get("year_from"), applied.get("year_to")
    return Applied(year_from=first, year_to=last, sort=applied.get("sort")).is_of_a_period


_EVENTS = {"year": set(), "filing_year": {words_of("filed")}, "grant_year": {words_of("granted")}}


class Facts:
    def __init__(self, results: Iterable[Json]) -> None:
        self.figures: list[Fact] = []
        self.names: dict[Words, set[Tag]] = defaultdict(set)
        # A paper's authors and year, a person's unit and address, a unit's head.
        self.attributes: dict[Tag, set[Tag]] = defaultdict(set)
        # The people and units that the queries were about, whom a draft may call "she" or "the department".
        self.subjects: set[Tag] = set()
        for data in results:
            if "standing" in data:
                self._profile(data)
            elif "shared_papers" in data:
                both = frozenset(map(self._profile, (data["a"], data["b"])))
                self._add(both, papers=data["shared_papers"])
            else:
                scope = self._scope(data.get("applied") or {"unit": data.get("unit")})
                self.subjects |= {tag for tag in scope if tag.kind in OWNERS and not tag.negated}
                (self._statistics if "groups" in data else self._lists)(data, scope)

    def _profile(self, data: Json) -> Tag:
        who = self._standing(data["standing"], frozenset())
        self.subjects.add(who)
        self._add(frozenset([who]), who, patents=data["patents"])
        self._works(data["most_cited"])
        self._groups(frozenset([who]), "year", data["by_year"], "papers", data["standing"]["papers"])
        return who

    def _lists(self, data: Json, scope: Scope) -> None:
        listings = {
            name: one for name in ("papers", "patents", "people") if isinstance(one := data.get(name), dict)
        }
        items = {name: [*one["items"], *one["tied"]] for name, one in listings.items()}
        totals = {name: data.get(name) for name in ("papers", "patents", "citations")}
        totals |= {name: one["total"] for name, one in listings.items()}
        self._add(scope, **totals, groups=len(data["items"]) if "items" in data else None)
        self._works([*items.get("papers", ()), *items.get("patents", ()), *data.get("related", ())])
        for standing in items.get("people", ()):
            self._standing(standing, scope, of_a_period=_is_of_a_period(data.get("applied", {})))
        self._groups(scope, "year", data.get("by_year", []), "papers", totals["papers"])
        noun = "papers" if "papers" in listings else "people"
        self._groups(scope, "unit", data.get("units", {}).get("items", []), noun, totals.get(noun))
        for one in [*data.get("items", ()), *data.get("declared", ()), *data.get("candidates", ())]:
            if isinstance(one, dict):
                (self._person if "username" in one else self._unit)(one)

    def _statistics(self, data: Json, scope: Scope) -> None:
        noun, measure, part = data["what"], data["measure"], self._scope(data["part"] or {})
        groups = [*data["groups"]["items"], *data["groups"]["tied"]][:_MAX_GROUPS]
        if measure == "share" and not part:
            groups = [{"label": one["label"], "count": one["part"]} for one in groups]
        rows = self._groups(scope, data["group_by"], groups, noun, data["total"])
        implied = self._implied(data["group_by"], scope)
        for row, one in [
            (None, data["overall"] or {"count": data["total"]}),
            *zip(rows, groups, strict=True),
        ]:
            own = scope | {row} if row else scope
            figures = {noun: one["count"], "citations": one.get("citations")}
            figures |= {measure: one.get("value")} if measure in ("median", "h_index") else {}
            for said in {own, own - implied} if row else [own]:
                self._add(said, row, **figures)
                if part:
                    self._add(said | part, row, **{noun: one.get("part"), "%": one.get("value")})
            if len(part) == 1 and one.get("part") is not None and not row:
                self._part(own, min(part), one["part"], one["count"], noun)
        self._add(scope | {*rows}, **{noun: data["shared"]})
        self._add(scope, groups=data["groups"]["total"] or None)

    def _implied(self, group_by: str | None, scope: Scope) -> set[Tag]:
        """A year's row is the same whatever range it was taken from, if both date the same event."""
        years = {tag for tag in scope if tag.kind == "years"}
        events = {tag.value for tag in scope if tag.kind == "event"}
        return years if len(years) == 1 and events == _EVENTS.get(group_by or "") else set()

    def _scope(self, applied: Json) -> Scope:
        more, years = dict(applied.get("more", {})), (applied.get("year_from"), applied.get("year_to"))
        cited = (more.pop("min_citations", None), more.pop("max_citations", None))
        tags = {
            Tag(kind, ends) for kind, ends in (("years", years), ("cited", cited)) if ends != (None, None)
        }
        for event in ("filed", "granted"):
            days = [more.pop(f"{event}_{end}", None) for end in ("from", "to")]
            tags |= (
                {Tag("years", tuple(day and int(day[:4]) for day in days)), self._tag("event", event)}
                if any(days)
                else set()
            )
        tags |= {self._person(one) for one in (applied.get("person"), *applied.get("coauthors", ())) if one}
        tags |= {self._unit(one) for one in (applied.get("unit"), *applied.get("other_units", ())) if one}
        named = [(kind, applied[kind]["name"]) for kind in ("theme", "domain") if applied.get(kind)]
        named += [("type", one) for one in applied.get("types", ())]
        named += [("country", one) for one in applied.get("countries", ())]
        named += [(kind, value) for kind, value in more.items() if not kind.startswith("at_")]
        tags |= {
            self._tag(*pair) for pair in [*named, ("topic", applied.get("topic"))] if pair[1] is not None
        }
        unwanted = (tag for one in applied.get("without", ()) for tag in self._scope(one))
        return frozenset(tags | {tag._replace(negated=not tag.negated) for tag in unwanted})

    def _groups(self, scope: Scope, by: str, counts: list[Json], noun: str, total: int | None) -> list[Tag]:
        rows = [self._tag(_KINDS.get(by, by), one["label"]) for one in counts]
        for row, one in zip(rows, counts, strict=True):
            self._part(scope, row, one["count"], total, noun)
        if rows and by.endswith("year") and sum(one["count"] for one in counts) == total:
            first, last = min(rows).value[0], max(rows).value[0]
            for span in ((first, last), (first, None)):
                self._add(scope | {Tag("years", span)}, **{noun: total})
        return rows

    def _part(self, scope: Scope, part: Tag, count: int, total: int | None, noun: str) -> None:
        """With its share of the whole, and what is left without it."""
        sizes = {part: count} | ({part._replace(negated=not part.negated): total - count} if total else {})
        for tag, size in sizes.items():
            self._add(scope | {tag}, tag, **{noun: size, "%": 100 * size / total if total else None})

    def _standing(self, standing: Json, scope: Scope, *, of_a_period: bool = False) -> Tag:
        """The papers are within the query's limits. In a ranking for a period, so are the citations."""
        who = self._person(standing["person"])
        career = frozenset([who])
        within = (
            frozenset(tag for tag in scope if tag.kind not in ("unit", "job_title", "expertise")) | career
        )
        figures = {name: standing[name] for name in ("citations", "h_index")}
        if of_a_period or within == career:
            self._add(within, who, **figures, papers=standing["papers"])
        else:
            self._add(career, who, **figures)
            self._add(within, who, papers=standing["papers"])
        self.attributes[who] |= {*scope - within, Tag("email", (standing["email"] or "").lower())}
        return who

    def _works(self, works: list[Json]) -> None:
        """An author of a paper in a list that was cut has no count."""
        for work in works:
            title = self._tag("title", work["title"])
            self._add(frozenset([title]), title, citations=work.get("citations"))
            known = [(kind, work.get(kind)) for kind in ("year", "journal", "document_type", "status")]
            known += [("person", name) for name in work.get("authors") or work.get("inventors") or ()]
            self.attributes[title] |= {self._tag(_KINDS.get(kind, kind), one) for kind, one in known if one}
            self.attributes[title] |= {*map(self._person, work["people"])}

    def _person(self, person: Json) -> Tag:
        who = self._tag("person", person["name"])
        self.attributes[who] |= {self._unit(person["unit"])} if person["unit"] else set()
        self.attributes[who] |= (
            {self._tag("job_title", person["job_title"])} if person["job_title"] else set()
        )
        self.attributes[who] |= {Tag("honorific", words_of(person["title"]))} if person["title"] else set()
        return who

    def _unit(self, unit: Json) -> Tag:
        tag = self._tag("unit", unit["name"])
        if head := unit.get("head"):
            self.attributes[self._tag("person", head)] |= {tag, Tag("heads", tag)}
        return tag

    def _tag(self, kind: str, label: object) -> Tag:
        """Also notes the names that a draft may use for it."""
        if kind.endswith("year") or (kind == "side" and str(label)[:4].isdecimal()):
            return Tag("years", (int(str(label)[:4]), int(str(label)[-4:])))
        closed = kind == "open_access" and label in (False, "Not open access")
        words = words_of("open access" if kind == "open_access" else label)
        words = tuple(word for word in words if kind != "person" or word not in ("dr", "prof"))
        core = words[next((at for at, word in enumerate(words) if word not in _UNIT_KINDS), 0) :]
        kind = "unit" if kind == "side" and core != words else "person" if kind == "side" else kind
        for form in (
            words,
            core if kind == "unit" else (),
            *([words[-1:], words[:1]] if kind == "person" else []),
        ):
            self.names[form].add(Tag(kind, words))
        return Tag(kind, words, closed)

    def _add(self, scope: Scope, row: Tag | None = None, /, **figures: float | None) -> None:
        known = {noun: value for noun, value in figures.items() if value is not None}
        self.figures += [Fact(scope, noun, value, row) for noun, value in known.items()]
        if known.get("papers") and "citations" in known:
            self.figures.append(Fact(scope, "mean", known["citations"] / known["papers"], row))
