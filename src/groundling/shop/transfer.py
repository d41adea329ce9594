"""Importing and exporting a folder with one JSON file for each kind of record."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from groundling.errors import SetupError, first_problem
from groundling.files import decode, read_bytes, write_text
from groundling.shop import shapes
from groundling.shop.shapes import AUDIT, ORDERS, PRODUCTS, REFUNDS, SHAPES, SUBSCRIPTIONS, TICKETS, USERS
from groundling.shop.store import VERSION, ById, Shop
from groundling.shop.wording import say
from groundling.stores.record_values import plain

REQUIRED = (USERS, ORDERS, PRODUCTS)
# An import adds to these, and replaces the others.
KEPT = (TICKETS, AUDIT)
REPLACED = tuple(kind for kind in SHAPES if kind not in KEPT)
_MANIFEST = "format.json"
_DEEPEST = 50
_NAMED = 10


@dataclass(frozen=True)
class Report:
    # What the shop now holds.
    counts: dict[str, int]
    notes: list[str]


def import_folder(shop: Shop, folder: Path) -> Report:
    files = _read_folder(folder)
    shop.settle()
    contents = {kind: files[kind] for kind in REPLACED if kind in files}
    if shop.is_demo():
        notes = [say("replaced_demo")]
        contents = {kind: {} for kind in REPLACED} | contents
    else:
        undone = {kind: _undone(shop, kind, contents) for kind in (ORDERS, SUBSCRIPTIONS)}
        notes = [say("undone", kind=kind, ids=_some(ids)) for kind, ids in undone.items() if ids]
        if undone[ORDERS] and REFUNDS not in contents:
            contents[REFUNDS] = _standing_refunds(shop, contents[ORDERS])
    if strays := [
        id for id, order in files[ORDERS].items() if shapes.Order(**order).user_id not in files[USERS]
    ]:
        notes.append(say("no_owner", ids=_some(strays)))
    shop.replace(contents)
    # One at a time, since replacing a collection would lose a ticket that is opened meanwhile.
    for kind in KEPT:
        held = shop.everything(kind) if files.get(kind) else {}
        for id, record in files.get(kind, {}).items():
            if id not in held:
                shop.add(kind, id, record)
            elif kind == TICKETS and held[id] != record:
                shop.overwrite(kind, id, record)
    return Report({kind: shop.count(kind) for kind in SHAPES}, notes)


def export_folder(shop: Shop, folder: Path) -> Report:
    shop.settle()
    contents = {kind: shop.everything(kind) for kind in SHAPES}
    if not any(contents.values()):
        raise SetupError(say("nothing_to_export"))
    for kind, records in contents.items():
        write_text(
            folder / f"{kind}.json", json.dumps(records, indent=2, ensure_ascii=False) + "\n", private=True
        )
    write_text(folder / _MANIFEST, json.dumps({"version": VERSION}) + "\n")
    return Report({kind: len(records) for kind, records in contents.items()}, [])


def _undone(shop: Shop, kind: str, contents: dict[str, ById]) -> list[str]:
    """The records that a customer changed, and that the files drop or put back as they were."""
    ids = []
    for entry in shop.everything(AUDIT).values() if kind in contents else ():
        change = shapes.AuditEntry(**entry)
        if change.kind == kind and (held := shop.get(kind, change.record_id)):
            coming = contents[kind].get(change.record_id, change.before)
            if any(held.get(name) != coming.get(name) == old for name, old in change.before.items()):
                ids.append(change.record_id)
    return list(dict.fromkeys(ids))


def _standing_refunds(shop: Shop, orders: ById) -> ById:
    """A refund that we made goes if its order is put back. The audit trail keeps a copy."""

    def put_back(order_id: str) -> bool:
        order = orders.get(order_id)
        return not order or shapes.Order(**order).status in ("pending", "processed", "delivered")

    refunds = shop.everything(REFUNDS)
    return {id: one for id, one in refunds.items() if not ("action_id" in one and put_back(one["order_id"]))}


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:_NAMED]) + (say("and_more", count=len(ids) - _NAMED) if ids[_NAMED:] else "")


def _read_folder(folder: Path) -> dict[str, ById]:
    try:
        paths = {path.name.lower(): path for path in sorted(folder.iterdir())}
    except OSError as error:
        raise SetupError(f"{folder}: {error.strerror}") from None
    if missing := [name for kind in REQUIRED if (name := f"{kind}.json") not in paths]:
        raise SetupError(say("files_missing", folder=folder, names=", ".join(missing)))
    if _MANIFEST in paths and (version := _read(paths[_MANIFEST]).get("version")) != VERSION:
        raise SetupError(say("too_new", where=paths[_MANIFEST], version=version, ours=VERSION))
    return {kind: _records(path, kind) for kind in SHAPES if (path := paths.get(f"{kind}.json"))}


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
        SHAPES[kind](**record)
    except ValidationError as error:
        return " ".join(first_problem(error))
    unfit = [name for name, value in [(id, id), *record.items()] if plain([name, value]) != [name, value]]
    return say("unstorable", field=json.dumps(unfit[0])) if unfit else None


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
