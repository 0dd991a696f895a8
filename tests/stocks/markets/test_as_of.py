from datetime import date

import pytest
from pytest import approx

DAY = date(2024, 6, 3)


def test_nothing_of_today_shows(server, yahoo):
    closes = server.add()
    server.news("ACME", "Acme wins order")
    acme = yahoo.evidence("ACME", DAY)
    assert (acme.as_of, acme.headlines, acme.description) == (DAY, [], "")
    assert {"market_cap", "analyst_target", "quarter_growth"} <= set(acme.absent)
    assert acme.prices.index[-1].date() == acme.benchmark.index[-1].date() == DAY
    assert max(finding.date for finding in acme.findings) == DAY
    assert acme.metrics["pe"] == approx(closes[DAY] / 4)
    assert acme.metrics["revenue_growth"] == approx(0.25)
    assert "90 days" in " ".join(acme.notes)


@pytest.mark.parametrize(
    ("country", "day", "newest"),
    [
        ("United States", "2025-03-28", 2023),
        ("United States", "2025-03-31", 2024),
        ("Japan", "2025-04-29", 2023),
        ("Japan", "2025-04-30", 2024),
    ],
)
def test_statements_wait_for_the_assumed_lag(server, yahoo, country, day, newest):
    server.add(country=country)
    assert yahoo.evidence("ACME", day).statements[-1].end.year == newest


def test_valuation_uses_the_traded_price_not_the_adjusted_one(server, yahoo):
    closes = server.add()
    paid = {date(2023, 6, 1): 9.0, date(2024, 3, 1): 1.5, date(2025, 3, 3): 9.0}
    adjusted = [close * (0.9 if day < date(2025, 3, 3) else 1) for day, close in closes.items()]
    server.chart("ACME", closes, adjusted, dividends=paid)
    acme = yahoo.evidence("ACME", DAY)
    assert acme.metrics["price"] == approx(closes[DAY]) == acme.prices.iloc[-1]
    assert acme.metrics["pe"] == approx(closes[DAY] / 4)
    assert acme.metrics["dividend_yield"] == approx(1.5 / closes[DAY])


def test_a_later_split_is_undone(server, yahoo):
    closes = server.add(chart={"splits": {date(2025, 2, 3): 10}})
    acme = yahoo.evidence("ACME", DAY)
    assert acme.metrics["price"] == approx(closes[DAY] * 10)
    assert acme.metrics["pe"] == approx(closes[DAY] / 4)
    assert acme.figures["pe"].inputs["diluted earnings per share"] == "40.00 USD"
    assert acme.metrics["price_to_book"] == approx(closes[DAY] * 2e8 / 4e9)
    assert (acme.statements[-1].eps, acme.statements[-1].shares) == (None, None)


def test_no_book_value_from_a_share_count_that_is_not_the_listed_one(server, yahoo):
    server.add(lines={"DilutedAverageShares": 12e8})
    acme = yahoo.evidence("ACME", DAY)
    assert "same shares" in acme.absent["price_to_book"] and acme.metrics["pe"]


@pytest.mark.parametrize(
    "changes",
    [
        {"chart": {"splits": {date(2025, 2, 3): 10}}, "lines": {"DilutedEPS": 40.0}},
        {"chart": {"splits": {date(2025, 2, 3): 10}}, "marketCap": None},
        {"chart": {"splits": {date(2025, 2, 3): 1.2}}},
        {"chart": {"splits": {date(2025, 2, 3): 0.1}}},
        {"lines": {"DilutedEPS": 1.0}},
    ],
    ids=["not restated", "nothing to check by", "spin-off", "reverse split", "depositary ratio"],
)
def test_no_valuation_on_an_uncertain_share_basis(server, yahoo, changes):
    server.add(**changes)
    assert "same shares" in yahoo.evidence("ACME", DAY).absent["pe"]


def test_later_data_cannot_change_a_past_report(server, yahoo, wait):
    closes = server.add()
    first = yahoo.evidence("ACME", DAY)
    server.add(regularMarketPrice=300, marketCap=60e9, trailingEps=-1, dividendYield=9)
    server.chart("ACME", {day: close * (3 if day > DAY else 1) for day, close in closes.items()})
    wait(hours=1)
    second = yahoo.evidence("ACME", DAY)
    assert (second.findings, second.notes) == (first.findings, first.notes)
    assert yahoo.evidence("ACME").metrics["price"] == 300
