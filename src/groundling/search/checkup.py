"""Trying the index and the search models, for `groundling doctor`."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import closing

from groundling.errors import SetupError
from groundling.models.reranking import reranker
from groundling.search.access import students_may_read
from groundling.search.catalogue import DEFAULT, Catalogue
from groundling.search.embedders import Embedders
from groundling.search.query import WORDING
from groundling.settings import Settings
from groundling.stores.index import Status, other_model
from groundling.stores.places import open_index
from groundling.text import counted, some_of

# The kinds of file of which format 1 may hold hidden text that cannot be told from the rest.
_MAY_HIDE = (".tex", ".latex", ".ipynb", ".qmd", ".rmd", ".html", ".htm")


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
    }


def who_reads(settings: Settings) -> Iterator[tuple[bool, str, str]]:
    """For each collection: whether all is well, the subject, and who reads it."""
    with closing(open_index(settings)) as index:
        catalogue = Catalogue(index)
    for collection in catalogue.collections:
        entries = [entry for entry in catalogue.documents if entry.collection == collection]
        withheld = [entry.source for entry in entries if not students_may_read(entry)]
        sets = catalogue.sets.get(collection, [])
        names = " or ".join(f"'{name}'" for name in (collection, *sets))
        who = WORDING["read_by_all" if collection == DEFAULT else "read_by_course"].format(names=names)
        detail = f"{counted(len(entries), 'document')}, {who}" + f"; staff only: {some_of(withheld)}" * bool(
            withheld
        )
        settled = bool(sets) or collection == DEFAULT
        advice = "" if settled else WORDING["map_sets"].format(collection=shlex.quote(collection))
        yield settled, f"collection {collection}", detail + advice
    old = [
        one.source
        for one in catalogue.documents
        if one.origin is None and one.source.lower().endswith(_MAY_HIDE)
    ]
    if old:
        yield (
            False,
            "hidden text",
            WORDING["format_1"].format(count=counted(len(old), "document"), sources=some_of(old)),
        )


def _embeddings(settings: Settings, status: Status) -> str:
    if not (model := Embedders(settings).of(status.model)):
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
