"""Starting the service: the heavy imports, logging and warming up."""

import gc
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from groundling.service.lazy_packages import import_lazily, import_without
from groundling.terminal.streams import escape_output

if TYPE_CHECKING:
    from groundling.service.service import Service

_LANGSMITH_SWITCHES = ("LANGCHAIN_TRACING", "LANGSMITH_TRACING", "LANGCHAIN_HANDLER")
_M_ARENA_MAX = -8


def is_provisioned() -> bool:
    return os.environ.get("AWS_LAMBDA_INITIALIZATION_TYPE") == "provisioned-concurrency"


def start_service(log_level: str = "INFO", *, warm: bool = True, expected: str | None = None) -> "Service":
    """`GROUNDLING_LOG_LEVEL`, where set, overrides `log_level`.

    `warm` is for a process that runs turns, and `expected` names the assistant of its first, if known.
    """
    escape_output()
    # The process is our own, so nothing in it may trace: neither warming up, nor a skill that uses LangChain.
    for name in [name for name in os.environ if name.startswith(_LANGSMITH_SWITCHES)]:
        del os.environ[name]
    # Imports make a million objects and no garbage. Collecting meanwhile costs a fifth of the start,
    # and freezing them keeps later collections short.
    gc.disable()
    import_lazily()
    _use_one_heap()
    try:
        from groundling.logs import log, start_logging
        from groundling.service.service import service
        from groundling.service.warming import warm_everything, warm_model_libraries

        # Also before the settings are read: if they cannot be yet, a later call makes the service.
        start_logging(log_level)
        started = service()
        start_logging(started.settings.log_level or log_level)
        if not warm:
            return started
        for problem in started.models.problems:
            log.warning("%s", problem)
        if started.models.all():
            # LangChain imports it in any case, and it would load these two wherever they are installed.
            import_without("langsmith.client", "chardet", "opentelemetry")
            warm_model_libraries()
        started.warm_up(expected)
        if is_provisioned():
            warm_everything(started)
        return started
    finally:
        gc.freeze()
        # A turn holds a few thousand young objects, which frequent collections would walk for nothing.
        gc.set_threshold(20_000)
        gc.enable()


def _use_one_heap() -> None:
    """glibc gives threads heaps of their own, and each grows in turn to the most that any task has needed."""
    if sys.platform == "linux":
        import ctypes

        # musl has no such call.
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def stop_service() -> None:
    """Close the stores, and end the MCP servers that were started."""
    from groundling.service.service import service

    if service.cache_info().currsize:
        service().resources.close()
