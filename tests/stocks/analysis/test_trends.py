from datetime import date

import pytest
from pytest import approx

from agentlib.stocks import open_market


def finding(evidence, name):
    return next((each for each in evidence.findings if each.id == name), None)


def test_a_profit_that_halves_in_three_years_is_said_so(company):
    fading = company(*({"net_income": amount} for amount in (200.0, 140.0, 110.0, 100.0)))
    assert fading.trends["net_income"].yearly == approx(0.5 ** (1 / 3) - 1)
    assert fading.trends["profit_margin"].change == "fell 10.0 points over 3 years"
    profit = finding(fading, "earnings_trend")
    assert profit.side == "against" and profit in fading.strongest("against")
    assert profit.text == (
        "Net income fell 50.0% over 3 years, from 200.00 USD in the year to 2021-12-31 "
        "to 100.00 USD."
    )


def test_a_missing_year_does_not_shorten_the_span(company):
    gappy = company({"revenue": 250.0}, {"revenue": None}, {})
    assert gappy.trends["revenue"].yearly == approx(1.0)


def test_there_is_no_rate_from_a_loss(company):
    turned = company({"net_income": -50.0}, {}, {})
    assert turned.trends["net_income"].change == "rose over 2 years"
    assert finding(turned, "earnings_trend") is None
    assert finding(turned, "margin_trend").side == "for"


def test_one_years_change_is_not_counted_twice(company):
    short = company({"revenue": 500.0}, {})
    assert short.trends["revenue"].years == 1 and finding(short, "revenue_trend") is None


def test_a_bank_has_no_trend_in_cash_or_debt(company):
    bank = company({}, {}, profile={"industry": "Banks"})
    assert list(bank.trends) == ["revenue", "net_income", "profit_margin", "shares"]


@pytest.mark.parametrize(
    ("first", "splits", "side"),
    [
        (5.0, {date(2023, 6, 1): 4}, None),
        (5.0, None, None),
        (16.0, {date(2023, 6, 1): 1.25}, None),
        (5.0, {}, "against"),
        (22.0, {date(2023, 6, 1): 4}, "for"),
    ],
)
def test_a_split_is_not_dilution(company, first, splits, side):
    found = finding(company({"shares": first}, {}, {}, prices={"splits": splits}), "shares_trend")
    assert (found and found.side) == side


def test_a_past_date_sees_no_later_year():
    trends = open_market("sample").evidence("AAPL", as_of="2022-06-30").trends
    assert {max(trend.values) for trend in trends.values()} == {date(2021, 9, 25)}
