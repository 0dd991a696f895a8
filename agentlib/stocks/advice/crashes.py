"""The worst fall of a year. A model knows roughly when a crash was, and Python finds its days."""

from datetime import date

import pandas as pd

from agentlib.stocks.advice.facts import neutral
from agentlib.stocks.analysis import series
from agentlib.stocks.analysis.evidence import Evidence, Finding
from agentlib.stocks.analysis.series import first_day, last_day
from agentlib.stocks.analysis.view import Absent
from agentlib.stocks.wording import change, percent

NEARBY = pd.Timedelta(days=183)  # How far a fall may reach into the years on either side.


def worst_fall(prices: "pd.Series[float]", year: int) -> "pd.Series[float]":
    """The closes from the peak to the trough of a year's worst fall. Raises Absent."""
    if prices.empty:
        raise Absent("There is no price history.")
    if year > last_day(prices).year:
        raise Absent(f"The prices end on {last_day(prices)}.")
    if year < 1 or (first_day(prices) - date(year, 1, 1)).days > series.SHORTFALL:
        raise series.too_short(prices)
    within = series.daily(prices[pd.DatetimeIndex(prices.index).year == year])
    trough = within.index[int(series.drawdowns(within).argmin())]
    peak = within.index[int(within.loc[:trough].argmax())]
    if peak == trough:
        raise Absent(f"The price never fell in {year}.")

    # The fall may have begun the year before, or gone on into the next: 2008's did both.
    before = prices.loc[peak - NEARBY : peak]
    earlier_peak = before.index[int(before.argmax())]
    if before.loc[earlier_peak:].min() > prices[trough]:
        peak = earlier_peak
    after = prices.loc[trough : trough + NEARBY]
    later_trough = after.index[int(after.argmin())]
    if after.loc[:later_trough].max() < prices[peak]:
        trough = later_trough
    return prices.loc[peak:trough]


def crash_finding(company: Evidence, year: int) -> Finding:
    """Its own worst fall of the year, and how it did during the market's. Raises Absent."""
    fall = worst_fall(company.prices, year)
    later = company.prices.loc[fall.index[-1] :]
    back = later[later >= fall.iloc[0]]
    text = (
        f"Its worst fall of {year} was {percent(-series.total_return(fall))}, from a peak on "
        f"{first_day(fall)} to a trough on {last_day(fall)}. "
    )
    if back.empty:
        text += f"It had not regained that peak by {last_day(later)}."
    else:
        text += f"It regained that peak on {first_day(back)}."
    if during := _during_the_markets(company, year):
        text += f" {during}"
    return neutral(
        f"crash_{year}",
        text,
        company.source,
        last_day(fall),
        caveat=f"Prices: {company.prices_label.lower()}.",
        formula="close at the trough / close at the peak - 1",
        inputs={"peak": f"{fall.iloc[0]:.7g}", "trough": f"{fall.iloc[-1]:.7g}"},
    )


def crash_comparison(companies: list[Evidence], year: int) -> Finding:
    """Raises Absent if any of them has no prices for that year."""
    each_own = {each.ticker: crash_finding(each, year) for each in companies}
    falls = {each.ticker: -series.total_return(worst_fall(each.prices, year)) for each in companies}
    listed = " against ".join(f"{percent(fall)} for {ticker}" for ticker, fall in falls.items())
    least, second, *_ = sorted(falls, key=falls.__getitem__)
    same = falls[second] - falls[least] < 0.02
    conclusion = f"{least} and {second} fell about as far." if same else f"{least} fell least."
    first = each_own[companies[0].ticker]
    return neutral(
        first.id,
        f"Worst fall from a peak in {year}: {listed}. {conclusion}",
        first.source,
        first.date,
        caveat=" ".join(f"{ticker}: {own.text} {own.caveat}" for ticker, own in each_own.items()),
        formula=first.formula,
        rule="About as far if within two points.",
    )


def _during_the_markets(company: Evidence, year: int) -> str:
    if company.benchmark is None:
        return ""
    both = series.shared(company.prices, company.benchmark)
    try:
        market = worst_fall(both[1], year)
    except Absent:
        return ""
    own = series.total_return(both[0].loc[market.index])
    return (
        f"The {company.benchmark_name} {change(series.total_return(market))} from "
        f"{first_day(market)} to {last_day(market)}, and over those days this stock {change(own)}."
    )
