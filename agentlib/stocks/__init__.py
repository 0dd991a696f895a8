"""The stock advisor: markets, then metrics, then findings, then tools, then an opinion."""

from agentlib.stocks.advisor import advise, research_agent
from agentlib.stocks.markets import open_market
from agentlib.stocks.report import Report
from agentlib.stocks.tools import stock_tools

__all__ = ["Report", "advise", "open_market", "research_agent", "stock_tools"]
