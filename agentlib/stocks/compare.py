"""Several securities side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from agentlib.errors import UsageError
from agentlib.stocks.analysis import series
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.analysis.metrics import METRICS, show
from agentlib.stocks.analysis.view import Absent
from agentlib.stocks.markets.jumps import Doubt


@dataclass(frozen=True, eq=False)
class Comparison:
    """`table` has a row for each metric and a column for each ticker; `shown` is it as text.

    `growth` is what 1 grew to, on the days that all of them traded.
    """

    table: pd.DataFrame
    shown: pd.DataFrame
    growth: pd.DataFrame
    notes: list[str]


def compare(evidences: Sequence[Evidence], years: int = 1) -> Comparison:
    if not evidences:
        raise UsageError("Give at least one ticker to compare.")
    stocks = {each.ticker: each for each in evidences}
    known = [name for name in METRICS if any(name in each.figures for each in evidences)]
    labels = {name: METRICS[name].label for name in known} | {"price": price_label(evidences)}
    shown = {
        ticker: {labels[name]: show(name, each.metrics[name], each.currency) for name in known}
        for ticker, each in stocks.items()
    }
    notes, doubted = differences(evidences), in_doubt(evidences, years)
    notes += [f"{ticker} is left out of the chart. {why}" for ticker, why in doubted.items()]
    sound = [each for ticker, each in stocks.items() if ticker not in doubted]
    closes = shared_closes(sound, years) if sound else pd.DataFrame()
    if sound and len(closes) < 2:
        notes.append("They have no run of prices in common, so growth cannot be compared.")
    return Comparison(
        table=pd.DataFrame({ticker: each.metrics for ticker, each in stocks.items()}, dtype=float),
        shown=pd.DataFrame(shown),
        growth=closes if closes.empty else closes / closes.iloc[0],
        notes=notes,
    )


def price_label(evidences: Sequence[Evidence]) -> str:
    """What to call their `price`, which is an adjusted close where the source has no other."""
    kinds = set(_price_kinds(evidences).values()) or {"price"}
    return " or ".join(sorted(kinds, reverse=True)).capitalize()


def in_doubt(evidences: Sequence[Evidence], years: int) -> dict[str, str]:
    """The tickers whose last `years` of shared prices would span a doubt, each with the reason."""
    priced = [each for each in evidences if not each.prices.empty]
    ends, reasons = [each.prices.index[-1] for each in priced], {}
    for each in priced:
        try:
            series.refuse_doubt(each.prices, (min(ends) - _period(years)).date())
        except Absent as reason:
            reasons[each.ticker] = str(reason)
    return reasons


def unsettled(evidence: Evidence) -> Doubt | None:
    """The last doubt in its own prices, if a finding would span it. Then it has no score."""
    own = [doubt for doubt in doubts_within([evidence], 5) if doubt.ticker == evidence.ticker]
    return own[-1] if own else None


def doubts_within(evidences: Sequence[Evidence], years: int) -> list[Doubt]:
    """The doubts worth settling: the last three of each ticker, if a figure or chart needs them."""
    recent: dict[str, list[Doubt]] = {}
    for each in evidences:
        start = (pd.Timestamp(each.as_of) - _period(max(years, 5))).date()
        for doubt in each.doubts:
            known = recent.setdefault(doubt.ticker, [])
            if doubt.day > start and doubt not in known:
                known.append(doubt)
    return [doubt for doubts in recent.values() for doubt in doubts[-3:]]


def shared_closes(evidences: Sequence[Evidence], years: int) -> pd.DataFrame:
    """Up to `years` of prices, on the days that every one of them traded."""
    period = _period(years)
    closes = series.shared(*(each.prices for each in evidences))
    closes.columns = pd.Index([each.ticker for each in evidences])
    if closes.empty:
        return closes
    earlier = int((closes.index <= closes.index[-1] - period).sum())
    return closes.iloc[max(earlier - 1, 0) :]


def differences(evidences: Sequence[Evidence]) -> list[str]:
    """What makes these securities' figures less than like for like."""
    aspects = {
        "Each figure is in its own currency, and exchange rates are ignored": {
            each.ticker: each.currency or "unknown" for each in evidences
        },
        "Their last prices are from different days": {
            each.ticker: str(each.as_of) for each in evidences
        },
        "Only some of their prices are as traded": _price_kinds(evidences),
        "Their benchmarks differ": {
            each.ticker: each.benchmark_name for each in evidences if each.benchmark_name
        },
        "Their fiscal years end on different days": {
            each.ticker: str(each.statements[-1].end) for each in evidences if each.statements
        },
        "Only some of their returns are known to include dividends": {
            each.ticker: each.prices_label.lower() for each in evidences if each.kind != "crypto"
        },
    }
    notes = []
    for aspect, values in aspects.items():
        tickers: dict[str, list[str]] = {}
        for ticker, value in values.items():
            tickers.setdefault(value, []).append(ticker)
        if len(tickers) > 1:
            groups = [f"{some(names)} {value}" for value, names in tickers.items()]
            notes.append(f"{aspect}: {some(groups, '; ')}.")
    return notes


def some(names: Iterable[str], separator: str = ", ", most: int = 8) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def _price_kinds(evidences: Sequence[Evidence]) -> dict[str, str]:
    return {
        each.ticker: "adjusted close" if "adjusted" in each.figures["price"].formula else "price"
        for each in evidences
        if "price" in each.figures
    }


def _period(years: int) -> pd.DateOffset:
    if not isinstance(years, int) or not 1 <= years <= 100:
        raise UsageError(f"The period is a whole number of years from 1 to 100, not {years!r}.")
    return pd.DateOffset(years=years)
