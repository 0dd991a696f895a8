"""Offers our tools to any MCP client."""

import signal
from contextlib import suppress
from typing import Any

from agentlib.errors import ToolError, UsageError
from agentlib.mcp.connection import require_sdk
from agentlib.mcp.results import json_or_text
from agentlib.tools import as_text, by_name


def serve(tools: Any, name: str = "agentlib", port: int | None = None) -> None:
    """Serve tools on stdin and stdout or, given a port, by HTTP to this computer only."""
    named = by_name(tools)
    if guarded := [each.name for each in named.values() if each.needs_approval]:
        raise UsageError(f"{guarded[0]} needs approval, and a server cannot ask for it.")
    if port is not None and (type(port) is not int or not 0 <= port <= 65535):
        raise UsageError(f"A port is a whole number from 0 to 65535, not {port!r:.40}.")
    require_sdk()
    from mcp import MCPError, types
    from mcp.server import MCPServer

    class Ours(MCPServer):
        """A client gets the same labels, checks and errors as our own agents do."""

        async def list_tools(self) -> list[types.Tool]:
            labels = [each.schema for each in named.values()]
            return [types.Tool(input_schema=label.pop("parameters"), **label) for label in labels]

        async def call_tool(self, name: str, arguments: Any, context: Any = None) -> Any:
            if not (tool := named.get(name)):
                raise MCPError(types.INVALID_PARAMS, f"There is no tool called {name:.64}.")
            try:
                with tool.explaining_errors():  # Plain tools take turns, in the main thread.
                    value = await tool.arun(arguments)
                    text = as_text(value)
            except ToolError as error:
                return types.CallToolResult(
                    content=[types.TextContent(text=str(error))], is_error=True
                )
            result = types.CallToolResult(content=[types.TextContent(text=text)])
            if isinstance(value, str) and json_or_text(text) != text:  # "12" is not the number 12.
                result.structured_content = {"result": text}
            return result

    if port is None:
        with suppress(ValueError):  # Otherwise Ctrl-C waits for the SDK's thread that reads stdin.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        Ours(name, log_level="WARNING").run()
    else:
        Ours(name).run("streamable-http", host="127.0.0.1", port=port)
