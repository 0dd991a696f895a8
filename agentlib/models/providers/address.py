"""Which server to ask, and which key that server may be given."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from agentlib.errors import ModelError, UsageError
from agentlib.plumbing.secrets import add_secret
from agentlib.plumbing.settings import in_environment, setting


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    key_from: str = ""  # The setting or option that gave the key.

    @property
    def server(self) -> str:
        """The host and port, which are safe to show: the rest of a URL can hold a secret."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def local(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")

    @property
    def self_hosted(self) -> bool:
        """Whether this looks like llama.cpp, vLLM or the like. Hosted services all use HTTPS."""
        return self.local or urlsplit(self.url).scheme == "http"


@dataclass(frozen=True)
class Service:
    """A service's usual address, and the settings that hold another address and the key."""

    url: str
    url_setting: str
    key_setting: str = ""

    def find(self, base_url: str | None, api_key: str | None) -> Address:
        """A key goes to the usual address, or to one that was given in the same place as it."""
        set_url = _checked(setting(self.url_setting), self.url_setting) if not base_url else ""
        url = _checked(base_url or "", "base_url") or set_url or self.url
        if not url:
            raise UsageError(
                f"This model needs its server's address. Set {self.url_setting} in .env, or pass "
                'base_url="http://localhost:8000/v1" to get_model.'
            )
        add_secret("base_url", url)  # For any password or key inside it.
        usual = url == self.url
        known = usual or url == setting(self.url_setting).rstrip("/")
        if api_key:
            key, origin, together = api_key.strip(), "api_key", bool(base_url)
        elif not (self.key_setting and known):
            return Address(url)
        else:
            key, origin = setting(self.key_setting), self.key_setting
            together = in_environment(self.key_setting) == in_environment(self.url_setting)
        add_secret(origin, key)  # It stays a secret even after its setting has been changed.

        if key and not (usual or together):
            raise ModelError(
                f"{self.url_setting} names the server {Address(url).server}, but {origin} comes "
                "from somewhere else and may not be meant for it, so nothing was sent. Give both "
                f"in one place (.env, the environment or get_model), or unset {self.url_setting}."
            )
        if usual and self.key_setting and not key:
            raise ModelError(
                f"There is no key for {Address(url).server}. Add the line {self.key_setting}=... "
                "to a file named .env beside the notebooks. To go on without a key, set "
                "AGENTLIB_MODEL=replay there."
            )
        if not all("!" <= letter <= "~" for letter in key):
            raise ModelError(
                f"{origin} holds a space or another character that no key has. Copy the key again."
            )
        return Address(url, key, origin if key else "")


def _checked(url: str, origin: str) -> str:
    url = url.strip().rstrip("/")
    if url and origin == "OLLAMA_HOST":
        url = _ollama_url(url)
    try:
        parts = urlsplit(url)
        if not url or (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0):
            return url
    except ValueError:
        pass
    raise UsageError(f"{origin} is not a web address. One looks like http://localhost:8000/v1.")


def _ollama_url(host: str) -> str:
    """Ollama's own setting may lack a scheme or a port, and 0.0.0.0 means this computer."""
    if "://" not in host:
        host = f"http://{host}" if ":" in host.rpartition("]")[2] else f"http://{host}:11434"
    return host.replace("//0.0.0.0", "//127.0.0.1").replace("//:", "//127.0.0.1:")
