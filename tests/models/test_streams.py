import asyncio
import gc
import subprocess
import sys

from tests.helpers.asking import Asker
from tests.helpers.model_server import REPLY, Raw, completion
from tests.helpers.shim import ROOT, bare_environment


def test_streams_from_two_event_loops_leave_nothing_open(model, caplog):
    ask = Asker(asyncio, model.env)
    assert [ask(listener=len).text for _ in "12"] == [REPLY, REPLY]
    del ask
    gc.collect()
    assert "Unclosed" not in caplog.text


def test_a_gateway_with_very_long_headers_costs_one_retry_in_all(asker, model):
    model.reply = Raw(completion(REPLY), headers={"Content-Security-Policy": "a" * 12_000})
    ask = asker(model.env)
    assert [ask(listener=len).text for _ in "12"] == [REPLY, REPLY]
    assert len(model.received) == 3


def test_a_turn_that_is_not_streamed_does_not_import_aiohttp(model, tmp_path):
    program = (
        "import asyncio, sys; from groundling.service.start import start_service; start_service();"
        "from groundling.handlers import chat;"
        "reply = asyncio.run(chat({'messages': [{'role': 'USER', 'content': 'Why is the sky blue?'}]}));"
        "print(reply['metadata']['mode'], 'aiohttp' in sys.modules)"
    )
    env = bare_environment(tmp_path) | model.env
    done = subprocess.run([sys.executable, "-c", program], env=env, cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.split() == ["model", "False"], done.stderr
