"""Reads a reply in the code style as a program or an answer."""

import re
import textwrap
from typing import NamedTuple

from agentlib.errors import ParseError
from agentlib.parsers.turns import Final

FORMAT = "Reply with a program in a ```python block, or with FINAL ANSWER: and your answer."
START = re.compile(
    r"(?P<fence>(?<!`)`{3,}+)(?P<language>\w*+)[ \t]*+\r?\n"
    r"|(?:^[ \t>#*_]{0,12}(?i:final[ _]answer)|FINAL ANSWER)[*_]{0,3}:(?:[*_]{1,3}(?=\s))?",
    re.MULTILINE,
)
PYTHON = ("", "py", "python", "python3", "tool_code")


class Program(NamedTuple):
    code: str
    thought: str  # What came before it.
    text: str  # The reply up to the end of the block.
    cut: str  # The rest of it, such as what the model expects the program to print.
    closed: bool  # Whether the block has its closing fence.


def parse_code(text: str) -> Program | Final:
    """Read the first block or answer in a reply, or raise a ParseError that says what to fix."""
    if not (start := START.search(text)):
        raise ParseError(FORMAT)
    thought, rest = text[: start.start()].strip(), text[start.end() :]
    if not start["fence"]:
        return Final(rest.strip(), thought, text)
    if start["language"].lower() not in PYTHON:
        raise ParseError(f"Only Python can run here. {FORMAT}")
    close = re.search(rf"(?<!`){start['fence']}`*+[ \t\r]*+$", rest, re.MULTILINE)
    code = textwrap.dedent(rest[: close.start()] if close else rest).strip()
    end = start.end() + close.end() if close else len(text)
    return Program(code, thought, text[:end], text[end:].strip(), bool(close))


def program_is_over(draft: str) -> bool:
    """Whether an unfinished reply already holds a whole program."""
    try:
        found = parse_code(draft)
    except ParseError:
        return False
    return isinstance(found, Program) and found.closed
