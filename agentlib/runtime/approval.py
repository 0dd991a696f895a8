"""A person's yes or no to a call, and the calls that must not run a second time without one."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from agentlib.errors import AlreadyRan, ToolError
from agentlib.events import (
    Called,
    Decided,
    Delegated,
    Event,
    Observed,
    Started,
    last_delegated,
    unwrapped,
)
from agentlib.messages import Call
from agentlib.plumbing.settings import home
from agentlib.plumbing.text import safe

Approver = Callable[[Call], bool | str]  # True approves. Text denies, and gives the reason.
_used: set[Path] = set()


def decision(step: int, call: Call, answer: object) -> Decided:
    reason = safe(answer.strip()) if isinstance(answer, str) else ""
    return Decided(step, call, answer is True, reason)


def denial(decided: Decided) -> ToolError:
    text = f"The user denied this call, so {decided.call.name} did not run."
    if decided.reason:
        return ToolError(f"{text} Do not repeat it unchanged. The user says: {decided.reason}")
    return ToolError(f"{text} Do not retry.")


def was_denied(newest_first: Iterable[Event]) -> bool:
    """Whether the newest call was denied."""
    for event in newest_first:
        if isinstance(event, Called | Decided):
            return isinstance(event, Decided) and not event.approved
    return False


def unknown_calls(events: Sequence[Event]) -> list[Call]:
    """The calls, by this agent or a sub-agent, that may or may not have taken effect."""
    calls: list[Call] = []
    for event in map(unwrapped, events):
        if isinstance(event, Started):
            calls += event.unknown
        elif isinstance(event, Observed) and event.call and event.unknown:
            calls.append(event.call)
    return calls


def use_approval(events: Sequence[Event], again: bool = False, attempt: str = "") -> None:
    """Note that the last call has been approved, and refuse if it was approved before.

    A paused run never changes, so nothing in it shows that it was resumed. The note is an empty
    file, which any process that loads a copy of the run will find.
    """
    while isinstance(events[-1], Delegated):  # The call is a sub-agent's.
        _, events = last_delegated(events)
    assert isinstance(events[0], Started)
    calls = [event.call for event in events if isinstance(event, Called)]
    call = calls[-1]
    occurrence = sum(str(each) == str(call) for each in calls)
    which = json.dumps([events[0].origin, attempt, str(call), occurrence])
    name = hashlib.sha256(which.encode()).hexdigest()
    note = home() / "approvals" / name[:32]
    used = note in _used
    _used.add(note)
    try:
        note.parent.mkdir(parents=True, exist_ok=True)
        note.touch(exist_ok=False)
    except OSError:  # If the folder cannot be written, only this process remembers.
        used = used or note.exists()
    if used and not again:
        raise AlreadyRan(
            f"You have already approved {call} for this question, so it was not run again. "
            "To run it a second time, resume with approve=True and again=True."
        )
