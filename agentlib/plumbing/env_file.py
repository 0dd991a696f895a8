"""Writing settings into `.env`. `settings.py` reads them."""

import codecs
from pathlib import Path

from dotenv import find_dotenv, set_key

from agentlib.errors import FileError, UsageError
from agentlib.plumbing.settings import in_environment, setting


def save_settings(settings: dict[str, str]) -> Path:
    """Change these lines of the `.env` in use, or start one in the course's folder."""
    for name, value in settings.items():
        if setting(name) != value and in_environment(name):
            raise UsageError(
                f"Nothing was saved, because {name} is set in the environment that started this "
                "program, which outranks .env. Unset it there, and start again."
            )
    beside = find_dotenv(usecwd=True) or find_dotenv(".env.example", usecwd=True)
    path = ((Path(beside).parent if beside else Path.cwd()) / ".env").resolve()
    try:
        path.touch(0o600)
        path.chmod(0o600)  # It holds keys, and an address may hold a password.
        encoding = "utf-8-sig" if path.read_bytes().startswith(codecs.BOM_UTF8) else "utf-8"
        for name, value in settings.items():
            set_key(path, name, value, "auto", encoding=encoding)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}.") from None
    return path
