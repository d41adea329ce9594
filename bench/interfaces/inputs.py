"""Fictional inputs of a given size, where 1 is small. They are generated, so nothing is tuned to them."""

import json
import random
import zipfile
from itertools import islice
from pathlib import Path

from bench.questions import question
from bench.stress.processes import Json
from bench.stress.traffic import opening, remark, word
from groundling.tutor.insights.demo import fictional_week
from tests.helpers.requests import assistant, user
from tests.helpers.shop import tau_shaped, write_folder

# At size 1.
DOCUMENTS, PEOPLE, PAPERS, CUSTOMERS, QUESTIONS = 5, 15, 60, 4, 10
LOG_LINES, PHRASES, MESSAGES = 2_000, 40, 4

_TOPICS = ["machine learning", "heat transfer", "crack growth", "solar cells", "graph theory", "river flow"]
_VERBS = ["limits", "explains", "follows from", "is measured by", "differs from", "speeds up"]
_WISHES = ["book a room for", "complain about", "pay for", "find a paper on"]


def _sentence(rng: random.Random) -> str:
    one, other = rng.sample(_TOPICS, 2)
    return f"In week {rng.randint(1, 30)} we saw that {one} {rng.choice(_VERBS)} {other} for {word(rng)}."


def write_files(folder: Path, size: int, rng: random.Random) -> None:
    (notes := folder / "notes").mkdir()
    for number in range(DOCUMENTS * size):
        sections = (f"## {topic}\n\n{' '.join(_sentence(rng) for _ in range(8))}" for topic in _TOPICS[:3])
        (notes / f"week{number}.md").write_text(f"# Week {number}\n\n" + "\n\n".join(sections))

    people = [(word(rng).title(), word(rng).title()) for _ in range(PEOPLE * size)]
    staff = (
        f"{given} {family},{family}@example.org,{rng.choice(_TOPICS).title()}" for given, family in people
    )
    (folder / "staff.csv").write_text("\n".join(["Name,Email,Department", *staff]))
    with (folder / "papers.ris").open("w") as papers:
        for _ in range(PAPERS * size):
            authors = "".join(f"AU  - {family}, {given}\n" for given, family in rng.sample(people, 3))
            papers.write(
                f"TY  - JOUR\nTI  - {_sentence(rng)}\n{authors}PY  - {rng.randint(2010, 2025)}\nER  - \n"
            )

    write_folder(folder / "shop", tau_shaped(CUSTOMERS * size))
    with zipfile.ZipFile(folder / "set.zip", "w") as archive:
        for number in range(1, QUESTIONS * size + 1):
            archive.writestr(f"question_{number}.json", json.dumps(question(number)))
    lines = LOG_LINES * size
    (folder / "turns.log").write_text("".join(islice(fictional_week(conversations=lines), lines)))
    wishes = rng.choices(_WISHES, k=PHRASES * size)
    phrases = (
        f"I would like to {wish} {rng.choice(_TOPICS)} {word(rng)},{wish.split()[0]}" for wish in wishes
    )
    (folder / "phrases.csv").write_text("\n".join(["text,intent", *phrases]))


def request(name: str, size: int, rng: random.Random) -> Json:
    """A new conversation that already has a history. An exercise has the more parts, the larger the size."""
    body = opening(rng, name)
    if exercise := body.get("context", {}).get("question"):
        exercise["parts"] = [part | {"position": at} for at, part in enumerate(exercise["parts"] * size)]
    history = [
        assistant(_sentence(rng)) if at % 2 else user(remark(rng, name)) for at in range(MESSAGES * size)
    ]
    return body | {"messages": [*history, user(remark(rng, name))]}
