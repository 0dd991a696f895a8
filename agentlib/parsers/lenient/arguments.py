"""Reads the arguments of a ReAct action: JSON, `name=value` pairs or bare values."""

import re
from typing import Any

from agentlib.errors import ParseError
from agentlib.messages import MAX_DEPTH
from agentlib.parsers.lenient.values import (
    PAIR,
    QUOTED,
    closing,
    find_blank_line,
    is_bracketed,
    read_value,
    split,
)
from agentlib.parsers.text import unfence
from agentlib.plumbing.literals import THOUSANDS
from agentlib.tools import Tool
from agentlib.tools.schemas import types_of

MAX_LENGTH = 200_000
Arguments = dict[str, Any]


def read_arguments(inline: str, action_input: str, tool: Tool) -> tuple[Arguments, str]:
    """The arguments that follow the tool's name, or else those under `Action Input:`.

    Also gives any text after them, which is the model writing past its turn.
    """
    if len(inline) + len(action_input) > MAX_LENGTH:
        raise ParseError(f"The arguments are longer than {MAX_LENGTH:,} characters.")
    if action_input and (inline.strip() in ("()", "[]") or not inline.startswith(("(", "["))):
        return _read_input(action_input, tool)
    if inline.startswith(("(", "[")):
        return _read_bracketed(inline, tool)
    text = unfence(inline.strip())
    if text.startswith(":"):
        return _read_input(text[1:].strip(), tool)
    if "{" in text.partition("\n")[0]:
        return _read_bracketed(text[text.index("{") :], tool)
    if text.startswith(("(", "[")) and tool.parameters["properties"]:
        return _read_bracketed(text, tool)
    return {}, inline.partition("\n")[2].strip("`\n ")


def _read_input(written: str, tool: Tool) -> tuple[Arguments, str]:
    """What follows `Action Input:`, which need not be in brackets."""
    text = unfence(written)
    fenced = text != written
    if text.startswith("{"):
        return _read_bracketed(text, tool)
    if text.startswith(("(", "[")):
        end = _end_of_bracket(text, tool)
        # A value can also begin with a bracket, as (1 + 2) * 3 does.
        goes_on = text[end:] if fenced else text[end:].partition("\n")[0]
        if not goes_on.strip("`*. "):
            args, surplus = _read_bracketed(text, tool, keep_list=True)
            if surplus and not _has_ended(text[:end].removesuffix(")"), args):
                raise _unclear_end(tool)
            return args, surplus
    if not fenced:
        return _read_bare(text, tool)
    if written.count("```") == 1:
        raise ParseError("The code fence around the arguments is never closed.")
    return _name_values(text, tool), ""


def _read_bare(text: str, tool: Tool) -> tuple[Arguments, str]:
    """An input with no brackets or fence. After a blank line, the model may add a remark."""
    if text.startswith(('"', "'''")) and not QUOTED.match(text):
        raise _never_closed(tool)
    end = find_blank_line(text)
    value, rest = text[:end].strip("` \n"), text[end:].strip("`\n")
    args = {} if value.lower() in ("none", "null", "n/a") else _name_values(value, tool)
    is_remark = re.match(r"[(*]*[A-Z]", rest) and _has_ended(value, args)
    if rest.strip("(*- ") and not is_remark:
        raise _unclear_end(tool)
    return args, rest.strip()


def _has_ended(written: str, args: Arguments) -> bool:
    """A number or a closing quote ends an input. Text without quotes can have more paragraphs."""
    last = list(args.values())[-1] if args else None
    if isinstance(last, str):
        return written.endswith(('"', "'")) and not written.endswith(last)
    if isinstance(last, list):
        return written.endswith("]")
    return not written.endswith(",")


def _read_bracketed(text: str, tool: Tool, keep_list: bool = False) -> tuple[Arguments, str]:
    """`(a=1)`, `[a value]` or `{"a": 1}`. With `keep_list`, square brackets hold a list."""
    end = _end_of_bracket(text, tool)
    surplus = text[end:].lstrip("`*.\n ").rstrip("`\n ")
    if text.startswith("{") or (keep_list and text.startswith("[")):
        return _name_values(text[:end], tool), surplus
    inside = text[1 : end - 1].strip()
    return _name_values(inside, tool, in_call=text.startswith("(")), surplus


def _end_of_bracket(text: str, tool: Tool) -> int:
    index = closing(text)
    if index < 0:
        raise _never_closed(tool)
    return index + 1


def _unclear_end(tool: Tool) -> ParseError:
    return ParseError(
        f"I cannot tell where the input ends. Put text in quotes, and call {tool.signature}."
    )


def _never_closed(tool: Tool) -> ParseError:
    return ParseError(
        f"The arguments have a bracket or quote that is never closed, or are nested more than "
        f"{MAX_DEPTH} deep. Write ACTION: {tool.signature} with your values."
    )


def _name_values(text: str, tool: Tool, in_call: bool = False) -> Arguments:
    """Give each value the name of its parameter. `in_call` is for the inside of `tool(...)`."""
    names = list(tool.parameters["properties"])
    if text.startswith("{") and is_bracketed(text):
        args = read_value(text)
        if not isinstance(args, dict):
            raise ParseError(f"The arguments are not valid JSON. Call {tool.signature}.")
        return args
    if not text or not (names or in_call):
        return {}

    pieces = _pieces(text, tool)
    pairs = [_pair(piece, tool, in_call) for piece in pieces]
    needed = tool.parameters.get("required") or names
    commas_separate = in_call and (len(names) > 1 or re.match(r"""r?["']""", text))
    if len(needed) == 1 and not any(pairs) and not commas_separate:  # It is all one value.
        name = needed[0]
        if types_of(name, tool.parameters) == {"array"} and not text.startswith("["):
            text = f"[{text}]"
        # Quotes can be part of a bare value, as in: "red wine" OR port.
        strict = in_call or text.startswith(('"""', "'''"))
        return {name: _read_argument(text, name, tool, strict)}

    args = {}
    for position, (piece, pair) in enumerate(zip(pieces, pairs, strict=True)):
        if pair:
            name, written = pair["name"], pair["value"]
        elif position < len(names) and not any(pairs[:position]) and not THOUSANDS.fullmatch(piece):
            name, written = names[position], piece
        else:
            raise ParseError(
                f"I cannot tell which argument {piece:.40} is. Put text in quotes and numbers "
                f"without commas, and call {tool.signature}."
            )
        if name in args:
            raise ParseError(f"{name} is given twice. Call {tool.signature}.")
        args[name] = _read_argument(written, name, tool, strict=True)
    return args


def _pieces(text: str, tool: Tool) -> list[str]:
    """Commas separate arguments, and so do line breaks if each line names its argument."""
    pieces = []
    for piece in split(text):
        lines = split(piece, "\n")
        pieces += lines if all(_pair(line, tool) for line in lines) else [piece]
    return pieces


def _pair(piece: str, tool: Tool, in_call: bool = False) -> re.Match[str] | None:
    """`name=value` or `name: value` for a name that the tool has, or in a call, any `name=`."""
    pair = PAIR.fullmatch(piece)
    if pair and (pair["name"] in tool.parameters["properties"] or in_call and pair["sign"] == "="):
        return pair
    return None


def _read_argument(text: str, name: str, tool: Tool, strict: bool) -> Any:
    """A parameter that wants text gets 3.10 or 7203 as text, just as it was written."""
    wants_text = types_of(name, tool.parameters) == {"string"}
    if wants_text and text.startswith(("[", "{")):
        return text
    value = read_value(text, strict)
    return text if wants_text and not isinstance(value, str | None) else value
