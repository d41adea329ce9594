"""What an embedding model's own files do not say about it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Traits:
    label: str | None = None
    # It reads this much of each text.
    max_tokens: int = 256
    # The cosine that means what 0 means with all-MiniLM-L6-v2, on whose scale every threshold is set.
    unrelated: float = 0.0
    # The share of a search's ranking that goes by its vectors. Keywords have the rest.
    share: float = 0.5

    def similarity(self, cosine: float) -> float:
        """On the scale where unrelated texts have about 0."""
        return (cosine - self.unrelated) / (1 - self.unrelated)


# By the fingerprint of the weights, so a copy in a folder is known too.
KNOWN = {
    "553b8b035193": Traits("granite-embedding-small-english-r2", max_tokens=512, unrelated=0.73, share=0.6)
}
