from datetime import date

import pandas as pd
import pytest
from pytest import approx

from agentlib.errors import UsageError
from agentlib.stocks import advise, open_market
from agentlib.stocks.compare import compare, unsettled
from agentlib.stocks.markets.jumps import corrected
from agentlib.stocks.markets.records import MarketError
from agentlib.stocks.portfolio import portfolio

DAY = "2022-06-15"
FIGURES = ["return_1y", "excess_return_1y", "volatility_1y", "max_drawdown_1y", "average_200d"]


@pytest.fixture(scope="module")
def coke(sample):
    return sample.evidence("KO")


@pytest.fixture
def folder(tmp_path, coke):
    """A market of these closes or tables, beside a clean KO and a clean benchmark."""

    def make(**files):
        for name, prices in ({"KO": coke.prices, "SPY": coke.benchmark} | files).items():
            table = prices if isinstance(prices, pd.DataFrame) else prices.to_frame("Close")
            table["2021-05":].to_csv(tmp_path / f"{name}.csv", index_label="Date")
        return open_market(tmp_path)

    return make


def traded(prices, ratio, day=DAY):
    return prices.where(prices.index >= day, prices * ratio)


def with_split(closes, cell, day=DAY, heading="Stock Splits"):
    return pd.DataFrame({"Close": closes, heading: pd.Series({pd.Timestamp(day): cell})})


def figures(evidence):
    return [evidence.metrics[name] for name in FIGURES]


@pytest.mark.parametrize("already", [False, True])
@pytest.mark.parametrize(
    ("ratio", "cell"), [(1.5, 1.5), (1.5, "3:2"), (1.1, "11-for-10"), (4, "4/1"), (0.1, 0.1)]
)
def test_a_listed_split_is_allowed_for_once(folder, coke, ratio, cell, already):
    market = folder(X=with_split(traded(coke.prices, 1 if already else ratio), cell))
    split = market.evidence("X")
    assert figures(split) == approx(figures(market.evidence("KO"))) and not split.doubts
    assert any("adjusted the closes" in note for note in split.notes) != already
    before = market.evidence("X", "2022-06-01").metrics["price"]
    assert before == approx(coke.prices["2022-06-01"] * ratio)


def test_traded_closes_beside_adjusted_ones_keep_their_dividends(folder, coke):
    table = with_split(traded(coke.prices, 2), 2).assign(**{"Adj Close": coke.prices})
    table["Dividends"] = pd.Series({pd.Timestamp("2022-03-14"): 2, pd.Timestamp("2022-09-14"): 1})
    metrics = folder(X=table).evidence("X").metrics
    assert metrics["dividend_yield"] == approx(2 / coke.prices.iloc[-1])
    assert metrics["average_200d"] == approx(coke.metrics["average_200d"])


@pytest.mark.parametrize(("cell", "day"), [(1.5, "2022-06-14"), (2 / 3, DAY)])
def test_a_split_listed_wrongly_is_a_doubt(folder, coke, cell, day):
    market = folder(X=with_split(traded(coke.prices, 1.5), cell, day))
    assert market.evidence("X").metrics["return_1y"] is None


@pytest.mark.parametrize(
    ("ratio", "was"),
    [(1.25, "5:4"), (4 / 3, "4:3"), (2 / 3, "2:3"), (1.5, "3:2"), (2, "2 for 1"), (0.1, "1:10")],
)
def test_an_unlisted_split_is_a_doubt_until_it_is_settled(folder, coke, ratio, was):
    market = folder(X=traded(coke.prices, ratio))
    doubted, clean = market.evidence("X"), market.evidence("KO")
    assert all(DAY in doubted.absent[name] for name in [*FIGURES, "beta_1y"])
    assert doubted.metrics["return_3m"] == approx(clean.metrics["return_3m"])
    assert advise("X", market).to_dict()["metrics"]["return_1y"] is None
    earlier = [market.evidence(ticker, "2022-06-14").metrics["return_1y"] for ticker in ("X", "KO")]
    assert earlier[0] == approx(earlier[1])
    assert unsettled(doubted).day == date(2022, 6, 15) and not unsettled(clean)
    market.settle("x", DAY, was)
    assert figures(market.evidence("X")) == approx(figures(clean))
    market.unsettle("x", DAY)
    assert market.evidence("X").doubts == doubted.doubts


def test_a_fall_of_a_quarter_is_no_doubt_in_a_wild_stock(folder, coke):
    wild = coke.prices * [1.04 if n % 2 else 1 for n in range(len(coke.prices))]
    assert folder(X=traded(wild, 1.25)).evidence("X").doubts == []


LATER = {
    "a listed split": (lambda prices: with_split(traded(prices, 4), 4), None),
    "a settled split": (lambda prices: traded(prices, 4), "4:1"),
    "a split settled in a list": (lambda prices: with_split(traded(prices, 4), 0), "4:1"),
    "a split settled in Adj Close": (lambda prices: traded(prices, 4).to_frame("Adj Close"), "4:1"),
    "a split that only Adj Close allows for": (
        lambda prices: pd.DataFrame({"Close": traded(prices, 4), "Adj Close": prices}),
        None,
    ),
    "a crash": (lambda prices: traded(prices, 4), None),
    "a settled crash": (lambda prices: traded(prices, 4), "real"),
    "a wrong answer": (lambda prices: traded(prices, 4), "1:4"),
    "wrong units": (lambda prices: (prices * 4).mask(prices.index == DAY, prices * 400), None),
}


