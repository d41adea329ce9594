"""Texts as vectors: from a model on this machine, or from an OpenAI-compatible endpoint."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, Protocol

import numpy as np

from groundling.errors import SetupError
from groundling.models.arrays import Floats
from groundling.models.availability import ModelUnavailable
from groundling.models.encoder import Encoder, LocalModel
from groundling.models.known import Traits
from groundling.models.remote import Refused, Remote, in_order
from groundling.settings import Settings

__all__ = ["Embedder", "ModelUnavailable", "embedder"]

SMALL_MODEL = "Xenova/all-MiniLM-L6-v2"

_SETTING = "GROUNDLING_EMBEDDING_MODEL"
# The most that text-embeddings-inference takes by default.
_BATCH = 32
QUERY_SECONDS, BATCH_SECONDS = 5, 60
# Within the 8,192 tokens of hosted models, which refuse more.
_MAX_CHARACTERS = 8000


class Embedder(Protocol):
    """Nothing is loaded before first use, so both `name` and `embed` may raise `ModelUnavailable`."""

    @property
    def name(self) -> str:
        """Equal for two embedders only if their vectors can be compared."""

    @property
    def traits(self) -> Traits: ...

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row of unit length for each text."""

    def problems(self) -> list[str]: ...

    def close(self) -> None: ...


def embedder(
    settings: Settings, max_tokens: int | None = None, *, default: str = SMALL_MODEL
) -> Embedder | None:
    """None where the operator wants search by keyword only."""
    model = settings.embedding_model
    if model and model.lower() == "none":
        return None
    if not settings.embedding_url:
        return LocalEmbedder(model or default, _SETTING, settings, max_tokens)
    if not model:
        raise SetupError(f"GROUNDLING_EMBEDDING_URL needs {_SETTING}, the model's name at that endpoint")
    return RemoteEmbedder(model, settings.embedding_url, settings.embedding_api_key)


class LocalEmbedder(LocalModel):
    @cached_property
    def name(self) -> str:
        # Both parts come from the files, so a copy in a folder of any name is the same model.
        saved_as = str(self.encoder.config.get("_name_or_path") or "local").rstrip("/").rpartition("/")[2]
        return f"{self.traits.label or saved_as}@{self.encoder.fingerprint}"

    @property
    def traits(self) -> Traits:
        return self.encoder.traits

    def check(self, encoder: Encoder) -> None:
        _, output, _ = next(encoder.outputs([""]))
        if output.ndim != 3:
            raise ModelUnavailable("it is not an embedding model")
        self._width = output.shape[2]

    def embed(self, texts: Sequence[str]) -> Floats:
        encoder = self.encoder
        vectors = np.empty((len(texts), self._width), np.float32)
        for rows, tokens, mask in encoder.outputs(texts):
            # The sum points the same way as the mean.
            vectors[rows] = _unit(tokens[:, 0] if encoder.pools_first else (mask[:, None] @ tokens)[:, 0])
        return vectors


class RemoteEmbedder:
    def __init__(self, model: str, url: str, key: str | None) -> None:
        self.name, self.traits = model, Traits()
        self._remote = Remote(url, "/embeddings", key, "GROUNDLING_EMBEDDING", _SETTING)

    def embed(self, texts: Sequence[str]) -> Floats:
        batches = [self._batch(texts[start : start + _BATCH]) for start in range(0, len(texts), _BATCH)]
        return np.concatenate(batches) if batches else np.empty((0, 0), np.float32)

    def problems(self) -> list[str]:
        return self._remote.problems()

    def close(self) -> None:
        self._remote.close()

    def _batch(self, texts: Sequence[str]) -> Floats:
        # Strings, since local servers refuse token arrays; and never an empty one, which OpenAI refuses.
        body = {"model": self.name, "input": [text[:_MAX_CHARACTERS] or " " for text in texts]}
        seconds = QUERY_SECONDS if len(texts) == 1 else BATCH_SECONDS
        try:
            return self._remote.ask(body, partial(_vectors, len(texts)), seconds)
        except Refused as refused:
            raise self._remote.refusal(refused) from None


def _vectors(count: int, answer: Any) -> Floats:
    vectors = np.array([item["embedding"] for item in in_order(answer["data"], count)], np.float32)
    if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
        raise ValueError("not one vector for each text")
    return _unit(vectors)


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return unit
