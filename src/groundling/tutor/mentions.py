"""The values that a text mentions, and how: in passing, as a label, or as the result."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from groundling.maths.compare import is_plain, rough_size
from groundling.maths.place import CONTEXT, Place
from groundling.maths.scan import Chain, Side, chains
from groundling.maths.tokens import OPERAND_ENDS
from groundling.maths.tree import Node, literal, terms, walk
from groundling.maths.units import units_at
from groundling.text import remembered

FILLER = (
    r"(?:[\s:,=≈(–—-]|\\boxed|\b(?:just|simply|exactly|about|approximately|roughly|around|actually|indeed|"
)
FILLER += r"therefore|thus|then|equal to|going to be|the (?:number|value|vector|matrix|expression))\b)*\Z"
IS = r"(?:\b(?:is|are|was|be|equals?|comes (?:out )?(?:to|as))\b|[:=]|'s)"
_MODAL = r"(?:\s+(?:here|then|would|will|should|must|has to|turns out to|you (?:want|need|are looking for)))*"

ANNOUNCES = re.compile(
    rf"(?:\b(?:answer|solution|result)s?\b(?:\s+(?:to|for|of|in|on)\b[^.?!\n]{{1,50}}?)?{_MODAL}\s*{IS}"
    rf"|\\boxed|\\fbox|\b(?:enter|submit|type in)\b){FILLER}"
)
# Narrower: "the result is 16" may be a step on the way.
_ANNOUNCES_FINAL = re.compile(
    r"(?:(?:(?:\b(?:the|final|correct|right)\s+|(?:^|\n)\s*)answer|\bfinal (?:result|value)|\bthe solution)"
    r"(?:\s+(?:to|for)\s+(?:part\s*\(?\w\)?|(?:this|the) (?:part|question|problem)))?"
    rf"{_MODAL}\s*{IS}|\\boxed){FILLER}"
)
_FINAL_WORDS = re.compile("answer|final|solution|boxed", re.IGNORECASE)
_CONCLUDES = re.compile(
    r"(?:\b(?:get|got|obtain|end up with|arrive at|left with|gives?(?: you| us)?|yields|leaves|equals|"
    r"(?:evaluates|simplifies|reduces|comes(?: out)?|works out) (?:to|as|at)(?: be)?)\b"
    rf"|\b(?:it|this|that|which|integral|total|sum|product|value|limit|thing){_MODAL}\s*{IS}){FILLER}"
)
_PROMISES = re.compile(r"\byou\b(?:(?!\b(?:the|that|an?|each)\b)[a-z' ]){1,40}\b(?:is|be|on|at|with) \Z")
_DEDUCES = re.compile(r"\b(?:therefore|thus|hence)\b|\\therefore|∴")
_LABEL_BEFORE = re.compile(
    r"(?:\b(?:sections?|question|figure|fig|equation|eq|chapter|page|slide|example|exercise|problem|week"
    r"|lecture)\.?[ -]?|[#§])\Z"
)
# There are never many of these, so "hint 72" and "the 72nd" give a value.
_FEW = 20
_ONE_OF_FEW = re.compile(
    r"\b(?:steps?|parts?|hint|box|line|row|column|option|level|base|method|rule)\.?[ -]?\Z"
)
_LABEL_AFTER = re.compile(
    r"(?:st|nd|rd|th|d)\b| ?(?:s\.?f\b|d\.?p\b|sig(?:nificant|\b)|decimal places?)|-[a-z]{3}"
)
_COUNTS_AFTER = re.compile(
    r" (?:\w+ )?(?:steps|things|parts|components|terms|numbers|ways|vectors|entries|digits|bits|products"
    r"|options|"
    r"questions|hints|values|elements|rows|columns|dimensions|equations|cases|pieces|lines|stages"
    r"|attempts|results)\b"
)
_LIST_MARK = re.compile(r"[.):]\**[ \t]+(?!.*\b(?:answer|result)\b)\S")
_INSTRUCTS = re.compile(
    r"\W*(?:(?:now|next|then|finally),? )?(?:add|subtract|multiply|divide|find|work|write|use|apply|check"
    r"|substitute|simplify|calculate|compute|evaluate|convert|integrate|differentiate|expand|factor\w*|draw"
    r"|solve|rearrange|compare|identify|recall|combine|collect|count|take|set|look|start|sum|sketch|determine)\b"
)
_ORNAMENTS = ("OPEN", "CLOSE", "OPAQUE", "PERCENT", "DEGREE")
_UNIT = "[kcm]?[ghmsACJKLNVW]"
_MEASUREMENT = re.compile(
    rf"[-−]?[\d.,]+(?: |\\[,; ]|~|(?=k?m/)){_UNIT}"
    rf"(?:(?:[ /·]|\\,){_UNIT}|\^\{{?-?\d\}}?|⁻?[¹²³]){{0,6}}"
)
_EXAMPLE = re.compile(r"\b(?:(?<!this )(?<!your )example|for instance|similar|simpler|easier|analogous)\b")
_OWN_PROBLEM = re.compile(
    r"\b(?:yours?|our|here|this (?:one|problem|question|case)|original|part|answer to)\b(?! is an?)"
)
# The 2 of m², where the m was read as a word.
_UNITS_POWER = re.compile(r"[\w}]\^\{?-?\d\}?|..[⁻]?[¹²³]")
_MAX_LEFT = 12


@dataclass(eq=False)
class Mention:
    tree: Node
    at: Place
    chain: Chain
    side: Side
    # Whether it is a whole expression, and not an operand inside one.
    standing: bool

    @cached_property
    def around(self) -> Place:
        """The whole chain, whose words also speak of its last side: "the answer is x = 3"."""
        return Place(self.at.text, self.chain[0].start, self.chain[-1].end)

    @cached_property
    def rough_size(self) -> float | None:
        """None for a number in another base, which may be meant by its digits."""
        written = literal(self.tree)
        return rough_size(self.tree) if not written or written.base == 10 else None

    @cached_property
    def units(self) -> tuple[str, ...]:
        return units_at(self.at.text, self.at.end)

    @property
    def left(self) -> Chain:
        """The sides before this one. Of an endless chain only the first few, which bounds the time."""
        return tuple(side for side in self.chain[:_MAX_LEFT] if side.start < self.side.start)

    @property
    def final(self) -> bool:
        return self.standing and self.side is self.chain[-1]

    @cached_property
    def announced(self) -> bool:
        follows = re.match(r"(?: \w+)? (?:is|as) (?:the|your) (?:\w+ )?(?:answer|result)", self.at.after)
        return self.standing and bool(
            ANNOUNCES.search(self.at.before)
            or (self.final and (follows or ANNOUNCES.search(self.around.before)))
        )

    @property
    def announced_as_final(self) -> bool:
        if not (
            self.final
            and _FINAL_WORDS.search(self.at.text, max(self.chain[0].start - CONTEXT, 0), self.at.start)
        ):
            return False
        return any(_ANNOUNCES_FINAL.search(place.before) for place in (self.at, self.around))

    @property
    def concluded(self) -> bool:
        """Given as an outcome, though not in so many words as the answer."""
        if not self.final:
            return False
        if not self.around.lead.strip(" -#>") and not self.left:
            return not self.at.rest.strip(" )")
        ends_clause = re.match(r"(?: \w+)?\s*(?:[,;)]|\Z)", self.at.rest)
        deduced = _DEDUCES.search(self.around.lead) or (
            self.left and re.search(r"\bso,? *\Z", self.around.lead)
        )
        # Said of the student and of no quantity, a lone value is where they are to end up.
        promised = not self.left and _PROMISES.search(self.around.lead) and not self.at.reported
        return bool(deduced or (ends_clause and (promised or _CONCLUDES.search(self.around.before))))

    @property
    def in_example(self) -> bool:
        """Whether its paragraph has turned to another problem, and not yet come back to the student's."""
        paragraph = self.at.text[max(self.at.start - 400, 0) : self.at.start].lower()
        *earlier, since = _EXAMPLE.split(paragraph)
        return bool(earlier) and not _OWN_PROBLEM.search(since)

    @property
    def is_label(self) -> bool:
        """A step, a section, an ordinal: a number that names something and measures nothing."""
        number = literal(self.tree)
        if not number or self.side.equated or self.announced:
            return False
        if not self.at.lead.strip(" #(") and _LIST_MARK.match(self.at.text, self.at.end):
            # On its own, "12. Does that help?" is a value. A step has neighbours, or says what to do.
            neighbours = rf"(?:^|[.:!?] )[ *#(]*(?:{number.value - 1}|{number.value + 1})[.):]\**[ \t]"
            return bool(
                number.value == 1
                or re.search(neighbours, self.at.text, re.MULTILINE)
                or (number.value < 13 and _INSTRUCTS.match(self.at.after))
            )
        counts = number.value <= 10 and (
            _COUNTS_AFTER.match(self.at.after) or _LABEL_AFTER.match(self.at.after)
        )
        ordinal = re.match(r"(?:st|nd|rd|th)\b", self.at.after)
        one_of_few = number.value <= _FEW and (ordinal or _ONE_OF_FEW.search(self.at.before))
        return bool(counts or one_of_few or _LABEL_BEFORE.search(self.at.before))


