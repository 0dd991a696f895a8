"""Calling a tool that is async, or that has a time limit."""

import contextvars
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from agentlib.errors import OutcomeUnknown

BLOCKED_LOOP = 60  # Seconds for an async tool that may be waiting on the loop that `run` blocks.


class ToolTimeout(OutcomeUnknown):
    """A tool overran its time, so nobody knows whether it took effect."""

    def __init__(self, seconds: float, advice: str = "") -> None:
        super().__init__(
            f"The tool gave no result within {seconds:g} seconds, and may still be running. Its "
            f"outcome is unknown, so do not repeat the call. {advice}".strip()
        )


def call_within(seconds: float | None, fn: Callable[[], Any], advice: str = "") -> Any:
    """Call a function in this thread or, given a time limit, in another.

    Python cannot kill a thread, so a function that overruns is abandoned, not stopped.
    """
    if seconds is None:
        return fn()
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            outcome.set_result(fn())
        except BaseException as error:
            outcome.set_exception(error)

    worker = threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True)
    worker.start()
    began = time.monotonic()
    while worker.is_alive():
        if time.monotonic() - began > seconds:
            raise ToolTimeout(seconds, advice)
        worker.join(0.05)  # Short waits, because Windows cannot interrupt a long one.
    return outcome.result()


async def await_within(seconds: float | None, result: Awaitable[Any]) -> Any:
    """Await a result on this event loop, and cancel it if it overruns."""
    import asyncio  # Not at the top, because it is slow to load.

    try:
        async with asyncio.timeout(seconds) as limit:
            return await result
    except TimeoutError:
        if seconds is not None and limit.expired():
            raise ToolTimeout(seconds) from None
        raise


def block_on(seconds: float | None, result: Awaitable[Any]) -> Any:
    """Wait for an async tool from code that is not async."""
    import asyncio

    def finish() -> Any:
        return asyncio.run(await_within(None, result))

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # As in a notebook. That loop is blocked until we return, so the tool needs another.
        advice = "If it needs the caller's event loop, the user must call `await agent.arun(...)`."
        return call_within(seconds or BLOCKED_LOOP, finish, advice)
    return call_within(seconds, finish)
