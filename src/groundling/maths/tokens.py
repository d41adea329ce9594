"""Text into tokens. Prose and LaTeX go through the same scan; `letters.py` then decides what letters mean."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from groundling.maths.notation import FUNCTION_WORDS, FUNCTIONS, NAMES, OPERATOR_WORDS, SIGNS
from groundling.maths.numerals import WORDS, plain_digits, read_digits, read_words
from groundling.maths.tree import Number

OPERAND_ENDS = frozenset(
    {"NUMBER", "SYMBOL", "UNIT", "CLOSE", "CLOSE_LIST", "CLOSE_BAR", "PERCENT", "DEGREE", "BANG"}
)


class Token(NamedTuple):
    kind: str
    value: Any
    start: int
    end: int


_BRACED = r"\{(?:[^{}]|\{[^{}]{0,80}\}){0,80}\}"
_SCRIPT = rf"(?:{_BRACED}|\\[a-zA-Z]+|\w)"
_PHRASES = "|".join(re.escape(phrase) for phrase in (*OPERATOR_WORDS, *FUNCTION_WORDS) if " " in phrase)
_TOKEN = re.compile(
    rf"""
      (?P<bullet>^[ \t]*(?:[-*+>•]|\#+)[ \t]+)
    | (?P<space>[^\S\n]+ | \\(?:color|textcolor|hspace|tag|label){_BRACED} | \\(?:left|right)\.)
    | (?P<digits>\d|(?<![\w.])\.(?=\d))
    | (?P<either_sign>plus_minus|minus_plus)
    | (?P<letters>(?:{_PHRASES})\b | [^\W\d_¹²³⁰-₟¼-¾⅐-⅞º]+(?:['’](?:s|t|d|m|ll|re|ve)\b)?)
    | (?P<degree>\^\s*(?:\\circ\b|\{{\s*\\circ\s*\}}))
    | (?P<limits>\\(?:i+nt|oint|sum|prod|lim)(?![a-z])(?:\\limits)?(?:\s*[_^]{_SCRIPT}){{0,2}}
        | (?:[|]|(?<=\]))(?=_)(?:\s*[_^]{_SCRIPT}){{1,2}})
    | (?P<subscript>(?<=[\w}}])_(?:{_BRACED}|\\[a-zA-Z]+|\d+|[a-zA-Z]+)|[₀-₉]+)
    | (?P<superscript>[⁻⁺]?[⁰¹²³⁴-⁹]{{1,9}})
    | (?P<vulgar>[¼-¾⅐-⅞])
    | (?P<two_digits>\\[dt]?(?:frac|binom)\s*\d\d)
    | \\sqrt\[(?P<root>\d)\]
    | \\(?:text[a-z]*|mathrm|mbox|operatorname|si|unit)\s*\{{(?P<text>[^{{}}]{{0,200}})\}}
    | \\(?P<environment>begin|end)\{{(?P<name>[a-zA-Z]+)\*?\}}(?:(?<=array\}})\{{[lcr|]+\}})?
    | (?P<row>\\\\(?:\[\d[\w.]*\])?)
    | (?P<stars>\*+)
    | (?P<sign>\\[a-zA-Z]+|\\.|[=!<>]=|.)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


