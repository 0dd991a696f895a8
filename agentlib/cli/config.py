"""Build an agent from a YAML file of settings, Python files of tools and MCP servers."""

import importlib.util
import sys
import traceback
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, ValidationError

from agentlib import Agent, Memory, Tool, get_model
from agentlib.errors import FileError, UsageError
from agentlib.mcp import connect, read_servers
from agentlib.mcp.files import read_entries, read_json_file
from agentlib.mcp.transports import is_url
from agentlib.plumbing.settings import setting
from agentlib.runtime.approval import Approver
from agentlib.templates import read_yaml

EXAMPLES = Path(__file__).parent.parent / "examples"
Count = Annotated[int, Field(strict=True, gt=0)]
Day = Annotated[date, BeforeValidator(lambda given: date.fromisoformat(str(given)))]


class McpConfig(BaseModel):
    """One MCP server. `env` and `token` name settings, so that the file itself holds no key."""

    model_config = ConfigDict(extra="forbid")

    server: str | list[str] = Field(description="a command, a URL or an mcpServers file")
    trust: StrictBool | list[str] = Field(default=False, description="true, false or a list")
    only: list[str] | None = Field(default=None, description="a list of tools' names")
    prefix: str = Field(default="", description="text")
    env: list[str] = Field(default=[], description="a list of names from .env")
    token: str = Field(default="", description="the name of a key in .env")
    timeout: float = Field(default=60, strict=True, description="a number of seconds")
    start_timeout: float = Field(default=60, strict=True, description="a number of seconds")

    def connections(self, folder: Path | None) -> list[dict[str, Any]]:
        """The arguments for `connect`: one set, or one for each server in an mcpServers file."""
        if any(not setting(name) for name in [*self.env, *filter(None, [self.token])]):
            # The name is not repeated, in case it is the key itself.
            raise UsageError(
                "An MCP server's env or token names a setting that has no value. Put NAME=value "
                "in .env, and only NAME in the settings file."
            )
        options = self.model_dump(exclude={"env", "token"})
        text = self.server
        if isinstance(text, str) and text.lower().endswith(".json") and not is_url(text):
            path = (folder or Path()) / Path(text).expanduser()
            if " " not in text or path.is_file():  # Not a command, as `python a.py b.json` is.
                return [options | listed for listed in read_servers(path).values()]
        options["env"] = {name: setting(name) for name in self.env}
        options["cwd"] = None if is_url(self.server) else folder
        if self.token:
            options["headers"] = {"Authorization": f"Bearer {setting(self.token)}"}
        return [options]


def _listed(given: Any) -> Any:
    """One server may stand for a list of them, and a command alone for a server."""
    servers = given if isinstance(given, list) else [given]
    return [{"server": each} if isinstance(each, str) else each for each in servers]


class Config(BaseModel):
    """An agent's settings. Each description completes the sentence "It must be ..."."""

    model_config = ConfigDict(extra="forbid")

    model: str = Field("", description="a model's name, such as ollama:qwen3")
    style: str = Field("", description="react, native, two-phase or code")
    instructions: str = Field("", description="text")
    tools: str | list[str] = Field([], description="a Python file, or a list of them")
    mcp: Annotated[list[McpConfig], BeforeValidator(_listed)] = Field(
        [], description=f"a list of servers, which can have: {', '.join(McpConfig.model_fields)}"
    )
    mcpservers: dict[str, Any] = Field({}, description="servers by name, as chat apps list them")
    prompts: str | dict[str, Any] = Field({}, description="a YAML file, or templates by name")
    today: Day | None = Field(None, description="a date such as 2026-10-01")
    max_steps: Count = Field(10, description="a whole number, 1 or more")
    budget: Count = Field(100_000, description="a whole number of tokens, 1 or more")
    max_observation: Count = Field(8000, description="a whole number of characters, 1 or more")
    max_context: Count | None = Field(None, description="a whole number of tokens, 1 or more")
    memory: str | None = Field(None, description="a name")
    window: int = Field(20, strict=True, ge=0, description="a whole number of messages")


