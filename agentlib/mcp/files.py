"""Reads the `mcpServers` files in which chat apps and editors list their servers."""

import json
import re
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from agentlib.errors import FileError
from agentlib.plumbing.settings import setting

VARIABLE = re.compile(r"\$\{(?:env:)?(?P<name>[^}]+?)(?::-(?P<default>[^}]*))?\}")


class Entry(BaseModel, coerce_numbers_to_str=True):
    """One server. Other keys, such as an app's list of approved tools, are ignored."""

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = ""
    url: str = Field(default="", validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, str] = {}
    type: str = ""
    disabled: bool = False
    prefix: str = ""
    only: list[str] | None = None


def read_servers(path: str | PathLike[str]) -> dict[str, dict[str, Any]]:
    """The arguments for `connect`, under the name of each server in a JSON file."""
    path = Path(path).expanduser()
    found = read_json_file(path)
    return read_entries(found.get("mcpServers", found.get("servers")), path)


def read_json_file(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise FileError(f"{path} is not valid JSON, which has no comments: {error}.") from None
    if not isinstance(found, dict):
        raise FileError(f"{path} should hold a JSON object.")
    return found


def read_entries(entries: Any, path: Path) -> dict[str, dict[str, Any]]:
    if not isinstance(entries, dict):
        raise FileError(f'{path} should hold "mcpServers", with an entry for each server.')
    folder = path.resolve().parent
    if folder.name in (".vscode", ".cursor"):
        folder = folder.parent
    servers = {}
    for name, given in entries.items():
        try:
            entry = Entry.model_validate(given)
            if not entry.disabled:
                servers[name] = _arguments(entry, folder)
        except ValidationError as error:
            key = ".".join(map(str, error.errors()[0]["loc"])) or "the entry"
            raise FileError(f"In {path}, under {name}, {key} has the wrong type.") from None
        except ValueError as error:
            raise FileError(f"In {path}, the server {name} {error}") from None
    return servers


def _arguments(entry: Entry, folder: Path) -> dict[str, Any]:
    known = {"workspaceFolder": str(folder), "userHome": str(Path.home())}

    def value_of(variable: re.Match[str]) -> str:
        name = variable["name"]
        value = known.get(name) or setting(name) or variable["default"]
        if value is None:
            raise ValueError(f"needs {name}, which has no value. Write ${{NAME}}, set in .env.")
        return value

    def fill(text: str) -> str:
        return VARIABLE.sub(value_of, text)

    if entry.type == "sse":
        raise ValueError("uses the older HTTP+SSE transport. Ask for its Streamable HTTP address.")
    if bool(entry.command) == bool(entry.url):
        raise ValueError("needs either a command or a url.")
    options = entry.model_dump(include={"prefix", "only"}, exclude_defaults=True)
    if entry.url:
        headers = {name: fill(value) for name, value in entry.headers.items()}
        return {"server": fill(entry.url), "headers": headers, **options}
    return {
        "server": [fill(word) for word in (entry.command, *entry.args)],
        "env": {name: fill(value) for name, value in entry.env.items()},
        "cwd": folder / Path(fill(entry.cwd)).expanduser(),
        **options,
    }
