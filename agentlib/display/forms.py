"""The forms in which you write a model's reply, or change an observation."""

import json
import re
from collections.abc import Callable
from typing import Any

import ipywidgets as w

from agentlib.agent import Agent
from agentlib.display.controls import classed, row, show
from agentlib.display.html import brief
from agentlib.errors import UsageError
from agentlib.events import Asked, Observed
from agentlib.messages import Call, Reply

LONGEST = 200_000  # Characters. A browser's text box crawls beyond this.
BLANKS = {"integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


def text_box(label: str, text: str = "", rows: int = 4) -> Any:
    if len(text) > LONGEST:
        raise UsageError(f"{len(text):,} characters are too many to edit here. Use agent.resume.")
    value = text.encode(errors="replace").decode()
    rows = max(rows, min(value.count("\n") + 2, 14))
    # Sent once, on leaving the box. Keystrokes queue on a busy kernel, and a click overtakes them.
    box = w.Textarea(value, description=label, rows=rows, continuous_update=False)
    return classed(box, "al-wide")


def write_calls(calls: tuple[Call, ...]) -> str:
    def arguments(call: Call) -> str:
        return (
            call.args if isinstance(call.args, str) else json.dumps(call.args, ensure_ascii=False)
        )

    return "\n".join(f"{call.name} {arguments(call)}" for call in calls)


def read_calls(text: str) -> tuple[Call, ...]:
    """Calls written as `name {"argument": 1}`, each starting on a line of its own."""
    calls = []
    for written in filter(None, re.split(r"\n\s*?(?=\w)", text.strip())):
        found = re.fullmatch(r"([\w.-]+)\s*(\{.*)?", written, re.S)
        if not found:
            raise UsageError(
                'Write a call as a name and then JSON, such as add {"a": 1, "b": 2}. '
                f"This is not one: {brief(written)}"
            )
        calls.append(Call.read(found[1], found[2] or ""))
    return tuple(calls)


class ReplyForm:
    """A reply's text and, where the request offers native tools, its calls."""

    def __init__(self, agent: Agent, asked: Asked, reply: Reply | None = None) -> None:
        self.agent, self.native = agent, bool(asked.request.tools)
        reply = reply or Reply()
        self.text = text_box("The model's reply", reply.text, rows=2 if self.native else 4)
        label = "Its tool calls, one a line: a name, then JSON"
        self.calls = text_box(label, write_calls(reply.calls), rows=2)
        show(self.calls, reply.calls or (self.native and asked.request.may_call))
        outlines = [("choose an outline…", "")]
        if asked.purpose == "act":
            outlines += [(f"a call to {name}", name) for name in agent.tools]
            outlines += [("the final answer", " ")] * (agent.style_name == "react")
        self.outline = w.Dropdown(options=outlines, description="Start from")
        self.outline.observe(lambda change: self._fill(change.new), "value")
        show(self.outline, outlines[1:])
        self.widgets = [row(self.outline), self.text, self.calls]

    def _fill(self, name: str) -> None:
        if name in self.agent.tools:
            parameters = self.agent.tools[name].parameters
            kinds = {key: spec.get("type") for key, spec in parameters["properties"].items()}
            call = Call(name, {key: BLANKS.get(str(kind), "") for key, kind in kinds.items()})
            if self.native:
                self.calls.value = write_calls((call,))
            else:
                self.text.value = f"THOUGHT: I need {name}.\nACTION: {call}"
        elif name:
            self.text.value = "THOUGHT: I can answer now.\nFINAL ANSWER: "

    def change(self) -> dict[str, Any]:
        calls = read_calls(self.calls.value)
        if not calls and not self.text.value.strip():
            raise UsageError("Write a reply first.")
        return {"reply": Reply(self.text.value, calls, "tool_calls" if calls else "end")}


class ObservationForm:
    def __init__(self, seen: Observed) -> None:
        self.text = text_box("What the model is told", seen.text, rows=3)
        self.widgets = [self.text]

    def change(self) -> dict[str, Any]:
        return {"observation": self.text.value}


def chooser(label: str, names: list[str], index: int, choose: Callable[[int], object]) -> list[Any]:
    """A dropdown, if there is more than one thing to choose from."""
    if len(names) < 2:
        return []
    options = [(brief(name, 60), place) for place, name in enumerate(names)]
    menu = w.Dropdown(options=options, index=index, description=label)
    menu.observe(lambda change: choose(change.new), "value")
    return [row(menu)]
