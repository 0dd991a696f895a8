"""The return and risk of a weighted mix, bought on the first day and held."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import isfinite

import pandas as pd

from agentlib.errors import UsageError
from agentlib.stocks.analysis import series
from agentlib.stocks.analysis.evidence import Evidence, Finding, Topic
from agentlib.stocks.analysis.view import CURRENT, Absent
from agentlib.stocks.compare import differences, in_doubt, shared_closes, some
from agentlib.stocks.markets.records import MarketError
from agentlib.stocks.markets.symbols import as_ticker, tidy
from agentlib.stocks.wording import percent

FEWEST_DAYS = 20
Weights = Sequence[float] | Mapping[str, float] | None


@dataclass(frozen=True, eq=False)
class Portfolio:
    """`growth` and `benchmark` are what 1 grew to between `start` and `end`."""

    weights: dict[str, float]
    start: date
    end: date
    currency: str | None
    metrics: dict[str, float | None]
    growth: "pd.Series[float]"
    benchmark: "pd.Series[float] | None"
    benchmark_name: str | None
    correlations: pd.DataFrame
    holdings: pd.DataFrame
    findings: list[Finding]
    notes: list[str]


def portfolio(evidences: Sequence[Evidence], weights: Weights = None, years: int = 1) -> Portfolio:
    """Weights are equal unless given, and are scaled to add up to 1."""
    shares = _shares([each.ticker for each in evidences], weights)
    currency = _currency(evidences)
    if doubted := in_doubt(evidences, years):
        raise MarketError(" ".join(doubted.values()))
    closes = shared_closes(evidences, years)
    if len(closes) < FEWEST_DAYS:
        raise MarketError(
            f"A portfolio needs {FEWEST_DAYS} days on which every holding has a price, "
            f"and these have {len(closes)}."
        )
    parts = closes / closes.iloc[0] * pd.Series(shares)
    growth = parts.sum(axis=1).rename("Portfolio")
    start, end = series.first_day(growth), series.last_day(growth)
    notes = [f"Bought on {start} and held to {end}, with no rebalancing, costs or tax."]
    if start > (pd.Timestamp(end) - pd.DateOffset(years=years, days=-CURRENT)).date():
        notes.append(f"The period is shorter than asked for: their shared prices begin on {start}.")
    if any(len(each.prices.loc[str(start) : str(end)]) > len(closes) for each in evidences):
        notes.append(f"Their calendars differ: only the {len(closes)} days they share are used.")
    notes += [note for note in differences(evidences) if not ("fiscal" in note or "traded" in note)]

    metrics: dict[str, float | None] = {"return": series.total_return(growth)}
    try:
        metrics["volatility"] = series.volatility(growth)
        metrics["max_drawdown"] = float(series.drawdowns(growth).min())
    except Absent as reason:
        metrics |= {"volatility": None, "max_drawdown": None}
        notes.append(f"Risk is not measured. {reason}")
    benchmark, name = _benchmark(evidences, growth)
    metrics["benchmark_return"] = None if benchmark is None else series.total_return(benchmark)
    if name is None:
        doubts = [str(doubt) for each in evidences for doubt in each.doubts if doubt.day > start]
        why = doubts[-1] if doubts else "None has prices on both the first day and the last."
        notes.append(f"There is no benchmark. {why}")
    elif "price index" in name:
        notes.append("The benchmark leaves dividends out, which flatters holdings that pay them.")
    holdings = pd.DataFrame(
        {
            "weight": parts.iloc[0],
            "return": closes.iloc[-1] / closes.iloc[0] - 1,
            "contribution": parts.iloc[-1] - parts.iloc[0],
            "final_weight": parts.iloc[-1] / growth.iloc[-1],
        }
    )
    return Portfolio(
        weights=shares,
        start=start,
        end=end,
        currency=currency,
        metrics=metrics,
        growth=growth,
        benchmark=benchmark,
        benchmark_name=name,
        correlations=closes.pct_change().corr(),
        holdings=holdings,
        findings=_findings(evidences, shares, metrics, name, start, end),
        notes=notes,
    )


def _shares(tickers: list[str], weights: Weights) -> dict[str, float]:
    if not tickers:
        raise UsageError("A portfolio needs at least one holding.")
    if twice := [ticker for ticker in tickers if tickers.count(ticker) > 1]:
        raise UsageError(f"{twice[0]} is in the portfolio twice. Give it once, with one weight.")
    if isinstance(weights, str):
        raise UsageError("Give the weights as a list of numbers, such as [60, 40].")
    if isinstance(weights, Mapping):
        named = {as_ticker(tidy(ticker)): weight for ticker, weight in weights.items()}
        if len(named) != len(weights) or set(named) != set(map(as_ticker, tickers)):
            raise UsageError(f"Give one weight for each of {', '.join(tickers)}, and no others.")
        weights = [named[as_ticker(ticker)] for ticker in tickers]
    try:
        numbers = [1.0] * len(tickers) if weights is None else [float(each) for each in weights]
    except (TypeError, ValueError):
        raise UsageError("Weights are numbers, such as 60 and 40.") from None
    if len(numbers) != len(tickers):
        raise UsageError(f"There are {len(tickers)} holdings and {len(numbers)} weights.")
    total = sum(numbers)
    if not isfinite(total) or total <= 0 or min(numbers) < 0:
        raise UsageError("Weights must be zero or more, and at least one must be above zero.")
    return {ticker: number / total for ticker, number in zip(tickers, numbers, strict=True)}


def _currency(evidences: Sequence[Evidence]) -> str | None:
    currencies = {each.currency for each in evidences}
    if len(currencies - {None}) > 1:
        listed = ", ".join(
            f"{each.ticker} in {each.currency}" for each in evidences if each.currency
        )
        raise MarketError(
            f"These are priced in different currencies ({listed}), and there are no exchange "
            "rates here to add them up with. Choose listings in one currency."
        )
    return None if None in currencies else currencies.pop()


def _benchmark(
    evidences: Sequence[Evidence], growth: "pd.Series[float]"
) -> tuple["pd.Series[float] | None", str | None]:
    for each in evidences:
        if each.benchmark is not None:
            closes = each.benchmark.reindex(growth.index)
            if closes.iloc[[0, -1]].notna().all():
                return closes.dropna() / closes.iloc[0], each.benchmark_name
    return None, None


def _findings(
    evidences: Sequence[Evidence],
    shares: dict[str, float],
    metrics: dict[str, float | None],
    benchmark: str | None,
    start: date,
    end: date,
) -> list[Finding]:
    lines: dict[str, tuple[Topic, str, str]] = {
        "return": (
            "returns",
            f"The portfolio's return from {start} to {end}",
            "sum of each holding's weight × its return",
        ),
        "benchmark_return": (
            "returns",
            f"The return of the {benchmark} between the same days",
            "last close / first close - 1",
        ),
        "volatility": (
            "risk",
            "The portfolio's volatility",
            "sample standard deviation of its daily returns × √(trading days in a year)",
        ),
        "max_drawdown": (
            "risk",
            "The portfolio's worst drawdown",
            "lowest value of (its value / its highest value so far - 1)",
        ),
    }
    inputs = {f"weight of {ticker}": percent(share) for ticker, share in shares.items()}
    inputs["period"] = f"{start} to {end}"
    source = some(dict.fromkeys(each.source for each in evidences), "; ")
    findings = []
    for name, (topic, subject, formula) in lines.items():
        if (value := metrics[name]) is not None:
            text, rule = f"{subject} was {percent(value)}.", "Always neutral."
            findings.append(
                Finding(name, text, "neutral", topic, 0.0, "", rule, formula, inputs, source, end)
            )
    return findings
