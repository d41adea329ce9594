"""Holding the query that a model wrote to the message, so that nothing is made up and nothing is lost."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import ValidationError

from groundling.directory.query import FILTERS, MARKS, Filter, Measure, Query, What
from groundling.research.mentions import Mention, is_own_wording
from groundling.research.question import Question, edited
from groundling.research.reader import MEASURES, NOUNS, ORDERS, VALUES, Fields
from groundling.research.tracing import DATES, FILLING, lost, sourced, values_of, words

_RECORDS = {"papers", "patents", "who", "types", "job_title", "them"}


class Written(Query):
    """The query as the model writes it, and what it made of the words that code could not read."""

    what: What | Literal["other"]  # type: ignore[assignment]
    measure: Measure
    follows: bool = False
    drop: tuple[Filter, ...] = ()
    used: str = ""
    cannot: str = ""
    idle: str = ""


@dataclass
class Verified:
    # With doubts, it is only the nearest that there is: its figure may answer another question.
    query: Query | None = None
    # The words that it does not account for.
    doubts: list[str] = field(default_factory=list)


def verify(written: Written, question: Question, is_topic: Callable[[str], bool]) -> Verified:
    """Each word of the message must have a place in the query, and each field a source in the message."""
    said, loose = question.said, words(*(one.text for one in question.loose)) - FILLING
    if words(written.cannot) & (loose or words(*(one.text for one in said)) - FILLING):
        return Verified(doubts=[written.cannot])
    given = written.model_dump(exclude_defaults=True, include=set(Query.model_fields))
    if "topics" in given:
        # A weak model makes a topic of any word that it has no other use for.
        marked = "about" in question.kinds
        given["topics"] = [
            topic for topic in written.topics if (marked and not is_own_wording(topic)) or is_topic(topic)
        ]
    traced, used = sourced(given, question), words(written.used) & loose
    untraced = {name for name, value in given.items() if value != [] and traced.get(name) != value}
    # Each field that code cannot trace needs a word that the model says it has reworded.
    reworded = bool(used) and len(untraced - {"what", "year_to", "filed_to", "granted_to"}) <= len(used)
    try:
        fields = _with_what_code_read(given if reworded else traced, question, reworded=reworded)
        query = _completed(_consistent(fields, question), written, question)
    except ValidationError:
        return Verified(doubts=question.unread)
    changed = untraced or written.drop or not question.query or query.filters != question.query.filters
    held = words(*values_of(query.given)) | (used if reworded and changed else set()) | FILLING
    idle = words(written.idle) | (used if reworded else set())
    doubts = [
        one.text
        for at, one in enumerate(said)
        if one in question.loose and not words(one.text) <= held | (set() if _may_narrow(said, at) else idle)
    ]
    if question.query and not (loose & held or reworded) and all(one.sure for one in said):
        # The model has made nothing of the other words, so code's reading of the rest is the surer one.
        return Verified(question.query, doubts)
    missing = [*lost(said, query, reworded=reworded)]
    return Verified(None if missing else query, list(dict.fromkeys([*missing, *doubts])))


def _with_what_code_read(fields: Fields, question: Question, *, reworded: bool) -> Fields:
    """The filters that code has read replace the model's, but for those that unread words may bear on."""
    read = dict(question.filters)
    for keys in (DATES, {*FILTERS["citations"]}):
        if reworded and fields.keys() & keys:
            read = _without(read, keys)
        elif read.keys() & keys:
            fields = _without(fields, keys)
    elsewhere = words(*values_of(_without(fields, {*read})))
    for one in question.said:
        # The model knows better where a topic ends, and may have made a name part of one.
        longer = one.kind == "topics" and words(one.text) < words(*fields.get("topics", ()))
        if one.kind in VALUES - {"years"} and (longer or not one.sure or words(one.text) <= elsewhere):
            read.pop(one.kind, None)
    paired = [
        name
        for name in ("people", "units")
        if fields.get(name, ())[1:] and name not in fields.get("exclude", ())
    ]
    if paired and reworded:
        read = _without(read, {"compare"})
    elif "compare" in read:
        sides = words(*read["compare"])
        fields = {
            name: value for name, value in fields.items() if not words(*values_of({name: value})) & sides
        }
    elif paired and not question.kinds & {"with", "together"}:
        # Two names are taken together only where some word says so.
        fields = _without(fields, {paired[0]}) | {"compare": fields[paired[0]]}
    return fields | read | {"exclude": [*read.get("exclude", ()), *fields.get("exclude", ())]}


def _consistent(fields: Fields, question: Question) -> Fields:
    """Without what cannot bear on the answer, which small models write all the same."""
    present = [name for name, keys in FILTERS.items() if any(fields.get(key, []) != [] for key in keys)]
    fields = {"measure": "count" if "count" in question.kinds else "list"} | fields
    fields |= {mark: [name for name in present if name in fields.get(mark, ())] for mark in MARKS}
    fields.pop("group_by" if fields.get("compare", ())[1:] else "compare", None)
    asked = " ".join(one.kind for one in question.said if one.kind != "filler")
    if "group_by" in fields and re.search("count (group|who)", asked) and fields.get("what") != "people":
        # How many groups there are is how many have at least one.
        fields |= {} if fields.keys() & {"at_least", "at_most"} else {"at_least": 1}
    if fields["measure"] != "share":
        del fields["share_of"]
    if fields["measure"] != "profile":
        return fields
    whole = (present or "compare" in fields) and {*present} <= {"people", "units"}
    return _without(fields, {"what", "group_by", "order"}) if whole else fields | {"measure": "list"}


def _completed(fields: Fields, written: Written, question: Question) -> Query:
    last, kinds = question.last, question.kinds
    if not (last and (question.follows or (written.follows and not kinds & NOUNS))):
        return Query(**fields)
    # The model must name a measure even where the message leaves the last one as it is.
    reshaped = kinds & {*NOUNS, *MEASURES, *ORDERS, "count"} or (written.used and fields["measure"] != "list")
    changes = {"what": written.what} | fields if reshaped else _without(fields, {"what", "measure"})
    return edited(last.without(written.drop), changes, kinds)


def _may_narrow(said: list[Mention], at: int) -> bool:
    """Whether it stands where English puts a condition, as in "retracted papers" and "papers were funded"."""
    before, after = [one for one in said[:at] if one.kind != "not"], said[at + 1 : at + 2]
    if after and after[0].kind in _RECORDS:
        # At the start it may be a command, and after "most" it is what they are ranked by.
        return said[at].text.endswith("ed") or bool(before and before[-1].kind not in ORDERS)
    last = before[-1].text.lower() if before else ""
    linked = last in ("is", "are", "was", "were", "been", "that", "which") and any(
        one.kind in _RECORDS for one in before
    )
    return linked or (last in ("with", "by", "in", "from", "at") and said[at].text[0].isupper())


def _without(fields: Fields, names: set[str]) -> Fields:
    return {name: value for name, value in fields.items() if name not in names}
