"""How stock reports look: in a notebook, in the explorer and as a page to send."""

from typing import Any

from agentlib.display.stocks.answers import answer_view, opinion_view
from agentlib.display.stocks.assumptions import assumptions_view
from agentlib.display.stocks.charts import (
    accounts_chart,
    dividends_chart,
    drawdown_chart,
    growth_chart,
    price_chart,
)
from agentlib.display.stocks.page import save_page
from agentlib.display.stocks.views import ReportView, findings_view
from agentlib.display.view import View

__all__ = [
    "ReportView",
    "accounts_chart",
    "answer_view",
    "assumptions_view",
    "dividends_chart",
    "drawdown_chart",
    "explore",
    "findings_view",
    "growth_chart",
    "opinion_view",
    "price_chart",
    "save_page",
]


def explore(*args: Any, **options: Any) -> View:
    """The stock explorer. See `Explorer` for the options."""
    from agentlib.display.stocks.explorer import Explorer

    return Explorer(*args, **options)
