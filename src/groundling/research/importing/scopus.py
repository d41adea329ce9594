"""Scopus CSV. Older exports part authors with commas, and have no full names."""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Collection

from groundling.research.importing import names, values
from groundling.research.importing.facts import Author, Problem, Work, identified
from groundling.research.importing.tables import Row

HEADINGS = {
    "authors": r"authors?( s)?|author names",
    "full_names": r"authors? full ?names?",
    "ids": r"authors?( s)? ids?",
    "title": r"((document|article|paper) )?title",
    "year": r"(publication )?year",
    "venue": r"source title|journal",
    "citations": r"cited ?by( count)?|citations?( count)?|times cited",
    "doi": r"doi",
    "link": r"link|url",
    "affiliations": r"affiliations?",
    "placed": r"authors with affiliations?",
    "abstract": r"abstract",
    "type": r"(document )?type",
    "eid": r"eid",
    "open_access": r"open access|access type",
}
NEVER_EMPTY = ("title", "link", "eid")
_PLACEHOLDER = re.compile(r"\[No .* (?:available|found)\]", re.IGNORECASE)
_COPYRIGHT = re.compile(r"(?<=[.?!]) (?:Copyright:? )?©.{0,250}$")
_MAX_PIECES = 20
_WITH_ID = re.compile(r"(.*?)\s*(?:\((\d+)\))?")


def recognises(fields: Collection[str]) -> bool:
    return "title" in fields and any(name in fields for name in ("authors", "full_names", "eid"))


def read(row: Row) -> Work | Problem:
    row.cells = {name: _PLACEHOLDER.sub("", cell) for name, cell in row.cells.items()}
    # Scopus leaves the cell empty for a paper that nobody cites.
    uncited = "citations" in row.cells and not row["citations"]
    work = Work(
        "scopus",
        id=row["eid"],
        doi=values.doi(row["doi"]),
        title=values.prose(row["title"]),
        abstract=_COPYRIGHT.sub("", values.prose(row["abstract"])),
        year=row.read("year", values.year),
        citations=0 if uncited else row.read("citations", values.count),
        type=values.document_type(row["type"]),
        venue=values.prose(row["venue"]),
        link=values.link(row["link"]),
        authors=_authors(row),
        open_access=values.is_open(row["open_access"]) if "open_access" in row.cells else None,
    )
    placed = {line for author in work.authors for line, _ in author.affiliations}
    work.affiliations = [
        [line, ""] for line in values.several(row["affiliations"], ";") if line not in placed
    ]
    return identified(work, row.where)


def _authors(row: Row) -> list[Author]:
    short = _short_names(row["authors"])
    written = values.several(row["full_names"], ";") or short
    # A spreadsheet turns a lone identifier into 5.72E+10, which is nobody's.
    ids = [one.removesuffix(".0") for one in values.several(row["ids"], "[;,](?!\\d+E)")]
    ids = [one if one.isdecimal() else "" for one in ids] if len(ids) == len(written) else []
    authors = []
    for place, one in enumerate(written):
        found = _WITH_ID.fullmatch(one)
        name = names.parse(found[1] if found else one)
        authors.append(Author(name.given, name.surname, (found and found[2]) or (ids[place] if ids else "")))
    _place(authors, row)
    return [author for author in authors if author.surname]


def _short_names(cell: str) -> list[str]:
    """From "Rao A.; Li B.", "Rao A., Li B." or "Rao, A., Li, B."."""
    if ";" in cell:
        return values.several(cell, ";")
    parts = values.several(cell, ",")
    if len(parts) == 2 and "." not in cell and " " not in parts[0]:
        return [cell]
    found: list[str] = []
    for part in parts:
        if found and all(map(names.is_initials, part.split())):
            found[-1] += f", {part}"
        elif part.rstrip(".") not in ("Jr", "Sr", "II", "III"):
            found.append(part)
    return found


def _place(authors: list[Author], row: Row) -> None:
    """Each entry is a name and then that author's affiliations, all parted by commas."""
    known = {_pieces(line): line for line in values.several(row["affiliations"], ";")}
    entries: defaultdict[str, deque[tuple[list[str], str]]] = defaultdict(deque)
    for entry in values.several(row["placed"], ";"):
        start = values.words(entry[:80])
        entries["".join(start[:1])].append((start, entry))
    shared = [*known.values()] if len(known) == 1 and not entries else []
    for author in authors:
        surname, lines = values.words(author.surname), shared
        alike = entries["".join(surname[:1])]
        if found := next((one for one in alike if one[0][: len(surname)] == surname), None):
            alike.remove(found)
            lines = _known_in(found[1], known) or [found[1].partition(",")[2].strip()]
        author.affiliations = [[sys.intern(line), ""] for line in lines if line]


def _pieces(line: str) -> tuple[str, ...]:
    return tuple(piece.strip() for piece in line.split(","))


def _known_in(entry: str, known: dict[tuple[str, ...], str]) -> list[str]:
    """The longest first, since one affiliation may be the end of another."""
    pieces, lines, start = _pieces(entry), [], 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + _MAX_PIECES), start, -1)
        end = next((end for end in ends if pieces[start:end] in known), None)
        if end:
            lines.append(known[pieces[start:end]])
        start = end or start + 1
    return lines
