"""From a message's symbols to a query's fields, with no model. What fits no form is left to the model."""

import re
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import Any

from groundling.directory.query import FILTERS
from groundling.files import read_yaml
from groundling.research.mentions import Mention

Fields = dict[str, Any]

ORDERS = ("fewest", "newest", "oldest", "most")
MEASURES = ("share", "median", "mean", "h_index", "citations")
NOUNS = frozenset({"papers", "patents", "who", "group", "heads"})
# The kinds of mention that are a filter's value. Each has the name of its filter.
VALUES = frozenset(FILTERS) - {"citations", "expertise", "filed", "granted"}
_LISTS = {"people", "units", "topics", "types"}
# These bear only on the filters.
_LINKS = {"verb", "only", "about", "expertise", "him", "them", "compare", "than", "with"}
_GRAMMAR = read_yaml(Path(__file__).with_name("forms.yaml"))


def _pattern(form: str) -> str:
    """For symbols that each end in a space."""
    parts = _GRAMMAR["parts"]
    return "".join(
        f"(?:{_pattern(parts[piece])})" if piece in parts else f"(?:{piece} )" if piece[1:] else piece
        for piece in re.findall(r"\w+|\S", form)
    )


_FORMS = [(re.compile(_pattern(form["is"])), form) for form in _GRAMMAR["forms"]]


class Unfit(Exception):
    """The words are known, and together they make no query that code can be sure of."""


def is_misdated(said: list[Mention]) -> bool:
    """Whether years are said of citations or of a patent's status, which are known only as they are today."""
    kinds = " ".join("years" if one.kind == "trend" or one.value == "year" else one.kind for one in said)
    clauses = [{*clause.split()} for clause in kinds.split("verb")]
    of_no_papers = any("years" in one and not one & {"papers", "wrote", "types"} for one in clauses)
    cited = re.search("(?<!threshold )(citations|cited)(?! threshold)|h_index", kinds)
    return bool((cited and of_no_papers) or re.search("status (filler )*years", kinds))


