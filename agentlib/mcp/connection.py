"""Keeps the SDK's async client open in anyio's portal, so that plain code can call it."""

import concurrent.futures
import importlib.util
import logging
import math
import threading
import weakref
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from agentlib.errors import AgentError, OutcomeUnknown, ToolError, UsageError
from agentlib.mcp.transports import Transport
from agentlib.plumbing.cancelling import check_cancelled
from agentlib.plumbing.text import printable, safe
from agentlib.tools.timeouts import ToolTimeout

if TYPE_CHECKING:
    from mcp import Client, types

T = TypeVar("T")
MOST_PAGES = 1000
QUIET = logging.NullHandler()
UNKNOWN = "The call's outcome is unknown, so do not repeat it."
NOT_CONNECTED = "The server is no longer connected, so the tool did not run."


class ServerError(AgentError):
    """An MCP server could not be started, reached or understood."""


def require_sdk() -> None:
    if not (importlib.util.find_spec("mcp") and importlib.util.find_spec("mcp_types")):
        raise UsageError(
            'This needs version 2 of the MCP SDK. Install it with: pip install "mcp>=2.4,<3" '
            "(in a notebook, write %pip, and then restart the kernel)."
        )


class Connection:
    """It closes when asked to, when nothing refers to it any more, or when Python exits."""

    def __init__(self) -> None:
        require_sdk()
        # Otherwise the SDK prints a traceback for each stray line that a server prints.
        logging.getLogger("mcp").addHandler(QUIET)
        self.is_open = False
        self._lock = threading.Lock()
        self._stack = ExitStack()
        weakref.finalize(self, _close_from_any_thread, self._stack)

    def open(self, transport: Transport, timeout: float, start_timeout: float) -> None:
        """Start a session in place of any earlier one, and read the server's list of tools."""
        from anyio.from_thread import start_blocking_portal

        self._stack.close()
        self.transport, self.timeout, self.start_timeout = transport, timeout, start_timeout
        self._client: Client | None = None
        try:
            self._portal = self._stack.enter_context(start_blocking_portal(name="agentlib-mcp"))
            self._stack.callback(self._portal.call, self._portal.stop, True)  # Cancel its tasks.
            ready: Future[tuple[Client, list[types.Tool]]] = Future()
            self._session = self._portal.start_task_soon(_session, transport, start_timeout, ready)
            client, self.listed = _wait(ready, self._session)
        except BaseException as error:
            self._stack.close()
            if not isinstance(error, Exception):
                raise
            raise ServerError(self._explain(error)) from None
        self.name = client.server_info.name if client.server_info else "unnamed"
        self._client, self.is_open = client, True

    def close(self) -> None:
        self.is_open = False
        self._stack.close()

    def call(self, name: str, arguments: dict[str, Any]) -> "types.CallToolResult":
        from mcp import ConnectionClosedError, MCPError, SessionNotFoundError

        client = self._connected_client()
        try:
            try:
                return self._send(client, name, arguments)
            except SessionNotFoundError:  # HTTP 404: the call did not run, so it can be sent again.
                return self._send(self._connected_client(expired=client), name, arguments)
        except TimeoutError:
            raise ToolTimeout(self.timeout) from None
        except (ConnectionClosedError, CancelledError) as error:
            if response := getattr(error.__cause__, "response", None):
                raise _http_error(response) from None
            if client is self._client and not self.transport.reconnects:
                self._client = None
            cause = "The server stopped, or the connection broke, before it answered."
            raise OutcomeUnknown(f"{cause} {UNKNOWN}") from None
        except MCPError as error:
            raise ToolError(f"The server answered with an error: {error}") from None
        except ValidationError:
            raise ToolError("The server's answer does not follow the protocol.") from None

    def _send(self, client: "Client", name: str, arguments: Any) -> "types.CallToolResult":
        import anyio

        async def call() -> "types.CallToolResult":
            with anyio.fail_after(self.timeout):
                return await client.call_tool(name, arguments)

        return _wait(self._portal.start_task_soon(call))

    def _connected_client(self, expired: "Client | None" = None) -> "Client":
        """The client, with a new session if a server on the web has ended the old one."""
        with self._lock:
            if not self.is_open:
                raise ToolError(NOT_CONNECTED)
            if self._client in (None, expired) or self._session.done():
                if not self.transport.reconnects:
                    raise ToolError(NOT_CONNECTED)
                try:
                    self.open(self.transport, self.timeout, self.start_timeout)
                except ServerError as error:
                    raise ToolError(f"The tool did not run. {error}") from None
            assert self._client
            return self._client

    def _explain(self, error: BaseException) -> str:
        from mcp import ConnectionClosedError

        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            why = f"It listed no tools within {self.start_timeout:g} seconds. "
            why += "If it is just slow to start, raise start_timeout."
        elif isinstance(error, ConnectionClosedError):
            why = "Nothing answered there." if error.__cause__ else "It stopped before it answered."
        elif isinstance(error, ValidationError):
            why = "Its answer does not follow the protocol."
        else:
            why = safe(getattr(error, "strerror", None) or str(error))[:300].rstrip(".") + "."
        message = (
            f"Cannot connect to the MCP server {self.transport}. {why} {self.transport.clue()}"
        )
        return printable(message.strip())


async def _session(transport: Transport, start_timeout: float, ready: Future[Any]) -> None:
    """Stay connected until cancelled. Being no method, it lets its Connection be collected."""
    import anyio
    from mcp import Client

    with anyio.fail_after(start_timeout) as limit:
        # A result that strays from its own schema is still worth reading.
        async with Client(transport.open(), validate_tool_results=False) as client:
            tools = await _list_tools(client)
            limit.deadline = math.inf
            ready.set_result((client, tools))
            await anyio.sleep_forever()


async def _list_tools(client: "Client") -> "list[types.Tool]":
    """Every page of the server's list."""
    tools: list[types.Tool] = []
    if client.server_capabilities.tools is None:
        raise ServerError("It offers no tools")
    cursor = None
    for _ in range(MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            return tools
    raise ServerError(f"Its list of tools goes on for more than {MOST_PAGES:,} pages")


def _wait(future: Future[T], task: Future[Any] | None = None) -> T:
    """The future's result, or else the error of the task that was to give it."""
    task = task or future
    try:
        while not (future.done() or task.done()):
            check_cancelled()
            concurrent.futures.wait([future], 0.05)  # Windows cannot interrupt a long wait.
    except BaseException:
        task.cancel()  # This tells the server to give up.
        raise
    if not future.done():
        task.result()
    return future.result()


def _http_error(response: Any) -> ToolError:
    status = response.status_code
    if status >= 500:  # A gateway may have passed the call on before it failed.
        return OutcomeUnknown(f"The server or its gateway failed (HTTP {status}). {UNKNOWN}")
    advice = ""
    if status in (401, 403):
        advice = "Its key is missing, expired or not allowed to do this. Tell the user."
    elif status == 429:
        seconds = response.headers.get("Retry-After", "")
        when = f"in {seconds:.9} seconds" if seconds.isdecimal() else "later"
        advice = f"It has had too many requests. It can be tried again {when}."
    return ToolError(
        f"The server refused the call (HTTP {status}), so it did not run. {advice}".strip()
    )


def _close_from_any_thread(stack: ExitStack) -> None:
    """Garbage can be collected in a portal's own thread, which cannot wait for itself to end."""
    if threading.current_thread().name == "agentlib-mcp":
        threading.Thread(target=stack.close).start()
    else:
        stack.close()
