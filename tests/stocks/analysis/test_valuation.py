import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from agentlib.stocks import open_market
from agentlib.stocks.analysis.dcf import implied_growth


def worth(cash, growth, rate=0.09, after=0.025):
    """Add up the years one at a time, with no formula for the terminal value."""
    total = 0
    for year in range(1, 3000):
        cash *= (1 + (growth if year <= 10 else after)) / (1 + rate)
        total += cash
    return total


@settings(max_examples=30, derandomize=True)
@given(st.floats(-0.3, 0.6), st.floats(0.06, 0.15), st.floats(0, 0.04))
def test_the_growth_that_made_a_price_is_found_again(growth, rate, after):
    assert implied_growth(1 / worth(1, growth, rate, after), rate, after) == approx(
        growth, abs=1e-7
    )


def test_steady_growth_agrees_with_gordons_formula():
    assert implied_growth((0.09 - 0.025) / 1.025) == approx(0.025)


@pytest.mark.parametrize("given", [(1e-9,), (50,), (0,), (-0.05,), (0.05, 0.04, 0.04)])
def test_no_rate_explains_an_absurd_price(given):
    assert implied_growth(*given) is None


def test_the_samples_apple():
    apple = open_market("sample").evidence("AAPL").metrics
    cash, value = 122_151 - 10_708, apple["price"] * 16_325.819
    assert apple["fcf_yield"] == approx(cash / value)
    usual = 394_328 * (104_038 - 11_085) / 365_817  # 2021 had the middle margin of five years.
    assert worth(usual, apple["implied_growth"]) == approx(value)
    assert apple["payout_ratio"] == approx(0.90 * 16_325.819 / cash)


@pytest.mark.parametrize(
    ("year", "profile", "reason"),
    [
        ({}, {"industry": "Banks - Regional"}, "bank"),
        ({}, {"kind": "fund"}, "A fund"),
        ({}, {"statement_currency": "CNY"}, "CNY"),
        ({"capital_expenditure": 200.0}, {}, "not positive"),
        ({"capital_expenditure": 150.0}, {}, "not positive"),
    ],
)
def test_implied_growth_is_absent_with_its_reason(company, year, profile, reason):
    assert reason in company(year, year, profile=profile).absent["implied_growth"]


@pytest.mark.parametrize("odd", [-400.0, 60.0, 900.0])
def test_one_odd_year_does_not_change_what_the_price_assumes(company, odd):
    steady, shaken = company({}, {}, {}), company({}, {}, {"operating_cash_flow": odd})
    assert shaken.metrics["implied_growth"] == steady.metrics["implied_growth"] is not None
    assert "two years" in company({}).absent["implied_growth"]


def test_burning_cash_is_a_negative_yield_and_covers_no_dividend(company):
    burner = company({"capital_expenditure": 250.0}, dividend_yield=0.03)
    assert burner.metrics["fcf_yield"] == approx(-0.05)
    assert "covered none" in burner.absent["payout_ratio"]


def test_a_banks_dividend_is_set_against_its_earnings(company):
    bank = company({}, profile={"industry": "Banks"}, dividend_yield=0.02)
    assert bank.figures["payout_ratio"].text == "The dividend takes about 40% of earnings."


def test_the_forward_pe_stands_beside_the_trailing_one(company):
    dear = company({}, eps=2.5, forward_eps=4)
    found = {finding.id: finding for finding in dear.findings}
    assert (dear.metrics["pe"], dear.metrics["forward_pe"]) == (40, 25)
    assert (found["pe"].side, found["forward"].side) == ("against", "neutral")
    assert "25.0" in found["pe"].caveat
    assert "no profit" in company({}, forward_eps=-1).absent["forward_pe"]
