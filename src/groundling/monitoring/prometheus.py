"""The turns' records as Prometheus metrics. Every label's value is a name of ours or the operator's."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from groundling.engine.record import TurnRecord
from groundling.errors import MissingExtra
from groundling.monitoring.monitor import Monitor

try:
    from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, ProcessCollector
    from prometheus_client.exposition import choose_encoder
    from prometheus_client.multiprocess import MultiProcessCollector
    from prometheus_client.registry import Collector
except ImportError:
    raise MissingExtra("/metrics", "metrics") from None

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 8, 12, 18, 25, 60, 160)
# An MCP server may offer new names for ever.
MAX_TOOLS = 200


class Prometheus:
    def __init__(self, monitor: Monitor, shared_folder: Path | None = None) -> None:
        self._registry = registry = CollectorRegistry()
        self._tool_names: set[str] = set()

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"groundling_{name}", meaning, labels, registry=registry)

        def histogram(name: str, meaning: str) -> Histogram:
            return Histogram(
                f"groundling_{name}", meaning, ["assistant"], registry=registry, buckets=_SECONDS
            )

        self._turns = counter("turns", "Turns that have ended", "assistant", "mode", "outcome")
        self._latency = histogram("turn_seconds", "Time to the whole reply")
        self._first_token = histogram("first_token_seconds", "Time to a stream's first text")
        self._tokens = counter("tokens", "Tokens, as the provider counts them", "assistant", "kind")
        self._tools = counter("tool_calls", "Calls to tools", "tool", "outcome")
        self._withheld = counter("withheld", "Turns in which a check stopped a draft", "assistant")
        self._reviews = counter("reviews", "Reviews of drafts by a model", "assistant", "outcome")
        self._fallbacks = counter("fallbacks", "Model-free replies", "assistant", "reason")
        self._cache_hits = counter(
            "cache_hits", "Replies and query vectors from the cache", "assistant", "kind"
        )
        self._refusals = counter("refusals", "Requests that were turned away", "reason")
        self._in_flight = Gauge(
            "groundling_turns_in_flight",
            "Turns that are running",
            registry=registry,
            multiprocess_mode="livesum",
        )
        ProcessCollector(registry=registry)
        if shared_folder:
            # The library keeps each process's values in files there, and any process can add them up.
            self._registry = CollectorRegistry()
            MultiProcessCollector(self._registry, str(shared_folder))  # type: ignore[no-untyped-call]
            self._registry.register(_Processes(shared_folder))
        monitor.listeners.append(self)

    def turn_began(self) -> None:
        self._in_flight.inc()

    def turn_ended(self, record: TurnRecord) -> None:
        assistant = record.assistant
        self._in_flight.dec()
        self._turns.labels(assistant, record.mode or "none", record.outcome).inc()
        self._tokens.labels(assistant, "input").inc(max(record.usage.input_tokens, 0))
        self._tokens.labels(assistant, "output").inc(max(record.usage.output_tokens, 0))
        self._withheld.labels(assistant).inc(record.withheld)
        self._cache_hits.labels(assistant, "reply").inc(record.cached)
        self._cache_hits.labels(assistant, "vector").inc(record.usage.cached_vectors)
        if record.outcome == "answered":
            self._latency.labels(assistant).observe(record.seconds)
            if record.first_token_seconds is not None:
                self._first_token.labels(assistant).observe(record.first_token_seconds)
        elif record.outcome == "rate_limited":
            self.refused("rate_limited")
        if record.fallback:
            self._fallbacks.labels(assistant, record.fallback).inc()
        for outcome in record.reviews:
            self._reviews.labels(assistant, outcome).inc()
        for use in record.tools:
            if len(self._tool_names) < MAX_TOOLS:
                self._tool_names.add(use.name)
            self._tools.labels(use.name if use.name in self._tool_names else "(other)", use.outcome).inc()

    def refused(self, reason: str) -> None:
        self._refusals.labels(reason).inc()

    def page(self, accept: str) -> tuple[bytes, str]:
        """The text, in the format that the scraper asks for, and its media type."""
        encode, media_type = choose_encoder(accept)
        return encode(self._registry), media_type


class _Processes(Collector):
    """The `process_` metrics of each process, with its `pid`. The library offers them only for one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def collect(self) -> Iterable[Metric]:
        merged: dict[str, Metric] = {}
        for gauges in self._folder.glob("gauge_livesum_*.db"):
            pid = gauges.stem.rpartition("_")[2]
            for metric in ProcessCollector(pid=partial(str, pid), registry=None).collect():
                samples = [sample._replace(labels={"pid": pid}) for sample in metric.samples]
                metric.samples = []
                merged.setdefault(metric.name, metric).samples += samples
        return merged.values()
