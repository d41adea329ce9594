"""A report in the terminal, as JSON and as a page, for every command that measures."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from groundling import __version__
from groundling.errors import GroundlingError
from groundling.evals.report import Suite, as_json, missed, summary
from groundling.terminal.progress import say

if TYPE_CHECKING:
    from rich.table import Table

ShowFailures = Annotated[bool, typer.Option("--failures", help="Also print each case that went wrong.")]
HtmlFile = Annotated[
    Path | None, typer.Option("--html", dir_okay=False, help="Also write the report as one HTML page.")
]
Check = Annotated[bool, typer.Option("--check", help="Exit with status 1 if a target is missed.")]

_COLOURS = {"met": "green", "missed": "red"}
_PIPED_WIDTH = 130


@dataclass(frozen=True)
class Output:
    failures: bool = False
    as_json: bool = False
    html: Path | None = None
    check: bool = False
    title: str = "Groundling evaluation"

    def show(self, suites: Sequence[Suite], **more_json: object) -> None:
        """The page comes second, so that a path that cannot be written loses no figures."""
        if self.as_json:
            say(*(note for suite in suites for note in suite.notes))
            print(json.dumps(as_json(suites) | more_json))
        else:
            _print(suites, self.failures)
        if self.html:
            from groundling.evals.report_page import as_html
            from groundling.files import write_text

            made = f"Groundling {__version__}, {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
            write_text(self.html, as_html(suites, self.title, made))
            say(f"Wrote {self.html}")
        if self.check and (names := [measure.name for measure in missed(suites)]):
            raise GroundlingError(f"targets were missed: {'; '.join(names)}")


def _print(suites: Sequence[Suite], failures: bool) -> None:
    from rich.text import Text

    from groundling.terminal.console import SafeConsole

    console = SafeConsole()
    if isinstance(console.file, io.TextIOWrapper):
        # Not every locale has "≥".
        console.file.reconfigure(errors="replace")
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    for suite in suites:
        console.print(Text.assemble((suite.name, "bold"), f"  {suite.data}".rstrip()), soft_wrap=True)
        for measure in suite.measures if failures else ():
            for case in measure.failures:
                print(f"--- {measure.name}\n{case}\n")
        if suite.measures:
            console.print(_table(suite))
        for note in [f"Not run: {suite.not_run}"] if suite.not_run is not None else suite.notes:
            print(f" {note}")
        print()
    print(summary(suites))


def _table(suite: Suite) -> "Table":
    from rich.table import Column, Table
    from rich.text import Text

    numbers = (Column(name, justify="right", no_wrap=True) for name in ("value", "cases", "target"))
    table = Table("measure", *numbers, Column("verdict", no_wrap=True), box=None)
    for measure in suite.measures:
        verdict = measure.verdict or ""
        table.add_row(measure.name, *measure.cells(), Text(verdict, _COLOURS.get(verdict, "")))
    return table
