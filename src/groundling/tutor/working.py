"""The first false line of a piece of working. Whatever could be read another way is left alone."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from groundling.maths.arithmetic import false_step, is_whole
from groundling.maths.place import Place
from groundling.maths.scan import Chain, chains
from groundling.maths.tree import Node, symbols
from groundling.tutor.algebra import applies_function, does_not_follow, false_rewriting
from groundling.tutor.calculus import false_calculus

_SOLVES = re.compile(r"\bsolv|\bequation\b|\broots?\b|\bintersect|\bset\b", re.IGNORECASE)


@dataclass(frozen=True)
class Slip:
    at: Place
    # What to check, as in "check that sum".
    kind: str

    @property
    def quote(self) -> str:
        """Only signs, numbers and symbols can be in it, so it is safe to show."""
        line = " ".join(
            re.sub(r"\\[()\[\]$]|[$`&]|\\\\", " ", self.at.text[self.at.start : self.at.end]).split()
        )
        return f"${line}$" if "\\" in line and line.count("{") == line.count("}") else f"`{line}`"


def slips(text: str, given: Collection[tuple[str, ...]] = ()) -> Iterator[Slip]:
    """`given` are the question's own equations, which are to be solved and cannot be false."""
    earlier: Chain | None = None
    for before, chain in pairwise([(), *chains(text)]):
        if len(before) == 1 and (kind := false_calculus(text, before[0], chain[0])):
            yield Slip(Place(text, chain[0].start, chain[0].end), kind)
        is_given = len(chain) > 1 and tuple(side.key for side in chain) in given
        for left, right in () if is_given else pairwise(chain):
            place = Place(text, left.start, right.end)
            kind = left.tree and right.tree and _false_line(place, left.tree, right.tree, right.approximate)
            if kind and is_whole(place, left, right):
                yield Slip(place, kind)
        if _is_equation(text, chain):
            if earlier and not is_given and does_not_follow(text, earlier, chain):
                yield Slip(Place(text, chain[0].start, chain[-1].end), "step from the line before")
            earlier = chain
        elif len(chain) > 1:
            earlier = None


@lru_cache(maxsize=1)
def _solves(text: str) -> bool:
    """Kept, since it is asked for each equals sign."""
    return bool(_SOLVES.search(text))


def _false_line(place: Place, left: Node, right: Node, approximate: bool) -> str | None:
    if symbols(left) or symbols(right):
        return "line of algebra" if not _solves(place.text) and false_rewriting(left, right) else None
    return false_step(place, left, right, approximate=approximate, rounded_inputs=True)


def _is_equation(text: str, chain: Chain) -> bool:
    trees = [side.tree for side in chain if side.tree and not applies_function(side.tree)]
    if len(chain) != 2 or len(trees) != 2 or len(symbols(trees[0]) | symbols(trees[1])) != 1:
        return False
    return is_whole(Place(text, chain[0].start, chain[1].end), *chain)
