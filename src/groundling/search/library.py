"""The documents of a deployment: adding, finding and removing them. Blocking, and thread-safe."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from groundling.errors import GroundlingError, RequestError, SetupError
from groundling.models.embeddings import ModelUnavailable, embedder
from groundling.models.encoder import LocalModel
from groundling.models.reranking import reranker
from groundling.search.documents import LONGEST_COLLECTION, Document, Unreadable, as_name
from groundling.search.ingest import Ingestion, Progress, Report
from groundling.search.query import WORDING, words_of
from groundling.search.query_vectors import QueryVectors
from groundling.search.retrieve import RERANKED, Found, Hit, rerank, retrieve
from groundling.settings import Settings
from groundling.stores.index import Entry, Filter, Index, Status, Vector, other_model
from groundling.stores.places import open_index
from groundling.text import clean, clip

__all__ = ["Entry", "Found", "Hit", "Library", "NoSuchDocument", "Report"]

_LONGEST_QUERY = 2_000


class NoSuchDocument(GroundlingError):
    pass


class Library:
    def __init__(self, settings: Settings, index: Index | None = None) -> None:
        self.index = index or open_index(settings)
        self.embedder = embedder(settings)
        self._vectors = QueryVectors(settings)
        self._reranker = reranker(settings)
        self._settings = settings
        self._problems: list[str] = []

    def add(
        self,
        documents: Iterable[Document | Unreadable],
        collection: str = "default",
        progress: Progress | None = None,
    ) -> Report:
        """Add or replace. A document that was removed comes back."""
        collection = collection.strip()
        if not 0 < len(collection) <= LONGEST_COLLECTION or not collection.isprintable():
            reason = f"should be a name on one line, of at most {LONGEST_COLLECTION} characters"
            raise RequestError(reason, field="collection")
        return Ingestion(self.index, self.embedder, progress).add(documents, collection)

    def rebuild(self, progress: Progress | None = None) -> Report:
        """Embed the stored passages again, with the model that is set now."""
        return Ingestion(self.index, self.embedder, progress).rebuild()

    def search(
        self,
        query: str,
        *,
        limit: int = 5,
        collections: Sequence[str] | None = None,
        source: str | None = None,
        patience: float | None = None,
    ) -> Found:
        """A local model that takes more than `patience` seconds to load is done without, this time."""
        if limit < 1:
            raise RequestError("should be at least 1", field="limit")
        query = clip(clean(query), _LONGEST_QUERY)
        try:
            found = self._search(query, _filter(collections, source), limit, patience)
        except SetupError as error:
            self._problems = [str(error)]
            raise
        self._problems = found.notes
        return found

    def listing(self, collections: Sequence[str] | None = None, *, removed: bool = False) -> list[Entry]:
        """The documents that searches see, or else the ones that were removed."""
        return [entry for entry in self.index.entries(_filter(collections, None)) if entry.removed == removed]

    def remove(self, source: str, collection: str | None = None) -> list[Entry]:
        """Hide a document in one collection or in all, and return what was hidden."""
        return self._set_removed(source, collection, True)

    def restore(self, source: str, collection: str | None = None) -> list[Entry]:
        return self._set_removed(source, collection, False)

    def problems(self) -> list[str]:
        """What the latest search ran into."""
        return list(self._problems)

    def close(self) -> None:
        self.index.close()
        for model in (self.embedder, self._reranker):
            if model:
                model.close()

    def _search(self, query: str, where: Filter, limit: int, patience: float | None) -> Found:
        status = self.index.status()
        if not status.passages or not words_of(query):
            return Found([], self._settings.relevance)
        vector, notes = self._embed(query, status, patience)
        limit = min(limit, status.passages)
        wanted = max(limit, RERANKED) if self._reranker else limit
        found = replace(retrieve(self.index, self._settings, query, vector, where, wanted), notes=notes)
        if self._reranker and found.hits:
            try:
                _wait_for(self._reranker, patience)
                found = rerank(self._reranker, query, found)
            except ModelUnavailable as error:
                found = replace(found, notes=[*notes, WORDING["not_reranked"].format(reason=error)])
        return replace(found, hits=found.hits[:limit])

    def _embed(self, query: str, status: Status, patience: float | None) -> tuple[Vector | None, list[str]]:
        if self.embedder is None:
            return None, []
        if status.model is None:
            return None, [WORDING["no_vectors"]]
        try:
            _wait_for(self.embedder, patience)
            if self.embedder.name != status.model.name:
                raise other_model(status.model, self.embedder.name)
            vector = self._vectors.embed(self.embedder, query, status.model.dimensions)
        except ModelUnavailable as error:
            return None, [WORDING["keyword_only"].format(reason=error)]
        if len(vector) != status.model.dimensions:
            raise other_model(status.model, f"{self.embedder.name} ({len(vector)} dimensions)")
        partly = WORDING["some_vectors"].format(count=status.without_vectors, total=status.passages)
        return vector, [partly] if status.without_vectors else []

    def _set_removed(self, source: str, collection: str | None, removed: bool) -> list[Entry]:
        where = _filter(None if collection is None else [collection], source)
        entries = self.index.entries(where)
        if not entries:
            raise NoSuchDocument("there is no document with that source: see `groundling docs list`")
        self.index.set_removed(where, removed)
        return [replace(entry, removed=removed) for entry in entries]


def _wait_for(model: object, patience: float | None) -> None:
    if patience is not None and isinstance(model, LocalModel):
        model.wait(patience)


def _filter(collections: Sequence[str] | None, source: str | None) -> Filter:
    names = None if collections is None else tuple(clean(name).strip() for name in collections)
    # As it was given when the document was added, or as the readers then stored it.
    return Filter(names, None if source is None else (clean(source), as_name(source)))
