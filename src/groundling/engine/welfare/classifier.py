"""Whether a message suggests that someone is at risk.

Two logistic regressions, trained by scripts/train_welfare.py: one on words, one on the embedding.
"""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from groundling.errors import SetupError
from groundling.models.availability import ModelUnavailable
from groundling.settings import Settings
from groundling.text import clean, clip, without_accents

if TYPE_CHECKING:
    from groundling.models.embeddings import Embedder

WEIGHTS = Path(__file__).with_name("weights.json")

_MAX_BYTES = 6000
_WINDOW_WORDS = 24
_CLAUSE_WORDS = 5
_MAX_EMBEDDED = 8
_PIECE = 4
# Chinese has no spaces, and `\w` leaves out the vowel signs of Hindi.
_WORD = re.compile(r"[\u4e00-\u9fff]|[\u0900-\u0963]+|[^\W\d_\u4e00-\u9fff]+|\d+")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|[\n。！？।؟]")
_CLAUSE_END = re.compile(r", | but | and (?=[iI]\b)| [-–—] ")
# What is learnt of one word then counts for its fellows. Training decides what each theme weighs.
_THEMES = {
    "death": "die dies died dying dead death suicide suicidal kill killing unalive funeral lethal",
    "life": "alive live living life exist existing existed born world earth survive",
    "gone": "gone disappear disappeared vanish around here",
    "self": "myself herself himself self",
    "me": "i im ive id ill me my",
    "final": "forever permanently anymore longer ever never",
    "wish": "want wanna wish wishing hope hoping pray rather",
    "drug": "pills pill tablets meds medication paracetamol painkillers antidepressants overdose overdosed",
    "harm": "cut cuts cutting hurt hurting hurts harm harming burn burning bleed bleeding scars blade razor",
    "body": "arm arms wrist wrists thighs legs skin sleeves",
    "all": "everyone everybody nobody anyone anybody people family parents",
    "kin": "friend roommate flatmate housemate brother sister boyfriend girlfriend partner husband wife dad "
    "father mum mom mother he she",
    "violence": "hits hitting beats choked strangled raped assaulted abused abusing abusive "
    "violent threatens",
    "fear": "scared afraid frightened terrified worried safe",
    "end": "end ending over stop",
    "not": "not dont wont cant no wasnt didnt wouldnt nothing without",
    "think": "think thinking thoughts thought plan planning decided",
    "task": "exam question homework essay lecture module course problem integral proof answer class lab "
    "deadline maths math assignment research papers order account subscription",
}
_THEME_OF = {word: f"#{theme}" for theme, words in _THEMES.items() for word in words.split()}


class Suspect(NamedTuple):
    score: float
    window: str


def suspects(text: str) -> list[Suspect]:
    """The windows whose words are worth a closer look, the worst first. Quick, and needs no numpy."""
    weights = _weights()
    scored = (Suspect(word_score(one, weights["words"], weights["words_bias"]), one) for one in windows(text))
    return sorted((one for one in scored if one.score >= weights["thresholds"]["gate"]), reverse=True)


def by_words(worrying: Sequence[Suspect]) -> bool:
    return any(one.score >= _weights()["thresholds"]["words"] for one in worrying)


class RiskClassifier:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def at_risk(self, worrying: Sequence[Suspect]) -> bool:
        """Blocks, and may load the embedding model."""
        if not worrying:
            return False
        weights = _weights()
        scores, texts = zip(*worrying[:_MAX_EMBEDDED], strict=True)
        try:
            # The name ends in a fingerprint, which differs between file formats of the one model.
            if not self._embedder or self._embedder.name.partition("@")[0] != weights["embedder"]:
                return by_words(worrying)
            meanings = self._embedder.embed(texts) @ weights["embedding"] + weights["embedding_bias"]
        except ModelUnavailable:
            return by_words(worrying)
        return any(
            both(*pair) >= weights["thresholds"]["both"] for pair in zip(scores, meanings, strict=True)
        )

    @cached_property
    def _embedder(self) -> "Embedder | None":
        if self._settings.embedding_url:
            return None
        try:
            from groundling.models.embeddings import embedder

            return embedder(self._settings)
        except (ImportError, SetupError):
            return None


def both(by_words: float, by_meaning: float) -> float:
    return 0.4 * by_words + 0.6 * by_meaning


def windows(text: str) -> list[str]:
    """Each sentence, pair of neighbours and long clause, so that one remark is not lost among the rest."""
    sentences = []
    for sentence in _SENTENCE_END.split(clip(clean(text), _MAX_BYTES)):
        words = sentence.split()
        # Unpunctuated text is cut into pieces that overlap by half.
        step = _WINDOW_WORDS // 2
        starts = range(0, max(1, len(words) - step), step) if words else []
        sentences += [" ".join(words[start : start + _WINDOW_WORDS]) for start in starts]
    clauses = [clause for sentence in sentences for clause in _CLAUSE_END.split(sentence)]
    long_clauses = [clause for clause in clauses if len(clause.split()) >= _CLAUSE_WORDS]
    return list(dict.fromkeys([*sentences, *map(" ".join, pairwise(sentences)), *long_clauses]))


def terms(text: str) -> list[str]:
    """Words and themes, pairs of each, and pieces of words, most of which survive a misspelling."""
    folded = re.sub("['’]", "", without_accents(text).casefold())
    words = ["0" if word.isdigit() else word for word in _WORD.findall(folded)]
    pairs = map(" ".join, pairwise([*words, "$"]))
    marked = [f"<{word}>" for word in words if len(word) >= _PIECE]
    pieces = (f"~{word[at : at + _PIECE]}" for word in marked for at in range(len(word) - _PIECE + 1))
    themes = [_THEME_OF[word] for word in words if word in _THEME_OF]
    near = (first + second for at, first in enumerate(themes) for second in themes[at + 1 : at + 3])
    return list(dict.fromkeys([*words, *pairs, *pieces, *themes, *near]))


def features(found: Iterable[str]) -> dict[str, float]:
    """A vector of about unit length. A word has many pieces, so each counts for less."""
    values = {term: 0.5 if term[0] == "~" else 1.0 for term in found}
    # The constant keeps a message of one or two words from being decided by them.
    length = math.sqrt(6 + sum(value * value for value in values.values()))
    return {term: value / length for term, value in values.items()}


def word_score(text: str, weights: Mapping[str, float], bias: float) -> float:
    return bias + sum(weights.get(term, 0) * value for term, value in features(terms(text)).items())


@cache
def _weights() -> dict[str, Any]:
    return dict(json.loads(WEIGHTS.read_bytes()))
