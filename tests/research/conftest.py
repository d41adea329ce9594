import shutil
from contextlib import closing

import pytest

from groundling.directory.directory import Directory
from groundling.research.demo import load as university
from groundling.settings import Settings
from tests.helpers.shim import OFFLINE


@pytest.fixture(scope="session")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fernhollow")
    university.load(Settings.load({"GROUNDLING_DATA": str(folder), **OFFLINE}), if_empty=False)
    return folder


@pytest.fixture(scope="module")
def directory(loaded):
    with closing(Directory(Settings.load({"GROUNDLING_DATA": str(loaded), **OFFLINE}))) as directory:
        yield directory


@pytest.fixture
def demo(loaded, tmp_path):
    """The settings for the research assistant on its own copy of the fictional university."""
    folder = shutil.copytree(loaded, tmp_path / "data")
    return {"GROUNDLING_DATA": str(folder), "GROUNDLING_ASSISTANT": "research"}


@pytest.fixture
def guide(start, demo):
    return start(demo)
