"""Which papers and patents are about a topic. Each kind has its own index, apart from the documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from groundling.directory.faults import NoTopicSearch
from groundling.directory.subject import Subject
from groundling.files import wording
from groundling.models.embeddings import ModelUnavailable, embedder
from groundling.search import fusion
from groundling.search.ingest import Ingestion, Progress, Report
from groundling.search.query_vectors import QueryVectors
from groundling.settings import Settings
from groundling.stores.index import Filter, Passage, Ranking, Vector
from groundling.stores.places import open_index

WORDING = wording(__file__)
Kind = Literal["papers", "patents"]
KINDS: tuple[Kind, ...] = ("papers", "patents")

# So many of the best by keyword are ordered by meaning too.
DEPTH = 50
# The similarity from which a record that does not match is still worth offering.
_NEAR = 0.4
# Within OpenSearch's limit on the values of one filter.
_MAX_SOURCES = 60_000


@dataclass(frozen=True)
class Text:
    # The record's id, as the store returns it.
    id: str
    title: str
    abstract: str = ""


class Topics:
    """The indexes of imported data."""

    def __init__(self, settings: Settings) -> None:
        self._indexes = {kind: open_index(settings, kind) for kind in KINDS}
        self._embedder = embedder(settings)
        self._vectors = QueryVectors(settings)
        self._problems: list[str] = []

    def put(self, kind: Kind, texts: Iterable[Text], progress: Progress | None = None) -> Report:
        """Add or replace. Unchanged texts cost little. If the model fails, the report's notes say so."""
        whole = ((text.id, text.title, Passage(text.abstract)) for text in texts)
        return Ingestion(self._indexes[kind], self._embedder, progress).add_whole(whole, kind)

    def remove(self, kind: Kind, ids: Sequence[str]) -> None:
        for start in range(0, len(ids), _MAX_SOURCES):
            self._indexes[kind].set_removed(Filter(sources=tuple(ids[start : start + _MAX_SOURCES])), True)

    def matching(self, kind: Kind, subject: Subject) -> list[str]:
        ids = self._indexes[kind].matching(subject.words)
        if not ids and not self._indexes[kind].status().passages:
            raise NoTopicSearch(WORDING["no_own_index"])
        return ids

    def best(self, kind: Kind, subject: Subject, among: Sequence[str], limit: int) -> list[str]:
        index, depth = self._indexes[kind], max(limit, DEPTH)
        scores: Ranking = {}
        for start in range(0, len(among), _MAX_SOURCES):
            part = Filter(sources=tuple(among[start : start + _MAX_SOURCES]))
            scores |= index.keyword(subject.words, part, depth)
        found, vector = index.fetch(list(scores)), self._embed(kind, subject)
        keyword: Ranking = {one.entry.source: scores[one.id] for one in found}
        similar: Ranking = {
            one.entry.source: float(one.vector @ vector)
            for one in found
            if vector is not None and one.vector is not None
        }
        return list(map(str, fusion.by_score(keyword, similar)))[:limit]

    def near(self, kind: Kind, subject: Subject) -> list[str]:
        index = self._indexes[kind]
        if not (self._embedder and index.status().passages) or (vector := self._embed(kind, subject)) is None:
            return []
        nearest = index.nearest(vector, subject.words, Filter(), DEPTH)
        near = [key for key, cosine in nearest.items() if self._embedder.traits.similarity(cosine) >= _NEAR]
        return [one.entry.source for one in index.fetch(near)]

    def problems(self) -> list[str]:
        return list(self._problems)

    def close(self) -> None:
        for part in (*self._indexes.values(), self._embedder):
            if part:
                part.close()

    def _embed(self, kind: Kind, subject: Subject) -> Vector | None:
        if self._embedder and subject.vector is None:
            try:
                model = self._indexes[kind].status().model
                if model is None or model.name != self._embedder.name:
                    raise ModelUnavailable(WORDING["other_model"])
                vector = self._vectors.embed(self._embedder, subject.text, model.dimensions)
                if len(vector) != model.dimensions:
                    raise ModelUnavailable(WORDING["other_model"])
                subject.vector, self._problems = vector, []
            except ModelUnavailable as error:
                self._problems = [WORDING["keyword_only"].format(reason=error)]
        return subject.vector
