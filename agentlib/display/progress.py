"""Turns a run's events into drawings of the run so far."""

import time
from collections.abc import Callable, Iterable

import ipywidgets as w

from agentlib.display.controls import classed, panel, show, stop_button
from agentlib.display.drawing import draw
from agentlib.events import AnswerChunk, Asked, Called, Draft, Event, Streamed, unwrapped
from agentlib.run import Run

REDRAW = 0.08  # Seconds between two drawings of a reply that is streaming in.


class Progress:
    """Gathers events, and draws the run so far whenever a wait begins or more text arrives."""

    def __init__(self, show: Callable[[Run, str], object], known: Iterable[Event] = ()) -> None:
        self.show, self.known = show, {id(unwrapped(event)) for event in known}
        self.events: list[Event] = []
        self.draft, self.drawn = "", 0.0

    def add(self, event: Streamed) -> None:
        if isinstance(event, Draft):
            self.draft = (self.draft + event.text)[-2000:]
            if not self._just_drawn():
                self._draw()
        elif not isinstance(event, AnswerChunk):
            self.events.append(event)
            self.draft = ""
            inner = unwrapped(event)
            # A program can make a thousand calls in a second.
            if isinstance(inner, Called) and inner.in_code and self._just_drawn():
                return
            if isinstance(inner, Asked | Called) and id(inner) not in self.known:
                self._draw()

    def _just_drawn(self) -> bool:
        return time.monotonic() - self.drawn <= REDRAW

    def _draw(self) -> None:
        self.show(Run(self.events), self.draft)
        self.drawn = time.monotonic()


class Card:
    """The steps of a run that is going, under a Stop button. Between runs it is hidden."""

    def __init__(self) -> None:
        self.steps = w.HTML()
        self.widget = classed(panel(stop_button(), self.steps), "al-running")
        self.clear()

    def clear(self) -> None:
        self.steps.value = ""
        show(self.widget, False)

    def draw(self, run: Run, draft: str) -> None:
        self.steps.value = draw("filling", run, draft)
        show(self.widget, True)
