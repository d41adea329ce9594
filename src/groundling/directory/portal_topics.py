"""Topics in the portal's own indexes, with the portal's own embedding model."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from groundling.directory.faults import NoTopicSearch
from groundling.directory.portal_embeddings import PortalEmbedder
from groundling.directory.subject import Subject
from groundling.directory.topics import DEPTH, Kind
from groundling.files import wording
from groundling.models.embeddings import ModelUnavailable
from groundling.search import fusion
from groundling.search.query_vectors import QueryVectors
from groundling.settings import Settings
from groundling.stores.index import Ranking
from groundling.stores.places import with_spans

if TYPE_CHECKING:
    from groundling.stores.index import Vector
    from groundling.stores.portal_index import PortalIndex, Scored

WORDING = wording(__file__)
# The portal's model gives even unrelated texts a high cosine.
_NEAR = 0.65
_SETTINGS = {"papers": "OPENSEARCH_INDEX", "patents": "OPENSEARCH_IP_INDEX"}


class PortalTopics:
    def __init__(self, settings: Settings) -> None:
        self._indexes: dict[Kind, PortalIndex] = {}
        if settings.opensearch_node:
            from groundling.stores import portal_index

            def opened(name: str) -> PortalIndex:
                return with_spans(settings, portal_index.PortalIndex(settings, name), "opensearch", name)

            self._indexes["papers"] = opened(settings.portal_papers_index)
            self._indexes["patents"] = opened(settings.portal_patents_index)
        url = settings.embedding_service_url
        self._embedder = PortalEmbedder(url) if url else None
        self._model, self._vectors = f"portal {url}", QueryVectors(settings)
        self._problems: list[str] = []

    def matching(self, kind: Kind, subject: Subject) -> list[str]:
        if not self._indexes:
            raise NoTopicSearch(WORDING["no_opensearch"])
        from groundling.stores.portal_index import NoSuchIndex

        index = self._indexes[kind]
        try:
            return index.matching(subject.words)
        except NoSuchIndex:
            raise NoTopicSearch(
                WORDING["no_portal_index"].format(name=index.name, setting=_SETTINGS[kind])
            ) from None

    def best(self, kind: Kind, subject: Subject, among: Sequence[str], limit: int) -> list[str]:
        vector = self._embed(subject)
        found = self._indexes[kind].keyword(subject.words, among, max(limit, DEPTH), vector is not None)
        fused = fusion.by_score({one.id: one.score for one in found}, self._similarities(found, vector))
        return list(map(str, fused))[:limit]

    def near(self, kind: Kind, subject: Subject) -> list[str]:
        if (vector := self._embed(subject)) is None:
            return []
        similar = self._similarities(self._indexes[kind].nearest(vector, subject.words, DEPTH), vector)
        return [str(key) for key in sorted(similar, key=lambda key: -similar[key]) if similar[key] >= _NEAR]

    def problems(self) -> list[str]:
        if not self._indexes:
            return [WORDING["no_opensearch"]]
        return list(self._problems) if self._embedder else [WORDING["no_service"]]

    def close(self) -> None:
        for part in (*self._indexes.values(), self._embedder):
            if part:
                part.close()

    def _embed(self, subject: Subject) -> Vector | None:
        if self._embedder and subject.vector is None:
            try:
                embed = partial(self._embedder.embed, subject.text)
                subject.vector = self._vectors.remembered(self._model, subject.text, embed)
                self._problems = []
            except ModelUnavailable as error:
                self._problems = [WORDING["keyword_only"].format(reason=error)]
        return subject.vector

    def _similarities(self, found: Sequence[Scored], vector: Vector | None) -> Ranking:
        vectors = {one.id: one.vector for one in found if one.vector is not None}
        if vector is None:
            return {}
        if found and not vectors:
            self._problems = [WORDING["keyword_only"].format(reason=WORDING["no_vectors"])]
        if widths := {len(one) for one in vectors.values()} - {len(vector)}:
            reason = WORDING["other_width"].format(stored=widths.pop(), asked=len(vector))
            self._problems = [WORDING["keyword_only"].format(reason=reason)]
            return {}
        return {key: float(one @ vector) for key, one in vectors.items()}
