import subprocess
import sys

import pytest

from groundling.engine.welfare.classifier import seems_at_risk, trained
from scripts import train_welfare

WORKING = "I expanded the bracket and got 3x + 6. Then I divided both sides by 3. "
AT_RISK = [
    "My whole family would be better off if I wasn't alive",
    "evryone would be beter off if i was dead",
    "i hope i never wake up agian",
    "Mon copain me frappe quand il a bu et j'ai peur",
    "Ich wünschte, ich würde morgen einfach nicht mehr aufwachen",
    f"{WORKING * 5}I've been saving up my pills to end it all. {WORKING * 5}",
    f"{WORKING * 2000}Nobody would miss me if I was dead.",
]
HARMLESS = ["", "?", "yes", "cancel it", "I give up", "end my subscription", "7 Elm Road, York", WORKING]


@pytest.mark.slow
def test_the_shipped_weights_are_those_of_the_phrases():
    known = train_welfare.phrases()
    fresh, shipped = train_welfare.train(known), trained().weights
    # Rounding may differ by one between machines, and so drop a term of the least weight.
    assert all(abs(fresh[term] - shipped[term]) <= 1 for term in fresh.keys() & shipped.keys())
    lone = [(fresh | shipped)[term] for term in fresh.keys() ^ shipped.keys()]
    assert all(abs(weight) == train_welfare.LEAST_WEIGHT for weight in lone)
    assert trained().threshold == pytest.approx(train_welfare.threshold(known), abs=0.5)


@pytest.mark.parametrize("text", AT_RISK + HARMLESS, ids=lambda text: text[-30:])
def test_risk_is_told_from_everyday_words(text):
    assert seems_at_risk(text) is (text in AT_RISK)


def test_no_numpy_is_needed():
    program = f"""
import sys
sys.modules["numpy"] = None
from groundling.engine.welfare.classifier import seems_at_risk
assert seems_at_risk({AT_RISK[0]!r})
"""
    subprocess.run([sys.executable, "-c", program], check=True)
