"""Trying each model on what Groundling depends on, for `groundling doctor`."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any

from groundling.engine.images import with_attached
from groundling.engine.review import ReviewTrial, judged, messages_for, schema_of
from groundling.features import provided
from groundling.models.chain import Model, Models
from groundling.models.typed import parse
from groundling.models.types import Call, Completion, ImageRefused, ModelFault, ToolSpec, Usage
from groundling.resources import Resources
from groundling.terminal.findings import Finding

_NUMBER = {"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]}
_ROOM = ToolSpec("room_info", "Look up a room by its number.", _NUMBER)
# A red square of 64 pixels.
_RED = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAIAAAAlC+aJAAAATElEQVR42u3PQQ0AAAgEoN"
    "P+nTWCbzdoQE1+6wgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIHBZShQF/CY4YrwAAAABJRU"
    "5ErkJggg=="
)
_STRONGER = "set GROUNDLING_REVIEW_MODEL to a stronger model, or to none to rely on the checks in code alone"


def model_findings(resources: Resources) -> Iterator[Finding]:
    models = resources.get(Models)
    yield from (Finding("FAIL", "model", problem) for problem in models.problems)
    if models.absence:
        yield Finding("note", "model", f"replies are model-free: {models.absence}")
    offered = provided(lambda feature: feature.review_trials) if models.for_review() else ()
    trials = [trial for some in offered for trial in some(resources)]
    with asyncio.Runner() as runner:
        for model in models.all():
            tester = _Tester(model, models.deadline)
            reviews = trials if model in models.for_review() else []
            findings = tester.findings(reviews, drafts=model in models.for_reply())
            while finding := runner.run(_next(findings)):
                yield finding


async def _next(findings: AsyncIterator[Finding]) -> Finding | None:
    return await anext(findings, None)


class _Tester:
    def __init__(self, model: Model, seconds: float) -> None:
        self._model, self._seconds = model, seconds
        self._subject = f"model {model.endpoint.label}"
        # Loaded now, so that the import is not timed.
        _ = model.client

    async def findings(self, trials: Sequence[ReviewTrial], *, drafts: bool) -> AsyncIterator[Finding]:
        """A model that fails a call is not tried further."""
        try:
            started = time.monotonic()
            await self._ask("Reply with OK.")
            yield Finding("ok", self._subject, f"answered in {time.monotonic() - started:.1f} s")
            if drafts:
                yield await self._tool_call()
                yield await self._typed_output()
                yield await self._image()
            if trials:
                yield await self._reviews(trials)
        except ModelFault as fault:
            yield Finding("FAIL", self._subject, str(fault))

    async def _tool_call(self) -> Finding:
        answer = await self._ask("Look up room 214.", tools=[_ROOM])
        works = [(call.name, parse(call.arguments)) for call in answer.calls] == [
            (_ROOM.name, {"number": 214})
        ]
        return self._finding(
            "tool call", works, "it did not call the tool as asked, so `agent` will do badly"
        )

    async def _typed_output(self) -> Finding:
        answer = await self._ask('Give the number in "room 214" as JSON: {"number": …}', schema=_NUMBER)
        works = parse(answer.text) == {"number": 214}
        return self._finding("typed output", works, "it gave no such JSON, so code will read requests alone")

    async def _image(self) -> Finding:
        try:
            answer = await self._ask(with_attached("What colour is this square? One word.", [_RED]))
        except ImageRefused as refusal:
            return self._finding("image", False, str(refusal))
        if not answer.saw_images:
            return self._finding("image", False, "it cannot see, and is told not to guess at figures")
        return self._finding("image", "red" in answer.text.lower(), "it misread a plain image")

    async def _reviews(self, trials: Sequence[ReviewTrial]) -> Finding:
        fates = [(trial.should_stop, await self._stops(trial)) for trial in trials]
        faults = {
            "let through what it should have stopped": fates.count((True, False)),
            "stopped a sound draft": fates.count((False, True)),
            "gave an answer that could not be read": sum(stopped is None for _, stopped in fates),
        }
        subject = f"{self._subject}, reviews"
        if found := [f"in {count} of {len(trials)} it {what}" for what, count in faults.items() if count]:
            return Finding("FAIL", subject, f"too weak to review: {', and '.join(found)}; {_STRONGER}")
        return Finding("ok", subject, f"all {len(trials)} known verdicts were right")

    async def _stops(self, trial: ReviewTrial) -> bool | None:
        review: Any = trial.review
        messages = messages_for(review, review.case(trial.draft, self._model.prompt_bytes))
        completion = await self._complete(Call(messages, temperature=0, schema=schema_of(review.verdict)))
        try:
            return bool(judged(review, trial.draft, completion))
        except ValueError:
            return None

    def _finding(self, what: str, works: bool, otherwise: str) -> Finding:
        advice = f"{otherwise}; another {self._model.endpoint.model_setting} may do better"
        return Finding("ok" if works else "note", f"{self._subject}, {what}", "works" if works else advice)

    async def _ask(self, content: Any, **more: Any) -> Completion:
        return await self._complete(Call([{"role": "user", "content": content}], **more))

    async def _complete(self, call: Call) -> Completion:
        return await self._model.complete(call, Usage(), time.monotonic() + self._seconds)
