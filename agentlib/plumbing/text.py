"""Text that is safe to send, store and show."""

import re
from typing import Any, TypeVar, cast

from agentlib.plumbing.secrets import map_text, redact

T = TypeVar("T")
# Control codes, marks that reorder text, and halves of characters that cannot be encoded.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(value: T) -> T:
    """Text, or JSON that holds text, with the user's keys removed and fit to be encoded.

    Questions, prompts, schemas and results pass through here as they enter a run.
    """
    return cast(T, encodable(redact(value)))


def encodable(value: Any) -> Any:
    """Replace any half of a character, which JSON can hold but UTF-8 cannot, with `?`."""
    return map_text(value, lambda text: text.encode(errors="replace").decode())


def printable(text: str, limit: int | None = None) -> str:
    """Text cut at a limit, with whatever a terminal or a browser might obey spelt out."""
    if limit is not None and len(text) > limit:
        text = f"{text[:limit]}… ({len(text) - limit:,} more characters)"
    return UNPRINTABLE.sub(lambda code: ascii(code[0])[1:-1], text.replace("\r\n", "\n"))
