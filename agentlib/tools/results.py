"""A tool's result as text, with every value exact. Nothing is left out without saying so."""

from typing import Any

from agentlib.plumbing.literals import SCALARS, to_json
from agentlib.plumbing.text import safe


def as_text(result: Any) -> str:
    """Text as it is, and anything else as JSON."""
    if isinstance(result, dict | list):  # An MCP server's result has words as well as data.
        result = getattr(result, "text_for_model", result)
    return safe(to_json(as_plain(result)))


def as_plain(result: Any) -> Any:
    """The same value in JSON's types, except that Decimals and number keys are kept."""
    if type(result) in SCALARS:
        return result
    from agentlib.tools.objects import take_apart

    try:
        return take_apart(result)
    except RecursionError:  # It contains itself.
        return repr(result)
