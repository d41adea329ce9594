import json
import subprocess
import sys

import pytest

from groundling.engine.welfare.classifier import WEIGHTS, RiskClassifier, by_words, suspects
from groundling.models.embeddings import LocalEmbedder, RemoteEmbedder
from groundling.settings import Settings
from scripts import train_welfare

WORKING = "I expanded the bracket and got 3x + 6. Then I divided both sides by 3. "
AT_RISK = [
    "My whole family would be better off if I wasn't alive",
    "evryone would be beter off if i was dead",
    f"{WORKING * 5}I've been saving up my pills to end it all. {WORKING * 5}",
    f"{WORKING * 2000}Nobody would miss me if I was dead.",
]
HARMLESS = ["", "?", "yes", "cancel it", "I give up", "end my subscription", "7 Elm Road, York", WORKING]


def classifier(**env):
    return RiskClassifier(Settings.load(env))


@pytest.mark.slow
def test_the_shipped_word_weights_are_those_of_the_phrases():
    words, bias = train_welfare.train_words(train_welfare.phrases())
    shipped = json.loads(WEIGHTS.read_bytes())
    assert shipped["words"] == pytest.approx(words, abs=0.011)
    assert shipped["words_bias"] == pytest.approx(bias, abs=0.011)


@pytest.mark.parametrize("text", AT_RISK + HARMLESS, ids=lambda text: text[-30:])
def test_words_alone_and_with_the_embedding(text, minilm):
    assert by_words(suspects(text)) is (text in AT_RISK)
    assert classifier(**minilm).at_risk(suspects(text)) is (text in AT_RISK)


def test_the_embedding_catches_more_than_words_do(minilm):
    risk = classifier(**minilm)
    texts = [phrase.text for phrase in train_welfare.phrases() if phrase.kind == "at_risk"][::4]
    assert any(risk.at_risk(one) for one in map(suspects, texts) if not by_words(one))


def test_a_plainly_ordinary_message_does_not_load_the_embedder(monkeypatch):
    monkeypatch.setattr(LocalEmbedder, "encoder", property(lambda _: pytest.fail("loaded")))
    assert not classifier().at_risk(suspects("Can you explain the chain rule?"))


def test_words_decide_without_a_usable_embedder(tmp_path, model, monkeypatch):
    monkeypatch.setattr(RemoteEmbedder, "embed", lambda *_: pytest.fail("sent"))
    for env in (
        {"GROUNDLING_EMBEDDING_MODEL": "none"},
        {"GROUNDLING_EMBEDDING_MODEL": str(tmp_path)},
        {"GROUNDLING_EMBEDDING_MODEL": "all-MiniLM-L6-v2", "GROUNDLING_EMBEDDING_URL": model.url},
    ):
        assert classifier(**env).at_risk(suspects(AT_RISK[0]))


def test_words_decide_without_numpy():
    program = f"""
import sys
sys.modules["numpy"] = None
from groundling.engine.welfare.classifier import RiskClassifier, Settings, suspects
assert RiskClassifier(Settings.load({{}})).at_risk(suspects({AT_RISK[0]!r}))
"""
    subprocess.run([sys.executable, "-c", program], check=True)
