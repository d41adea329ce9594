"""10,000 turns through one worker, over every assistant, with the caches and the rate limit on."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from bench.stress.figures import Figure, none_of, some, under
from bench.stress.processes import Watched, crashes, with_demo
from bench.stress.traffic import SAID, conversation, remark, scripted_model
from tests.helpers.shim import Shim

TURNS = 10_000
# Pools of threads and connections fill on demand, some only for a rare request, so they are counted in the
# second half. A leak in one turn of 1,000 would exceed this.
SLACK = 4


def run(folder: Path, scale: float, seed: int) -> list[Figure]:
    rng, turns, modes = random.Random(seed), round(TURNS * scale), Counter[str]()
    with scripted_model(seed) as model:
        env = with_demo(folder, model.reviewing | {"GROUNDLING_RATE_LIMIT": "100000/day"})
        with Shim(env=env) as shim:
            worker = Watched(shim.process)

            def talking() -> Iterator[str]:
                for assistant in cycle(SAID):
                    talk = conversation(rng, assistant, shim.chat)
                    for _ in range(rng.randint(1, 12)):
                        yield talk.say(remark(rng, assistant))["metadata"]["mode"]
                    shim.health()
                    shim.hang_up()
                    shim.dial()

            def after(count: int) -> tuple[float, int, int]:
                modes.update(islice(replies, count))
                return worker.status("VmRSS") / 1024, worker.descriptors(), worker.status("Threads")

            replies = talking()
            early, half, late = after(turns // 10), after(turns * 4 // 10), after(turns // 2)
            bugs = crashes(shim.log)
    growth = (late[0] / early[0] - 1) * 100
    return [
        none_of("turns that met a bug", bugs, modes.total()),
        some("turns that the model answered", modes["model"]),
        under("memory's growth after the first tenth", growth, 5, "%", f"{early[0]:.0f} to {late[0]:.0f} MB"),
        *(
            Figure(name, f"{half[at]} to {late[at]}", f"at most {SLACK} more", late[at] <= half[at] + SLACK)
            for at, name in ((1, "open descriptors, in the second half"), (2, "threads, in the second half"))
        ),
    ]
