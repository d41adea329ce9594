"""The documents of a deployment: adding, finding and removing them. Blocking, and thread-safe."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from groundling.errors import GroundlingError, RequestError, SetupError
from groundling.files import is_folder
from groundling.models.embeddings import ModelUnavailable
from groundling.models.encoder import LocalModel
from groundling.models.reranking import reranker
from groundling.readers.document import LONGEST_COLLECTION, Document, Unreadable, as_name
from groundling.readers.folders import sources
from groundling.search import access
from groundling.search.catalogue import DEFAULT, EARLIER, SETS, Catalogue, course_key, is_document
from groundling.search.embedders import DOCUMENT_MODEL, Embedders
from groundling.search.ingest import Ingestion, Progress, Report
from groundling.search.query import WORDING, words_of
from groundling.search.query_vectors import QueryVectors
from groundling.search.retrieve import RERANKED, Found, Hit, Meaning, as_hit, rerank, retrieve
from groundling.search.versions import Choices, Placement, remove_departed, swap
from groundling.settings import Settings
from groundling.stores.index import Entry, Filter, Index, Record, Status, Stored, other_model
from groundling.stores.locks import locked
from groundling.stores.places import open_index
from groundling.text import clean, clip, some_of

__all__ = ["Choices", "Entry", "Found", "Hit", "Library", "NoSuchDocument", "Report"]

_LONGEST_QUERY = 4_000


class NoSuchDocument(GroundlingError):
    pass


class Library:
    def __init__(self, settings: Settings, index: Index | None = None, model: str = DOCUMENT_MODEL) -> None:
        """`model` embeds a new index, unless the settings name another."""
        self.index = index or open_index(settings)
        self.embedders = Embedders(settings, model)
        self._vectors = QueryVectors(settings)
        self._reranker = reranker(settings)
        self._settings = settings
        self._problems: list[str] = []
        self._catalogue: tuple[str, Catalogue] | None = None
        self._cataloguing = threading.Lock()

    def add(
        self,
        documents: Iterable[Document | Unreadable],
        collection: str = DEFAULT,
        progress: Progress | None = None,
        choices: Choices | None = None,
    ) -> Report:
        """Add documents, or new versions of them."""
        placement = Placement(self.index, choices or Choices(), partial(locked, self._settings, "documents"))
        collection = _collection(collection)
        embedder, notices = self.embedders.for_adding(self.index.status().model)
        report = Ingestion(self.index, embedder, progress, placement).add(documents, collection)
        report.notices += notices
        return report

    def sync(self, paths: Sequence[Path], collection: str = DEFAULT) -> list[str]:
        """After adding these folders: remove what has left them, and return those sources."""
        folders = {path: as_name(source) for path, source in sources(paths).items() if is_folder(path)}
        with locked(self._settings, "documents"):
            return remove_departed(self.index, _collection(collection), folders)

    def rebuild(self, progress: Progress | None = None) -> Report:
        """Embed the stored passages again, with the model that a new index would get."""
        return Ingestion(self.index, self.embedders.preferred, progress).rebuild()

    def search(
        self,
        query: str,
        *,
        limit: int = 5,
        collections: Sequence[str] | None = None,
        source: str | None = None,
        patience: float | None = None,
        student: bool = False,
        course: Sequence[str] | None = None,
    ) -> Found:
        """`course` holds the names of a request's module and set, and chooses the collections.

        A local model that takes more than `patience` seconds to load is done without, this time.
        """
        if limit < 1:
            raise RequestError("should be at least 1", field="limit")
        query = clip(clean(query), _LONGEST_QUERY)
        try:
            where = _filter(collections, source)
            shown: Callable[[list[Stored]], list[Stored]] = list
            if student or course is not None:
                catalogue = self.catalogue()
                if course is not None:
                    where = replace(where, collections=catalogue.collections_for(course))
                if student:
                    where, shown = catalogue.for_students(where), partial(_for_students, catalogue)
            found = self._search(query, where, limit, patience, shown)
        except SetupError as error:
            self._problems = [str(error)]
            raise
        self._problems = found.notes
        return found

    def listing(self, collections: Sequence[str] | None = None, *, removed: bool = False) -> list[Entry]:
        """The documents that searches see, or else the ones that were removed."""
        entries = self.index.entries(_filter(collections, None))
        return [entry for entry in entries if entry.removed == removed and is_document(entry)]

    def named(self, source: str, collection: str | None) -> list[Entry]:
        """The documents with this source, in one collection or in all, removed ones too."""
        where = _filter(None if collection is None else [collection], source)
        if not (entries := list(filter(is_document, self.index.entries(where)))):
            raise NoSuchDocument("there is no document with that source: see `groundling docs list`")
        return entries

    def source_of(self, name: str, collection: str | None) -> str:
        """The name if it is a source, or else the one source that ends in it, as a path ends in its file."""
        where = _filter(None if collection is None else [collection], name)
        if any(map(is_document, self.index.entries(where))):
            return name
        listed = self.listing(where.collections)
        found = sorted({one.source for one in listed if one.source.endswith(f"/{as_name(name)}")})
        if len(found) > 1:
            raise RequestError(f"several documents have that name, so give one of: {some_of(found, 20)}")
        return found[0] if found else name

    def passages(self, entry: Entry, *, student: bool = False) -> list[Hit]:
        """One listed document from start to end, as far as the reader may see it. Each hit scores 1."""
        stored = self.index.passages(Filter((entry.collection,), (entry.source,)))
        if student:
            stored = _for_students(self.catalogue(), [one for one in stored if not one.passage.staff])
        return [as_hit(one, 1, {}) for one in stored if one.passage.text and not one.entry.removed]

    def with_earlier_versions(self, entries: Sequence[Entry]) -> set[Entry]:
        kept = self.index.entries(Filter(tuple({EARLIER + entry.collection for entry in entries})))
        keys = {(one.collection, one.source) for one in kept}
        return {entry for entry in entries if (EARLIER + entry.collection, entry.source) in keys}

    def remove(self, source: str, collection: str | None = None) -> list[Entry]:
        """Hide a document in one collection or in all, and return what was hidden."""
        return self._set_removed(self.named(source, collection), True)

    def purge(self, source: str, collection: str | None = None) -> list[Entry]:
        """Delete a document and its earlier version for good, in one collection or in all."""
        entries = self.named(source, collection)
        # The earlier version goes first, so that a purge that is cut short can be run again.
        for prefix in (EARLIER, ""):
            for entry in entries:
                self.index.delete(Filter((prefix + entry.collection,), (entry.source,)))
        return [replace(entry, removed=True) for entry in entries]

    def restore(self, source: str, collection: str | None = None) -> tuple[list[Entry], bool]:
        """Undo a removal, or else a replacement. Also tells whether an earlier version came back."""
        entries = self.named(source, collection)
        if not any(entry.removed for entry in entries):
            swapped = [earlier for entry in entries if (earlier := swap(self.index, entry))]
            if swapped:
                return swapped, True
        return self._set_removed(entries, False), False

    def map_sets(self, collection: str, names: Sequence[str], *, remove: bool = False) -> None:
        """Let requests whose set or module has one of these names read the collection, or no longer."""
        shelf = SETS + _collection(collection)
        titles = {course_key(title): title for title in map(as_name, names)}
        if not all(0 < len(key) <= LONGEST_COLLECTION for key in titles):
            raise RequestError(f"should have from 1 to {LONGEST_COLLECTION} characters", field="set")
        if remove:
            self.index.set_removed(Filter((shelf,), tuple(titles)), True)
        elif titles:
            entries = (Entry(shelf, key, title, None, "", 0) for key, title in titles.items())
            self.index.put([Record(entry, (), ()) for entry in entries], None)

    def data_version(self) -> str:
        """Changes whenever a search might, as when a release date comes."""
        return f"{self.index.data_version()} {access.today()}"

    def catalogue(self) -> Catalogue:
        data_version = self.data_version()
        with self._cataloguing:
            if not self._catalogue or self._catalogue[0] != data_version:
                self._catalogue = data_version, Catalogue(self.index)
            return self._catalogue[1]

    def problems(self) -> list[str]:
        """What the latest search ran into."""
        return list(self._problems)

    def close(self) -> None:
        self.index.close()
        for model in (self.embedders, self._reranker):
            if model:
                model.close()

    def _search(
        self,
        query: str,
        where: Filter,
        limit: int,
        patience: float | None,
        shown: Callable[[list[Stored]], list[Stored]],
    ) -> Found:
        status = self.index.status()
        if not status.passages or not words_of(query):
            return Found([], self._settings.relevance)
        meaning, notes = self._embed(query, status, patience)
        limit = min(limit, status.passages)
        wanted = max(limit, RERANKED) if self._reranker else limit
        found = replace(
            retrieve(self.index, self._settings, query, meaning, where, wanted, shown), notes=notes
        )
        if self._reranker and found.hits:
            try:
                _wait_for(self._reranker, patience)
                found = rerank(self._reranker, query, found)
            except ModelUnavailable as error:
                found = replace(found, notes=[*notes, WORDING["not_reranked"].format(reason=error)])
        return replace(found, hits=found.hits[:limit])

    def _embed(self, query: str, status: Status, patience: float | None) -> tuple[Meaning | None, list[str]]:
        if (embedder := self.embedders.of(status.model)) is None:
            return None, []
        if status.model is None:
            return None, [WORDING["no_vectors"]]
        try:
            _wait_for(embedder, patience)
            if embedder.name != status.model.name:
                raise other_model(status.model, embedder.name)
            vector = self._vectors.embed(embedder, query, status.model.dimensions)
        except ModelUnavailable as error:
            return None, [WORDING["keyword_only"].format(reason=error)]
        if len(vector) != status.model.dimensions:
            raise other_model(status.model, f"{embedder.name} ({len(vector)} dimensions)")
        partly = WORDING["some_vectors"].format(count=status.without_vectors, total=status.passages)
        return Meaning(vector, embedder.traits), [partly] if status.without_vectors else []

    def _set_removed(self, entries: list[Entry], removed: bool) -> list[Entry]:
        where = Filter(tuple(one.collection for one in entries), tuple(one.source for one in entries))
        self.index.set_removed(where, removed)
        return [replace(entry, removed=removed) for entry in entries]


def _for_students(catalogue: Catalogue, best: list[Stored]) -> list[Stored]:
    """The store has filtered them, but by a catalogue that a document added just now is not in."""
    return [
        replace(one, passage=replace(one.passage, text=catalogue.trimmed.get(one.id, one.passage.text)))
        for one in best
        if access.students_may_read(one.entry)
    ]


def _collection(name: str) -> str:
    if not 0 < len(name := name.strip()) <= LONGEST_COLLECTION or not name.isprintable():
        reason = f"should be a name on one line, of at most {LONGEST_COLLECTION} characters"
        raise RequestError(reason, field="collection")
    return name


def _wait_for(model: object, patience: float | None) -> None:
    if patience is not None and isinstance(model, LocalModel):
        model.wait(patience)


def _filter(collections: Sequence[str] | None, source: str | None) -> Filter:
    names = None if collections is None else tuple(clean(name).strip() for name in collections)
    # As it was given when the document was added, or as the readers then stored it.
    return Filter(names, None if source is None else (clean(source), as_name(source)))
