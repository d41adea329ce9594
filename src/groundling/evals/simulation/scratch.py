"""A data folder for one run, in which simulated customers can do no harm."""

import secrets
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from groundling.evals.simulation.transcript import Change, Json
from groundling.settings import Settings
from groundling.shop.shapes import INVOICES, ORDERS, PRODUCTS, REFUNDS, SUBSCRIPTIONS, TICKETS, USERS
from groundling.shop.store import Shop

_CHANGING = (ORDERS, SUBSCRIPTIONS, REFUNDS, TICKETS)
# The user's own that a turn only reads, or fills as a cache. All else starts empty.
_CACHES = ("intents", "policies")
_LINKED = ("*.sqlite", "models", *_CACHES)
_NOBODY = "(an earlier conversation)"
_WRITTEN = ("shop.", "support.")
# These would lead back to the real records, or bend the measurement.
_DROPPED = (
    "MONGODB_URI",
    "REDIS_URL",
    "GROUNDLING_SECRET_ID",
    "GROUNDLING_RATE_LIMIT",
    "AWS_LAMBDA_FUNCTION_NAME",
    "EVAL_PROGRESS_URL",
)

# By kind, id and owner.
Snapshot = dict[tuple[str, str, str], Json]


class Scratch:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.folder = folder
        data, real = folder / "data", settings.data_folder.absolute()
        data.mkdir()
        for name in _CACHES:
            # A data folder may be read-only, and then the run's cache is its own.
            with suppress(OSError):
                (real / name).mkdir(parents=True, exist_ok=True)
        for path in (path for pattern in _LINKED for path in real.glob(pattern)):
            if not path.name.startswith(_WRITTEN):
                (data / path.name).symlink_to(path)
        self.environment = {
            name: value for name, value in settings.environment.items() if name not in _DROPPED
        }
        self.environment |= {
            "GROUNDLING_DATA": str(data),
            "GROUNDLING_REPLY_CACHE_SECONDS": "0",
            "GROUNDLING_ALLOW_ASSISTANTS": "*",
            # So that no confirmation from here holds anywhere else.
            "GROUNDLING_STATE_KEY": secrets.token_hex(32),
        }
        self.settings = Settings.load(self.environment)
        self.shop = Shop(self.settings)
        with closing(Shop(settings)) as shop:
            kinds = (USERS, ORDERS, PRODUCTS, REFUNDS, INVOICES, SUBSCRIPTIONS)
            self.shop.replace({kind: shop.everything(kind) for kind in kinds})

    def snapshot(self, customers: Collection[str]) -> Snapshot:
        return {
            (kind, id, customer): record
            for customer in customers
            for kind in _CHANGING
            for id, record in self.shop.owned(kind, customer).items()
        }

    def restore(self, customers: Collection[str], before: Snapshot) -> None:
        """So that every conversation starts from the same records, however long the run."""
        for change in changes(before, self.snapshot(customers)):
            # The store cannot delete, so a new record goes to an owner who never calls.
            disowned = change.record | {"user_id": _NOBODY}
            original = before.get((change.kind, change.id, change.owner), disowned)
            self.shop.overwrite(change.kind, change.id, original)


def changes(before: Snapshot, after: Snapshot) -> list[Change]:
    return [Change(*key, after.get(key, {})) for key in before | after if before.get(key) != after.get(key)]


@contextmanager
def scratch_copy(settings: Settings) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="groundling-simulation-") as folder:
        scratch = Scratch(settings, Path(folder))
        with closing(scratch.shop):
            yield scratch
