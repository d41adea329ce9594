"""Each command, in an order in which the earlier ones load the data for the later ones and for the turns."""

import os
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from bench.stress.processes import COMMAND, Env
from tests.helpers.shim import bare_environment

LOADING = [
    "demo",
    "docs add notes",
    "directory import staff.csv papers.ris",
    "shop import shop",
]
# Not here: `serve` and `chat` are timed with the turns, and `docs publish` and `bake` by `make rehearse`.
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


def run(line: str, folder: Path, env: Env, *, cpu: bool) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            [COMMAND, *shlex.split(line)],
            env=bare_environment(folder) | env,
            cwd=folder,
            stdout=output,
            stderr=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = output.read()
    if process.returncode not in (0, line.startswith(_JUDGING)) or "Traceback" in said:
        raise RuntimeError(f"groundling {line} failed:\n{said[-2000:]}")
    return usage.ru_utime + usage.ru_stime if cpu else seconds, usage.ru_maxrss / 1024
