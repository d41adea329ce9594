"""The tutor worker's speed and memory, as ratios to a floor that is measured in the same run."""

import argparse
import json
import re
import shlex
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from rich.console import Console
from rich.table import Table

from tests.helpers.model_server import ModelServer, Received
from tests.helpers.requests import Conversation
from tests.helpers.shim import ROOT, WORKER, Shim

STARTS, WARM_UP_TURNS, WARM_TURNS = 7, 20, 100
SLOW_MODEL, SECONDS_A_TOKEN, CHARACTERS_A_TOKEN = 0.3, 0.015, 4
# Its numbers change on every call, so that no cache can flatter the tutor's checks.
REPLY = (
    "Good, you have made a start. For example, ${a} + {b} = {total}$, and half of {a} is easy to find. "
    "Which relation links the quantities here, and what do you get for $2 \\times {b}$?"
)
# As long as a summary may be, so that the prompt's growth is not flattered.
SUMMARY = (
    "SUMMARY: " + "The student tried a step and was asked to check it again. " * 13 + "\nSTYLE: Informal."
)
VERDICT = '{"found": []}'
READING = '{"request": {"gives": "nothing"}, "at_risk": false}'

Request = dict[str, Any]


@dataclass
class Subject:
    name: str
    command: list[str]
    # For the conversations, whose requests may outgrow another worker's `ipc` reader.
    transport: str = "ipc"
    cwd: Path | None = None
    samples: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def start(self, model: ModelServer, transport: str = "ipc") -> Shim:
        return Shim(transport, model.env, self.command, self.cwd)

    def __getitem__(self, figure: str) -> float:
        return median(self.samples[figure])


def replies() -> Iterator[str]:
    return (REPLY.format(a=n, b=n + 3, total=2 * n + 3) for n in count(20_000))


def seconds(call: Any, *arguments: Any) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def measure_start_and_warm_turns(subject: Subject, model: ModelServer, request: Request) -> None:
    with subject.start(model) as shim:
        calls = len(model.received)
        first = shim.chat(request)
        subject.samples["first reply"].append(time.perf_counter() - shim.started)
        subject.samples["listening"].append(shim.listening - shim.started)
        turns = [seconds(shim.chat, request) for _ in range(WARM_UP_TURNS + WARM_TURNS)]
        if len(model.received) - calls <= len(turns) or "made a start" not in first["output"]["content"]:
            sys.exit(f"{subject.name} did not pass the model's reply on:\n{shim.log}")
        subject.samples["warm turn"] += turns[WARM_UP_TURNS:]
        unchecked = {"messages": request["messages"], "configuration": {"type": "explain"}}
        subject.samples["unchecked turn"] += [seconds(shim.chat, unchecked) for _ in range(WARM_TURNS)]
        status = Path(f"/proc/{shim.process.pid}/status").read_text()
        subject.samples["memory"].append(int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024)


def student_message(turn: int) -> str:
    return (f"Message {turn}: " + "I tried the next step, but I am not sure that it follows. " * 4)[:200]


def measure_conversations(subject: Subject, model: ModelServer, request: Request) -> None:
    with subject.start(model, subject.transport) as shim:
        talk, prompts = Conversation(shim.chat, request), []
        for turn in range(200):
            model.received.clear()
            talk.say(message := student_message(turn))
            prompts.append(max(len(call.text) for call in model.replies if message.strip() in call.text))
        subject.samples["late prompt"].append(prompts[-1] / max(prompts[:20]))
        subject.samples["largest late prompt"].append(max(prompts[20:]) / max(prompts[:20]))

        talk, model.delay = Conversation(shim.chat, request), SLOW_MODEL
        model.received.clear()
        turns = [seconds(talk.say, student_message(turn)) for turn in range(40)]
        model.delay = 0
        subject.samples["slowest turn"].append(max(turns))
        subject.samples["calls"].append(len(model.received) / len(turns))


def paced(write: Callable[[Received], str]) -> Callable[[Received], str]:
    def answer(call: Received) -> str:
        text = write(call)
        time.sleep(SLOW_MODEL + SECONDS_A_TOKEN * len(text) / CHARACTERS_A_TOKEN)
        return text

    return answer


