"""Asking a model within a deadline: retries first, then the fallback model."""

import asyncio
import random
import time
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from groundling.errors import SetupError
from groundling.logs import log
from groundling.models.providers import OPENAI, Endpoint, NoModel, main_endpoint, named_endpoint
from groundling.models.types import Call, Completion, ContentFiltered, ModelFault, TooSlow, Usage
from groundling.settings import Settings

if TYPE_CHECKING:
    from groundling.models.client import Client

_ATTEMPTS = 3
_FIRST_BACKOFF = 0.25
# What a model may use of the remaining time when another waits behind it.
_SHARE_BEFORE_FALLBACK = 0.6
_BYTES_PER_TOKEN = 3


class Model:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.last_fault: ModelFault | None = None

    @cached_property
    def client(self) -> "Client":
        from groundling.models.client import Client

        return Client(self.endpoint)

    async def complete(self, call: Call, usage: Usage, deadline: float) -> Completion:
        """`deadline` is a `time.monotonic()` value."""
        try:
            with usage.waiting():
                completion = await self._with_retries(call, usage, deadline)
        except ModelFault as fault:
            self._note(fault, call, usage)
            raise
        except asyncio.CancelledError:
            # On a busy server, the turn gives up on a hung call before that has ended by itself.
            if usage.out_of_time:
                self._note(TooSlow(), call, usage)
            raise
        self.last_fault = None
        return completion

    def _note(self, fault: ModelFault, call: Call, usage: Usage) -> None:
        usage.faults += 1
        log.warning("%s: %s", self.endpoint.provider.name, fault)
        # Neither a user's words nor a caller's own short time-out says that the model is unwell.
        if not isinstance(fault, ContentFiltered) and not (call.hurried and isinstance(fault, TooSlow)):
            self.last_fault = fault

    async def _with_retries(self, call: Call, usage: Usage, deadline: float) -> Completion:
        client, attempt = self.client, 0
        while True:
            attempt += 1
            try:
                async with asyncio.timeout(deadline - time.monotonic()):
                    return await client.complete(call, usage)
            except TimeoutError:
                raise TooSlow from None
            except ModelFault as fault:
                backoff = _FIRST_BACKOFF * 2 ** (attempt - 1) * random.uniform(0.75, 1.25)
                wait = max(backoff, fault.retry_after or 0)
                if not fault.passing or attempt == _ATTEMPTS or time.monotonic() + wait >= deadline:
                    raise
            await asyncio.sleep(wait)


async def first_answer(chain: Sequence[Model], call: Call, usage: Usage, deadline: float) -> Completion:
    """The reply of the first model in the chain that gives one. Raises the last model's fault."""
    for place, model in enumerate(chain[:-1]):
        now = time.monotonic()
        try:
            completion = await model.complete(call, usage, now + (deadline - now) * _SHARE_BEFORE_FALLBACK)
        except ContentFiltered:
            raise
        except ModelFault:
            continue
        # Those behind will not be called again, so nothing else would clear an outage that has passed.
        for spare in chain[place + 1 :]:
            if spare.last_fault and spare.last_fault.passing:
                spare.last_fault = None
        return completion
    return await chain[-1].complete(call, usage, deadline)


class Models:
    """The configured models. A bad model setting is reported in `problems`, and turns go on without it."""

    def __init__(self, settings: Settings) -> None:
        self.problems: list[str] = []
        self.absence: str | None = None
        self.summary_is_late = False
        self._settings = settings
        self._by_label: dict[str, Model] = {}
        self._main: Model | None = None
        try:
            self._main = self._shared(main_endpoint(settings))
        except NoModel as absence:
            self.absence = str(absence)
        except SetupError as problem:
            self.problems.append(str(problem))
        self._summary = self._named(settings.summary_model, "GROUNDLING_SUMMARY_MODEL")
        self._fallback = self._named(settings.fallback_model, "GROUNDLING_FALLBACK_MODEL")
        self._allowed = {name: self._named(name, "GROUNDLING_ALLOW_MODELS") for name in settings.allow_models}

        provider = self._main.endpoint.provider if self._main else OPENAI
        self.deadline = settings.deadline or provider.deadline
        self.prompt_bytes = (settings.prompt_tokens or provider.prompt_tokens) * _BYTES_PER_TOKEN

    def for_reply(self, requested: str | None = None) -> list[Model]:
        """A request may choose only from the operator's list."""
        return _chain(self._allowed.get(requested or "") or self._main, self._fallback)

    def for_summary(self) -> list[Model]:
        return _chain(self._summary or self._main, self._fallback)

    def all(self) -> list[Model]:
        return list(self._by_label.values())

    def troubles(self) -> list[str]:
        """For health, from what is already known."""
        troubles = list(self.problems)
        if not self.for_reply():
            troubles.append(f"replies are model-free: {self.absence or 'no model can be used'}")
        troubles += [
            f"the last call to {model.endpoint.provider.name} failed: {model.last_fault}"
            for model in self.all()
            if model.last_fault
        ]
        if self.summary_is_late:
            troubles.append("the last summary came too late; set a quicker GROUNDLING_SUMMARY_MODEL")
        return troubles

    def offered(self) -> list[str]:
        main = [self._main.endpoint.model] if self._main else []
        return list(dict.fromkeys(main + [name for name, model in self._allowed.items() if model]))

    def _named(self, name: str | None, setting: str) -> Model | None:
        if not name or not self._main:
            return None
        try:
            return self._shared(named_endpoint(self._settings, name, setting, self._main.endpoint.provider))
        except SetupError as problem:
            self.problems.append(f"{setting}: {problem}")
            return None

    def _shared(self, endpoint: Endpoint) -> Model:
        return self._by_label.setdefault(endpoint.label, Model(endpoint))


def _chain(*models: Model | None) -> list[Model]:
    return list(dict.fromkeys(model for model in models if model))
