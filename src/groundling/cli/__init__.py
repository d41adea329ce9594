"""The `groundling` command. Each command imports what it needs, so that `--help` is quick."""

import sys
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from groundling import __version__
from groundling.cli import bake, demo, doctor, evaluate, sessions, simulate, talk, tools
from groundling.errors import GroundlingError, not_installed
from groundling.features import features
from groundling.terminal.streams import escape_output

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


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


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="Any address beyond loopback needs AUTH_KEY.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8080,
    workers: Annotated[
        int | None,
        typer.Option(min=1, help="Processes. By default 2, or 1 with one core or with your own plug-ins."),
    ] = None,
    gateway: Annotated[
        bool, typer.Option("--gateway", help="Only the portal's routes, with no key, for a gateway in front.")
    ] = False,
) -> None:
    """Serve chat, documents and search over HTTP."""
    from groundling.server import server

    server.serve(host, port, workers, gateway=gateway)


app.command()(talk.ask)
app.command()(talk.chat)
app.command()(doctor.doctor)
app.command()(demo.demo)
app.command()(bake.bake)
app.command()(simulate.simulate)
_commands: dict[str, Any] = {"eval": evaluate.app, "sessions": sessions.app, "tools": tools.app}
_commands |= {name: resolve_name(code) for feature in features() for name, code in feature.commands.items()}
for _name, _command in sorted(_commands.items()):
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_name)
    else:
        app.command(_name)(_command)


def main() -> None:
    """Any failure is one line on standard error."""
    escape_output()
    try:
        sys.exit(app(standalone_mode=False))
    except GroundlingError as error:
        sys.exit(f"groundling: {error}")
    except ModuleNotFoundError as error:
        sys.exit(f"groundling: this command {not_installed(error.name)}")
    except typer.TyperException as error:
        # Without arguments the help has been shown, and there is no message.
        if message := error.format_message():
            print(f"groundling: {message} (see --help)", file=sys.stderr)
        sys.exit(2)
