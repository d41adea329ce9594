"""Data as the first release stored it, opened through documented names alone. See README.md."""

import json
import shutil
from pathlib import Path

import httpx
import pytest

from tests.helpers.requests import content, plain, user

HERE = Path(__file__).parent
STORED = HERE / "stored"


@pytest.fixture
def env(tmp_path):
    shutil.unpack_archive(STORED / "data.zip", tmp_path / "data")
    return {
        "GROUNDLING_DATA": str(tmp_path / "data"),
        "GROUNDLING_ASSISTANTS": str(HERE / "assistants"),
        "GROUNDLING_STATE_KEY": "a fixed key for the released fixtures",
    }


@pytest.fixture(params=["sqlite", "servers"])
def stores(request, env, tmp_path):
    """The same records and documents, in the data folder or on MongoDB and OpenSearch."""
    if request.param == "servers":
        env |= request.getfixturevalue("mongodb") | request.getfixturevalue("opensearch")
        for path in (tmp_path / "data").glob("*.sqlite"):
            path.unlink()
        load_mongodb(env["MONGODB_URI"])
        load_opensearch(env["OPENSEARCH_NODE"], env["OPENSEARCH_INDEX_PREFIX"])


@pytest.fixture
def command(run, env):
    def command(*arguments):
        done = run(*arguments, env=env)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout

    return command


def load_mongodb(uri):
    from bson import json_util
    from pymongo import IndexModel, MongoClient

    with MongoClient(uri) as client:
        for name, dump in json_util.loads((STORED / "mongodb.json").read_text()).items():
            collection = client.get_default_database()[name]
            collection.create_indexes([IndexModel(dict(keys)) for keys in dump["indexes"]])
            if dump["documents"]:
                collection.insert_many(dump["documents"])


def load_opensearch(node, prefix):
    with httpx.Client(base_url=node, trust_env=False, timeout=60) as http:
        for suffix, dump in json.loads((STORED / "opensearch.json").read_text()).items():
            http.put(f"/{prefix}{suffix}", json=dump["index"]).raise_for_status()
            for id, row in dump["rows"].items():
                lines = f"{json.dumps({'index': {'_id': id}})}\n{json.dumps(row)}\n"
                headers = {"content-type": "application/x-ndjson"}
                sent = http.post(f"/{prefix}{suffix}/_bulk", content=lines, headers=headers)
                assert not sent.json()["errors"]
            http.post(f"/{prefix}{suffix}/_refresh").raise_for_status()


def asking(assistant, text, **who):
    return plain(text, configuration={"type": assistant}, user=who)


def session(env, name, text):
    """The next request of a stored conversation."""
    request = json.loads(Path(env["GROUNDLING_DATA"], "sessions", f"{name}.json").read_text())["request"]
    return request | {"messages": [*request["messages"], user(text)]}


def test_the_index_keeps_its_collections_and_what_was_removed(stores, command, start, env):
    [hit] = command("docs", "search", "guild chartered", "--collection", "history", "--json")["hits"]
    assert (hit["source"], hit["title"]) == ("history/guilds.md", "Guilds")
    assert "chartered in 1412 by Jiří Novák" in hit["text"]

    chat = start(env)
    assert "08:30" in content(chat(asking("docs", "When does the library open?")))
    parking = asking("docs", "How much does a parking permit cost?")
    assert "140" not in content(chat(parking))
    command("docs", "restore", "notes/parking.md")
    assert "140 crowns" in content(start(env)(parking))


def test_an_assistant_file_reads_its_own_collection(stores, start, env):
    chat = start(env)
    response = chat(asking("physics", "What does the period of a pendulum grow with?"))
    assert "square root of its length" in content(response)
    assert response["metadata"]["sources"][0]["source"] == "physics/pendulums.md"
    assert "1412" not in content(chat(asking("physics", "When was the weavers' guild chartered?")))
    solutions = asking("physics", "How much energy does the flywheel store?", type="TEACHER")
    assert "732 joules" in content(chat(solutions))


def test_a_stored_solutions_sheet_is_for_staff_until_it_is_released(stores, command, start, env):
    question = "How much energy does the flywheel store?"
    for assistant in ("docs", "physics", "agent"):
        assert "732" not in json.dumps(start(env)(asking(assistant, question, type="LEARNER")))
    listed = {one["source"]: one["readers"] for one in command("docs", "list", "--json")["documents"]}
    assert (listed["physics/sheet3.md"], listed["physics/pendulums.md"]) == ("staff", "everyone")

    report = command(
        "docs", "add", str(HERE / "inputs/physics"), "--collection", "physics", "--students", "--json"
    )
    assert (report["added"], report["changed"]) == (0, 2)
    chat = start(env)
    assert "732 joules" in content(chat(asking("docs", question, type="LEARNER")))
    assert "08:30" in content(chat(asking("docs", "When does the library open?")))


def test_a_read_only_stored_index_withholds_its_solutions_and_is_not_changed(start, env):
    index = Path(env["GROUNDLING_DATA"], "documents.sqlite")
    index.chmod(0o444)
    before, chat, question = index.read_bytes(), start(env), "How much energy does the flywheel store?"
    assert "732" not in json.dumps(chat(asking("docs", question)))
    assert "732" in content(chat(asking("docs", question, type="TEACHER")))
    assert index.read_bytes() == before


