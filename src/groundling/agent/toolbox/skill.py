"""The toolbox as a skill."""

import asyncio
import json
from collections.abc import Sequence

from pydantic import Field

from groundling.agent.toolbox.checks import claimed_use, false_arithmetic
from groundling.agent.toolbox.plain import plain_call
from groundling.agent.tools.bundled import TOOLS
from groundling.engine.filter import Check
from groundling.engine.runner import run_tool
from groundling.engine.skill import Reading, Section, Setup, Skill
from groundling.files import wording
from groundling.options import Strict
from groundling.text import clip, one_line
from groundling.tools.mcp import McpServer
from groundling.tools.options import ToolNames, own_tools
from groundling.tools.registry import discover
from groundling.tools.tool import Tool

WORDING = wording(__file__)
# A turn waits this share of its deadline for servers to list their tools.
_DISCOVERY_SHARE = 0.4
_DOCTOR_SECONDS = 30
# How much of a tool's description is read by the model that chooses a skill.
_DESCRIBED = 160


class ToolboxOptions(Strict):
    # Tools by name or as `module:function`, or servers for all of theirs. Everything, if left out.
    tools: ToolNames | None = None
    mcp: dict[str, McpServer] = Field(default_factory=dict)

    def allows(self, tool: Tool) -> bool:
        own = [one.name for one in own_tools(self.tools)]
        return self.tools is None or tool.name in (*self.tools, *own) or tool.server in self.tools


class ToolboxSetup(Setup[ToolboxOptions]):
    def warm_up(self, *, fully: bool) -> None:
        if fully:
            from groundling.maths.calculate import calculate

            calculate("1 km", "m")

    def problems(self, *, thorough: bool) -> list[str]:
        if not thorough:
            return []
        registry = asyncio.run(
            discover(self.resources, self.options.mcp, _DOCTOR_SECONDS, own_tools(self.options.tools))
        )
        known = {*registry.tools, *self.options.mcp, *(tool.server for tool in registry.tools.values())}
        return registry.problems or [
            f"there is no tool '{name}'; choose from {', '.join(registry.tools)}"
            for name in self.options.tools or ()
            if name not in known and ":" not in name
        ]


class Toolbox(Skill):
    name = "toolbox"
    description = "Answers by looking something up, or working it out, with one of these tools."
    Options = ToolboxOptions
    Setup = ToolboxSetup
    cacheable = True
    options: ToolboxOptions
    _offered: Sequence[Tool] = ()

    async def read(self) -> Reading:
        tools = {tool.name: tool for tool in (*TOOLS, *own_tools(self.options.tools))}.values()
        allowed = (tool for tool in tools if self.options.allows(tool) and not tool.writes)
        listed = [f"- {tool.name}: {clip(one_line(tool.description), _DESCRIBED)}" for tool in allowed]
        listed += [WORDING["server"].format(name=name) for name in self.options.mcp]
        return Reading(sure=bool(self._plain_call()), lends_only=True, guide="\n".join(listed))

    async def prompt(self, room: int) -> Section:
        """A small model copies a call well, and writes one badly: it drops the % of "12% of 80"."""
        if not (call := self._plain_call()):
            return Section(cites=True)
        written = json.dumps({"tool": call[0].name, "arguments": call[1]}, ensure_ascii=False)
        return Section(changing=WORDING["plain_call"].format(call=written), cites=True)

    async def tools(self) -> Sequence[Tool]:
        seconds, own = self.turn.seconds * _DISCOVERY_SHARE, own_tools(self.options.tools)
        registry = await discover(self.turn.resources, self.options.mcp, seconds, own)
        for problem in registry.problems:
            self.turn.trace.note("unavailable", "Some tools are unavailable", problem=problem)
        self._offered = list(filter(self.options.allows, registry.tools.values()))
        return self._offered

    def checks(self) -> Sequence[Check]:
        return [false_arithmetic, self._claimed_use]

    def _claimed_use(self, text: str) -> str | None:
        # After the first turn it may be true of an earlier one, whose calls are gone.
        if (
            len(self.turn.request.messages) > 1
            or self.turn.carried.summary
            or self.turn.evidence.observations
        ):
            return None
        return claimed_use(text, (tool.name for tool in self._offered))

    async def fallback(self) -> str | None:
        evidence = self.turn.evidence
        if not evidence.observations and (call := self._plain_call()):
            await run_tool(self.turn, *call)
        return None if evidence.observations or self.turn.reply_models else str(WORDING["needs_model"])

    def _plain_call(self) -> tuple[Tool, dict[str, object]] | None:
        name, arguments = plain_call(self.turn.message) or ("", {})
        # One of the assistant's own that takes a built-in tool's name may take other arguments.
        replaced = {tool.name for tool in own_tools(self.options.tools)}
        allowed = (tool for tool in TOOLS if self.options.allows(tool) and tool.name not in replaced)
        return next(((tool, arguments) for tool in allowed if tool.name == name), None)
