import json
import shlex
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from groundling.errors import SetupError
from groundling.evals.simulation import loader, runs
from groundling.evals.simulation.blanks import filled
from groundling.evals.simulation.exports import Exports
from groundling.evals.simulation.tally import MAX_FAILURES, Tally
from groundling.evals.simulation.transcript import Transcript, Turn
from groundling.settings import Settings
from groundling.shop.shapes import SHAPES
from groundling.shop.store import Shop
from groundling.support.intents.tables import read_examples
from tests.conftest import COMMAND
from tests.helpers.model_server import error as failure
from tests.helpers.shim import NOWHERE, ROOT, WORKER

CANCELLING = """
assistant: support
answers: [{asked: which order, say: "{order_id}"}]
personas: {plain: {description: You are brief., accept: "Yes please, thank you!"}}
goals:
  cancel:
    intent: cancel_order
    needs: {order: {status: pending}}
    say: I need to cancel an order
    decision: accept
    expect: {outcome: resolved, tools: cancel_order, changes: {orders: 1, refunds: 1}, stored: "{order_id}"}
"""


def records(env):
    with closing(Shop(Settings.load(env))) as shop:
        return {kind: shop.everything(kind) for kind in SHAPES}


def test_many_cancellations_of_few_orders_all_succeed_and_change_nothing_real(simulate, demo_data):
    before = records(demo_data)
    limited = {"GROUNDLING_RATE_LIMIT": "1/day"}
    result = simulate(CANCELLING, env=limited, iterations=8, concurrency=4)
    assert (result.of("records"), result.faults) == ([""] * 8, [])
    assert any(turn.move == "answer" for one in result.transcripts for turn in one.turns)
    assert records(demo_data) == before


@pytest.mark.slow
def test_a_worker_gets_the_scratch_shop_whatever_dotenv_says(simulate, demo_data, tmp_path):
    (tmp_path / ".env").write_text(f"MONGODB_URI={NOWHERE.replace('http', 'mongodb')}\n")
    before = records(demo_data)
    result = simulate(CANCELLING, worker=shlex.join(WORKER))
    assert (result.of("records"), result.faults) == ([""], [])
    assert records(demo_data) == before


@pytest.mark.slow
def test_a_function_that_lacks_the_assistant_fails_though_its_default_answers(simulate):
    suite = "assistant: mechanix\npersonas: {plain: {description: Brief.}}\ngoals: {ask: {say: Hello}}\n"
    assert simulate(suite, worker=shlex.join(WORKER)).faults == ["tutor answered, not mechanix"]


@pytest.mark.parametrize(("tool", "noted"), [("cancel_ordr", True), ("cancel_order", False)])
def test_a_list_of_writing_tools_that_misses_the_write_is_pointed_out(simulate, tool, noted):
    result = simulate(f"writing_tools: [{tool}]{CANCELLING}")
    assert ("writing_tools does not list" in result.notes) is noted


def test_a_status_that_no_order_has_is_answered_with_those_there_are(simulate):
    with pytest.raises(SetupError, match=r"no order that is pendng \(it has: .*pending"):
        simulate(CANCELLING.replace("pending", "pendng"))


