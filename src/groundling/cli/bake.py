"""`groundling bake`: at build time, the work that each cold start would otherwise repeat."""

from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from groundling.errors import SetupError
from groundling.features import provided

if TYPE_CHECKING:
    from groundling.settings import Settings


def bake(
    folder: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="May hold documents/ and collections/NAME/.")
    ],
) -> None:
    """Fill GROUNDLING_BAKED with the search models, the documents' index and the assistants' classifiers."""
    from groundling.settings import Settings
    from groundling.stores.places import records_path

    given = Settings.load()
    if not (baked := given.baked):
        raise SetupError("set GROUNDLING_BAKED to the folder to fill")
    if baked.exists() and (not baked.is_dir() or any(baked.iterdir())):
        raise SetupError(f"GROUNDLING_BAKED: {baked} should be a new or empty folder")
    # The folder is filled as a data folder is. No shared store is touched, and no state key is left in it.
    shared_stores = ("GROUNDLING_INDEX_URL", "OPENSEARCH_NODE", "MONGODB_URI", "REDIS_URL")
    environment = {**given.environment, "HF_HUB_CACHE": str(baked / "models")}
    environment |= {"GROUNDLING_DATA": str(baked), "GROUNDLING_STATE_KEY": "signs nothing"}
    environment |= dict.fromkeys([*shared_stores, "GROUNDLING_BAKED", "GROUNDLING_SECRET_ID"], "")
    settings = Settings.load(environment)

    # The slim image has no search.
    if find_spec("numpy"):
        _fetch_models(settings)
    for step in provided(lambda feature: feature.bake):
        step(settings, folder)
    _prepare_assistants(settings)
    # Adding documents took a lock, which means nothing in a folder that is only read.
    records_path(settings, "locks").unlink(missing_ok=True)
    for path in baked.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o444)


def _fetch_models(settings: "Settings") -> None:
    from groundling.models.embeddings import embedder
    from groundling.models.encoder import LocalModel
    from groundling.models.reranking import reranker
    from groundling.search.embedders import DOCUMENT_MODEL

    # An index may come later, from a snapshot or a server, and may have been built with either default.
    for_documents = None if settings.embedding_model else embedder(settings, default=DOCUMENT_MODEL)
    for model in (embedder(settings), for_documents, reranker(settings)):
        if isinstance(model, LocalModel):
            _ = model.encoder
        if model:
            print(f"Model: {model.name}")


def _prepare_assistants(settings: "Settings") -> None:
    from groundling.assistants.catalogue import Catalogue
    from groundling.resources import Resources

    catalogue, ready = Catalogue(settings.assistants), []
    with closing(Resources(settings)) as resources:
        for name in catalogue.names:
            # One of the operator's own that fails is named below. The slim image lacks some bundled ones.
            with suppress(SetupError):
                for skill, options in catalogue.get(name).skills:
                    skill.Setup(resources, options).warm_up(fully=False)
                ready.append(name)
        if problems := [*catalogue.problems(), *resources.problems()]:
            raise SetupError(problems[0])
    print(f"Assistants: {', '.join(ready)}")
