"""The research directory as a skill."""

import asyncio
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property, partial

from groundling.directory.directory import Directory
from groundling.directory.query import Query
from groundling.directory.results import Reference
from groundling.engine.evidence import Observation
from groundling.engine.filter import Check
from groundling.engine.runner import run_tool
from groundling.engine.skill import Ending, Reading, Reply, Section, Setup, Skill
from groundling.errors import GroundlingError, SetupError
from groundling.files import wording
from groundling.logs import log
from groundling.research import counted, lines, question, structure, usage
from groundling.research.drafts import checks
from groundling.research.drafts.figures import Figures
from groundling.research.heads import read_heads
from groundling.research.links import Links
from groundling.research.options import ResearchOptions
from groundling.research.question import Question
from groundling.research.reader import is_misdated
from groundling.research.tools import QUERY, Queries
from groundling.research.verifying import Written, verify
from groundling.research.views import query_of
from groundling.text import as_data, clip, paragraphs, size
from groundling.threads import in_lane
from groundling.tools.tool import Tool

WORDING = wording(__file__)
# Where other skills share the turn, a silent store may hold it up for this share of the deadline.
_PATIENCE = 0.3
_LONGEST_REFERENCE, _FENCE = 6_000, 60
# A smaller prompt, in bytes, holds only the ten views.
_ROOM_FOR_THE_QUERY = 16_000
_ABOUT_STRUCTURE = re.compile(
    r"\b(?:them(?:e|atic)|domain|area|unit|department|dept|school|cent(?:re|er)|lab|head|hod|chair|organi[sz]ed)",
    re.IGNORECASE,
)
_ABOUT_RECORDS = re.compile(
    r"\b(?:paper|publi|patent|cit(?:ed|ation)|h.?index|expert|works? on)", re.IGNORECASE
)


class ResearchSetup(Setup[ResearchOptions]):
    def warm_up(self, *, fully: bool) -> None:
        try:
            directory = self.resources.get(Directory)
            directory.reference()
            directory.find_person("a")
        except GroundlingError as error:
            log.warning("the directory: %s", error)
            return
        for search in (directory.search_research, directory.search_ip) if fully else ():
            # An empty directory has no index.
            with suppress(GroundlingError):
                search("warm up")

    def problems(self, *, thorough: bool) -> list[str]:
        if not thorough:
            return []
        try:
            heads = read_heads(self.options.heads)
            directory = self.resources.get(Directory)
            if directory.reference().empty:
                return []
            return [
                WORDING["heads_file"]["unknown"].format(path=self.options.heads, unit=unit)
                for unit in heads
                if not directory.find_unit(unit).one
            ]
        except GroundlingError as error:
            return [str(error)]


