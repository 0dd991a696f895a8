"""Build an agent from a YAML file of settings and Python files of tools."""

import importlib.util
import sys
import traceback
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from agentlib import Agent, Call, Memory, Tool, get_model
from agentlib.errors import FileError, UsageError
from agentlib.templates import read_yaml

EXAMPLES = Path(__file__).parent.parent / "examples"
Count = Annotated[int, Field(strict=True, gt=0)]
Day = Annotated[date, BeforeValidator(lambda given: date.fromisoformat(str(given)))]


class Config(BaseModel):
    """An agent's settings. Each description completes the sentence "It must be ..."."""

    model_config = ConfigDict(extra="forbid")

    model: str = Field("", description="a model's name, such as ollama:qwen3")
    style: str = Field("react", description="react, native or two-phase")
    instructions: str = Field("", description="text")
    tools: str | list[str] = Field([], description="a Python file, or a list of them")
    prompts: str | dict[str, Any] = Field({}, description="a YAML file, or templates by name")
    today: Day | None = Field(None, description="a date such as 2026-10-01")
    max_steps: Count = Field(10, description="a whole number, 1 or more")
    budget: Count = Field(100_000, description="a whole number of tokens, 1 or more")
    max_observation: Count = Field(8000, description="a whole number of characters, 1 or more")
    memory: str | None = Field(None, description="a name")
    window: int = Field(20, strict=True, ge=0, description="a whole number of messages")


def read_config(path: Path) -> Config:
    given = {str(k).lower().replace("-", "_"): v for k, v in read_yaml(path).items()}
    try:
        return Config.model_validate({k: v for k, v in given.items() if v is not None})
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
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
    approve: Callable[[Call], bool] | None = None,
) -> Agent:
    """Arguments outrank the file. Paths in the file start from its own folder."""
    given = read_config(config) if config else Config.model_validate({})
    folder = config.parent if config else Path()
    listed = [given.tools] if isinstance(given.tools, str) else given.tools
    files = tools or [folder / Path(name).expanduser() for name in listed]
    return Agent(
        get_model(model or given.model),
        [each for path in files for each in load_tools(path)],
        style=(style or given.style).lower().replace("_", "-"),
        instructions=given.instructions,
        max_steps=given.max_steps,
        memory=Memory(given.memory, window=given.window),
        clock=given.today or date.today,
        prompts=folder / given.prompts if isinstance(given.prompts, str) else given.prompts,
        budget=given.budget,
        max_observation=given.max_observation,
        approve=approve,
    )
