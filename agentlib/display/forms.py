"""The form in which you write a model's reply."""

import json
import re
from typing import Any

import ipywidgets as w

from agentlib.display.controls import classed, row, show
from agentlib.display.html import brief
from agentlib.errors import ParseError, UsageError
from agentlib.events import Asked
from agentlib.messages import Call, Reply
from agentlib.parsers import read_call
from agentlib.parsers.lenient.values import closing
from agentlib.styles import Code, ReAct, Style
from agentlib.styles.code import python_name
from agentlib.tools import Tool
from agentlib.tools.schemas import Schema, alternatives

LONGEST = 200_000  # Characters. A browser's text box crawls beyond this.
BLANKS = {"integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}
DEEPEST = 4  # Levels of an outline. A type may contain itself.
ANSWER = " "  # In the menu of outlines. No tool has this name.
ANSWER_HEADING = "THOUGHT: I can answer now.\nFINAL ANSWER: "
NOT_ANSWERS = ("reason", "arguments", "summary")  # Purposes of a request.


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
        output = style.output if style else None
        self.answer_schema = asked.request.schema or (output.schema if output else None)
        self.heading = ""  # What comes before the answer. An enforced schema allows none.
        if ours and not asked.request.schema:
            self.heading = "FINAL ANSWER: " if self.code else ANSWER_HEADING

        outlines = [("choose an outline…", "")]
        if asked.purpose in ("act", "revise") and asked.request.may_call:
            outlines += [(f"a call to {name}", name) for name in self.schemas]
        if asked.purpose not in NOT_ANSWERS and (ours or self.answer_schema):
            outlines.append(("the final answer", ANSWER))
        self.outline = w.Dropdown(options=outlines, description="Start from")
        self.outline.observe(lambda change: self._fill(change.new), "value")
        show(self.outline, outlines[1:])
        if asked.request.schema and not reply:
            self._fill(ANSWER)
        self.widgets = [row(self.outline), self.text, self.calls]

    def _fill(self, name: str) -> None:
        if name == ANSWER:
            schema = self.answer_schema
            answer = json.dumps(blank(schema, schema), ensure_ascii=False) if schema else ""
            self.text.value, self.calls.value = self.heading + answer, ""
        elif name:
            schema = self.schemas[name]
            fields = schema.get("properties", {})
            blanks = {key: blank(field, schema) for key, field in fields.items()}
            if self.native:
                self.calls.value = str(Call(name, blanks))
            elif self.code:
                pairs = ", ".join(f"{key}={value!r}" for key, value in blanks.items())
                self.text.value = f"```python\nprint({python_name(name)}({pairs}))\n```"
            else:
                self.text.value = f"THOUGHT: I need {name}.\nACTION: {Call(name, blanks)}"

    def read(self) -> Reply:
        text, calls = self.text.value, self.reply.calls
        if self.calls.value != write_calls(calls):  # A model's own may be past reading.
            calls = read_calls(self.calls.value, self.schemas)
        elif not calls and self.calls.layout.display is None and self._is_call(text):
            text, calls = "", read_calls(text, self.schemas)  # It was typed in the first box.
        if not calls and not text.strip():
            raise UsageError("Write a reply first.")
        return Reply(text, calls, "tool_calls" if calls else "end")

    def _is_call(self, text: str) -> bool:
        return text.rstrip().endswith(")") and text.partition("(")[0].strip() in self.schemas


def blank(schema: Any, root: Schema, depth: int = 0) -> Any:
    """An empty value of a schema's type, to fill in. Where there are choices, it lists them."""
    schema = next(iter(alternatives(schema, root)), {})
    if "enum" in schema:
        return " or ".join(map(str, schema["enum"]))
    if depth < DEEPEST and (fields := schema.get("properties")):
        return {name: blank(field, root, depth + 1) for name, field in fields.items()}
    if depth < DEEPEST and "items" in schema:
        return [blank(schema["items"], root, depth + 1)]
    return BLANKS.get(str(schema.get("type")), "")
