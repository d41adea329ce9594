"""Each command, in an order in which the earlier ones load the data for the later ones and for the turns."""

import shlex
import subprocess
import sys
from pathlib import Path

from bench.stress.processes import COMMAND, Env
from tests.helpers.shim import bare_environment

LOADING = [
    "demo",
    "docs add notes",
    "directory import staff.csv papers.ris",
    "shop import shop",
]
# `serve` and `chat` are timed with the turns. `docs publish` needs S3, and `bake` is part of a build.
OTHERS = [
    "--help",
    "doctor",
    "ask 'What is a limit?' --assistant explain --session one",
    "sessions list",
    "sessions clear one",
    "tools list",
    """tools call calculator '{"expression": "2+2"}'""",
    "docs list",
    "docs search 'what limits river flow'",
    "docs show notes/week1.md",
    "docs remove notes/week1.md",
    "docs restore notes/week1.md",
    "docs map default Mechanics",
    """directory query '{"measure": "count", "group_by": "unit"}'""",
    "directory units",
    "shop export exported",
    "tickets",
    "procedures check",
    "procedures audit",
    "intents train phrases.csv --out classifier",
    "intents classify --model classifier --file phrases.csv --json",
    "questions check set.zip",
    "insights turns.log",
    "eval research --questions 20",
    "simulate tutor --iterations 2",
]
# These say so with status 1 when they find something, as they do here.
_JUDGING = ("questions check", "simulate")


# A process starts with its parent's peak memory, so a small one stands between.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, used = os.wait4(pid, 0)
seconds = time.perf_counter() - started
print(os.waitstatus_to_exitcode(status), seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def run(line: str, folder: Path, env: Env, *, cpu: bool) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, COMMAND, *shlex.split(line)]
    done = subprocess.run(
        launch, env=bare_environment(folder) | env, cwd=folder, capture_output=True, text=True
    )
    status, seconds, cpu_seconds, megabytes = map(float, done.stdout.split())
    if status not in (0, line.startswith(_JUDGING)) or "Traceback" in done.stderr:
        raise RuntimeError(f"groundling {line} failed:\n{done.stderr[-2000:]}")
    return cpu_seconds if cpu else seconds, megabytes
