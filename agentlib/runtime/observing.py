"""A tool's result as an event, and the list of the calls that ran."""

import json
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from agentlib.events import Event, Observed, is_tool_result, unwrapped
from agentlib.messages import Call
from agentlib.plumbing.secrets import marks_for
from agentlib.plumbing.text import safe
from agentlib.tools.results import as_plain, as_text

MOST_LISTED = 30


def observation(step: int, call: Call | None, value: Any, in_code: bool = False) -> Observed:
    """The model is sent text. A program needs the value too, since 42 is not "42"."""
    if not in_code:
        return Observed(step, call, as_text(value), value=value)
    plain = as_plain(value)
    return Observed(
        step,
        call,
        as_text(plain),
        value=value,
        in_code=True,
        data=pack(safe(plain)),
        secrets=marks_for(plain),
    )


def calls_that_ran(events: Iterable[Event]) -> str:
    """For a model that is about to try again: the calls that succeeded, sub-agents' included."""
    results = [each for each in map(unwrapped, events) if isinstance(each, Observed)]
    calls = [f"{each.call!s:.200}" for each in results if is_tool_result(each) and not each.error]
    if len(calls) > MOST_LISTED:
        calls[MOST_LISTED - 1 : -1] = [f"{len(calls) - MOST_LISTED} more"]
    if not calls:
        return ""
    return f"These calls did run. Do not repeat any that changes something: {', '.join(calls)}"


def pack(plain: Any) -> str:
    """A value as JSON, with tags on what JSON lacks: Decimals, and keys that are not text."""
    return json.dumps(_tagged(plain), ensure_ascii=False)


def unpack(data: str) -> Any:
    return json.loads(data, object_hook=_untagged)


def _tagged(value: Any) -> Any:
    if isinstance(value, Decimal):
        return {"decimal": str(value)}
    if isinstance(value, dict):
        return {"dict": [[key, _tagged(item)] for key, item in value.items()]}
    if isinstance(value, list):
        return [_tagged(item) for item in value]
    return value


def _untagged(tagged: dict[str, Any]) -> Any:
    return Decimal(tagged["decimal"]) if "decimal" in tagged else dict(tagged["dict"])
