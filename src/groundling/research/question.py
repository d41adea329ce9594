"""What code makes of a message, given the last query of the conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import ValidationError

from groundling.directory.directory import Directory
from groundling.directory.query import FILTERS, MARKS, Query
from groundling.mued.request import Message
from groundling.research import counted
from groundling.research.mentions import Mention, mentions
from groundling.research.reader import NOUNS, VALUES, Fields, Reader, Unfit

_SHAPE = ("what", "measure", "group_by", "order", "limit", "share_of", "at_least", "at_most")
SHOWN, _MORE = 5, 10
_LOOKS_BACK = 12
_LISTED = re.compile(r"^\d+\. \*\*(.+?)\*\*( \(.+\)$)?", re.MULTILINE)
_OWNERS = {"people", "units", "topics"}
_OURS = {"patents", "h_index", "citations", "cited", "heads"}
_OUR_WORDS = re.compile(r"research|publi|expert|inventor|faculty|author", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    said: list[Mention]
    last: Query | None = None
    # Whether it edits the last query.
    follows: bool = False
    # The filters that its names, years and thresholds make, where that is plain.
    filters: Fields = field(default_factory=dict)
    # What the words that were read make, if they fit a known form.
    query: Query | None = None
    # It points at someone or something, and the conversation has nothing to point at.
    unclear: bool = False

    @property
    def unread(self) -> list[str]:
        return [one.text for one in self.said if one.kind == "unread"]

    @property
    def loose(self) -> list[Mention]:
        """What is unread, or only guessed."""
        return [one for one in self.said if one.kind == "unread" or not one.sure]

    @property
    def kinds(self) -> set[str]:
        return {one.kind for one in self.said}

    @property
    def whole(self) -> bool:
        return (self.query is not None or self.unclear) and not self.loose

    @property
    def is_ours(self) -> bool:
        """Whether it is plainly about the directory. A bare surname or subject may as well be a course's."""
        kinds, named = self.kinds, self._names_in_full
        marked = kinds & _OURS or any(
            _OUR_WORDS.search(one.text) for one in self.said if one.value is None and one.kind != "unread"
        )
        if not self.query or len(" ".join(self.unread).split()) > (3 if named and marked else 0):
            return False
        searched = ({"who", "work"} <= kinds or "papers" in kinds) and kinds & {
            *VALUES,
            "by",
            "each",
            "per",
            "count",
            "most",
        }
        return bool(named or marked or searched or ((self.follows or "yes" in kinds) and self.whole))

    @property
    def may_be_ours(self) -> bool:
        named = any(one.kind in ("people", "units") and one.sure for one in self.said)
        return bool(
            self.kinds & _OURS
            or self._names_in_full
            or (named and (self.whole or self.kinds & {"papers", "who"}))
        )

    @property
    def _names_in_full(self) -> bool:
        return any(one.kind == "people" and one.sure and " " in one.text for one in self.said)


def read(messages: Sequence[Message], directory: Directory, institution: Sequence[str] = ()) -> Question:
    """A turn that was refused has no query, and so is passed over."""
    said = mentions(messages[-1].content, directory, institution) if messages else []
    earlier = messages[-_LOOKS_BACK - 1 : -1][::-1]
    replies = [one.content for one in earlier if one.role == "ASSISTANT"]
    if replies and {one.kind for one in said} - {"filler"} == {"yes"}:
        return Question(said, query=counted.read(replies[0], counted.OFFERED))
    for reply in replies:
        if last := counted.read(reply):
            listed = [re.sub(r"\\(.)", r"\1", "".join(item)) for item in _LISTED.findall(reply)]
            return _read([_pointed(one, said, listed, directory) for one in said], last, bool(listed))
    last = None
    # A client may have kept the questions alone.
    for message in [one for one in earlier if one.role == "USER"][:2][::-1]:
        before = _read(mentions(message.content, directory, institution), last, listed=False)
        last = before.query if before.whole and before.query else last
    return _read(said, last, listed=False)


