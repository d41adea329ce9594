"""What is wrong with each part: the stores by trying them, the rest from what is known."""

import asyncio
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from groundling.assistants.catalogue import Catalogue
from groundling.errors import GroundlingError, SetupError, not_installed
from groundling.logs import log_crash
from groundling.models.chain import Models
from groundling.resources import Resources
from groundling.stores.probes import Probe, probes
from groundling.threads import in_daemon

PATIENCE = 0.9


@dataclass(frozen=True)
class Report:
    # By part: `model`, `assistants`, `stores`, and each store by its name.
    by_part: dict[str, list[str]]
    stores: dict[str, dict[str, Any]]

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(problem for some in self.by_part.values() for problem in some))

    @property
    def checks(self) -> dict[str, bool]:
        return {part: not some for part, some in self.by_part.items()}


class Health:
    def __init__(self, resources: Resources, catalogue: Catalogue) -> None:
        self._resources = resources
        self._catalogue = catalogue
        self._trials: dict[str, Future[str | None]] = {}

    async def report(self) -> Report:
        stores = probes(self._resources.settings)
        assistants, faults = await asyncio.gather(
            asyncio.to_thread(self._assistants), asyncio.gather(*map(self._fault, stores))
        )
        remembered = [problem for problem in self._resources.problems() if problem not in assistants]
        details, by_store = {}, {}
        for probe, fault in zip(stores, faults, strict=True):
            # What a turn ran into would otherwise stand until the next turn that needs that store.
            past = [problem for problem in remembered if problem.startswith(probe.complaints)]
            remembered = [problem for problem in remembered if problem not in past]
            by_store[probe.name] = [fault] if fault else []
            details[probe.name] = {
                "kind": probe.kind,
                "ok": not fault,
                "problem": fault,
                "lastError": past[0] if past else None,
            }
        parts = {
            "model": self._resources.get(Models).troubles(),
            "assistants": assistants,
            "stores": [*filter(None, faults), *remembered],
        }
        return Report(parts | by_store, details)

    def _assistants(self) -> list[str]:
        """Only those that the operator has named are loaded for this."""
        settings = self._resources.settings
        problems = self._catalogue.problems()
        for name in self._catalogue.names:
            if name == settings.assistant.lower() or (
                settings.allow_assistants and settings.allows_assistant(name)
            ):
                try:
                    for skill, options in self._catalogue.get(name).skills:
                        problems += skill.Setup(self._resources, options).problems(thorough=False)
                except SetupError as problem:
                    problems.append(str(problem))
        return list(dict.fromkeys(problems))

    async def _fault(self, probe: Probe) -> str | None:
        """A store has one trial at a time, which later callers wait for too."""
        trial = self._trials.get(probe.name)
        if trial is None or trial.done():
            trial = self._trials[probe.name] = in_daemon(_try, probe)
        try:
            async with asyncio.timeout(PATIENCE):
                return await asyncio.wrap_future(trial)
        except TimeoutError:
            return f"{probe.kind} ({probe.name}) has not answered in {PATIENCE} s; run groundling doctor"


def _try(probe: Probe) -> str | None:
    try:
        probe.run()
    except GroundlingError as problem:
        return str(problem)
    except ModuleNotFoundError as error:
        return f"{probe.kind} ({probe.name}) {not_installed(error.name)}"
    except Exception as error:
        log_crash(f"trying {probe.kind}", error)
        return f"{probe.kind} ({probe.name}) could not be tried; the log says where"
    return None
