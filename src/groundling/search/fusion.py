"""Making one ranking of two."""

from collections import defaultdict
from collections.abc import Callable

from groundling.stores.index import PassageId, Ranking

# The constant of reciprocal rank fusion, as Cormack, Clarke and Büttcher set it.
_RANK_OFFSET = 60


def by_score(keyword: Ranking, similar: Ranking, share: float = 0.5) -> Ranking:
    """Each list's scores are scaled to 0–1, and the two are averaged. `similar` has this share."""
    return _average(_scaled, (keyword, 1 - share), (similar, share))


def by_rank(keyword: Ranking, similar: Ranking) -> Ranking:
    """Reciprocal rank fusion, scaled so that first place in both lists scores 1."""
    return _average(_reciprocal, (keyword, 1), (similar, 1))


def _average(scale: Callable[[Ranking], Ranking], *weighted: tuple[Ranking, float]) -> Ranking:
    scaled = [(scale(ranking), weight) for ranking, weight in weighted if ranking]
    total = sum(weight for _, weight in scaled)
    fused: dict[PassageId, float] = defaultdict(float)
    for ranking, weight in scaled:
        for passage, score in ranking.items():
            fused[passage] += score * (weight / total)
    return dict(sorted(fused.items(), key=lambda item: -item[1]))


def _scaled(ranking: Ranking) -> Ranking:
    low, high = min(ranking.values()), max(ranking.values())
    return {passage: (score - low) / (high - low) if high > low else 1 for passage, score in ranking.items()}


def _reciprocal(ranking: Ranking) -> Ranking:
    return {passage: (_RANK_OFFSET + 1) / (_RANK_OFFSET + rank) for rank, passage in enumerate(ranking, 1)}
