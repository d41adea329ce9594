"""An assistant's policy documents. They have an index of their own, so no other assistant finds them."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from groundling.readers import read_paths
from groundling.readers.document import Block, Document, Unreadable
from groundling.settings import Settings
from groundling.support.procedures.choosing import words_of
from groundling.text import digest, paragraphs
from groundling.tools.tool import Source

if TYPE_CHECKING:
    from groundling.search.library import Library

_ECHO = 0.3


class Policies:
    """Its calls block."""

    def __init__(self, settings: Settings, paths: Sequence[Path]) -> None:
        self._settings = settings
        self._sections: list[Source] = []
        self._library: Library | None = None
        self._lock = threading.Lock()
        self.problems: list[str] = []
        for document in read_paths(paths):
            if isinstance(document, Unreadable):
                self.problems.append(f"policies: {document}")
            else:
                self._sections += _sections(document)
        self.by_heading = {(one.section or one.title).casefold(): one for one in reversed(self._sections)}

    def search(self, query: str) -> list[Source]:
        """The relevant passages, the best first. A score is a relevance."""
        # Every document here is a policy, so that word tells none from another.
        query = re.sub(r"(?i)\b(?:polic(?:y|ies)|rules?)\b", "", query)
        hits = self._indexed().search(query).hits if self._sections else []
        found = [
            replace(self._sections[int(hit.source)], text=hit.text, score=hit.scores["relevance"])
            for hit in hits
        ]
        return sorted(found, key=lambda one: _standing(one, query), reverse=True)

    def close(self) -> None:
        if self._library:
            self._library.close()

    def _indexed(self) -> "Library":
        from groundling.models.embeddings import SMALL_MODEL
        from groundling.search.library import Library
        from groundling.stores.sqlite_index import SqliteIndex

        with self._lock:
            if not self._library:
                # Named after all that it is made from, so processes share it and it is never out of date.
                made_from = repr(
                    (self._sections, self._settings.embedding_model, self._settings.embedding_url)
                )
                path = self._settings.stored_at(f"policies/{digest(made_from)}.sqlite")
                # A support turn has that model loaded already, for its intent.
                library = Library(self._settings, SqliteIndex(path), SMALL_MODEL)
                # One that is baked into an image is complete, and read-only.
                if path.is_relative_to(self._settings.data_folder):
                    library.add(
                        Document(str(number), one.label, [Block(text) for text in one.text.split("\n\n")])
                        for number, one in enumerate(self._sections)
                    )
                self._library = library
            return self._library


def _standing(passage: Source, query: str) -> tuple[bool, float]:
    """A heading that the query echoes counts for something. Text before the first one is rarely an answer."""
    headed = passage.section not in (None, passage.title)
    asked, heading = words_of(query), words_of(passage.section or "")
    return headed, (passage.score or 0) + _ECHO * len(asked & heading) / max(len(heading), 1)


def _sections(document: Document) -> Iterator[Source]:
    heading: str | None = None
    blocks: list[Block] = []
    for block in [*(one for one in document.blocks if not one.staff), Block("", "heading")]:
        if block.kind != "heading":
            blocks.append(block)
            continue
        if text := paragraphs(*(one.text for one in blocks)):
            yield Source(document.source, document.title, text, blocks[0].page, document.url, section=heading)
        heading, blocks = block.text, []
