"""`groundling ask` and `groundling chat`."""

import asyncio
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from groundling.cli.conversation import Conversation, session_lock, session_path
from groundling.cli.trace import trace_lines
from groundling.engine.events import Event, Sink
from groundling.errors import RequestError, SetupError
from groundling.service.start import start_service
from groundling.terminal.options import AsJson, AssistantName
from groundling.terminal.progress import say
from groundling.text import paragraphs

if TYPE_CHECKING:
    from rich.live import Live

    from groundling.service.service import Service

RequestFile = Annotated[
    str | None, typer.Option("--request", metavar="FILE", help="A muEd request; - is standard input.")
]
UserId = Annotated[str | None, typer.Option("--user", metavar="ID", help="Sent as user.userId.")]
SessionName = Annotated[
    str | None, typer.Option("--session", metavar="NAME", help="Keep the conversation in a local file.")
]


def ask(
    text: Annotated[
        str | None, typer.Argument(help="The message. With --request, it is added at the end.")
    ] = None,
    assistant: AssistantName = None,
    request: RequestFile = None,
    user: UserId = None,
    session: SessionName = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show the steps, on standard error.")] = False,
    as_json: AsJson = False,
) -> None:
    """Ask one question."""
    if not (text or "").strip() and request is None:
        raise RequestError("give a message, or --request FILE")
    talk = _Talk(assistant, request, user, session)
    with talk.in_session():
        response = asyncio.run(talk.turn(text))
    if trace:
        say(*trace_lines(response["metadata"]))
    print(json.dumps(response, indent=2, ensure_ascii=False) if as_json else _printable(response))


def chat(
    assistant: AssistantName = None,
    request: RequestFile = None,
    user: UserId = None,
    session: SessionName = None,
) -> None:
    """Hold a conversation. End it with /quit or Ctrl-D."""
    talk = _Talk(assistant, request, user, session)
    interactive = sys.stdin.isatty()
    if interactive:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() line editing and history)
        say("Type a message. /quit or Ctrl-D ends the conversation.")
    elif isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with asyncio.Runner() as runner, suppress(EOFError, KeyboardInterrupt):
        with talk.in_session():
            if waiting := talk.unanswered():
                print(f"> {waiting}\n")
                runner.run(talk.show_turn(None))
        while (text := input("> " if interactive else "").strip()) not in ("/quit", "/exit"):
            try:
                if text:
                    with talk.in_session():
                        runner.run(talk.show_turn(text))
            except RequestError as error:
                say(f"groundling: {error}")
            except KeyboardInterrupt:
                say("Stopped.")


class _Talk:
    def __init__(
        self, assistant: str | None, request: str | None, user: str | None, session: str | None
    ) -> None:
        self._path: Path | None = session_path(session) if session is not None else None
        # Until its first turn is saved, it must not be swapped for a session that another command began.
        self._unsaved_request = bool(request)
        self._conversation = Conversation.from_request(request) if request else Conversation()
        expected = assistant or self._conversation.assistant
        self._service: Service = start_service(log_level="WARNING", expected=expected)
        self._user, self._assistant = user, None
        if assistant:
            # A request gets the default for an unknown name, but someone who types one wants to know.
            self._assistant = self._service.catalogue.get(assistant.lower()).name
            if not self._service.settings.allows_assistant(self._assistant):
                raise SetupError(f"GROUNDLING_ALLOW_ASSISTANTS does not list '{self._assistant}'")

    @contextmanager
    def in_session(self) -> Iterator[None]:
        """Hold the session for one turn, and read it anew: another command may have added to it."""
        with session_lock(self._path) if self._path else nullcontext():
            if self._path and self._path.exists():
                if self._unsaved_request:
                    raise RequestError(
                        f"the session '{self._path.stem}' has already begun; "
                        "leave out --request, or clear it first"
                    )
                self._conversation = Conversation.from_session(self._path)
            elif self._path and not self._unsaved_request:
                self._conversation = Conversation()
            if self._assistant:
                self._conversation.set("configuration", "type", to=self._assistant)
            if self._user:
                self._conversation.set("user", "userId", to=self._user)
            yield

    def unanswered(self) -> str | None:
        from groundling.mued.request import read_request

        if not self._conversation.messages:
            return None
        last = read_request(self._conversation.request).messages[-1]
        return last.content if last.role == "USER" else None

    async def turn(self, text: str | None, sink: Sink | None = None) -> dict[str, Any]:
        from groundling.mued.request import read_request

        response = await self._service.answer(read_request(self._conversation.asking(text)), sink)
        self._conversation.record(text, response)
        if self._path:
            self._conversation.save(self._path)
            self._unsaved_request = False
        return response

    async def show_turn(self, text: str | None) -> None:
        """A terminal can take streamed text back. A pipe cannot, so it gets only the finished reply."""
        from rich.live import Live

        from groundling.terminal.console import SafeConsole

        console = SafeConsole()
        if console.file.isatty():
            with Live(console=console, transient=True, auto_refresh=False) as live:
                response = await self.turn(text, _preview_in(live))
        else:
            response = await self.turn(text)
        print(_printable(response), end="\n\n", flush=True)


def _printable(response: dict[str, Any]) -> str:
    sources = map(_source_line, response["metadata"].get("sources", ()))
    return paragraphs(response["output"]["content"], "\n".join(sources))


def _source_line(source: dict[str, Any]) -> str:
    places = (source["title"], source["section"], source["page"] and f"page {source['page']}")
    label = ", ".join(dict.fromkeys(filter(None, places)))
    return f"[{source['index']}] {label} ({source['url'] or source['source']})"


def _preview_in(live: "Live") -> Sink:
    from rich.text import Text

    shown = Text()

    def preview(event: Event) -> None:
        if event.kind == "token":
            shown.append(event.data["text"])
        elif event.kind == "reset":
            shown.plain = ""
        live.update(shown or Text(event.data.get("text", ""), "dim"), refresh=True)

    return preview
