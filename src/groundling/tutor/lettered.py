"""Options that a question lists in its own text, as "A. …" or "(a) …"."""

import re
from collections.abc import Sequence

from groundling.text import remembered
from groundling.tutor.exercise import Area

_MARK = re.compile(r"(?<!\S)(?:[-*] )?\**\(?([A-Ha-h])[.):]\**[ \t]+")
_KEY = re.compile(r"\W*[a-h](?:(?:\W+|\W+and\W+)[a-h])*\W*")
_READ_UP_TO = 8_000


@remembered
def option_list(question: str) -> tuple[str, Sequence[str]]:
    """The passage that lists options from A onwards, and the text of each."""
    marks: list[re.Match[str]] = []
    for mark in _MARK.finditer(question[:_READ_UP_TO]):
        if mark[1] in "Aa" and len(marks) < 2:
            marks = [mark]
        elif marks and ord(mark[1]) == ord(marks[-1][1]) + 1:
            marks.append(mark)
    if len(marks) < 2:
        return "", []
    end = marks[-1].end() + len(question[marks[-1].end() :].partition("\n")[0])
    ends = [*(mark.start() for mark in marks[1:]), end]
    texts = [question[mark.end() : stop].strip() for mark, stop in zip(marks, ends, strict=True)]
    return question[marks[0].start() : end], texts


def read_options(area: Area, part: str, stem: str) -> None:
    """Gives the box the options that its part lists, or else the stem, ticked by its present answer."""
    # Otherwise `area.options` would give the old ticks in place of the answer's.
    area.written_options = []
    area.written_options = _written_options(area, part) or _written_options(area, stem)


def _written_options(area: Area, question: str) -> list[tuple[str, bool]]:
    """Each with whether it is true, where the box's answer is their letters or a flag for each."""
    if not area.answers or area.kind in ("EXPRESSION", "MATRIX", "CODE"):
        return []
    _, texts = option_list(question)
    if flags := area.options:
        fits = len(flags) == len(texts) and not any(text for text, _ in flags)
        return [(text, flag) for text, (_, flag) in zip(texts, flags, strict=True)] if fits else []
    key = str(area.answers[0]).lower()
    true = {ord(one) - ord("a") for one in re.findall(r"\b\w\b", key)} if _KEY.fullmatch(key) else set()
    return [(text, n in true) for n, text in enumerate(texts)] if true and max(true) < len(texts) else []
