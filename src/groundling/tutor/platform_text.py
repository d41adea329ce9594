"""Teachers' text as the platform exports it, made into plain Markdown."""

import html
import json
import re
from typing import Any

from groundling.text import clean, remembered

_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_IMAGE = re.compile(r"!\[([^\[\]]*)\]\(\s*+<?([^()\s>]*+)[^()]*+\)(?:\{[^{}\n]*=[^{}\n]*\})?")
_HTML_IMAGE = re.compile(r"""<img\b[^<>]*?\bsrc=["']([^"'<>]*)["'][^<>]*>""", re.IGNORECASE)
_ALT = re.compile(r"""\balt=(["'])([^\[\]]*?)\1""", re.IGNORECASE)
_STEP_BREAK = re.compile(r"^[ \t]*(?:\*{3,}|-{3,})[ \t]*$", re.MULTILINE)
_INLINE_CODE = re.compile(r"(?<!`)`[^`]+`(?!`)")
_N_COMMAND = (
    "n(?:u|e|i|eq|eg|ot|otin|abla|mid|leq|geq|less|gtr|exists|ewline|earrow|warrow|subseteq|parallel"
    "|sim|cong|olimits|onumber|orm|atural)(?![a-zA-Z])"
)
_ESCAPE = re.compile(r'\\([\\nrt"])')
_DOUBLED_COMMAND = re.compile(r"\\\\[a-zA-Z]{2}")
_SINGLE_COMMAND = re.compile(r"\\(?:[a-mo-qsu-zA-Z]|[rt][a-z]{2})")
_ESCAPED_NEWLINE = re.compile(rf"(?<!\\)\\(?!{_N_COMMAND})n|(?<=\\n)\\n")


def text_of(value: Any) -> str:
    """Clean text from whatever stands where text was expected."""
    text = _markdown(value)
    return _IMAGE.sub(_in_words, text) if "![" in text else text


def _in_words(image: re.Match[str]) -> str:
    return f"[image: {image[1]}]" if image[1] else "[image]"


def figures_of(value: Any) -> list[str]:
    """The addresses of the images in it."""
    return [image[2] for image in _IMAGE.finditer(_markdown(value))]


def _markdown(value: Any) -> str:
    if isinstance(value, str):
        return _tidied(value)
    if isinstance(value, dict):
        inner = next(
            (value[key] for key in ("text", "markdown", "content", "message", "value") if key in value), None
        )
        return _markdown(inner if inner is not None else list(value.values()))
    if isinstance(value, list):
        return "\n".join(filter(None, map(_markdown, value)))
    return "" if value is None else _tidied(json.dumps(value))


@remembered
def _tidied(text: str) -> str:
    text = _unescaped(text)
    text = clean(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)).replace("\xa0", " ")
    text = _HTML_IMAGE.sub(_as_markdown_image, text)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n"))).strip()


def _as_markdown_image(tag: re.Match[str]) -> str:
    described = _ALT.search(tag[0])
    return f"![{described[2] if described else ''}]({tag[1]})"


def steps_of(title: Any, content: Any) -> list[str]:
    """A section's steps, which `***` or `---` parts. The first carries the section's title."""
    steps = [step.strip() for step in _STEP_BREAK.split(text_of(content)) if step.strip()]
    if steps and (heading := text_of(title)):
        steps[0] = f"**{heading}**\n\n{steps[0]}"
    return steps


def _unescaped(text: str) -> str:
    r"""Undo a second round of escaping where there was one, and leave `\nu` and `\neq` alone."""
    if "\\" not in text or "\n" in text:
        return text
    outside_code = _INLINE_CODE.sub("", text)
    if _DOUBLED_COMMAND.search(outside_code) and not _SINGLE_COMMAND.search(text.replace("\\\\", "")):
        return _ESCAPE.sub(lambda escape: {"n": "\n", "r": "", "t": "\t"}.get(escape[1], escape[1]), text)
    return _ESCAPED_NEWLINE.sub("\n", text) if _ESCAPED_NEWLINE.search(outside_code) else text
