"""The commands of `groundling directory` that import and mend."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from groundling.terminal.options import AsJson
from groundling.terminal.progress import now_and_then
from groundling.text import some_of

if TYPE_CHECKING:
    from groundling.research.importing.importer import Report
    from groundling.research.importing.ledger import Ledger

app = typer.Typer()

_SHOWN = 10
_REMARKS = (
    "merged_papers",
    "untitled_papers",
    "undated_papers",
    "uncounted_papers",
    "staff_with_papers",
    "external_people",
    "linked_patents",
    "derived_units",
    "derived_h_indexes",
)


@app.command("import")
def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", show_default=False)],
    as_json: AsJson = False,
) -> None:
    """Add OpenAlex, Scopus, Web of Science, RIS or BibTeX papers, Lens patents or a staff list.

    Give files or folders. The format is recognised from the content.
    It is safe to repeat, and a failure changes nothing.
    """
    from groundling.research.importing import formats
    from groundling.research.importing.importer import Importer
    from groundling.settings import Settings

    progress = now_and_then()
    passed_over: list[str] = []
    with closing(Importer(Settings.load(), progress, partial(print, file=sys.stderr))) as importer:
        report = importer.add(formats.read_all(files, progress, passed_over))
    report.passed_over = passed_over
    print(json.dumps(asdict(report)) if as_json else "\n".join(_lines(report)))


@app.command()
def units(as_json: AsJson = False) -> None:
    """List the units, each under its parent, with their other spellings."""
    from groundling.directory import layout, rows
    from groundling.research.importing import say
    from groundling.settings import Settings
    from groundling.stores.places import open_records

    with closing(open_records(Settings.load(), layout.STORE, layout.FIELDS)) as records:
        people = {group.key[0]: group.count for group in records.group(layout.PEOPLE, ["department"]).rows}
        found: list[dict[str, Any]] = [
            {
                "id": unit["_id"],
                "name": rows.text(unit.get("name")),
                "category": rows.text(unit.get("category")) or "Other",
                "parent": unit.get("parent"),
                "aliases": rows.texts(unit.get("aliases")),
                "people": people.get(unit["_id"], 0),
                "derived": bool(unit.get("derived")),
                "external": bool(unit.get("external")),
            }
            for unit in records.find(layout.UNITS)
        ]
    own = {unit["id"]: unit["people"] for unit in found}
    for unit in found:
        unit["people"] = sum(own[one["id"]] for one in _family(found, unit))
    found.sort(key=lambda unit: str(unit["name"]).casefold())
    print(json.dumps(found) if as_json else "\n".join(_tree(found, None)) or say("no_units"))


@app.command()
def merge(
    name: Annotated[str, typer.Argument(metavar="A", show_default=False)],
    into: Annotated[str, typer.Argument(metavar="B", show_default=False)],
) -> None:
    """Merge the unit or person A into B. Later imports keep them merged."""
    from groundling.research.importing import mending

    _mend(lambda ledger: mending.merge(ledger, name, into))


@app.command()
def remove(name: Annotated[str, typer.Argument(show_default=False)]) -> None:
    """Take a unit or a person out, but not their papers. Later imports leave them out."""
    from groundling.research.importing import mending

    _mend(lambda ledger: mending.remove(ledger, name))


@app.command()
def institution(names: Annotated[list[str], typer.Argument(metavar="NAME...", show_default=False)]) -> None:
    """Say whose directory it is: the institution's name, and then any other names that it has."""
    from groundling.research.importing import mending

    _mend(lambda ledger: mending.name_institution(ledger, names))


@app.command()
def undo() -> None:
    """Take back the last merge, removal or naming of the institution."""
    from groundling.research.importing import mending

    _mend(mending.undo)


def _mend(change: "Callable[[Ledger], str]") -> None:
    from groundling.research.importing.importer import Importer
    from groundling.settings import Settings

    with closing(Importer(Settings.load(), now_and_then(), partial(print, file=sys.stderr))) as importer:
        print(importer.mend(change))


def _family(units: list[dict[str, Any]], unit: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield unit
    for child in (one for one in units if one["parent"] == unit["id"]):
        yield from _family(units, child)


def _tree(units: list[dict[str, Any]], parent: str | None) -> Iterator[str]:
    from groundling.research.importing import say

    for unit in (unit for unit in units if unit["parent"] == parent):
        marks = (mark for mark in ("derived", "external", "aliases") if unit[mark])
        yield say("unit", **unit) + "".join(
            say(f"unit_{mark}", names=" | ".join(unit["aliases"])) for mark in marks
        )
        yield from ("  " + line for line in _tree(units, unit["id"]))


def _lines(report: "Report") -> Iterator[str]:
    from groundling.research.importing import say

    if report.replaced_demo:
        yield say("replaced_demo")
    for file in report.files:
        yield say("file_read", **vars(file) | {"skipped": len(file.skipped)})
        for key, problems in (("skipped", file.skipped), ("warning", file.warnings)):
            for problem in problems[:_SHOWN]:
                yield "  " + say(key, file=file.file, where=problem.where, why=problem.why)
            if problems[_SHOWN:]:
                yield "  " + say("more", count=len(problems) - _SHOWN)
    if report.passed_over:
        yield say("passed_over", files=some_of(report.passed_over, _SHOWN))
    yield say("totals", **report.directory)
    yield from ("  " + say(key, count=report.directory[key]) for key in _REMARKS if report.directory[key])
    if report.home_institution:
        yield "  " + say("home", name=report.home_institution)
    elif report.directory["derived_units"]:
        yield "  " + say("no_home")
    if names := report.ambiguous_names:
        yield "  " + say("ambiguous", names=some_of(names, _SHOWN))
    yield from report.notes
