"""How runs, replies and ideas look in a notebook. docs/stepper.md shows each of these."""

from typing import Any

from agentlib.display.charts import Chart, chart
from agentlib.display.choices import variations, view_of
from agentlib.display.diagrams import diagram
from agentlib.display.html import COLOURS
from agentlib.display.live import debug, run_bundle, watch
from agentlib.display.runs import compare, reply_view
from agentlib.display.view import View, note, table
from agentlib.messages import Reply

__all__ = [
    "COLOURS",
    "Chart",
    "View",
    "chart",
    "compare",
    "debug",
    "diagram",
    "note",
    "reply_bundle",
    "run_bundle",
    "table",
    "variations",
    "view_of",
    "watch",
]


def reply_bundle(reply: Reply) -> dict[str, Any]:
    return dict(reply_view(reply)._repr_mimebundle_())
