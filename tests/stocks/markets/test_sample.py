import json
import subprocess
import sys
from datetime import date, datetime

import pytest
from pytest import approx

from agentlib.errors import UsageError
from agentlib.stocks.analysis.market import open_market
from agentlib.stocks.analysis.metrics import METRICS
from agentlib.stocks.markets.records import MarketError, UnknownSymbol


def test_apple_matches_figures_worked_out_separately(sample):
    apple = sample.evidence("AAPL")
    assert (apple.name, apple.as_of, apple.currency) == ("Apple Inc.", date(2022, 12, 28), "USD")
    for name, value, places in [
        ("return_1y", -0.2929, 4),
        ("benchmark_return_1y", -0.2096, 4),
        ("volatility_1y", 0.355, 3),
        ("max_drawdown_1y", -0.3035, 4),
        ("pe", 20.6, 1),
        ("revenue_growth", 0.078, 3),
        ("profit_margin", 0.253, 3),
    ]:
        assert round(apple.metrics[name], places) == value


def test_findings_state_their_caveats_and_working(sample):
    apple = sample.evidence("AAPL")
    found = {finding.id: finding for finding in apple.findings}
    assert found["benchmark"].text == (
        "With dividends, it trailed the S&P 500 price index over one year: -29.3% against -21.0%."
    )
    assert found["benchmark"].side == "against" and "flatters" in found["benchmark"].caveat
    assert "approximately 20.6" in found["pe"].text
    assert found["pe"].inputs == {"close": "125.67 USD", "diluted earnings per share": "6.11 USD"}
    assert list(found["return"].inputs) == ["close on 2021-12-28", "close on 2022-12-28"]
    assert found["growth"].source == "10-K filed on 2021-10-29; 10-K filed on 2022-10-28"
    assert apple.sample and "sample" in apple.notes[0]


def test_what_a_model_transcribed_is_labelled_so(sample):
    cola = sample.evidence("KO")
    assert "transcribed by a model" in cola.figures["free_cash_flow"].source
    assert "transcribed" not in cola.figures["revenue"].source
    assert "transcribed" in cola.notes[1] and "transcribed" in cola.dividends[-1].source


def test_apples_ten_years_count_the_same_shares_as_its_prices(sample):
    apple = sample.evidence("AAPL")
    assert [year.end.year for year in apple.statements] == list(range(2013, 2023))
    assert [each.per_share for each in apple.dividends] == approx(
        [0.41, 0.455, 0.495, 0.545, 0.6, 0.68, 0.75, 0.795, 0.85, 0.9]
    )
    assert apple.statements[6].eps == 2.97
    assert "filed as 9.21" in str(apple.statements[4].filings["eps"])
    # The sample's closes are in the shares of 2022 on every day.
    assert sample.evidence("AAPL", "2019-12-02").statements[-1].eps == approx(11.89 / 4)


def test_a_restatement_counts_only_from_its_day(sample):
    assert sample.evidence("MRK", "2022-02-24").statements[-1].revenue == 47_994e6
    assert sample.evidence("MRK").metrics["revenue_growth"] == approx(48_704 / 41_518 - 1)
    # Both were restated after the sample's last day.
    assert sample.evidence("WMT").statements[-1].eps == 4.87
    assert sample.evidence("JNJ").metrics["revenue"] == 93_775e6


def test_the_sample_has_no_text_of_a_report_and_says_so(sample):
    with pytest.raises(MarketError, match="none of their text"):
        sample.evidence("AAPL").annual_report()


def test_every_stock_has_a_value_or_a_reason_for_every_metric(sample):
    prices_only = 0
    for ticker in sample.tickers():
        evidence = sample.evidence(ticker)
        json.dumps(evidence.metrics, allow_nan=False)
        assert list(evidence.metrics) == list(METRICS)
        assert set(evidence.absent) == {n for n, v in evidence.metrics.items() if v is None}
        assert all(f.formula and f.inputs and f.source and f.rule for f in evidence.findings)
        prices_only += "only prices" in " ".join(evidence.notes)
    assert (len(sample.tickers()), prices_only) == (20, 5)


def test_negative_equity_and_banks(sample):
    depot, bank = sample.evidence("HD"), sample.evidence("JPM")
    assert "not positive" in depot.absent["price_to_book"]
    assert "not positive" in depot.absent["return_on_equity"]
    assert [f.side for f in depot.findings if f.id == "equity"] == ["against"]
    assert "bank" in bank.absent["free_cash_flow"]


def test_a_past_date_hides_later_prices_statements_and_valuation(sample):
    before, after = sample.evidence("AAPL", "2022-10-27"), sample.evidence("AAPL", "2022-10-28")
    assert before.statements[-1].end.year == 2021
    assert before.metrics["profit_margin"] == approx(94680 / 365817)
    assert after.metrics["revenue_growth"] == approx(394328 / 365817 - 1)
    assert before.prices.index[-1] == before.benchmark.index[-1] == datetime(2022, 10, 27)
    for name in "pe", "price_to_book", "price_to_sales", "dividend_yield":
        assert "as traded" in after.absent[name]


def test_dates_at_the_edges(sample):
    assert sample.evidence("KO", "2022-12-25").as_of == date(2022, 12, 23)
    assert sample.evidence("KO", datetime(2024, 1, 1)).metrics == sample.evidence("KO").metrics
    first = sample.evidence("GE", "2017-01-03")
    assert [finding.id for finding in first.findings] == ["price"]
    with pytest.raises(MarketError, match="begin on 2017-01-03"):
        sample.evidence("KO", "2016-12-30")
    with pytest.raises(UsageError, match="not a date"):
        sample.evidence("KO", "01/02/2022")
    with pytest.raises(UsageError, match="future"):
        sample.evidence("KO", "2999-01-01")


@pytest.mark.parametrize(
    ("typed", "ticker"),
    [
        ("aapl", "AAPL"),
        (" $AAPL ", "AAPL"),
        ("Apple", "AAPL"),
        ("apple inc.", "AAPL"),
        ("Coca Cola", "KO"),
        ("ExxonMobil", "XOM"),
        ("procter and gamble", "PG"),
        ("JP Morgan Chase", "JPM"),
    ],
)
def test_certain_symbols(sample, typed, ticker):
    assert sample.resolve(typed) == ticker


@pytest.mark.parametrize(
    ("typed", "meant"), [("APPL", "AAPL"), ("General", "GE"), ("pepsi", "PEP")]
)
def test_uncertain_symbols_give_candidates(sample, typed, meant):
    with pytest.raises(UnknownSymbol) as raised:
        sample.resolve(typed)
    assert meant in [each.ticker for each in raised.value.candidates]


@pytest.mark.parametrize("typed", ["", "$", "TSLA", "../x", "A" * 10_000, "???", None])
def test_other_text_is_refused(sample, typed):
    with pytest.raises(UnknownSymbol):
        sample.resolve(typed)


def test_an_unknown_market_names_the_real_ones():
    with pytest.raises(MarketError, match='"yahoo", "sample"'):
        open_market("smaple")


def test_the_sample_does_not_load_yfinance():
    code = (
        "import sys; from agentlib.stocks.analysis.market import open_market;"
        "open_market('sample').evidence('KO'); sys.exit('yfinance' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
