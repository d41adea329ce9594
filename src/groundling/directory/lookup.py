"""The half of the directory that knows names: what they stand for, and how the university is laid out."""

import hashlib
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from groundling.directory import labels, layout, rows
from groundling.directory.layout import PAPERS, PATENTS
from groundling.directory.patents import Patents
from groundling.directory.results import Area, Match, Person, Reference, Unit
from groundling.directory.roster import Roster, bare
from groundling.directory.spelling import VOCABULARY
from groundling.settings import Settings
from groundling.stores.places import open_records
from groundling.stores.records import ID, AnyOf, Equals

# Seconds. The portal does not say when its data changes, so names are read again this often.
REFRESH_AFTER = 300.0
# A parser looks many spans up in a row, and each should not ask the store whether there was an import.
_RECHECK_AFTER = 0.25
_HIDING = AnyOf([Equals(f"{layout.VISIBILITY}.{figure}", False) for figure in layout.FIGURES])


class Lookup:
    def __init__(self, settings: Settings) -> None:
        self._records = open_records(settings, layout.STORE, layout.FIELDS)
        self._on_server = bool(settings.mongodb_uri)
        self._lock = threading.Lock()
        self._known: tuple[Roster, Patents] | None = None
        self._checked_at = 0.0

    def find_person(self, name: str) -> Match[Person]:
        return self._recent()[0].find_person(name)

    def find_inventor(self, name: str) -> Match[Person]:
        """A person, or else a name on a patent."""
        return self._recent()[1].inventors.find(name)

    def find_unit(self, name: str) -> Match[Unit]:
        return self._recent()[0].find_unit(name)

    def find_theme(self, name: str) -> Match[Area]:
        return self._recent()[0].find_theme(name)

    def find_domain(self, name: str) -> Match[Area]:
        return self._recent()[0].find_domain(name)

    def find_document_type(self, name: str) -> tuple[str, ...]:
        """The stored spellings, if there are any."""
        return labels.types_named(name, self._recent()[0].values(PAPERS, rows.FIELDS["papers"]["type"]))

    def find_ip_type(self, name: str) -> tuple[str, ...]:
        return labels.types_named(name, self._recent()[0].values(PATENTS, rows.FIELDS["patents"]["type"]))

    def find_label(self, label: str, name: str) -> str | None:
        """The "journal", "partner" or "status" that has exactly this name."""
        return (
            self._recent()[0].spellings("patents" if label == "status" else "papers", label).get(bare(name))
        )

    def find_job_title(self, name: str) -> tuple[str, ...]:
        return labels.job_titles_named(name, self._recent()[0].job_titles)

    def is_application_number(self, text: str) -> bool:
        return bool(self._recent()[1].application_numbers(text))

    def name_of(self, person: Person) -> str:
        """The plainest name by which they, and no namesake, are found again."""
        names = [person.name, *([f"{person.name} ({person.unit.name})"] if person.unit else [])]
        return next((name for name in names if self.find_inventor(name).one == person), person.id)

    def own_names(self) -> tuple[str, ...]:
        """What the institution is called, where that is known."""
        roster = self._recent()[0]
        if roster.institution:
            return (roster.institution.name, *roster.institution.aliases)
        return (VOCABULARY["portal_institution"],) if roster.status.foreign else ()

    def reference(self, heads: Mapping[str, str] | None = None) -> Reference:
        """`heads` maps a unit's name or code to its head, and wins over a staff list."""
        roster, _ = self._current()
        found = ((roster.find_unit(unit), head) for unit, head in (heads or {}).items())
        given = {match.one.id: head for match, head in found if match.one and match.whole}
        units = [replace(unit, head=given.get(unit.id, unit.head)) for unit in roster.units.values()]
        themes, people = [*roster.themes.values()], len(roster.members)
        fictional = not roster.status.foreign and bool(self._marker().get("demo"))
        return Reference(themes, roster.themes_of_domains, units, people, *roster.sizes, fictional=fictional)

    def revision(self) -> str:
        """For cache keys. It changes with each import, each refresh of portal data and each hidden figure."""
        roster, _ = self._current()
        if roster.status.foreign:
            return f"portal-{roster.read_at}"
        hidden = hashlib.sha256(repr(roster.hidden).encode()).hexdigest()
        # Editions start again in a store that was deleted and filled anew.
        return f"{roster.status.data_version}-{self._marker().get('revision')}-{hidden}"

    def _marker(self) -> Mapping[str, Any]:
        return self._records.get(layout.MARKER, layout.MARKER_ID) or {}

    def _recent(self) -> tuple[Roster, Patents]:
        known = self._known
        if known and known[0].people and time.monotonic() < self._checked_at + _RECHECK_AFTER:
            return known
        return self._current()

    def _current(self) -> tuple[Roster, Patents]:
        status = self._records.status()
        hidden = self._hidden_now()
        with self._lock:
            known = self._known
            if (
                not known
                or known[0].status != status
                or hidden not in (None, known[0].hidden)
                or time.monotonic() > known[0].read_at + REFRESH_AFTER
            ):
                roster = Roster(self._records, status)
                known = self._known = (roster, Patents(self._records, roster))
            self._checked_at = time.monotonic()
            return known

    def _hidden_now(self) -> dict[str, tuple[str, ...]] | None:
        """Another program may hide a figure in MongoDB at any time, which must hold from the next query."""
        if not self._on_server:
            return None
        found = self._records.find(layout.PEOPLE, _HIDING, fields=[layout.VISIBILITY])
        return {row[ID]: hidden for row in found if (hidden := rows.hidden(row))}