@remembered
def mentions(text: str) -> tuple[Mention, ...]:
    return mentions_among(chains(text), text)


def mentions_among(found: Iterable[Chain], text: str) -> tuple[Mention, ...]:
    return tuple(mention for chain in found for side in chain for mention in _within(text, chain, side))


def _within(text: str, chain: Chain, side: Side) -> Iterator[Mention]:
    whole = Place(text, side.start, side.end)
    if len(side.tokens) < 5 and _UNITS_POWER.fullmatch(text, max(side.start - 2, 0), side.end):
        return
    if tree := side.tree:
        yield Mention(tree, whole, chain, side, standing=True)
        if literal(tree):
            return
        # "+ C" changes nothing, and a fraction, a matrix or a whole term can be read off on its own.
        without_constant = tree.op == "add" and tree.args[1].value in ("C", "c")
        if without_constant:
            yield Mention(tree.args[0], whole, chain, side, standing=True)
        inner = {part for part in walk(tree) if part.op == "matrix" or (part.op == "over" and is_plain(part))}
        for part in inner.union(term for term in terms(tree) if not literal(term)) - {tree}:
            yield Mention(part, whole, chain, side, standing=False)

    tokens = side.tokens
    bare = [token.kind for token in tokens if token.kind not in _ORNAMENTS] in (
        ["NUMBER"],
        ["MINUS", "NUMBER"],
    )
    measured = _is_measurement(text, side)
    for n, token in enumerate(tokens):
        before = [other.kind for other in tokens[max(n - 2, 0) : n]]
        if (
            token.kind == "NUMBER"
            and "POWER" not in before[-1:]
            and before not in (["POWER", "OPEN"], ["POWER", "MINUS"])
        ):
            node, start = Node("number", value=token.value), token.start
            if before[-1:] == ["MINUS"] and (n == 1 or before[0] not in OPERAND_ENDS):
                node, start = Node("neg", (node,)), tokens[n - 1].start
            yield Mention(
                node, Place(text, start, token.end), chain, side, standing=bare or (measured and n < 2)
            )


def _is_measurement(text: str, side: Side) -> bool:
    """A number and a unit like m/s², which reads as a product."""
    return len(side.tokens) > 1 and bool(_MEASUREMENT.fullmatch(text, side.start, side.end))
