"""The stock advisor: markets, then metrics, then findings, then tools, then an opinion."""

from agentlib.stocks.advisor import advise
from agentlib.stocks.markets import open_market
from agentlib.stocks.opinion import PROMPTS
from agentlib.stocks.report import Report
from agentlib.stocks.tools import stock_tools

__all__ = ["PROMPTS", "Report", "advise", "open_market", "stock_tools"]
