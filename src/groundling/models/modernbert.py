"""ModernBERT's forward pass in numpy. A batch's texts are laid end to end, so padding costs nothing."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundling.models.arrays import Floats, Inputs
from groundling.models.availability import ModelUnavailable
from groundling.models.layers import attend, gelu, standardized
from groundling.models.tensors import as_floats, mapped_tensors

_KIND = {"hidden_activation": "gelu", "attention_bias": False, "mlp_bias": False, "norm_bias": False}


class ModernBert:
    def __init__(self, weights: Path, config: dict[str, Any], first_only: bool) -> None:
        """With `first_only`, the output has only each text's first token."""
        tensors = mapped_tensors(weights)
        if "final_norm.weight" not in tensors or any(config.get(key, v) != v for key, v in _KIND.items()):
            raise ModelUnavailable(
                "this kind of ModernBERT does not load from safetensors; use its ONNX export"
            )
        self._tokens = tensors.pop("embeddings.tok_embeddings.weight")
        self._weights = {name.removesuffix(".weight"): as_floats(tensor) for name, tensor in tensors.items()}
        self._first_only = first_only
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["norm_eps"]
        self._reach: int = config["local_attention"] // 2
        every = config["global_attn_every_n_layers"]
        self._is_global = [number % every == 0 for number in range(config["num_hidden_layers"])]
        self._global_theta = _theta(config, "global_rope_theta", "full_attention")
        self._local_theta = _theta(config, "local_rope_theta", "sliding_attention")

    def __call__(self, inputs: Inputs) -> Floats:
        real = inputs["attention_mask"].astype(bool)
        positions = np.nonzero(real)[1]
        state = self._normalize("embeddings.norm", as_floats(self._tokens[inputs["input_ids"][real]]))
        for number, is_global in enumerate(self._is_global):
            name = f"layers.{number}"
            source = self._normalize(f"{name}.attn_norm", state) if number else state
            attended = self._attention(self._dense(f"{name}.attn.Wqkv", source), positions, is_global)
            if self._first_only and number == len(self._is_global) - 1:
                state, attended, real = state[positions == 0], attended[positions == 0], real[:, :1]
            state += self._dense(f"{name}.attn.Wo", attended)
            widened = self._dense(f"{name}.mlp.Wi", self._normalize(f"{name}.mlp_norm", state))
            values, gate = np.split(widened, 2, axis=1)
            state += self._dense(f"{name}.mlp.Wo", gelu(values) * gate)
        output = np.zeros((*real.shape, state.shape[1]), np.float32)
        output[real] = self._normalize("final_norm", state)
        return output

    def _attention(self, projected: Floats, positions: NDArray[np.intp], is_global: bool) -> Floats:
        heads = projected.reshape(len(projected), 3, self._heads, -1)
        theta = self._global_theta if is_global else self._local_theta
        query, key = _rotated(heads[:, :2], positions, theta).transpose(1, 2, 0, 3)
        value = heads[:, 2].swapaxes(0, 1)
        places = np.arange(positions.max() + 1)
        near = abs(places - places[:, None]) <= self._reach
        window = None if is_global else np.where(near, np.float32(0), np.float32(-np.inf))
        attended = np.empty_like(heads[:, 2])
        for text in np.split(np.arange(len(positions)), np.flatnonzero(positions == 0)[1:]):
            own = slice(text[0], text[-1] + 1)
            mask = None if window is None else window[: len(text), : len(text)]
            attended[own] = attend(query[:, own], key[:, own], value[:, own], mask).swapaxes(0, 1)
        return attended.reshape(len(projected), -1)

    def _dense(self, name: str, values: Floats) -> Floats:
        return values @ self._weights[name].T

    def _normalize(self, name: str, values: Floats) -> Floats:
        return standardized(values, self._epsilon) * self._weights[name]


def _theta(config: dict[str, Any], key: str, layer_type: str) -> float:
    """Since version 5, transformers saves it under the type of layer."""
    return float(config[key] if key in config else config["rope_parameters"][layer_type]["rope_theta"])


def _rotated(heads: Floats, positions: NDArray[np.intp], theta: float) -> Floats:
    """Rotary positions. A head's halves are the parts of complex numbers, which turn with the position.

    The parts come out interleaved, in queries and keys alike, so their products are not changed.
    """
    half = heads.shape[-1] // 2
    turns = np.exp(1j * np.arange(positions.max() + 1)[:, None] * theta ** (-np.arange(half) / half))
    numbers = np.empty((*heads.shape[:-1], half), np.complex64)
    numbers.real, numbers.imag = heads[..., :half], heads[..., half:]
    numbers *= turns.astype(np.complex64)[positions, None, None]
    return numbers.view(np.float32)
