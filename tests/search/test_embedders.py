"""Which of the two real default models an index gets, when no setting names one."""

from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from groundling.errors import SetupError
from groundling.readers import from_text
from groundling.search.checkup import checks
from groundling.search.library import Library
from groundling.settings import Settings
from tests.helpers.shim import NOWHERE

SMALL, LARGE = "all-MiniLM-L6-v2", "granite-embedding-small-english-r2"
DAMPING = from_text("damping", "Damping", "A damper takes energy out of a spring, so the oscillation decays.")
LIGHT = from_text("light", "Light", "The letter c stands for the speed of light in a vacuum.")


@pytest.fixture
def having(tmp_path):
    """Settings for one data folder, on a machine with no network that has downloaded these models."""

    def having(*models, **env):
        cache = tmp_path / f"cache {len(list(tmp_path.glob('cache *')))}"
        cache.mkdir()
        for model in models:
            repository = Path(model["GROUNDLING_EMBEDDING_MODEL"]).parents[1]
            (cache / repository.name).symlink_to(repository)
        places = {"GROUNDLING_DATA": str(tmp_path / "data"), "HF_HUB_CACHE": str(cache)}
        return Settings.load({"HF_ENDPOINT": NOWHERE, **places, **env})

    return having


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield lambda settings: stack.enter_context(closing(Library(settings)))


def searched_with(library):
    found = library.search("Why does the vibration of a spring with a damper die away?")
    assert (found.notes, [hit.source for hit in found.hits]) == ([], ["damping"])
    assert 0.45 < found.hits[0].scores["similarity"] < 0.85
    return library.index.status().model.name.partition("@")[0]


def test_a_new_index_gets_the_document_model_and_needs_no_other(having, opened, minilm, granite):
    assert opened(having(minilm, granite)).add([DAMPING, LIGHT]).notices == []
    assert searched_with(opened(having(granite))) == LARGE


def test_an_index_keeps_the_small_model_until_it_is_rebuilt(having, opened, minilm, granite):
    opened(having(**minilm)).add([DAMPING])
    settings = having(minilm, granite)
    library, reader = opened(settings), opened(settings)
    assert library.add([LIGHT]).embedded == 1
    assert searched_with(reader) == searched_with(opened(having(minilm))) == SMALL
    assert checks_of(settings).startswith(SMALL)

    assert library.rebuild().embedded == 2
    assert searched_with(reader) == LARGE
    assert checks_of(settings).startswith(LARGE)


def checks_of(settings):
    return {subject: check() for subject, check in checks(settings).items()}["embeddings"]


def test_the_small_model_stands_in_where_only_it_can_be_had(having, opened, minilm):
    library = opened(having(minilm))
    [notice] = library.add([DAMPING, LIGHT]).notices
    assert f"{LARGE} cannot be loaded" in notice
    assert searched_with(library) == SMALL


def test_an_index_never_mixes_the_two(having, opened, minilm, granite):
    opened(having(granite)).add([DAMPING])
    report = opened(having(minilm)).add([LIGHT])
    assert (report.embedded, "keyword search only" in report.notes[0]) == (0, True)
    with pytest.raises(SetupError, match=f"built with the embedding model {LARGE}"):
        opened(having(granite, **minilm)).search("damper")
