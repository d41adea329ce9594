"""Telling what was edited in an export, so that importing it later does not roll the other records back."""

import hashlib
import json
from collections.abc import Mapping

from pydantic import BaseModel

from groundling.shop.shapes import AUDIT
from groundling.shop.store import ById
from groundling.stores.records import Document


class Origin(BaseModel):
    shop: str
    # By kind and id, a fingerprint of each record as it was exported.
    records: dict[str, dict[str, str]]

    @classmethod
    def of(cls, shop: str, contents: Mapping[str, ById]) -> "Origin":
        kinds = (kind for kind in contents if kind != AUDIT)
        records = {kind: {id: _fingerprint(one) for id, one in contents[kind].items()} for kind in kinds}
        return cls(shop=shop, records=records)

    def keep_newer(
        self, held: Mapping[str, ById], files: Mapping[str, ById], merged: dict[str, ById]
    ) -> dict[str, list[str]]:
        """Put the shop's records into `merged` where they are new, or unedited in the files."""
        kept = {}
        for kind in (kind for kind in self.records if kind in files and kind in merged):
            exported, coming = self.records[kind], files[kind]
            newer = {
                id: record
                for id, record in held[kind].items()
                if merged[kind].get(id) != record
                and (
                    exported.get(id) == _fingerprint(coming[id])
                    if id in coming
                    else id not in exported and id not in merged[kind]
                )
            }
            if newer:
                merged[kind], kept[kind] = merged[kind] | newer, list(newer)
        return kept


def _fingerprint(record: Document) -> str:
    """An editor may reorder the fields, or write 25.0 as 25."""
    plain = json.loads(
        json.dumps(record), parse_int=lambda digits: float(digits) if len(digits) < 16 else digits
    )
    return hashlib.blake2s(json.dumps(plain, sort_keys=True).encode(), digest_size=8).hexdigest()
