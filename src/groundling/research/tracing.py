"""Tracing a query's fields to the words of a message, and those words to the query."""

from collections.abc import Iterator
from typing import Any

from groundling.directory.query import CITED, FILTERS, MARKS, Query
from groundling.directory.spelling import plain_words
from groundling.research.mentions import Mention
from groundling.research.question import Question
from groundling.research.reader import ORDERS, VALUES, Fields, is_misdated
from groundling.stemming import stem

DATES = {*FILTERS["years"], *FILTERS["filed"], *FILTERS["granted"]}
_NUMERIC = {*DATES, *FILTERS["citations"], "at_least", "at_most", "limit"}
_CHOICES = ("what", "measure", "group_by", "order")
# The symbols that may be the source of a choice, beside the one of its own name.
_SOURCES = {
    "patents": {"patents", "filed", "granted", "status"},
    "people": {"who", "job_title", "expertise", "top", "h_index"},
    "heads": {"heads"},
    "citations": {"citations", "cited"},
    "person": {"who"},
    "year": {"trend"},
    "topic": {"compare"},
    "filing_year": {"filed"},
    "grant_year": {"granted"},
}


def sourced(given: Fields, question: Question) -> Fields:
    """The fields, and the items of lists, that can be traced to words of the message."""
    said, kinds = question.said, question.kinds
    written = words(*(one.text for one in said), *(one.value for one in said if isinstance(one.value, str)))
    loose = words(*(one.text for one in question.loose))
    numbers = {number for one in said for number in _numbers(one)}
    symbols = kinds | {one.value for one in said if one.kind == "group"}
    last = question.last.given if question.last and question.follows else {}

    def has_source(name: str, value: Any) -> bool:
        if name in _NUMERIC:
            return int(str(value)[:4] if name in DATES else value) in numbers or (name, value, True) == (
                "min_citations",
                1,
                "cited" in kinds,
            )
        if name in _CHOICES:
            plain = value in ("papers", "list", "count", "profile", "relevance", last.get(name))
            return plain or bool(symbols & {value, value.removesuffix("s"), *_SOURCES.get(value, ())})
        if name == "open_access":
            return name in kinds and (value or "not" in kinds)
        if name in MARKS:
            return name == "share_of" or "not" in kinds
        # A unit that code knows is no topic, unless it is part of a longer one.
        of_its_kind = name in (*kinds, "compare", "category") or words(value) & loose or not question.query
        return bool(of_its_kind and words(value) and words(value) - FILLING <= written)

    lists = {k: [one for one in v if has_source(k, one)] for k, v in given.items() if isinstance(v, list)}
    return {
        k: lists.get(k, v) for k, v in given.items() if lists.get(k) or (k not in lists and has_source(k, v))
    }


def lost(said: list[Mention], query: Query, *, reworded: bool) -> Iterator[str]:
    """The words that code knows, and that have no place in the query."""
    said, values = [one for one in said if one.kind != "filler"], words(*values_of(query.given))
    kinds = [one.kind for one in said]
    placed = _placed(query, {*kinds}, reworded=reworded)
    numbers = {int(word) for word in values if word.isdecimal()} | ({2} if query.compare else set())
    # People have no dates of their own.
    dated = (
        "who" not in kinds or reworded or {*kinds} & {"papers", "patents", "wrote", "filed", "types", "work"}
    )
    for one, following in zip(said, [*kinds[1:], ""], strict=False):
        if one.kind in ("years", "threshold", "number"):
            held: object = _numbers(one) & numbers
        elif one.kind == "group":
            group = "unit" if one.value.istitle() else one.value
            named = (
                {group, f"{group}s"} & {*query.filters, query.what} or query.what == "heads" or query.compare
            )
            held = named or (query.group_by or "").endswith(group)
        elif one.kind in VALUES - {"open_access"}:
            held = not one.sure or words(one.text, one.value or "") & values
        else:
            held = placed.get(one.kind, True) or one.text.lower() in values
        undated = (one.kind == "years" or one.value == "year") and (is_misdated(said) or not dated)
        if not held or undated or not placed.get(f"{one.kind} {following}", True):
            yield one.text


def _placed(query: Query, kinds: set[str], *, reworded: bool) -> dict[str, object]:
    """For each symbol of a message, and for some pairs of them, whether the query has a place for it."""
    given, measure, group = query.given.keys(), query.measure, query.group_by or ""
    by_person = query.what == "people" or group == "person"
    several = query.compare or any(one[1:] for one in (query.people, query.units, query.topics, query.types))
    abroad, bounded = given & {"partner", "country"}, reworded and given & _NUMERIC
    ranked = query.order in ("most", "fewest") and not (by_person or group)
    cited = measure in (*CITED, "profile") or ranked or "citations" in query.filters
    listed = by_person or group or measure in ("list", "count")
    # No query ranks within each group.
    each = ((group or query.compare) and not kinds & {*ORDERS}) or (measure == "mean" and "who" not in kinds)
    return {
        "papers": query.what in ("papers", "people"),
        "patents": query.what == "patents",
        "filed": query.what == "patents",
        "granted": given & {"status", *FILTERS["granted"]} or group == "grant_year",
        "who": by_person or query.what == "heads" or measure == "profile" or query.compare or abroad,
        "heads": query.what == "heads",
        "expertise": query.what == "people",
        "open_access": query.open_access is not None or group == "open_access",
        "citations": cited,
        "cited": cited,
        "h_index": measure in ("h_index", "profile"),
        "share": measure == "share",
        **{
            name: measure == name and (reworded or kinds & {"citations", "cited"})
            for name in ("mean", "median")
        },
        **{order: (query.order == order and listed) or query.compare for order in ORDERS},
        "profile": measure == "profile" or query.compare,
        "each": each,
        "per": each,
        "trend": group.endswith("year") or query.compare,
        "not": query.exclude or query.open_access is False or given & {"max_citations", "at_most"} or bounded,
        "compare": several or bounded or (group and "than" not in kinds),
        "or": several or bounded,
        "together": several or group or by_person or abroad,
        "count papers": measure not in CITED and (query.what == "papers" or bool(kinds & {*ORDERS, "by"})),
        "count who": by_person and not (kinds & {*ORDERS} and query.people),
        # Nothing counts a paper's authors or countries, says who cited it, or gives a share of people.
        "threshold who": query.what == "people",
        **dict.fromkeys(
            ["threshold group", "cited by", "cited people", "share who", "share citations", "ordinal"]
        ),
    }


def _numbers(one: Mention) -> set[int]:
    """Those that it may stand for in a query, whose ranges include their ends."""
    if one.kind == "threshold" or (one.kind == "years" and not one.text.isdecimal()):
        return {number for number in one.value or [0] if number is not None}
    written = (
        [one.value]
        if one.kind == "number"
        else [int(word[:9]) for word in plain_words(one.text) if word.isdecimal()]
    )
    return {number + step for number in written for step in (-1, 0, 1)} | (
        {0} if one.kind == "not" else set()
    )


def values_of(fields: Fields) -> list[str]:
    kept = (value for name, value in fields.items() if name not in (*_CHOICES, *MARKS))
    return [str(one) for value in kept for one in (value if isinstance(value, list) else [value])]


def words(*texts: str) -> set[str]:
    return {stem(word) for text in texts for word in plain_words(text)}


# Words that narrow nothing, whatever the model says. Many stop words may: "only", "before", "my", "other".
FILLING = words("a an the of in at for to is are do does it its this as you us would could can")
