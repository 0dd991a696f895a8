"""Reads a ReAct reply as an action or an answer."""

import re
from collections.abc import Iterable
from typing import Any

from agentlib.errors import ParseError
from agentlib.parsers.text import visible
from agentlib.parsers.turns import PROTOCOL, Action, Final
from agentlib.plumbing.literals import STRING, read_json
from agentlib.tools import Tool, by_name
from agentlib.tools.schemas import types_of

# A reply as the prompt asks for it. A capital before a colon may be a heading within the line.
LINE = r"(?:(?![A-Z]:).){1,2000}"
WELL_FORMED = re.compile(
    rf"(?:THOUGHT: (?P<thought>{LINE})\n+)?"
    rf"(?:ACTION: (?P<tool>\w+)\((?P<arguments>{LINE})?\)|FINAL ANSWER: (?P<answer>{LINE}))"
)
ARGUMENT = re.compile(rf"([A-Za-z_]\w*)=({STRING}|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|true|false)")


def parse_react(text: str, tools: Iterable[Any]) -> Action | Final:
    """Read the first action or answer in a reply, or raise a ParseError that says what to fix.

    Whatever follows it is cut: a model cannot know a result before the tool has run.
    """
    known, text = by_name(tools), visible(text)
    if reply := WELL_FORMED.fullmatch(text):
        thought = (reply["thought"] or "").strip()
        if reply["answer"]:
            return Final(reply["answer"].strip(), thought, text)
        if tool := known.get(reply["tool"]):
            args = _plain_arguments(reply["arguments"] or "", tool)
            if args is not None:
                return Action(tool.name, args, thought, text)

    from agentlib.parsers.lenient.replies import read_reply

    return read_reply(text, known)


def _plain_arguments(text: str, tool: Tool) -> dict[str, Any] | None:
    """Read `city="Lisbon", days=3`. Anything else gives None."""
    written = dict(ARGUMENT.findall(text))
    if text != ", ".join(f"{name}={value}" for name, value in written.items()):
        return None
    args = {name: read_json(value) for name, value in written.items()}
    for name, value in args.items():
        if not isinstance(value, str) and types_of(name, tool.parameters) == {"string"}:
            args[name] = written[name]  # Such as the version 3.10.
    return args


def turn_is_over(draft: str, tools: Iterable[Tool]) -> bool:
    """Whether a reply that is still arriving already holds all of it that will be used."""
    known = by_name(tools)
    try:
        found = parse_react(draft, known)
    except ParseError:
        from agentlib.parsers.lenient.replies import before_observation

        return before_observation(visible(draft))[1].startswith("OBSERVATION:")
    if isinstance(found, Final):
        return found.cut.startswith(PROTOCOL)
    if not found.args and known[found.tool].parameters["properties"]:  # They may be on their way.
        return found.cut.upper().startswith(PROTOCOL)
    last_line = found.text.rpartition("\n")[2]
    closed = f"{found.tool}(" in last_line and last_line.endswith(")")
    input_may_follow = "action input:".startswith(found.cut.lower())
    return closed or not input_may_follow
