"""The docs are held to the code."""

import json
import re
import shlex
import subprocess
import sys

import pytest
import typer
from markdown_it import MarkdownIt

from groundling.assistants.catalogue import SKILLS
from groundling.cli import app
from groundling.engine.skill import Skill
from groundling.models.providers import PROVIDERS
from groundling.server.app import create_app
from groundling.settings import Settings
from tests.helpers.requests import example
from tests.helpers.shim import ROOT, bare_environment

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "AGENTS.md", *MANUAL]
SETTINGS = {field.alias for field in Settings.model_fields.values()} - {"environment"} | {"GROUNDLING_RPC"}
GROUNDLING = typer.main.get_command(app)
# A documented line that holds one of these needs a service, or data from elsewhere. The others are run.
NEEDS_MORE = ("serve", "s3://", "OPENSEARCH_NODE", "--worker", "scopus.csv", "data/")
PHRASES = "text,intent\n" + "".join(
    f"{start} {request},{intent}\n"
    for start in ("Please", "I want to", "Can I", "How do I", "Help me")
    for request, intent in [("renew my book", "renew"), ("track my order", "track_order")]
)
# What the docs ask the reader to bring.
READERS_FILES = {
    "notes/week1.md": "# Optics\n\nLight bends towards the normal as it enters glass.\n",
    "phrases.csv": PHRASES,
}


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def first_cells(text):
    """The names in the first column of its tables."""
    return set(re.findall(r"`([\w-]+)`", "".join(re.findall(r"^\|[^|]*", text, re.MULTILINE))))


def name_of(page):
    return str(page.relative_to(ROOT))


def parsed(page):
    """Its blocks, each followed by the spans inside it."""
    tokens = MarkdownIt().enable("table").parse(page.read_text())
    return [part for token in tokens for part in (token, *(token.children or ()))]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = parsed(page)
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return set(map(anchor_of, headings))


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def links(page):
    """Each link within the repository, as its file and its anchor."""
    addresses = [token.attrs.get("href") or token.attrs.get("src") for token in parsed(page)]
    targets = [address.partition("#") for address in addresses if address and "://" not in address]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in targets]


def commands(group=GROUNDLING, path=()):
    for name, command in getattr(group, "commands", {}).items():
        yield " ".join((*path, name)), command
        yield from commands(command, (*path, name))


def options(command):
    return {name for parameter in command.params for name in parameter.opts if name.startswith("--")}


def unknown_words(line):
    """The commands and options in a line of usage, or in an example, that `groundling` does not have."""
    line = re.sub(r"'[^']*'|\"[^\"]*\"|#.*", "", line)
    command = GROUNDLING
    for word in re.findall(r"[^\s\[\]]+", line):
        if not hasattr(command, "commands") or not re.fullmatch(r"[a-z][a-z-]*", word):
            break
        if word not in command.commands:
            return [word]
        command = command.commands[word]
    return [flag for flag in re.findall(r"--[a-z-]+", line) if flag not in {"--help", *options(command)}]


def runnable(page):
    """The commands of its `sh` blocks, each with the variables that its block has set."""
    for token in parsed(page):
        exported = []
        for line in token.content.splitlines() if token.info == "sh" else ():
            words = shlex.split(line, comments=True)
            if words[0] == "export":
                exported += words[1:]
            elif "groundling" in words and words[0] != "docker":
                at = words.index("groundling")
                settings = exported + words[:at]
                if not any(need in word for word in settings + words for need in NEEDS_MORE):
                    yield words[at + 1 :], dict(setting.split("=", 1) for setting in settings)