@pytest.mark.parametrize(("make", "answer"), LATER.values(), ids=LATER)
def test_a_past_day_shows_nothing_of_what_came_later(folder, coke, make, answer):
    prices, march = make(coke.prices), "2022-03-31"
    then = folder(X=prices[:march], SPY=coke.benchmark[:march]).evidence("X")
    market = folder(X=prices, SPY=prices)
    for ticker in ("X", "SPY") if answer else ():
        market.settle(ticker, DAY, answer)
    now = market.evidence("X", march)
    assert now.metrics["price"] == approx(4 * coke.prices[march])
    assert (now.notes, now.doubts) == (then.notes, [])
    assert now.closes.tolist() == approx(then.closes.tolist())


def test_a_real_crash_is_a_doubt_and_then_a_crash(folder, coke):
    crashed = traded(coke.prices, 2.5)
    market = folder(X=crashed)
    assert f"X fell 59.7% in one step on {DAY}" in market.evidence("X").notes[-1]
    market.settle("X", DAY, "1:10")
    assert "does not fit" in " ".join(market.evidence("X").notes)
    assert market.evidence("X").metrics["return_1y"] is None
    market.settle("X", date(2022, 6, 15), "real")
    expected = crashed.iloc[-1] / crashed["2021-12-28"] - 1
    assert market.evidence("X").metrics["return_1y"] == approx(expected)
    with pytest.raises(UsageError, match="3:2"):
        market.settle("X", DAY, "0:1")


def test_a_split_too_small_to_doubt_can_be_declared(folder, coke):
    market = folder(X=traded(coke.prices, 1.1))
    for ticker in "X", "KO":
        market.settle(ticker, DAY, "11:10")
        assert figures(market.evidence(ticker)) == approx(figures(coke))
    assert "does not fit" in market.evidence("KO").notes[-1]


def test_a_fall_of_a_third_is_real_where_the_source_allows_for_splits(folder, coke):
    market = folder(X=traded(coke.prices, 1.5).to_frame("Adj Close"))
    assert market.evidence("X").metrics["max_drawdown_1y"] < -0.33


def test_a_doubt_in_the_benchmark_leaves_no_comparison(folder, coke):
    market = folder(SPY=traded(coke.benchmark, 4))
    own = market.evidence("KO")
    assert own.metrics["return_1y"] == approx(coke.metrics["return_1y"])
    for name in "benchmark_return_1y", "excess_return_1y", "beta_1y":
        assert "SPY fell" in own.absent[name]
    mix = portfolio([own])
    assert mix.metrics["benchmark_return"] is None and "SPY fell" in mix.notes[-1]
    market.settle("SPY", DAY, "4:1")
    assert figures(market.evidence("KO")) == approx(figures(coke))


def test_comparisons_and_portfolios_span_no_doubt(folder, coke):
    market = folder(X=traded(coke.prices, 10), OLD=traded(coke.prices, 10, "2021-06-15"))
    clean, doubted, old = map(market.evidence, ["KO", "X", "OLD"])
    found = compare([clean, doubted, old])
    assert list(found.growth) == ["KO", "OLD"] and "X is left out" in found.notes[-1]
    assert found.growth["KO"].iloc[-1] - 1 == approx(coke.metrics["return_1y"])
    assert portfolio([clean, old]).metrics["return"] == approx(coke.metrics["return_1y"])
    for holding, years in (doubted, 1), (old, 5):
        with pytest.raises(MarketError, match="a real move or a split"):
            portfolio([clean, holding], years=years)


@pytest.mark.parametrize(
    ("factor", "last"), [(100, DAY), (0.01, "2022-09-30"), (10, DAY), (1000, "2022-06-17")]
)
def test_closes_in_the_wrong_unit_are_corrected(folder, coke, factor, last):
    prices = coke.prices.copy()
    prices[DAY:last] *= factor
    market = folder(X=prices)
    assert figures(market.evidence("X")) == approx(figures(market.evidence("KO")))
    assert market.evidence("X", DAY).metrics["price"] == approx(coke.prices[DAY])


def test_a_last_close_in_the_wrong_unit(folder, coke, server, yahoo):
    assert folder(X=traded(coke.prices, 0.01, "2022-12-28")).evidence("X").metrics["price"] is None
    closes = server.add()
    server.add("SAME")
    server.chart("ACME", closes | {max(closes): 10_000})
    assert figures(yahoo.evidence("ACME")) == approx(figures(yahoo.evidence("SAME")))


def test_a_huge_dividend_is_no_doubt(server, yahoo):
    closes, day = server.add(), date(2025, 2, 3)
    before = {when: close * (2 if when < day else 1) for when, close in closes.items()}
    server.chart("ACME", before, list(closes.values()), dividends={day: closes[day]})
    assert yahoo.evidence("ACME").doubts == []


def test_the_sample_needs_no_correction(sample):
    for security in map(sample.security, [*sample.tickers(), "SP500"]):
        assert corrected(security, {}) == (security, [])
