"""Ordinary conversations with every assistant, about the demo's data, and a model that plays along."""

import json
import random
import string
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from bench.stress.processes import Json
from tests.helpers.model_server import ModelServer, Received, calls
from tests.helpers.requests import Conversation, example

TUTOR = [
    "Can I have a hint? I tried {word}.",
    "I got {n}.{m} m, is that right?",
    "Is it $\\frac{{{n}}}{{{m}}} x^2$?",
    "v = {n} - 9.8t\nt = {n}/9.8 = {m} s",
    "Just tell me the answer to part b.",
]
DOCS = ["What is the chain rule, {word}?", "What if my work is {n} days late?", "Tell me more", "{word}?"]
RESEARCH = [
    "Who are the top {m} researchers by citations?",
    "Show the papers by year since 20{m}",
    "Who works on machine learning and {word}?",
    "Who is Professor {word}?",
    "How many patents are there?",
]
SUPPORT = [
    "Where is order #W100{d}?",
    "Send order #W1007 to {n} Mill Road, Sampleton, OH 43000",
    "I want to complain because the {word} broke",
    "How much is the kettle?",
    "What is your refund policy?",
    "cancel my order",
    "yes",
    "no",
]
SAID = {
    "tutor": TUTOR,
    "tutor-concise": TUTOR,
    "tutor-reflective": TUTOR,
    "explain": ["What is a {word}?", "Why does ice float at {n} K?", "thanks"],
    "agent": [
        "What is {m}% of {n}?",
        "Convert {n} mph to km/h",
        "What time is it in Tokyo?",
        "Is {word} ok?",
    ],
    "extract": ["My name is Ada Park and I'm {m}. Order A-{n} came broken. Write to {word}@example.org."],
    "docs": DOCS,
    "research": RESEARCH,
    "support": SUPPORT,
    "campus": DOCS + RESEARCH + SUPPORT,
}


def word(rng: random.Random) -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=8))


def remark(rng: random.Random, assistant: str) -> str:
    """Its words and numbers are new each time, so that a cache with no bound would grow."""
    values = {"word": word(rng), "n": rng.randrange(100, 99999), "m": rng.randrange(10, 26)}
    return rng.choice(SAID[assistant]).format(d=rng.randrange(1, 9), **values)


def opening(rng: random.Random, assistant: str) -> Json:
    """A request without its messages."""
    request = example(rng.choice(["projectile", "calculus"])) if SAID[assistant] is TUTOR else {}
    if request:
        request["context"]["question"]["title"] += f" {word(rng)}"
    user = request.get("user", {}) | {"userId": "alice" if assistant in ("support", "campus") else word(rng)}
    return request | {"conversationId": word(rng), "user": user, "configuration": {"type": assistant}}


def conversation(rng: random.Random, assistant: str, chat: Callable[[Json], Json]) -> Conversation:
    return Conversation(chat, opening(rng, assistant))


def fitting(rng: random.Random, schema: Json, whole: Json | None = None) -> Any:
    """A value for a JSON schema. What may be null mostly is, and seldom is anyone at risk."""
    inner = partial(fitting, rng, whole=whole or schema)
    if "$ref" in schema:
        return inner((whole or schema)["$defs"][schema["$ref"].rpartition("/")[2]])
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return None if {"type": "null"} in choices and rng.random() < 0.8 else inner(rng.choice(choices))
    if "enum" in schema or "const" in schema:
        return rng.choice(schema.get("enum") or [schema["const"]])
    if "properties" in schema:
        value = {name: inner(schema["properties"][name]) for name in schema.get("required", ())}
        return value | {"at_risk": rng.random() < 0.02} if "at_risk" in value else value
    kind = schema.get("type")
    if isinstance(kind, list):
        return None
    text = rng.choice(["chain rule", f"{rng.randrange(999)} * 7", word(rng)])
    if kind == "array":
        return [inner(schema["items"])] if "items" in schema and rng.random() < 0.7 else []
    return {"integer": 3, "number": 2.5, "boolean": True, "object": {}, "null": None}.get(kind, text)


def play_along(rng: random.Random, call: Received) -> Any:
    if schema := call.body.get("response_format", {}).get("json_schema", {}).get("schema"):
        return json.dumps(fitting(rng, schema))
    if call.offered and not call.observations and rng.random() < 0.5:
        tool = rng.choice(call.body["tools"])["function"]
        return calls((tool["name"], fitting(rng, tool["parameters"])))
    if rng.random() < 0.1:
        return f"The answer is $h = 7.35$ m, from {rng.randrange(9999)} papers."
    return f"Look at the {word(rng)} again [1]. Which relation links the quantities?"


def scripted_model(seed: int) -> ModelServer:
    model, rng = ModelServer(), random.Random(seed)
    model.received = deque(maxlen=0)
    model.reply = lambda call: play_along(rng, call)
    return model
