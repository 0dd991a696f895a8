"""The stock advisor: `markets` holds data, `analysis` finds facts, and `advice` weighs them."""

from agentlib.stocks.advice.advisor import advise
from agentlib.stocks.advice.report import Report
from agentlib.stocks.advice.topics import stock_tools
from agentlib.stocks.analysis.market import open_market

__all__ = ["Report", "advise", "open_market", "stock_tools"]