def read_config(path: Path) -> Config:
    found = read_json_file(path) if path.suffix.lower() == ".json" else read_yaml(path)
    given = {str(key).lower().replace("-", "_"): value for key, value in found.items()}
    if path.suffix.lower() == ".json" and given.keys() & {"mcpservers", "servers"}:
        # Another app's file, which has settings of its own.
        given.setdefault("mcpservers", given.get("servers"))
        given = {key: value for key, value in given.items() if key in Config.model_fields}
    try:
        return Config.model_validate({k: v for k, v in given.items() if v is not None})
    except ValidationError as error:
        name, *inside = map(str, error.errors()[0]["loc"])
    if name == "mcp" and len(inside) > 1 and (field := McpConfig.model_fields.get(inside[1])):
        raise UsageError(f"In {path}, under mcp, {inside[1]} must be {field.description}.")
    if name in Config.model_fields:
        raise UsageError(f"In {path}, {name} must be {Config.model_fields[name].description}.")
    hint = " A key belongs in .env." if "key" in name else ""
    raise UsageError(
        f"{path} has the unknown setting {name}. It can have: {', '.join(Config.model_fields)}."
        + hint
    )


def load_tools(path: Path) -> list[Tool]:
    """Run a Python file, and take what it marks with `@tool` or imports so marked."""
    spec = importlib.util.spec_from_file_location(f"agentlib_tools_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise FileError(
            f"There is no Python file at {path}. Tools go in a file named like tools.py."
        )
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))  # So that it can import the files beside it.
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" at line {frame.lineno}" for frame in frames if frame.filename == spec.origin]
        raise FileError(
            f"{path} failed{''.join(lines[-1:])}. {type(error).__name__}: {error}"
        ) from None
    # Of a tool and a later copy of it, as `with_reasoning` makes, the copy is the one meant.
    tools = {each.name: each for each in vars(module).values() if isinstance(each, Tool)}
    if not tools:
        raise UsageError(
            f"{path} has no tools. Write `from agentlib import tool`, and put @tool above each "
            "function that the model may use."
        )
    return list(tools.values())


def make_agent(
    config: Path | None = None,
    tools: Sequence[Path] = (),
    model: str = "",
    style: str = "",
    approve: Approver | None = None,
    servers: Sequence[McpConfig] = (),
    closing: ExitStack | None = None,
) -> Agent:
    """Arguments outrank the file. Paths in the file start from its own folder.

    The MCP servers stop when `closing` ends or, without one, when the agent is dropped.
    """
    given = read_config(config) if config else Config.model_validate({})
    folder = config.parent if config else Path()
    listed = [given.tools] if isinstance(given.tools, str) else given.tools
    files = tools or [folder / Path(name).expanduser() for name in listed]
    chosen = get_model(model or given.model)
    found = [each for path in files for each in load_tools(path)]
    if servers:
        connections = [each for wanted in servers for each in wanted.connections(None)]
    else:
        connections = [each for wanted in given.mcp for each in wanted.connections(folder)]
        if config:
            connections += read_entries(given.mcpservers, config).values()
    for arguments in connections:
        server = connect(**arguments)
        if closing:
            closing.enter_context(server)
        if same := {each.name for each in found} & {each.name for each in server.tools}:
            raise UsageError(
                f"Two tools have the same name: {min(same)}. In a settings file, give the MCP "
                f"server {server.name} a prefix."
            )
        found += server.tools
    return Agent(
        chosen,
        found,
        style=(style or given.style).lower().replace("_", "-") or None,
        instructions=given.instructions,
        max_steps=given.max_steps,
        memory=Memory(given.memory, window=given.window),
        clock=given.today or date.today,
        prompts=folder / given.prompts if isinstance(given.prompts, str) else given.prompts,
        budget=given.budget,
        max_observation=given.max_observation,
        max_context=given.max_context,
        approve=approve,
    )
