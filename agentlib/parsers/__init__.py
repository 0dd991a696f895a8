"""From a model's text to an action or an answer. Nothing here calls a model or runs a tool."""

from agentlib.parsers.native import asks_for_tool, read_call
from agentlib.parsers.react import parse_react
from agentlib.parsers.turns import Action, Final

__all__ = ["Action", "Final", "asks_for_tool", "parse_react", "read_call"]
