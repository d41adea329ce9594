"""The provider hangs, resets, or sends garbage or 429, on 30% of calls. Turns are timed by the client."""

import random
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from bench.stress.figures import Figure, none_of, some, under
from bench.stress.processes import Failed, serving, with_demo
from bench.stress.traffic import SAID, conversation, remark, scripted_model
from tests.helpers.model_server import HANG, RESET, Raw, Received, Stream, calls, chunk, completion, error
from tests.helpers.requests import content

CONVERSATIONS, AT_ONCE, TURNS, DEADLINE, FAULTY = 100, 50, 6, 3, 0.3


def faults(wait: Callable[[float], object]) -> dict[str, list[Any]]:
    drip = [part for _ in range(60) for part in (chunk("so "), partial(wait, 0.5))]
    return {
        "hangs": [HANG, Stream([chunk("Well"), partial(wait, 60)]), Stream(drip)],
        "resets": [RESET, Stream([chunk("Well"), RESET])],
        "garbage": [
            *map(
                Raw, [b"<html>Bad gateway", b"\xff\x00\xfe", b"", b"[" * 5000, [], None, {"choices": [None]}]
            ),
            Raw({"choices": [{"message": {"content": 7, "tool_calls": "x"}}], "usage": "many"}),
            Raw(completion("Why?") | {"usage": {"prompt_tokens": "x", "completion_tokens": -1}}),
            Raw(completion("\ud800\x00")),
            Raw(b"not gzip", headers={"Content-Encoding": "gzip"}),
            Stream(["{", "[]", {"choices": [{"delta": None}]}]),
            calls(("no_such_tool", "{")),
        ],
        "429": [error(429, headers={"Retry-After": after}) for after in ("0", "1", "3600", "soon", "nan")],
    }


def run(folder: Path, scale: float, seed: int) -> list[Figure]:
    seconds, failed, modes, sent = [], [], Counter[str](), Counter[str]()
    with scripted_model(seed) as model:
        env = with_demo(folder, model.reviewing | {"GROUNDLING_DEADLINE": str(DEADLINE)})
        dice, kinds = random.Random(seed), faults(model.closing.wait)

        def unreliable(sound: Any, call: Received) -> Any:
            kind = dice.choice(list(kinds)) if dice.random() < FAULTY else "sound"
            sent[kind] += 1
            return dice.choice(kinds[kind]) if kind in kinds else sound(call) if callable(sound) else sound

        def converse(number: int) -> None:
            rng, assistant = random.Random(f"{seed} {number}"), list(SAID)[number % len(SAID)]
            talk = conversation(rng, assistant, partial(server.chat, streamed=rng.random() < 0.5))
            for _ in range(TURNS):
                started = time.perf_counter()
                try:
                    response = talk.say(remark(rng, assistant))
                    modes[response["metadata"]["mode"]] += 1
                    if not content(response).strip():
                        raise Failed("an empty reply")
                except Failed as failure:
                    failed.append(f"{assistant}: {failure}")
                seconds.append(time.perf_counter() - started)

        with serving(folder, env) as server, ThreadPoolExecutor(AT_ONCE) as pool:
            model.reply, model.summary = partial(unreliable, model.reply), partial(unreliable, model.summary)
            list(pool.map(converse, range(round(CONVERSATIONS * scale))))
            failed += server.crashes()
    return [
        Figure("calls to the provider", ", ".join(f"{count} {kind}" for kind, count in sent.most_common())),
        none_of("turns with no reply, or that met a bug", failed, len(seconds)),
        some("turns that the model answered", modes["model"]),
        under(f"slowest turn, with a deadline of {DEADLINE} s", max(seconds), DEADLINE, "s"),
    ]
