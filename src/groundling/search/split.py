"""Cutting a document into passages along its pages, sections, paragraphs and sentences."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import ceil

from groundling.readers.document import Block, Document
from groundling.readers.spans import INSIDE, LONGEST_SPAN, OPENS, masked
from groundling.stores.index import Passage

# Less than this says too little to be found or quoted, and joins a neighbour where it can.
FRAGMENT = 160
LONGEST_HEADING = 200
# Places to cut, best first. Each pattern finds its last match.
_CUTS = [
    re.compile(f".*(?:{place})", re.DOTALL)
    for place in (
        r"\n\n",
        r"\n(?= *(?:[-*+]|\d{1,3}[.)]) )",
        r"(?<!\be\.g)(?<!\bi\.e)(?<!\bal)[.!?][\"')*]?\s|[。！？]",
        r"\n",
        r"\s",
        f"(?={OPENS})",
    )
]
_REST_OF_SPAN = re.compile(f"{INSIDE}*")


@dataclass
class _Section:
    """What stands under one heading on one page."""

    headings: tuple[str, ...]
    page: int | None
    parts: list[str] = field(default_factory=list)
    # Its heading, where that locates it as a page does.
    place: str = ""

    def __len__(self) -> int:
        return sum(len(part) + 2 for part in self.parts)


def split(document: Document) -> list[Passage]:
    """Passages in reading order, and then those for staff. None crosses a page or a caption's time."""
    size = document.passage_size
    passages = []
    shown = (block for block in document.blocks if not block.staff)
    for (page, _), sections in groupby(_sections(shown, size), lambda section: (section.page, section.place)):
        packed = (replace(one, parts=parts) for one in sections for parts in _packed(one, size))
        passages += [_passage(group, page) for group in _without_fragments(packed, size)]
    headings = {passage.page: passage.headings for passage in passages if passage.page}
    return passages + [
        Passage(part, headings.get(block.page or 0, ()), block.page, staff=True)
        for block in document.blocks
        if block.staff
        for part in _cut(block.text, size)
    ]


def _sections(blocks: Iterable[Block], size: int) -> Iterator[_Section]:
    trail: list[Block] = []
    section = _Section((), None)
    for block in blocks:
        if block.kind == "heading" and len(block.text) <= LONGEST_HEADING:
            # Slides that go on with a topic repeat its title.
            if trail and trail[-1] == block:
                continue
            # A heading with nothing under it, not even a subsection, would otherwise be lost.
            if section.parts or (trail and trail[-1].level >= block.level):
                yield section
            trail = [*(outer for outer in trail if outer.level < block.level), block]
            section = _Section(
                tuple(heading.text for heading in trail),
                block.page,
                place=block.text if block.locates else "",
            )
        elif block.text.strip():
            if section.parts and block.page != section.page:
                yield section
                section = _Section(section.headings, block.page)
            section.page = block.page
            section.parts += _parts(block, size)
    if section.parts or trail:
        yield section


def _parts(block: Block, size: int) -> Iterable[str]:
    if len(block.text) <= (LONGEST_SPAN if block.kind == "code" else size):
        return [block.text]
    lines = block.text.split("\n")
    if block.kind == "code" and len(lines) > 2 and len(lines[0] + lines[-1]) < FRAGMENT:
        return ("\n".join([lines[0], run, lines[-1]]) for run in _runs(lines[1:-1], size))
    if block.kind == "table" and len(lines) > 2 and len(header := "\n".join(lines[:2])) < size:
        return (f"{header}\n{run}" for run in _runs(lines[2:], max(size - len(header), size // 2)))
    return _cut(block.text, size)


def _runs(lines: list[str], size: int) -> Iterator[str]:
    """Whole lines, as many at a time as fit."""
    run: list[str] = []
    length = 0
    for line in lines:
        for part in _cut(line, size) if len(line) > LONGEST_SPAN else [line]:
            if run and length + len(part) > size:
                yield "\n".join(run)
                run, length = [], 0
            run.append(part)
            length += len(part) + 1
    yield "\n".join(run)


def _cut(text: str, size: int) -> Iterator[str]:
    mask = masked(text)
    start = 0
    while start < len(text):
        end = _next_cut(mask, start, size)
        if part := text[start:end].strip():
            yield part
        start = end


def _next_cut(mask: str, start: int, size: int) -> int:
    rest = len(mask) - start
    if rest <= size:
        return len(mask)
    # The last two parts share what is left.
    reach = min(size, rest * 2 // 3)
    for place in _CUTS:
        if found := place.match(mask, start + reach // 2, start + reach):
            return found.end()
    inside = _REST_OF_SPAN.match(mask, start + reach)
    return inside.end() if inside else start + reach


def _packed(section: _Section, size: int) -> Iterator[list[str]]:
    """The section's parts, in groups of about equal length."""
    even = len(section) / max(ceil(len(section) / size), 1)
    group: list[str] = []
    length = 0
    for part in section.parts:
        # A displayed formula or a listing means little without the words that lead up to it.
        led_up_to = part.startswith(("$$", "```")) and length + len(part) <= size * 5 // 4
        if group and not led_up_to and (length >= even or length + len(part) > size):
            lead_in = [group.pop()] if len(group) > 1 and _leads_in(group[-1]) else []
            yield group
            group, length = lead_in, len("".join(lead_in))
        group.append(part)
        length += len(part) + 2
    yield group


def _leads_in(part: str) -> bool:
    """Such as "Theorem 2" or "It follows that:"."""
    return len(part) < FRAGMENT and "\n" not in part and (part.endswith(":") or part[-1:].isalnum())


def _without_fragments(sections: Iterable[_Section], size: int) -> list[list[_Section]]:
    """A fragment joins what follows it, unless it ends a section or the page."""
    groups: list[list[_Section]] = []
    lengths: list[int] = []
    for section in sections:
        length = len(section) or len(section.headings[-1])
        ends_section = groups and length < FRAGMENT and groups[-1][-1].headings == section.headings
        is_short = groups and lengths[-1] < FRAGMENT and _are_nested([*groups[-1], section])
        if is_short or (ends_section and lengths[-1] < size * 3 // 2):
            groups[-1].append(section)
            lengths[-1] += length
        else:
            groups.append([section])
            lengths.append(length)
    if len(groups) > 1 and lengths[-1] < FRAGMENT and _are_nested(groups[-2] + groups[-1]):
        groups[-2:] = [groups[-2] + groups[-1]]
    return groups


def _are_nested(sections: list[_Section]) -> bool:
    """Sections side by side stay apart, or one's text would be cited under the other's heading."""
    paths = sorted((one.headings for one in sections if one.parts), key=len)
    return all(path == paths[-1][: len(path)] for path in paths)


def _passage(group: list[_Section], page: int | None) -> Passage:
    """Filed under its longest section. If there are several, their headings stand in the text."""
    headings = max(group, key=len).headings
    parts: list[str] = []
    shown: tuple[str, ...] = headings
    for section in group:
        if section.headings != shown or not section.parts:
            parts += [outer for outer in section.headings[:-1] if outer not in (*headings, *shown)]
            parts += section.headings[-1:]
        parts += section.parts
        shown = section.headings
    return Passage("\n\n".join(parts), headings, page)
