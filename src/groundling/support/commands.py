"""`groundling procedures`."""

import json
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from groundling.errors import SetupError
from groundling.terminal.options import AsJson, AssistantName
from groundling.terminal.progress import say
from groundling.text import one_line

if TYPE_CHECKING:
    from groundling.settings import Settings
    from groundling.support.options import SupportOptions

app = typer.Typer(no_args_is_help=True, help="The written procedures that service requests follow.")


@app.command()
def check(
    folder: Annotated[
        Path | None,
        typer.Argument(
            help="Check this folder or file, with the tools and policies of --assistant or support."
        ),
    ] = None,
    assistant: AssistantName = None,
    as_json: AsJson = False,
) -> None:
    """Name every fault in the procedures of one assistant, or of them all."""
    from groundling.resources import Resources
    from groundling.settings import Settings
    from groundling.support.options import Manuals
    from groundling.support.skill import Support

    settings = Settings.load()
    files: set[Path] = set()
    problems: list[str] = []
    with closing(Resources(settings)) as resources:
        for options in _options(settings, assistant or ("support" if folder else None)):
            checked = options.model_copy(update={"procedures": (folder,)}) if folder else options
            problems += Support.Setup(resources, checked).problems(thorough=True)
            files.update(resources.get(Manuals).get(checked).procedure_set.files.values())
    problems = list(dict.fromkeys(problems))
    if as_json:
        print(json.dumps({"procedures": sorted(map(str, files)), "problems": problems}))
    else:
        print("\n".join(problems) or f"No faults. Procedures checked: {len(files)}")
    if problems:
        raise SetupError(problems[0] + (f" (and {len(problems) - 1} more)" if problems[1:] else ""))


@app.command()
def audit(
    user: Annotated[str | None, typer.Option(help="Only this customer's.")] = None, as_json: AsJson = False
) -> None:
    """Every write that a procedure has begun, with what was confirmed and how it ended, oldest first."""
    from groundling.settings import Settings
    from groundling.stores.records import ID
    from groundling.support.procedures.ledger import Ledger

    with closing(Ledger(Settings.load())) as ledger:
        entries = [one for one in ledger.entries() if user in (None, one["customer"])]
    if as_json:
        print(json.dumps({"actions": [{"action_id": one.pop(ID), **one} for one in entries]}))
        return
    for one in entries:
        heading = (one["at"][:19], one[ID], one["customer"] or "(not signed in)", one["tool"], one["outcome"])
        details = (one["described"], json.dumps(one["arguments"], ensure_ascii=False), one.get("result"))
        print("\n    ".join(map(one_line, ["  ".join(heading), *filter(None, details)])))
    if not entries:
        say("No write has been made.")


def _options(settings: "Settings", name: str | None) -> list["SupportOptions"]:
    from groundling.assistants.catalogue import Catalogue
    from groundling.support.options import SupportOptions

    catalogue = Catalogue(settings.assistants)
    assistants = [catalogue.get(one) for one in ([name.lower()] if name else catalogue.names)]
    found = [
        options for one in assistants for _, options in one.skills if isinstance(options, SupportOptions)
    ]
    if name and not found:
        raise SetupError(f"the assistant '{name}' has no procedures: it does not list the skill support")
    return found
