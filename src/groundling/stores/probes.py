"""One real call to each store that is configured or has a file. For health and `groundling doctor`."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from groundling.settings import Settings
from groundling.stores.cache import MemoryCache
from groundling.stores.index import index_path
from groundling.stores.places import open_index


@dataclass(frozen=True)
class Probe:
    name: str
    kind: str
    # Blocks, and raises a `GroundlingError` that says what to mend. Its driver is imported only now.
    run: Callable[[], None]
    # How a turn's complaints about this store begin.
    complaints: tuple[str, ...] = ()


def probes(settings: Settings) -> list[Probe]:
    found = []
    if settings.index_url:
        complaints = ("cannot load GROUNDLING_INDEX_URL",)
        found.append(Probe("snapshot", "S3", partial(_snapshot, settings), complaints))
    if settings.opensearch_node:
        run = partial(_index, settings.model_copy(update={"index_url": None}))
        found.append(Probe("index", "OpenSearch", run, ("OpenSearch at ",)))
    elif not settings.index_url and (path := index_path(settings)).exists():
        found.append(Probe("index", "SQLite", partial(_index, settings), _about(path)))
    if settings.mongodb_uri:
        found.append(Probe("records", "MongoDB", partial(_mongodb, settings.mongodb_uri), ("MongoDB at ",)))
    elif paths := sorted(settings.data_folder.glob("*.records.sqlite")):
        found.append(Probe("records", "SQLite", partial(_record_files, paths), _about(*paths)))
    if url := settings.redis_url:
        found.append(Probe("cache", "Redis", partial(_redis, url, settings.cache_prefix), ("the cache (",)))
    return found


def _about(*paths: Path) -> tuple[str, ...]:
    return tuple(start for path in paths for start in (f"cannot use {path}", f"{path} is damaged"))


def _index(settings: Settings) -> None:
    with closing(open_index(settings)) as index:
        index.status()


def _snapshot(settings: Settings) -> None:
    from groundling.stores import snapshots

    snapshots.check(settings, settings.index_url or "")


def _mongodb(uri: str) -> None:
    from groundling.stores.mongo_client import Client

    with closing(Client(uri)) as client:
        # Not a ping, which a server answers for anyone.
        client.read(lambda db: db.list_collection_names(authorizedCollections=True))


def _redis(url: str, prefix: str) -> None:
    from groundling.stores.redis_cache import connect

    connect(url, prefix, MemoryCache()).check()


def _record_files(paths: list[Path]) -> None:
    from groundling.stores.sqlite_records import SqliteRecords

    for path in paths:
        with closing(SqliteRecords(path, {})) as records:
            records.status()
