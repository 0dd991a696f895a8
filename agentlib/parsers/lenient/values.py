"""Reads one value, written as JSON or as Python. The text is split, and is never evaluated."""

import re
from collections.abc import Iterator
from typing import Any

from agentlib.errors import ParseError
from agentlib.messages import MAX_DEPTH
from agentlib.plumbing.literals import STRING, THOUSANDS, read_json, read_string

TRIPLE_QUOTED = "|".join(rf"(?<!\\){q}{{3}}(?>(?:[^\\]|\\.)*?{q}{{3}}(?!{q}))" for q in "\"'")
DOUBLE_QUOTED = rf'(?!"""){STRING}'
# An apostrophe inside a word is not a quote.
SINGLE_QUOTED = r"(?:(?<![\w\\])|(?<=\br))(?!''')'(?:[^'\\]|\\.|(?<=\w)'(?=\w))*+'"
QUOTED = re.compile(f"{TRIPLE_QUOTED}|{DOUBLE_QUOTED}|{SINGLE_QUOTED}", re.DOTALL)
TOKEN = re.compile(rf"""{QUOTED.pattern}|(?P<unclosed>"|''')|(?P<mark>[][(){{}},\n])""", re.DOTALL)
PAIR = re.compile(
    r"""(["']?)(?P<name>[^\W\d][\w.-]*+)\1\s*+(?P<sign>[=:])(?!=)\s*+(?P<value>.*)""", re.DOTALL
)
PYTHON_WORDS = {"True": True, "False": False, "None": None}


def read_value(text: str, strict: bool = False, depth: int = 0) -> Any:
    """A JSON or Python literal. Anything else, such as a date, stays text.

    With `strict`, text that starts as a string must be exactly one string.
    """
    if text in PYTHON_WORDS:
        return PYTHON_WORDS[text]
    if QUOTED.fullmatch(text.removeprefix("r")):
        return _read_quoted(text)
    if strict and re.match(r"""[rfb]?["']""", text):
        raise ParseError(
            f"I cannot tell where the text {text:.40} ends. Write it as one string, with a "
            "backslash before each quote inside it."
        )
    if text.startswith(("{", "[")) and (depth == MAX_DEPTH or not is_bracketed(text)):
        return text
    try:
        return read_json(text)
    except ValueError:
        pass
    if text.startswith("["):
        return _read_list(text, depth)
    if text.startswith("{"):
        return _read_dict(text, depth)
    return text


def closing(text: str) -> int:
    """Where the bracket that begins the text is closed, or -1."""
    for index, mark, depth in _marks(text):
        if depth == 0 and mark in ")]}":
            return index
    return -1


def is_bracketed(text: str) -> bool:
    """Whether the bracket that begins the text is closed by its last character."""
    return text.startswith(("(", "[", "{")) and closing(text) == len(text) - 1


def split(text: str, separator: str = ",") -> list[str]:
    """The pieces between the commas, or line breaks, that are outside all quotes and brackets."""
    pieces, start = [], 0
    for index, mark, depth in _marks(text):
        if mark == separator and depth == 0:
            pieces.append(text[start:index].strip())
            start = index + 1
    pieces.append(text[start:].strip())
    return [piece for piece in pieces if piece]


def find_blank_line(text: str) -> int:
    """Where the first blank line outside quotes is, or else the end of the text."""
    for token in TOKEN.finditer(text):
        if token["unclosed"]:  # Then it was no quote, as in: a 5" nail.
            return token.start() + len(text[token.start() :].partition("\n\n")[0])
        if text.startswith("\n\n", token.start()):
            return token.start()
    return len(text)


def _marks(text: str) -> Iterator[tuple[int, str, int]]:
    """Each bracket, comma and line break outside quotes, with its index and the depth after it."""
    depth = 0
    for token in TOKEN.finditer(text):
        if token["unclosed"] or depth > MAX_DEPTH:
            return
        if mark := token["mark"]:
            if mark in "([{":
                depth += 1
            elif mark in ")]}":
                depth -= 1
            yield token.start(), mark, depth


def _read_quoted(text: str) -> str:
    string = text.removeprefix("r")
    quote = string[:3] if string.startswith(('"""', "'''")) else string[0]
    inside = string[len(quote) : -len(quote)]
    if text.startswith("r"):
        return inside
    return read_string(inside.removeprefix("\\\n"), quote)


def _read_list(text: str, depth: int) -> list[Any]:
    items = split(text[1:-1])
    if any(THOUSANDS.fullmatch(item) for item in items) and re.search(r"\b[1-9]\d?\d?,0", text):
        raise ParseError(
            f"I cannot tell the numbers in {text:.40} apart. Write them without commas."
        )
    return [read_value(item, True, depth + 1) for item in items]


def _read_dict(text: str, depth: int) -> dict[str, Any] | str:
    found = {}
    for piece in split(text[1:-1]):
        if not (pair := PAIR.fullmatch(piece)):
            return text
        found[pair["name"]] = read_value(pair["value"], True, depth + 1)
    return found