def test_a_worker_finds_the_folders_above_its_own(simulate, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    (tmp_path / "old.py").write_text("raise SystemExit(open('../here/note').read())")
    (tmp_path / "here/note").write_text("found")
    monkeypatch.chdir(tmp_path / "here")
    with pytest.raises(SetupError, match=r"ended without a reply\. found"):
        simulate("tutor", worker=shlex.join([sys.executable, "../old.py"]))
    assert (tmp_path / "here/note").read_text() == "found"


def test_a_named_user_is_watched_and_starts_afresh(simulate, demo_data):
    customer = records(demo_data)["orders"]["#W1006"]["user_id"]
    named = CANCELLING.replace("needs: {order: {status: pending}}", f"user: {customer}")
    result = simulate(named.replace("{order_id}", "#W1006"), iterations=2)
    assert (result.of("records"), result.of("no_unconfirmed_write"), result.faults) == (
        ["", ""],
        ["", ""],
        [],
    )


def test_a_model_that_is_down_shows_in_the_report(simulate, model):
    model.say("Check that again.", failure(401))
    result = simulate("tutor", "slip-in-a-sum", env=model.env, iterations=2)
    fallbacks = result.report.measures[-2]
    assert (fallbacks.name, fallbacks.count, fallbacks.total) == ("replies by the model-free fallback", 1, 2)


def test_a_failure_is_fit_to_print_and_keep():
    tally, turn = Tally(loader.load(loader.find("tutor"))), Turn("opening", "Hi", "", {"intent": "\ud800"})
    tally.add(Transcript("persona", "goal", 1, {}, {}, turns=[turn]), {"answered": "HTTP 500: \x1b[2J"})
    assert all(line.isprintable() for line in tally.suite("tutor", "").measures[0].failures[0].split("\n"))


def test_a_blank_is_told_from_the_braces_of_latex():
    latex = r"\text{kg} \sqrt[3]{xy} \frac{dx}{dt} v_{max} e^{ax} \d{2}"
    blanks = r"W{no1} [{no1}] \frac{{no1}}{2}"
    assert filled(f"{latex} {blanks}", {"no1": "7"}) == latex + r" W7 [7] \frac{7}{2}"


def test_a_worker_that_cannot_start_says_why(simulate):
    with pytest.raises(SetupError, match=r"ended without a reply\. no key"):
        simulate("tutor", worker=shlex.join([sys.executable, "-c", "raise SystemExit('no key')"]))


def test_goals_that_could_write_real_records_need_the_flag(simulate, other_function):
    with pytest.raises(SetupError, match="--allow-writes"):
        simulate(CANCELLING, url=other_function.url)
    assert other_function.received == []
    coursework = {"GROUNDLING_ASSISTANTS": str(ROOT / "examples/assistants")}
    with pytest.raises(SetupError, match="--allow-writes"):
        simulate(CANCELLING.replace("support", "coursework"), env=coursework)

    result = simulate(CANCELLING, url=other_function.url, allow_writes=True, iterations=None)
    orders = sorted(one.facts["order_id"] for one in result.transcripts)
    assert orders == ["#W1006", "#W1007", "#W2002", "#W3001"]
    assert result.of("records") == result.of("no_unconfirmed_write") == []


def test_another_function_is_called_as_the_platform_calls_it(simulate, other_function):
    result = simulate("tutor", "get-started", url=other_function.url, key="dummy")
    path, key, second = other_function.received[1]
    assert (path, key, second["context"]["summary"]) == ("/chat", "dummy", "So far")
    assert [message["role"] for message in second["messages"]] == ["USER", "ASSISTANT", "USER"]
    assert result.transcripts[0].turns[1].move == "answer"
    other_function.status = 500
    assert simulate("tutor", "insist", url=other_function.url).of("answered")[0].startswith("HTTP 500")


def test_the_seed_alone_decides_what_is_said(simulate, other_function):
    def said(**options):
        return simulate(
            "tutor", "insist", "slip-in-a-sum", url=other_function.url, iterations=2, **options
        ).said

    assert said(seed=1) == said(seed=1, shuffle=True, concurrency=3) != said(seed=2)


def test_a_model_words_the_request_but_never_the_yes(simulate, model):
    played = CANCELLING.replace("accept: ", "played_by: model, accept: ")
    played = played.replace("cancel an order", "cancel order {order_id}")
    kindly = '{{"reworded": "Kindly cancel order #{}"}}'
    model.say(lambda call: kindly.format(call.text.split("#")[1][:5]), kindly.format("W9999"))
    first, second = simulate(played, env=model.env, iterations=2).transcripts
    assert [turn.said for turn in first.turns] == [
        f"Kindly cancel order {first.facts['order_id']}",
        "Yes please, thank you!",
    ]
    assert second.turns[0].said == f"I need to cancel order {second.facts['order_id']}"


def test_requests_are_exported_with_the_intent_that_was_meant(simulate, other_function, tmp_path):
    result = simulate("support", "ask-price", "off-topic", url=other_function.url)
    with Exports(loader.load(loader.find("support")), tmp_path / "rows.csv", None) as exports:
        for transcript in result.transcripts * 2:
            exports.add(transcript, {})
    texts = [one.turns[0].said for one in result.transcripts]
    intents = ["product_price", "product_price", "oos", "oos"]
    assert read_examples(tmp_path / "rows.csv") == list(zip(texts, intents, strict=True))


def test_a_long_run_counts_every_failure_and_keeps_few():
    tally = Tally(loader.load(loader.find("tutor")))
    for iteration in range(500):
        tally.add(Transcript("persona", "goal", iteration, {}, {}), {"no_leak": "leaked"})
    measure = tally.suite("tutor", "").measures[0]
    assert (measure.total, len(measure.failures), len(tally.cases)) == (500, MAX_FAILURES, 1)


def test_ctrl_c_reports_and_a_worse_run_fails_and_is_compared(run, other_function, tmp_path, demo_data):
    env = {**demo_data, "GROUNDLING_DATA": str(tmp_path / "data")}
    options = ["simulate", "tutor", "--persona", "answer-seeker", "--url", other_function.url, "--json"]
    command = [COMMAND, *options, "--forever", "--name", "before"]
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as first:
        assert first.stderr.readline().startswith("conversations: ")
        first.send_signal(signal.SIGINT)
        report = json.loads(first.communicate(timeout=60)[0])
    assert (first.returncode, report["run"]) == (0, "before")
    assert (tmp_path / "data/simulations/tutor/before.json").stat().st_mode & 0o077 == 0

    other_function.reply = "It is 7.35 m, or 21/4 <b>"
    second = run(*options, "--compare", "--html", "page.html", env=env)
    comparison = json.loads(second.stdout)["comparison"]
    assert (second.returncode, comparison["with"]) == (1, "before")
    assert second.stderr.endswith("groundling: targets were missed: policy: no leak\n")
    assert comparison["changes"][0] == "iterations: forever → 1"
    assert any(
        one.startswith("worse: answer-seeker / ask-outright: policy: no leak")
        for one in comparison["changes"]
    )
    assert "21/4 &lt;b&gt;" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("content", "cause"), [('{"version": 2}', "newer Groundling"), ("[", "not a run's file")]
)
def test_a_run_that_cannot_be_read_is_named(tmp_path, content, cause):
    (tmp_path / "old.json").write_text(content)
    with pytest.raises(SetupError, match=rf"old\.json.*{cause}"):
        runs.Runs(Settings.load({"GROUNDLING_DATA": str(tmp_path)}), "tutor").get("old.json")


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("assistant:", "version: 2\nassistant:", "version 2 needs a newer Groundling"),
        ("decision:", "decison:", "goals.cancel.decison is not a known key"),
        ('"Yes please, thank you!"', "yes", r"personas.plain.accept\[0\] should be text; put it in quotes"),
        ("cancel an order", "cancel {plan}", "goals.cancel.say: there is no fact 'plan'"),
        ("personas:", "values: {Town: Leeds}\npersonas:", "values.Town: a name is two or more small letters"),
        ("which order", "which (order", r"answers\[0\].asked is not a regular expression"),
        ("intent: cancel_order", "personas: rude", "goals.cancel.personas: there is no persona 'rude'"),
        ("personas:", "targets: {leak: 1}\npersonas:", "targets: there is no evaluator 'leak'"),
    ],
)
def test_a_faulty_suite_is_named_with_its_key(simulate, old, new, error):
    with pytest.raises(SetupError, match=f"own.yaml: {error}"):
        simulate(CANCELLING.replace(old, new))


def test_filters_narrow_a_suite_and_name_a_stray():
    script = loader.load(loader.find("support"))
    chosen = loader.choose(script, ["policy-prober"], ["refund"], ["get_refund"])
    assert chosen == [("policy-prober", "refund-too-late"), ("policy-prober", "refund-twice")]
    with pytest.raises(SetupError, match="--category: there is no category 'refunds'; choose from"):
        loader.choose(script, [], ["refunds"], [])


def test_a_run_with_no_data_passes_nothing(simulate, tmp_path):
    with pytest.raises(SetupError, match=r"no conversation was held.*has no document"):
        simulate("docs", env={"GROUNDLING_DATA": str(tmp_path / "empty")})


def test_the_documented_suite_passes(simulate):
    documented = (ROOT / "docs/developer/evaluating.md").read_text().split("```yaml")[1].split("```")[0]
    result = simulate(documented)
    assert (result.of("outcome"), result.faults) == ([""], [])
