"""Reading files as people save them, and writing them whole."""

import codecs
import io
import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any
from uuid import uuid4

import yaml
from dotenv.parser import parse_stream

from groundling.errors import SetupError
from groundling.text import clean

_HIGH_BYTES = re.compile(rb"[\x80-\xff]{3,}")
_MANGLED_LATEX = re.compile(r"[\a\b\f\v\x1b]|(?<!\$)\$(?:[^$\s\d][^$]{0,80})?[\n\r\t][a-z][^$]{0,80}\$")


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32, Windows-1252 or another code page, judged on the whole content."""
    if wide := wide_encoding(data):
        return data.decode(wide, errors="replace")
    text = data.decode("utf-8-sig", errors="replace")
    damaged = text.count("\ufffd")
    # Other encodings hardly ever form valid UTF-8, so a few bad bytes among good ones are only damage.
    if not damaged or len(text) - len(text.encode("ascii", errors="ignore")) > 2 * damaged:
        return text
    if data.startswith(codecs.BOM_UTF8) or data.count("\ufffd".encode()) == damaged:
        return text
    # Western languages have an accent here and there, where other scripts have whole words of high bytes.
    if len(data) - len(_HIGH_BYTES.sub(b"", data)) > damaged // 2 > 8:
        from charset_normalizer import from_bytes

        if guess := from_bytes(data).best():
            return str(guess)
    return data.decode("cp1252", errors="replace")


def wide_encoding(data: bytes) -> str | None:
    """Which UTF-16 or UTF-32 the content is in, if any."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data.count(0) > len(data) // 4:
        return "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    return None


def is_folder(path: Path) -> bool:
    """False also for a path that cannot be looked at. Reading it will name the cause."""
    try:
        return path.is_dir()
    except OSError:
        return False


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    return clean(decode(read_bytes(path)))


def read_dotenv() -> dict[str, str | None]:
    """Values as written, with no `${…}` expansion. An unreadable line is an error: it may be a key."""
    path = Path(".env")
    lines = list(parse_stream(io.StringIO(read_text(path)))) if path.is_file() else []
    for line in lines:
        if line.error:
            blank_before = line.original.string.removesuffix(line.original.string.lstrip()).count("\n")
            number = line.original.line + blank_before
            raise SetupError(f".env, line {number}: expected NAME=value, with any quotes closed")
    return {line.key: line.value for line in lines if line.key}


def write_text(path: Path, text: str, *, private: bool = False) -> None:
    write_bytes(path, text.encode(), private=private)


def write_bytes(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace the file in one step, so that a crash leaves the old content or the new.

    A `private` file is for its owner alone. Any other keeps the permissions that it had.
    """
    scratch = path.parent / f"{uuid4().hex}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch(0o600 if private else 0o666, exist_ok=False)
        try:
            if not private and path.is_file():
                scratch.chmod(path.stat().st_mode & 0o777 | 0o200)
            scratch.write_bytes(data)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(f"cannot write {path}: {error.strerror}") from None


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """The safe loader, except that a repeated key or mangled LaTeX is an error and not a silent loss."""

    def construct_scalar(self, node: yaml.ScalarNode) -> Any:
        if getattr(node, "style", None) == '"' and _MANGLED_LATEX.search(node.value):
            problem = "double quotes turn LaTeX's backslashes into control characters; use single quotes"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
        return super().construct_scalar(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen: set[Hashable] = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"'{key.value}' is set twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        content = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        tabbed = "\t" in "".join(text.split("\n")[line : line + 1])
        cause = "indent with spaces, not tabs" if tabbed else error.problem
        raise SetupError(f"{path}, line {line + 1}: {cause}") from None
    except (yaml.YAMLError, ValueError, KeyError, AttributeError) as error:
        raise SetupError(f"{path}: a value does not fit its type: {str(error).splitlines()[0]}") from None
    if not isinstance(content, dict):
        raise SetupError(f"{path}: expected lines of the form 'key: value'")
    return content
