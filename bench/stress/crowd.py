"""200 conversations at once, with a model that takes a second, and the server's default settings.

All begin at the same instant, and each sends its next turn as soon as it has a reply. Half keep their
connection, and a quarter stream. Each has a token, and the model repeats every token that it finds in a
prompt, in its replies and in its summaries.

A turn is timed by its client, and divided by a second for each call that it made, one after another. A
summary is written beside the reply, so it counts for nothing.
"""

import asyncio
import json
import random
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from statistics import mean, median, quantiles

from bench.speed import VERDICT
from bench.stress import bare_http
from bench.stress.figures import Figure, none_of, some, under
from bench.stress.processes import Failed, Json, serving
from bench.stress.traffic import opening, word
from tests.helpers.model_server import REVIEWER, Received, as_stream, completion
from tests.helpers.requests import content, plain, user

CONVERSATIONS, TURNS, MODEL_SECONDS = 200, 12, 1.0
ASSISTANTS = ("tutor", "tutor", "explain", "agent", "tutor-concise")
TOKEN = re.compile(r"token[a-z]{8}")


class Model:
    def __init__(self) -> None:
        self.seconds = 0.0
        self.summaries = Counter[str]()

    async def answer(self, data: bytes) -> tuple[str, list[bytes]]:
        call = Received("", {}, json.loads(data), data)
        tokens = " ".join(sorted(set(TOKEN.findall(call.text))))
        text = f"You mention {tokens}. Which relation links the quantities here?"
        if call.asks_verdict:
            text = '{"verdict": "none"}'
        elif call.is_review:
            text = VERDICT
        elif call.is_summary:
            self.summaries[tokens] += 1
            text = f"SUMMARY: They are stuck on {tokens}.\nSTYLE: Brief."
        await asyncio.sleep(self.seconds)
        if not call.body.get("stream"):
            return "application/json", [json.dumps(completion(text)).encode()]
        events = (one if isinstance(one, str) else json.dumps(one) for one in as_stream(text).events)
        return "text/event-stream", [f"data: {event}\n\n".encode() for event in events]


class Crowd:
    def __init__(self, port: int, model: Model, seed: int, turns: int = TURNS) -> None:
        self._port, self._model, self._seed, self._turns = port, model, seed, turns
        self.ratios: list[float] = []
        self.calls: list[int] = []
        self.failed: list[str] = []
        self.crossed: list[str] = []
        self.summaries: list[str] = []

    async def converse(self, number: int) -> None:
        rng = random.Random(f"{self._seed} {number}")
        request = opening(rng, ASSISTANTS[number % len(ASSISTANTS)]) | {"messages": []}
        token = f"token{word(rng)}"
        with closing(bare_http.Client(self._port, keep_alive=number % 8 < 4)) as client:
            for turn in range(self._turns):
                # After the first turn, the token can come only from the history or the summary.
                request["messages"].append(
                    user("I am still unsure why." if turn else f"I am stuck on {token}.")
                )
                try:
                    answer = await client.post("/chat", request, streamed=number % 4 == 0)
                    response = answer.response()
                except (Failed, OSError, EOFError) as failure:
                    self.failed.append(repr(failure))
                    return
                self._judge(token, response, answer.seconds)
                request["messages"].append(response["output"])
                request.setdefault("context", {})["summary"] = response["metadata"]["summary"]

    def _judge(self, token: str, response: Json, seconds: float) -> None:
        metadata = response["metadata"]
        self.calls.append(metadata["usage"]["modelCalls"] - self._model.summaries.pop(token, 0))
        self.ratios.append(seconds / MODEL_SECONDS / max(self.calls[-1], 1))
        self.summaries += TOKEN.findall(metadata["summary"])[:1]
        if {*TOKEN.findall(str(response))} - {token}:
            self.crossed.append(f"{token} got {response}")
        elif token not in content(response) or metadata["mode"] != "model":
            self.failed.append(f"{token} got {content(response)}")


async def together(count: int, work: Callable[[int], Awaitable[None]]) -> None:
    await asyncio.gather(*map(work, range(count)))


def p95(values: list[float]) -> float:
    return quantiles(values, n=20)[-1]


def run(folder: Path, scale: float, seed: int) -> list[Figure]:
    count, model, alone = max(2, round(CONVERSATIONS * scale)), Model(), []

    async def ask_the_model(_: int) -> None:
        with closing(bare_http.Client(port)) as client:
            alone.append((await client.post("/v1", plain(model="m"))).seconds / MODEL_SECONDS)

    with asyncio.Runner() as runner, closing(runner.run(bare_http.serve(model.answer))) as provider:
        port = provider.sockets[0].getsockname()[1]
        env = {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1", "OPENAI_API_KEY": "sk-dummy-key"}
        with serving(
            folder, env | {"OPENAI_MODEL": "scripted", "GROUNDLING_REVIEW_MODEL": REVIEWER}
        ) as server:
            # Several at once, so that every process has met every assistant.
            runner.run(together(8 * len(ASSISTANTS), Crowd(server.port, model, seed - 1, turns=1).converse))
            model.seconds = MODEL_SECONDS
            runner.run(together(count, ask_the_model))
            crowd = Crowd(server.port, model, seed)
            before = server.process.cpu_seconds(), time.process_time()
            runner.run(together(count, crowd.converse))
            spent = server.process.cpu_seconds() - before[0], time.process_time() - before[1]
            bugs = server.crashes()
    theirs, ours = (f"{seconds / count / TURNS * 1000:.1f} ms" for seconds in spent)
    spread = f"median {median(crowd.ratios):.2f}, most {max(crowd.ratios):.2f}"
    return [
        none_of(f"failed turns, in {count} conversations", crowd.failed + bugs, count * TURNS),
        none_of("turns with another conversation's token", crowd.crossed),
        some("summaries that held a token", len(crowd.summaries)),
        under("p95 of a turn ÷ its model calls' time", p95(crowd.ratios), 1.3, "×", spread),
        under("the same for the clients and the model alone", p95(alone), 1.2, "×"),
        Figure("model calls in a turn, one after another", f"{mean(crowd.calls):.2f}"),
        Figure("processor time for a turn", f"{theirs}, and {ours} for the clients and the model"),
    ]
