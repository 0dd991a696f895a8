"""Arithmetic on a series of closes."""

from datetime import date
from math import sqrt

import pandas as pd

from agentlib.stocks.analysis.view import CURRENT, Absent

# A download of "one year" starts a day or a long weekend short of one.
SHORTFALL = 4
LONGEST_GAP = 14


def first_day(prices: "pd.Series[float]") -> date:
    return pd.DatetimeIndex(prices.index)[0].date()


def last_day(prices: "pd.Series[float]") -> date:
    return pd.DatetimeIndex(prices.index)[-1].date()


def length(prices: "pd.Series[float]") -> int:
    """The days from the first close to the last."""
    return (last_day(prices) - first_day(prices)).days


def current(prices: "pd.Series[float]", day: date) -> "pd.Series[float]":
    if prices.empty:
        raise Absent("There is no price history.")
    if (day - last_day(prices)).days > CURRENT:
        raise Absent(f"The price history ends on {last_day(prices)}.")
    return prices


def window(prices: "pd.Series[float]", day: date, months: int) -> "pd.Series[float]":
    """The closes from the last one on or before `months` ago."""
    start = pd.Timestamp(last_day(current(prices, day))) - pd.DateOffset(months=months)
    earlier = prices[prices.index <= start]
    if earlier.empty:
        refuse_doubt(prices, start.date())
        if (first_day(prices) - start.date()).days > SHORTFALL:
            raise too_short(prices)
        return prices
    if (start.date() - last_day(earlier)).days > CURRENT:
        raise Absent(f"There is no close near {start.date()}.")
    return prices.iloc[len(earlier) - 1 :]


def too_short(prices: "pd.Series[float]") -> Absent:
    if doubt := prices.attrs.get("doubt"):
        return Absent(f"The period has a jump that is not settled. {doubt}")
    return Absent(f"The price history is too short: it begins on {first_day(prices)}.")


def refuse_doubt(prices: "pd.Series[float]", start: date) -> None:
    """Raises Absent if the prices from `start` on would span a doubt."""
    if "doubt" in prices.attrs and start < first_day(prices):
        raise too_short(prices)


def spacing(days: pd.Index) -> str:
    """How often there is a close: "daily", "weekly", "monthly" or "period-to-period"."""
    gap = pd.Series(days).diff().dt.days.median()
    names = {"daily": gap <= 1, "weekly": 5 <= gap <= 9, "monthly": 27 <= gap <= 33}
    return next((name for name, fits in names.items() if fits), "period-to-period")


def daily(prices: "pd.Series[float]") -> "pd.Series[float]":
    gaps = pd.Series(prices.index).diff().dt.days.dropna()
    if len(gaps) < 2 or gaps.median() > 1:
        raise Absent("It needs daily closes, and these are further apart.")
    if gaps.max() > LONGEST_GAP:
        raise Absent(f"It needs daily closes, and these have a gap of {gaps.max():.0f} days.")
    return prices


def days_a_year(prices: "pd.Series[float]") -> int:
    """365 for what trades all week, as crypto does, and otherwise 252."""
    return 365 if len(prices) / (length(prices) + 1) > 0.9 else 252


def total_return(prices: "pd.Series[float]") -> float:
    return float(prices.iloc[-1] / prices.iloc[0] - 1)


def volatility(prices: "pd.Series[float]") -> float:
    return float(daily(prices).pct_change().std() * sqrt(days_a_year(prices)))


def drawdowns(prices: "pd.Series[float]") -> "pd.Series[float]":
    return prices / prices.cummax() - 1


def shared(*series: "pd.Series[float]") -> pd.DataFrame:
    """One column for each series, on the days that all of them have."""
    return pd.concat(series, axis=1, join="inner", ignore_index=True).sort_index()
