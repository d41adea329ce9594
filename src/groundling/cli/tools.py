"""`groundling tools`: the read-only tools, with no model."""

import asyncio
import json
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from groundling.errors import GroundlingError, RequestError
from groundling.mued.limits import read_json
from groundling.service.start import start_service
from groundling.terminal.options import AsJson
from groundling.text import one_line

if TYPE_CHECKING:
    from collections.abc import AsyncIterator

    from groundling.engine.turn import Turn
    from groundling.tools.tool import Tool

app = typer.Typer(no_args_is_help=True, help="List the read-only tools, or run one with no model.")

OnlyOf = Annotated[str | None, typer.Option("--assistant", help="Only this assistant's. By default, all.")]


@app.command("list")
def list_tools(assistant: OnlyOf = None, as_json: AsJson = False) -> None:
    """Each tool that a model is offered, with its arguments."""

    async def gather() -> list["Tool"]:
        return [tool async for _, tool in _offered(assistant)]

    tools = asyncio.run(gather())
    if as_json:
        rows = [
            {"name": t.name, "description": t.description, "parameters": t.schema, "server": t.server}
            for t in tools
        ]
        print(json.dumps({"tools": rows}))
        return
    for tool in tools:
        required = tool.schema.get("required", ())
        arguments = (name if name in required else f"[{name}]" for name in tool.schema.get("properties", ()))
        origin = f"  from {tool.server}" if tool.server else ""
        print(f"{tool.name}({', '.join(arguments)}){origin}\n    {one_line(tool.description)}")
    if not tools:
        typer.echo("There are no tools.", err=True)


@app.command()
def call(
    name: Annotated[str, typer.Argument(help="A tool from `groundling tools list`.")],
    arguments: Annotated[
        str, typer.Argument(metavar="JSON", help='Such as \'{"expression": "2+2"}\'.')
    ] = "{}",
    assistant: OnlyOf = None,
    as_json: AsJson = False,
) -> None:
    """Run one tool."""
    if not isinstance(given := read_json(arguments), dict):
        raise RequestError("the arguments should be a JSON object")
    result = asyncio.run(_call(name, given, assistant))
    print(json.dumps(result, ensure_ascii=False) if as_json else result["text"])


async def _call(name: str, arguments: dict[str, Any], assistant: str | None) -> dict[str, Any]:
    from groundling.engine.runner import run_tool
    from groundling.mued.request import cleaned

    names = []
    async for turn, tool in _offered(assistant):
        if tool.name == name:
            observation = await run_tool(turn, tool, cleaned(arguments))
            if not observation.ok:
                raise GroundlingError(f"{name}: {one_line(observation.result.text)}")
            return {
                "tool": name,
                **asdict(observation.result),
                "text": turn.evidence.told(observation, 10**6),
            }
        names.append(tool.name)
    raise RequestError(
        f"there is no read-only tool '{name}'" + (f"; choose from {', '.join(names)}" if names else "")
    )


async def _offered(assistant: str | None) -> "AsyncIterator[tuple[Turn, Tool]]":
    """The default assistant's first, since it settles what a name means."""
    from groundling.engine.skill import Skill
    from groundling.engine.starting import start_skills
    from groundling.engine.toolset import readable_tools
    from groundling.engine.turn import Turn
    from groundling.mued.request import ChatRequest

    service = start_service(log_level="ERROR", warm=False)
    seen, said = set[str](), set[str]()
    everyone = dict.fromkeys([service.default.name, *service.catalogue.names])
    for name in [assistant.lower()] if assistant else everyone:
        try:
            found = service.catalogue.get(name)
        except GroundlingError as problem:
            if assistant:
                raise
            typer.echo(f"groundling: {problem}", err=True)
            continue
        # Starting a skill may load much, so those that have no tools are left out.
        with_tools = [(skill, options) for skill, options in found.skills if skill.tools is not Skill.tools]
        turn = Turn(ChatRequest(messages=[]), replace(found, skills=with_tools), service.resources)
        tools = await readable_tools(await start_skills(turn))
        for cause in {step["problem"] for step in turn.trace.steps} - said:
            said.add(cause)
            typer.echo(f"groundling: {cause}", err=True)
        for tool in tools:
            if tool.name not in seen:
                seen.add(tool.name)
                yield turn, tool
