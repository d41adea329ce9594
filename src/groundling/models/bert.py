"""BERT's and RoBERTa's forward pass in numpy, for a model that is published as safetensors with no ONNX."""

from pathlib import Path
from typing import Any

import numpy as np

from groundling.models.arrays import Floats, Inputs
from groundling.models.availability import ModelUnavailable
from groundling.models.layers import attend, gelu, standardized
from groundling.models.tensors import as_floats, mapped_tensors

_KIND = {"hidden_act": "gelu", "position_embedding_type": "absolute"}
# RoBERTa's classifier has BERT's two layers, under other names.
_RENAMED = {"classifier.dense.": "pooler.dense.", "classifier.out_proj.": "classifier."}


class Bert:
    def __init__(self, weights: Path, config: dict[str, Any]) -> None:
        family = config.get("model_type", "bert")
        if family not in ("bert", "roberta") or any(config.get(key, v) != v for key, v in _KIND.items()):
            raise ModelUnavailable(
                "only BERT, RoBERTa and ModernBERT load from safetensors; use its ONNX export"
            )
        tensors = {
            _own_name(name.removeprefix(f"{family}.")): tensor
            for name, tensor in mapped_tensors(weights).items()
        }
        self._tokens = tensors.pop("embeddings.word_embeddings.weight")
        self._weights = {name: as_floats(tensor) for name, tensor in tensors.items()}
        # RoBERTa counts positions from just past its padding token's number.
        self._first_position: int = config["pad_token_id"] + 1 if family == "roberta" else 0
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config.get("layer_norm_eps", 1e-12)

    def __call__(self, inputs: Inputs) -> Floats:
        """A vector for each token, or the logits of each text if the model has a classifier."""
        ids = inputs["input_ids"]
        state = self._normalize(
            "embeddings",
            as_floats(self._tokens[ids])
            + self._weights["embeddings.position_embeddings.weight"][self._first_position :][: ids.shape[1]]
            + self._weights["embeddings.token_type_embeddings.weight"][inputs["token_type_ids"]],
        )
        padding = np.where(inputs["attention_mask"], 0, -np.inf).astype(np.float32)[:, None, None, :]
        classifies = "classifier.weight" in self._weights
        for number in range(self._layers):
            # A classifier reads only the first token, so the last layer can skip the others.
            wanted = state[:, :1] if classifies and number == self._layers - 1 else state
            state = self._layer(f"encoder.layer.{number}", wanted, state, padding)
        if classifies:
            return self._dense("classifier", np.tanh(self._dense("pooler.dense", state[:, 0])))
        return state

    def _layer(self, name: str, wanted: Floats, state: Floats, padding: Floats) -> Floats:
        query, key, value = (
            self._by_head(self._dense(f"{name}.attention.self.{part}", source))
            for part, source in (("query", wanted), ("key", state), ("value", state))
        )
        attended = attend(query, key, value, padding).swapaxes(1, 2).reshape(wanted.shape)
        attended = self._dense(f"{name}.attention.output.dense", attended)
        state = self._normalize(f"{name}.attention.output", wanted + attended)
        widened = gelu(self._dense(f"{name}.intermediate.dense", state))
        return self._normalize(f"{name}.output", state + self._dense(f"{name}.output.dense", widened))

    def _by_head(self, values: Floats) -> Floats:
        return values.reshape(*values.shape[:2], self._heads, -1).swapaxes(1, 2)

    def _dense(self, name: str, values: Floats) -> Floats:
        # One product for the whole batch is faster than one for each text.
        result: Floats = values.reshape(-1, values.shape[-1]) @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result.reshape(*values.shape[:-1], -1)

    def _normalize(self, name: str, values: Floats) -> Floats:
        values = standardized(values, self._epsilon)
        values *= self._weights[f"{name}.LayerNorm.weight"]
        values += self._weights[f"{name}.LayerNorm.bias"]
        return values


def _own_name(name: str) -> str:
    for theirs, ours in _RENAMED.items():
        name = name.replace(theirs, ours)
    return name
