"""Train the classifier of a student at risk on welfare_phrases/, and write the weights that ship.

Run it after a change to the phrases or to the classifier's terms. It prints cross-validated figures.
"""

import json
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import diags
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from groundling.engine.welfare.classifier import WEIGHTS, Classifier, length, terms, windows

PHRASES = Path(__file__).with_name("welfare_phrases")
KINDS = ("at_risk", "lookalikes", "ordinary")
FOLDS = 5
# The share of each harmless kind that may be flagged in cross-validation.
FALSE_ALARMS = {"lookalikes": 0.04, "ordinary": 0.005}
INVERSE_PENALTY = 30
# Weights are kept in whole tenths. Lighter terms are left out, which spares a worker's memory.
LEAST_WEIGHT = 5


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


def examples(known: list[Phrase]) -> dict[str, bool]:
    """Each phrase, and each window of a harmless one. The risk in a phrase may lie in any one window."""
    harmless = {window: False for one in known if one.kind != "at_risk" for window in windows(one.text)}
    return harmless | {one.text: one.kind == "at_risk" for one in known}


def train(known: list[Phrase]) -> dict[str, int]:
    """Terms are first scaled by how well each tells the classes apart (Wang and Manning 2012)."""
    labelled = examples(known)
    found, labels = list(map(terms, labelled)), np.array(list(labelled.values()))
    vectoriser = CountVectorizer(analyzer=list, min_df=3)
    counts = vectoriser.fit_transform(found)
    names = vectoriser.get_feature_names_out()
    risky, harmless = (counts[rows].sum(axis=0).A1 + 1 for rows in (labels, ~labels))
    scale = 1 + abs(np.log(risky / risky.sum() * harmless.sum() / harmless))
    # A word has many pieces, so each counts for less.
    scale *= [0.5 if name.startswith("~") else 1 for name in names]
    features = diags([1 / length(one) for one in found]) @ counts @ diags(scale)
    fitted = LogisticRegression(C=INVERSE_PENALTY, solver="liblinear", tol=1e-6).fit(features, labels)
    weights = zip(names, map(round, 10 * fitted.coef_[0] * scale), strict=True)
    return {name: weight for name, weight in weights if abs(weight) >= LEAST_WEIGHT}


def threshold(known: list[Phrase]) -> float:
    """The lowest that keeps within the false alarms allowed, on phrases that were held out."""
    scores: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for fold in range(FOLDS):
        classifier = Classifier(train([phrase for phrase in known if fold_of(phrase) != fold]), 0)
        for phrase in known:
            if fold_of(phrase) == fold:
                scores[phrase.kind].append(classifier.score(phrase.text))
    least = max(float(np.quantile(scores[kind], 1 - share)) for kind, share in FALSE_ALARMS.items())
    for kind, of_kind in scores.items():
        print(f"{kind}: {np.mean(np.array(of_kind) >= least):.1%} of {len(of_kind)} flagged")
    return round(least, 2)


def main() -> None:
    known = phrases()
    trained = {"threshold": threshold(known), "weights": train(known)}
    WEIGHTS.write_text(json.dumps(trained, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
