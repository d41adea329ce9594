"""Figures, worded: each beside its owner, under a headline that says what was counted."""

from collections.abc import Sequence

from groundling.directory.figures import YEARS
from groundling.directory.results import Count, Listing, Statistics
from groundling.files import wording
from groundling.research import lines
from groundling.research.lines import many, text
from groundling.text import paragraphs

WORDING = wording(__file__)
_FIGURES, _LEADS = WORDING["figures"], WORDING["leads"]
_OVERLAPPING = {"department", "unit", "inventor", "person", "classification", "partner", "topic"}
# Groups that are listed where no number was asked for.
GROUPS = 12
# With more years than this level at the top, none is a peak.
_PEAKS = 3


def headline(found: Statistics, noun: str) -> str:
    """Where the most or the fewest was asked for, it ends with who that is."""
    ranked, order = [*found.groups.items, *found.groups.tied], found.applied.sort
    if not (ranked and found.total and order in WORDING["first"]) or found.group_by == "side" or _peak(found):
        return _overall(found, noun)
    level = [f"**{text(one.label)}**" for one in ranked if one.figure == ranked[0].figure]
    first = WORDING["first"][order].format(lines.joined(level)) if len(level) <= _PEAKS else ""
    return f"{_overall(found, noun)} {first}".strip()


def _overall(found: Statistics, noun: str) -> str:
    scope, overall = lines.scope(found.applied), found.overall
    if found.group_by == "side":
        return _lead(found, noun)
    if found.measure == "count" or not overall or overall.value is None or not found.total:
        said = [lines.found(found.total, noun, scope)]
        if found.total and found.citations is not None:
            said.append(WORDING["cited"].format(citations=many(found.citations, "citation")))
        return " ".join(said + _peak(found))
    return str(
        WORDING["overall"][found.measure].format(
            things=many(found.total, noun),
            scope=scope,
            value=lines.amount(overall.value),
            citations=many(overall.citations or 0, "citation"),
            part=f"{overall.part or 0:,}",
            of=lines.scope(found.part) if found.part else "",
        )
    )


def passing(found: Statistics, noun: str) -> str:
    """How many groups meet a threshold."""
    more, measure = found.applied.more, found.measure
    bounds = [WORDING["bounds"][name].format(more[name]) for name in ("at_least", "at_most") if name in more]
    plain: dict[object, str] = {(1, None): "any", (None, 0): "none"} if measure == "count" else {}
    return str(
        WORDING[plain.get((more.get("at_least"), more.get("at_most")), "passing")].format(
            groups=many(found.groups.total or 0, found.group_by or "side"),
            bounds=lines.joined(bounds),
            measure=WORDING["axes"].get(measure, WORDING["nouns"][noun][1]).lower(),
            scope=lines.scope(found.applied),
        )
    )


def groups(listing: Listing[Count], group_by: str, measure: str = "count", noun: str = "paper") -> str:
    shown = listing.items
    if not shown:
        return ""
    heading = WORDING["groups" if len(shown) == listing.total else "some_groups"].format(
        group=WORDING["nouns"][group_by][0], shown=len(shown), total=f"{listing.total:,}"
    )
    if group_by in YEARS and len(shown) > GROUPS and measure == "count":
        return paragraphs(heading, " · ".join(_row(one, measure, noun) for one in shown if one.count))
    rows = lines.bulleted(_row(one, measure, noun) for one in shown)
    return paragraphs(
        heading if group_by != "side" else "", rows, lines.tied([one.label for one in listing.tied])
    )


def remarks(found: Statistics, noun: str) -> list[str]:
    listing, applied = found.groups, found.applied
    complete = len(listing.items) == listing.total and not applied.more.keys() & {"at_least", "at_most"}
    undated = found.total - sum(one.count for one in listing.items)
    counted_by_year = found.group_by in YEARS and complete and found.measure == "count"
    cited_in_years = found.measure not in ("count", "share") and (
        applied.year_from or applied.year_to or found.group_by == "year"
    )
    return [
        _shared(found, noun),
        WORDING["undated"].format(count=f"{undated:,}") if counted_by_year and undated else "",
        WORDING["overlap"] if found.group_by in _OVERLAPPING and found.what != "people" else "",
        WORDING["derived_units"] if found.derived else "",
        WORDING["uncounted"].format(many(found.uncounted, "paper")) if found.uncounted else "",
        WORDING["withheld"] if found.withheld else "",
        WORDING["citation_years"] if cited_in_years else "",
    ]


def _shared(found: Statistics, noun: str) -> str:
    """A question about "A or B" may be after the records of either."""
    if found.shared is None:
        return ""
    either = sum(one.count for one in found.groups.items) - found.shared
    between = WORDING["between"].format(either) if found.shared and found.measure == "count" else ""
    return f"{WORDING['shared'].format(many(found.shared, noun))} {between}".strip()


def difference(sides: Sequence[tuple[str, float]], measure: str, noun: str, scope: str = "") -> str:
    (ahead, most), (behind, least) = sorted(sides, key=lambda side: -side[1])
    things = WORDING["nouns"]["citation" if measure == "citations" else noun][most - least != 1]
    lead = _LEADS["level" if most == least else measure]
    # The gap is between the figures as they are shown.
    gap = lines.amount(round(most, 1) - round(least, 1))
    return str(lead.format(ahead=text(ahead), behind=text(behind), gap=gap, things=things, scope=scope))


def _lead(found: Statistics, noun: str) -> str:
    sides, scope = found.groups.items, lines.scope(found.applied)
    if len(sides) != 2 or (found.measure != "count" and any(one.value is None for one in sides)):
        return str(_LEADS["several"].format(things=WORDING["nouns"][noun][1], scope=scope))
    return difference([(str(one.label), one.figure) for one in sides], found.measure, noun, scope)


def _row(one: Count, measure: str, noun: str) -> str:
    if measure == "count":
        return f"{text(one.label)}: {one.count:,}"
    return f"{text(one.label)}: " + str(
        _FIGURES["none" if one.value is None else measure].format(
            value=lines.amount(one.value or 0),
            things=many(one.count, noun),
            citations=many(one.citations or 0, "citation"),
            part=f"{one.part or 0:,}",
        )
    )


def _peak(found: Statistics) -> list[str]:
    items = found.groups.items
    if (
        found.group_by not in YEARS
        or len(items) != found.groups.total
        or len(items) < 2
        or found.measure != "count"
    ):
        return []
    most = max(one.count for one in items)
    years = [str(one.label) for one in items if one.count == most]
    peak = WORDING["peak"].format(years=lines.joined(years), count=f"{most:,}")
    return [peak] if len(years) <= _PEAKS and found.applied.sort != "fewest" else []
