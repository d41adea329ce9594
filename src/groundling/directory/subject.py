"""What a topic asks for."""

import re
from dataclasses import dataclass

from groundling.directory.spelling import VOCABULARY
from groundling.search.query import words_of
from groundling.stores.index import Vector
from groundling.text import clean, clip, one_line

_FRAME = re.compile(VOCABULARY["topic_frame"], re.IGNORECASE)
_LONGEST = 500


@dataclass
class Subject:
    text: str
    # A record matches if its title or abstract holds every one of these, in any form.
    words: tuple[str, ...]
    # Set by the first step of a query that needs it.
    vector: Vector | None = None


def subject_of(topic: str | None) -> Subject | None:
    text = _FRAME.sub("", clip(one_line(clean(topic or "")), _LONGEST))
    return Subject(text, tuple(words_of(text))) if text else None
