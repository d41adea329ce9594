"""The stemmer for comparing words in memory. The indexes stem their own text."""

from Stemmer import Stemmer


def stem(word: str) -> str:
    """What the forms of a lower-case English word share: "batteries" and "battery" give "batteri"."""
    # A stemmer cannot be shared between threads, and making one costs about a microsecond.
    return str(Stemmer("english", 0).stemWord(word))
