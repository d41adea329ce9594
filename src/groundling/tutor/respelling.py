"""Further readings of a text, for spellings that are too doubtful to be the first.

The answer check reads them all, so a rule here can only stop more.
"""

import html
import re
from collections.abc import Callable

from groundling.maths.compound import with_each_sign, with_list_commas
from groundling.text import remembered
from groundling.tutor.phrases import is_english

_THOUSANDS = {"k": "e3", "M": "e6", "bn": "e9"}
_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # What the student's screen shows as one number.
    (r"&#?\w{2,8};", lambda found: html.unescape(found[0])),
    (r"[\u00ad\u200b-\u200d\u2060\ufeff\ufe0f\u20e3]|(?<=\d)(?:\*\*\*\*|\$\$)(?=\d)", ""),
    (r"\*\*(\d+)\*\*(?=\d)", r"\1"),
    (r"<sup>([^<]{1,20})</sup>", r"^{\1}"),
    # Markdown shows a line break inside a sentence as a space.
    (r"(?<=[^\W_]) ?\n ?(?=[a-z](?!\)))|(?<=\d) ?\n ?(?=[A-Zµ°Ω][A-Za-z]?\b)", " "),
    (r"[‐‑]|(?<!\w)—(?=\d)", "-"),
    (r"-and-", " and "),
    # 1.500.000, 1'500 and 2·5
    (
        r"(?<![\d.])\d{1,3}(?:(?:\.\d{3}){2,}|\.\d{3}(?=,\d)|(?:['’_]\d{3})+)(?!\d)",
        lambda found: re.sub(r"\D", "", found[0]),
    ),
    (r"(?<![\d,.])(\d+)·(\d+)(?![,.]?\d)", r"\1.\2"),
    (r"(?<=\d)(?:k|M|bn)\b", lambda found: _THOUSANDS[found[0]]),
    (r"(?<=[\d)]) (?=[ij]\b)", ""),
    # Formulas as they are spoken.
    (r"\bthe (?=(?:square|cube) root of|natural log of)", ""),
    (r"\b(half|third|quarter)(s?) of (?=(?:pi|[b-z])\b|π)", r"\1\2 times "),
    (r"\bhalf of (?=\d)", "0.5*"),
    (
        r"\b(?:([Dd]ivide)|[Mm]ultiply) ([\d.,]*\d) by (?=\d)",
        lambda found: found[2] + ("/" if found[1] else "*"),
    ),
    (r"(?<=\d) out of (?:the|every) (?=\d)", "/"),
    (r"\btwice (?=sin|cos|tan|ln|log|[b-z]\b)", "2*"),
    (r"\be to the (?:power (?:of )?)?(\S+) (squared|cubed)", r"e^(\1 \2)"),
    (r"\be to the (?:power (?:of )?)?(?:minus |negative )(?=\w)", "e^-"),
    (r"\be to the (?:power (?:of )?)?", "e^"),
    (r"\b([\d.]{1,20}(?: ?°C?| degrees)?) below zero", r"-\1"),
    (r"(?<![\w'’])([b-z]) (?=[b-z]\b)", r"\1*"),
    # A matrix's row, laid out with spaces.
    (
        r"(?m)^[\[|( ]*(-?\d[\d./]*(?:[ \t]+-?\d[\d./]*)+)[\]|) ]*$",
        lambda found: ", ".join(found[1].split()),
    ),
]
_COMMA = re.compile(r"(?<![\d,.])(\d+)(?:,|\{,\})(\d+)(?![,.]?\d)")
_DOTTED_THOUSANDS = re.compile(r"(?<![\d,.])([1-9]\d{0,2})\.(\d{3})(?![,.]?\d)")
_PRODUCT_AFTER_A_SIGN = re.compile(r"(?<=[\w)]) ?([/^]) ?(-?(?:[\d.]*\d[a-zA-Z]{1,2}|[a-zA-Z]{2}))\b(?!\()")
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _RULES]


def readings(text: str) -> list[str]:
    """The text, and each other way in which a student might read it."""
    other = _respelled(text)
    found = [text, other, with_list_commas(text), *with_each_sign(other), _with_decimal_commas(other)]
    return list(dict.fromkeys([*found, with_implied_brackets(other)]))


def with_implied_brackets(text: str) -> str:
    """Typed on one line, x/2y often means x/(2y), and e^-2t means e^(-2t)."""
    return _PRODUCT_AFTER_A_SIGN.sub(r"\1(\2)", text)


def _with_decimal_commas(text: str) -> str:
    """As most of Europe writes numbers: 5,033 is about five, and 50.000 is fifty thousand."""
    if _DOTTED_THOUSANDS.search(text) and not is_english(text):
        text = _DOTTED_THOUSANDS.sub(r"\1\2", text)
    return _COMMA.sub(r"\1.\2", text)


@remembered
def _respelled(text: str) -> str:
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text