class Scanner:
    """Collects tokens from consecutive stretches of one text."""

    def __init__(self, text: str) -> None:
        self.tokens: list[Token] = []
        self._text = text
        self._lists = 0
        self._brackets = 0
        self._matrices: list[bool] = []

    def scan(self, start: int, end: int, *, formula: bool, upright: bool = False) -> None:
        """`formula` is for text between dollars, and `upright` for the inside of `\\text`."""
        text, add = self._text, self.tokens.append
        letters = "UPRIGHT" if upright else "ITALIC" if formula else "LETTERS"
        while start < end and (found := _TOKEN.match(text, start, end)):
            kind, stop = found.lastgroup, found.end()
            if kind == "digits":
                value, stop = read_digits(
                    text, start, in_list=self._lists > 0, in_brackets=self._brackets > 0
                )
                add(Token("NUMBER" if value else "OPAQUE", value, start, stop))
            elif kind == "letters":
                word = found[0].lower()
                if (word in WORDS or word == "a") and (read := read_words(text, start)):
                    value, stop = read
                    add(Token("NUMBER", value, start, stop))
                else:
                    add(Token(letters, found[0], start, stop))
            elif kind in ("sign", "either_sign"):
                if (meaning := self._sign(found[0], start, formula))[0] != "SKIP":
                    add(Token(*meaning, start, stop))
            elif kind == "text":
                self.scan(*found.span("text"), formula=False, upright=True)
            elif kind != "space":
                for meaning in self._meaning(found, formula):
                    add(Token(*meaning, start, stop))
            # Half of all matches would be the space after a word. At a line's start one may lead to a bullet.
            start = stop + (text.startswith(" ", stop) and text[stop - 1] != "\n")

    def _meaning(self, found: re.Match[str], formula: bool) -> Iterator[tuple[str, Any]]:
        match found.lastgroup, found[0]:
            case "bullet", written:
                if not formula:
                    yield "STOP", "\n"
                elif sign := SIGNS.get(written.strip()):
                    yield sign, written.strip()
            case "degree", _:
                yield "DEGREE", "°"
            case "limits", written:
                yield "OPAQUE", re.sub(r"\\limits|[\s{}]", "", written)
            case "subscript", written:
                yield "SUBSCRIPT", re.sub(r"\\text|\\mathrm|[\s_{}\\]", "", plain_digits(written))
            case "superscript", written:
                yield from [("POWER", "^"), ("NUMBER", Number(Fraction(plain_digits(written))))]
            case "vulgar", written:
                yield "NUMBER", Number(Fraction(unicodedata.numeric(written)).limit_denominator(10))
            case "two_digits", written:
                yield SIGNS[command := written[:-2].strip()], command
                yield from (("NUMBER", Number(Fraction(int(digit)), Fraction(1))) for digit in written[-2:])
            case "root", _:
                yield "FUNCTION", f"root_{found['root']}"
            case "name", _:
                yield self._environment(found["environment"], found["name"])
            case "row", _:
                yield ("ROW", ";") if any(self._matrices) else ("STOP", "\n")
            case "stars", written:
                if self._between_operands(*found.span()):
                    yield ("TIMES", "*") if written == "*" else ("POWER", "^")

    def _environment(self, edge: str, name: str) -> tuple[str, str]:
        if edge == "begin":
            bracketed = bool(self.tokens) and self.tokens[-1].value in ("(", "[")
            self._matrices.append(
                (name.endswith("matrix") and name[0] not in "vV") or (name == "array" and bracketed)
            )
            return ("OPEN_LIST", "[") if self._matrices[-1] else ("STOP", name)
        return ("CLOSE_LIST", "]") if self._matrices and self._matrices.pop() else ("STOP", name)

    def _sign(self, sign: str, at: int, formula: bool) -> tuple[str, str]:
        name = sign.removeprefix("\\")
        glued = bool(self.tokens) and self.tokens[-1].end == at
        if sign == "&":
            return "COMMA" if any(self._matrices) else "SKIP", ","
        if sign == "\n" and (formula or self._matrices):
            return "SKIP", sign
        if (
            sign == "|"
            and not formula
            and not self._text[max(at - 1, 0) : at + 2].replace("|", "", 1).strip()
        ):
            # A table's rule.
            return "STOP", sign
        if name in FUNCTIONS:
            return "FUNCTION", FUNCTIONS[name]
        if name in NAMES or name in ("top", "intercal"):
            return "SYMBOL", NAMES.get(name, "T")
        if sign == "!" and glued and (formula or re.match(r" ?[+*/=)]|[\d(]", self._text[at + 1 : at + 4])):
            return "BANG", sign
        if sign in "'′" and glued and (formula or self._text[at + 1 : at + 2] in ("(", "'")):
            return "OPAQUE", "'"
        kind = SIGNS.get(sign) or ("OPAQUE" if name != sign or sign in "∫∑∞∂…" else "STOP")
        self._lists = (
            0 if kind == "STOP" else max(self._lists + (kind == "OPEN_LIST") - (kind == "CLOSE_LIST"), 0)
        )
        self._brackets = max(self._brackets + (sign in ("(", "\\{")) - (sign in (")", "\\}", "]", "\n")), 0)
        return kind, sign

    def _between_operands(self, start: int, end: int) -> bool:
        """Stars with like spacing on both sides multiply. Others are Markdown's emphasis."""
        before, after = self._text[max(start - 1, 0) : start], self._text[end : end + 1]
        follows = re.match(r" ?[-−\w($\\.\[]", self._text[end : end + 2]) and after != "."
        return bool(
            before
            and end - start <= 2
            and before.isspace() == after.isspace()
            and follows
            and before not in '("\n$'
        )
