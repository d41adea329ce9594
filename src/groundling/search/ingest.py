"""Putting documents in an index, a batch at a time, embedding only what is new."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from groundling.errors import SetupError
from groundling.models.embeddings import Embedder, ModelUnavailable
from groundling.search.documents import LONGEST_SOURCE, Document, Unreadable
from groundling.search.query import WORDING
from groundling.search.split import split
from groundling.search.terms import terms
from groundling.stores.index import Entry, Filter, Index, Model, Passage, Record, Stored, Vector, other_model
from groundling.text import clip, some_of

# Passages. It bounds the memory that a run needs, and the work that a kill loses.
_BATCH = 256
# With a smaller share of its words in common, a document is no new version of the one that it replaces.
_KINSHIP = 0.3


@dataclass
class Report:
    """Documents are counted, but `embedded` counts passages."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    embedded: int = 0
    failures: list[Unreadable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


Progress = Callable[[Report], None]
_Batch = list[tuple[Entry, list[Passage]]]


def text_to_embed(title: str, passage: Passage) -> str:
    return f"{passage.context(title)}\n{passage.text}".strip()


class Ingestion:
    """One run of adding or rebuilding."""

    def __init__(self, index: Index, embedder: Embedder | None, progress: Progress | None) -> None:
        self.report = Report()
        self._index, self._embedder = index, embedder
        self._progress = progress or (lambda _: None)
        self._model = index.status().model
        self._displaced: list[str] = []

    def add(self, documents: Iterable[Document | Unreadable], collection: str) -> Report:
        return self._add(self._batches(documents, collection), collection)

    def add_whole(self, texts: Iterable[tuple[str, str, Passage]], collection: str) -> Report:
        """Each source, with its title, is one passage however long it is."""
        entries = ((_entry(Document(key, title, ()), [one], collection), [one]) for key, title, one in texts)
        return self._add(iter(lambda: list(islice(entries, _BATCH)), []), collection)

    def rebuild(self) -> Report:
        """Where vectors are only missing, as after a rebuild that was killed, the others are kept."""
        if not self._embedder:
            raise SetupError(WORDING["no_model"])
        status = self._index.status()
        if status.passages or status.model:
            # Tried first, so that the old vectors stay if no new ones can be made.
            model = Model(self._embedder.name, len(self._embedder.embed(["width"])[0]))
            if model != status.model or not status.without_vectors:
                self._index.reset_vectors(model)
            self._fill_vectors()
        return self.report

    def _add(self, batches: Iterable[_Batch], collection: str) -> Report:
        with self._model_optional():
            if self._embedder and self._model and self._model.name != self._embedder.name:
                raise other_model(self._model, self._embedder.name)
        for batch in batches:
            self._store(batch, collection)
            self._progress(self.report)
        with self._model_optional():
            self._fill_vectors()
        if self._displaced:
            self.report.notes.append(WORDING["replaced"].format(sources=some_of(self._displaced)))
        return self.report

    def _batches(self, documents: Iterable[Document | Unreadable], collection: str) -> Iterator[_Batch]:
        batch: _Batch = []
        size = 0
        seen: dict[str, str] = {}
        for document in documents:
            if isinstance(document, Unreadable):
                self.report.failures.append(document)
                continue
            passages = split(document)
            entry = _entry(document, passages, collection)
            self.report.notes += [f"{entry.source}: {note}" for note in document.notes]
            if len(entry.source) > LONGEST_SOURCE:
                reason = WORDING["long_source"].format(limit=LONGEST_SOURCE)
                self.report.failures.append(Unreadable(clip(entry.source, 100), reason))
            elif not passages:
                self.report.failures.append(Unreadable(entry.source, WORDING["no_text"]))
            elif entry.source not in seen:
                seen[entry.source] = entry.digest
                batch.append((entry, passages))
                size += len(passages)
            elif seen[entry.source] != entry.digest:
                self.report.failures.append(Unreadable(entry.source, WORDING["twice"]))
            if size >= _BATCH:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _store(self, batch: _Batch, collection: str) -> None:
        known = self._index.entries(Filter(sources=tuple(entry.source for entry, _ in batch)))
        before = {entry.source: entry for entry in known if entry.collection == collection}
        new = [(entry, passages) for entry, passages in batch if entry != before.get(entry.source)]
        if new:
            # An earlier version, or the same file in another collection, may have the vectors already.
            earlier = {entry.source for entry in known} & {entry.source for entry, _ in new}
            old = self._index.passages(Filter(sources=tuple(earlier))) if earlier else []
            self._displaced += _displacing(new, old)
            vectors = {
                text_to_embed(one.entry.title, one.passage): one.vector
                for one in old
                if one.vector is not None
            }
            texts = [[text_to_embed(entry.title, passage) for passage in passages] for entry, passages in new]
            missing = list({text: None for some in texts for text in some if text not in vectors})
            with self._model_optional():
                for start in range(0, len(missing), 2 * _BATCH):
                    vectors |= self._embed(missing[start : start + 2 * _BATCH])
            records = [
                Record(entry, passages, [vectors.get(text) for text in some])
                for (entry, passages), some in zip(new, texts, strict=True)
            ]
            self._index.put(records, self._model if vectors else None)
        changed = sum(entry.source in before and not before[entry.source].removed for entry, _ in new)
        self.report.added += len(new) - changed
        self.report.changed += changed
        self.report.unchanged += len(batch) - len(new)

    def _fill_vectors(self) -> None:
        while self._embedder and (waiting := self._index.without_vectors(_BATCH)):
            texts = {one.id: text_to_embed(one.entry.title, one.passage) for one in waiting}
            vectors = self._embed(list(texts.values()))
            assert self._model
            self._index.set_vectors({passage: vectors[text] for passage, text in texts.items()}, self._model)

    def _embed(self, texts: list[str]) -> dict[str, Vector]:
        if not self._embedder:
            return {}
        vectors = self._embedder.embed(texts)
        self._model = Model(self._embedder.name, vectors.shape[1])
        self.report.embedded += len(texts)
        self._progress(self.report)
        return dict(zip(texts, vectors, strict=True))

    @contextmanager
    def _model_optional(self) -> Iterator[None]:
        """If the model fails here, the rest of the run does without it."""
        try:
            yield
        except ModelUnavailable as error:
            self._embedder = None
            self.report.notes.append(WORDING["stored_without_vectors"].format(reason=str(error).rstrip(".")))


def _displacing(batch: _Batch, old: Sequence[Stored]) -> Iterator[str]:
    """Sources that seem to be another file of the same name."""
    before: dict[tuple[str, str], set[str]] = defaultdict(set)
    for one in old:
        if not one.entry.removed:
            before[one.entry.collection, one.entry.source] |= terms(one.passage.text)
    for entry, passages in batch:
        if earlier := before.get((entry.collection, entry.source)):
            now = terms(" ".join(passage.text for passage in passages))
            if len(now & earlier) < _KINSHIP * min(len(now), len(earlier)):
                yield entry.source


def _entry(document: Document, passages: Sequence[Passage], collection: str) -> Entry:
    content = [document.title, document.url, [(one.text, one.headings, one.page) for one in passages]]
    digest = hashlib.blake2s(digest_size=16)
    for piece in json.JSONEncoder().iterencode(content):
        digest.update(piece.encode())
    return Entry(collection, document.source, document.title, document.url, digest.hexdigest(), len(passages))
