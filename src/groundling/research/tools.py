"""The query and its ten views as tools, and the way from each to a result."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from groundling.directory import results
from groundling.directory.directory import Directory
from groundling.directory.faults import (
    Ambiguous,
    Hidden,
    Missing,
    NoTopicSearch,
    ReversedYears,
    Unresolved,
)
from groundling.directory.query import Query
from groundling.directory.results import Measure, PaperGrouping, PatentGrouping, PatentSort, Sort
from groundling.errors import GroundlingError, RequestError
from groundling.files import wording
from groundling.research import lines, structure
from groundling.research.links import Links
from groundling.research.question import SHOWN
from groundling.research.replies import Replies
from groundling.research.structure import MAX_ITEMS
from groundling.research.usage import shorter_topic
from groundling.text import paragraphs
from groundling.threads import in_lane
from groundling.tools.tool import Result, Source, Tool, ToolError, Unavailable

WORDING = wording(__file__)
Words = Annotated[str, Field(max_length=400)]
Year = Annotated[int, Field(ge=1000, le=9999)]


class _Arguments(BaseModel):
    # An argument that was passed over would be a constraint that was dropped.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {
            name: value for name, value in given.items() if not (isinstance(value, str) and not value.strip())
        }


class _List(_Arguments):
    limit: Annotated[int, Field(ge=0)] | None = None


class _Years(_Arguments):
    year_from: Year | None = None
    year_to: Year | None = None


class _PatentFilters(_Years, _List):
    type_of_ip: Words | None = None
    country: Words | None = None
    inventor: Words | None = None


class _SearchResearch(_Years, _List):
    query: Words | None = None
    sort: Sort | None = None
    author: Words | None = None
    department: Words | None = None
    group_by_department: bool | None = None


class _SearchIp(_PatentFilters):
    query: Words | None = None
    sort: PatentSort | None = None


class _Experts(_List):
    theme: Words | None = None
    domain: Words | None = None
    department: Words | None = None
    sort_by: Measure | None = None


class _Faculty(_List):
    unit: Words | None = None
    category: Words | None = None
    sort_by: Measure | None = None


class _Profile(_List):
    name: Words


class _Trends(_Years):
    topic: Words | None = None


class _PaperStatistics(_Trends, _List):
    group_by: PaperGrouping | None = None
    department: Words | None = None


class _UnitProfile(_List):
    department: Words


class _Comparison(_Arguments):
    name_a: Words
    name_b: Words


class _PatentStatistics(_PatentFilters):
    group_by: PatentGrouping | None = None
    department: Words | None = None
    topic: Words | None = None


# Each tool is the method of `Directory` with its name.
_TOOLS: dict[str, tuple[type[_Arguments], Callable[[Replies, Any], Result]]] = {
    "search_research": (_SearchResearch, Replies.papers),
    "search_ip": (_SearchIp, Replies.patents),
    "experts_by_research_area": (_Experts, Replies.experts),
    "list_department_faculty": (_Faculty, Replies.faculty),
    "get_faculty_profile": (_Profile, Replies.profile),
    "get_research_trends": (_Trends, Replies.trend),
    "get_publication_stats": (_PaperStatistics, Replies.figures),
    "get_department_profile": (_UnitProfile, Replies.unit),
    "compare_faculty": (_Comparison, Replies.comparison),
    "get_ip_stats": (_PatentStatistics, Replies.figures),
}
_REPLIES: dict[type, Callable[[Replies, Any], Result]] = {
    results.PaperSearch: Replies.papers,
    results.PatentSearch: Replies.patents,
    results.People: Replies.experts,
    results.Faculty: Replies.faculty,
    results.Profile: Replies.profile,
    results.UnitProfile: Replies.unit,
    results.Statistics: Replies.figures,
}
QUERY = "query_directory"
_EXAMPLES = 3


class Queries:
    def __init__(
        self,
        directory: Directory,
        links: Links,
        cite: Callable[[Source], int],
        heads: Callable[[], dict[str, str]],
    ) -> None:
        self._directory, self._links, self._cite, self._heads = directory, links, cite, heads

    def tools(self) -> list[Tool]:
        arguments = {name: kind for name, (kind, _) in _TOOLS.items()} | {QUERY: Query}
        tools = (
            Tool.typed(name, description, arguments[name], partial(self._checked, name), cacheable=True)
            for name, description in WORDING["tools"].items()
        )
        return [replace(tool, schema=_compact(tool.schema)) for tool in tools]

    async def run(self, name: str, arguments: dict[str, Any]) -> Result:
        """A name that fits nobody, or several, is an answer too: `data` then has a `problem`."""
        try:
            return await in_lane("directory", self._result, name, arguments)
        except Unresolved as fault:
            problem = "ambiguous" if isinstance(fault, Ambiguous) else "unknown"
            candidates = [
                one if isinstance(one, str) else asdict(one) for one in fault.candidates[:MAX_ITEMS]
            ]
            return Result(lines.unresolved(fault), {"problem": problem, "candidates": candidates})
        except Hidden as fault:
            noun = fault.figure.removesuffix("s")
            return Result(lines.found(None, noun, lines.scope(fault.applied)), {"hidden": fault.figure})
        except Missing as fault:
            text = WORDING["importable" if fault.importable else "missing"].format(
                WORDING["fields"][fault.field]
            )
            return Result(text, {"problem": "missing", "field": fault.field})
        except ReversedYears as fault:
            text = WORDING["reversed"].format(year_from=fault.year_from, year_to=fault.year_to)
            return Result(text, {"problem": "reversed_years"})
        except RequestError as error:
            if name != QUERY:
                raise ToolError(str(error)) from None
            return Result(WORDING["unapplied"].format(lines.text(error)), {"problem": "invalid"})
        except NoTopicSearch as error:
            raise ToolError(str(error)) from None
        except GroundlingError as error:
            raise Unavailable(str(error)) from None

    async def _checked(self, name: str, given: BaseModel) -> Result:
        arguments = given.model_dump(exclude_defaults=True)
        if "limit" in arguments:
            arguments["limit"] = min(arguments["limit"], MAX_ITEMS)
        return await self.run(name, arguments)

    def _result(self, name: str, arguments: dict[str, Any]) -> Result:
        directory = self._directory
        reference = directory.reference(self._heads())
        if reference.empty:
            return Result(WORDING["empty"], {"problem": "empty"})
        query = Query(**arguments) if name == QUERY else None
        found = self._answer(query) if query else getattr(directory, name)(**arguments)
        if isinstance(found, results.UnitProfile):
            found = replace(
                found, unit=next((u for u in reference.units if u.id == found.unit.id), found.unit)
            )
        mixed = reference.patents and any(map(directory.find_ip_type, ("Design", "Copyright", "Trademark")))
        replies = Replies(self._links, self._cite, "filing" if mixed else "patent", arguments.get("limit"))
        if isinstance(found, results.Structure):
            result = Result(
                structure.reply(found, reference), links=self._links.unit(None, found.applied.category)
            )
        elif not query:
            result = _TOOLS[name][1](replies, found)
        elif isinstance(found, results.Comparison):
            result = replies.comparison(found, query.measure)
        elif isinstance(found, results.Statistics) and query.topics and query.group_by == "year":
            result = replies.trend(found)
        else:
            result = _REPLIES[type(found)](replies, found)
        data = json.loads(json.dumps(asdict(found), default=sorted))
        topic, papers = data.get("applied", {}).get("topic"), data.get("papers", data.get("total"))
        none = topic and (papers["total"] if isinstance(papers, dict) else papers) == 0
        shorter = none and shorter_topic(topic, directory)
        hint = WORDING["shorter"].format(lines.text(shorter)) if shorter else ""
        by_access = query and (query.open_access is not None or query.group_by == "open_access")
        if query and by_access and (unknown := directory.unknown_access(query)):
            # It qualifies the headline's figure, so it goes in that line.
            headline, gap, rest = result.text.partition("\n")
            remark = WORDING["unknown_access"].format(lines.many(unknown, "paper"))
            result = replace(result, text=f"{headline} {remark}{gap}{rest}")
        return replace(result, text=paragraphs(result.text, hint), data=data)

    def _answer(self, query: Query) -> results.Answer:
        """As a reader wants it: a count with a few examples, and a person's figures from their record."""
        if "open_access" in query.exclude and query.open_access is not None:
            # Leaving out the open papers would keep those of which it is not known.
            query = query.without(["open_access"]).but(
                open_access=not query.open_access, share_of=query.share_of
            )
        names, limit = [*query.people, *query.compare], query.limit and min(query.limit, MAX_ITEMS)
        plain = query.what in ("papers", "people") and not query.given.keys() - {
            "what",
            "measure",
            "people",
            "compare",
        }
        if (
            plain
            and len(query.compare) == len(names) == 2
            and query.measure in ("list", "count", "citations", "h_index")
        ):
            if not any(name[:4].isdecimal() or self._directory.find_unit(name).one for name in names):
                query = query.but(measure="profile")
        elif plain and len(names) == 1 and query.measure in ("citations", "h_index"):
            query = query.but(measure="profile")
        elif query.measure == "profile" and any(
            self._directory.find_unit(name).whole for name in query.compare
        ):
            query = query.but(measure="count")
        if (
            query.group_by
            or (query.compare and query.measure != "profile")
            or query.given.keys() & {"at_least", "at_most"}
        ):
            return self._directory.query(query.but(limit=limit))
        if query.measure == "count" and query.what in ("papers", "patents"):
            query, limit = query.but(measure="list"), limit or _EXAMPLES
        of_a_person = query.measure == "profile" and not query.units
        found = self._directory.query(query.but(limit=limit or (_EXAMPLES if of_a_person else SHOWN)))
        if (
            query.expertise
            and not query.topics
            and isinstance(found, results.Faculty)
            and not found.people.total
        ):
            # No staff record names it, but papers may.
            return self._answer(query.but(expertise=None, topics=query.expertise))
        return found


def _compact(schema: dict[str, Any]) -> dict[str, Any]:
    """Bounds are checked all the same, and would cost a small model several of its tools."""
    properties = {
        name: {key: value for key, value in field.items() if key in ("type", "enum", "items")}
        for name, field in schema["properties"].items()
    }
    return {key: schema[key] for key in ("type", "required") if key in schema} | {"properties": properties}
