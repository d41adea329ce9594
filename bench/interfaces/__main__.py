"""Every assistant through each way in, and each command, on small and on ten times larger inputs.

The language model is scripted and answers at once, with the review on. The search model is the real one.
Needs Linux.
"""

import argparse
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from huggingface_hub.constants import HF_HUB_CACHE
from rich.console import Console
from rich.table import Column, Table

from bench.interfaces import commands
from bench.interfaces.inputs import write_files
from bench.interfaces.turns import Bench
from bench.stress.processes import ONE_PROCESS, serving
from bench.stress.traffic import SAID, scripted_model
from groundling.models.embeddings import SMALL_MODEL
from groundling.models.hub import model_folder
from groundling.search.embedders import DOCUMENT_MODEL
from groundling.settings import Settings

WAYS = ("worker", "http", "terminal", "commands")
SIZES = (1, 10)

# By row, then by column: a figure for each size.
Figures = dict[str, dict[str, list[float]]]


def measure(bench: Bench, names: list[str], ways: list[str], turns: Figures, by_command: Figures) -> None:
    def note(name: str, way: str, seconds: list[float]) -> None:
        turns[name][f"{way}\nfirst"].append(seconds[0] * 1000)
        turns[name][f"{way}\nwarm"].append(median(seconds[1:]) * 1000)

    for line in commands.LOADING + commands.OTHERS * ("commands" in ways):
        seconds, megabytes = commands.run(line, bench.folder, bench.data_env, cpu=bench.cpu)
        by_command[line]["ms"].append(seconds * 1000)
        by_command[line]["MB"].append(megabytes)
    for name in names * ("worker" in ways):
        start, seconds, megabytes = bench.worker(name)
        turns[name]["worker\nstart"].append(start * 1000)
        note(name, "worker", seconds)
        turns[name]["worker\nslowest later"].append(max(seconds[1:]) * 1000)
        turns[name]["worker\nMB"].append(megabytes)
    for way in ("HTTP", "streamed") * ("http" in ways):
        with serving(bench.folder, bench.env, *ONE_PROCESS) as server:
            for name in names:
                note(name, way, bench.http(name, server, streamed=way == "streamed"))
    for name in names * ("terminal" in ways):
        note(name, "terminal", bench.terminal(name))


def table(title: str, figures: Figures) -> Table:
    headings = next(iter(figures.values()))
    shown = Table("", *(Column(one, justify="right", no_wrap=True) for one in headings), title=title)
    for row, cells in figures.items():
        shown.add_row(row, *(" / ".join(f"{value:,.0f}" for value in cell) for cell in cells.values()))
    return shown


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.interfaces", description=__doc__)
    parser.add_argument("--assistants", nargs="+", choices=list(SAID), default=list(SAID))
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    parser.add_argument("--cpu", action="store_true", help="processor time, for a machine that is busy")
    options = parser.parse_args()

    # Downloaded now if need be, since the measured processes are offline.
    for name in (SMALL_MODEL, DOCUMENT_MODEL):
        model_folder(name, Settings.load({}))
    turns, by_command = (defaultdict(lambda: defaultdict(list)) for _ in range(2))
    for size in options.sizes:
        print(f"inputs of size {size}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder, scripted_model(0) as model:
            write_files(Path(folder), size, random.Random(size))
            env = {
                "GROUNDLING_DATA": f"{folder}/data",
                "GROUNDLING_EMBEDDING_MODEL": "",
                "HF_HUB_CACHE": HF_HUB_CACHE,
            }
            measure(
                Bench(Path(folder), size, env, model, options.cpu),
                options.assistants,
                options.ways,
                turns,
                by_command,
            )
    about = f"ms{' of processor time' * options.cpu}, at size {' / '.join(map(str, options.sizes))}"
    console = Console(width=200, markup=False)
    for title, figures in (("Turns", turns), ("Commands, with no model", by_command)):
        if figures:
            console.print(table(f"{title}: {about}", figures))


if __name__ == "__main__":
    main()
