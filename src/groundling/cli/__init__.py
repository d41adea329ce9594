"""The `groundling` command. Only the command that is named is imported."""

import sys
from collections.abc import Iterator, Mapping
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from groundling import __version__
from groundling.errors import GroundlingError, not_installed
from groundling.features import features
from groundling.service.lazy_packages import import_lazily
from groundling.terminal.streams import escape_output

_FIRST = {
    "serve": "groundling.cli.serve:serve",
    "ask": "groundling.cli.talk:ask",
    "chat": "groundling.cli.talk:chat",
    "doctor": "groundling.cli.doctor:doctor",
    "demo": "groundling.cli.demo:demo",
    "bake": "groundling.cli.bake:bake",
    "simulate": "groundling.cli.simulate:simulate",
}
_AMONG_THE_FEATURES = {
    "eval": "groundling.cli.evaluate:app",
    "sessions": "groundling.cli.sessions:app",
    "tools": "groundling.cli.tools:app",
}


class _Commands(Mapping[str, Any]):
    def __init__(self) -> None:
        added = {name: code for feature in features() for name, code in feature.commands.items()}
        self._code = _FIRST | dict(sorted((_AMONG_THE_FEATURES | added).items()))

    def __getitem__(self, name: str) -> Any:
        # Help is plain text: drawing it with Rich would take longer than all the rest.
        holder, found = typer.Typer(rich_markup_mode=None), resolve_name(self._code[name])
        if isinstance(found, typer.Typer):
            holder.add_typer(found, name=name)
        else:
            holder.command(name)(found)
        return _with_whole_summaries(typer.main.get_group(holder).commands[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._code)

    def __len__(self) -> int:
        return len(self._code)


def _with_whole_summaries(command: Any) -> Any:
    """A list of commands would otherwise cut each summary to one line."""
    command.short_help = (command.help or "").partition("\n\n")[0]
    for below in getattr(command, "commands", {}).values():
        _with_whole_summaries(below)
    return command


class _Root(TyperGroup):
    def __init__(self, **options: Any) -> None:
        options["commands"] = _Commands()
        super().__init__(**options)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(self.commands)


app = typer.Typer(
    cls=_Root,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A stateless chat function for universities."""


def main() -> None:
    """Any failure is one line on standard error."""
    escape_output()
    import_lazily()
    try:
        sys.exit(app(standalone_mode=False))
    except GroundlingError as error:
        sys.exit(f"groundling: {error}")
    except ModuleNotFoundError as error:
        sys.exit(f"groundling: this command {not_installed(error.name)}")
    except typer.TyperException as error:
        # Without arguments, the message is the help.
        message = error.format_message()
        print(
            message if message.startswith("Usage:") else f"groundling: {message} (see --help)",
            file=sys.stderr,
        )
        sys.exit(2)
