"""Importing and exporting a folder with one JSON file for each kind of record."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from groundling.errors import SetupError, first_problem
from groundling.files import decode, read_bytes
from groundling.shop import shapes
from groundling.shop.folder import reading, replace_files
from groundling.shop.formatting import say
from groundling.shop.merging import MERGED, Merge
from groundling.shop.origin import Origin
from groundling.shop.shapes import AUDIT, ORDERS, PRODUCTS, REFUNDS, SHAPES, SUBSCRIPTIONS, TICKETS, USERS
from groundling.shop.store import VERSION, ById, Shop
from groundling.stores.record_values import plain

REQUIRED = (USERS, ORDERS, PRODUCTS)
# An import adds to these, and replaces the others.
KEPT = (TICKETS, AUDIT)
REPLACED = tuple(kind for kind in SHAPES if kind not in KEPT)
_MANIFEST, _ORIGIN = "format.json", "origin.json"
_DEEPEST = 50
_NAMED = 10


@dataclass(frozen=True)
class Report:
    # What the shop now holds.
    counts: dict[str, int]
    notes: list[str]
    # By kind, the ids of the records where the files gave way to a confirmed write or a later import.
    kept: dict[str, list[str]] = field(default_factory=dict)


def import_folder(shop: Shop, folder: Path) -> Report:
    with reading(folder) as paths:
        named = {path.name.lower(): path for path in paths}
        files, origin = _read_folder(folder, named), _origin(named.get(_ORIGIN))
    with shop.paused(SHAPES if origin else MERGED) as (held, lock):
        demo, identity = shop.is_demo(), shop.identity()
        own = origin if origin and origin.shop == identity else None
        merge = Merge(held, files, demo=demo)
        spared = own.keep_newer(held, files, merge.contents) if own else {}
        emptied: dict[str, ById] = {kind: {} for kind in REPLACED if demo}
        shop.replace(emptied | merge.contents, lock=lock, identity="" if demo and not own else identity)
    kept = {kind: list(ids) for kind, ids in merge.kept.items()}
    notes = [say("replaced_demo")] if demo else []
    notes += [say("kept", kind=kind, ids=_some(ids)) for kind, ids in kept.items()]
    for kind, ids in spared.items():
        notes.append(say("newer", kind=kind, ids=_some(ids), file=folder / _ORIGIN))
        kept[kind] = list(dict.fromkeys([*kept.get(kind, []), *ids]))
    if merge.dispatched:
        notes.append(say("dispatched", ids=", ".join(merge.dispatched)))
    if strays := [
        id for id, order in files[ORDERS].items() if shapes.Order(**order).user_id not in files[USERS]
    ]:
        notes.append(say("no_owner", ids=_some(strays)))
    return Report({kind: shop.count(kind) for kind in SHAPES}, notes, kept)


def export_folder(shop: Shop, folder: Path) -> Report:
    contents = shop.snapshot()
    if not any(contents.values()):
        raise SetupError(say("nothing_to_export"))
    texts = {
        f"{kind}.json": json.dumps(records, indent=2, ensure_ascii=False) + "\n"
        for kind, records in contents.items()
    }
    texts[_ORIGIN] = Origin.of(shop.identity(), contents).model_dump_json() + "\n"
    replace_files(folder, texts | {_MANIFEST: json.dumps({"version": VERSION}) + "\n"})
    return Report({kind: len(records) for kind, records in contents.items()}, [])


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:_NAMED]) + (say("and_more", count=len(ids) - _NAMED) if ids[_NAMED:] else "")


def _read_folder(folder: Path, paths: dict[str, Path]) -> dict[str, ById]:
    if missing := [name for kind in REQUIRED if (name := f"{kind}.json") not in paths]:
        raise SetupError(say("files_missing", folder=folder, names=", ".join(missing)))
    if _MANIFEST in paths and (version := _read(paths[_MANIFEST]).get("version")) != VERSION:
        raise SetupError(say("too_new", where=paths[_MANIFEST], version=version, ours=VERSION))
    return {kind: _records(path, kind) for kind in SHAPES if (path := paths.get(f"{kind}.json"))}


def _origin(path: Path | None) -> Origin | None:
    try:
        return Origin.model_validate(_read(path)) if path else None
    except ValidationError as error:
        raise SetupError(f"{path}: {' '.join(first_problem(error))}") from None


def _records(path: Path, kind: str) -> ById:
    records = _read(path)
    for id, record in records.items():
        if fault := _fault(kind, id, record):
            raise SetupError(f"{path}, record {json.dumps(id)}: {fault}")
    return records


def _fault(kind: str, id: str, record: Any) -> str | None:
    if not isinstance(record, dict):
        return say("not_a_record")
    if not id.strip() or str(record.get(shapes.id_field(kind)) or id) != id:
        return say("other_id", field=shapes.id_field(kind))
    if _depth(record) > _DEEPEST:
        return say("too_deep", most=_DEEPEST)
    try:
        if isinstance(shaped := SHAPES[kind](**record), shapes.AuditEntry):
            _check_write(shaped)
    except ValidationError as error:
        return " ".join(first_problem(error))
    unfit = [name for name, value in [(id, id), *record.items()] if plain([name, value]) != [name, value]]
    return say("unstorable", field=json.dumps(unfit[0])) if unfit else None


def _check_write(write: shapes.AuditEntry) -> None:
    """An import may put these values into the records."""
    if write.kind in (ORDERS, SUBSCRIPTIONS):
        for fields in (write.before, write.after):
            SHAPES[write.kind](**{"user_id": "any", "status": "", "plan": ""} | fields)
    for refund in write.created.get(REFUNDS, {}).values():
        shapes.Refund(**refund)


def _depth(record: Any) -> int:
    level, depth = [record], 0
    while level := [one for one in level if isinstance(one, dict | list)]:
        level = [inner for one in level for inner in (one.values() if isinstance(one, dict) else one)]
        depth += 1
    return depth


def _read(path: Path) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise SetupError(f"{path}: {say('repeated_key', name=json.dumps(key))}")
            found[key] = value
        return found

    try:
        content = json.loads(decode(read_bytes(path)), object_pairs_hook=without_repeats, strict=False)
    except json.JSONDecodeError as error:
        raise SetupError(f"{path}, line {error.lineno}: {say('not_json', cause=error.msg)}") from None
    except (RecursionError, ValueError):
        raise SetupError(f"{path}: {say('unreadable')}") from None
    if content != [] and not isinstance(content, dict):
        raise SetupError(f"{path}: {say('not_by_id')}")
    return content or {}
