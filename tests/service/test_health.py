import socket
import threading
from pathlib import Path

import boto3
import pytest

from groundling.readers import from_text
from groundling.search.library import Library
from groundling.service import health
from groundling.stores import snapshots
from tests.helpers.proxy import HANG_UP, Proxy
from tests.helpers.requests import plain


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy test machine is not a store that hangs."""
    monkeypatch.setattr(health, "PATIENCE", 30)


def add_a_document(chat):
    chat.service.resources.get(Library).add([from_text("torque.md", "", "Torque is force times distance.")])


def test_real_servers_are_each_reported(start, model, opensearch, mongodb, valkey):
    report = start(model.env | opensearch | mongodb | valkey).health()
    assert report["status"] == "OK"
    assert {name: (store["kind"], store["ok"]) for name, store in report["stores"].items()} == {
        "index": ("OpenSearch", True),
        "records": ("MongoDB", True),
        "cache": ("Redis", True),
    }


def test_stores_that_hang_are_named_and_get_one_thread_each(start, monkeypatch):
    monkeypatch.setattr(health, "PATIENCE", 0.02)
    before = set(threading.enumerate())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        chat = start(
            OPENSEARCH_NODE=f"http://{address}",
            MONGODB_URI=f"mongodb://user:private@{address}",
            REDIS_URL=f"redis://{address}",
            GROUNDLING_ASSISTANT="explain",
        )
        reports = [chat.health() for _ in range(10)]
        assert 0 < sum(thread.name == "_try" for thread in set(threading.enumerate()) - before) <= 3
    for report in reports:
        assert [report["checks"][name] for name in ("index", "records", "cache", "stores")] == [False] * 4
        assert "private" not in str(report)


def test_health_recovers_with_no_further_turn(start, model, opensearch):
    with Proxy(opensearch["OPENSEARCH_NODE"]) as proxy:
        chat = start(model.env | opensearch, OPENSEARCH_NODE=proxy.url)
        proxy.before = lambda request: HANG_UP
        chat(plain("What is torque?", configuration={"type": "docs"}))
        assert chat.health()["statusMessage"].count("cannot be reached") == 1
        proxy.before = lambda request: None
        report = chat.health()
    assert report["status"] == "OK"
    assert "cannot be reached" in report["stores"]["index"]["lastError"]


def test_files_are_tried_once_they_exist(chat):
    assert chat.health()["stores"] == {}
    add_a_document(chat)
    Path("shop.records.sqlite").write_text("not a database, but long enough to be taken for one")
    report = chat.health()
    assert (report["checks"]["index"], report["checks"]["records"]) == (True, False)
    assert "shop.records.sqlite is damaged" in report["statusMessage"]


def test_a_snapshot_is_looked_for(start, model, aws):
    boto3.Session().client("s3").create_bucket(Bucket="notes")
    chat = start(model.env | aws, GROUNDLING_INDEX_URL="s3://notes")
    assert "nothing is published" in chat.health()["stores"]["snapshot"]["problem"]
    add_a_document(author := start(aws))
    snapshots.publish(author.service.settings, "s3://notes")
    assert chat.health()["status"] == "OK"


@pytest.mark.parametrize("allowed", ["support", "*", "explain"])
def test_on_lambda_an_assistant_that_cannot_write_is_named_before_any_turn(start, model, allowed):
    chat = start(model.env, AWS_LAMBDA_FUNCTION_NAME="chat", GROUNDLING_ALLOW_ASSISTANTS=allowed)
    message = chat.health()["statusMessage"]
    assert message.count("MONGODB_URI and GROUNDLING_STATE_KEY") == (allowed != "explain")
