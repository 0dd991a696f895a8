"""Reads the arguments of a ReAct action: JSON, `name=value` pairs or bare values.

The text is split at its brackets and commas. It is never evaluated.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from agentlib.errors import ParseError
from agentlib.messages import MAX_DEPTH
from agentlib.tools import Tool

MAX_LENGTH = 200_000
# A quoted string (an apostrophe inside a word starts none), or a bracket, comma or lone quote.
TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*+"|(?<!\w)'(?:[^'\\]|\\.|(?<=\w)'(?=\w))*+'|[][(){},"]|(?<!\w)'""",
    re.DOTALL,
)
PAIR = re.compile(r"""(["']?)([^\W\d][\w-]*+)\1\s*+([=:])(?!=)(.*)""", re.DOTALL)


def read_arguments(inline: str, given: str, tool: Tool) -> dict[str, Any]:
    """The arguments that follow the tool's name, or else those under `Action Input:`."""
    if len(inline) + len(given) > MAX_LENGTH:
        raise ParseError(f"The arguments are longer than {MAX_LENGTH:,} characters.")
    inline, given = unfence(inline.strip()), unfence(given)
    if inline.startswith(("(", "[")):
        inside = _bracketed(inline, tool)[1:-1].strip()
        if inside or not given:
            return _bind(inside, tool, listed=inline[0] == "(")
    elif "{" in inline.partition("\n")[0] and not given:
        given = inline[inline.index("{") :]
    if given.startswith(("{", "[")):
        return _bind(_bracketed(given, tool), tool)
    given = given.partition("\n\n")[0].strip("` \n")
    return {} if given.lower() in ("none", "null", "n/a", "()") else _bind(given, tool)


def unfence(text: str) -> str:
    """What is inside a Markdown code fence, if the text begins with one."""
    opening = re.match(r"```[\w-]*+ *\n", text)
    if not opening:
        return text
    inside = text[opening.end() :]
    return (inside.rpartition("```")[0] if "```" in inside else inside).strip()


def closing(text: str) -> int:
    """Where the bracket that begins the text is closed, or -1."""
    return next((at for at, mark, depth in _marks(text) if depth == 0 and mark in ")]}"), -1)


def _marks(text: str) -> Iterator[tuple[int, str, int]]:
    """Each bracket and comma outside quotes: where it is, which it is, and the depth after it."""
    depth = 0
    for token in TOKEN.finditer(text):
        mark = token[0]
        if mark in ("'", '"') or depth > MAX_DEPTH:  # Never closed, or absurd.
            return
        if len(mark) == 1:
            depth += (mark in "([{") - (mark in ")]}")
            yield token.start(), mark, depth


def _bracketed(text: str, tool: Tool) -> str:
    if (end := closing(text)) < 0:
        raise ParseError(
            f"The arguments have a bracket or quote that is never closed, or are nested more than "
            f"{MAX_DEPTH} deep. Write ACTION: {tool.signature} with your values."
        )
    return text[: end + 1]


def _split(text: str) -> list[str]:
    commas = [at for at, mark, depth in _marks(text) if mark == "," and depth == 0]
    pieces = (text[a + 1 : b] for a, b in zip([-1, *commas], [*commas, len(text)], strict=True))
    return [piece.strip() for piece in pieces if piece.strip()]


def _bind(text: str, tool: Tool, listed: bool = False) -> dict[str, Any]:
    """Give each value the name of its parameter."""
    fields = tool.parameters["properties"]
    names, required = list(fields), tool.parameters.get("required", [])
    if text.startswith("{") and closing(text) == len(text) - 1:
        if isinstance(value := _value(text), dict):
            return value
        raise ParseError(f"The arguments are not valid JSON. Call {tool.signature}.")
    if not text or not (names or listed):
        return {}
    pieces = _split(text)
    if not any(_pair(piece, names) for piece in pieces):
        one = len(names) == 1 or (len(required) == 1 and not listed)
        if one and not (listed and text[0] in "\"'"):
            names, pieces = required or names, [text]  # Its commas are part of the value.
    elif not listed:
        pieces = [line for piece in pieces for line in _lines(piece, names)]
    args: dict[str, Any] = {}
    named = False
    for place, piece in enumerate(pieces):
        if pair := _pair(piece, names):
            name, piece, named = pair[2], pair[4].strip(), True
        elif place < len(names) and not named:
            name = names[place]
        else:
            raise ParseError(
                f"I cannot tell which argument {piece:.40} is. Put text in quotes and numbers "
                f"without commas, and call {tool.signature}."
            )
        if name in args:
            raise ParseError(f"{name} is given twice. Call {tool.signature}.")
        value = _value(piece)
        is_text = fields.get(name, {}).get("type") == "string"
        args[name] = piece if is_text and not isinstance(value, str | None) else value
    return args


def _pair(piece: str, names: list[str]) -> re.Match[str] | None:
    """`name=value`, or `name: value` for a name that the tool has."""
    pair = PAIR.fullmatch(piece)
    return pair if pair and (pair[3] == "=" or pair[2] in names) else None


def _lines(piece: str, names: list[str]) -> list[str]:
    lines = [line.strip() for line in piece.split("\n")]
    return lines if all(_pair(line, names) for line in lines) else [piece]


def _value(text: str, room: int = MAX_DEPTH) -> Any:
    """A JSON or Python literal. Anything else, such as a date, stays text."""
    if text in ("True", "False", "None"):
        return {"True": True, "False": False, "None": None}[text]
    if text.startswith(("{", "[")) and (room == 0 or closing(text) != len(text) - 1):
        return text
    try:
        return json.loads(text, strict=False, parse_constant=str)
    except ValueError:
        pass
    if text.startswith(("'", '"')) and len(text) > 1 and TOKEN.fullmatch(text):
        escapes = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
        return re.sub(r"\\(.)", lambda m: escapes.get(m[1], m[0]), text[1:-1])
    if text.startswith("["):
        return [_value(item, room - 1) for item in _split(text[1:-1])]
    if text.startswith("{") and all(pairs := [PAIR.fullmatch(p) for p in _split(text[1:-1])]):
        return {pair[2]: _value(pair[4].strip(), room - 1) for pair in pairs if pair}
    return text
