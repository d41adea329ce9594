"""Whether one sentence follows from another or contradicts it, by a small classifier on this machine."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from groundling.models.availability import ModelUnavailable
from groundling.models.encoder import Encoder, LocalModel, switched
from groundling.settings import Settings

DEFAULT_MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
_MAX_TOKENS = 256


class Inference(NamedTuple):
    """Two chances. What they leave of 1 is the chance of neither."""

    entailment: float
    contradiction: float


class Entailment(LocalModel):
    def check(self, encoder: Encoder) -> None:
        # Each model puts the labels in an order of its own.
        columns = {str(label).lower(): int(n) for n, label in encoder.config.get("id2label", {}).items()}
        if not columns.keys() >= set(Inference._fields):
            raise ModelUnavailable("its labels are not entailment, contradiction and neutral")
        self._columns = [columns[label] for label in Inference._fields]

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """Each pair is a premise and a claim. Raises `ModelUnavailable`."""
        chances = np.empty((len(pairs), len(Inference._fields)))
        for rows, logits, _ in self.encoder.outputs(pairs):
            chances[rows] = np.exp(logits - np.logaddexp.reduce(logits, 1, keepdims=True))[:, self._columns]
        return [Inference(*row) for row in chances.tolist()]


def entailment(settings: Settings) -> Entailment | None:
    """None unless the operator has asked for one."""
    model = switched(settings.entailment, DEFAULT_MODEL)
    return Entailment(model, "GROUNDLING_ENTAILMENT", settings, _MAX_TOKENS) if model else None
