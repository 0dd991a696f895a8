import pytest
from pytest import approx

from agentlib.errors import UsageError
from agentlib.stocks import advise


def test_peers_are_of_the_same_sector_unless_named():
    peers = advise("KO", "sample").peers
    assert [each.ticker for each in peers.companies] == ["PEP", "PG", "WMT"]
    margin = next(each for each in peers.standings if each.metric == "profit_margin")
    assert margin.peer_median == approx(7_618 / 79_474)
    assert margin.place == "highest of 4"
    assert advise("GE", "sample").peers.companies == []


def test_a_peer_counts_only_where_it_has_the_figure():
    report = advise("KO", "sample", peers=["pfe", "MSFT", "KO", "PFE", "NOPE"], as_of="2022-09-01")
    peers = report.peers
    assert [(p.ticker, str(p.as_of)) for p in peers.companies] == [
        ("PFE", "2022-09-01"),
        ("MSFT", "2022-09-01"),
    ]
    among = {each.metric: each.among for each in peers.standings}
    assert (among["profit_margin"], among["return_1y"]) == (2, 3)
    assert "NOPE is left out" in report.to_dict()["notes"][-1]


def test_too_many_peers_are_refused():
    with pytest.raises(UsageError, match="up to 25"):
        advise("KO", "sample", peers=["PG"] * 26)
