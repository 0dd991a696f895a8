"""Every metric, by name. docs/markets.md defines each one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import isfinite
from typing import Literal

from agentlib.stocks.analysis import accounts, prices, valuation
from agentlib.stocks.analysis.evidence import Figure, Topic
from agentlib.stocks.analysis.view import Absent, View
from agentlib.stocks.wording import money, percent, ratio


@dataclass(frozen=True)
class Metric:
    """With no `work_out`, it is the figure of the same name in `accounts.SENTENCES`."""

    label: str
    topic: Topic
    unit: Literal["money", "rate", "ratio"]
    work_out: Callable[[View], Figure] | None = None


def _return(label: str, months: int) -> Metric:
    return Metric(label, "returns", "rate", partial(prices.period_return, months=months))


def _average(days: int) -> Metric:
    return Metric(f"{days}-day average", "returns", "money", partial(prices.average, days=days))


def _growth(label: str, line: str) -> Metric:
    return Metric(label, "financials", "rate", partial(accounts.growth, name=line))


METRICS = {
    "price": Metric("Price", "info", "money", prices.price),
    "market_cap": Metric("Market value", "info", "money", valuation.market_cap),
    "pe": Metric("P/E", "info", "ratio", valuation.pe),
    "forward_pe": Metric("Forward P/E", "info", "ratio", valuation.forward_pe),
    "price_to_book": Metric("Price to book", "info", "ratio", valuation.price_to_book),
    "price_to_sales": Metric("Price to sales", "info", "ratio", valuation.price_to_sales),
    "fcf_yield": Metric("Free cash flow yield", "info", "rate", valuation.fcf_yield),
    "usual_fcf_yield": Metric(
        "Usual free cash flow yield", "info", "rate", valuation.usual_fcf_yield
    ),
    "implied_growth": Metric("Growth the price assumes", "info", "rate", valuation.implied_growth),
    "dividend_yield": Metric("Dividend yield", "info", "rate", valuation.dividend_yield),
    "payout_ratio": Metric("Dividend payout", "financials", "rate", valuation.payout_ratio),
    "analyst_target": Metric("Analysts' target", "info", "money", valuation.analyst_target),
    "analyst_upside": Metric("Target against price", "info", "rate", valuation.analyst_upside),
    "return_3m": _return("Return, 3 months", 3),
    "return_1y": _return("Return, 1 year", 12),
    "return_5y": _return("Return, 5 years", 60),
    "benchmark_return_1y": Metric("Benchmark, 1 year", "returns", "rate", prices.benchmark_return),
    "excess_return_1y": Metric("Return less benchmark", "returns", "rate", prices.excess_return),
    "average_50d": _average(50),
    "average_200d": _average(200),
    "trend_200d": Metric("Price against 200-day average", "returns", "rate", prices.trend),
    "volatility_1y": Metric("Volatility, 1 year", "risk", "rate", prices.volatility),
    "max_drawdown_1y": Metric("Worst drawdown, 1 year", "risk", "rate", prices.max_drawdown),
    "beta_1y": Metric("Beta, 1 year", "risk", "ratio", prices.beta),
    "revenue": Metric("Revenue", "financials", "money"),
    "revenue_growth": _growth("Revenue growth", "revenue"),
    "quarter_growth": Metric(
        "Latest quarter's growth", "financials", "rate", accounts.quarter_growth
    ),
    "earnings_growth": _growth("Net income growth", "net_income"),
    "gross_margin": Metric("Gross margin", "financials", "rate"),
    "operating_margin": Metric("Operating margin", "financials", "rate"),
    "profit_margin": Metric("Profit margin", "financials", "rate", accounts.profit_margin),
    "free_cash_flow": Metric("Free cash flow", "financials", "money"),
    "cash_margin": Metric("Free cash flow margin", "financials", "rate"),
    "debt_to_equity": Metric("Debt to equity", "financials", "ratio", accounts.debt_to_equity),
    "return_on_equity": Metric("Return on equity", "financials", "rate"),
}


def measure(view: View) -> tuple[dict[str, Figure], dict[str, str]]:
    """The metrics that can be worked out, and the reason for each that cannot."""
    figures, absent = {}, {}
    for name, metric in METRICS.items():
        try:
            figure = metric.work_out(view) if metric.work_out else accounts.figure(view, name)
            if not isfinite(figure.value):
                raise Absent("The source's figures give no finite result.")
            figures[name] = replace(figure, source=figure.source or view.security.source)
        except Absent as reason:
            absent[name] = str(reason)
    return figures, absent


def show(name: str, value: float | None, currency: str | None = None) -> str:
    """A metric's value as text, with a dash for one that is absent."""
    if value is None:
        return "–"
    if name == "dividend_yield":
        return f"{value:.2%}"
    if name in ("pe", "forward_pe"):
        return f"{value:,.1f}"
    unit = METRICS[name].unit
    if unit == "money":
        return money(value, currency)
    return percent(value) if unit == "rate" else ratio(value)
