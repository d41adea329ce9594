"""`chat` and `chat_health`: a muEd request in, a muEd response out. Every door comes through here."""

from functools import cache
from typing import Any

from groundling import __version__
from groundling.assistants.catalogue import Catalogue
from groundling.engine.events import Sink
from groundling.engine.graph import graph
from groundling.engine.rate_limits import Quota, come_back_later, over_limit
from groundling.engine.run import run_turn
from groundling.engine.shared import Shared
from groundling.engine.skill import Assistant
from groundling.errors import RequestError, SetupError
from groundling.logs import log
from groundling.models.chain import Models
from groundling.monitoring.health import Health
from groundling.monitoring.monitor import Monitor
from groundling.mued import API_VERSION
from groundling.mued.request import ChatRequest, read_request
from groundling.settings import Settings
from groundling.stores.places import open_cache


class Service:
    """All that outlives a turn. It holds nothing about any conversation."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.shared = Shared(settings)
        self.models = self.shared.get(Models)
        # Now, since connecting would block a turn's event loop.
        self.shared.get(open_cache)
        self.catalogue = Catalogue(settings.assistants)
        self.monitor = Monitor(settings)
        self.checkup = Health(self.shared, self.catalogue)
        try:
            self.default = self.catalogue.get(settings.assistant.lower())
        except SetupError as problem:
            raise SetupError(f"the default assistant (GROUNDLING_ASSISTANT) cannot load: {problem}") from None

    def warm_up(self) -> None:
        """Import and build what the default assistant's first turn needs. No call is made."""
        for model in self.models.all():
            _ = model.client, graph()
        for skill, options in self.default.skills:
            skill.warm_up(self.shared, options)

    async def answer(
        self,
        request: ChatRequest,
        sink: Sink | None = None,
        *,
        for_portal: bool = False,
        counted: bool = False,
    ) -> dict[str, Any]:
        """The portal has an assistant of its own, and can neither take text back nor return a summary.

        A door with a refusal of its own has already `counted` the turn against the rate limit.
        """
        assistant = self._assistant_for(request, for_portal)
        if not counted and (spent := await self.over_limit(request, for_portal=for_portal)):
            return come_back_later(spent, request, assistant, sink)
        with self.monitor.watching(assistant.name) as record:
            turn = run_turn(
                request, assistant, self.shared, record.timing(sink), record, plain_client=for_portal
            )
            return record.answered(await turn)

    async def over_limit(
        self, request: ChatRequest, kind: str | None = None, *, for_portal: bool = False
    ) -> Quota | None:
        """Count the turn, or else report it as refused and return the quota that is spent."""
        if spent := await over_limit(self.shared, request, kind):
            with self.monitor.watching(self._assistant_for(request, for_portal).name) as record:
                record.outcome = "rate_limited"
        return spent

    async def health(self) -> dict[str, Any]:
        """The stores are tried. No model is called."""
        report = await self.checkup.report()
        status, message = ("DEGRADED", "; ".join(report.problems)) if report.problems else ("OK", "ready")
        parts = {"checks": report.checks, "stores": report.stores}
        return _health(status, message, self.models.offered()) | parts

    def _assistant_for(self, request: ChatRequest, for_portal: bool) -> Assistant:
        if for_portal:
            return self.catalogue.get(self.settings.portal_assistant.lower())
        name = request.configuration.type.strip().lower()
        if name in self.catalogue.names and self.settings.allows_assistant(name):
            try:
                return self.catalogue.get(name)
            except SetupError as problem:
                log.error("using the default assistant: %s", problem)
        return self.default


@cache
def service() -> Service:
    """The process's own service, from the environment and `.env`."""
    return Service(Settings.load())


async def chat(request: Any) -> dict[str, Any]:
    """Answer a decoded muEd request. Raises `RequestError` or `SetupError`; a provider's fault is a reply."""
    try:
        asked = read_request(request)
    except RequestError:
        service().monitor.refused("bad_request")
        raise
    return await service().answer(asked)


async def chat_health() -> dict[str, Any]:
    try:
        return await service().health()
    except SetupError as problem:
        return _health("UNAVAILABLE", str(problem), [])


def _health(status: str, message: str, models: list[str]) -> dict[str, Any]:
    return {
        "status": status,
        "statusMessage": message,
        "version": __version__,
        "capabilities": {
            "supportsChat": status != "UNAVAILABLE",
            "supportsUserPreferences": True,
            # Text cannot stream through the shim. The HTTP door says otherwise for itself.
            "supportsStreaming": False,
            "supportsDataPolicy": "NOT_SUPPORTED",
            "supportedLanguages": ["en"],
            "supportedModels": models,
            "supportedAPIVersions": [API_VERSION],
        },
    }
