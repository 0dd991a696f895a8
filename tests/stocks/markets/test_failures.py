import pytest
from curl_cffi.requests.exceptions import Timeout
from pytest import approx

from agentlib.stocks.markets import yahoo_timeouts
from agentlib.stocks.markets.records import MarketError

REPORTED = {"result": None, "error": {"code": "Internal Server Error", "description": "Oops"}}


@pytest.fixture
def silence(server, monkeypatch):
    """silence("/search") makes such requests use up their timeout, on a clock that it returns."""
    clock, answer = [1000.0], server.request
    monkeypatch.setattr(yahoo_timeouts, "monotonic", lambda: clock[0])

    def silence(piece):
        def request(method, url, timeout, **options):
            if piece and piece in url:
                clock[0] += timeout
                raise Timeout("timed out")
            return answer(method, url, **options)

        server.request = request
        return clock

    return silence


def test_a_silent_yahoo_costs_twelve_seconds_however_many_tickers(server, yahoo, silence):
    server.add()
    clock = silence("yahoo")
    for ticker in "ACME", "BOLT", "Some Name":
        with pytest.raises(MarketError, match="did not answer in time"):
            yahoo.evidence(ticker)
    assert 0 < clock[0] - 1000 <= 12
    silence(None)
    yahoo.source.try_again()
    assert yahoo.evidence("ACME").failed == {}


def test_a_silent_yahoo_gives_the_cache_and_is_asked_again_later(server, yahoo, wait, silence):
    server.add()
    first = yahoo.evidence("ACME")
    wait(days=2)
    clock = silence("yahoo")
    stale = yahoo.evidence("ACME")
    assert stale.findings == first.findings and "did not answer in time" in stale.notes[0]
    assert clock[0] - 1000 <= 12
    silence(None)[0] += 61
    assert yahoo.evidence("ACME").fetched > first.fetched


def test_one_silent_service_spoils_no_other(server, yahoo, silence):
    server.add()
    server.add("BOLT")
    clock = silence("/search")
    assert [list(yahoo.evidence(t).failed) for t in ("ACME", "BOLT")] == [["headlines"]] * 2
    assert clock[0] - 1000 == 9


@pytest.mark.parametrize("fault", [500, 429, "<html>", Timeout("timed out")])
@pytest.mark.parametrize(
    ("piece", "kept"), [("/quoteSummary/", {"pe": 20}), ("/quote?", {"dividend_yield": 0.03})]
)
def test_half_of_a_profile_is_kept_but_not_cached(server, yahoo, piece, kept, fault):
    server.add()
    detail = {"currency": "USD", "dividendYield": 0.03}
    server.summaries["ACME"] |= {"summaryDetail": detail, "financialData": {"currentPrice": 100}}
    server.broken[piece] = fault
    acme = yahoo.evidence("ACME")
    assert {name: acme.metrics[name] for name in kept} == approx(kept)
    assert "only part" in acme.failed["profile"]
    server.broken.clear()
    yahoo.source.try_again()
    assert yahoo.evidence("ACME").failed == {}


def test_a_ratio_that_we_do_not_use_cannot_cost_the_profile(server, yahoo):
    server.add()
    server.broken["trailingPegRatio"] = 500
    assert yahoo.evidence("ACME").failed == {}


def test_statements_that_arrive_are_kept(server, yahoo):
    server.add()
    server.broken["annualOperatingCashFlow"] = 500
    acme = yahoo.evidence("ACME")
    assert (acme.metrics["revenue"], acme.metrics["free_cash_flow"]) == (12e9, None)
    assert "error 500" in acme.failed["statements"]


@pytest.mark.parametrize(
    ("piece", "name", "part"),
    [("/chart/ACME", "chart", "prices"), ("/timeseries/", "timeseries", "statements")],
)
def test_a_500_with_a_report_in_it_is_not_taken_for_no_data(server, yahoo, piece, name, part):
    server.add()
    answer = server.answer
    server.answer = lambda path, q: (500, {name: REPORTED}) if piece in path else answer(path, q)
    assert yahoo.evidence("ACME").failed[part] == "Yahoo answered with error 500."
    server.answer = answer
    assert yahoo.evidence("ACME").failed == {}
