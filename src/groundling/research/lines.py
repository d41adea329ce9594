"""The pieces that replies are worded from. Whatever comes from the data stays text."""

from collections.abc import Iterable, Sequence

from groundling.directory.answering import TIES
from groundling.directory.faults import Ambiguous, Candidate, Unresolved
from groundling.directory.results import Applied, Paper, Patent, Person, Standing
from groundling.files import wording
from groundling.markdown import as_markdown
from groundling.text import clip, paragraphs

WORDING = wording(__file__)
_CONSTRAINTS = WORDING["constraints"]
_NAMED_AUTHORS, _CANDIDATES, _LONGEST_ASKED = 3, 10, 120


def text(value: object) -> str:
    return as_markdown(str(value))


def many(count: int, noun: str) -> str:
    return f"{count:,} {WORDING['nouns'][noun][count != 1]}"


def amount(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0")


def tied(names: Sequence[object]) -> str:
    """Those that a list was cut between."""
    said = joined([text(name) for name in names[: TIES - 1]] + [WORDING["others"]] * (len(names) >= TIES))
    return str(WORDING["tied"].format(said)) if names else ""


def joined(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def numbered(items: Iterable[str]) -> str:
    return "\n".join(f"{place}. {item}" for place, item in enumerate(items, 1))


def bulleted(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def constraints(applied: Applied) -> list[str]:
    """As plain text."""
    first, last = applied.year_from, applied.year_to
    values = {
        "types": " / ".join(applied.types),
        "number": applied.application_number,
        "topic": applied.topic and clip(applied.topic, _LONGEST_ASKED),
        "theme": applied.theme and applied.theme.name,
        "domain": applied.domain and applied.domain.name,
        "person": applied.person and joined([one.name for one in (applied.person, *applied.coauthors)]),
        "units" if applied.other_units else "unit": applied.unit
        and joined([one.name for one in (applied.unit, *applied.other_units)]),
        "category": applied.category,
        "countries": " / ".join(applied.countries),
        "year": first == last and first,
        "year_from": last is None and first,
        "year_to": first is None and last,
    }
    said = [_CONSTRAINTS[name].format(value) for name, value in values.items() if value]
    said += [_CONSTRAINTS["years"].format(first, last)] if first and last and first != last else []
    more = dict(applied.more)
    for event in ("filed", "granted"):
        if more.keys() >= {f"{event}_from", f"{event}_to"}:
            start, end = more.pop(f"{event}_from"), more.pop(f"{event}_to")
            said.append(_CONSTRAINTS[event if start == end else f"{event}_between"].format(start, end))
    if more.get("max_citations") == 0:
        more["uncited"] = more.pop("max_citations")
    if more.keys() >= {"min_citations", "max_citations"}:
        more["cited"] = f"{more.pop('min_citations'):,} to {more.pop('max_citations'):,}"
    if more.get("open_access") is False:
        more["closed"] = more.pop("open_access")
    # These choose among the groups, and say nothing of the total.
    said += [_CONSTRAINTS[name].format(value) for name, value in more.items() if not name.startswith("at_")]
    return said + [_CONSTRAINTS["without"].format(" ".join(constraints(one))) for one in applied.without]


def scope(applied: Applied) -> str:
    return "".join(f" {text(part)}" for part in constraints(applied))


def found(count: int | None, noun: str, within: str) -> str:
    if count is None:
        return str(WORDING["hidden_count"].format(things=WORDING["nouns"][noun][1], scope=within))
    if count:
        return str(WORDING["found"].format(count=many(count, noun), scope=within))
    return str(WORDING["found_none"].format(things=WORDING["nouns"][noun][1], scope=within))


def showing(items: Sequence[str], total: int | None, order: str | None) -> str:
    said = WORDING["orders"][order or "relevance"]
    if total is None:
        return paragraphs(WORDING["sample"].format(order=said), bulleted(items)) if items else ""
    how = WORDING["showing" if len(items) < total else "showing_all"]
    heading = how.format(shown=len(items), total=f"{total:,}", order=said)
    return paragraphs(heading if total > 1 else "", numbered(items)) if items else ""


def paper(one: Paper) -> str:
    cited = one.citations is not None and many(one.citations, "citation")
    return _titled(one.title, one.authors, one.year, cited)


def patent(one: Patent) -> str:
    return _titled(
        one.title, one.inventors, one.year, one.type_of_ip, one.country, one.application_number, one.status
    )


def _titled(title: str, names: Sequence[str], *facts: object) -> str:
    people = ", ".join(names[:_NAMED_AUTHORS])
    people = WORDING["and_others"].format(names=people) if len(names) > _NAMED_AUTHORS else people
    return " · ".join([f"*{text(title)}*", *(text(fact) for fact in (people, *facts) if fact)])


def labelled(standing: Standing, figure: str, said: str) -> str:
    return str(WORDING["derived"].format(said)) if figure in standing.derived else said


def figures(standing: Standing) -> dict[str, str]:
    """Those that are known."""
    said = {
        "papers": standing.papers is not None and many(standing.papers, "paper"),
        "citations": standing.citations is not None and many(standing.citations, "citation"),
        "h_index": standing.h_index is not None and WORDING["h_index"].format(standing.h_index),
    }
    return {figure: labelled(standing, figure, words) for figure, words in said.items() if words}


def missing(person: Person, figure: str) -> str:
    return str(
        WORDING["hidden_figure" if figure in person.hidden else "no_figure"].format(
            WORDING["measures"][figure]
        )
    )


def ranked(standing: Standing, measure: str, *, with_unit: bool = True) -> str:
    """The figure that the ranking goes by comes first."""
    known, unit = figures(standing), standing.person.unit
    first = known.pop(measure, None) or missing(standing.person, measure).lower()
    place = [text(unit.name)] if unit and with_unit else []
    return " · ".join([f"**{text(standing.person.name)}**", first, *known.values(), *place])


def unresolved(fault: Unresolved) -> str:
    said = {"kind": WORDING["kinds"][fault.kind], "asked": text(clip(fault.asked, _LONGEST_ASKED))}
    candidates = numbered(map(_candidate, fault.candidates[:_CANDIDATES]))
    if isinstance(fault, Ambiguous):
        more = len(fault.candidates) > _CANDIDATES and WORDING["more_candidates"]
        return paragraphs(WORDING["ambiguous"].format(**said), candidates, more or "")
    missing = WORDING["unknown"].format(**said)
    if not candidates:
        return str(missing)
    if isinstance(fault.candidates[0], str) and fault.kind not in ("journal", "partner"):
        return f"{missing} {WORDING['known'].format(names=', '.join(map(text, fault.candidates[:30])))}"
    return paragraphs(f"{missing} {WORDING['close']}", candidates)


def _candidate(one: Candidate) -> str:
    unit = f" ({text(one.unit.name)})" if isinstance(one, Person) and one.unit else ""
    return f"**{text(one if isinstance(one, str) else one.name)}**{unit}"
