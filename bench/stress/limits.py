"""Requests at each limit, at a quarter of it and just past it, under a cap on memory.

Growth is in the server's processor time: 4 × is proportional, and 16 × is quadratic.
"""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bench.stress import hostile
from bench.stress.figures import Figure, none_of, under
from bench.stress.processes import CAP_MB, ONE_PROCESS, Env, Json, Served, serving, with_demo
from bench.stress.traffic import opening, remark, scripted_model
from tests.helpers.requests import assistant, user

BYTES, MESSAGES, DEPTH, CHARACTERS, BOXES = 6 * 2**20, 5_000, 64, 100_000, 500
# One for each skill.
ASSISTANTS = ("tutor", "explain", "agent", "extract", "docs", "research", "support")
# Seconds. A shorter time is mostly noise, and is taken as this.
RESOLUTION = 0.04


@dataclass
class Case:
    name: str
    path: str
    # The body, or the body and its headers, for a size.
    make: Callable[[int], Any]
    limit: int
    # How the refusal past the limit names it. Without this, no refusal is tried.
    named: str = ""


class Trial:
    def __init__(self, server: Served) -> None:
        self._server = server
        server.process.cap_memory()
        self.faults: list[str] = []
        self.growth: dict[str, float] = {}
        self.slowest: dict[str, float] = {}
        self.refusals: dict[str, float] = {}

    def at_the_limit(self, case: Case, patience: float = 30) -> float:
        return self._cpu_seconds(case, case.limit, patience)

    def past_the_limit(self, case: Case) -> None:
        answer = self._server.post(case.path, *_sent(case, case.limit + 1))
        self.refusals[case.name] = answer.seconds
        if answer.status not in (400, 413, 422) or case.named.encode() not in answer.body:
            self.faults.append(f"{case.name}, past the limit: {answer}")

    def measure(self, case: Case, patience: float = 30) -> None:
        quarter = self._cpu_seconds(case, case.limit // 4, patience)
        self.slowest[case.name] = self.at_the_limit(case, patience)
        self.growth[case.name] = self.slowest[case.name] / max(quarter, RESOLUTION)
        if case.named:
            self.past_the_limit(case)

    def _cpu_seconds(self, case: Case, size: int, patience: float) -> float:
        before = self._server.process.cpu_seconds()
        answer = self._server.post(case.path, *_sent(case, size), patience)
        if answer.status != 200:
            self.faults.append(f"{case.name}, at {size:,}: {answer}")
        return self._server.process.cpu_seconds() - before

    def figures(self) -> list[Figure]:
        def worst(name: str, values: dict[str, float], limit: float, unit: str) -> Figure:
            ranked = sorted(values, key=values.__getitem__, reverse=True)
            figure = under(name, values[ranked[0]], limit, unit, ranked[0])
            figure.examples = [f"{one}: {values[one]:.2f}" for one in ranked if values[one] >= limit]
            return figure

        slowest = max(self.slowest, key=self.slowest.__getitem__)
        return [
            none_of("inputs handled wrongly", self.faults + self._server.crashes(), len(self.growth)),
            worst("most growth in time, for 4 × the size", self.growth, 8, "×"),
            Figure("most processor time at a limit", f"{self.slowest[slowest]:.2f} s ({slowest})"),
            worst("slowest refusal", self.refusals, 1, "s"),
            under("peak memory", self._server.process.peak_mb, CAP_MB, "MB"),
        ]


def _sent(case: Case, size: int) -> tuple[Any, Env]:
    made = case.make(size)
    return made if isinstance(made, tuple) else (made, {})


def request(name: str, *messages: Json) -> Json:
    rng = random.Random(0)
    return opening(rng, name) | {"messages": list(messages) or [user(remark(rng, name))]}


def newest(name: str, kind: str, length: int) -> Json:
    return request(name, user(hostile.text(kind, length)))


def field(key: str, kind: str, length: int) -> Json:
    return {key: hostile.text(kind, length)}


def completion_request(length: int) -> Json:
    return {"model": "campus", "messages": [{"role": "user", "content": hostile.text("prose", length)}]}


def history(name: str, count: int) -> Json:
    rng = random.Random(0)
    return request(
        name, *((user if left % 2 else assistant)(remark(rng, name)) for left in range(count, 0, -1))
    )


def nested(name: str, depth: int) -> Json:
    return request(name) | {"context": json.loads('{"a":' * (depth - 1) + "1" + "}" * (depth - 1))}


FILLING = "<filling>"
# Where the bulk of a large request may lie.
PLACES: dict[str, Callable[[Json], object]] = {
    "an old message": lambda one: one.update(messages=[user(FILLING), assistant("Go on."), *one["messages"]]),
    "the last reply": lambda one: one.update(messages=[user("Well?"), assistant(FILLING), *one["messages"]]),
    "the summary": lambda one: one.setdefault("context", {}).update(summary=FILLING),
    "the style": lambda one: one["user"].update(preference={"conversationalStyle": FILLING}),
    "the user's id": lambda one: one["user"].update(userId=FILLING),
}
IN_AN_EXERCISE: dict[str, Callable[[Json], object]] = {
    "the question": lambda one: one["context"]["question"].update(content=FILLING),
    "a submission": lambda one: one["user"]["taskProgress"]["currentPart"].update(
        responseAreas=[{"latestSubmission": {"submission": FILLING}}]
    ),
    "a solution": lambda one: one["context"]["question"]["parts"][1].update(
        workedSolutionSections=[{"content": FILLING}]
    ),
}
# Answers have a limit of their own, in characters.
IN_AN_ANSWER: dict[str, Callable[[Json], object]] = {
    "an answer": lambda one: one["context"]["question"]["parts"][1].update(answerContent=FILLING),
    "a box": lambda one: one["context"]["question"]["parts"][1]["responseAreas"][0].update(answer=FILLING),
}


def filled(name: str, place: str, kind: str, size: int) -> bytes:
    (PLACES | IN_AN_EXERCISE | IN_AN_ANSWER)[place](body := request(name))
    around = json.dumps(body).encode()
    encoded = partial(json.dumps, ensure_ascii=False)
    width = (len(encoded(hostile.text(kind, 6000)).encode()) + 20) / 6000
    filling = encoded(hostile.text(kind, int((size - len(around)) / width)))[1:-1].encode()
    return around.replace(FILLING.encode(), filling).ljust(size)


def crowded(name: str, item: bytes, size: int) -> bytes:
    around = json.dumps(request(name) | {"context": {"items": FILLING}}).encode()
    items = b",".join([item] * ((size - len(around)) // (len(item) + 1)))
    return around.replace(f'"{FILLING}"'.encode(), b"[%b]" % items).ljust(size)


def many_parts(boxes_each: int, count: int) -> Json:
    question = (body := request("tutor"))["context"]["question"]
    boxes = [{"responseType": "EXPRESSION", "answer": f"{n} x^2 + 1"} for n in range(boxes_each)]
    question["parts"] = [question["parts"][1] | {"position": n, "responseAreas": boxes} for n in range(count)]
    return body


def refusable() -> Iterator[Case]:
    """Each limit of each route."""
    yield Case("6 MB", "/chat", partial(filled, "tutor", "an old message", "prose"), BYTES, "6 MB")
    yield Case("messages", "/chat", partial(history, "campus"), MESSAGES, "5,000")
    yield Case("depth", "/chat", partial(nested, "tutor"), DEPTH, "64")
    yield Case("characters", "/chat", partial(newest, "campus", "prose"), CHARACTERS, "100,000")
    yield Case("parts", "/chat", partial(many_parts, 1), BOXES, "500")
    yield Case("boxes", "/chat", partial(many_parts, 20), BOXES // 20, "500")
    yield Case("/v1, characters", "/v1/chat/completions", completion_request, CHARACTERS, "100,000")
    for path, key in (("/api/v1/chat", "message"), ("/search", "query"), ("/classify", "text")):
        yield Case(f"{path}, characters", path, partial(field, key, "prose"), CHARACTERS, "100")


def awkward(rng: random.Random) -> Iterator[Case]:
    for kind in hostile.KINDS:
        for name in ASSISTANTS:
            yield Case(f"{name}, {kind}", "/chat", partial(newest, name, kind), CHARACTERS)
        yield Case(f"/search, {kind}", "/search", partial(field, "query", kind), CHARACTERS)
    for name in ASSISTANTS:
        yield Case(f"{name}, messages", "/chat", partial(history, name), MESSAGES)
    for name in ("tutor", "campus"):
        for place in PLACES | (IN_AN_EXERCISE if name == "tutor" else {}):
            kind = rng.choice(list(hostile.KINDS))
            yield Case(f"{name}, {kind} in {place}", "/chat", partial(filled, name, place, kind), BYTES)
    for place in IN_AN_ANSWER:
        kind = rng.choice(list(hostile.KINDS))
        yield Case(f"tutor, {kind} in {place}", "/chat", partial(filled, "tutor", place, kind), CHARACTERS)
    yield Case("6 MB of empty objects", "/chat", partial(crowded, "explain", b"{}"), BYTES)


def run(folder: Path, scale: float, seed: int) -> list[Figure]:
    rng = random.Random(seed)
    cases = list(awkward(rng))
    with scripted_model(seed) as model, serving(folder, with_demo(folder, model.env), *ONE_PROCESS) as server:
        # Always the same, so that the two sizes take the same way.
        model.reply = "Look at it again [1]. Which relation links the quantities?"
        trial = Trial(server)
        for name in ASSISTANTS:
            server.chat(request(name))
        for case in [*refusable(), *rng.sample(cases, round(len(cases) * min(scale, 1)))]:
            trial.measure(case)
        return trial.figures()
