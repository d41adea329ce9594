"""Where a store lives. Nothing heavy is imported until one is opened."""

from pathlib import Path

from groundling.settings import Settings
from groundling.stores.cache import Cache, MemoryCache
from groundling.stores.index import DOCUMENTS, Index, index_path
from groundling.stores.records import Layout, Records
from groundling.tracing import Store, traced


def may_have_documents(settings: Settings) -> bool:
    return bool(settings.opensearch_node or settings.index_url) or index_path(settings).exists()


def open_index(settings: Settings, name: str = DOCUMENTS) -> Index:
    if settings.index_url and name == DOCUMENTS:
        from groundling.stores.snapshot_index import SnapshotIndex

        return with_spans(settings, SnapshotIndex(settings, settings.index_url), "sqlite", name)
    if settings.opensearch_node:
        from groundling.stores.opensearch_index import OpenSearchIndex

        return with_spans(settings, OpenSearchIndex(settings, name), "opensearch", name)
    from groundling.stores.sqlite_index import SqliteIndex

    return with_spans(settings, SqliteIndex(index_path(settings, name)), "sqlite", name)


def open_cache(settings: Settings) -> Cache:
    if settings.redis_url:
        from groundling.stores.redis_cache import connect

        cache = connect(settings.redis_url, settings.cache_prefix, _local_cache(settings))
        return with_spans(settings, cache, "redis", "cache")
    return _local_cache(settings)


def _local_cache(settings: Settings) -> Cache:
    if settings.shared_folder:
        from groundling.stores.sqlite_cache import SqliteCache

        return SqliteCache(settings.shared_folder / "cache.sqlite")
    return MemoryCache()


def records_path(settings: Settings, name: str) -> Path:
    return settings.data_folder / f"{name}.records.sqlite"


def open_records(settings: Settings, name: str, layout: Layout) -> Records:
    if settings.mongodb_uri:
        from groundling.stores.mongo_records import MongoRecords

        return with_spans(settings, MongoRecords(settings.mongodb_uri, name, layout), "mongodb", name)
    from groundling.stores.sqlite_records import SqliteRecords

    return with_spans(settings, SqliteRecords(records_path(settings, name), layout), "sqlite", name)


def with_spans(settings: Settings, store: Store, system: str, name: str) -> Store:
    return traced(store, system, name) if settings.otlp_endpoint else store
