"""Deciding from its neighbours whether a run of letters is a word, an operator, symbols or a unit."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from groundling.markdown import pieces
from groundling.maths.notation import (
    CALLS,
    FUNCTION_WORDS,
    FUNCTIONS,
    NAMES,
    OPERATOR_WORDS,
    POWER_WORDS,
    SHORT_WORDS,
)
from groundling.maths.tokens import OPERAND_ENDS, Scanner, Token
from groundling.maths.tree import Number

_LETTER_KINDS = ("LETTERS", "ITALIC", "UPRIGHT")
_OPERATORS = frozenset(
    {"PLUS", "MINUS", "TIMES", "DOT", "OVER", "DIVIDE", "POWER", "EQUALS", "ABOUT", "COMPARE"}
)
_OPERAND_STARTS = frozenset(
    {"NUMBER", "SYMBOL", "OPEN", "OPEN_LIST", "FRAC", "CHOOSE", "FUNCTION", "BAR", "MINUS", "ITALIC"}
)
_NAME = re.compile("|".join(sorted({*FUNCTIONS, *NAMES} - {"mu", "nu", "xi"}, key=len, reverse=True)) + "|.")
_MEANINGFUL = re.compile(
    "|".join({*FUNCTIONS, *CALLS, *NAMES, *OPERATOR_WORDS, *POWER_WORDS, *FUNCTION_WORDS}), re.IGNORECASE
)
# "$x$ - $5$" is two formulas and a dash. Whoever writes LaTeX puts a minus inside it.
_DASH_AFTER_FORMULA = re.compile(r"(?<=\$) +[-–] ")
_MAX_RUN = 3
_NOTHING = Token("STOP", "", -1, -1)


def tokenise(text: str, *, formula: bool = False, units: bool = False) -> list[Token]:
    """`formula`: the whole text is mathematics. `units`: and its words are units, not symbols."""
    scanner = Scanner(text)
    for kind, start, end in [("maths", 0, len(text))] if formula else pieces(text):
        dash = _DASH_AFTER_FORMULA.match(text, start, end)
        if dash:
            scanner.tokens.append(Token("STOP", "-", *dash.span()))
        scanner.scan(dash.end() if dash else start, end, formula=kind == "maths")
    raw, tokens, open_bars = scanner.tokens, list[Token](), 0
    for token, after in zip(raw, [*raw[1:], _NOTHING], strict=False):
        before = tokens[-1] if tokens else _NOTHING
        if token.kind == "LETTERS" and not units and _is_only_a_word(token.value, after.kind):
            tokens.append(Token("WORD", token.value, token.start, token.end))
        elif token.kind in _LETTER_KINDS:
            meanings = _as_operator(token, before, after) or (_as_unit if units else _as_symbols)(
                token, before, after
            )
            tokens += (Token(kind, value, token.start, token.end) for kind, value in meanings)
        elif token.kind == "SUBSCRIPT":
            _attach(tokens, token)
        elif token.kind == "BAR":
            closes = open_bars and before.kind in OPERAND_ENDS
            open_bars += -1 if closes else 1
            tokens.append(token._replace(kind="CLOSE_BAR" if closes else "OPEN_BAR"))
        elif token.kind == "POWER" and before.value == "{":
            continue
        elif token.kind == "NUMBER" and before.kind == "NUMBER" and _is_vulgar(text, token):
            tokens[-1] = before._replace(value=Number(before.value.value + token.value.value), end=token.end)
        else:
            open_bars = 0 if token.kind in ("STOP", "EQUALS") else open_bars
            tokens.append(token)
    return tokens


@lru_cache(maxsize=1024)
def _is_only_a_word(letters: str, following: str) -> bool:
    """True of most prose, whose neighbours then need no further look."""
    is_short_word = letters in SHORT_WORDS and letters != "of" and following not in ("SUBSCRIPT", "POWER")
    return (is_short_word or len(letters) > _MAX_RUN) and not _MEANINGFUL.search(letters)


def _is_vulgar(text: str, token: Token) -> bool:
    return token.end - token.start == 1 and not text[token.start].isdigit()


def _attach(tokens: list[Token], subscript: Token) -> None:
    """A subscript joins its symbol's name, or gives a logarithm its base."""
    at = len(tokens) - (2 if len(tokens) > 1 and tokens[-1].value == "}" else 1)
    if tokens and tokens[at].kind in ("SYMBOL", "FUNCTION", "WORD"):
        end = subscript.end if at == len(tokens) - 1 else tokens[at].end
        tokens[at] = tokens[at]._replace(value=f"{tokens[at].value}_{subscript.value}", end=end)
    else:
        tokens.append(subscript._replace(kind="OPAQUE"))


