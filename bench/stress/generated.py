"""5,000 generated requests, valid and not, to every assistant and route, and raw bytes for the worker.

A conversation goes on soundly, so that there is real state. After each turn, damaged copies are sent.
"""

import json
import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bench.stress.figures import Figure, none_of, some
from bench.stress.mutations import damaged, forged, garbled, mutated, odd_text
from bench.stress.processes import STREAM, Env, Failed, Json, Served, crashes, send, serving, with_demo
from bench.stress.traffic import conversation, fitting, play_along, remark, scripted_model
from tests.helpers.model_server import Received, calls
from tests.helpers.requests import example, plain, user
from tests.helpers.shim import ROOT, Shim

REQUESTS, FRAMES, PATIENCE = 5_000, 1_000, 20
INTERNAL_ERROR = -32603
HEADERS = ["X-Request-Id", "X-Api-Version", "x-user-id", "x-user-category", "Origin", "Host", "Content-Type"]
SUFFIXES = ["md", "txt", "html", "tex", "csv", "jsonl", "ipynb", "pdf", "docx", "pptx", "exe"]
NOTES = (ROOT / "src/groundling/documents/demo/notes/calculus.md").read_text()[:1500]
OPTIONS = {"llm": {"model": "m", "temperature": 1, "maxTokens": 99}, "executionPolicy": {"timeout": 9000}}


def form(name: str, data: bytes) -> tuple[bytes, Env]:
    head = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
    body = head.encode(errors="replace") + data + b"\r\n--edge--\r\n"
    return body, {"Content-Type": "multipart/form-data; boundary=edge"}


def erratic(rng: random.Random, call: Received) -> Any:
    """A model's words and arguments are input too."""
    if call.offered and not call.observations and rng.random() < 0.5:
        tool = rng.choice(call.body["tools"])["function"]
        schema = tool["parameters"] | {"required": list(tool["parameters"].get("properties", ()))}
        return calls((tool["name"], json.dumps(mutated(rng, fitting(rng, schema)))))
    answer = play_along(rng, call)
    return garbled(rng, answer) if isinstance(answer, str) and rng.random() < 0.3 else answer


class Caller:
    def __init__(self, server: Served, seed: int) -> None:
        self._server, self._rng = server, random.Random(seed)
        self.statuses = Counter[int]()
        self.faults: list[str] = []

    def send(self, method: str, path: str, body: Any = None, headers: Env | None = None) -> None:
        rng, headers = self._rng, dict(headers or {})
        if body is not None and rng.random() < 0.05:
            body = damaged(rng, body if isinstance(body, bytes) else json.dumps(body).encode())
        if rng.random() < 0.05:
            headers[rng.choice(HEADERS)] = (
                " ".join(odd_text(rng).split()).encode(errors="replace").decode("latin-1")
            )
        answer = send(self._server.port, method, path, body, headers, PATIENCE)
        self.statuses[answer.status] += 1
        if not 200 <= answer.status < 500 or "error" in dict(answer.events()):
            self.faults.append(f"{method} {path[:60]}: {answer} for {body!a:.400}")

    def converse(self, assistant: str) -> None:
        rng = self._rng
        talk = conversation(rng, assistant, self._server.chat)
        for _ in range(rng.randint(1, 6)):
            try:
                pending = talk.say(remark(rng, assistant))["metadata"].get("pendingAction") or {"id": "none"}
            except Failed as failure:
                self.faults.append(f"{assistant}: {failure}")
                return
            finally:
                self.statuses[200] += 1
            for _ in range(4):
                request = talk.request | {"messages": [*talk.messages, user(remark(rng, assistant))]}
                self.send("POST", "/chat", self._spoilt(request, pending), rng.choice([{}, {}, STREAM]))
            self.call_another_route(assistant)

    def _spoilt(self, request: Json, pending: Json) -> Any:
        rng, context = self._rng, request["context"]
        decision = {"actionId": pending["id"], "decision": rng.choice(["accept", "reject"])}
        *history, newest = request["messages"]
        changes: list[Callable[[], Any]] = [
            lambda: mutated(rng, request),
            lambda: request | {"messages": [*history, user(garbled(rng, newest["content"]))]},
            lambda: request | {"messages": [*history, user(garbled(rng, odd_text(rng)))]},
            lambda: request | {"context": mutated(rng, context)},
            lambda: request | {"context": context | {"summary": forged(rng, context["summary"])}},
            lambda: request | {"context": context | {"decision": mutated(rng, decision)}},
            lambda: request | {"user": mutated(rng, request["user"])},
            lambda: (
                request | {"configuration": request["configuration"] | {"llm": mutated(rng, OPTIONS["llm"])}}
            ),
            lambda: request | {"configuration": mutated(rng, request["configuration"] | OPTIONS)},
        ]
        return rng.choice(changes)()

    def call_another_route(self, assistant: str) -> None:
        rng, text = self._rng, remark(self._rng, assistant)
        odd = quote(odd_text(rng)[:500], errors="replace")
        bodies = {
            "/api/v1/chat": {
                "message": remark(rng, "research"),
                "history": [{"role": "user", "content": text}],
            },
            "/v1/chat/completions": {
                "model": assistant,
                "messages": [{"role": "user", "content": [{"type": "text", "text": text}]}],
                "stream": rng.random() < 0.5,
            },
            "/classify": {"text": text},
            "/search": {"query": text, "limit": 3, "source": "calculus.md", "collection": "demo"},
            "/documents": {
                "text": NOTES,
                "source": "a",
                "title": "A",
                "url": "http://127.0.0.1/",
                "collection": "c",
            },
            "/page/render": [text, NOTES],
            "/page/exercise": example("projectile"),
        }
        name, notes = f"{rng.choice(['a', odd_text(rng)])}.{rng.choice(SUFFIXES)}", garbled(rng, NOTES)
        read_only = [
            "/",
            "/health",
            "/chat/health",
            "/metrics",
            "/v1/models",
            "/api/v1/quota",
            "/page/setup",
            "/openapi.json",
        ]
        self.send(
            *rng.choice(
                [
                    *(("POST", path, mutated(rng, body)) for path, body in bodies.items()),
                    ("POST", "/documents", *form(name, notes.encode(errors="replace"))),
                    ("GET", rng.choice([f"/documents?collection={odd}", f"/static/{odd}", f"/{odd}"])),
                    ("DELETE", f"/documents/{rng.choice(['a', odd])}"),
                    ("POST", f"/documents/{rng.choice(['a', odd])}/restore"),
                    (rng.choice(["GET", "GET", "PUT", "HEAD"]), rng.choice(read_only)),
                ]
            )
        )


