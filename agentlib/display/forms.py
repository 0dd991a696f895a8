"""The forms in which you write a model's reply, or change an observation."""

import re
from collections.abc import Callable
from typing import Any

import ipywidgets as w

from agentlib.display.controls import classed, row, show
from agentlib.display.html import brief
from agentlib.errors import ParseError, UsageError
from agentlib.events import Asked, Observed
from agentlib.messages import Call, Reply
from agentlib.parsers import read_call
from agentlib.parsers.values import closing
from agentlib.styles import Code, ReAct, Style
from agentlib.styles.code import python_name
from agentlib.tools import Tool

LONGEST = 200_000  # Characters. A browser's text box crawls beyond this.
BLANKS = {"integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


def text_box(label: str, text: str = "", rows: int = 4) -> Any:
    if len(text) > LONGEST:
        raise UsageError(f"{len(text):,} characters are too many to edit here. Use agent.resume.")
    rows = max(rows, min(text.count("\n") + 2, 14))
    # Sent once, on leaving the box. Keystrokes queue on a busy kernel, and a click overtakes them.
    box = w.Textarea(text, description=label, rows=rows, continuous_update=False)
    return classed(box, "al-wide")


def write_calls(calls: tuple[Call, ...]) -> str:
    return "\n".join(map(str, calls))


def read_calls(text: str, schemas: dict[str, Any]) -> tuple[Call, ...]:
    """Calls written as the stepper shows them. A made-up tool is let through, as a model's is."""
    calls = []
    while text := text.strip():
        named = re.match(r"([\w.-]+) *(?=[({])", text)
        if not named or (end := closing(text[named.end() :])) < 0:
            raise ParseError(
                f'Write a call as name(argument="value"). This is not one: {brief(text)}'
            )
        name, end = named[1], named.end() + end + 1
        parameters = schemas.get(name, {"type": "object", "properties": {}})
        calls.append(read_call(text[:end], [Tool.from_schema(name, name, parameters, print)]))
        text = text[end:]
    return tuple(calls)


class ReplyForm:
    """A reply's text and, where the request offers native tools, its calls."""

    def __init__(self, asked: Asked, style: Style | None, reply: Reply | None = None) -> None:
        self.reply, self.native = reply or Reply(), bool(asked.request.tools)
        # Only a style of ours has a format that we can outline.
        ours, self.code = isinstance(style, ReAct | Code), isinstance(style, Code)
        tools = [t.schema for t in style.tools.values()] if style and ours else asked.request.tools
        self.schemas = {tool["name"]: tool["parameters"] for tool in tools}
        self.text = text_box("The model's reply", self.reply.text, rows=2 if self.native else 4)
        label = 'Its tool calls, one a line, as name(argument="value")'
        self.calls = text_box(label, write_calls(self.reply.calls), rows=2)
        show(self.calls, self.reply.calls or (self.native and asked.request.may_call))
        outlines = [("choose an outline…", "")]
        if asked.purpose in ("act", "revise") and asked.request.may_call:
            outlines += [(f"a call to {name}", name) for name in self.schemas]
            outlines += [("the final answer", " ")] * ours
        self.outline = w.Dropdown(options=outlines, description="Start from")
        self.outline.observe(lambda change: self._fill(change.new), "value")
        show(self.outline, outlines[1:])
        self.widgets = [row(self.outline), self.text, self.calls]

    def _fill(self, name: str) -> None:
        if name in self.schemas:
            fields = self.schemas[name].get("properties", {})
            blanks = {key: BLANKS.get(str(field.get("type")), "") for key, field in fields.items()}
            if self.native:
                self.calls.value = str(Call(name, blanks))
            elif self.code:
                pairs = ", ".join(f"{key}={blank!r}" for key, blank in blanks.items())
                self.text.value = f"```python\nprint({python_name(name)}({pairs}))\n```"
            else:
                self.text.value = f"THOUGHT: I need {name}.\nACTION: {Call(name, blanks)}"
        elif name:
            self.text.value = "THOUGHT: I can answer now.\n" * (not self.code) + "FINAL ANSWER: "

    def change(self) -> dict[str, Any]:
        text, calls = self.text.value, self.reply.calls
        if self.calls.value != write_calls(calls):  # A model's own may be past reading.
            calls = read_calls(self.calls.value, self.schemas)
        elif not calls and self.calls.layout.display is None and self._is_call(text):
            text, calls = "", read_calls(text, self.schemas)  # It was typed in the first box.
        if not calls and not text.strip():
            raise UsageError("Write a reply first.")
        return {"reply": Reply(text, calls, "tool_calls" if calls else "end")}

    def _is_call(self, text: str) -> bool:
        return text.rstrip().endswith(")") and text.partition("(")[0].strip() in self.schemas


class ObservationForm:
    def __init__(self, seen: Observed) -> None:
        label = "What the program is given" if seen.in_code else "What the model is told"
        self.text = text_box(label, seen.text, rows=3)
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