def measure_reviewed_conversation(subject: Subject, request: Request) -> None:
    """With the review on, and a model that takes longer the more it writes."""
    texts = replies()
    with (
        ModelServer() as model,
        Shim(subject.transport, model.reviewing, subject.command, subject.cwd) as shim,
    ):
        model.summary = paced(lambda _: SUMMARY)
        model.reply = paced(
            lambda call: VERDICT if call.is_review else READING if call.is_understanding else next(texts)
        )
        talk = Conversation(shim.chat, request)
        turns = [seconds(talk.say, student_message(turn)) for turn in range(40)]
        if subject.command == WORKER and not len(model.reviews) == len(model.replies) == len(turns):
            sys.exit("not every turn had one draft and one review")
        subject.samples["late turn"] += turns[20:]
        subject.samples["characters"].append(sum(len(call.text) for call in model.received))


def report(floor: Subject, ours: Subject) -> bool:
    ours.samples["tutoring"].append(ours["warm turn"] - ours["unchecked turn"])
    rows = [
        ("start to listening socket", "listening", floor["first reply"], 0.1, "ms"),
        ("start to first reply", "first reply", floor["first reply"], 1.0, "ms"),
        ("a warm turn", "warm turn", floor["warm turn"], 3, "ms"),
        ("of which the tutor and its checks", "tutoring", floor["warm turn"], 1, "ms"),
        ("slowest of 40 turns, 300 ms model", "slowest turn", SLOW_MODEL, 1.25, "ms"),
        ("model calls a turn", "calls", 1, 1.25, ""),
        ("prompt at turn 200 ÷ first 20", "late prompt", 1, 1.3, ""),
        ("largest prompt later ÷ first 20", "largest late prompt", 1, 1.3, ""),
        ("peak memory", "memory", floor["memory"], 1.25, "MB"),
    ]

    return _table(rows, ours, "against")


def compare(ours: Subject, other: Subject) -> bool:
    rows = [
        ("start to first reply", "first reply", 0.45, "ms"),
        ("a warm turn, not reviewed", "warm turn", 0.25, "ms"),
        ("turns 21 to 40, reviewed", "late turn", 0.45, "ms"),
        ("characters sent in those 40 turns", "characters", 0.3, "characters"),
        ("peak memory", "memory", 0.6, "MB"),
    ]
    return _table(
        [(label, key, other[key], target, unit) for label, key, target, unit in rows], ours, "the other"
    )


def _table(rows: list[tuple[str, str, float, float, str]], ours: Subject, against: str) -> bool:
    def amount(value: float, unit: str) -> str:
        return "" if not unit else f"{value * 1000:.1f} ms" if unit == "ms" else f"{value:,.0f} {unit}"

    table = Table("", against, ours.name, "at most", "")
    held = [ours[figure] / base <= target for _, figure, base, target, _ in rows]
    for (label, figure, base, target, unit), holds in zip(rows, held, strict=True):
        cell = f"{ours[figure] / base:.3f} ×  {amount(ours[figure], unit)}"
        table.add_row(label, amount(base, unit), cell, f"{target} ×", "holds" if holds else "MISSED")
    Console(width=130).print(table)
    return all(held)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--request", type=Path, default=ROOT / "examples/projectile.json", help="a muEd request"
    )
    parser.add_argument("--compare", metavar="COMMAND", help="another worker's command line")
    parser.add_argument("--compare-cwd", type=Path, default=Path.cwd(), help="the folder to run it in")
    parser.add_argument(
        "--compare-transport", choices=["ipc", "stdio"], default="ipc", help="for its conversations"
    )
    options = parser.parse_args()
    request = json.loads(options.request.read_bytes())

    subjects = [Subject("groundling", WORKER)]
    if options.compare:
        subjects.append(
            Subject("other", shlex.split(options.compare), options.compare_transport, options.compare_cwd)
        )
    with ModelServer() as model, tempfile.NamedTemporaryFile("w") as messages:
        texts = replies()
        model.reply, model.summary = lambda _: next(texts), SUMMARY
        with subjects[0].start(model) as shim:
            shim.chat(request)
        print(json.dumps(model.replies[-1].body["messages"]), file=messages, flush=True)
        floor = Subject("the floor", [sys.executable, str(ROOT / "bench/floor.py"), messages.name])

        # In turns, so that a busy moment on the machine falls on all alike.
        for number in range(1, STARTS + 1):
            print(f"start {number} of {STARTS}", file=sys.stderr)
            for subject in (floor, *subjects):
                measure_start_and_warm_turns(subject, model, request)
        for subject in subjects:
            print(f"conversations with {subject.name}", file=sys.stderr)
            measure_conversations(subject, model, request)
            if options.compare:
                measure_reviewed_conversation(subject, request)
    held = [report(floor, subjects[0]), *(compare(subjects[0], other) for other in subjects[1:])]
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
