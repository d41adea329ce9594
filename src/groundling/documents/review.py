"""A draft from the documents that cites nothing. The engine holds every draft's claims to their sentences."""

import re
from collections.abc import Mapping

from groundling.engine.grounding.claims import claims_of
from groundling.stemming import stem
from groundling.tools.tool import Source

# Of a draft's words, the share that its passages must have.
_BORROWED = 2 / 3
_FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself"})


def origins(draft: str, sources: Mapping[int, Source]) -> list[Source] | None:
    """The passages that the draft plainly comes from, or None if any claim of it does not.

    A small model forgets to cite, and its rewrite tends to be worse.
    """
    claims = claims_of(draft, sources, every_sentence=True)
    if not all(claim.is_close for claim in claims):
        return None
    found = [
        sources[index] for index in dict.fromkeys(one.index for claim in claims for one in claim.support)
    ]
    known = {word for source in found for word in _stems(f"{source.label} {source.text}")}
    said = [word for claim in claims for word in _stems(claim.text)]
    own = [word for word in said if word not in known]
    # What the writer says of itself is in no document, however much it borrows.
    return found if _FIRST_PERSON.isdisjoint(own) and len(said) - len(own) >= _BORROWED * len(said) else None


def _stems(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"\w+(?:\.\w+)*", text.lower())]
