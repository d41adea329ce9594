"""Finding the mathematics in running text: chains of expressions that equals signs join."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from groundling.maths.letters import tokenise
from groundling.maths.parse import MAX_TOKENS, parse
from groundling.maths.tokens import OPERAND_ENDS, Token
from groundling.maths.tree import MathError, Node
from groundling.text import remembered

_ENDS_CHAIN = ("WORD", "STOP", "COMPARE")
_JOINS = ("EQUALS", "ABOUT")
_CLOSERS = {"CLOSE": "OPEN", "CLOSE_LIST": "OPEN_LIST", "CLOSE_BAR": "OPEN_BAR"}
_BINARY = ("TIMES", "DOT", "OVER", "DIVIDE", "POWER", "PLUS")
_UNSEEN_IN_KEY = ("OPEN", "CLOSE", "OPEN_LIST", "CLOSE_LIST", "TIMES", "DOT")


@dataclass(eq=False)
class Side:
    """One expression in a text."""

    tokens: tuple[Token, ...]
    # False where an operator dangled at either end, as in "5 boxes * 3": this is only a piece.
    complete: bool
    # Whether an equals sign comes just before it, with or without anything readable to its left.
    equated: bool
    approximate: bool

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @cached_property
    def tree(self) -> Node | None:
        return _tree_of(self.tokens) if len(self.tokens) <= MAX_TOKENS else None

    @cached_property
    def key(self) -> str:
        """The same for the same expression in another notation, also for one that cannot be parsed."""
        return " ".join(_in_key(token) for token in self.tokens if token.kind not in _UNSEEN_IN_KEY)


@lru_cache(maxsize=64)
def _tree_of(tokens: tuple[Token, ...]) -> Node | None:
    """Kept, since a text is read again in each of its spellings, and each time that it grows."""
    try:
        return parse(tokens)
    except MathError:
        return None


def _in_key(token: Token) -> str:
    if token.kind == "NUMBER":
        return str(token.value.value)
    return str(token.value) if token.kind in ("SYMBOL", "FUNCTION", "OPAQUE") else token.kind


Chain = tuple[Side, ...]


@remembered
def chains(text: str) -> tuple[Chain, ...]:
    """A lone expression is a chain of one."""
    found: list[list[Side]] = []
    joined_by, joinable = "", False
    for run, ender in _runs(text, tokenise(text)):
        for side in _sides(run, joined_by) if run else ():
            if side.equated and joinable:
                found[-1].append(side)
            else:
                found.append([side])
            joinable = True
        joinable = joinable and ender in _JOINS
        joined_by = ender
    return tuple(map(tuple, found))


def _runs(text: str, tokens: list[Token]) -> Iterator[tuple[list[Token], str]]:
    """Stretches of mathematics, each with the kind of token that ended it."""
    run: list[Token] = []
    for token, after in pairwise([*tokens, Token("STOP", "", len(text), len(text))]):
        if token.kind == "STOP" and token.value == "\n" and (after.kind in _JOINS or after.value == "\n"):
            continue
        if token.kind in _ENDS_CHAIN or token.kind in _JOINS:
            yield run, token.kind
            run = []
        elif run or token.kind != "MINUS" or not _is_dash(text, token):
            run.append(token)
    yield run, "STOP"


def _is_dash(text: str, minus: Token) -> bool:
    """As in "base-10" and "the answer - 26"."""
    before, after = text[max(minus.start - 2, 0) : minus.start], text[minus.end : minus.end + 1]
    return len(minus.value) == 1 and (before[-1:].isalpha() or (after == " " and before[:1].isalpha()))


def _sides(run: list[Token], joined_by: str) -> Iterator[Side]:
    equated = joined_by in _JOINS
    for piece in _pieces(run):
        start, end = 0, len(piece)
        while start < end and piece[start].kind in _BINARY:
            start += 1
        while start < end and piece[end - 1].kind in (*_BINARY, "MINUS", "FUNCTION"):
            end -= 1
        if start < end:
            signed = start == 1 and piece[0].kind == "PLUS" and equated
            complete = (start == 0 or signed) and end == len(piece)
            yield Side(tuple(piece[start:end]), complete, equated, joined_by == "ABOUT")
            equated = False


def _pieces(run: Sequence[Token]) -> Iterator[list[Token]]:
    """Split at brackets that have no partner, at commas outside brackets, and between two numbers."""
    unmatched, opened = set(), list[int]()
    for n, token in enumerate(run):
        if token.kind in _CLOSERS.values():
            opened.append(n)
        elif token.kind in _CLOSERS and opened and run[opened[-1]].kind == _CLOSERS[token.kind]:
            opened.pop()
        elif token.kind in _CLOSERS:
            unmatched.add(n)
    unmatched.update(opened)

    piece: list[Token] = []
    depth = 0
    for n, token in enumerate(run):
        if n in unmatched or (not depth and token.kind in ("COMMA", "ROW")):
            yield piece
            piece = []
            continue
        if not depth and piece and _stands_apart(piece, run[n : n + 3]):
            yield piece
            piece = []
        depth += (token.kind in _CLOSERS.values()) - (token.kind in _CLOSERS)
        piece.append(token)
    yield piece


def _stands_apart(piece: list[Token], coming: Sequence[Token]) -> bool:
    """Neighbours that a space parts, and that are no product: "3 4", "(a) 7", "26 (twenty-six)"."""
    before, token = piece[-1], coming[0]
    if before.kind not in OPERAND_ENDS or token.start <= before.end:
        return False
    if token.kind == "NUMBER":
        is_label = [one.kind for one in piece] == ["OPEN", "SYMBOL", "CLOSE"]
        return is_label or before.kind != "CLOSE" or token.value.in_words
    return token.value == "(" and [one.kind for one in coming[1:]] == ["NUMBER", "CLOSE"]
