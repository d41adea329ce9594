"""The one string that carries a conversation: a readable summary, then state in an HTML comment.

The student has converted the first number. …

<!-- groundling:1:<base64url of JSON>:<checksum> -->
"""

import base64
import json
import re
from typing import Any

from pydantic import BaseModel, Field

from groundling.text import clip, digest, paragraphs, size

VERSION = 1
MAX_STATE_BYTES = 4_000
# Of a summary or a style that a client sends. All of it is checked again in every turn.
MAX_RECALLED = 16_000
MAX_KEPT = 20

_COMMENT = re.compile(r"<!-- groundling:(\d{1,4}):([\w-]{1,4000})=*:(\w{8}) -->\s*\Z", re.ASCII)
# Any closed comment, and the remains of our own where a client cut it short.
_ANY_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|<!--\s*groundling\S*", re.DOTALL | re.IGNORECASE)


class Mark(BaseModel):
    """Where the folded history ends. See `summarising.py`."""

    last: list[str] = Field(default_factory=list, max_length=8)
    since: int = Field(0, ge=0)
    total: int = Field(0, ge=0)
    # The oldest unfolded messages, as role and text, in case the client's next request lacks them.
    kept: list[tuple[str, str]] = Field(default_factory=list, max_length=MAX_KEPT)
    # A digest of the request's first two messages, to tell whether they have gone.
    head: str = ""


class Carried(BaseModel):
    summary: str = Field("", exclude=True)
    conversation: str = ""
    mark: Mark = Field(default_factory=Mark)
    slices: dict[str, dict[str, Any]] = Field(default_factory=dict)


def read_carried(text: Any, conversation_id: str) -> Carried:
    """Damaged, foreign or newer state is dropped. The readable part is kept in any case."""
    text = str(text) if isinstance(text, str | int | float) else ""
    carried = _decode(text)
    conversation = digest(conversation_id) if conversation_id else ""
    if conversation and carried.conversation not in ("", conversation):
        carried = Carried()
    carried.conversation = conversation or carried.conversation
    carried.summary = clip(without_comments(text), MAX_RECALLED)
    return carried


def write_carried(carried: Carried) -> str:
    """Slices keep themselves small. Should they outgrow the limit together, the largest gives way.

    Kept messages take only the room that the slices leave.
    """
    while len(comment := _encode(carried)) > MAX_STATE_BYTES:
        if kept := carried.mark.kept:
            longest = max(size(text) for _, text in kept) * 3 // 4
            carried.mark.kept = [(role, clip(text, longest)) for role, text in kept] if longest else []
            continue
        largest = max(carried.slices, key=lambda name: len(json.dumps(carried.slices[name])))
        del carried.slices[largest]
    return paragraphs(without_comments(carried.summary), comment)


def without_comments(text: str) -> str:
    """A summary is written from a user's words, so nothing in it may pass for state."""
    return _ANY_COMMENT.sub(" ", text).replace("<!--", "<! --").strip()


def _encode(carried: Carried) -> str:
    data = base64.urlsafe_b64encode(carried.model_dump_json(exclude_defaults=True).encode())
    body = data.decode().rstrip("=")
    return f"<!-- groundling:{VERSION}:{body}:{digest(body)} -->"


def _decode(text: str) -> Carried:
    comment = _COMMENT.match(text, max(text.rfind("<!--"), 0))
    if not comment or int(comment[1]) != VERSION or digest(comment[2]) != comment[3]:
        return Carried()
    try:
        return Carried.model_validate_json(base64.urlsafe_b64decode(comment[2] + "=="))
    except ValueError:
        return Carried()
