"""Which model embeds an index: the one that is set, or else the default that the index was built with."""

from groundling.models.embeddings import SMALL_MODEL, Embedder, ModelUnavailable, embedder
from groundling.search.query import WORDING
from groundling.settings import Settings
from groundling.stores.index import Model

# It finds more than the small model, which is quicker and serves for messages and other short texts.
DOCUMENT_MODEL = "ibm-granite/granite-embedding-small-english-r2"
_SMALL_NAME = f"{SMALL_MODEL.rpartition('/')[2]}@"


class Embedders:
    """Only the model that is used gets loaded."""

    def __init__(self, settings: Settings, default: str = DOCUMENT_MODEL) -> None:
        self.preferred = embedder(settings, default=default)
        # Where the operator has named a model, there is no other.
        self._small = None if settings.embedding_model or default == SMALL_MODEL else embedder(settings)

    def of(self, recorded: Model | None) -> Embedder | None:
        """For an index that records this model."""
        is_small = recorded and recorded.name.startswith(_SMALL_NAME)
        return self._small if self._small and is_small else self.preferred

    def for_adding(self, recorded: Model | None) -> tuple[Embedder | None, list[str]]:
        """With notices. A machine with no network may have only the small model, which beats keywords."""
        if not recorded and (fault := self._small and _fault(self.preferred)) and not _fault(self._small):
            return self._small, [WORDING["small_model"].format(model=SMALL_MODEL, reason=fault)]
        return self.of(recorded), []

    def close(self) -> None:
        for model in filter(None, (self.preferred, self._small)):
            model.close()


def _fault(model: Embedder | None) -> str | None:
    try:
        _ = model and model.name
    except ModelUnavailable as error:
        return str(error)
    return None
