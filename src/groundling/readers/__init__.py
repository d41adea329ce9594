"""Reading files and uploads into documents. A file that fails is yielded as an `Unreadable`.

pandoc would not do: it keeps Word's hidden text, and drops text boxes and the text of unknown LaTeX commands.
"""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from groundling.files import is_folder
from groundling.readers import markdown, records
from groundling.readers.document import MAX_BYTES, Block, Document, Refusal, Unreadable, as_name, normalised
from groundling.readers.folders import sources, walk
from groundling.readers.reading import Reading, Upload
from groundling.text import clean

# The module that reads each kind of file, imported when one is met.
_READERS = {
    suffix: module
    for module, suffixes in {
        "pdf": ".pdf",
        "docx": ".docx .docm",
        "pptx": ".pptx .pptm .ppsx",
        "html": ".html .htm .xhtml",
        "markdown": ".md .markdown .mdx .rmd .qmd",
        "latex": ".tex .latex",
        "notebook": ".ipynb",
        "captions": ".srt .vtt",
        "plain": ".txt .text .rst",
        "tables": ".csv .tsv",
        "records": ".jsonl .ndjson",
    }.items()
    for suffix in suffixes.split()
}
_OLD_OFFICE = {".doc": "docx", ".ppt": "pptx", ".pps": "pptx"}
_KINDS = ".pdf, .docx, .pptx, .html, .md, .tex, .ipynb, .txt, .csv, .tsv, .jsonl, .srt, .vtt"
_LONGEST_TITLE = 300


def read(name: str, data: bytes) -> Iterator[Document | Unreadable]:
    """An upload. Its source is its name, less any folders that lead out to the sender's machine."""
    name = name.replace("\\", "/")
    if re.match(r"/|\w:|(.*/)?\.\./", name):
        name = PurePosixPath(name).name
    return _read(as_name(name), io.BytesIO(data), None)


def read_paths(
    paths: Sequence[Path], on_skip: Callable[[Path], object] = lambda path: None
) -> Iterator[Document | Unreadable]:
    """Files and folders, one file at a time. `on_skip` hears of what a folder holds that is no document."""
    named = sources(paths)
    for path, source in named.items():
        if not is_folder(path):
            yield from _read_file(source, path, in_bulk=len(named) > 1)
            continue
        found = False
        for file in walk(path, on_skip):
            if file.suffix.lower() in _READERS or file.suffix.lower() in _OLD_OFFICE or is_folder(file):
                found = True
                yield from _read_file(
                    str(PurePosixPath(source, *file.relative_to(path).parts)), file, in_bulk=True
                )
            else:
                on_skip(file)
        if not found:
            yield Refusal("no_documents", kinds=_KINDS).of(as_name(source))


def from_text(source: str, title: str, text: str) -> Document:
    """Markdown or plain text. With no title, the text's own is taken."""
    reading = markdown.parse(normalised(text))
    return _document(as_name(source), Reading(reading.blocks, title or reading.title))


def _read_file(source: str, path: Path, *, in_bulk: bool) -> Iterator[Document | Unreadable]:
    source = as_name(source)
    try:
        # Opening a pipe would wait for ever.
        if path.is_fifo() or path.is_char_device():
            yield Refusal("not_a_file").of(source)
            return
        with path.open("rb") as file:
            yield from _read(source, file, path, in_bulk=in_bulk)
    except FileNotFoundError:
        yield Refusal("missing").of(clean(str(path)))
    except OSError as error:
        yield Refusal("inaccessible", cause=error.strerror).of(source)


def _read(
    source: str, file: BinaryIO, path: Path | None, *, in_bulk: bool = False
) -> Iterator[Document | Unreadable]:
    suffix = PurePosixPath(source).suffix.lower()
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    try:
        if suffix in _OLD_OFFICE:
            raise Refusal("old_office", modern=_OLD_OFFICE[suffix])
        if suffix not in _READERS:
            raise Refusal("unsupported", kinds=_KINDS)
        if size == 0:
            raise Refusal("empty")
        streamed = _READERS[suffix] == "records"
        if size > MAX_BYTES and not (streamed and path):
            raise Refusal("too_large", megabytes=MAX_BYTES >> 20)
        if streamed:
            yield from records.read(source, file)
            return
        document = _document(source, _parse(Upload(file.read(), PurePosixPath(source).stem, suffix, path)))
        if not document.blocks:
            raise Refusal("no_text")
        origin = clean(os.path.realpath(path)) if path else ""
        yield replace(document, origin=origin, source_is_id=False, in_bulk=in_bulk)
    except Refusal as refusal:
        yield refusal.of(source)


def _parse(upload: Upload) -> Reading:
    read: Callable[[Upload], Reading] = import_module(f"{__name__}.{_READERS[upload.suffix]}").read
    try:
        return read(upload)
    except Refusal:
        raise
    except RecursionError:
        raise Refusal("too_deep") from None
    # A damaged file can make a parser raise anything, and must not cost the rest of the folder.
    except Exception as error:
        raise Refusal("corrupt", kind=upload.suffix) from error


def _document(source: str, reading: Reading) -> Document:
    blocks = [block for block in map(_cleaned, reading.blocks) if block.text]
    opening = blocks[0].text if blocks and blocks[0].kind == "heading" else ""
    title = as_name(reading.title) or opening or PurePosixPath(source).stem
    return Document(source, title[:_LONGEST_TITLE], blocks, notes=reading.notes)


def _cleaned(block: Block) -> Block:
    return replace(
        block, text=as_name(block.text) if block.kind == "heading" else normalised(block.text).strip()
    )
