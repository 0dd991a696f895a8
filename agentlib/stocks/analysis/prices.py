"""Metrics that need only prices: returns, trend and risk."""

import pandas as pd

from agentlib.stocks.analysis import series
from agentlib.stocks.analysis.evidence import Figure
from agentlib.stocks.analysis.series import first_day, last_day
from agentlib.stocks.analysis.view import Absent, View
from agentlib.stocks.wording import gap, percent, ratio, sentences

_SPANS = {3: "three months", 12: "one year", 60: "five years"}


def price(view: View) -> Figure:
    noun, formula, caveat = "price", "the day's close, or its latest trade", ""
    if view.quote and view.quote.day == view.day:
        value = view.quote.price
    elif view.closes.empty:
        raise Absent("There is no price.")
    else:
        value = float(view.closes.iloc[-1])
        history = view.security.history
        if len(view.closes) == 1 and view.doubts:
            doubt = view.doubts[-1]
            if not 1 / 50 < doubt.after / doubt.before < 50:
                raise Absent(f"The last close may be in other units. {doubt}")
        if not view.traded:
            noun = formula = "adjusted close"
            caveat = "Adjusted for later dividends and splits, so not the price traded that day."
        elif view.past and history and history.splits is None:
            caveat = "The source may have adjusted it for later splits."
    text = f"The {noun} was {view.money(value)} on {view.day}."
    return Figure(value, text, formula, {f"{noun} on {view.day}": f"{value:.8g}"}, view.day, caveat)


def period_return(view: View, months: int) -> Figure:
    prices = series.window(view.prices, view.day, months)
    value = series.total_return(prices)
    short = prices.index[0] > prices.index[-1] - pd.DateOffset(months=months)
    late = f"From {first_day(prices)}, when its prices begin." if short else ""
    clause = ", with dividends" if view.with_dividends else ""
    return Figure(
        value,
        f"It returned {percent(value)} over {_SPANS[months]}{clause}.",
        "last close / first close - 1",
        _ends(prices),
        last_day(prices),
        sentences("" if clause else _basis(view), late),
    )


def benchmark_return(view: View) -> Figure:
    _, index, benchmark = _with_benchmark(view)
    value = series.total_return(index)
    name = benchmark.security.profile.name
    return Figure(
        value,
        f"The benchmark, {name}, returned {percent(value)} over one year.",
        "last close / first close - 1, on days when both traded",
        _ends(index),
        last_day(index),
        _basis(benchmark),
    )


def excess_return(view: View) -> Figure:
    own, index, benchmark = _with_benchmark(view)
    mine, theirs = series.total_return(own), series.total_return(index)
    name = benchmark.security.profile.name
    verb = "beat" if mine > theirs else "trailed"
    if abs(mine - theirs) < 0.02:
        verb = "roughly matched"
    opening, caveat = "It", ""
    if view.with_dividends and not benchmark.with_dividends:
        opening = "With dividends, it"
        caveat = "Its return includes dividends and the benchmark's does not, which flatters it."
    elif not view.with_dividends and view.security.profile.kind != "crypto":
        caveat = "Dividends may be left out of one return or both."
    year = series.window(view.prices, view.day, 12)
    if (first_day(own), last_day(own)) != (first_day(year), last_day(year)):
        dates = f"From {first_day(own)} to {last_day(own)}, when both traded."
        caveat = sentences(caveat, dates)
    return Figure(
        mine - theirs,
        f"{opening} {verb} the {name} over one year: {percent(mine)} against {percent(theirs)}.",
        "its return - the benchmark's return, between the same two days",
        _ends(own) | _ends(index, f"{name} "),
        last_day(own),
        caveat,
    )


def average(view: View, days: int) -> Figure:
    closes = series.current(view.closes, view.day).iloc[-days:]
    if len(closes) < days:
        raise series.too_short(view.closes)
    value = float(series.daily(closes).mean())
    return Figure(
        value,
        f"The {days}-day average is {view.money(value)}.",
        f"mean of the last {days} closes",
        _span(closes),
        last_day(closes),
        "" if view.traded else "From dividend-adjusted closes.",
    )


def trend(view: View) -> Figure:
    slow, fast, close = average(view, 200), average(view, 50), float(view.closes.iloc[-1])
    value = close / slow.value - 1
    inputs = {"close": close, "200-day average": slow.value, "50-day average": fast.value}
    return Figure(
        value,
        f"The price is {gap(value)} its 200-day average.",
        "close / mean of the last 200 closes - 1",
        {label: view.money(amount) for label, amount in inputs.items()},
        slow.date,
        slow.caveat,
    )


def volatility(view: View) -> Figure:
    prices = series.window(view.prices, view.day, 12)
    value = series.volatility(prices)
    return Figure(
        value,
        f"Volatility was {percent(value)} over one year.",
        f"sample standard deviation of daily returns × √{series.days_a_year(prices)}",
        _span(prices) | {"standard deviation": f"{prices.pct_change().std():.4%}"},
        last_day(prices),
    )


def max_drawdown(view: View) -> Figure:
    prices = series.daily(series.window(view.prices, view.day, 12))
    falls = series.drawdowns(prices)
    to_trough = prices.iloc[: int(falls.argmin()) + 1]
    value = float(falls.min())
    return Figure(
        value,
        f"Its worst fall from a peak in one year was {percent(-value)}.",
        "lowest value of (close / highest close so far - 1) within the year",
        _ends(to_trough.iloc[int(to_trough.argmax()) :]),
        last_day(prices),
        _basis(view),
    )


def beta(view: View) -> Figure:
    own, index, benchmark = _with_benchmark(view)
    mine, theirs = series.daily(own).pct_change().dropna(), index.pct_change().dropna()
    covariance, variance = mine.cov(theirs), theirs.cov(theirs)
    if variance < 1e-12:
        raise Absent("The benchmark's daily return does not vary.")
    value = float(covariance / variance)
    return Figure(
        value,
        f"Beta is {ratio(value)} against the {benchmark.security.profile.name}.",
        "covariance of its daily returns with the benchmark's / variance of the benchmark's",
        _span(own) | {"covariance": f"{covariance:.8f}", "variance": f"{variance:.8f}"},
        last_day(own),
        "From one year of daily returns; many sites use five years of monthly ones.",
    )


def _with_benchmark(view: View) -> tuple["pd.Series[float]", "pd.Series[float]", View]:
    year = series.window(view.prices, view.day, 12)
    if view.benchmark is None:
        raise Absent("There is no benchmark to compare it with.")
    series.refuse_doubt(view.benchmark.prices, first_day(year))
    both = series.shared(year, view.benchmark.prices)
    own, index = both[0], both[1]
    if both.empty or series.length(year) - series.length(own) > 10:
        raise Absent("The benchmark's prices do not cover the same year.")
    return own, index, view.benchmark


def _basis(view: View) -> str:
    if view.security.profile.kind == "crypto":
        return ""
    if view.security.profile.kind == "index":
        return "A price index: dividends are left out."
    return "Dividends included." if view.with_dividends else "Dividends may be left out."


def _ends(prices: "pd.Series[float]", owner: str = "") -> dict[str, str]:
    return {
        f"{owner}close on {first_day(prices)}": f"{prices.iloc[0]:.7g}",
        f"{owner}close on {last_day(prices)}": f"{prices.iloc[-1]:.7g}",
    }


def _span(prices: "pd.Series[float]") -> dict[str, str]:
    return {"closes": f"{len(prices)}, from {first_day(prices)} to {last_day(prices)}"}
