"""A turn among 10,000 products, against the same turn among 100. The products are generated."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from huggingface_hub.constants import HF_HUB_CACHE
from rich.console import Console
from rich.table import Table

from bench.stress.processes import COMMAND
from bench.stress.traffic import word
from groundling.models.embeddings import SMALL_MODEL
from groundling.models.hub import model_folder
from groundling.settings import Settings
from tests.helpers.requests import content, plain
from tests.helpers.shim import Shim, bare_environment
from tests.helpers.shop import tau_shaped, write_folder

SMALL, LARGE, TURNS, AT_MOST = 100, 10_000, 30, 2
# Each with words that its reply must hold.
ASKED = {"Is the {name} in stock?": "{name}", "Where is my order {order}?": "{order}"}


def turn_times(size: int) -> dict[str, float]:
    rng, shop = random.Random(size), tau_shaped(4)
    names = [f"{word(rng)} {word(rng)}".title() for _ in range(size - len(shop["products"]))]
    for number, name in enumerate(names):
        item = {"item_id": f"1{number:07}", "options": {"colour": "red"}, "available": True, "price": 9.5}
        product = {"name": name, "product_id": f"2{number:07}", "variants": {item["item_id"]: item}}
        shop["products"][product["product_id"]] = product
    user, customer = next(iter(shop["users"].items()))
    with tempfile.TemporaryDirectory() as folder:
        write_folder(Path(folder, "shop"), shop)
        env = {"GROUNDLING_DATA": f"{folder}/data", "GROUNDLING_ASSISTANT": "support"}
        env |= {"GROUNDLING_EMBEDDING_MODEL": "", "HF_HUB_CACHE": HF_HUB_CACHE}
        subprocess.run(
            [COMMAND, "shop", "import", f"{folder}/shop"],
            env=bare_environment(Path(folder)) | env,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        times = {question: list[float]() for question in ASKED}
        with Shim(env=env) as shim:
            for name in rng.sample(names, TURNS):
                for question, expected in ASKED.items():
                    values = {"name": name, "order": rng.choice(customer["orders"])}
                    started = time.perf_counter()
                    reply = content(shim.chat(plain(question.format(**values)) | {"user": {"userId": user}}))
                    times[question].append(time.perf_counter() - started)
                    if expected.format(**values) not in reply:
                        sys.exit(f"'{question}' was not answered: {reply}")
    return {question: median(seconds) for question, seconds in times.items()}


def main() -> None:
    # Downloaded now if need be, since the worker is offline.
    model_folder(SMALL_MODEL, Settings.load({}))
    small, large = turn_times(SMALL), turn_times(LARGE)
    table = Table("", f"{SMALL} products", f"{LARGE:,}", f"at most {AT_MOST} ×")
    for question in ASKED:
        both = (f"{one[question] * 1000:.1f} ms" for one in (small, large))
        table.add_row(question, *both, f"{large[question] / small[question]:.2f} ×")
    Console(width=130).print(table)
    sys.exit(any(large[question] > AT_MOST * small[question] for question in ASKED))


if __name__ == "__main__":
    main()
