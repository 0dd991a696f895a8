"""The loop's bookkeeping: whether a run is going in circles or has used up what it may."""

from dataclasses import replace
from typing import Literal

from agentlib.events import Event, Observed, Parsed, Replied, Started, Stopped, latest
from agentlib.messages import Call
from agentlib.tools import Tool

Limit = Literal["max_steps", "stuck", "budget"]
WHY = {
    "max_steps": "The agent reached its last step without an answer.",
    "stuck": "The agent kept repeating itself, even after it was told.",
    "budget": "Another request would have gone over the run's token budget.",
}


def observations(events: list[Event]) -> list[Observed]:
    """What has come of the newest reply so far."""
    seen: list[Observed] = []
    for event in reversed(events):
        if isinstance(event, Parsed):
            break
        if isinstance(event, Observed):
            seen.insert(0, event)
    return seen


def repeats(events: list[Event]) -> int:
    """How many of the newest steps in a row learnt nothing: old calls, with their old results.

    The same call with a new result is no repeat, so an agent can roll a die twice.
    """
    seen = [event for event in events if isinstance(event, Observed)]
    first: dict[object, int] = {}
    for each in seen:
        call = each.call or Call("")
        args = sorted(call.args.items()) if isinstance(call.args, dict) else call.args
        first.setdefault((call.name, repr(args), each.text), each.step)
    return seen[-1].step - max(first.values()) if seen else 0


def limit(events: list[Event]) -> Limit | None:
    """The reason why the next request must be the last, if there is one."""
    if repeats(events) >= 2:
        return "stuck"
    return "max_steps" if events[-1].step >= latest(events[:1], Started).max_steps else None


def over_budget(events: list[Event], budget: int | None) -> bool:
    """Whether one more request would overspend. It will be at least as long as the last."""
    costs = [event.reply.usage.total for event in events if isinstance(event, Replied)]
    return budget is not None and sum(costs) + costs[-1] > budget


def give_up(events: list[Event], reason: Limit, answer: str | None) -> Stopped:
    """Stop early, with the model's best answer or else a list of what the tools found."""
    if answer is not None:
        return Stopped(events[-1].step, reason, answer, f"{WHY[reason]} This is its best attempt.")
    results = (e for e in events if isinstance(e, Observed) and e.call and not e.error)
    found = list(dict.fromkeys(f"- {each.text:.200}" for each in results))[-5:]
    lines = ["I could not finish.", *(["The last results were:", *found] if found else [])]
    why = f"{WHY[reason]} The model gave no answer, so agentlib wrote this one."
    return Stopped(events[-1].step, reason, "\n".join(lines), why)


def with_ids(parsed: Parsed) -> Parsed:
    """Give each call an id of its own, by which its result will be matched to it."""
    ids = [call.id for call in parsed.calls]
    if all(ids) and len(set(ids)) == len(ids):
        return parsed
    calls = tuple(replace(c, id=f"call_{parsed.step}_{i}") for i, c in enumerate(parsed.calls, 1))
    said = replace(parsed.said, calls=calls, bound={}) if parsed.said.calls else parsed.said
    return replace(parsed, calls=calls, said=said)


def reasoning(tool: Tool | None, call: Call) -> str:
    """The reason that the model gave for a call, if its tool asks for one."""
    if tool and tool.asks_reason and isinstance(call.args, dict):
        return str(call.args.get("reasoning") or "")
    return ""
