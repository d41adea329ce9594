"""Loading ahead of the first request. What fails is left for health and the first turn to report."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from groundling.engine.skill import Setup
from groundling.engine.welfare.classifier import trained
from groundling.errors import GroundlingError
from groundling.logs import log, log_crash
from groundling.service.service import Service


def warm_for_a_server(service: Service) -> None:
    """There, what one turn imports stops every other. Only the default assistant's data is loaded."""
    # Starlette's streams and threads need it, with or without a model.
    _use_anyio_once()
    if service.models.all():
        import_module("groundling.models.streams")
    _prepare(service, [*service.allowed, service.settings.portal_assistant.lower()], lambda _: None)
    _prepare(
        service,
        [service.default.name],
        lambda setup: setup.warm_up(fully=True),
    )


def warm_everything(service: Service) -> None:
    """Under provisioned concurrency, where no request waits for the start. No language model is called."""

    def warm(setup: Setup[Any]) -> None:
        setup.warm_up(fully=True)
        # This reaches the MCP servers, whose sessions then stay open.
        setup.problems(thorough=True)

    _prepare(service, [service.default.name, *service.allowed], warm)


def warm_model_libraries() -> None:
    """LangChain and the model's client import much of themselves on first use."""
    from langchain_core.runnables import RunnableLambda

    _use_anyio_once()
    RunnableLambda(str).invoke("")


def _use_anyio_once() -> None:
    import anyio

    anyio.run(anyio.sleep, 0)


def _prepare(service: Service, names: list[str], step: Callable[[Setup[Any]], None]) -> None:
    """Takes the step for each skill of these assistants."""
    # The engine imports this only for the turns that need it.
    import_module("groundling.engine.claim_checks")
    trained()
    for name in dict.fromkeys(names):
        try:
            for skill, options in service.catalogue.get(name).skills:
                step(skill.Setup(service.resources, options))
        except GroundlingError as problem:
            log.warning("cannot warm the assistant '%s': %s", name, problem)
        except Exception as error:
            log_crash(f"warming the assistant '{name}'", error)
