"""Where settings and files are kept."""

import functools
import io
import os
from pathlib import Path

import platformdirs
from dotenv import dotenv_values, find_dotenv

from agentlib.errors import FileError

# A wheel holds data/ and notebooks/ inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"

# VS Code copies `.env` into a kernel's environment. Such a copy must not outrank a later edit,
# so each variable that has been seen with the file's own value is noted here.
_copies: set[tuple[str, str, str]] = set()


def setting(name: str) -> str:
    """A value from the environment, or else from the nearest `.env` file, or else ''.

    The file is read each time, so an edit needs no restart and no key enters the environment.
    """
    return (os.environ[name] if in_environment(name) else _dotenv()[1].get(name, "")).strip()


def in_environment(name: str) -> bool:
    """Whether a setting comes from the environment, and is no mere copy of a line in `.env`."""
    if name not in os.environ:
        return False
    path, values = _dotenv()
    _copies.update((path, *line) for line in values.items() if os.environ.get(line[0]) == line[1])
    return (path, name, os.environ[name]) not in _copies


def all_settings() -> list[tuple[str, str]]:
    """Every name and value in the environment and in `.env`."""
    return [*os.environ.items(), *_dotenv()[1].items()]


def home() -> Path:
    """The folder for the user's memory and recordings."""
    return Path(setting("AGENTLIB_HOME") or platformdirs.user_data_dir("agentlib")).expanduser()


def cache() -> Path:
    """The folder for what can be fetched again."""
    return (
        home() / "cache" if setting("AGENTLIB_HOME") else platformdirs.user_cache_path("agentlib")
    )


def _dotenv() -> tuple[str, dict[str, str]]:
    if not (path := find_dotenv(usecwd=True)):
        return "", {}
    try:
        return path, _parse(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise FileError(
            f"{path} is not saved as UTF-8. (PowerShell's > writes UTF-16.) Open it in an editor, "
            "and save it with the encoding UTF-8."
        ) from None


@functools.lru_cache(maxsize=1)
def _parse(text: str) -> dict[str, str]:
    return {name: value or "" for name, value in dotenv_values(stream=io.StringIO(text)).items()}
