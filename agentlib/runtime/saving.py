"""Saved runs: the events as JSON, with each request holding only the messages that it added."""

import json
import typing
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from agentlib import events as ev
from agentlib.errors import FileError
from agentlib.messages import Message
from agentlib.plumbing.files import damaged, read_json, write_json
from agentlib.runtime.observing import pack

KIND, VERSION = "saved run", 3
FORMS: dict[str, TypeAdapter[Any]] = {
    kind.__name__: TypeAdapter(kind)
    for kind in typing.get_args(ev.Event)
    if kind is not ev.Delegated
}
UNSAVED: Any = {"value": True, "output": True, "request": {"until"}, "opening": {"until"}}
# Which events may follow which. Stopped may follow any other.
FOLLOWS = {
    "": {"Started"},
    "Started": {"Asked"},
    "Asked": {"Replied"},
    "Replied": {"Parsed"},
    "Parsed": {"Asked", "Called", "Observed", "Compacted"},
    "Compacted": {"Asked"},
    "Called": {"Decided", "Delegated", "Observed"},
    "Decided": {"Delegated", "Observed"},
    "Delegated": {"Observed"},
    "Observed": {"Asked", "Called", "Observed"},
}


def save(events: Sequence[ev.Event], path: Path) -> None:
    if path.exists():
        try:
            read_json(path, KIND, VERSION)
        except FileError:
            raise FileError(f"{path} holds something else. Choose another name.") from None
    write_json(path, KIND, VERSION, {"events": _rows(events)})


def load(path: Path) -> list[ev.Event]:
    body = read_json(path, KIND, VERSION)
    try:
        if body["version"] < 3:
            _upgrade(body["events"])
        return _events(body["events"])
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError):
        raise damaged(path, KIND) from None


def _rows(events: Sequence[Any]) -> list[dict[str, Any]]:
    rows = []
    for kind, group in groupby(events, key=lambda event: type(event).__name__):
        alike = list(group)
        if kind == "Delegated":  # A sub-agent's run is one row, which holds its rows.
            inner = _rows([each.event for each in alike])
            rows.append({"event": kind, "step": alike[0].step, "events": inner})
            continue
        for event in alike:
            row: dict[str, Any] = {"event": kind}
            if isinstance(event, ev.Asked):
                row["continues"] = len(event.request.messages) > event.new
                added = replace(event.request, messages=event.added, tools=())
                event = replace(event, request=added)
            rows.append(row | FORMS[kind].dump_python(event, exclude=UNSAVED))
    return rows


def _events(rows: list[dict[str, Any]]) -> list[ev.Event]:
    events: list[ev.Event] = []
    before = ""
    sent: tuple[Message, ...] = ()
    for row in rows:
        kind = row.pop("event")
        if kind not in FOLLOWS[before] and not (before and kind == "Stopped"):
            raise ValueError(f"{kind} cannot follow {before}.")
        before = kind
        if kind == "Delegated":
            events += [ev.Delegated(int(row["step"]), each) for each in _events(row["events"])]
            continue
        event = FORMS[kind].validate_python(row)
        if isinstance(event, ev.Started):
            tools = event.opening.tools
        if isinstance(event, ev.Asked):
            sent = (sent if row["continues"] else ()) + event.request.messages
            offered = () if event.purpose == "summary" else tools
            event = replace(event, request=replace(event.request, messages=sent, tools=offered))
        events.append(event)
    if not events:
        raise ValueError("There are no events.")
    return events


def _upgrade(rows: list[dict[str, Any]]) -> None:
    """Change the rows of version 1 or 2 into those of version 3."""
    before = ""
    for row in rows:
        kind = row["event"]
        if kind == "Delegated":
            _upgrade(row["events"])
        elif kind == "Asked":
            row["continues"] = row["purpose"] != "summary" and before != "Compacted"
        elif kind == "Parsed":
            row["message"] = row.pop("said")
        elif kind == "Observed" and row.get("in_code") and not row["error"]:
            row["data"] = pack(json.loads(row["text"]) if row["is_json"] else row["text"])
        before = kind
