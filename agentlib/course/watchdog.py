"""Run a learner's code so that it cannot loop for ever or spend money.

Python reports each line to a trace function, which may raise. That needs no signal, thread or
process, so it works alike on every system, and nothing is left running afterwards.
"""

import functools
import os
import sys
import sysconfig
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

from agentlib.course.exercise import CASES

MAX_LINES = 200_000  # Counted, not timed, so that a slow laptop gets the same verdict.
MAX_SECONDS = 10.0  # For a loop that spends its time waiting.

_LIBRARIES = (
    "<frozen",
    f"{Path(__file__).parents[1]}{os.sep}",
    str(CASES),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)


class Stopped(BaseException):
    """The code was stopped. Not an Exception, so that `except Exception` lets it by."""


def is_learners(filename: str) -> bool:
    return not filename.startswith(_LIBRARIES)


class Watchdog:
    """`Watchdog().run(action)` calls `action`, and raises `Stopped` if it had to be stopped."""

    def __init__(self) -> None:
        self.lines = 0
        self.last_opcode = -1
        self.deadline = time.monotonic() + MAX_SECONDS
        self.why = ""
        self.watching = False

    def run(self, action: Callable[[], object]) -> None:
        before, before_threads = sys.gettrace(), threading.gettrace()
        self.watching = True
        threading.settrace(self._on_call)  # A tool may run in a thread of its own.
        sys.settrace(self._on_call)
        try:
            # Stopping code inside an `except` leaves that error "being handled" for ever. A
            # generator has its own record of it, which goes when the generator does.
            next(action() for _ in [None])
        finally:
            self.watching = False
            sys.settrace(before)
            threading.settrace(before_threads)
            if self.why:
                raise Stopped(self.why)

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if not (self.watching or self.why):
            return None
        if is_learners(frame.f_code.co_filename):
            return self._tracer(frame)
        if frame.f_code.co_name in ("complete", "stream"):
            model = frame.f_locals.get("self")
            if getattr(model, "live", False) or getattr(model, "human", False):
                self.why = (
                    "Your code tried to ask a live model, which a check never does. "
                    "Use what is passed to your function, not the notebook's own `model`."
                )
                # Raised from the frame's first line, where the tracer can put itself back.
                return self._tracer(frame)
        return None

    def _on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        jumped_to_itself = event == "opcode" and frame.f_lasti == self.last_opcode
        self.last_opcode = frame.f_lasti if event == "opcode" else -1
        if event == "line" or jumped_to_itself:
            self.lines += 1
            if self.watching and (self.lines > MAX_LINES or time.monotonic() > self.deadline):
                self.why = self.why or (
                    "Your code was still running long after it should have finished, so it was "
                    "stopped. Look for a loop with no way out."
                )
            if self.why:
                raise Stopped(self.why)
        return None  # Keeps the frame's tracer as it is.

    def _tracer(self, frame: FrameType) -> "_Tracer":
        # Python 3.11 reports no line for a jump to itself, as in a one-line `while True: pass`.
        frame.f_trace_opcodes = sys.version_info < (3, 12)
        tracer = _Tracer(self._on_line)
        tracer.when_dropped = lambda: self._put_back(frame)
        return tracer

    def _put_back(self, frame: FrameType) -> None:
        if self.why and self.watching and sys.gettrace() is None:
            sys.settrace(self._on_call)
            frame.f_trace = self._tracer(frame)


class _Tracer(functools.partial[Any]):
    """Python drops a trace function that raises, so a bare `except:` would escape it."""

    when_dropped: Callable[[], None]

    def __del__(self) -> None:
        self.when_dropped()
