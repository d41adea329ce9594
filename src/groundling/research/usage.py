"""Whether the directory's own records use some words as a subject, where grammar cannot tell."""

from groundling.directory.directory import Directory
from groundling.directory.spelling import plain_words, squeezed
from groundling.errors import GroundlingError
from groundling.search.query import STOP_WORDS
from groundling.stemming import stem

_TITLES_READ, _LONGEST_TOPIC = 10, 6


def is_mentioned(asked: str, directory: Directory) -> bool:
    return bool(_titles(asked, directory))


def is_a_topic(asked: str, directory: Directory) -> bool:
    """For words that nothing marks as one. A participle, such as "retracted", is a kind of paper."""
    return not asked.endswith("ed") and _is_in_a_title(asked, directory)


def _is_in_a_title(asked: str, directory: Directory) -> bool:
    """Almost any word is in some abstract."""
    return any(_stems(asked) <= _stems(title) for title in _titles(asked, directory))


def is_a_phrase(asked: str, directory: Directory) -> bool:
    return any(squeezed(asked) in squeezed(title) for title in _titles(asked, directory))


def shorter_topic(topic: str, directory: Directory) -> str | None:
    """Where no paper has all of a topic's words, the longest start of it that is in some title."""
    words = topic.split()[:_LONGEST_TOPIC]
    if len(words) < 2 or is_mentioned(topic, directory):
        return None
    starts = (
        " ".join(words[:end]) for end in range(len(words) - 1, 0, -1) if words[end - 1] not in STOP_WORDS
    )
    return next((start for start in starts if _is_in_a_title(start, directory)), None)


def _titles(asked: str, directory: Directory) -> list[str]:
    try:
        return directory.titles_on(asked, _TITLES_READ)
    except GroundlingError:
        # The query will fail too, and that names the cause.
        return []


def _stems(text: str) -> set[str]:
    return {stem(word) for word in plain_words(text)}
