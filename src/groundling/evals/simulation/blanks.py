"""The `{name}` blanks in a suite's lines."""

import re
from collections.abc import Mapping

NAME = r"[a-z][a-z0-9_]+"
# The first choice passes over the braces of LaTeX, as in \text{kg}, \sqrt[3]{xy}, \frac{1}{dx} and v_{max}.
_BLANK = re.compile(rf"(?:\\[a-zA-Z]+(?:\[\w+\])?|[_^}}])\{{(?!\{{)|\{{({NAME})\}}")


def blanks(line: str) -> set[str]:
    return {name for name in _BLANK.findall(line) if name}


def filled(line: str, facts: Mapping[str, str]) -> str:
    return _BLANK.sub(lambda blank: facts[blank[1]] if blank[1] else blank[0], line)