def raw_frames(shim: Shim, rng: random.Random, count: int) -> list[str]:
    """After each, the worker must answer a sound call."""
    faults = []
    for number in range(count):
        call = {"jsonrpc": "2.0", "id": 1, "method": "chat", "params": [plain()]}
        data = rng.choice([damaged(rng, json.dumps(call).encode()), json.dumps(mutated(rng, call)).encode()])
        try:
            if shim.transport == "ipc" and rng.random() < 0.1:
                shim.write(data)
                shim.hang_up()
                shim.dial()
            else:
                shim.send(data)
            shim.send(json.dumps({"id": f"after {number}", "method": "chat/health"}).encode())
            while (reply := shim.receive())["id"] != f"after {number}":
                if reply.get("error", {}).get("code") == INTERNAL_ERROR:
                    faults.append(f"{reply} for {data[:200]!r}")
        except (AssertionError, OSError, RuntimeError, ValueError) as error:
            return [*faults, f"{error!r:.200} after {data[:200]!r}"]
    return faults + crashes(shim.log)


def try_requests(server: Served, count: int, seed: int) -> list[Figure]:
    caller, assistants = (
        Caller(server, seed),
        [one["name"] for one in server.get("/page/setup")["assistants"]],
    )
    while caller.statuses.total() < count and not caller.statuses[0]:
        for assistant in assistants:
            caller.converse(assistant)
    return [
        none_of("requests that hung, or got a 5xx or an error event", caller.faults, caller.statuses.total()),
        none_of("bugs in the server's log", server.crashes()),
        some("requests answered", caller.statuses[200]),
        some("requests refused", sum(n for status, n in caller.statuses.items() if 400 <= status < 500)),
    ]


def run(folder: Path, scale: float, seed: int) -> list[Figure]:
    rng, frames = random.Random(seed), round(FRAMES * scale / 2)
    with scripted_model(seed) as model:
        model.reply = lambda call: erratic(rng, call)
        with serving(folder, with_demo(folder, model.reviewing)) as server:
            figures = try_requests(server, round(REQUESTS * scale), seed)
    for transport in ("ipc", "stdio"):
        with Shim(transport, buffering=0) as shim:
            faults = raw_frames(shim, random.Random(seed), frames)
        figures.append(none_of(f"raw frames that broke the worker, on {transport}", faults, frames))
    return figures
