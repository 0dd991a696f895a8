"""Native calls are data, and need no parsing unless a server or a person wrote them as text."""

import re
from collections.abc import Collection, Iterable

from agentlib.errors import ParseError
from agentlib.messages import Call
from agentlib.parsers.react import parse_react
from agentlib.parsers.turns import Action
from agentlib.tools import Tool, by_name

# A call that is written as text has one of these in it, or else a tool's name.
SIGN_OF_A_CALL = re.compile(r"(?i)[<\[{`]|action|=functions")


def asks_for_tool(text: str, tools: Iterable[Tool]) -> bool:
    """Whether text that ought to be an answer is really a request for a tool."""
    known = by_name(tools)
    if not SIGN_OF_A_CALL.search(text) and not any(name in text for name in known):
        return False
    from agentlib.parsers.lenient.calls import holds_call

    return holds_call(text, known)


def read_call(text: str, tools: Iterable[Tool]) -> Call:
    """A call that a person wrote as the stepper shows it, such as `get_weather(place="Lisbon")`."""
    found = parse_react(f"ACTION: {text.strip()}", tools)
    if not isinstance(found, Action):
        raise ParseError('Write a call as name(argument="value").')
    return Call.read(found.tool, found.args)


def tool_name(written: str, names: Collection[str]) -> str:
    """A call's name without what a server left on it, as in `functions.add<|channel|>json`."""
    if written in names or not re.search(r"^functions\.|[<\[\s]", written):
        return written
    words = {word.removeprefix("functions.") for word in re.findall(r"[\w.-]+", written[:500])}
    matches = [word for word in words if word in names]
    return matches[0] if len(matches) == 1 else written
