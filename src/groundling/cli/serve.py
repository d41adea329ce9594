"""`groundling serve`."""

from typing import Annotated

import typer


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
