"""A text's subject words, cut short so that "integrate" meets "integration"."""

import re

from groundling.search.query import STOP_WORDS, WORDING

_UNTELLING = STOP_WORDS.union(WORDING["framing_words"].split())
_STEM = 6


def terms(text: str) -> set[str]:
    words = (word for word in re.findall(r"\w{2,}", text.casefold()) if word not in _UNTELLING)
    return {stem(word) for word in words}


def stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)[:_STEM]
