"""The speed of search and ingestion, as ratios to bare FTS5 and bare embedding in the same run."""

import argparse
import json
import re
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from rich.console import Console
from rich.table import Table

from groundling.models.embeddings import SMALL_MODEL
from groundling.models.hub import model_folder
from groundling.readers.document import Block, Document
from groundling.search.embedders import Embedders
from groundling.search.ingest import Ingestion
from groundling.search.library import Library
from groundling.settings import Settings
from groundling.stores.index import Model
from groundling.stores.words import STEMMED

VOCABULARY, PASSAGE_WORDS, QUERY_WORDS = 20_000, 120, 6
# The commonest words of a language are stop words, which a query does not keep.
COMMONEST = 50
WARM_UP, ROUND = 10, 256


class Prose:
    """Generated text: MiniLM's own whole words, as frequent as Zipf's law has them."""

    def __init__(self) -> None:
        tokenizer = json.loads((model_folder(SMALL_MODEL, Settings.load({})) / "tokenizer.json").read_bytes())
        words = [word for word in tokenizer["model"]["vocab"] if re.fullmatch("[a-z]{3,}", word)][:VOCABULARY]
        shares = 1 / np.arange(1, len(words) + 1)
        self._words, self._cumulative = np.array(words), np.cumsum(shares / shares.sum())
        self._telling = set(words[COMMONEST:])
        self._random = np.random.default_rng(0)

    def passage(self) -> str:
        return " ".join(self._words[np.searchsorted(self._cumulative, self._random.random(PASSAGE_WORDS))])

    def query_for(self, passage: str) -> str:
        return " ".join([word for word in passage.split() if word in self._telling][:QUERY_WORDS])


class RandomVectors:
    """Stands in for the model while the bulk is stored. A search costs the same whatever the vectors are."""

    def __init__(self, model: Model) -> None:
        self.name, self._width = model.name, model.dimensions
        self._random = np.random.default_rng(0)

    def embed(self, texts: list[str]) -> Any:
        vectors = self._random.standard_normal((len(texts), self._width), np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def open_library(folder: str) -> Library:
    return Library(Settings.load({"GROUNDLING_DATA": folder}))


def documents(texts: Iterable[str], first: int = 0) -> Iterator[Document]:
    return (Document(str(number), "", [Block(text)]) for number, text in enumerate(texts, first))


def seconds(call: Any, *arguments: Any) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def fill(folder: str, size: int, model: Model) -> float:
    """Store passages, and return this process's peak memory in MB. Loading the model would hide it."""
    prose = Prose()
    with closing(open_library(folder)) as library:
        texts = (prose.passage() for _ in range(size))
        Ingestion(library.index, RandomVectors(model), None).add(documents(texts), "default")
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure_search(folder: str, size: int, queries: int) -> tuple[float, float]:
    prose, bare_times, times = Prose(), [], []
    texts = [prose.passage() for _ in range(size)]
    with closing(open_library(folder)) as library, closing(sqlite3.connect(f"{folder}/bare.sqlite")) as db:
        with db:
            db.execute(f"CREATE VIRTUAL TABLE bare USING fts5 (text, {STEMMED})")
            db.executemany("INSERT INTO bare VALUES (?)", zip(texts))

        def bare(query: str) -> None:
            library.embedders.preferred.embed([query])
            match = " OR ".join(f'"{word}"' for word in query.split())
            db.execute(
                "SELECT text FROM bare WHERE bare MATCH ? ORDER BY bm25(bare) LIMIT 5", [match]
            ).fetchall()

        def search(query: str) -> None:
            found = library.search(query)
            if not found.hits or found.notes:
                sys.exit(f"the search did not do all its work: {found}")

        # In turns, so that a busy moment on the machine falls on both alike.
        for query in map(prose.query_for, texts[: WARM_UP + queries]):
            bare_times.append(seconds(bare, query))
            times.append(seconds(search, query))
    return median(times[WARM_UP:]), median(bare_times[WARM_UP:])


def measure_ingestion(folder: str, rounds: int) -> tuple[float, float]:
    """Passages a second, with the real model on both sides."""
    prose, bare_time, whole_time = Prose(), 0.0, 0.0
    with closing(open_library(folder)) as library:
        library.embedders.preferred.embed([prose.passage() for _ in range(WARM_UP)])
        for done in range(0, rounds * ROUND, ROUND):
            texts = [prose.passage() for _ in range(ROUND)]
            bare_time += seconds(library.embedders.preferred.embed, texts)
            whole_time += seconds(library.add, documents(texts, done))
    return rounds * ROUND / whole_time, rounds * ROUND / bare_time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[5_000, 50_000], help="passages in the index")
    parser.add_argument("--queries", type=int, default=200, help="at each size")
    parser.add_argument("--rounds", type=int, default=4, help=f"of {ROUND} passages, embedded and ingested")
    options = parser.parse_args()

    table, held, peaks = Table("", "against", "groundling", "target", ""), [], []

    def row(label: str, value: float, base: float, unit: str, sign: str, target: float) -> None:
        held.append(value / base <= target if sign == "≤" else value / base >= target)
        cells = (f"{base:.1f} {unit}", f"{value / base:.2f} ×  {value:.1f} {unit}", f"{sign} {target} ×")
        table.add_row(label, *cells, "holds" if held[-1] else "MISSED")

    with closing(Embedders(Settings.load({})).preferred) as real:
        model = Model(real.name, real.embed(["width"]).shape[1])
    for size in options.sizes:
        print(f"{size:,} passages", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            with ProcessPoolExecutor(mp_context=get_context("spawn"), max_workers=1) as fresh:
                peaks.append(fresh.submit(fill, folder, size, model).result())
            search, bare = measure_search(folder, size, options.queries)
        row(f"a warm search, {size:,} passages", search * 1000, bare * 1000, "ms", "≤", 4)
    print("ingestion", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        row("ingestion", *measure_ingestion(folder, options.rounds), "a second", "≥", 0.8)
    row("peak memory of the larger ingestion ÷ the smaller", peaks[1], peaks[0], "MB", "≤", 1.25)
    Console(width=130).print(table)
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
