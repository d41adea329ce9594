"""MongoDB, OpenSearch and Valkey, each killed and restarted under load. The servers are the trial's own.

Customers cancel orders and open tickets, while others read and upload. At the end, what each was told is
compared with what is stored.
"""

import itertools
import shutil
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench.stress.customers import Customers, shop
from bench.stress.figures import Figure, none_of, some, under
from bench.stress.processes import Env, Failed, Served, command, serving, with_demo
from scripts.services import Server
from tests.helpers.model_server import ModelServer
from tests.helpers.requests import content, plain
from tests.helpers.shop import read_folder, write_folder

SETTINGS = {"mongodb": "MONGODB_URI", "opensearch": "OPENSEARCH_NODE", "valkey": "REDIS_URL"}
# Seconds. The time down is longer than a connection's time-out.
DOWN, RECOVERY = 5, 30
ADMISSIONS = ("just now", "not working", "could not tell", "did not go through")
# Each has an answer in the stores, so any reply must hold that answer or admit the outage.
QUESTIONS = [
    ("docs", "What is the chain rule?", "calculus.md"),
    ("research", "How many papers are there?", "70"),
    ("research", "Who has published the most papers?", "papers"),
    ("campus", "What happens if my work is late?", "handbook.md"),
    ("support", "Where is order #W0?", "is pending"),
]


@contextmanager
def own_servers() -> Iterator[dict[str, Server]]:
    servers = {kind: Server(f"{kind}-stress") for kind in SETTINGS}
    with ExitStack() as stack:
        for server in servers.values():
            server.kill()
            shutil.rmtree(server.folder, ignore_errors=True)
            stack.callback(shutil.rmtree, server.folder, ignore_errors=True)
            stack.callback(server.kill)
            server.start()
        yield servers


class Load:
    def __init__(self, server: Served) -> None:
        self._server, self._numbers = server, itertools.count()
        self.customers = Customers(server, ADMISSIONS)
        self.stopping = threading.Event()
        # By activity: when the latest attempt that went well began.
        self.worked: dict[str, float] = {}
        self.outcomes = Counter[bool]()
        self.dishonest: list[str] = []
        self.uploaded: set[str] = set()
        self.activities: dict[str, Callable[[], bool]] = {
            **{f"cancelling {n}": self.customers.cancel for n in range(4)},
            **{f"complaining {n}": self.customers.complain for n in range(2)},
            **{question[1]: lambda question=question: self.ask(*question) for question in QUESTIONS},
            "uploading": self.upload,
            "health": lambda: server.get("/chat/health")["status"] == "OK",
        }

    def repeat(self, name: str) -> None:
        while not self.stopping.wait(0.1):
            started = time.monotonic()
            try:
                self.outcomes[went_well := self.activities[name]()] += 1
            except Failed as failure:
                self.dishonest.append(f"{name}: {failure}")
                continue
            if went_well:
                self.worked[name] = started

    def ask(self, assistant: str, question: str, answer: str) -> bool:
        # Every other one is new to the reply cache.
        number = next(self._numbers)
        fields = {"configuration": {"type": assistant}, "context": {"number": number * (number % 2)}}
        response = self._server.chat(plain(question, user={"userId": "customer0"}, **fields))
        reply = content(response)
        if any(admission in reply for admission in ADMISSIONS):
            return False
        if answer not in f"{reply} {response['metadata'].get('sources')}":
            raise Failed(reply)
        return True

    def upload(self) -> bool:
        source = f"upload{next(self._numbers)}"
        answer = self._server.post("/documents", {"source": source, "text": f"A note named {source}."})
        if answer.status not in (200, 503):
            raise Failed(str(answer))
        if answer.status == 200:
            self.uploaded.add(source)
        return answer.status == 200

    def seconds_to_recover(self) -> float:
        since = time.monotonic()
        while time.monotonic() - since < RECOVERY:
            if all(self.worked.get(name, 0) > since for name in self.activities):
                break
            time.sleep(0.05)
        return time.monotonic() - since


def outage(load: Load, server: Served, kind: str, store: Server, seconds: float) -> list[Figure]:
    store.kill()
    time.sleep(seconds)
    status = server.get("/chat/health")["status"]
    store.start()
    return [
        Figure(f"health without {kind}", status, "DEGRADED", status == "DEGRADED"),
        under(f"all works again, once {kind} is back", load.seconds_to_recover(), RECOVERY, "s"),
    ]


def run(folder: Path, scale: float, seed: int) -> list[Figure]:
    with own_servers() as stores, ModelServer() as model:
        model.reply = "That is set out in the source [1]."
        env: Env = {SETTINGS[kind]: store.url for kind, store in stores.items()}
        env = with_demo(folder, env | model.env | {"GROUNDLING_RATE_LIMIT": "100000/day"})
        command(folder, env, "shop", "import", write_folder(folder / "shop", shop()))
        with serving(folder, env) as server:
            load = Load(server)
            with ThreadPoolExecutor(len(load.activities)) as pool:
                running = pool.map(load.repeat, load.activities)
                try:
                    figures = [under("all works at the start", load.seconds_to_recover(), RECOVERY, "s")]
                    for kind, store in stores.items():
                        figures += outage(load, server, kind, store, DOWN * scale)
                finally:
                    load.stopping.set()
                list(running)
            listed = Counter(one["source"] for one in server.get("/documents")["documents"])
            bugs = server.crashes()
        command(folder, env, "shop", "export", folder / "export")
    wrong = load.customers.discrepancies(read_folder(folder / "export"))
    wrong += [f"{source} is listed {listed[source]} times" for source in load.uploaded if listed[source] != 1]
    return [
        *figures,
        some("attempts that met an outage", load.outcomes[False]),
        none_of("false replies, failures and bugs", load.dishonest + bugs, load.outcomes.total()),
        none_of("writes lost, doubled or denied", wrong, len(load.customers.told) + len(load.uploaded)),
    ]
