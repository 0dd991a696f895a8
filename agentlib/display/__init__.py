"""How runs, replies and ideas look in a notebook."""

from agentlib.display.charts import Chart, chart
from agentlib.display.diagrams import diagram
from agentlib.display.html import COLOURS
from agentlib.display.view import View, note, table

__all__ = ["COLOURS", "Chart", "View", "chart", "diagram", "note", "table"]
