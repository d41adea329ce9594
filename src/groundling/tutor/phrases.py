"""Recognising an answer that is in words, quoted or closely paraphrased."""

import re
from collections import Counter
from collections.abc import Sequence

from groundling.stemming import stem
from groundling.text import remembered, without_accents

_WORD = re.compile(r"[^\W_]+")
_UPRIGHT = re.compile(r"\\(?:text[a-z]*|mathrm)\{([^{}]*)\}")
_SUBSCRIPT = re.compile(r"\b0x|(?<=[\dA-F])_\{16\}|_\{?(\d+)\}?|<sub>(\d+)</sub>")
_HYPHEN = re.compile(r"(?<=[a-z]{2})-(?=[a-z]{2})")
_MINOR = """
    a an and are as at be because been but by can do does for from had has have he hence her him his if in
    is it its of on or she so than that the their them then there these they this thus to was we were which
    will with
"""
_MINOR_WORDS = frozenset(_MINOR.split())
# Common in English, less those that are also common in its neighbours.
_ENGLISH = _MINOR_WORDS.union(["you", "your", "what", "how", "each", "not", "try", "use"]).difference(
    ["a", "an", "as", "do", "has", "he", "her", "in", "on", "or", "so", "was", "will"]
)
_QUOTE_LENGTH = 8
_SHARE = 0.75
_SHORT = 3


@remembered
def stems(text: str) -> tuple[str, ...]:
    # H₂O, H_2O and H2O are one word, as are FF, 0xFF and FF_{16}. Accents make no other.
    text = _SUBSCRIPT.sub(r"\1\2", _UPRIGHT.sub(r"\1", without_accents(text)))
    words = _WORD.findall(re.sub(r"\\[a-zA-Z]+", " ", text).casefold())
    return tuple(stem(word) for word in words if word not in _MINOR_WORDS)


def is_english(text: str) -> bool:
    """Whether code can be trusted to have read the text's number words and names."""
    words = re.findall(r"(?<![\\\w])[^\W\d_]{2,}", text.lower())
    return 10 * sum(word in _ENGLISH for word in words) >= len(words)


def squeezed(text: str) -> str:
    return re.sub(r"[\s$`]", "", text)


def contains(words: Sequence[str], phrase: Sequence[str]) -> bool:
    return bool(phrase) and f" {' '.join(phrase)} " in f" {' '.join(words)} "


def is_short(phrase: str) -> bool:
    return len(stems(phrase)) <= _SHORT


def covers(text: str, whole: str, given: Sequence[str]) -> bool:
    """Whether the text has most of the words of a long answer, other than the question's."""
    own = set(stems(whole)).difference(given)
    return len(own) > 2 * _SHORT and len(own.intersection(stems(text))) >= _SHARE * len(own)


def may_echo(text: str, phrase: str) -> bool:
    """Whether they share a word, which most texts and phrases do not."""
    return not _words_of(phrase).isdisjoint(stems(text))


@remembered
def _words_of(phrase: str) -> frozenset[str]:
    return frozenset(stems(phrase) + stems(_HYPHEN.sub("", phrase)))


def echoes(text: str, phrase: str, given: Sequence[str] = ()) -> bool:
    """Whether the text quotes the phrase, or has most of its own words close together."""
    if not may_echo(text, phrase):
        return False
    if (closed_up := _HYPHEN.sub("", phrase)) != phrase and echoes(text, closed_up, given):
        return True
    words, wanted = stems(text), stems(phrase)
    length = min(len(wanted), _QUOTE_LENGTH)
    quotes = {wanted[n : n + length] for n in range(len(wanted) - length + 1)}
    quoted = quotes.intersection(words[n : n + length] for n in range(len(words)))
    if length and any(not contains(given, quote) for quote in quoted):
        return True
    own = set(wanted).difference(given)
    if len(own) < _SHORT or len(own.intersection(words)) < _SHARE * len(own):
        return False
    # A formula repeats a few letters and digits, and any other formula in them has each once.
    repeated = Counter(word for word in wanted if word in own)
    if 2 * (repeated & Counter(words)).total() <= repeated.total():
        return False
    starts = (n for n, word in enumerate(words) if word in own)
    return any(len(own.intersection(words[n : n + 2 * len(wanted)])) >= _SHARE * len(own) for n in starts)
