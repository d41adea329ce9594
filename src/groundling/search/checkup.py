"""Trying the index and the search models, for `groundling doctor`."""

from collections.abc import Callable
from contextlib import closing

from groundling.errors import SetupError
from groundling.models.embeddings import embedder
from groundling.models.entailment import entailment
from groundling.models.reranking import reranker
from groundling.search.query import WORDING
from groundling.settings import Settings
from groundling.stores.index import Status, other_model
from groundling.stores.places import open_index


def checks(settings: Settings) -> dict[str, Callable[[], str]]:
    """By subject, in order. Each says what it found, or raises a `GroundlingError` that says what to mend."""
    status = Status()

    def documents() -> str:
        nonlocal status
        with closing(open_index(settings)) as index:
            status = index.status()
        return str(WORDING["index_holds"].format(count=status.passages))

    return {
        "documents": documents,
        "embeddings": lambda: _embeddings(settings, status),
        "reranker": lambda: _reranker(settings),
    } | ({"entailment": lambda: _entailment(settings)} if settings.entailment else {})


def _embeddings(settings: Settings, status: Status) -> str:
    if not (model := embedder(settings)):
        return str(WORDING["embeddings_off"])
    with closing(model):
        width = len(model.embed(["check"])[0])
        if status.model and (status.model.name, status.model.dimensions) != (model.name, width):
            raise other_model(status.model, f"{model.name} ({width} dimensions)")
        if status.without_vectors:
            raise SetupError(
                WORDING["some_vectors"].format(count=status.without_vectors, total=status.passages)
            )
        return model.name


def _reranker(settings: Settings) -> str:
    if not (model := reranker(settings)):
        return str(WORDING["reranker_off"])
    with closing(model):
        model.scores("check", ["check"])
        return model.name


def _entailment(settings: Settings) -> str:
    if not (model := entailment(settings)):
        return "off"
    with closing(model):
        model.infer([("check", "check")])
        return model.name
