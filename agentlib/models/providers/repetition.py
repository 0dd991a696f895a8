"""Notice a reply that has fallen into a loop, as a small model's can."""

import json
import math

from agentlib.messages import Request

LEAST_COPIES = 4
LEAST_LENGTH = 600  # Characters that the copies must fill.
TAIL = 60  # How many characters at the end are looked for earlier in the text.


def is_repeating(text: str, least_length: int = LEAST_LENGTH) -> bool:
    """Whether the text ends in one passage, written exactly the same way again and again.

    A table's rows and a list's items differ somewhere, so they do not count. A passage with no
    letters, such as a row of zeros, may be meant, and is allowed four times as long.
    """
    if len(text) < least_length:
        return False
    tail = text[-TAIL:]
    found = text.rfind(tail, 0, len(text) - 1)
    while found >= 0:
        passage = text[found + len(tail) :]
        if len(passage) * LEAST_COPIES > len(text):
            break
        length = least_length if any(map(str.isalpha, passage)) else 4 * least_length
        if text.endswith(passage * max(LEAST_COPIES, math.ceil(length / len(passage)))):
            return True
        if text.endswith(passage * LEAST_COPIES):  # It repeats, but has not for long enough.
            break
        found = text.rfind(tail, 0, found + len(tail) - 1)
    return False


def is_copied(text: str, request: Request) -> bool:
    """Whether the text's end was given to the model, as a file with equal lines might be."""
    given = "".join(m.content for m in request.messages if m.role != "assistant")
    end = text[-LEAST_LENGTH // 2 :]
    return end in given or end in json.dumps(given, ensure_ascii=False)  # Or in a call's arguments.
