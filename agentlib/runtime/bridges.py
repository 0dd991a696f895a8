"""The same loop as a generator, and for async code. You can skip this file.

The loop is an ordinary function, which can neither yield nor await. So it is run in a greenlet: a
function that can be suspended, in the same thread. When it has an event to yield or something to
await, it switches back to the generator that started it, which does that and switches in again.
SQLAlchemy runs its plain code under asyncio in the same way.
"""

import asyncio
import contextvars
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from concurrent.futures import Future
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

from agentlib.events import Listener, Observed, Streamed, unwrapped
from agentlib.plumbing.cancelling import CancelToken

T = TypeVar("T")


def as_generator(run: Callable[[Listener], object]) -> Generator[Any, None, None]:
    """Yield each event that `run` gives to its listener."""
    worker = greenlet(lambda: run(_switch_back))
    try:
        while True:
            event = _switch_to(worker)
            if worker.dead:
                return
            yield event
    finally:
        if not worker.dead:
            worker.parent = getcurrent()
            worker.throw()  # The caller has stopped early, so end the loop where it is.


async def as_async_generator(
    run: Callable[[Listener, "AsyncBridge"], object],
) -> AsyncGenerator[Streamed, None]:
    """The same, and await whatever `run` gives to its bridge."""
    waker = asyncio.create_task(_keep_awake())
    items = as_generator(lambda listener: run(listener, AsyncBridge()))
    try:
        for item in items:
            if isinstance(item, _Wait):
                await item.finish()
                continue
            yield item
            if isinstance(unwrapped(item), Observed):
                # A plain tool never awaits, so give a cancel its chance before the next one.
                await asyncio.sleep(0)
    finally:
        waker.cancel()
        items.close()


class AsyncBridge:
    """How the loop waits without blocking the caller's event loop."""

    def await_(self, awaitable: Awaitable[T]) -> T:
        wait = _Wait(awaitable)
        _switch_back(wait)
        result: T = wait.outcome.result()
        return result

    def in_thread(self, slow: Callable[..., T], *args: Any) -> T:
        return self.await_(_in_thread(slow, *args))


class _Wait:
    def __init__(self, awaitable: Awaitable[Any]) -> None:
        self.awaitable = awaitable
        self.outcome: Future[Any] = Future()

    async def finish(self) -> None:
        try:
            self.outcome.set_result(await self.awaitable)
        except Exception as error:
            self.outcome.set_exception(error)


async def _in_thread(slow: Callable[..., T], *args: Any) -> T:
    """Unlike `asyncio.to_thread`, this cancels the work with the task, and never delays an exit."""
    token = CancelToken()
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            with token:
                outcome.set_result(slow(*args))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    finally:
        token.cancel()


async def _keep_awake() -> None:
    """A notebook's kernel notices an interrupt only when its event loop wakes."""
    while True:
        await asyncio.sleep(0.1)


def _switch_to(worker: greenlet) -> Any:
    worker.parent = getcurrent()
    worker.gr_context = getcurrent().gr_context  # Tools see the caller's context variables.
    return worker.switch()


def _switch_back(item: object) -> None:
    caller = getcurrent().parent
    assert caller is not None
    caller.switch(item)