def _read(said: list[Mention], last: Query | None, listed: bool) -> Question:
    kinds = {one.kind for one in said}
    if last and {"him", "compare"} <= kinds:
        said = [*(Mention("people", name, name) for name in last.people), *said]
    follows = last is not None and _follows(said, listed)
    question = Question(said, last, follows)
    nameless = "compare" in kinds and kinds <= {"compare", "filler", "number", "who", "group"}
    if nameless or ("him" in kinds and "people" not in kinds and not (last and last.people)):
        return replace(question, unclear=True)
    if last and kinds - {"filler"} == {"further"}:
        return replace(question, query=last.but(limit=(last.limit or SHOWN) + _MORE))
    reader = Reader(said, last.what.replace("people", "who") if last and follows else "")
    try:
        question = replace(question, filters=reader.filters())
        fields = {name: value for name, value in reader.fields().items() if value is not None}
        # "How many of those", after the top five, is about those five, which no filter expresses.
        if not fields or (
            "them" in kinds
            and (not last or last.limit or (last.what == "people" != fields.get("what", last.what)))
        ):
            return question
        return replace(question, query=edited(last, fields, kinds) if last and follows else Query(**fields))
    except (Unfit, ValidationError):
        return question


def _follows(said: list[Mention], listed: bool) -> bool:
    kinds = [one.kind for one in said if one.kind not in ("filler", "verb", "unread")]
    nouns = [
        kind
        for at, kind in enumerate(kinds)
        if kind in NOUNS and kinds[at - 1 : at] not in (["by"], ["each"], ["per"])
    ]
    owners = _OWNERS.intersection(kinds)
    if kinds[:1] in (["and"], ["only"]) or {"him", "them", "further"}.intersection(kinds):
        # "And who heads Physics?" is a question of its own.
        return not (nouns and owners)
    if kinds in (["count", "papers"], ["count", "patents"], ["count", "citations"]):
        # It asks for another figure of the same owner, unless it says "we", "in total" or the like.
        return len(said) == len(kinds)
    if owners:
        return {*kinds} <= {*VALUES, "by", "about", "not"} and (listed or said[0].kind not in VALUES)
    return bool(kinds) and not nouns and ({*kinds} <= {*VALUES, "not"} or kinds[0] in ("by", "per"))


def edited(last: Query, changes: Fields, kinds: set[str]) -> Query:
    """What is said anew replaces the filter of its kind, and the rest stays."""
    changed = [name for name, fields in FILTERS.items() if changes.keys() & {*fields}]
    if "him" in kinds and changes.keys() & {"what", "measure"}:
        last = Query(people=last.people)
    elif changes.get("measure") == "profile":
        last = last.only([])
    if "compare" in changes or (
        {"people", "units"} & {*changed} and (last.measure == "profile" or last.compare or "and" in kinds)
    ):
        last = last.without(["people", "units"]).but(compare=None)
    kept = last.without(name for name in changed if name not in last.share_of).given
    if "what" in changes:
        # A new shape replaces the old one, but for the measure where it only says how to group.
        stays = (
            ["measure", "share_of"]
            if "group_by" in changes
            and not kinds & {"papers", "patents"}
            and last.measure != "profile"
            and changes["what"] == last.what
            else []
        )
        kept = {name: value for name, value in kept.items() if name not in _SHAPE or name in stays}
    marks = {mark: [*kept.get(mark, ()), *changes.get(mark, ())] for mark in MARKS}
    query = Query(**kept | changes | marks)
    narrowed = {*query.filters} - {"people", "units"} or query.group_by or query.order
    return query.but(measure="list") if query.measure == "profile" and narrowed else query


def _pointed(one: Mention, said: list[Mention], listed: list[str], directory: Directory) -> Mention:
    """ "The second one", and part of a name, are read against the list in the last reply."""
    if one.kind == "ordinal":
        fitting = listed[one.value - 1 : one.value]
    else:
        fitting = [
            name for name in listed if one.kind in ("people", "units") and one.text.lower() in name.lower()
        ]
    if len(fitting) != 1:
        return one
    if person := directory.find_person(fitting[0]).one:
        chosen = one.kind != "units" or any(other.text.lower() == "the one" for other in said)
        return Mention("people", one.text, directory.name_of(person)) if chosen else one
    return Mention("units", one.text, fitting[0]) if directory.find_unit(fitting[0]).whole else one
