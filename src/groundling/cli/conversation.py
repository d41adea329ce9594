"""The client's side of a conversation: it keeps the history and echoes the summary, as the platform does."""

import fcntl
import json
import re
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from groundling.errors import RequestError, SetupError
from groundling.files import decode, read_bytes, read_text, write_text
from groundling.mued.limits import MAX_BYTES, MAX_MESSAGES, read_json, too_large

SESSION_VERSION = 1
_SESSION_NAME = re.compile(r"\w[\w. -]{0,59}")


class Conversation:
    def __init__(self, request: dict[str, Any] | None = None) -> None:
        self.request: dict[str, Any] = (
            request if request is not None else {"conversationId": str(uuid.uuid4())}
        )

    @classmethod
    def from_request(cls, name: str) -> "Conversation":
        """From a muEd request in a file, or on standard input for `-`."""
        data = sys.stdin.buffer.read(MAX_BYTES + 1) if name == "-" else read_bytes(Path(name))
        try:
            if len(data) > MAX_BYTES:
                raise too_large()
            request = read_json(decode(data))
            if not isinstance(request, dict):
                raise RequestError("the request should be a JSON object with 'messages'")
        except RequestError as error:
            raise RequestError(f"{'standard input' if name == '-' else name}: {error}") from None
        return cls(request)

    @classmethod
    def from_session(cls, path: Path) -> "Conversation":
        advice = f"mend it, or run: groundling sessions clear '{path.stem}'"
        try:
            stored = json.loads(read_text(path))
            if stored["version"] > SESSION_VERSION:
                raise SetupError(f"{path} was written by a newer Groundling")
            if not isinstance(stored["request"]["messages"], list):
                raise TypeError
        except (ValueError, KeyError, TypeError):
            raise SetupError(f"{path} is not a session file; {advice}") from None
        return cls(stored["request"])

    def save(self, path: Path) -> None:
        write_text(
            path, json.dumps({"version": SESSION_VERSION, "request": self.request}, indent=1), private=True
        )

    @property
    def messages(self) -> list[Any]:
        messages = self.request.get("messages") or []
        if not isinstance(messages, list):
            raise RequestError("should be a list", field="messages")
        return messages

    @property
    def assistant(self) -> str:
        """Empty for the default."""
        configuration = self.request.get("configuration")
        return str(configuration.get("type") or "") if isinstance(configuration, dict) else ""

    def set(self, *path: str, to: Any) -> None:
        *parents, last = path
        place = self.request
        for key in parents:
            # Some serialisers write an empty object as [].
            if not place.get(key):
                place[key] = {}
            if not isinstance(place := place[key], dict):
                raise RequestError("should be an object", field=key)
        place[last] = to

    def asking(self, text: str | None) -> dict[str, Any]:
        """The request for the next turn. The conversation changes only once a response is recorded."""
        if text is None:
            return self.request
        tail = self.messages[-(MAX_MESSAGES - 1) :]
        return {**self.request, "messages": [*tail, {"role": "USER", "content": text}]}

    def record(self, text: str | None, response: dict[str, Any]) -> None:
        asked = [] if text is None else [{"role": "USER", "content": text}]
        self.request["messages"] = [*self.messages, *asked, response["output"]]
        self.set("context", "summary", to=response["metadata"]["summary"])
        # It answered one question, and would be taken for the answer to every later one.
        self.request["context"].pop("decision", None)
        self.set("user", "preference", "conversationalStyle", to=response["metadata"]["conversationalStyle"])
        # The request's own credentials are never used, and must not come to rest in a session file.
        llm = (self.request.get("configuration") or {}).get("llm") or {}
        llm.pop("credentials", None)


def sessions_folder() -> Path:
    from groundling.settings import Settings

    return Settings.load().data_folder / "sessions"


def session_path(name: str) -> Path:
    if not _SESSION_NAME.fullmatch(name):
        raise RequestError("a session's name is up to 60 letters, digits, spaces, dots and dashes")
    return sessions_folder() / f"{name}.json"


@contextmanager
def session_lock(path: Path) -> Iterator[None]:
    """Wait for any other command's turn. Saving replaces the session's file, so that cannot be the lock."""
    lock = path.parent.with_name("session-locks") / path.stem
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        file = lock.open("a")
    except OSError as error:
        raise SetupError(f"cannot write {lock}: {error.strerror}") from None
    with file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
