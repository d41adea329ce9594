"""The embedded index among real processes: killed, shared, and without leave to write."""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from groundling.readers import from_text
from groundling.search.library import Library
from groundling.settings import Settings
from groundling.stores.index import index_path
from tests.helpers.search_server import SearchServer
from tests.helpers.shim import bare_environment

PRELUDE = """
import os, sys
from pathlib import Path
from groundling.search.library import Library
from groundling.readers import from_text, read_paths
from groundling.settings import Settings
library = Library(Settings.load())
"""
ADD = "library.add(read_paths([Path('corpus.jsonl')]))"
# Stops in the middle of the transaction that replaces the document, with its old passages already deleted.
STALL = """
from groundling.stores import sqlite_index
sqlite_index._list_words = lambda *_: (print('writing', flush=True), sys.stdin.read())
library.add([from_text('first', '', 'A changed note about otters. ' * 2000)])
"""
DOCUMENTS = 400


class Stalling(SearchServer):
    """Stops answering once it has embedded `allowance` texts."""

    def __init__(self):
        super().__init__()
        self.allowance = float("inf")
        self.stalled, self.released = threading.Event(), threading.Event()

    def answer_to(self, call):
        self.allowance -= len(call.body["input"])
        if self.allowance < 0:
            self.allowance = float("inf")
            self.stalled.set()
            self.released.wait(60)
        return super().answer_to(call)


@pytest.fixture
def endpoint():
    with Stalling() as server:
        yield server
        server.released.set()


@pytest.fixture
def env(tmp_path, endpoint):
    lines = (json.dumps({"_id": str(n), "text": f"Note about topic{n}"}) for n in range(DOCUMENTS))
    (tmp_path / "corpus.jsonl").write_text("\n".join(lines))
    return {**bare_environment(tmp_path), "GROUNDLING_DATA": str(tmp_path), **endpoint.embedding_env}


@pytest.fixture
def library(env):
    with closing(Library(Settings.load(env))) as library:
        library.add([from_text("first", "", "A note about badgers.")])
        yield library


@contextmanager
def killed_afterwards(script, env):
    command = [sys.executable, "-c", PRELUDE + script]
    with subprocess.Popen(
        command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def best(library, query):
    hit = library.search(query).hits[0]
    assert hit.scores["similarity"] > 0
    return hit.source


@pytest.mark.slow
def test_searches_go_on_during_ingestion_and_a_second_run_finishes_a_killed_one(library, env, endpoint):
    assert best(library, "badgers") == "first"
    endpoint.allowance = 300
    with killed_afterwards(ADD, env):
        assert endpoint.stalled.wait(60)
        assert (best(library, "badgers"), best(library, "topic7")) == ("first", "7")
    kept = len(library.listing()) - 1
    assert 0 < kept < DOCUMENTS

    with killed_afterwards(f"print({ADD}.embedded)", env) as second:
        assert int(second.stdout.read()) == DOCUMENTS - kept
    assert best(library, "topic399") == "399"


@pytest.mark.slow
def test_a_kill_in_the_middle_of_a_write_leaves_the_old_document(library, env):
    with killed_afterwards(STALL, env) as process:
        assert process.stdout.readline() == "writing\n"
        assert best(library, "badgers") == "first"
    assert (best(library, "badgers"), library.search("otters").hits) == ("first", [])
    assert library.add([from_text("first", "", "Otters.")]).changed == 1


@pytest.mark.slow
def test_a_killed_rebuild_can_be_searched_and_goes_on_where_it_stopped(library, env, endpoint):
    library.add(from_text(str(n), "", f"Note about topic{n}") for n in range(DOCUMENTS))
    env |= {"GROUNDLING_EMBEDDING_MODEL": "another"}
    endpoint.allowance = 300
    with killed_afterwards("library.rebuild()", env):
        assert endpoint.stalled.wait(60)
    with closing(Library(Settings.load(env))) as rebuilt:
        found = rebuilt.search("topic399")
        assert found.hits[0].source == "399"
        assert "docs rebuild" in found.notes[0]
        assert 0 < rebuilt.rebuild().embedded < DOCUMENTS
        assert (best(rebuilt, "topic399"), rebuilt.problems()) == ("399", [])


@pytest.mark.slow
def test_an_index_in_a_read_only_folder_can_be_searched(library, env):
    script = """
library.embedders.preferred.embed(['so that all is imported while it can be'])
if os.getuid() == 0:
    os.setuid(65534)
print(library.search('badgers').hits[0].source)
try:
    library.remove('first')
except Exception as error:
    print(repr(error))
"""
    library.search("so that the file is in use while it is copied")
    library.add([from_text("first", "", "More about badgers.")])
    # Not under tmp_path, which only its owner may enter.
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(index_path(Settings.load(env)), folder))
        copy.chmod(0o444)
        copy.parent.chmod(0o555)
        with killed_afterwards(script, env | {"GROUNDLING_DATA": folder}) as process:
            found, refusal = process.stdout.read().splitlines()
        assert list(copy.parent.iterdir()) == [copy]
    assert found == "first"
    assert refusal.startswith("SetupError")
    assert "read-only" in refusal