class Reader:
    def __init__(self, said: list[Mention], noun: str = "") -> None:
        """`noun` is what a follow-up is about where it names nothing: "papers", "patents" or "who"."""
        self._said, self._noun = [one for one in said if one.kind not in ("filler", "unread")], noun
        self._kinds = [one.kind for one in self._said]
        # Two names that only unread words join are set side by side, which also shows what they share.
        self._joined = any(one.kind in ("compare", "or", "and", "unread") for one in said)
        named = self._has("patents", "filed", "granted", "status")
        self._works = "patents" if named or (noun == "patents" and not self._has("papers")) else "papers"
        self._values: dict[str, list[Any]] = defaultdict(list)
        self._places: dict[str, int] = {}
        self._excluded: list[str] = []
        # What is left when the filters are taken out.
        self._symbols: list[str] = []
        for at, one in enumerate(self._said):
            self._take(at, one)

    def filters(self) -> Fields:
        """Raises `Unfit`."""
        fields: Fields = {"exclude": self._excluded} if self._excluded else {}
        for name, values in self._values.items():
            if "compare" in fields.keys() & (more := self._filter(name, values)):
                raise Unfit
            fields |= more
        return fields

    def fields(self) -> Fields:
        """Raises `Unfit`."""
        fields, filters = self.filters(), self._values.keys()
        symbols = [symbol for symbol, _ in groupby(self._symbols)] + ["sides"] * ("compare" in fields)
        paired = {name for name, values in self._values.items() if values[1:]}
        jointly = re.search("together|with (people|units|partner|country|group)", " ".join(self._kinds))
        # "Papers in Japan" need not be written with Japan, nor is "the mean per author" each one's mean.
        abroad = self._works == "papers" and filters & {"partner", "country"}
        if (
            (self._has("compare", "or", "than") and not paired)
            or (abroad and not jointly)
            or (self._has("mean", "median") and self._has("per"))
            or {"papers", "patents"} <= {*symbols}
            or is_misdated(self._said)
        ):
            raise Unfit
        symbols += ["together"] if jointly and not (abroad or paired & {"people", "units"}) else []
        if self._noun and not symbols:
            return fields
        for tried in (symbols, [self._noun, *symbols], [*symbols, self._noun])[: 3 if self._noun else 1]:
            for pattern, form in _FORMS:
                suits = filters <= {*form.get("takes", filters)} - {form.get("without")}
                if (
                    suits
                    and form.get("needs") in (None, *filters)
                    and pattern.fullmatch(" ".join([*tried, ""]))
                ):
                    given: Fields = form.get("gives", {})
                    return fields | given | self._shape(tried, given)
        raise Unfit

    def _take(self, at: int, one: Mention) -> None:
        kind, symbols = one.kind, self._symbols
        nouns = [earlier for earlier in self._kinds[:at] if earlier in (*NOUNS, "types", "job_title")]
        of_each_paper = nouns[-1:] in ([], ["papers"], ["types"]) or self._is(at + 2, "papers")
        if kind == "threshold" and of_each_paper and self._is(at + 1, "citations", "cited", "times"):
            symbols[-1:] = [] if symbols[-1:] == ["cited"] else symbols[-1:]
            self._kinds[at + 1] = "only"
            self._add("citations", one.value or (None, 0), at)
        elif kind in VALUES:
            negated = self._add(self._name(at), one.value or one.text, at)
            symbols += [self._works] if kind == "types" and not negated and nouns[-1:] != ["papers"] else []
            symbols += ["who"] if kind == "job_title" and not nouns else []
        elif kind in ("wrote", "filed", "granted", "work", "together"):
            # A verb stands for its object: "what has Tsao published".
            means_papers = kind not in ("work", "together") or (
                self._has("topics", "group") and not self._has("who")
            )
            symbols += (
                [self._works]
                if means_papers and not self._has("papers", "patents", "types") and self._works not in symbols
                else []
            )
            dates = [self._name(n) for n, other in enumerate(self._kinds) if other == "years"]
            if kind == "granted" and not (kind in dates or self._by_year()):
                self._add("status", "granted", at)
        elif kind == "group":
            # A noun beside its name, as in "the domain Robotics", adds nothing.
            symbols += [] if self._is(at + 1, one.value) else ["unit" if one.value.istitle() else one.value]
        elif kind in ("and", "or"):
            # They may only open a follow-up, or join two values of one filter.
            joins = self._is(at - 1, *VALUES) and self._is(at + 1, self._kinds[at - 1])
            symbols += (
                [] if not at or (joins and (kind == "or" or not self._is(at + 1, "topics"))) else [kind]
            )
        elif self._kinds[at] not in _LINKS and not (kind == "by" and self._is(at + 1, *VALUES - {"types"})):
            symbols.append(kind)

    def _name(self, at: int) -> str:
        """Of its filter. Years are of a patent's last event before them, or else of the next."""
        kinds = self._kinds
        if kinds[at] == "years":
            events = (kind for kind in (*kinds[at::-1], *kinds[at:]) if kind in ("filed", "granted", "wrote"))
            return next(events, "years").replace("wrote", "years")
        return "expertise" if kinds[at] == "topics" and self._has("expertise") else kinds[at]

    def _add(self, name: str, value: Any, at: int) -> bool:
        """Returns whether it is negated. Who has "not published in Nature" need have no other papers."""
        if negated := self._symbols[-1:] == ["not"] and not self._has("who", "group"):
            self._symbols.pop()
            self._excluded += [] if name == "open_access" else [name]
        self._values[name].append(not negated if name == "open_access" else value)
        self._places[name] = at
        return negated

    def _filter(self, name: str, values: list[Any]) -> Fields:
        compared, keys = self._has("compare"), FILTERS[name]
        if keys[1:] and len(values) == 2 and self._has("and") and not self._has("compare", "who"):
            # "After 2018 and before 2021" and "2019 and 2020" are each one range.
            (low, end), (start, high) = values
            values = [(low, high)] if end is start is None or (end and start == end + 1) else values
        if not values[1:]:
            ends = zip(
                keys, values[0] if keys[1:] else [values if name in _LISTS else values[0]], strict=True
            )
            return {key: value for key, value in ends if value is not None}
        # Who has "more than A or B" is neither of them.
        beyond = self._has("than") and name not in self._kinds[: self._kinds.index("than")]
        joint = self._has("with", "together") and not self._has("compare", "or")
        if name in self._excluded or beyond or (values[2:] and self._has("with") and not joint):
            raise Unfit
        if name in ("people", "units") and (joint or self._joined):
            return {name if joint else "compare": values}
        if name in ("topics", "types") and self._has("or", "and") and not compared:
            return {name: values}
        if name == "years" and compared and all(map(all, values)):
            return {"compare": [f"{low}-{high}" if low != high else str(low) for low, high in values]}
        raise Unfit

    def _shape(self, symbols: list[str], given: Fields) -> Fields:
        """What the symbols say of the measure, the group and the order, where the form does not."""
        value = {one.kind: one.value for one in self._said}
        people = given.get("what") == "people"
        counted = "papers" in symbols if people else "count" in symbols
        measures = (
            name for name in MEASURES if name in symbols or (name == "citations" and "cited" in symbols)
        )
        shape: Fields = {"what": self._works, "measure": next(measures, "count" if counted else None)}
        if group := value.get("group") if value.get("group") not in self._values else None:
            shape |= {"category": group, "group_by": "unit"} if group.istitle() else {"group_by": group}
        if self._by_year():
            shape["group_by"] = (
                "filing_year" if self._has("filed") else "grant_year" if self._has("granted") else "year"
            )
        if "threshold" in symbols or "not" in symbols:
            shape["at_least"], shape["at_most"] = value.get("threshold") or (None, 0)
        if "share" in symbols:
            shape["share_of"] = self._part()
        shape |= {"limit": value.get("number")}
        shape = {name: one for name, one in shape.items() if one is not None and name not in given}
        return shape | next(({"order": order} for order in ORDERS if order in symbols), {})

    def _part(self) -> list[str]:
        """It follows the verb: "what share of Tsao's papers are reviews"."""
        start = self._kinds.index("share")
        part = {name for name, at in self._places.items() if "verb" in self._kinds[start:at]}
        if len(part := part - {"years"} or part or {*self._places}) != 1:
            raise Unfit
        return [*part]

    def _by_year(self) -> bool:
        return self._has("trend") or any(one.value == "year" for one in self._said)

    def _has(self, *kinds: str) -> bool:
        return any(kind in self._kinds for kind in kinds)

    def _is(self, at: int, *kinds: str) -> bool:
        return at < len(self._kinds) and self._kinds[at] in kinds
