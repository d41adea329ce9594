"""200 conversations at once, with a model that takes a second, and the server's default settings.

All begin at the same instant, and each sends its next turn as soon as it has a reply. Each has a token, and
the model repeats every token that it finds in a prompt, in its replies and in its summaries.

A turn is timed by its client, and divided by a second for each call that it made, one after another. A
summary is written beside the reply, so it counts for nothing.
"""

import random
import re
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median, quantiles

from bench.stress.figures import Figure, none_of, some, under
from bench.stress.processes import Failed, Served, send, serving
from bench.stress.traffic import conversation, word
from tests.helpers.model_server import ModelServer, Received
from tests.helpers.requests import content, plain

CONVERSATIONS, TURNS, MODEL_SECONDS = 200, 12, 1.0
ASSISTANTS = ("tutor", "tutor", "explain", "agent", "tutor-concise")
TOKEN = re.compile(r"token[a-z]{8}")


def echo(call: Received) -> str:
    return " ".join(sorted(set(TOKEN.findall(call.text))))


def together(count: int, work: Callable[[int], None]) -> None:
    start = threading.Barrier(count)
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(lambda number: (start.wait(), work(number)), range(count)))


def p95(values: list[float]) -> float:
    return quantiles(values, n=20)[-1]


def reply(call: Received) -> str:
    # A review that finds nothing.
    if call.is_review:
        return "{}"
    return f"You mention {echo(call)}. Which relation links the quantities here?"


class Crowd:
    def __init__(self, server: Served, seed: int) -> None:
        self._server, self._seed = server, seed
        self.ratios: list[float] = []
        self.calls: list[int] = []
        self.failed: list[str] = []
        self.crossed: list[str] = []
        self.summaries: list[str] = []
        self._summarised = Counter[str]()

    def summarise(self, call: Received) -> str:
        self._summarised[tokens := echo(call)] += 1
        return f"SUMMARY: They are stuck on {tokens}.\nSTYLE: Brief."

    def converse(self, number: int, turns: int = TURNS) -> None:
        rng = random.Random(f"{self._seed} {number}")
        chat = partial(self._server.chat, streamed=number % 4 == 0)
        talk, token = conversation(rng, ASSISTANTS[number % len(ASSISTANTS)], chat), f"token{word(rng)}"
        for turn in range(turns):
            started = time.perf_counter()
            try:
                # After the first turn, the token can come only from the history or the summary.
                response = talk.say("I am still unsure why." if turn else f"I am stuck on {token}.")
            except Failed as failure:
                self.failed.append(str(failure))
                continue
            seconds = time.perf_counter() - started
            self.calls.append(response["metadata"]["usage"]["modelCalls"] - self._summarised.pop(token, 0))
            self.ratios.append(seconds / MODEL_SECONDS / max(self.calls[-1], 1))
            in_summary = TOKEN.findall(response["metadata"]["summary"])
            self.summaries += in_summary[:1]
            if {*TOKEN.findall(str(response))} - {token}:
                self.crossed.append(f"{token} got {response}")
            elif token not in content(response) or response["metadata"]["mode"] != "model":
                self.failed.append(f"{token} got {content(response)}")


def run(folder: Path, scale: float, seed: int) -> list[Figure]:
    count, alone = max(2, round(CONVERSATIONS * scale)), []
    with ModelServer() as model, serving(folder, model.reviewing) as server:
        model.reply = reply
        # Several at once, so that every process has met every assistant.
        together(8 * len(ASSISTANTS), partial(Crowd(server, seed - 1).converse, turns=1))
        model.delay = MODEL_SECONDS

        def ask_the_model(_: int) -> None:
            answers = [send(model.server_port, "POST", "/v1", plain() | {"model": "m"}, {}) for _ in range(2)]
            alone.extend(answer.seconds / MODEL_SECONDS for answer in answers)

        together(count, ask_the_model)
        crowd, before, own_before = Crowd(server, seed), server.process.cpu_seconds(), time.process_time()
        model.summary, model.received = crowd.summarise, deque(maxlen=0)
        together(count, crowd.converse)
        spent = [server.process.cpu_seconds() - before, time.process_time() - own_before]
        theirs, ours = (f"{seconds / count / TURNS * 1000:.1f} ms" for seconds in spent)
        spread = f"median {median(crowd.ratios):.2f}, most {max(crowd.ratios):.2f}"
        return [
            none_of(
                f"failed turns, in {count} conversations", crowd.failed + server.crashes(), count * TURNS
            ),
            none_of("turns with another conversation's token", crowd.crossed),
            some("summaries that held a token", len(crowd.summaries)),
            under("p95 of a turn ÷ its model calls' time", p95(crowd.ratios), 1.3, "×", spread),
            under("the same for the clients and the model alone", p95(alone), 1.2, "×"),
            Figure("model calls in a turn, one after another", f"{mean(crowd.calls):.2f}"),
            Figure("processor time for a turn", f"{theirs}, and {ours} for the clients and the model"),
        ]
