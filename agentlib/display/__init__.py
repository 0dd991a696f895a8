"""How runs, replies and ideas look in a notebook. docs/debugging.md shows each of these."""

from agentlib.display.charts import Chart, chart
from agentlib.display.choices import variations, view_of
from agentlib.display.diagrams import diagram
from agentlib.display.drawing import compare
from agentlib.display.html import COLOURS
from agentlib.display.live import debug, watch
from agentlib.display.outputs import changed
from agentlib.display.versions import on_screen
from agentlib.display.view import View, note, table

__all__ = [
    "COLOURS",
    "Chart",
    "View",
    "changed",
    "chart",
    "compare",
    "debug",
    "diagram",
    "note",
    "on_screen",
    "table",
    "variations",
    "view_of",
    "watch",
]
