"""The suites that features contribute to `groundling eval`, and running several into one report."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from groundling.errors import GroundlingError, SetupError, not_installed
from groundling.evals.report import Say, Suite
from groundling.features import provided
from groundling.service.start import start_service
from groundling.terminal.progress import say

if TYPE_CHECKING:
    from groundling.service.service import Service

Keep = Annotated[
    Path | None, typer.Option(help="Keep the scratch index in this folder, or on OpenSearch, and reuse it.")
]

# For each data set: its name in the report, and what measures it.
Jobs = Iterator[tuple[str, Callable[[], Suite]]]


class NotLoaded(Exception):
    """A suite has no data here, which is no fault: not everyone has a directory."""


@dataclass
class Run:
    """What the suites of one command share."""

    keep: Path | None = None

    @cached_property
    def service(self) -> "Service":
        return start_service(log_level="WARNING", expected="")


@dataclass(frozen=True)
class Evaluation:
    name: str
    # `groundling eval NAME`.
    command: Callable[..., None]
    # Its part in `groundling eval all`, given the data sets found for it, or None if no folder was named.
    jobs: Callable[[Run, list[Path] | None], Jobs]
    # Its kind of data set: in words, and as the files of a folder or a test of a JSON file's first record.
    needs: str = ""
    folder_files: tuple[str, ...] = ()
    reads_record: Callable[[Mapping[str, Any]], bool] = lambda record: False


def evaluations() -> list[Evaluation]:
    return [one for some in provided(lambda feature: feature.evaluations) for one in some]


def run_together(folder: Path | None, names: Sequence[str], run: Run) -> list[Suite]:
    """One that cannot run is named with its reason, and stops no other."""
    found = [*data_sets(folder, say)] if folder else []
    by_name, suites = {one.name: one for one in evaluations()}, []
    for name in dict.fromkeys(names):
        paths = [path for suite, path in found if suite == name] if folder else None
        ran = [_attempt(name, data, job) for data, job in by_name[name].jobs(run, paths)]
        where = f"{folder} has none" if folder else "name a folder that has it"
        suites += ran or [Suite(name, not_run=f"it needs {by_name[name].needs}; {where}")]
    return suites


def _attempt(name: str, data: str, job: Callable[[], Suite]) -> Suite:
    say(f"Running {name} on {data}")
    try:
        suite = job()
    except NotLoaded as lack:
        return Suite(name, not_run=str(lack))
    except GroundlingError as error:
        return Suite(name, data, not_run=str(error))
    except ModuleNotFoundError as error:
        return Suite(name, data, not_run=f"it {not_installed(error.name)}")
    suite.data = data
    return suite


def data_sets(folder: Path, say: Say) -> Iterator[tuple[str, Path]]:
    """The suite that each is for, told by its layout, and the path that the suite's command would take."""
    from groundling.evals.records import json_files, json_records, visible_files

    if not folder.is_dir():
        raise SetupError(f"{folder}: no such folder")
    known, names = evaluations(), defaultdict(set)
    for file in visible_files(folder):
        names[file.parent].add(file.name)
    for parent, there in names.items():
        yield from ((one.name, parent) for one in known if one.folder_files and there >= {*one.folder_files})
    for file in json_files(folder):
        if any(file.name in one.folder_files for one in known):
            continue
        try:
            first = next((record for _, record in json_records(file) if isinstance(record, dict)), {})
        except SetupError as error:
            say(f"Left out {error}")
            continue
        suite = next((one.name for one in known if one.reads_record(first)), None)
        # The splits beside a test file are for tuning.
        tuning = file.stem in ("train", "dev", "val") and f"test{file.suffix}" in names[file.parent]
        if suite and not tuning:
            yield suite, file
