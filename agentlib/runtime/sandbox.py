"""Runs a model's program in Monty, a Python interpreter that has no files, network or settings.

Monty works in a process of its own. When the program calls a function that we lent it, Monty
suspends the program and hands us the arguments. Nothing else leaves it but what it prints.

The clock is frozen and `random` is seeded, so a program that is given the same results makes the
same calls. That is how a paused program is resumed: it runs again from its first line.
"""

import json
import operator
from collections.abc import Callable, Collection
from contextlib import ExitStack
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from agentlib.errors import ToolError, UsageError

SECONDS = 5  # Of the program's own work. Time spent in a tool does not count.
MEGABYTES = 100
MAX_CALLS = 1000
MAX_PRINTED = 100_000  # Characters.
MAX_ARGUMENTS = 200_000  # Characters of JSON, in one call.
TOO_LONG = "The program was stopped after printing {:,} characters."

# Is given a function's name, arguments and keywords. A ToolError is raised inside the program.
Caller = Callable[[str, list[Any], dict[str, Any]], Any]


class Outcome(NamedTuple):
    printed: str
    problem: str = ""  # Why the program did not reach its end.


class Halt(Exception):
    """Ends a program from outside, where no `except` of its own can hear."""


def load_monty() -> Any:
    try:
        import pydantic_monty
    except ImportError as error:
        if "DLL load failed" in str(error):
            raise UsageError(
                "The code style's sandbox is installed, but Windows lacks a library that it needs. "
                "Install the Microsoft Visual C++ Redistributable from "
                "https://aka.ms/vs/17/release/vc_redist.x64.exe, and try again."
            ) from None
        raise UsageError(
            "The code style runs programs in a sandbox, which is not installed. Run start.py "
            "again, or install it with: python -m pip install pydantic-monty"
        ) from None
    return pydantic_monty


def run_program(
    code: str,
    names: Collection[str],
    call: Caller,
    today: str,
    wait: Callable[..., Any] = operator.call,
) -> Outcome:
    """Run a program that may call the functions in `names`. As in a notebook, the value of its
    last line counts as printed. `wait` calls whatever may take a while."""
    monty, printer = load_monty(), _Printer()
    functions = {name: _placeholder(name) for name in names}
    with ExitStack() as stack:
        session = _open_session(monty, stack, today)
        calls = 0
        try:
            state = wait(
                partial(session.feed_start, code, inputs=functions, print_callback=printer)
            )
            while not isinstance(state, monty.MontyComplete):
                printer.check()
                if getattr(state, "function_name", None) not in names or state.is_os_function:
                    state = wait(state.resume_auto)  # A file or an unknown name: Monty refuses.
                    continue
                calls += 1
                if calls > MAX_CALLS:
                    raise Halt(f"The program was stopped after {MAX_CALLS:,} calls.")
                state = wait(state.resume, _answer(state, call))
            if state.output is not None:  # It may be vast, so Monty does the printing.
                inputs = {"_": state.output}
                wait(partial(session.feed_run, "print(_)", inputs=inputs, print_callback=printer))
            printer.check()
        except Halt as halt:
            return Outcome(printer.text, str(halt))
        except monty.MontyError as error:
            return Outcome(printer.text, _explain(error, printer))
    return Outcome(printer.text)


def _open_session(monty: Any, stack: ExitStack, today: str) -> Any:
    limits = {
        "max_feed_duration_secs": SECONDS,
        "max_memory": MEGABYTES * 1_000_000,
        "max_suspensions": 2 * MAX_CALLS,  # Refusals count too.
    }
    policy = {
        "datetime": datetime.fromisoformat(today),
        "random_start": {"seed": 0},
        "sleep": "zero",
    }
    try:
        pool = stack.enter_context(monty.Monty(max_processes=1))
        return stack.enter_context(pool.checkout(limits=limits, os_policy=policy))
    except (OSError, RuntimeError, monty.MontyError) as error:
        raise UsageError(f"The sandbox, pydantic-monty, could not start: {error}") from None


def _placeholder(name: str) -> Callable[[], None]:
    """Monty takes only the name of a function that it is lent. This one is never called."""

    def function() -> None: ...

    function.__name__ = name
    return function


def _answer(suspended: Any, call: Caller) -> dict[str, Any]:
    try:
        args, keywords = _as_json([suspended.args, suspended.kwargs])
        return {"return_value": call(suspended.function_name, args, keywords)}
    except ToolError as error:
        return {"exc_type": "RuntimeError", "message": str(error)}


def _as_json(value: Any) -> Any:
    """The value in JSON's types, so that a call is the same after it is saved and loaded."""
    pieces, size = [], 0
    try:
        for piece in json.JSONEncoder(default=_plain, allow_nan=False).iterencode(value):
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_ARGUMENTS:
                raise ToolError(f"A call's arguments can have up to {MAX_ARGUMENTS:,} characters.")
        return json.loads("".join(pieces))
    except (TypeError, ValueError, RecursionError):
        raise ToolError("Pass only text, finite numbers, dates, lists and dicts.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, date | Decimal):
        return value.isoformat() if isinstance(value, date) else str(value)
    raise TypeError


class _Printer:
    def __init__(self) -> None:
        self.text, self.full = "", False

    def __call__(self, stream: str, text: str) -> None:
        room = MAX_PRINTED - len(self.text)
        self.text += text[:room]
        if len(text) > room:
            self.full = True
            raise OverflowError  # Raised inside the program.

    def check(self) -> None:
        """A program can catch that error, but it then makes no more calls."""
        if self.full:
            raise Halt(TOO_LONG.format(MAX_PRINTED))


def _explain(error: Any, printer: _Printer) -> str:
    """What went wrong. Monty's words for a limit hold figures that differ each time."""
    message = error.display("type-msg") if hasattr(error, "traceback") else ""
    if printer.full:
        return TOO_LONG.format(MAX_PRINTED)
    if message.startswith("TimeoutError: feed") or getattr(error, "timed_out", False):
        return f"The program was stopped after {SECONDS:g} seconds."
    if message.startswith("MemoryError"):
        return f"The program was stopped, as it needed more than {MEGABYTES} MB of memory."
    if not message:
        return f"The sandbox could not go on with the program: {error}"
    frames = error.traceback()
    if not frames or not frames[-1].source_line:
        return f"{message:.2000}"
    return f"Line {frames[-1].line}: {frames[-1].source_line.strip():.200}\n{message:.2000}"
