"""`groundling doctor`: try everything that can be tried, and say how to mend what fails."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING

from groundling.errors import GroundlingError, SetupError
from groundling.features import provided
from groundling.logs import start_logging
from groundling.terminal.findings import Finding
from groundling.terminal.options import AsJson

if TYPE_CHECKING:
    from groundling.engine.assistant import Assistant
    from groundling.settings import Settings


def doctor(as_json: AsJson = False) -> None:
    """Check the settings, the assistants and the stores, and try each model with a few small calls."""
    findings = []
    for finding in _examine():
        findings.append(finding)
        if not as_json:
            print(f"{finding.status:<5} {finding.subject}: {finding.detail}", flush=True)
    if as_json:
        print(json.dumps({"checks": [asdict(finding) for finding in findings]}))
    if failed := [finding.subject for finding in findings if finding.status == "FAIL"]:
        raise SetupError(f"these checks failed: {', '.join(dict.fromkeys(failed))}")


def _examine() -> Iterator[Finding]:
    from groundling.cli.model_trials import model_findings
    from groundling.resources import Resources
    from groundling.settings import Settings

    start_logging("ERROR")
    try:
        settings = Settings.load()
    except SetupError as problem:
        yield Finding("FAIL", "settings", str(problem))
        return
    working: list[Assistant] = []
    yield from _assistants(settings, working)
    yield _help_contact(settings)
    yield _data_folder(settings)
    yield from _stores(settings)
    for findings in provided(lambda feature: feature.doctor):
        yield from findings(settings, working)
    yield from model_findings(Resources(settings))


def _assistants(settings: "Settings", working: list["Assistant"]) -> Iterator[Finding]:
    """Adds those that pass to `working`."""
    from groundling.assistants.catalogue import Catalogue
    from groundling.resources import Resources

    try:
        catalogue = Catalogue(settings.assistants)
    except SetupError as problem:
        yield Finding("FAIL", "assistants", str(problem))
        return
    with closing(Resources(settings)) as resources:
        for name in catalogue.names:
            problems = []
            try:
                assistant = catalogue.get(name)
                for skill, options in assistant.skills:
                    problems += skill.Setup(resources, options).problems(thorough=True)
            except SetupError as problem:
                problems.append(str(problem))
            yield from (Finding("FAIL", f"assistant {name}", problem) for problem in problems)
            if not problems:
                yield Finding("ok", f"assistant {name}", assistant.description or "loads")
                working.append(assistant)
    # The default is needed only by the portal's routes, and is removed along with them.
    portal_chosen = "portal_assistant" in settings.model_fields_set
    named = {
        "GROUNDLING_ASSISTANT": [settings.assistant],
        "GROUNDLING_PORTAL_ASSISTANT": [settings.portal_assistant] if portal_chosen else [],
        "GROUNDLING_ALLOW_ASSISTANTS": [name for name in settings.allow_assistants or () if name != "*"],
    }
    for setting, names in named.items():
        for name in names:
            if name.lower() not in catalogue.names:
                yield Finding("FAIL", setting, f"there is no assistant '{name}'; choose one of those above")


def _help_contact(settings: "Settings") -> Finding:
    if settings.help_contact:
        return Finding("ok", "help contact", settings.help_contact)
    advice = "set GROUNDLING_HELP_CONTACT to say where your students can turn"
    return Finding("note", "help contact", f"none is set, so a student at risk gets general advice: {advice}")


def _data_folder(settings: "Settings") -> Finding:
    folder = settings.data_folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return Finding(
            "FAIL", "data folder", f"{folder}: {error.strerror}; set GROUNDLING_DATA to a writable folder"
        )
    return Finding("ok", "data folder", str(folder))


def _stores(settings: "Settings") -> Iterator[Finding]:
    """Health's own probes, with no limit on their time. The index is tried with the search models."""
    from groundling.stores.probes import probes

    for probe in probes(settings):
        if probe.name in ("index", "snapshot"):
            continue
        try:
            probe.run()
            yield Finding("ok", probe.name, f"{probe.kind} answers")
        except GroundlingError as problem:
            yield Finding("FAIL", probe.name, str(problem))
