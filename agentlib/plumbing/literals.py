"""Strings, numbers and JSON as models write and read them, so that no value changes on the way."""

import json
import re
from decimal import Decimal
from typing import Any

from agentlib.errors import ParseError

SCALARS = (str, int, float, bool, type(None))
STRING = r'"(?:[^"\\]|\\.)*+"'
NUMBER = re.compile(r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
# What is left after the comma of 5,000, when that comma is taken to separate two values.
THOUSANDS = re.compile(r"0\d\d(?:\.\d*)?")

# A backslash starts an escape, protects a quote, or stands for itself. In \bword and \frac, no
# model means a backspace or a form feed.
BACKSLASH = re.compile(
    r"""\\(?:(?P<escape>[nrt\\]|f(?![a-z])|u[0-9a-fA-F]{4})|["'/]|(?P<itself>.))""", re.DOTALL
)
# Not A: or Q:, which start an answer or a question.
WINDOWS_PATH = re.compile(r"""(?i)[c-pr-z]:(?!\\[nrt]\s)(?:\\[^\\:"\n]++)++""")
# Valid escapes that are more likely a path: C:\new inside a longer text, or data\new.csv alone.
LIKELY_PATH = re.compile(r"\b[C-E]:\\[nrt][a-z]|\A(?:[\w-]+|\.+)(?:\\[nrt][\w-]*)+\.[a-z]\w{0,3}\Z")


class Number(float):
    """A float that remembers how it was written, since 3.10 is not 3.1 when it names a version."""

    def __init__(self, text: str) -> None:
        self.text = text


def is_number(value: Any) -> bool:
    """Whether this is a number, or text that holds nothing but one."""
    if isinstance(value, str):
        return bool(NUMBER.fullmatch(value.strip()))
    return isinstance(value, int | float) and not isinstance(value, bool)


def to_json(plain: Any) -> str:
    """JSON, but with no quotes around a value that is only text."""
    if isinstance(plain, str | Decimal):
        return str(plain)
    return json.dumps(plain, ensure_ascii=False, default=str)


def read_json(text: str) -> Any:
    """Like `json.loads`, but strings are read by `read_string` and floats are Numbers."""
    return json.loads(fix_backslashes(text), strict=False, parse_constant=str, parse_float=Number)


def fix_backslashes(text: str) -> str:
    """JSON in which each string that has a backslash is escaped as it should have been."""

    def fix(found: re.Match[str]) -> str:
        string = found[0]
        if "\\" not in string or not re.fullmatch(STRING, string, re.DOTALL):
            return string
        return json.dumps(read_string(string[1:-1]), ensure_ascii=False)

    # The closing quote is optional, so that a string that is never closed is scanned only once.
    return re.sub(STRING + "?", fix, text, flags=re.DOTALL)


def read_string(inside: str, quote: str = '"') -> str:
    r"""The text between two quotes, which the model may or may not have escaped.

    "a\nb" is escaped. "\d+" and "C:\new" are not, and stay as they are. Text with signs of both,
    such as "import re\nre.match('\d')", is refused.
    """
    if WINDOWS_PATH.fullmatch(inside):
        return inside
    backslashes = list(BACKSLASH.finditer(inside))
    escaped = any(each["escape"] for each in backslashes)
    unescaped = any(each["itself"] for each in backslashes) or "\n" in inside
    if escaped and (unescaped or LIKELY_PATH.search(inside)):
        raise ParseError(
            r"I cannot tell what the backslashes in your text mean. Write each line break as \n, "
            r"and each real backslash twice, as in \\d."
        )
    if unescaped:
        escaped_quote = "".join("\\" + mark for mark in quote)
        return inside.replace(escaped_quote, quote)
    swaps = {"\\'": "'", '"': '\\"'}
    as_json = re.sub(r'\\.|"', lambda found: swaps.get(found[0], found[0]), inside)
    return str(json.loads(f'"{as_json}"', strict=False))
