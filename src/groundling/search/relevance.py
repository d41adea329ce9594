"""Whether a passage is about the query at all. A ranking cannot tell: something always comes first."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from groundling.search.query import JOINT, WORDING
from groundling.stores.index import Stored
from groundling.stores.words import holders

# How many of the best passages may vouch for a query.
JUDGED = 10
_SIMILARITY_SHARE = 0.6
# Words alone are weaker evidence.
_WITHOUT_VECTORS = 0.75
# A passage that holds every word has at least this. The model may make nothing of a code or a name.
_EVERY_WORD = 0.5
# Or else, the larger the index, the more one unknown word would outweigh all that matches.
_HEAVIEST_MISS = 5
_SHARE_OF_BEST = 0.6
# The share of the threshold that an index of one passage asks, and the size at which all of it applies.
_SMALLEST_SHARE, _FULL_SIZE = 0.75, 20
_NOT_FRAMING = frozenset(WORDING["not_framing"].split())


def unframed(query: str) -> str:
    """ "The policy on late work" is about late work, though "monetary policy" is about a policy."""
    return re.sub(
        r"(?i)\b(?:the|your|our) (?:policy|policies|rules) (?:on|about|regarding) (?=\w)", "", query
    )


def subject_of(words: Sequence[str]) -> list[str]:
    """Without the words that only frame a question, or are pieces of an identifier: POL is not POL-358."""
    pieces = {piece for word in words for piece in JOINT.split(word) if piece != word}
    return [word for word in words if word not in pieces and not _frames(word)] or list(words)


@lru_cache(maxsize=1024)
def _frames(word: str) -> bool:
    if word.removesuffix("s") in _NOT_FRAMING:
        return False
    return word.isalpha() and bool(holders([word], [WORDING["framing_words"]])[0])


def coverage(
    words: Sequence[str], counts: Sequence[int], total: int, passages: Sequence[Stored]
) -> list[float]:
    """For each passage, the words that it holds against the most telling one that it lacks, from 0 to 1.

    A near miss lacks the one word that matters, as "Laplace" does in notes on the Fourier transform. A long
    question lacks several words even in its answer, but matches many more.
    """
    weights = [math.log(1 + (total + 1) / (count + 0.5)) for count in counts]
    holding = holders(
        words, [f"{one.passage.context(one.entry.title)}\n{one.passage.text}" for one in passages]
    )
    shares = []
    for position in range(len(passages)):
        held = sum(weight for weight, some in zip(weights, holding, strict=True) if position in some)
        lacked = [weight for weight, some in zip(weights, holding, strict=True) if position not in some]
        shares.append(held / (held + min(max(lacked, default=0), _HEAVIEST_MISS)))
    return shares


def relevance(covered: float, similarity: float | None) -> float:
    if similarity is None:
        return covered * _WITHOUT_VECTORS
    mixed = _SIMILARITY_SHARE * max(similarity, 0) + (1 - _SIMILARITY_SHARE) * covered
    return max(mixed, _EVERY_WORD) if covered == 1 else mixed


def eased(threshold: float, passages: int) -> float:
    """A few passages lack most ways of putting a question, and seldom come close to one by chance."""
    grown = math.log(max(passages, 1), _FULL_SIZE)
    return (
        threshold if grown >= 1 else round(threshold * (_SMALLEST_SHARE + (1 - _SMALLEST_SHARE) * grown), 3)
    )


def cutoff(relevances: Sequence[float], threshold: float) -> float:
    """The least that a passage needs. If one of the best reaches the threshold, others need only be close."""
    best = max(relevances[:JUDGED])
    return min(threshold, _SHARE_OF_BEST * best) if best >= threshold else math.inf
