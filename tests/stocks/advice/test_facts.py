"""Comparisons and crashes, which Python works out so that the model need not."""

from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from agentlib.stocks import open_market
from agentlib.stocks.advice.crashes import crash_comparison, crash_finding, worst_fall
from agentlib.stocks.advice.facts import comparison
from agentlib.stocks.analysis.view import Absent

evidence = open_market("sample").evidence


def companies(metric, *values):
    found = []
    for ticker, value in zip("ABC", values, strict=False):
        base = evidence("AAPL")
        figure = replace(base.figures[metric], value=value)
        found.append(replace(base, ticker=ticker, figures={metric: figure}))
    return found


@pytest.mark.parametrize(
    ("name", "metric", "values", "ending"),
    [
        ("payout", "payout_ratio", (0.65, 0.66), "66.0% for B. A and B are about the same."),
        ("payout", "payout_ratio", (0.9, 0.4), "lower for B, which counts in its favour."),
        ("margin", "profit_margin", (0.2, -0.3, 0.1), "highest for A, which counts in its favour."),
        ("drawdown", "max_drawdown_1y", (-0.4, -0.1), "smaller for B, which counts in its favour."),
        ("dividend", "dividend_yield", (0.02, 0.15), "It is higher for B."),
        ("beta", "beta_1y", (0.5, 1.2), "It is lower for A."),
    ],
)
def test_a_comparison_states_its_conclusion(name, metric, values, ending):
    assert comparison(companies(metric, *values), name).text.endswith(ending)


def test_figures_that_are_not_measured_alike_are_not_compared():
    assert comparison([evidence("KO"), evidence("PG")], "payout")
    assert comparison([evidence("KO"), evidence("JPM")], "payout") is None  # Of cash; of earnings.
    dollars, yen = companies("revenue", 1e9, 1e11)
    assert comparison([dollars, replace(yen, statement_currency="JPY")], "revenue") is None


@pytest.mark.parametrize(
    ("year", "peak", "trough"),
    [
        (2018, date(2018, 9, 20), date(2018, 12, 24)),
        (2020, date(2020, 2, 19), date(2020, 3, 23)),
        (2022, date(2022, 1, 3), date(2022, 10, 12)),
    ],
)
def test_the_markets_crashes_are_found_to_the_day(year, peak, trough):
    assert f"from {peak} to {trough}, and over those" in crash_finding(evidence("KO"), year).text


def test_a_fall_is_followed_into_the_years_on_either_side():
    turns = {"2007-01-01": 80, "2007-10-09": 100, "2009-03-09": 40, "2009-12-31": 70}
    prices = pd.Series(turns.values(), pd.to_datetime(list(turns))).asfreq("D").interpolate()
    fall = worst_fall(prices, 2008)
    assert (fall.iloc[0], fall.iloc[-1]) == (100, 40)
    with pytest.raises(Absent, match="never fell"):
        worst_fall(prices.cummax(), 2008)
    with pytest.raises(Absent, match="daily"):
        worst_fall(prices[::30], 2008)


def test_a_crash_knows_nothing_from_after_the_reports_day():
    text = crash_finding(evidence("AAPL", "2020-04-30"), 2020).text
    assert "was 31.4%" in text and "had not regained that peak by 2020-04-30" in text


def test_crashes_are_compared():
    text = crash_comparison([evidence("XOM"), evidence("AAPL")], 2020).text
    assert text.endswith("31.4% for AAPL. AAPL fell least.")
