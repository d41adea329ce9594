"""One search: rank by words and by meaning, fuse, drop what is not relevant, and perhaps rerank."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from groundling.models.known import Traits
from groundling.models.reranking import Reranker
from groundling.search import fusion, relevance
from groundling.search.ingest import text_to_embed
from groundling.search.query import weighted_words
from groundling.settings import Settings
from groundling.stores.index import Filter, Index, Passage, Ranking, Stored, Vector

_DEPTH = 100
_FEEDBACK_HITS, _FEEDBACK_WEIGHT = 2, 1.0
_ATTEMPTS = 10
RERANKED = 20


@dataclass(frozen=True)
class Hit:
    source: str
    title: str
    text: str
    page: int | None
    headings: tuple[str, ...]
    url: str | None
    collection: str
    # What the hits are ordered by, from 0 to 1.
    score: float
    # keyword, similarity, fused, rerank and relevance. None where that step did not see the passage.
    scores: dict[str, float | None]


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    # The relevance that the best passage had to reach.
    threshold: float
    # How the search fell short of its usual self.
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Meaning:
    """A query's vector, with the traits of the model that made it."""

    vector: Vector
    traits: Traits

    def similarity(self, passage: Stored) -> float | None:
        if passage.vector is None:
            return None
        return self.traits.similarity(float(passage.vector @ self.vector))


def retrieve(
    index: Index,
    settings: Settings,
    query: str,
    meaning: Meaning | None,
    where: Filter,
    limit: int,
    shown: Callable[[list[Stored]], list[Stored]],
) -> Found:
    """With no `meaning`, by keyword alone. `shown` gives what the reader may see of the best passages."""
    words = weighted_words(query)
    total = index.status().passages
    threshold = relevance.eased(settings.relevance, total)
    for _ in range(_ATTEMPTS):
        keyword, fused = _rank(index, settings, words, meaning, where, max(_DEPTH, limit))
        wanted = list(fused)[: max(limit, relevance.JUDGED)]
        # Fewer means that a document was replaced meanwhile, and its new passages have not been ranked.
        if len(best := index.fetch(wanted)) == len(wanted):
            break
    if not (best := shown(best)):
        return Found([], threshold)
    subject = relevance.subject_of(list(weighted_words(relevance.unframed(query)) or words))
    covered = relevance.coverage(subject, index.frequencies(subject), total, best)
    judged = []
    for stored, share in zip(best, covered, strict=True):
        similarity = meaning.similarity(stored) if meaning else None
        score = relevance.relevance(share, similarity)
        scores = {"keyword": keyword.get(stored.id), "similarity": similarity, "fused": fused[stored.id]}
        judged.append(
            (score, as_hit(stored, fused[stored.id], scores | {"rerank": None, "relevance": score}))
        )
    least = relevance.cutoff([score for score, _ in judged], threshold)
    return Found([hit for score, hit in judged if score >= least][:limit], threshold)


def rerank(reranker: Reranker, query: str, found: Found) -> Found:
    first, rest = found.hits[:RERANKED], found.hits[RERANKED:]
    scores = reranker.scores(query, [text_to_embed(h.title, Passage(h.text, h.headings)) for h in first])
    hits = [
        replace(hit, score=score, scores=hit.scores | {"rerank": score})
        for hit, score in zip(first, scores, strict=True)
    ]
    # The rest keep their order, below every passage that was reranked.
    rest = [replace(hit, score=hit.score * min(scores)) for hit in rest]
    return replace(found, hits=sorted(hits, key=lambda hit: -hit.score) + rest)


def _rank(
    index: Index,
    settings: Settings,
    weights: dict[str, int],
    meaning: Meaning | None,
    where: Filter,
    depth: int,
) -> tuple[Ranking, Ranking]:
    """The keyword ranking and the fused one."""
    words = list(weights)
    keyword = index.keyword(words, where, depth, list(weights.values()))
    if meaning is None:
        return keyword, fusion.by_score(keyword, {})
    vector, share = meaning.vector, meaning.traits.share
    similar = index.nearest(vector, words, where, depth)
    if settings.fusion == "rank":
        return keyword, fusion.by_rank(keyword, similar)
    moved = _moved(index, vector, fusion.by_score(keyword, similar, share))
    return keyword, fusion.by_score(keyword, index.nearest(moved, words, where, depth), share)


def _moved(index: Index, vector: Vector, fused: Ranking) -> Vector:
    """The query's vector, moved toward the best hits so far, which put it in the documents' own terms."""
    best = [one.vector for one in index.fetch(list(fused)[:_FEEDBACK_HITS]) if one.vector is not None]
    if not best:
        return vector
    moved: Vector = vector + _FEEDBACK_WEIGHT * np.mean(best, axis=0)
    return moved / (np.linalg.norm(moved) or 1)


def as_hit(stored: Stored, score: float, scores: dict[str, float | None]) -> Hit:
    entry, passage = stored.entry, stored.passage
    place = (passage.page, passage.headings, entry.url, entry.collection)
    return Hit(entry.source, entry.title, passage.text, *place, score, scores)
