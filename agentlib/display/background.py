"""Slow work behind a button. It runs in a thread, because a busy kernel would not hear Cancel."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import ipywidgets as w

from agentlib.display import kernel
from agentlib.display.controls import button, guarded, problem, row, show
from agentlib.display.html import brief
from agentlib.display.view import note
from agentlib.plumbing.cancelling import Cancelled, CancelToken, check_cancelled

T = TypeVar("T")
Progress = Callable[[str], None]

_running: set["Job"] = set()


class Job:
    """One piece of work at a time. `status` shows its progress, and `message` how it failed.

    Cancelling frees the screen at once. The thread ends at its next `check_cancelled()`, which
    comes before every request and every tool call, and its result is dropped. Interrupting the
    kernel cancels too, and so does running again, or deleting, the cell that made the job.
    """

    def __init__(
        self,
        message: Any,
        ended: Callable[[], object] = lambda: None,  # Called however the work ends.
        verb: str = "Cancel",
        cancelled: str = "Cancelled.",
    ) -> None:
        self.message, self.ended, self.cancelled = message, ended, cancelled
        self.cell = kernel.cell_id()
        self.token: CancelToken | None = None
        self.bar, self.doing = w.FloatProgress(max=1), w.Label()
        self.status = row(button(verb, self.cancel), self.bar, self.doing)
        show(self.status, False)

    @property
    def running(self) -> bool:
        return self.token is not None

    def start(
        self, work: Callable[[Progress], T], done: Callable[[T], object], wait: bool = False
    ) -> None:
        """Run `work`, in place of any that is running, and give `done` its result.

        With `wait`, and outside a notebook, the work runs in this thread.
        """
        if self.token:
            self.token.cancel()
        self.token = token = CancelToken()
        self.message.value = ""
        self._show("Working…")
        show(self.status, True)
        _running.add(self)
        _listen_to_kernel()

        def run() -> Callable[[], object]:
            """Do the work, and return what to do about it on the screen."""
            try:
                with token:
                    return partial(done, work(self.progress))
            except (Cancelled, KeyboardInterrupt):
                return self._say_cancelled
            except Exception as error:
                return partial(setattr, self.message, "value", problem(error).html())

        def finish(then: Callable[[], object]) -> None:
            if self.token is token:
                self._end(then)

        if wait or not (loop := kernel.event_loop()):
            finish(run())
        else:  # Only the kernel's thread may draw charts, so the work is finished there.
            thread = threading.Thread(
                target=lambda: loop.call_soon_threadsafe(finish, run()), daemon=True
            )
            thread.start()

    def progress(self, doing: str) -> None:
        """For the work to say what it is doing."""
        check_cancelled()
        self._show(f"{brief(doing, 60)}…")

    def downloaded(self, done: int, total: int) -> None:
        """For a download to say how many bytes it has."""
        check_cancelled()
        self._show(f"{done / 1e6:,.0f} of {total / 1e6:,.0f} MB", done / max(total, 1))

    def cancel(self) -> None:
        if self.token:
            self.token.cancel()
            self._end(self._say_cancelled)

    def _show(self, text: str, fraction: float | None = None) -> None:
        self.doing.value, self.bar.value = text, fraction or 0
        show(self.bar, fraction is not None)

    def _say_cancelled(self) -> None:
        self.message.value = note(self.cancelled).html()

    def _end(self, then: Callable[[], object]) -> None:
        self.token = None
        _running.discard(self)
        show(self.status, False)
        guarded(then, self.message)()
        self.ended()


def _listen_to_kernel() -> None:
    """An interrupt does not reach a thread, and nor does running its cell again."""
    if running := kernel.current():
        running.shell.events.register("pre_run_cell", _before_cell)
        running.shell.events.register("post_run_cell", _after_cell)
        # Between cells the kernel goes back to this handler. Its own ignores an interrupt.
        running.saved_sigint_handler = _interrupted


def _before_cell(_: Any) -> None:
    # Where an editor sends no ids, both are None: any cell might be the job's own.
    gone = [kernel.cell_id(), *kernel.message("metadata").get("deletedCells", ())]
    for job in list(_running):
        if job.cell in gone:
            job.cancel()


def _after_cell(result: Any) -> None:
    if result and isinstance(result.error_in_exec, KeyboardInterrupt):
        _cancel_all()


def _interrupted(*_: Any) -> None:
    if loop := kernel.event_loop():
        loop.call_soon_threadsafe(_cancel_all)


def _cancel_all() -> None:
    for job in list(_running):
        job.cancel()
