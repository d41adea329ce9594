"""Running a graph with no tracer, whatever the environment or a host program has turned on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tracers.context import tracing_v2_callback_var


class _Silent(BaseCallbackHandler):
    run_inline = ignore_chain = True


_SILENT: Any = _Silent()


@contextmanager
def untraced() -> Iterator[None]:
    """Leaves the environment alone, since it may be a host program's."""
    # With this in the tracer's place, LangChain makes none. Turning tracing off instead would make it
    # raise wherever the old LANGCHAIN_TRACING or LANGCHAIN_HANDLER is set.
    tracer = tracing_v2_callback_var.set(_SILENT)
    # Inside a host's own chain, the graph would inherit that chain's tracer.
    config = var_child_runnable_config.set(None)
    try:
        yield
    finally:
        var_child_runnable_config.reset(config)
        tracing_v2_callback_var.reset(tracer)
