from math import sqrt
from statistics import correlation, stdev

import pytest
from pytest import approx

from agentlib.errors import UsageError
from agentlib.stocks.compare import compare
from agentlib.stocks.markets.records import MarketError
from agentlib.stocks.portfolio import portfolio


@pytest.fixture(scope="module")
def pair(sample):
    return [sample.evidence("AAPL"), sample.evidence("XOM")]


def moves(values):
    return [after / before - 1 for before, after in zip(values, values[1:], strict=False)]


def test_a_portfolio_matches_a_count_of_shares(pair):
    apple, exxon = (each.prices["2021-12-28":].tolist() for each in pair)
    worth = [a * 60 / apple[0] + x * 40 / exxon[0] for a, x in zip(apple, exxon, strict=True)]
    mix = portfolio(pair, {"xom": 40, "AAPL": 60})
    assert mix.weights == {"AAPL": 0.6, "XOM": 0.4}
    assert mix.metrics == approx(
        {
            "return": worth[-1] / 100 - 1,
            "volatility": stdev(moves(worth)) * sqrt(252),
            "max_drawdown": min(now / max(worth[: n + 1]) - 1 for n, now in enumerate(worth)),
            "benchmark_return": pair[0].metrics["benchmark_return_1y"],
        }
    )
    assert mix.correlations.loc["AAPL", "XOM"] == approx(correlation(moves(apple), moves(exxon)))
    assert mix.holdings["contribution"].sum() == approx(mix.metrics["return"])
    assert "flatters" in mix.notes[-1]


@pytest.mark.parametrize(
    "weights",
    [[1], [2, -1], [0, 0], [1, float("nan")], ["a", 1], "12", {"AAPL": 1}, {"AAPL": 1, "KO": 1}],
)
def test_bad_weights(pair, weights):
    with pytest.raises(UsageError, match="(?i)weight"):
        portfolio(pair, weights)


def test_a_holding_twice(pair):
    with pytest.raises(UsageError, match="twice"):
        portfolio([pair[0], pair[0]])


def test_currencies_are_compared_with_a_note_and_never_added(server, yahoo):
    server.add()
    server.add("ACME.L", currency="GBp", financialCurrency="GBP")
    both = [yahoo.evidence("ACME"), yahoo.evidence("ACME.L")]
    with pytest.raises(MarketError, match="ACME in USD, ACME.L in GBP"):
        portfolio(both)
    comparison = compare(both)
    assert comparison.shown.loc["Price"].tolist() == ["100.00 USD", "1.00 GBP"]
    assert "exchange rates" in comparison.notes[0]


def test_calendars_and_short_histories_use_shared_days(server, yahoo):
    stock = server.add(days=100)
    server.add("COIN-USD", quoteType="CRYPTOCURRENCY", week=7)
    server.add("BABY", days=10)
    mix = portfolio([yahoo.evidence("ACME"), yahoo.evidence("COIN-USD")])
    assert list(mix.growth.index.date) == list(stock)
    assert mix.metrics["volatility"] == approx(stdev(moves(mix.growth.tolist())) * sqrt(252))
    assert "shorter" in mix.notes[1] and "calendars differ" in mix.notes[2]
    with pytest.raises(MarketError, match="needs 20 days"):
        portfolio([yahoo.evidence("ACME"), yahoo.evidence("BABY")])


def test_side_by_side(pair):
    comparison = compare(pair)
    assert comparison.shown.index[0] == "Adjusted close"
    assert comparison.shown.loc["P/E"].tolist() == ["20.6", "19.8"]
    assert comparison.shown.loc["Price to book"].tolist() == ["40.5", "–"]
    assert (comparison.growth.iloc[-1] - 1).tolist() == approx(
        comparison.table.loc["return_1y"].tolist()
    )