class Research(Skill):
    name = "research"
    description = "Looks up the university's researchers, units, papers and patents, and counts them."
    Options = ResearchOptions
    Setup = ResearchSetup
    cacheable = True
    options: ResearchOptions
    _question: Question | None = None
    _reference: Reference | None = None
    _briefing = ""
    _head_start: Observation | None = None
    _trouble: str = WORDING["slow"]

    async def data_version(self) -> str:
        return await in_lane("directory", self._data_version)

    async def read(self) -> Reading:
        patience = self.turn.seconds * _PATIENCE if len(self.turn.assistant.skills) > 1 else None
        try:
            async with asyncio.timeout(patience):
                self._reference, self._question = await in_lane("directory", self._read)
        except GroundlingError as error:
            self._trouble = str(error)
        except TimeoutError:
            log.warning("the directory did not answer in time")
        if self._reference is None:
            self.turn.trace.note("unavailable", "The directory cannot be read", problem=self._trouble)
        asked = self._question
        if not (asked and self._reference) or self._reference.empty:
            return Reading(
                whole=True,
                sure=bool(asked and asked.is_ours),
                matches=WORDING["examples"] if _ABOUT_RECORDS.search(self.turn.message) else (),
            )
        last = as_data("last query", json.dumps(asked.last.given, ensure_ascii=False)) if asked.last else ""
        words = "; ".join(asked.unread)
        account = paragraphs(WORDING["account"], as_data("words", clip(words, 300))) if words else ""
        return Reading(
            whole=asked.whole,
            sure=asked.is_ours,
            matches=WORDING["examples"] if asked.may_be_ours else (),
            schema=Written,
            guide=WORDING["writing"],
            facts=paragraphs(WORDING["today"].format(date.today().year), last, account),
        )

    async def answer(self, request: Written | None) -> str | None:
        asked = self._question
        if self._reference is None or asked is None:
            return self._unreachable(self._trouble)
        if self._reference.empty:
            return str(WORDING["empty"])
        if asked.whole:
            return await self._reply(asked.query) if asked.query else str(WORDING["unclear"])
        if request is None and asked.query and self.turn.reply_models:
            # The understanding could not be read, so the draft starts from what code has read.
            self._head_start = await self._run(asked.query)
        if request is None or request.what == "other":
            return None
        is_topic = partial(usage.is_a_topic, directory=self.turn.resources.get(Directory))
        checked = await in_lane("directory", verify, request, asked, is_topic)
        if checked.query and not checked.doubts:
            return await self._reply(checked.query)
        return _declined("unapplied", checked.doubts, checked.query, asked)

    async def prompt(self, room: int) -> Section:
        if self._reference is None or self._reference.empty:
            return Section(cites=True)
        guide = WORDING["guide"]
        briefing = structure.briefing(
            self._reference,
            min(room * (2 if self._head_start else 4) // 4 - size(guide) - _FENCE, _LONGEST_REFERENCE),
        )
        self._briefing = paragraphs(guide, as_data("reference", briefing)) if briefing else ""
        if not (self._head_start and self._question):
            return Section(steady=self._briefing, cites=True)
        told = as_data("tool result", self.turn.evidence.told(self._head_start, room // 3))
        caution = WORDING["head_start"].format(_quoted(self._question.unread) or "nothing")
        return Section(steady=self._briefing, changing=paragraphs(caution, told), cites=True)

    async def tools(self) -> Sequence[Tool]:
        """Eleven tools would crowd out those of a skill whose turn it is."""
        if self.turn.message and not self.chosen:
            return ()
        roomy = not self.turn.message or self.turn.models.prompt_bytes >= _ROOM_FOR_THE_QUERY
        return [tool for tool in self._queries.tools() if roomy or tool.name != QUERY]

    def checks(self) -> Sequence[Check]:
        if not self.chosen:
            return ()
        turn = self.turn
        said = [message.content for message in turn.request.messages[-20:]]
        known = [*turn.evidence.texts(), self._briefing, turn.carried.summary, *said]
        titles = checks.titles(known)
        if seen := [one for one in turn.evidence.observations if one.ok]:
            results = [one.result.data for one in seen if one.tool in WORDING["tools"]]
            figures = Figures(results, known, said[-3:], turn.resources.get(Directory))
            if (derived := figures.derived()) not in turn.evidence.facts:
                turn.evidence.facts.append(derived)
            return [titles, figures]
        structural = bool(_ABOUT_STRUCTURE.search(turn.message)) and not _ABOUT_RECORDS.search(turn.message)
        return [checks.without_a_tool(self._briefing, said, structural=structural), titles]

    async def fallback(self) -> str | None:
        if self._head_start:
            # It answers only a part of the question.
            self.turn.evidence.observations.remove(self._head_start)
        if results := [one.result.text for one in self.turn.evidence.observations if one.ok]:
            return paragraphs(*dict.fromkeys(results))
        if self._reference is None or self._question is None:
            return self._unreachable(self._trouble)
        asked = self._question
        if asked.unclear:
            return str(WORDING["unclear"])
        # A name or a topic that the data lacks gets a reply that says so. A bare word may be neither.
        guessed = [
            one.text
            for one in asked.said
            if one.kind == "topics" and not one.sure and "about" not in asked.kinds
        ]
        if asked.query and not (asked.unread or guessed):
            return await self._reply(asked.query)
        return _declined("unread", [*asked.unread, *guessed], asked.query, asked)

    def finish(self, reply: Reply) -> Ending:
        fictional = self._reference and self._reference.fictional
        if not self.chosen:
            return Ending()
        # A draft that takes no figure from the head start has counted nothing.
        unused = None if re.search(r"\d", reply.text) else self._head_start
        queries = [query_of(one) for one in self.turn.evidence.observations if one is not unused]
        said = dict.fromkeys(counted.write(query) for query in queries if query)
        return Ending(paragraphs(*said, WORDING["fictional"] if fictional else ""))

    def _data_version(self) -> str:
        directory = self.turn.resources.get(Directory)
        revision = directory.revision()
        if faults := directory.faults():
            raise GroundlingError(faults[0])
        heads = read_heads(self.options.heads)
        # "Last year" is read by the calendar.
        return f"{revision} {heads} {date.today().year}"

    def _read(self) -> tuple[Reference, Question]:
        directory = self.turn.resources.get(Directory)
        reference = directory.reference(self._heads())
        messages = self.turn.request.messages if self.turn.message else ()
        return reference, question.read(messages, directory, self.options.institution)

    def _heads(self) -> dict[str, str]:
        """A broken file costs only the heads. `groundling doctor` names the fault."""
        try:
            return read_heads(self.options.heads)
        except SetupError as error:
            log.warning("%s", error)
            return {}

    @cached_property
    def _queries(self) -> Queries:
        turn = self.turn
        return Queries(turn.resources.get(Directory), Links(self.options), turn.evidence.cite, self._heads)

    async def _reply(self, query: Query) -> str:
        seen = await self._run(query)
        return seen.result.text if seen.ok else self._unreachable(seen.result.text)

    async def _run(self, query: Query) -> Observation:
        tool = Tool(QUERY, "", {}, lambda given, _: self._queries.run(QUERY, given), cacheable=True)
        return await run_tool(self.turn, tool, query.given)

    def _unreachable(self, cause: str) -> str:
        return str(WORDING["unreachable"].format(cause=cause.rstrip(".")))


def _quoted(words: Sequence[str]) -> str:
    return lines.joined([f"“{lines.text(clip(one, 120))}”" for one in words[:5]])


def _declined(reason: str, words: Sequence[str], nearest: Query | None, asked: Question) -> str:
    """It gives no figure. The nearest query is offered, and runs only after a yes."""
    return paragraphs(
        WORDING[reason].format(_quoted(words)) if words else WORDING["lost"],
        counted.write(nearest, counted.OFFERED) if nearest else "",
        WORDING["misdated" if is_misdated(asked.said) else "can_be_asked"],
    )
