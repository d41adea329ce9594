"""The service: all that outlives a turn, and the way into one."""

from collections.abc import Awaitable, Callable
from functools import cache
from importlib import import_module
from typing import Any

from groundling import __version__
from groundling.assistants.catalogue import Catalogue
from groundling.engine.assistant import Assistant
from groundling.engine.events import Sink
from groundling.engine.rate_limits import Quota, come_back_later, over_limit
from groundling.engine.run import run_turn
from groundling.engine.stream import ReplyStream
from groundling.engine.turn import Turn
from groundling.engine.welfare.classifier import seems_at_risk
from groundling.engine.welfare.signs import AtRisk
from groundling.engine.welfare.statements import plain_statement
from groundling.errors import SetupError
from groundling.logs import log
from groundling.models.chain import Models
from groundling.monitoring.monitor import Monitor, open_traces
from groundling.mued import API_VERSION
from groundling.mued.request import ChatRequest
from groundling.resources import Resources
from groundling.service.health import Health
from groundling.service.unavailable import unavailable
from groundling.settings import Settings
from groundling.stores.places import open_cache

Answer = Callable[[Sink | None], Awaitable[dict[str, Any]]]


class Service:
    """All that outlives a turn. It holds nothing about any conversation."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.resources = Resources(settings)
        self.models = self.resources.get(Models)
        # Connect at start-up: connecting during a turn would block the event loop.
        self.resources.get(open_cache)
        self.catalogue = Catalogue(settings.assistants)
        self.allowed = list(filter(settings.allows_assistant, self.catalogue.names))
        self.monitor = Monitor(settings, self.resources.get(open_traces))
        self.checkup = Health(self.resources, self.catalogue)
        try:
            self.default = self.catalogue.get(settings.assistant.lower())
        except SetupError as problem:
            raise SetupError(f"the default assistant (GROUNDLING_ASSISTANT) cannot load: {problem}") from None

    def warm_up(self, expected: str | None = None) -> None:
        """Import and build what a first turn needs. No call is made.

        `expected` is the `configuration.type` to come. Without it, a request that may choose another
        assistant must not pay for the default's search model, so only the leading skill is warmed.
        """
        for model in self.models.all():
            _ = model.client, import_module("groundling.engine.graph").compiled("draft")
        is_open = expected is None and len(self.allowed) > 1
        for skill, options in self._assistant_named(expected or "").skills[: 1 if is_open else None]:
            skill.Setup(self.resources, options).warm_up(fully=False)

    async def answer(self, request: ChatRequest, sink: Sink | None = None) -> dict[str, Any]:
        """One turn. A user who is over the rate limit is told so in an ordinary reply."""
        admitted = await self.admit(request)
        if isinstance(admitted, Quota):
            return come_back_later(admitted, request, self._assistant_named(request.configuration.type), sink)
        return await admitted(sink)

    async def admit(
        self,
        request: ChatRequest,
        kind: str | None = None,
        *,
        assistant: Assistant | None = None,
        plain_client: bool = False,
    ) -> Answer | Quota:
        """The turn, ready to run, or the quota that refuses it. A student at risk is never refused.

        `kind` is the user's type. A `plain_client` can neither take text back nor return a summary.
        """
        chosen = assistant or self._assistant_named(request.configuration.type)
        language = plain_statement(request.message) if chosen.converses else None
        risk = AtRisk(language) if language else None
        if not risk and (spent := await over_limit(self.resources, request, kind)):
            if not (chosen.converses and seems_at_risk(request.message)):
                with self.monitor.watching(chosen.name) as record:
                    record.outcome = "rate_limited"
                return spent
            risk = AtRisk()

        async def answer(sink: Sink | None) -> dict[str, Any]:
            async with self.monitor.tracing(chosen.name, request.configuration.traceparent) as record:
                sink = record.timing(sink)
                turn = Turn(request, chosen, self.resources, sink, record)
                stream = ReplyStream(sink, can_reset=not plain_client)
                return record.answered(await run_turn(turn, stream, risk=risk, summarises=not plain_client))

        return answer

    async def health(self) -> dict[str, Any]:
        """The stores are tried. No model is called."""
        report = await self.checkup.report()
        status, message = ("DEGRADED", "; ".join(report.problems)) if report.problems else ("OK", "ready")
        parts = {"checks": report.checks, "stores": report.stores}
        return health_report(status, message, self.models.offered()) | parts

    def _assistant_named(self, name: str) -> Assistant:
        name = name.strip().lower()
        if name in self.allowed:
            try:
                return self.catalogue.get(name)
            except SetupError as problem:
                log.error("the assistant '%s' cannot load, and gives no help: %s", name, problem)
                return unavailable(name)
        return self.default


@cache
def service() -> Service:
    """The process's own service, from the environment and `.env`."""
    return Service(Settings.load())


def health_report(status: str, message: str, models: list[str]) -> dict[str, Any]:
    return {
        "status": status,
        "statusMessage": message,
        "version": __version__,
        "capabilities": {
            "supportsChat": status != "UNAVAILABLE",
            "supportsUserPreferences": True,
            # Text cannot stream through the shim. The HTTP server says otherwise for itself.
            "supportsStreaming": False,
            "supportsDataPolicy": "NOT_SUPPORTED",
            "supportedLanguages": ["en"],
            "supportedModels": models,
            "supportedAPIVersions": [API_VERSION],
        },
    }
