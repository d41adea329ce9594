"""Questions about the documents themselves: which there are, what one says, and what a part of one says."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from groundling.documents.labels import Label, labels_in, part_of, without_labels, words_in
from groundling.documents.shelf import MOST_NAMED, Shelf, labels_of
from groundling.files import wording
from groundling.markdown import as_markdown
from groundling.search.library import Entry, Hit
from groundling.search.query import STOP_WORDS
from groundling.text import as_data, clip, counted, paragraphs

WORDING = wording(__file__)
_WORDS = {name: frozenset(words.split()) for name, words in WORDING["words"].items()}
_MAX_LISTED, _LONGEST_NAME, _SAMPLE = 30, 120, 200


class Request(BaseModel):
    kind: Literal["search", "list", "read"]
    query: str = ""
    other_query: str = ""
    document: str = ""
    part: str = ""


@dataclass(frozen=True)
class Opened:
    """Passages in the order of their document, or else a reply that needs no draft."""

    passages: Sequence[Hit] = ()
    is_whole_document: bool = False
    reply: str = ""
    # Whether the reply only says that what was named is not there.
    is_missing: bool = False


def read_in_code(message: str, shelf: Shelf) -> Request | None:
    """Where the message plainly asks for the list, for a document, or for a numbered part of one."""
    if shelf.only and not shelf.documents:
        return Request(kind="list")
    said, labels = set(words_in(message)), labels_in(message)
    words = said - STOP_WORDS
    may_list = words <= _WORDS["documents"] | _WORDS["asks_for_list"] | _WORDS["listing"]
    if may_list and words & _WORDS["documents"] and said & _WORDS["asks_for_list"]:
        return Request(kind="list")
    rest = words - _WORDS["asks_for_summary"] - _WORDS["reading"] - {word for one in labels for word in one}
    has_question = any(label.is_question for label in labels)
    is_numbered = bool(labels and (shelf.only or shelf.labelled(message)))
    if is_numbered:
        is_plain = has_question or not rest
    elif not (has_question or asks_for_summary(message)):
        is_plain = False
    elif rest:
        is_plain = bool(shelf.titled(" ".join(rest)))
    else:
        is_plain = len(labels) > has_question or len(shelf.documents) == 1
    return Request(kind="read", document=" ".join([*map(str, labels), *sorted(rest)])) if is_plain else None


def asks_for_summary(message: str) -> bool:
    return not _WORDS["asks_for_summary"].isdisjoint(words_in(message))


def opened(request: Request, shelf: Shelf, search: Callable[[str], list[Hit]]) -> Opened:
    if request.kind == "list":
        return Opened(reply=listing(shelf))
    name = f"{request.document} {request.part}"
    labels = sorted(labels_in(name), key=lambda label: label.is_question)
    entries = shelf.labelled(name) or shelf.titled(without_labels(request.document, labels))
    if not entries and len(shelf.documents) == 1 and (labels or not request.document or shelf.only):
        entries = shelf.documents
    is_named = bool(entries)
    if not is_named and labels:
        # One file may hold all the lectures, each under its heading.
        found = {(hit.collection, hit.source) for hit in search(name)}
        entries = [one for one in shelf.documents if (one.collection, one.source) in found]
    in_names = [label for entry in entries for label in labels_of(entry)] if is_named else []
    parts = [label for label in labels if not label.among(in_names)]
    passages = [one for entry in entries[:MOST_NAMED] for one in _narrowed(shelf.passages(entry), parts)]
    if passages:
        return Opened(passages, is_whole_document=all(not label.is_question for label in parts))
    series = [label for entry in shelf.documents for label in labels_of(entry)]
    if absent := [one for one in labels if any(map(one.is_like, series)) and not one.among(series)]:
        reply = paragraphs(WORDING["no_such"].format(name=absent[0]), listing(shelf))
        return Opened(reply=reply, is_missing=True)
    if is_named and any(label.is_question for label in parts):
        reply = WORDING["no_part"].format(part=", ".join(map(str, parts)), title=_title(entries[0]))
        return Opened(reply=reply, is_missing=True)
    # What looked like a part may be a subject, such as "type 2", which a search will find.
    return Opened()


def listing(shelf: Shelf) -> str:
    if not (entries := shelf.documents):
        return str(WORDING["no_such_source" if shelf.only else "none_to_read"])
    lines = [f"- {_title(one)}" for one in entries[:_MAX_LISTED]]
    more = len(entries) - len(lines)
    return paragraphs(
        WORDING["listing"].format(documents=counted(len(entries), "document")),
        "\n".join(lines),
        WORDING["and_more"].format(count=more) if more else "",
    )


def described(shelf: Shelf) -> str:
    """For the model that reads the message: the documents' names, and a sample of their language."""
    entries = shelf.documents[:_MAX_LISTED]
    names = "\n".join(clip(f"{one.source}: {one.title}", _LONGEST_NAME) for one in entries)
    sample = shelf.passages(min(entries, key=lambda one: one.passages))[:1] if entries else []
    return paragraphs(as_data("documents", names), *(as_data("sample", one.text[:_SAMPLE]) for one in sample))


def spread(passages: Sequence[Hit], most: int) -> list[Hit]:
    """So many from start to end, by preference those that open a section."""
    openings = [one for n, one in enumerate(passages) if not n or one.headings != passages[n - 1].headings]
    some = openings if len(openings) >= most else passages
    return [some[n * len(some) // most] for n in range(most)] if len(some) > most else list(some)


def _narrowed(passages: list[Hit], parts: Sequence[Label]) -> list[Hit]:
    for label in parts:
        passages = part_of(passages, label)
    return passages


def _title(entry: Entry) -> str:
    title, source = (as_markdown(clip(one, _LONGEST_NAME)) for one in (entry.title, entry.source))
    return f"*{title}* ({source})" if title and title != source else f"*{source}*"
