import shutil
from pathlib import Path

import pytest
import yfinance
from curl_cffi.requests.exceptions import ConnectionError

from agentlib.errors import UsageError
from agentlib.plumbing import settings
from agentlib.stocks.analysis.market import open_market
from agentlib.stocks.markets.records import MarketError, UnknownSymbol

FAULTS = [
    (429, "limiting our requests"),
    (ConnectionError("proxy user:secret"), "could not be reached"),
    (503, "could not be read|error 503"),
    ("<html>Sign in to the wifi</html>", "could not be read"),
]


@pytest.mark.parametrize("typed", ["ACME", "acme", "Anvils"])
def test_a_repeated_report_makes_no_request(server, yahoo, wait, typed):
    server.add()
    server.lists("Anvils", ("ACME", "Anvils Inc.", "NMS"))
    first = yahoo.evidence(typed)
    server.asked.clear()
    wait(minutes=59)
    second = open_market("yahoo", session=server).evidence(typed)
    assert server.asked == []
    assert (second.findings, second.fetched) == (first.findings, first.fetched)


def test_after_an_hour_everything_is_fetched_again(server, yahoo, wait):
    server.add()
    yahoo.evidence("ACME")
    server.add(regularMarketPrice=110.0, lines={"TotalRevenue": 5e9})
    wait(hours=1)
    acme = yahoo.evidence("ACME")
    assert (acme.metrics["price"], acme.metrics["revenue"], acme.fetched.hour) == (110, 5e9, 23)


@pytest.mark.parametrize(("fault", "cause"), FAULTS)
def test_a_failure_with_no_cache_names_the_sample_and_is_not_remembered(
    server, yahoo, fault, cause
):
    server.add()
    server.broken["yahoo"] = fault
    with pytest.raises(MarketError, match=f"({cause}).*the market .sample.") as raised:
        yahoo.evidence("ACME")
    assert not isinstance(raised.value, UnknownSymbol) and "secret" not in str(raised.value)
    assert yfinance.config.debug.hide_exceptions
    server.broken.clear()
    assert yahoo.evidence("ACME").failed == {}


@pytest.mark.parametrize("fault", [fault for fault, _ in FAULTS] + [404])
def test_a_failure_uses_the_cache_and_shows_its_age(server, yahoo, wait, fault):
    server.add()
    first = yahoo.evidence("ACME")
    server.broken["yahoo"] = fault
    wait(days=3)
    stale = yahoo.evidence("acme")
    assert (stale.findings, stale.fetched) == (first.findings, first.fetched)
    assert "3 days old: fetched 2025-06-30 22:00 UTC" in stale.notes[0]
    assert "benchmark" in stale.notes[-1]


@pytest.mark.parametrize(
    ("piece", "part", "kept"),
    [
        ("/search", "headlines", "pe"),
        ("annual", "statements", "pe"),
        ("/quoteSummary/", "profile", "revenue_growth"),
        ("/chart/SPY", "benchmark", "return_1y"),
        ("/chart/ACME", "prices", "pe"),
    ],
)
def test_one_failed_part_does_not_sink_the_report(server, yahoo, piece, part, kept):
    server.add()
    server.broken[piece] = 429
    acme = yahoo.evidence("ACME")
    assert list(acme.failed) == [part] and "limiting" in acme.failed[part]
    assert acme.name == "Acme Anvils, Inc." and acme.metrics[kept] is not None
    server.broken.clear()
    assert yahoo.evidence("ACME").failed == {}


def test_an_empty_answer_is_asked_for_again_after_five_minutes(server, yahoo, wait):
    with pytest.raises(UnknownSymbol):
        yahoo.evidence("ACME")
    server.add()
    wait(minutes=5)
    assert yahoo.evidence("ACME").failed == {}


def test_a_session_that_yfinance_refuses(server):
    server.add()
    with pytest.raises(UsageError, match="session"):
        open_market("yahoo", session="a string").evidence("ACME")


def test_a_name_is_found_in_the_cache_when_yahoo_fails(server, yahoo, wait):
    server.add()
    server.lists("Anvils", ("ACME", "Anvils Inc.", "NMS"))
    yahoo.evidence("Anvils")
    server.broken["yahoo"] = 429
    wait(days=2)
    assert "2 days old" in yahoo.evidence("Anvils").notes[0]


def test_pence_are_pounds_even_without_the_profile(server, yahoo):
    server.add("ACME.L", currency="GBp", regularMarketPrice=250)
    server.broken["/quote"] = 500
    acme = yahoo.evidence("ACME.L")
    assert (acme.metrics["price"], acme.currency, acme.metrics["pe"]) == (2.5, "GBP", None)


def spoil_cache(content):
    files = list(settings.cache().glob("yahoo/*"))
    for path in files:
        path.write_bytes(content)
    return files


@pytest.mark.parametrize(
    "content", [b"", b"[1]", b'{"format": "market cache", "version": 1, "entry": {"part": 3}}']
)
def test_a_damaged_cache_is_replaced(server, yahoo, content):
    server.add()
    first = yahoo.evidence("ACME")
    spoil_cache(content)
    second = yahoo.evidence("ACME")
    assert (second.findings, second.notes) == (first.findings, first.notes)
    server.asked.clear()
    assert yahoo.evidence("ACME").findings == first.findings and server.asked == []


def test_a_newer_cache_is_named_and_left_as_it_is(server, yahoo):
    server.add()
    first = yahoo.evidence("ACME")
    files = spoil_cache(content := b'{"format": "market cache", "version": 99}')
    second = yahoo.evidence("ACME")
    assert second.findings == first.findings
    assert all(f"{path} is a version 99" in " ".join(second.notes) for path in files)
    assert {path.read_bytes() for path in files} == {content}


@pytest.mark.parametrize("folder", ["stored_by_0_2", "stored_by_0_3"])
def test_what_earlier_versions_stored_still_opens(server, yahoo, folder):
    stored = Path(__file__).with_name(folder)
    shutil.copytree(stored / "yahoo", settings.cache() / "yahoo")
    server.asked.clear()
    for market in yahoo, open_market(stored):
        acme = market.evidence("ACME")
        assert (acme.metrics["pe"], acme.metrics["revenue"], acme.failed) == (20, 12e9, {})
        assert len(acme.prices) == len(acme.benchmark) == 4
    assert server.asked == []


def test_a_cache_that_cannot_be_written_costs_nothing(server, yahoo):
    server.add()
    settings.cache().write_bytes(b"in the way")
    assert yahoo.evidence("ACME").metrics["pe"] == 20
