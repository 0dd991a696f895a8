"""The two ways to a server: a program's stdin and stdout, or HTTP."""

import json
import os
import re
import shlex
import sys
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO, Any, TextIO, cast
from urllib.parse import urlsplit

from agentlib.errors import UsageError
from agentlib.plumbing.secrets import add_secret
from agentlib.plumbing.text import printable, safe

Word = str | os.PathLike[str]
Command = str | Sequence[Word]
LOG_CHARACTERS = 2000
LOG_BYTES = 200_000  # Far more than is shown, so that keys are removed before the log is cut.
WATCHDOG = Path(__file__).with_name("watchdog.py")
# Behind a proxy or a firewall, nothing can be downloaded without these.
NETWORK_VARIABLE = re.compile(
    r"(?i)(https?|all|no)_proxy|ssl_cert_(file|dir)|(requests|curl)_ca_bundle|node_extra_ca_certs"
    r"|node_use_(system_ca|env_proxy)|uv_(native_tls|system_certs)"
    r"|npm_config_(cafile|proxy|https_proxy|noproxy)"
)
DOWNLOADERS = {"npx", "npm", "pnpm", "bunx", "uvx", "uv", "pipx"}


class Stdio:
    """A program that we start. The SDK gives it a few variables such as PATH, and no others."""

    reconnects = False

    def __init__(self, words: list[str], env: Mapping[str, str], cwd: Word | None) -> None:
        if cwd is not None and not Path(cwd).is_dir():
            raise UsageError(f"cwd must be a folder, and there is none at {cwd}.")
        self.words, self.cwd = words, Path(cwd) if cwd else None
        self.env = _network_variables(words) | dict(env)
        # The `python` on the PATH may be another one, which lacks our packages.
        self.program = sys.executable if words[0] == "python" else words[0]
        if self.program == sys.executable and "PYTHONPATH" in os.environ:
            self.env.setdefault("PYTHONPATH", os.environ["PYTHONPATH"])
        self._stderr: IO[bytes] | None = None
        self._log = b""

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        from mcp import StdioServerParameters, stdio_client

        words = [self.program, *self.words[1:]]
        if sys.platform != "win32":
            words = [sys.executable, "-I", "-S", str(WATCHDOG), str(os.getpid()), *words]
        program = StdioServerParameters(
            command=words[0], args=words[1:], env=self.env, cwd=self.cwd
        )
        with tempfile.TemporaryFile() as self._stderr:  # A notebook's own stderr is no real file.
            try:
                async with stdio_client(program, cast(TextIO, self._stderr)) as streams:
                    yield streams
            finally:
                self.log()

    def log(self) -> str:
        if self._stderr and not self._stderr.closed:
            self._stderr.seek(max(0, self._stderr.seek(0, os.SEEK_END) - LOG_BYTES))
            self._log = self._stderr.read()
        return printable(safe(self._log.decode(errors="replace")).strip()[-LOG_CHARACTERS:])

    def clue(self) -> str:
        advice = (
            'To run a Python file, put "python" first. ' if self.program.endswith(".py") else ""
        )
        log = self.log()
        return f"{advice}Its last words were:\n\n{log}" if log else advice

    def __str__(self) -> str:
        return f"`{safe(' '.join(self.words)):.200}`"


class Http:
    """A server that is already running, spoken to by Streamable HTTP."""

    reconnects = True

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise UsageError("That is not a web address. One looks like http://localhost:8000/mcp.")
        self.url, self.headers, self.status = url, dict(headers), 0
        self.host = parts.netloc.rpartition("@")[2]  # The rest of a URL can hold a secret.
        self.local = parts.hostname in ("localhost", "127.0.0.1", "::1")
        if (headers or parts.password) and parts.scheme == "http" and not self.local:
            raise UsageError(f"A key would travel to {self.host} unencrypted. Use https://.")
        if not all(re.fullmatch(r"[!-~]+( +[!-~]+)*", value) for value in headers.values()):
            raise UsageError("A header is empty, or has a stray space or character. Copy it again.")

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        import httpx2
        from mcp.client.streamable_http import streamable_http_client

        async def check_status(response: httpx2.Response) -> None:
            """The SDK makes all statuses one error, but keeps the cause of a request that fails."""
            self.status = status = response.status_code
            if status > 400 and status != 404 and _is_tool_call(response.request):
                failure = httpx2.RequestError(f"HTTP {status}")
                vars(failure)["response"] = response
                raise failure

        http = httpx2.AsyncClient(
            headers=self.headers,
            timeout=None,  # The connection keeps the time.
            trust_env=not self.local,  # A proxy cannot reach this computer's own servers.
            event_hooks={"response": [check_status]},
        )
        transport = streamable_http_client(
            self.url, http_client=http, max_sse_event_size=None, keep_open_on_network_error=True
        )
        async with http, transport as streams:
            yield streams

    def log(self) -> str:
        return ""

    def clue(self) -> str:
        if self.status in (401, 403):
            return f"It wants a key, or another one (HTTP {self.status})."
        if self.status == 429:
            return "It has had too many requests (HTTP 429). Try again later."
        if self.status >= 500:
            return f"It is out of order (HTTP {self.status}). Try again later."
        if self.status >= 400:
            return f"Check the address, which often ends in /mcp (HTTP {self.status})."
        return ""

    def __str__(self) -> str:
        return f"at {self.host}"


Transport = Stdio | Http


def choose_transport(
    server: Command,
    env: Mapping[str, str] | None,
    cwd: Word | None,
    headers: Mapping[str, str] | None,
) -> Transport:
    for name, given in ("env", env or {}), ("headers", headers or {}):
        if not (isinstance(given, Mapping) and _all_text([*given, *given.values()])):
            raise UsageError(f"{name} must be a dict whose names and values are all text.")
        for key, value in given.items():
            add_secret(key, value)
    if is_url(server):
        if env or cwd:
            raise UsageError("env and cwd are for a command. To send a key to a URL, use headers.")
        return Http(str(server).strip(), headers or {})
    if headers:
        raise UsageError("headers are for a URL. To give a key to a command, use env.")
    words = _split(server) if isinstance(server, str) else server
    if not (isinstance(words, Sequence) and words and _all_text(words, os.PathLike)):
        raise UsageError('An MCP server is a command, such as ["python", "server.py"], or a URL.')
    return Stdio([os.fspath(word) for word in words], env or {}, cwd)


def is_url(server: Command) -> bool:
    return isinstance(server, str) and bool(re.match(r"\s*\w+://", server))


def _network_variables(words: list[str]) -> dict[str, str]:
    """A proxy's address can hold a password. That goes only to a command that must download."""
    downloads = any(Path(word).stem.lower() in DOWNLOADERS for word in words[:3])  # cmd /c npx
    return {
        name: value
        for name, value in os.environ.items()
        if NETWORK_VARIABLE.fullmatch(name) and (downloads or "@" not in value)
    }


def _is_tool_call(request: Any) -> bool:
    message = json.loads(request.read()) if request.method == "POST" else {}
    return message.get("method") == "tools/call"


def _split(command: str) -> list[str]:
    """A command's words. Quotes group them, and a backslash is kept, as Windows needs."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError:
        raise UsageError("The server's command has a quotation mark that is not closed.") from None


def _all_text(values: Sequence[Any], also: type = str) -> bool:
    return all(isinstance(value, (str, also)) for value in values)
