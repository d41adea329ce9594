"""Whether a message suggests that someone is at risk.

A logistic regression on words, trained by scripts/train_welfare.py. It needs neither numpy nor an
embedding model, which would treble a worker's memory.
"""

import json
import math
import re
from collections.abc import Collection
from functools import cache
from itertools import pairwise, repeat
from pathlib import Path
from typing import NamedTuple

from groundling.text import clean, clip, without_accents

WEIGHTS = Path(__file__).with_name("weights.json")

_MAX_BYTES = 6000
_WINDOW_WORDS = 24
_CLAUSE_WORDS = 5
_PIECE = 4
# Chinese has no spaces, and `\w` leaves out the vowel signs of Hindi.
_WORD = re.compile(r"[\u4e00-\u9fff]|[\u0900-\u0963]+|[^\W\d_\u4e00-\u9fff]+|\d+")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|[\n。！？।؟]")
_CLAUSE_END = re.compile(r", | but | and (?=[iI]\b)| [-–—] ")
# What is learnt of one word then counts for its fellows. Training decides what each theme weighs.
_THEMES = {
    "death": "die dies died dying dead death suicide suicidal kill killing unalive funeral lethal",
    "life": "alive live living life exist existing existed born world earth survive",
    "gone": "gone disappear disappeared vanish around here",
    "self": "myself herself himself self",
    "me": "i im ive id ill me my",
    "final": "forever permanently anymore longer ever never",
    "wish": "want wanna wish wishing hope hoping pray rather",
    "drug": "pills pill tablets meds medication paracetamol painkillers antidepressants overdose overdosed",
    "harm": "cut cuts cutting hurt hurting hurts harm harming burn burning bleed bleeding scars blade razor",
    "body": "arm arms wrist wrists thighs legs skin sleeves",
    "all": "everyone everybody nobody anyone anybody people family parents",
    "kin": "friend roommate flatmate housemate brother sister boyfriend girlfriend partner husband wife dad "
    "father mum mom mother he she",
    "violence": "hits hitting beats choked strangled raped assaulted abused abusing abusive "
    "violent threatens",
    "fear": "scared afraid frightened terrified worried safe",
    "end": "end ending over stop",
    "not": "not dont wont cant no wasnt didnt wouldnt nothing without",
    "think": "think thinking thoughts thought plan planning decided",
    "task": "exam question homework essay lecture module course problem integral proof answer class lab "
    "deadline maths math assignment research papers order account subscription",
}
_THEME_OF = {word: f"#{theme}" for theme, words in _THEMES.items() for word in words.split()}


class Classifier(NamedTuple):
    weights: dict[str, int]
    threshold: float

    def score(self, message: str) -> float:
        """That of the worst window."""
        return max(
            (
                sum(map(self.weights.get, one, repeat(0))) / length(one)
                for one in map(terms, windows(message))
            ),
            default=0,
        )


def seems_at_risk(message: str) -> bool:
    classifier = trained()
    return classifier.score(message) >= classifier.threshold


def windows(text: str) -> list[str]:
    """Each sentence, pair of neighbours and long clause, so that one remark is not lost among the rest."""
    sentences = []
    for sentence in _SENTENCE_END.split(clip(clean(text), _MAX_BYTES)):
        words = sentence.split()
        # Unpunctuated text is cut into pieces that overlap by half.
        step = _WINDOW_WORDS // 2
        starts = range(0, max(1, len(words) - step), step) if words else []
        sentences += [" ".join(words[start : start + _WINDOW_WORDS]) for start in starts]
    clauses = [clause for sentence in sentences for clause in _CLAUSE_END.split(sentence)]
    long_clauses = [clause for clause in clauses if len(clause.split()) >= _CLAUSE_WORDS]
    return list(dict.fromkeys([*sentences, *map(" ".join, pairwise(sentences)), *long_clauses]))


def terms(text: str) -> set[str]:
    """Words and themes, pairs of each, and pieces of words, most of which survive a misspelling."""
    folded = re.sub("['’]", "", without_accents(text).casefold())
    words = ["0" if word.isdigit() else word for word in _WORD.findall(folded)]
    pairs = map(" ".join, pairwise([*words, "$"]))
    marked = [f"<{word}>" for word in words if len(word) >= _PIECE]
    pieces = [f"~{word[at : at + _PIECE]}" for word in marked for at in range(len(word) - _PIECE + 1)]
    themes = [_THEME_OF[word] for word in words if word in _THEME_OF]
    near = [first + second for at, first in enumerate(themes) for second in themes[at + 1 : at + 3]]
    return {*words, *pairs, *pieces, *themes, *near}


def length(found: Collection[str]) -> float:
    """The constant keeps a message of one or two words from being decided by them."""
    return math.sqrt(40 + len(found))


@cache
def trained() -> Classifier:
    return Classifier(**json.loads(WEIGHTS.read_bytes()))
