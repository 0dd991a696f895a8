"""Watching a run as it happens."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from agentlib.agent import Agent
from agentlib.display import kernel
from agentlib.display.outputs import display, show_unsaved
from agentlib.display.runs import RunView
from agentlib.display.view import Static, View
from agentlib.events import Draft, Streamed
from agentlib.run import Run

# A reply that is not live would appear all at once, so its first words are slowed.
PACE, SLOWED_WORDS = 0.025, 100
Watcher = Callable[[Streamed], None]


@dataclass
class Cell:
    """What has been shown while one cell runs, or one press of a button is dealt with."""

    message_id: str = ""
    card: Any = None  # Every run fills in the same card, so that forty leave no more than one.
    watching: bool = False  # A run is going. One inside it or beside it shows nothing.
    watched: str = ""  # The id of the run that `watch` showed last.


_cell = Cell()


@contextmanager
def watching(agent: Agent) -> Iterator[Watcher | None]:
    """Around every run in a notebook: a live one shows its steps, and so does an interrupt."""
    if threading.current_thread() is not threading.main_thread() or (cell := _now()).watching:
        yield None
        return
    in_cell = kernel.in_cell()  # A button has no place for output.
    show_steps = agent.model.live and (in_cell or cell.card)
    cell.watching = True
    try:
        with _filling() if show_steps else nullcontext() as add:
            yield add
    except (KeyboardInterrupt, asyncio.CancelledError) as interrupt:
        if in_cell and (run := agent.last_run):
            display(RunView(run))
            _shorten_traceback(interrupt)
        raise
    finally:
        cell.watching = False


@contextmanager
def filling_in(card: Any) -> Iterator[None]:
    """Within this block, live runs show their steps in this Card."""
    cell = _now()
    before, cell.card = cell.card, card
    try:
        yield
    finally:
        cell.card = before


@contextmanager
def _filling() -> Iterator[Watcher]:
    """Show a card that fills in with each event that it is given, and empty it at the end."""
    from agentlib.display.progress import Card, Progress

    cell = _now()
    if cell.card is None:
        cell.card = Card()
        show_unsaved(cell.card.widget)
    card = cell.card
    try:
        yield Progress(card.draw).add
    finally:
        card.clear()


@contextmanager
def _interruptible() -> Iterator[None]:
    """In a cell that awaits, a kernel puts off an interrupt until the tool or the wait is over."""
    task = asyncio.current_task()
    if task is None or threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> None:
        if asyncio.current_task() is task:
            raise KeyboardInterrupt
        task.get_loop().call_soon_threadsafe(task.cancel)

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except KeyboardInterrupt:  # Out of a task, it would end the kernel's event loop.
        raise asyncio.CancelledError from None
    finally:
        signal.signal(signal.SIGINT, before)


async def watch(agent: Agent, question: str) -> Run:
    """Run an agent, showing each step as it arrives, and then the stepper.

    If the kernel is interrupted or the model fails, the steps so far stay on the screen and in
    `agent.last_run`, and the cell ends there.
    """
    before, words = agent.last_run, 0
    try:
        with _interruptible(), _filling() as add:
            async for event in agent.run_stream(question):
                add(event)
                if isinstance(event, Draft) and not agent.model.live and words < SLOWED_WORDS:
                    words += 1
                    await asyncio.sleep(PACE)
    except asyncio.CancelledError as interrupt:
        _shorten_traceback(interrupt)
        raise
    finally:
        if (run := agent.last_run) and not (before and before.id == run.id):
            display(RunView(run))
    assert run is not None
    _now().watched = run.id
    return run


def debug(agent: Agent, question: str) -> View:
    """A run that waits before each step, until you press the button."""
    return RunView(agent.start(question), one_at_a_time=True)


def run_view(run: Run) -> View:
    """A run as a notebook shows it. `await watch(...)` on a last line is not shown twice."""
    return Static(Markup(), "") if _now().watched == run.id else RunView(run)


def _shorten_traceback(interrupt: BaseException) -> None:
    """The steps show where the run was, so IPython need not print pages of our code."""
    vars(interrupt)["_render_traceback_"] = lambda: ["Interrupted. The steps so far are above."]


def _now() -> Cell:
    global _cell
    if _cell.message_id != (message_id := kernel.message_id()):
        _cell = Cell(message_id)
    return _cell
