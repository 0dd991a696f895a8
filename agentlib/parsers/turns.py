"""What a model's turn can be, and the headings that mark it in ReAct."""

import re
from dataclasses import dataclass, field
from typing import Any

FORMAT = "Reply with ACTION: and a call to one of your tools, or FINAL ANSWER: and your answer."
PROTOCOL = ("QUESTION:", "THOUGHT:", "OBSERVATION:", "FINAL ANSWER:")

# A heading starts a line, may be numbered or formatted as Markdown, and ends in a colon.
HEADING = re.compile(
    r"^[ \t>#*_`-]{0,12}(?:\d{1,3}[.)] [*_]{0,3})?"
    r"(question|thought|action[ _]input|action|observation|final[ _]answer|final|answer)"
    r"(?: ?\d{1,3})?(?:[*_]{0,3} ?[:：](?:[*_]{1,3}(?=\s|$))?|(?<=FINAL)[*_. ]{0,4}$)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Action:
    """The model wants a tool. `args` is empty if it gave none."""

    tool: str
    args: dict[str, Any]
    thought: str = field(default="", compare=False)
    text: str = field(default="", repr=False, compare=False)  # The reply up to its turn's end.
    cut: str = field(default="", repr=False, compare=False)  # The rest of it.


@dataclass(frozen=True)
class Final:
    """The model is done. After a bare FINAL, `answer` is None."""

    answer: str | None
    thought: str = field(default="", compare=False)
    text: str = field(default="", repr=False, compare=False)
    cut: str = field(default="", repr=False, compare=False)
