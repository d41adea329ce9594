"""Documents as a skill. Where there are none, it costs a look at one file and imports nothing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from groundling.documents.options import KnowledgeOptions, course_names, search_is_installed
from groundling.engine.citations import cited_numbers
from groundling.engine.router import Matcher
from groundling.engine.skill import Ending, FinalCheck, Reading, Reply, Section, Setup, Skill
from groundling.errors import not_installed
from groundling.files import wording
from groundling.resources import Resources
from groundling.stores.places import may_have_documents
from groundling.text import as_data, fit, paragraphs
from groundling.threads import in_lane
from groundling.tools.tool import Source, Tool

if TYPE_CHECKING:
    from groundling.documents.approved import Match
    from groundling.documents.inquiry import Inquiry

WORDING = wording(__file__)


class KnowledgeSetup(Setup[KnowledgeOptions]):
    def warm_up(self, *, fully: bool) -> None:
        if _can_search(self.resources):
            from groundling.documents import inquiry

            inquiry.warm_up(self.resources)

    def problems(self, *, thorough: bool) -> list[str]:
        if may_have_documents(self.resources.settings) and not search_is_installed():
            return [f"searching the documents {not_installed('numpy')}"]
        if not thorough or not _can_search(self.resources):
            return []
        from groundling.documents.inquiry import missing_collections

        return missing_collections(self.resources, self.options)


class Knowledge(Skill):
    name = "knowledge"
    description = "Answers from, lists and sums up documents: course notes, handbooks, rules and the like."
    Options = KnowledgeOptions
    Setup = KnowledgeSetup
    cacheable = True
    options: KnowledgeOptions
    _inquiry: "Inquiry | None" = None
    # What the last draft came from, where it did not say so itself.
    _references: Sequence[str] = ()
    # The approved answers that the message may ask for, and the one that code alone would give.
    _matches: Sequence["Match"] = ()
    _approved: str | None = None

    async def data_version(self) -> str:
        if not _can_search(self.turn.resources):
            return "no index"
        from groundling.documents.inquiry import data_version

        return await data_version(self.turn.resources)

    async def read(self) -> Reading:
        if not self.options.approved or self.turn.request.context.source_document:
            return await self._read_documents()
        from groundling.documents import approved

        turn, entries = self.turn, self.options.approved
        course, matcher = course_names(turn.request), turn.resources.get(Matcher)
        found = await in_lane("documents", approved.matches, turn.message, entries, course, matcher)
        self._matches = found = [one for one in found if not turn.filter.objection(one.entry.answer)]
        if entry := approved.settled(found):
            self._approved = entry.answer
            return Reading(whole=True, sure=True)
        reading = await self._read_documents()
        if not found or not turn.reply_models:
            return reading
        return replace(
            reading,
            whole=False,
            lends_only=False,
            schema=approved.with_choice(reading.schema),
            guide=paragraphs(reading.guide, WORDING["approved"]["guide"]),
            facts=paragraphs(reading.facts, approved.facts(found)),
        )

    async def _read_documents(self) -> Reading:
        if not self.turn.evidence.admits_documents:
            return Reading(lends_only=True)
        if not _can_search(self.turn.resources):
            return Reading(lends_only=not self.options.strict)
        from groundling.documents.inquiry import Inquiry
        from groundling.documents.lookup import Request

        inquiry = self._inquiry = Inquiry(self.turn, self.options)
        await inquiry.begin()
        matches = [f"{source.label}\n{source.text}" for source in inquiry.sources[:2]]
        if not self.options.strict:
            self._number_sources()
            return Reading(matches=matches, lends_only=True)
        if inquiry.opened:
            # "Summarise order 12" names no document, and may be another skill's business.
            return Reading(matches=matches, whole=True, sure=not inquiry.opened.is_missing)
        if inquiry.needs_reading and self.turn.reply_models:
            facts = await inquiry.facts()
            return Reading(matches=matches, schema=Request, guide=WORDING["request"], facts=facts)
        return Reading(matches=matches)

    async def answer(self, request: Any) -> str | None:
        if request and self._matches:
            picked = dict(enumerate(self._matches, 1)).get(request.approved)
            self._approved = picked.entry.answer if picked else None
        if self._approved:
            self.turn.trace.note("approved", "Gave an approved answer")
            return self._approved
        if not self.options.strict:
            return None
        if not self._inquiry:
            return str(WORDING["no_documents"])
        if hasattr(request, "kind"):
            await self._inquiry.follow(request)
        self._number_sources()
        return None if self._inquiry.sources else self._inquiry.why_nothing()

    async def prompt(self, room: int) -> Section:
        if not self._inquiry or not self._inquiry.sources or not (self._answers or not self.options.strict):
            return Section(cites=True)
        guide = WORDING[self._inquiry.task if self._answers else "helpful"]
        passages = fit(
            [self.turn.evidence.numbered(source) for source in self._inquiry.sources], room - len(guide)
        )
        changing = paragraphs(guide, as_data("passages", paragraphs(*passages)))
        return Section(changing=changing, cites=True, needs_evidence=self.options.strict)

    async def tools(self) -> Sequence[Tool]:
        """The model that must keep to the passages has them already."""
        return [self._inquiry.tool()] if self._inquiry and self.options.tool and not self._answers else ()

    def checks(self) -> Sequence[FinalCheck]:
        return [self._cites] if self._answers else ()

    async def _cites(self, reply: str) -> str | None:
        self._references, evidence = (), self.turn.evidence
        if evidence.observations or cited_numbers(reply):
            return None
        from groundling.documents.review import origins

        if (sources := origins(reply, evidence.passages)) is None:
            return str(WORDING["uncited"].format(**WORDING))
        self._references = [evidence.reference(source) for source in sources]
        return None

    async def fallback(self) -> str | None:
        if not self._inquiry or self.turn.evidence.observations:
            return None
        from groundling.documents.quoting import best_quotes, outline, quoted_from_start

        inquiry, opened = self._inquiry, self._inquiry.opened
        if opened and opened.is_whole_document and inquiry.sources:
            first = inquiry.sources[0]
            opening = self._block(first, quoted_from_start(first, whole=False))
            return paragraphs(WORDING["opens"], opening, outline(opened.passages))
        if opened:
            quotes = [(source, quoted_from_start(source, whole=True)) for source in inquiry.sources]
        else:
            quotes = best_quotes(inquiry.query, inquiry.sources)
        blocks = [self._block(source, quote) for source, quote in quotes]
        return paragraphs(WORDING["quoted"], *blocks) if blocks else inquiry.why_nothing()

    def _block(self, source: Source, quote: str) -> str:
        lines = (f"> {line}".rstrip() for line in quote.splitlines())
        return paragraphs("\n".join(lines), self.turn.evidence.reference(source))

    def finish(self, reply: Reply) -> Ending:
        if reply.text == self._approved:
            return Ending(metadata={"approved": True})
        if self._matches and not self.turn.trace.has("understand"):
            return Ending(WORDING["approved"]["similar"].format(question=self._matches[0].entry.question[0]))
        facts = {}
        if self._inquiry and not self._inquiry.failed:
            facts["notes"] = "found" if self._inquiry.sources else "none"
        if self._references and reply.mode == "model":
            return Ending("; ".join(self._references), facts=facts)
        # Another skill may have got the question only because the documents were out of reach.
        failed = self.options.strict and self._inquiry and self._inquiry.failed
        return Ending(
            WORDING["passed_over"] if failed and not self.chosen and self.turn.trace.has("route") else "",
            facts=facts,
        )

    @property
    def _answers(self) -> bool:
        return self.options.strict and self.chosen

    def _number_sources(self) -> None:
        for source in self._inquiry.sources if self._inquiry else ():
            self.turn.evidence.cite(source)


def _can_search(resources: Resources) -> bool:
    return may_have_documents(resources.settings) and search_is_installed()
