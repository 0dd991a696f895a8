"""A choice of model: how to try it, and its settings. `chooser.py` is the form for this."""

from dataclasses import dataclass, field

from agentlib.errors import UsageError
from agentlib.models import get_model
from agentlib.models.providers import DEFAULT_IDS, KINDS
from agentlib.plumbing.settings import setting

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

    def settings(self) -> dict[str, str]:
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


def saved_id(kind: str) -> str:
    """The id of the model that is chosen now, if it is of this kind."""
    chosen, _, model_id = setting("AGENTLIB_MODEL").partition(":")
    return model_id if chosen == kind else ""


def saved_address() -> str:
    """The `compatible` server's address, unless it may hold a password or a key."""
    address = setting(KINDS["compatible"].service.url_setting)
    return "" if "@" in address or "?" in address else address
