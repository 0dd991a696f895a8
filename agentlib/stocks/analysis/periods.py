"""How a security did between two days that someone chose, such as those of a crash."""

from datetime import date

import pandas as pd

from agentlib.stocks.analysis import series
from agentlib.stocks.analysis.evidence import Evidence, Finding
from agentlib.stocks.analysis.series import first_day, last_day
from agentlib.stocks.analysis.view import CURRENT, Absent
from agentlib.stocks.wording import percent, sentences


def period_finding(evidence: Evidence, start: date, end: date | None = None) -> Finding:
    """Always neutral, since a well-chosen period can prove anything. Raises Absent."""
    end = min(end or evidence.as_of, evidence.as_of)
    if start >= end:
        raise Absent(f"The period must begin before {end}.")
    prices = _between(evidence.prices, start, end)
    own = series.total_return(prices)
    text = f"From {first_day(prices)} to {last_day(prices)} it returned {percent(own)}"
    caveat = f"Prices: {evidence.prices_label.lower()}."
    if evidence.benchmark is not None:
        try:
            index = series.total_return(_between(evidence.benchmark, start, end))
        except Absent as reason:
            caveat = sentences(caveat, f"There is no figure for the benchmark. {reason}")
        else:
            word = "above" if own > index else "below"
            if abs(own - index) < 0.02:
                word = "close to"
            text += f", {word} the {evidence.benchmark_name} at {percent(index)}"
            caveat = sentences(caveat, "An index's return may leave dividends out.")
    return Finding(
        id=f"{start}/{end}",
        text=sentences(f"{text}.", _worst_fall(prices, evidence.prices)),
        side="neutral",
        topic="returns",
        strength=0.0,
        caveat=caveat,
        rule="Always neutral.",
        formula="last close / first close - 1; lowest value of (close / highest close so far - 1)",
        inputs={
            f"close on {first_day(prices)}": f"{prices.iloc[0]:.7g}",
            f"close on {last_day(prices)}": f"{prices.iloc[-1]:.7g}",
        },
        source=evidence.source,
        date=last_day(prices),
        group="momentum",
    )


def _between(prices: "pd.Series[float]", start: date, end: date) -> "pd.Series[float]":
    """The closes from the last one on or before `start`."""
    if prices.empty:
        raise Absent("There is no price history.")
    series.refuse_doubt(prices, start)
    if (first_day(prices) - start).days > series.SHORTFALL:
        raise series.too_short(prices)
    before = int((prices.index <= pd.Timestamp(start)).sum())
    within = prices.iloc[max(before - 1, 0) :].loc[: pd.Timestamp(end)]
    if len(within) < 2 or max(start - first_day(within), end - last_day(within)).days > CURRENT:
        raise Absent(f"There are no closes near both {start} and {end}.")
    return within


def _worst_fall(prices: "pd.Series[float]", history: "pd.Series[float]") -> str:
    falls = series.drawdowns(prices)
    if falls.min() == 0 or series.spacing(prices.index) != "daily":
        return ""
    to_trough = prices.iloc[: int(falls.argmin()) + 1]
    back = history[(history.index > to_trough.index[-1]) & (history >= to_trough.max())]
    later = "has not made that good" if back.empty else f"had made that good by {first_day(back)}"
    return f"At worst it fell {percent(-falls.min())} from a peak, and it {later}."