def _as_operator(token: Token, before: Token, after: Token) -> list[tuple[str, object]]:
    word = token.value.lower()
    follows, leads = before.kind in OPERAND_ENDS, _starts_operand(after)
    kind = OPERATOR_WORDS.get(word)
    if kind in ("PERCENT", "DEGREE"):
        return [(kind, word)] if follows else []
    if kind and ((follows and leads) or (kind in ("MINUS", "EQUALS") and leads)):
        return [(kind, word)]
    if word in POWER_WORDS and follows:
        return [("POWER", "^"), ("NUMBER", Number(Fraction(POWER_WORDS[word])))]
    if (name := FUNCTION_WORDS.get(word) or FUNCTIONS.get(word)) and (
        (leads and after.kind != "MINUS") or after.kind in ("POWER", "SUBSCRIPT")
    ):
        return [("FUNCTION", name)]
    if word in CALLS and after.value == "(" and after.start == token.end:
        return [("FUNCTION", CALLS[word])]
    spaced = before.end < token.start and token.end < after.start
    if word == "x" and before.kind in ("NUMBER", "CLOSE", "PERCENT"):
        return [("TIMES", "x")] if after.kind == "NUMBER" or (spaced and after.kind == "OPEN") else []
    return [("TIMES", word)] if word == "of" and before.kind == "PERCENT" and leads else []


def _starts_operand(token: Token) -> bool:
    if token.kind == "LETTERS":
        return (
            token.value in NAMES
            or token.value in FUNCTIONS
            or token.value in FUNCTION_WORDS
            or (len(token.value) == 1 and token.value not in "aAI")
        )
    return token.kind in _OPERAND_STARTS


def _as_unit(token: Token, before: Token, after: Token) -> list[tuple[str, object]]:
    if NAMES.get(token.value) == "pi" or token.value in ("e", "i"):
        return [("SYMBOL", NAMES.get(token.value, token.value))]
    return [("OVER", "/")] if token.value == "per" else [("UNIT", token.value)]


def _as_symbols(token: Token, before: Token, after: Token) -> list[tuple[str, object]]:
    letters = token.value
    if letters in NAMES:
        return [("SYMBOL", NAMES[letters])]
    if token.kind == "UPRIGHT":
        is_symbols = letters in ("d", "e", "i", "j", "T")
    else:
        is_symbols = token.kind == "ITALIC" or _in_a_formula(token, before, after)
    if not is_symbols or len(letters) > 15 or not letters.isalpha():
        return [("WORD", letters)]
    found = list(_split(letters))
    loose = sum(kind == "SYMBOL" and len(str(name)) == 1 for kind, name in found)
    dangling = found[-1][0] == "FUNCTION" and after.kind not in _OPERAND_STARTS
    return [("WORD", letters)] if dangling or loose > _MAX_RUN + (token.kind == "ITALIC") else found


def _split(letters: str) -> Iterator[tuple[str, object]]:
    for name in _NAME.findall(letters):
        yield ("FUNCTION", FUNCTIONS[name]) if name in FUNCTIONS else ("SYMBOL", NAMES.get(name, name))


def _in_a_formula(token: Token, before: Token, after: Token) -> bool:
    """For letters in prose, where "a", "of" and "x-axis" are words, and "2ab", "x + 1" and "f(x)" are not."""
    letters = token.value
    glued_before, glued_after = before.end == token.start, token.end == after.start
    if after.kind == "SUBSCRIPT" or (after.kind == "POWER" and glued_after):
        return True
    if letters.lower() in SHORT_WORDS:
        return False
    if len(letters) > 1:
        # A hyphen joins words, and a noun may stand between a number and its operator.
        operators = _OPERATORS - {"MINUS"} if glued_before or glued_after else _OPERATORS
        if before.kind == "NUMBER":
            return glued_before
        return (
            before.kind in operators
            # mg sin θ, mgsinθ
            or (len(letters) == 2 and after.value in ("sin", "cos", "tan"))
            or (letters[-1] in NAMES and letters[0].isascii() and any(name in letters for name in FUNCTIONS))
            or (after.kind in operators and before.kind != "WORD")
            or (glued_after and after.kind == "OPEN" and any(name in letters for name in FUNCTIONS))
        )
    if letters in "aAI" and after.kind in ("LETTERS", "NUMBER") and not glued_before:
        return False
    if after.kind == "CLOSE" and before.kind in ("WORD", "STOP"):
        return False
    beside = _OPERATORS | {"FUNCTION", "OPEN", "OPEN_BAR", "CLOSE", "OPEN_LIST", "CLOSE_LIST"}
    glued = (glued_before and before.kind in OPERAND_ENDS) or (glued_after and after.kind == "OPAQUE")
    named = after.kind == "LETTERS" and (
        after.value in NAMES or after.value in FUNCTIONS or after.value in POWER_WORDS
    )
    return (
        glued
        or named
        or before.kind in beside
        or after.kind in beside
        or after.value in ("equals", "plus", "minus")
    )
