"""A query is embedded once for each model."""

import hashlib
import json
from collections.abc import Callable

import numpy as np

from groundling.models.embeddings import Embedder
from groundling.models.types import current_usage
from groundling.settings import Settings
from groundling.stores.index import Vector
from groundling.stores.places import open_cache

# An endpoint may change the model behind a name, so a vector is not kept for good.
_SECONDS = 3600


class QueryVectors:
    def __init__(self, settings: Settings) -> None:
        self._cache = open_cache(settings)
        self._endpoint = settings.embedding_url

    def embed(self, embedder: Embedder, query: str, dimensions: int) -> Vector:
        model = f"{embedder.name} {dimensions} {self._endpoint}"
        return self.remembered(model, query, lambda: embedder.embed([query])[0], dimensions)

    def remembered(
        self, model: str, query: str, embed: Callable[[], Vector], dimensions: int | None = None
    ) -> Vector:
        """A vector of other `dimensions` is the caller's to report, and must not outlive the fault."""
        key = f"vector:{hashlib.sha256(json.dumps([model, query]).encode()).hexdigest()}"
        if (kept := self._cache.get(key)) and len(kept) % 4 == 0 and dimensions in (None, len(kept) // 4):
            if usage := current_usage.get():
                usage.cached_vectors += 1
            return np.frombuffer(kept, "<f4")
        vector = embed()
        if dimensions in (None, len(vector)):
            self._cache.put(key, vector.astype("<f4").tobytes(), _SECONDS)
        return vector
