"""Four plain tools for any agent, which `agentlib serve` also offers over MCP."""

from datetime import date

from agentlib.errors import AgentError, ToolError
from agentlib.stocks.advice.tools import LookUp
from agentlib.stocks.analysis.evidence import Evidence, Finding, Topic
from agentlib.stocks.analysis.metrics import METRICS
from agentlib.stocks.analysis.periods import period_finding
from agentlib.stocks.analysis.view import Absent
from agentlib.tools import Tool, tool


def stock_tools(look_up: LookUp) -> list[Tool]:
    """A tool for each topic, on a function such as `market.evidence`."""

    def find(ticker: str) -> Evidence:
        try:
            return look_up(ticker)
        except AgentError as error:
            raise ToolError(str(error)) from None

    def about(ticker: str, topic: Topic) -> str:
        company = find(ticker)
        if found := company.about(topic):
            return _listing(company, found)
        reasons = (why for name, why in company.absent.items() if METRICS[name].topic == topic)
        return f"Unknown. {next(reasons, '')}"

    def stock_info(ticker: str) -> str:
        """Price, valuation and dividend yield."""
        return about(ticker, "info")

    def stock_returns(ticker: str, start: date | None = None, end: date | None = None) -> str:
        """Past returns. Give dates for one period."""
        if start is None and end is None:
            return about(ticker, "returns")
        if start is None:
            raise ToolError("Give the start of the period too.")
        company = find(ticker)
        try:
            return _listing(company, [period_finding(company, start, end)])
        except Absent as reason:
            raise ToolError(str(reason)) from None

    def stock_risk(ticker: str) -> str:
        """Volatility, worst fall and beta."""
        return about(ticker, "risk")

    def stock_financials(ticker: str) -> str:
        """Growth, profit, cash flow, debt and dividend cover."""
        return about(ticker, "financials")

    return [tool(each) for each in (stock_info, stock_returns, stock_risk, stock_financials)]


def _listing(company: Evidence, findings: list[Finding]) -> str:
    return "\n".join(f"{company.ticker}.{f.id} ({f.side}): {f.text}" for f in findings)