def test_the_stored_vectors_and_their_classifier_still_fit_the_model(minilm, command, env):
    cache = Path(minilm["GROUNDLING_EMBEDDING_MODEL"]).parents[2]
    env |= {"GROUNDLING_EMBEDDING_MODEL": "", "HF_HUB_CACHE": str(cache)}
    [hit] = command("docs", "search", "opening times for borrowing books", "--json")["hits"]
    assert (hit["source"], hit["scores"]["similarity"]) == ("notes/library.md", pytest.approx(0.5, abs=0.02))
    folder = Path(env["GROUNDLING_DATA"], "classifier-embeddings")
    assert command("intents", "classify", "--model", folder, "pay the overdue fee").startswith("pay_fine\t")


def test_the_directory_answers_and_takes_a_further_import(stores, command, start, env, tmp_path):
    chat = start(env)
    assert "3 papers" in content(chat(asking("research", "How many papers has Mira Tolland published?")))
    assert "self-cleaning lens" in content(chat(asking("research", "Patents by Mira Tolland")))
    assert "catalysts under laser light" in content(chat(asking("research", "Papers on catalysts")))

    heading = (HERE / "inputs/scopus.csv").read_text().splitlines()[0]
    paper = (
        'Vane O.,"Vane, Osric (9100002)",9100002,Fictional salts,2023,Fiction,2,10.5555/q4,Article,2-s2.0-4'
    )
    (tmp_path / "more.csv").write_text(f"{heading}\n{paper}\n")
    command("directory", "import", "more.csv")
    assert "2 papers" in content(start(env)(asking("research", "How many papers has Osric Vane published?")))


def assert_the_confirmed_writes_stand(command, folder):
    command("shop", "export", folder)
    shop = {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
    statuses = [order["status"] for order in shop["orders"].values()]
    assert statuses == ["cancelled", "return requested", "pending", "pending"]
    assert shop["orders"]["#W7003"]["address"]["address1"] == "9 Elm Street"
    assert [one["amount"] for one in shop["orders"]["#W7001"]["payment_history"]] == [18.5, 18.5]
    refunds = [(one["order_id"], one["amount"]) for one in shop["refunds"].values()]
    assert refunds == [("#W7001", 18.5), ("#W7002", 24)]
    assert shop["subscriptions"]["S-1"]["status"] == "cancelled"
    assert shop["users"]["ines"]["payment_methods"]["gift_card_1"]["balance"] == 15
    return shop


def test_the_shop_keeps_its_writes_tickets_and_audit(stores, command, tmp_path):
    shop = assert_the_confirmed_writes_stand(command, tmp_path / "out")
    [ticket] = command("tickets", "--json")["tickets"]
    assert (ticket["user_id"], ticket["kind"], ticket["status"]) == ("ines", "handoff", "open")
    actions = command("procedures", "audit", "--json")["actions"]
    tools = ["cancel_order", "request_refund", "change_address", "unsubscribe", "create_ticket"]
    assert [(one["tool"], one["customer"], one["outcome"]) for one in actions] == [
        (tool, "ines", "done") for tool in tools
    ]
    assert [one["action_id"] for one in actions] == list(shop["audit"])


def test_its_confirmed_writes_outlast_an_import_of_the_older_files(stores, command, tmp_path):
    assert "#W7001, #W7002, #W7003" in command("shop", "import", HERE / "inputs/shop")
    assert_the_confirmed_writes_stand(command, tmp_path / "out")


def test_a_signed_confirmation_is_carried_out_once_by_its_procedure_file(command, start, env):
    chat, yes = start(env), session(env, "pending", "yes")
    assert content(chat(yes)) == "Order #W7004 is withdrawn, and 12.25 USD goes back to you."
    chat(yes)
    actions = command("procedures", "audit", "--json")["actions"]
    assert [one["arguments"] for one in actions[5:]] == [{"order_id": "#W7004"}]


def test_a_session_file_goes_on_from_its_hint(command):
    listed = {one["name"]: one["messages"] for one in command("sessions", "list", "--json")["sessions"]}
    assert listed == {"pending": 2, "tutor": 12}
    response = command("ask", "Give me another hint", "--session", "tutor", "--json")
    assert "Recall how speed is defined." in content(response)


def test_a_summary_keeps_its_hint_level_and_its_fold_mark(start, env, model):
    request = session(env, "tutor", "Give me another hint")
    alone = start(env)(request | {"messages": request["messages"][-1:]})
    assert alone["metadata"]["tutor"]["hintLevel"] == 2
    assert "Where do I start?" in alone["metadata"]["summary"]

    # Without the mark, the twelve earlier messages would be summarised again.
    start(env | model.env)(request)
    assert model.replies
    assert not model.summaries


def test_a_classifier_gives_its_intents(command, env, tmp_path):
    (tmp_path / "asked.csv").write_text(
        "text\nextend my loan\nreserve a room\npay the fine\nwhat is a matrix\n"
    )
    folder = Path(env["GROUNDLING_DATA"], "classifier")
    lines = command("intents", "classify", "--model", folder, "--file", "asked.csv").splitlines()
    assert [line.split("\t")[0] for line in lines] == ["renew_loan", "book_room", "pay_fine", "oos"]