def test_the_settings_page_and_the_example_file_list_every_setting():
    providers, _, settings = (ROOT / "docs/reference/settings.md").read_text().partition("## Models")
    listed = set(re.findall(r"^(\w+)=", (ROOT / ".env.example").read_text(), re.MULTILINE))
    prefixes = tuple(provider.name.upper() for provider in PROVIDERS)
    assert first_cells(settings) == SETTINGS
    assert {name for name in listed if not name.startswith(prefixes)} == SETTINGS
    assert {provider.name for provider in PROVIDERS} <= first_cells(providers)


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), ROOT / "image/README.md", *MANUAL], ids=name_of)
def test_links_lead_somewhere(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [
        (path.name, anchor) for path, anchor in links(page) if anchor and anchor not in anchors(path)
    ] == []


def test_the_index_links_every_page():
    index = ROOT / "docs/README.md"
    assert set(MANUAL) - {path for path, _ in links(index)} == {index}
    assert (index, "") in links(ROOT / "README.md")


def figures_in(text):
    return set(re.findall(r"(?<![\w.,])(?:\d[\d,]* of \d[\d,]*\d|\d+\.\d+%?)(?![\w%]|[.,]\d)", text))


def test_the_readmes_figures_are_the_measured_ones():
    """Each row links the section that it quotes, and each of its figures stands whole in that section."""
    _, *sections = (ROOT / "docs/measurements.md").read_text().split("\n## ")
    measured = {anchor_of(section.partition("\n")[0]): figures_in(section) for section in sections}
    table = (ROOT / "README.md").read_text().partition("## Figures")[2].partition("\n## ")[0]
    _, _, *rows = re.findall(r"^\|.*", table, re.MULTILINE)
    assert rows
    for row in rows:
        (anchor,) = re.findall(r"measurements\.md#([\w-]+)", row)
        assert set() < figures_in(row) <= measured[anchor], row


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_commands_and_options_exist(page):
    code = [token.content for token in parsed(page) if token.type == "code_inline" or token.info == "sh"]
    lines = re.findall(r"^(?!docker (?:build|run))(?:.*[ /])?groundling (.+)", "\n".join(code), re.MULTILINE)
    assert {line: unknown_words(line) for line in lines if unknown_words(line)} == {}


@pytest.mark.parametrize(
    ("line", "unknown"),
    [("docs serch X", "serch"), ("docs list [--limit N]", "--limit"), ("eval [all [--seed S]]", "--seed")],
)
def test_a_slip_in_a_command_would_be_seen(line, unknown):
    assert unknown_words(line) == [unknown]


def test_the_table_of_commands_has_every_command_and_no_other():
    table = (ROOT / "docs/interfaces.md").read_text().partition("## The request")[0]
    usages = re.findall(r"`([a-z].*?)`", "".join(re.findall(r"^\|[^|]*", table, re.MULTILINE)))
    assert {usage: unknown_words(usage) for usage in usages if unknown_words(usage)} == {}
    listed = "\n".join(usages)
    assert [name for name, _ in commands() if not re.search(rf"(?m)^{name}\b", listed)] == []


def test_every_option_has_help_since_the_manual_leaves_them_to_it():
    listed = [(name, one) for name, command in commands() for one in command.params]
    assert [(name, one.opts) for name, one in listed if one.opts[0].startswith("--") and not one.help] == []


def test_every_route_is_documented(model_free):
    page = (ROOT / "docs/interfaces.md").read_text()
    paths = create_app(model_free.service).openapi()["paths"]
    routes = [f"`{method.upper()} {path}`" for path, methods in paths.items() for method in methods]
    assert "`POST /chat`" in routes
    assert [route for route in routes if route not in page] == []


def test_every_bundled_assistant_and_skill_is_documented(model_free):
    assistants, _, skills = (ROOT / "docs/reference/assistants.md").read_text().partition("## Skills")
    assert first_cells(assistants.partition("## Write one")[0]) == set(model_free.service.catalogue.names)
    assert first_cells(skills) == set(SKILLS)


def test_the_architecture_page_has_every_package_and_skill_method():
    page = (ROOT / "docs/developer/architecture.md").read_text()
    packages = [f"{path.name}/" for path in (ROOT / "src/groundling").glob("[a-z]*") if path.is_dir()]
    names = [name for name in [*packages, *vars(Skill)] if name[0] != "_" and name != "name"]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.slow
def test_the_documented_commands_run_on_the_demo_data(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    rules = {"course/tutor.yaml": block("teacher/questions.md", "yaml")}
    for name, text in (READERS_FILES | rules).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    documented = [(["demo"], {}), *(command for page in PAGES for command in runnable(page))]
    distinct = [command for at, command in enumerate(documented) if command not in documented[:at]]
    printed = subprocess.check_output(
        # Without -P, the modules beside the script would hide libraries such as `requests`.
        [sys.executable, "-P", ROOT / "tests/helpers/commands.py"],
        input=json.dumps(distinct),
        env=bare_environment(tmp_path),
        text=True,
        timeout=300,
    )
    results = {
        shlex.join(words): result for (words, _), result in zip(distinct, json.loads(printed), strict=True)
    }
    assert {line: output for line, (status, output) in results.items() if status or not output} == {}
    assert "8.04672" in results["ask --assistant agent 'How many km is 5 miles?'"][1]
    assert "[1]" in results["ask --assistant docs 'What is the chain rule?'"][1]


def test_a_persona_from_the_platforms_tutor_runs(start, model, assistants):
    files = assistants(socratic=block("operator/lambda.md", "yaml"))
    start(model.env, **files, GROUNDLING_ASSISTANT="socratic")(example("projectile"))
    assert "one short question at a time" in model.replies[0].system


def test_the_documented_procedure_is_the_service_desks():
    procedure = ROOT / "src/groundling/assistants/servicedesk/procedures/cancel_booking.yaml"
    assert block("developer/procedures.md", "yaml") == procedure.read_text()


def test_the_example_assistant_is_the_documented_one_and_runs(start, model):
    folder = ROOT / "examples/assistants"
    assert block("reference/assistants.md", "yaml") == (folder / "mechanics.yaml").read_text()
    start(model.env, GROUNDLING_ASSISTANTS=str(folder), GROUNDLING_ASSISTANT="mechanics")(
        example("projectile")
    )
    assert "Use SI units" in model.replies[0].system


@pytest.mark.slow
def test_the_python_example_runs(tmp_path):
    command = [sys.executable, "-c", block("interfaces.md", "python")]
    assert "cannot see an exercise" in subprocess.check_output(
        command, env=bare_environment(tmp_path), text=True
    )
