"""The events that a resumed run starts with: some of the old run's, and your change to them."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from agentlib.errors import UsageError
from agentlib.events import (
    Asked,
    Called,
    Decided,
    Delegated,
    Event,
    Observed,
    Replied,
    Started,
    Stopped,
    code_of,
    last_delegated,
    pending,
)
from agentlib.messages import Call, Source
from agentlib.models.scripted import as_reply
from agentlib.plumbing.text import safe
from agentlib.runtime.delegating import AgentTool
from agentlib.runtime.observing import observation, unpack
from agentlib.tools import Tool

UNKNOWN = (
    "This call was interrupted, so its outcome is unknown: it may or may not have taken effect. "
    "Do not repeat it. Say so in your answer."
)


@dataclass(frozen=True)
class Change:
    """What `Agent.resume` is asked to change. Its docstring explains each field."""

    reply: Any = None
    observation: Any = None
    approve: bool | None = None
    exchange: int = -1
    call: int | None = None
    reason: str = ""
    again: bool = False

    @property
    def count(self) -> int:
        """How many of reply, observation and approve were given."""
        return sum(each is not None for each in (self.reply, self.observation, self.approve))

    def __post_init__(self) -> None:
        if self.count > 1:
            raise UsageError("Give one of reply, observation and approve at a time.")
        if not isinstance(self.approve, bool | None):
            raise UsageError(f"approve must be True or False, not {self.approve!r}.")
        if self.reason and not (self.approve is False and isinstance(self.reason, str)):
            raise UsageError("reason is some text that goes with approve=False.")


def resumed_events(
    old: Sequence[Event], tools: dict[str, Tool], step: int | None, change: Change
) -> list[Event]:
    """Keep the old events until the end of `step`, and make the change, if there is one."""
    events = _up_to(old, step)
    if isinstance(events[-1], Delegated):  # It stopped inside a sub-agent.
        if step is None or change.approve is not None:
            return _inside_sub_agent(old, tools, change)
        events = _inside_sub_agent(old, tools, Change())

    if change.reply is not None:
        return _with_reply(events, change.reply, change.exchange)
    if change.observation is not None and _is_for_last_call(events, change.call):
        return [*events, _edited(_unknown_result(events), change.observation)]
    if change.approve is True:
        return _with_decision(events, True)

    # A call that was cut off may have taken effect, so it is too late to deny it.
    was_cut_off = _has_no_result(events) and interrupted_call(old, tools) is not None
    if was_cut_off:
        events.append(_unknown_result(events))
    if change.approve is False and not was_cut_off:
        return _with_decision(events, False, change.reason)
    if change.observation is not None:
        return _with_observation(events, change.observation, change.call)
    if isinstance(events[-1], Replied) and _reply_was_unusable(old[-1]):
        return events[:-1]  # Drop the reply, so that the model is asked again.
    return events


def steps_finished(events: Sequence[Event]) -> int:
    last = events[-1]
    if isinstance(last, Started):
        return 0
    if isinstance(last, Observed) and not last.in_code:  # With in_code, its program has not ended.
        return last.step
    return last.step - 1


def interrupted_call(events: Sequence[Event], tools: dict[str, Tool]) -> Call | None:
    """The call that was running when a run was cut off, if one was. It may have taken effect."""
    last = events[-2] if isinstance(events[-1], Stopped) else events[-1]
    if isinstance(last, Decided) and last.approved:
        return last.call
    if isinstance(last, Called) and last.call.name in tools and not pending(events):
        # With no Decided after it, a call that needs approval cannot have started.
        return None if tools[last.call.name].needs_approval else last.call
    if isinstance(last, Delegated):
        own, inner = last_delegated(events)
        return interrupted_call(inner, sub_agent(own, tools).tools)
    return None


def sub_agent(own: Sequence[Any], tools: dict[str, Tool]) -> Any:
    """The agent that the last of these events called."""
    name = own[-1].call.name
    tool = tools.get(name)
    if not isinstance(tool, AgentTool):
        raise UsageError(
            f"This run stopped inside the agent {name}. To resume it, give this "
            "agent that one as a tool, with as_tool."
        )
    return tool.agent


def _up_to(old: Sequence[Event], step: int | None) -> list[Event]:
    """The events until the end of a step, without the Stopped."""
    events: list[Event] = [event for event in old if not isinstance(event, Stopped)]
    if step is None:
        return events
    if not 1 <= step <= old[-1].step:
        raise UsageError(f"There is no step {step}: this run has {old[-1].step}, counted from 1.")
    return [event for event in events if event.step <= step]


def _inside_sub_agent(old: Sequence[Event], tools: dict[str, Tool], change: Change) -> list[Event]:
    """Make the change to whatever the sub-agent is waiting for."""
    own, inner = last_delegated(old)
    inner = resumed_events(inner, sub_agent(own, tools).tools, None, change)
    return own + [Delegated(own[-1].step, event) for event in inner]


def _with_reply(events: list[Event], reply: Any, exchange: int) -> list[Event]:
    step = events[-1].step
    at = _find(events, Asked, exchange, f"Step {step} has no such request to reply to.")
    yours = as_reply(reply, Source("you"))
    message = yours.message.made_safe()
    yours = replace(yours, text=message.content, calls=message.calls)
    return [*events[: at + 1], Replied(step, yours)]


def _with_decision(events: list[Event], approve: bool, reason: str = "") -> list[Event]:
    if isinstance(events[-1], Decided):  # The new decision takes its place.
        events = events[:-1]
    called = events[-1]
    if not isinstance(called, Called):
        raise UsageError("Nothing here is waiting for approval.")
    return [*events, Decided(called.step, called.call, approve, safe(reason.strip()))]


def _with_observation(events: list[Any], value: Any, index: int | None) -> list[Event]:
    last = events[-1]
    if index is None:  # The first result, or else a program's output, which comes last.
        index = -1 if isinstance(last, Observed) and code_of(last.call) else 0
    at = _find(events, Observed, index, f"Step {last.step} has no such observation to change.")
    edited = _edited(events[at], value)
    if edited.in_code:  # What the program did next may depend on it.
        return [*events[:at], edited]
    kept = [*events[:at], edited]
    for event in events[at + 1 :]:  # The step's other results stay.
        if isinstance(event, Asked):  # A later request would still hold the old result.
            break
        kept.append(event)
    return kept


def _has_no_result(events: Sequence[Event]) -> bool:
    """Whether the events end in the middle of a call."""
    return isinstance(events[-1], Called | Decided)


def _is_for_last_call(events: Sequence[Event], index: int | None) -> bool:
    """Whether `resume(call=index)` means a call that has no result yet."""
    results = [e for e in events if isinstance(e, Observed) and e.step == events[-1].step]
    return _has_no_result(events) and index in (None, len(results))


def _unknown_result(events: Sequence[Event]) -> Observed:
    called = next(event for event in reversed(events) if isinstance(event, Called))
    return Observed(
        called.step, called.call, UNKNOWN, error=True, unknown=True, in_code=called.in_code
    )


def _edited(old: Observed, value: Any) -> Observed:
    gave_program_data = old.in_code and old.data and not isinstance(unpack(old.data), str)
    failed_in_program = old.in_code and old.error and old.text != UNKNOWN
    if isinstance(value, str) and (gave_program_data or failed_in_program):
        with suppress(ValueError, RecursionError):  # A form gives "10" for 10.
            value = json.loads(value)
    return replace(observation(old.step, old.call, value, old.in_code), edited=True)


def _reply_was_unusable(end: Event) -> bool:
    return isinstance(end, Stopped) and end.reason in ("truncated", "refused")


def _find(events: Sequence[Event], kind: type, index: int, problem: str) -> int:
    """The place of one of the last step's events of a kind."""
    step = events[-1].step
    places = [i for i, e in enumerate(events) if isinstance(e, kind) and e.step == step]
    if not -len(places) <= index < len(places):
        raise UsageError(problem)
    return places[index]
