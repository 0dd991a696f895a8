"""An MCP server's tools as ordinary tools. Whatever the server says is a stranger's text."""

import math
import re
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from agentlib.errors import UsageError
from agentlib.mcp.cells import connection_for
from agentlib.mcp.connection import Connection
from agentlib.mcp.results import read_result, value_schema
from agentlib.mcp.transports import Command, choose_transport
from agentlib.plumbing.text import printable, safe
from agentlib.tools import Tool
from agentlib.tools.schemas import describe

if TYPE_CHECKING:
    from mcp import types

LONGEST_DESCRIPTION = 4000  # Characters.


@dataclass(repr=False, eq=False)
class Server:
    """A connected server. Print it to read its tools as a prompt lists them."""

    tools: list[Tool]
    _connection: Connection

    @property
    def name(self) -> str:
        """What the server calls itself."""
        return one_line(self._connection.name)[:80]

    @property
    def log(self) -> str:
        """The end of what the server has written to stderr."""
        return self._connection.transport.log()

    def close(self) -> None:
        """Hang up, and stop the server if we started it."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        lines = [f"MCP server: {self.name}"]
        for each in self.tools:
            label = describe(each.schema).removeprefix("- ")
            lines.append(f"- [{'needs approval' if each.needs_approval else 'trusted'}] {label}")
        return printable("\n".join(lines))


def connect(
    server: Command,
    *,
    trust: bool | Collection[str] = False,
    only: Collection[str] | None = None,
    prefix: str = "",
    env: Mapping[str, str] | None = None,
    cwd: str | PathLike[str] | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = 60,
    start_timeout: float = 60,
) -> Server:
    """Start an MCP server, or reach one on the web, and ask it for its tools.

    Args:
        server: A command such as ["python", "server.py"], or a URL.
        trust: True to let every tool run without approval, or the names of those that may.
        only: The names of the tools to take. No model hears of the rest.
        prefix: Put before each tool's name, for when two servers use the same names.
        env: Environment variables for a command, which inherits none of your keys.
        cwd: The folder in which a command runs.
        headers: HTTP headers for a URL.
        timeout: The seconds that one call may take.
        start_timeout: The seconds that the server may take to start and list its tools.
    """
    trusted = [] if isinstance(trust, bool) else _names("trust", trust)
    wanted = None if only is None else _names("only", only)
    if not (isinstance(prefix, str) and re.fullmatch(r"[\w-]{0,32}", prefix, re.ASCII)):
        raise UsageError("prefix can have up to 32 plain letters, digits, underscores and hyphens.")
    for name, seconds in ("timeout", timeout), ("start_timeout", start_timeout):
        if type(seconds) not in (int, float) or not 0 < seconds < math.inf:
            raise UsageError(f"{name} must be a number of seconds, not {seconds!r:.40}.")
    transport = choose_transport(server, env, cwd, headers)
    connection = connection_for([server, env, cwd, headers, prefix])
    try:
        connection.open(transport, timeout, start_timeout)
        offered = [listed.name for listed in connection.listed]
        if unknown := [name for name in [*trusted, *(wanted or [])] if name not in offered]:
            known = printable(", ".join(offered) or "none", 2000)
            raise UsageError(f"The server has no tool called {unknown[0]}. It has: {known}.")
        tools: dict[str, Tool] = {}
        for listed in connection.listed:
            if wanted is not None and listed.name not in wanted:
                continue
            # The server's own hints, such as "read only", count for nothing here.
            needs_approval = not (trust is True or listed.name in trusted)
            try:
                made = make_tool(connection, listed, prefix, needs_approval)
                if made.name in tools:
                    raise UsageError("Another has the same name.")
                tools[made.name] = made
            except (UsageError, RecursionError) as error:
                why = f"The MCP tool {listed.name:.80} was left out. {error}"
                warnings.warn(printable(safe(why), 500), stacklevel=2)
    except BaseException:
        connection.close()
        raise
    return Server(list(tools.values()), connection)


def make_tool(
    connection: Connection, listed: "types.Tool", prefix: str, needs_approval: bool
) -> Tool:
    """The name, description and schema come from the server, and the function asks it."""

    def call(**arguments: Any) -> Any:
        return read_result(connection.call(listed.name, arguments), listed.output_schema)

    name = prefix + re.sub(r"[^\w.-]", "_", listed.name, flags=re.ASCII)
    description, schema = one_line(listed.description or ""), _tidy(listed.input_schema)
    made = Tool.from_schema(name, description, schema, call, needs_approval=needs_approval)
    made.output_schema, made.remote = value_schema(listed.output_schema), True
    return made


def one_line(text: str) -> str:
    """Text without line breaks, control codes or invisible marks, in which words could hide."""
    line = "".join(filter(str.isprintable, " ".join(safe(text).split())))
    return line if len(line) <= LONGEST_DESCRIPTION else f"{line[:LONGEST_DESCRIPTION]} [Cut.]"


def _tidy(schema: Any) -> Any:
    """A schema with each description in it, at any depth, on one line."""
    if isinstance(schema, list):
        return [_tidy(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: one_line(value) if key == "description" and isinstance(value, str) else _tidy(value)
        for key, value in schema.items()
    }


def _names(option: str, given: Any) -> list[str]:
    names = [given] if isinstance(given, str) else given
    if not (isinstance(names, Collection) and all(isinstance(name, str) for name in names)):
        raise UsageError(f"{option} takes a list of tools' names, not {given!r:.60}.")
    return list(names)
