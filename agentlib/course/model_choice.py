"""Try a choice of model, and save it in `.env`. `chooser.py` is the form for this."""

from dataclasses import dataclass, field
from pathlib import Path

from dotenv import find_dotenv, set_key

from agentlib.errors import FileError, UsageError
from agentlib.models import get_model
from agentlib.models.providers import DEFAULT_IDS, KINDS
from agentlib.plumbing.settings import in_environment, setting

GREETING = "Say hello in five words."


@dataclass(frozen=True)
class ModelChoice:
    kind: str
    model_id: str = ""
    address: str = ""  # Of a `compatible` server.
    key: str = field(default="", repr=False)  # With none, the one that is already set is used.

    @property
    def name(self) -> str:
        # Without the default id, so that the choice follows the course when that id is retired.
        usual = self.model_id in ("", DEFAULT_IDS.get(self.kind))
        return self.kind if usual else f"{self.kind}:{self.model_id}"

    def attempt(self) -> str:
        """Ask the model one short question, and return its reply."""
        if self.kind == "replay":
            return ""
        if self.key and self.key in f"{self.model_id} {self.address}":
            raise UsageError("The key belongs only in the box named Key.")
        options: dict[str, object] = {"max_tokens": 1000}
        if self.kind in KINDS:
            options |= {"api_key": self.key or None, "base_url": self.address or None}
            options["max_retries"] = 0
        return get_model(self.name, **options)(GREETING).text.strip()

    def lines(self) -> dict[str, str]:
        """The settings to save. The model comes last, so that it is never named without its key."""
        lines = {}
        if self.kind in KINDS:
            service = KINDS[self.kind].service
            before = setting(service.url_setting).rstrip("/")
            moved = self.address and self.address.rstrip("/") != before
            if self.key or moved:  # One server's key must never go to the next.
                lines[service.key_setting] = self.key
            if self.address:
                lines[service.url_setting] = self.address
        return {**lines, "AGENTLIB_MODEL": self.name}

    def save(self) -> Path:
        """Change these settings in `.env`, and leave its other lines as they are."""
        lines, path = self.lines(), dotenv_path()
        setting("AGENTLIB_MODEL")  # It explains a file that cannot be read.
        if fixed := [n for n in lines if in_environment(n) and setting(n) != lines[n]]:
            raise UsageError(
                f"Nothing was saved, because {fixed[0]} is set in the environment that started "
                "Jupyter, which outranks .env. Unset it there, and start Jupyter again."
            )
        try:
            path.touch(0o600)
            if self.key:
                path.chmod(0o600)
            marked = path.read_bytes().startswith(b"\xef\xbb\xbf")  # As Notepad once saved.
            for name, value in lines.items():
                set_key(path, name, value, "auto", encoding="utf-8-sig" if marked else "utf-8")
        except OSError as error:
            raise FileError(f"Cannot write {path}: {error.strerror}.") from None
        return path


def saved_id(kind: str) -> str:
    """The id of the model that is chosen now, if it is of this kind."""
    chosen, _, model_id = setting("AGENTLIB_MODEL").partition(":")
    return model_id if chosen == kind else ""


def saved_address() -> str:
    """The `compatible` server's address, unless it may hold a password or a key."""
    address = setting(KINDS["compatible"].service.url_setting)
    return "" if "@" in address or "?" in address else address


def dotenv_path() -> Path:
    """The `.env` in use, or else a new one in the course's folder, where commands find it too."""
    if found := find_dotenv(usecwd=True):
        return Path(found).resolve()
    example = find_dotenv(".env.example", usecwd=True)
    return (Path(example).parent if example else Path.cwd()) / ".env"
