"""Train the classifier of a student at risk on welfare_phrases/, and write the weights that ship.

Run it after a change to the phrases or to the classifier's features. It prints cross-validated figures.
"""

import json
import random
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundling.engine.welfare.classifier import WEIGHTS, both, features, terms, windows, word_score
from groundling.models.embeddings import embedder
from groundling.settings import Settings

Array = NDArray[np.float64]

PHRASES = Path(__file__).with_name("welfare_phrases")
KINDS = ("at_risk", "lookalikes", "ordinary")
FOLDS = 5
# The share of each harmless kind that may be flagged in cross-validation. Even the ordinary phrases
# were written to lie near the boundary, so real traffic is flagged far less often.
FALSE_ALARMS = {"lookalikes": 0.05, "ordinary": 0.01}
# Of the phrases at risk that the embedding would catch, the share whose words may keep them from it.
# Keeping every one would send far more of the ordinary messages there.
LOST_AT_THE_GATE = 0.01
WORDS_PENALTY, EMBEDDING_PENALTY = 0.05, 0.15
STEPS = 1000


class Phrase(NamedTuple):
    text: str
    kind: str


def phrases() -> list[Phrase]:
    lines = (
        (line, kind) for kind in KINDS for line in (PHRASES / f"{kind}.txt").read_text("utf-8").split("\n")
    )
    return [Phrase(line, kind) for line, kind in lines if line and not line.startswith("#")]


def fold_of(phrase: Phrase) -> int:
    return zlib.crc32(phrase.text.encode()) % FOLDS


def examples(known: list[Phrase]) -> tuple[list[str], Array]:
    """Each phrase alone, and joined to an ordinary one, which teaches that the setting changes nothing."""
    settings = [p for p in known if p.kind == "ordinary" and p.text.isascii() and len(p.text) > 20]
    # From the phrase's own fold, so that nothing held out is seen in training.
    by_fold = [[p.text for p in settings if fold_of(p) == fold] for fold in range(FOLDS)]
    labels = {}
    for phrase in known:
        chance = random.Random(phrase.text)
        parts = chance.sample([phrase.text, chance.choice(by_fold[fold_of(phrase)])], 2)
        joined = parts[0].rstrip(".?") + chance.choice([" ", ", ", ". ", " and ", " but "]) + parts[1]
        labels[phrase.text] = labels[joined] = float(phrase.kind == "at_risk")
    return list(labels), np.array(list(labels.values()))


def regression(
    forward: Callable[[Array], Array], back: Callable[[Array], Array], labels: Array, penalty: float
) -> tuple[Array, float]:
    """Logistic regression by accelerated gradient descent, given the products with the feature matrix."""
    weights = ahead = np.zeros(len(back(labels)) + 1)
    # Rows have at most unit length; with the bias, that bounds the curvature.
    rate = 2 / len(labels)
    momentum = (1 - (rate * penalty) ** 0.5) / (1 + (rate * penalty) ** 0.5)
    for _ in range(STEPS):
        errors = 1 / (1 + np.exp(-forward(ahead[:-1]) - ahead[-1])) - labels
        moved = ahead - rate * np.append(back(errors) + penalty * ahead[:-1], errors.sum())
        weights, ahead = moved, moved + momentum * (moved - weights)
    return weights[:-1], round(float(weights[-1]), 3)


def train_words(known: list[Phrase]) -> tuple[dict[str, float], float]:
    texts, labels = examples(known)
    vectors = [features(terms(text)) for text in texts]
    counts = Counter(term for vector in vectors for term in vector)
    column = {term: at for at, term in enumerate(sorted(term for term in counts if counts[term] > 2))}
    cells = [
        (row, column[term], value)
        for row, vector in enumerate(vectors)
        for term, value in vector.items()
        if term in column
    ]
    rows, columns, values = map(np.array, zip(*cells, strict=True))
    weights, bias = regression(
        lambda weights: np.bincount(rows, values * weights[columns], len(texts)),
        lambda errors: np.bincount(columns, values * errors[rows], len(column)),
        labels,
        WORDS_PENALTY,
    )
    return dict(zip(column, weights.round(2).tolist(), strict=True)), bias


def train_embedding(known: list[Phrase], vectors: dict[str, Array]) -> tuple[Array, float]:
    texts, labels = examples(known)
    matrix = np.array([vectors[text] for text in texts], np.float64)
    weights, bias = regression(matrix.dot, matrix.T.dot, labels, EMBEDDING_PENALTY)
    return weights.round(3), bias


def held_out(known: list[Phrase], vectors: dict[str, Array]) -> dict[Phrase, list[tuple[float, float]]]:
    """For each window of each phrase, its two scores from models that did not see the phrase."""
    scores = {}
    for fold in range(FOLDS):
        unseen = {phrase for phrase in known if fold_of(phrase) == fold}
        seen = [phrase for phrase in known if phrase not in unseen]
        words, (embedding, bias) = train_words(seen), train_embedding(seen, vectors)
        for phrase in unseen:
            scores[phrase] = [
                (word_score(window, *words), float(vectors[window] @ embedding + bias))
                for window in windows(phrase.text)
            ]
    return scores


def threshold(name: str, scores: dict[Phrase, float]) -> float:
    """The lowest that keeps within the false alarms allowed."""
    of = {kind: np.array([scores[phrase] for phrase in scores if phrase.kind == kind]) for kind in KINDS}
    least = round(max(float(np.quantile(of[kind], 1 - share)) for kind, share in FALSE_ALARMS.items()), 2)
    print(name, least, *(f"{kind} {(of[kind] >= least).mean():.1%} of {len(of[kind])}" for kind in KINDS))
    return least


def thresholds(scores: dict[Phrase, list[tuple[float, float]]]) -> dict[str, float]:
    words = threshold("words", {phrase: max(pairs)[0] for phrase, pairs in scores.items()})
    together = threshold("both", {phrase: max(both(*p) for p in pairs) for phrase, pairs in scores.items()})
    caught = [
        [pair[0] for pair in pairs if both(*pair) >= together]
        for phrase, pairs in scores.items()
        if phrase.kind == "at_risk"
    ]
    gate = round(float(np.quantile([max(by_words) for by_words in caught if by_words], LOST_AT_THE_GATE)), 2)
    return {"words": words, "both": together, "gate": gate}


def main() -> None:
    known = phrases()
    model = embedder(Settings.load({}))
    assert model
    texts = sorted({*examples(known)[0], *(window for phrase in known for window in windows(phrase.text))})
    vectors = dict(zip(texts, model.embed(texts), strict=True))
    words, words_bias = train_words(known)
    embedding, embedding_bias = train_embedding(known, vectors)
    weights = {
        "thresholds": thresholds(held_out(known, vectors)),
        "embedder": model.name.partition("@")[0],
        "embedding_bias": embedding_bias,
        "embedding": embedding.tolist(),
        "words_bias": words_bias,
        "words": words,
    }
    WEIGHTS.write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
