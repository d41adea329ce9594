"""What a clause claims: a figure, what it counts, and whose it is."""

from dataclasses import dataclass
from functools import cached_property

from groundling.files import wording
from groundling.research.drafts.clauses import NOUNS, Piece, tags_of
from groundling.research.drafts.facts import OWNERS, Tag, stem_of, words_of
from groundling.research.drafts.rankings import FEWER, MORE

_PLAIN = set(words_of(" ".join([wording(__file__)["plain"], *NOUNS])))
_TITLES = {"dr", "prof", "professor"}
_COMPARED = {"than", "behind", "ahead", "trails", "leads", "exceeds", "outnumbers", "headed"}
_JOINT = {"share", "shared", "together", "joint", "jointly", "common", "co", "combined"}
_ROUGH = {"about", "around", "roughly", "approximately", "nearly", "almost", "half"}


def is_plain(word: str) -> bool:
    return stem_of(word) in _PLAIN


def own_names(clause: list[Piece]) -> list[Piece]:
    """Without those that are only compared with, as in "Okonjo trails Tsao with 12"."""
    found: list[Piece] = []
    compared = False
    for at, piece in enumerate(clause):
        following = next((one for one in clause[at + 1 :] if one.word not in ("(", ":")), Piece(""))
        honorific = piece.text.lower() in _TITLES and any(tag.kind == "person" for tag in following.tags)
        other = compared and following.word not in ("who", "whose") and following.figure is None
        found += [piece] if piece.tags and not (honorific or other) else []
        compared = piece.word in _COMPARED or (compared and (honorific or piece.word in ("of", "by", "the")))
    return found


@dataclass(frozen=True)
class Claim:
    clause: list[Piece]
    # The figure's place in it.
    at: int

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.clause[self.at : self.at + 2])

    @cached_property
    def before(self) -> list[str]:
        """The words as far back as a break. A label, as in "Citations: 12", is no break."""
        start = max((n + 1 for n in range(self.at - 1) if self.clause[n].is_break), default=0)
        return [piece.word for piece in self.clause[start : self.at]]

    @cached_property
    def after(self) -> list[str]:
        return [piece.word for piece in self.clause[self.at + 1 :]]

    @cached_property
    def own(self) -> list[Piece]:
        return own_names(self.clause)

    @property
    def others(self) -> set[Tag]:
        return tags_of(self.clause) - tags_of(self.own)

    @property
    def names_an_owner(self) -> bool:
        return any(tag.kind in OWNERS for tag in tags_of(self.own))

    @property
    def qualifier(self) -> str | None:
        """A word that may narrow the figure, and that no result has."""
        words = [*self.before, *self.after]
        return next((word for word in words if word[:1].isalpha() and not is_plain(word)), None)

    @cached_property
    def noun(self) -> str | None:
        """What the figure counts, where the clause says so."""
        earlier, later = ([*map(NOUNS.get, one)] for one in (self.before, self.after))
        if self.clause[self.at].word == "half" or later[:1] == ["%"]:
            return "%"
        # "5 departments" counts them, and "5 in the department" does not.
        near = next(
            (noun for at, noun in enumerate(later[:3]) if noun and (noun != "groups" or not at)), None
        )
        if "median" in (*earlier, *later) and near in (None, "citations", "median"):
            return "median"
        averaged = any(NOUNS.get(piece.word) == "mean" for piece in self.clause)
        apiece = "each" in (*self.before, *self.after) and "papers" in earlier and near == "citations"
        if "per" in self.after or ((averaged or apiece) and near in (None, "citations", "mean")):
            return "mean"
        if self.is_of_a_paper:
            return near or "citations"
        return near or next(
            (noun for noun in reversed(earlier) if noun not in (None, "people", "groups", "%")), None
        )

    @property
    def gap(self) -> int | None:
        """For a gap between two rows: 1 if the owner is ahead, -1 if behind, and 0 if that is not said."""
        verbs = self.before if self.before[-1:] == ["by"] else []
        word = next((word for word in (*self.after[:3], *verbs) if word in MORE | FEWER), None)
        if word:
            return 1 if word in MORE else -1
        return 0 if self.says("difference", "gap", "margin") else None

    @property
    def is_joint(self) -> bool:
        return self.noun != "%" and (self.says(*_JOINT) or bool({"with", *_JOINT}.intersection(self.after)))

    @property
    def is_of_a_paper(self) -> bool:
        """As in "her best paper has 184 citations"."""
        return bool({"paper", "article"}.intersection(self.before)) and "per" not in self.before

    def says(self, *words: str) -> bool:
        """Before the figure."""
        return any(piece.word in words for piece in self.clause[: self.at])

    def states(self, value: float) -> bool:
        figure, hedge = self.clause[self.at], " ".join(self.before[-2:])
        written = figure.figure or 0
        # In "464 citations over 6 papers", the clause starts with "over".
        if hedge.endswith(("more than", " over", "above")):
            return value > written
        if hedge.endswith(("fewer than", "less than", "under", "below")):
            return value < written
        if hedge == "at least":
            return value >= written
        step = 0.5 * 10 ** -len(figure.text.partition(".")[2]) + 1e-9
        rough = _ROUGH & {*self.before[-2:], figure.word}
        return abs(value - written) <= max(step, 0.05 * value if rough else 0)
