import json
import re

import pytest

from agentlib import Reply, get_model
from agentlib.errors import ModelError, UsageError
from agentlib.models import Model
from agentlib.stocks import advise, open_market
from agentlib.stocks.advice.several import advise_each, read_tickers, read_weights


@pytest.fixture(scope="module")
def findings():
    return open_market("sample").evidence("AAPL").findings


def test_with_no_model_the_evidence_is_whole(findings):
    report = advise(" apple ", market="sample", model=None)
    found = json.loads(json.dumps(report.to_dict(), allow_nan=False))
    assert found["notes"] == report.notes and found["peers"]["tickers"] == ["AMD", "MSFT"]
    assert [found[key] for key in list(found)[:4]] == ["AAPL", "Apple Inc.", "2022-12-28", "USD"]
    assert found["metrics"]["return_1y"] == pytest.approx(-0.2929, abs=5e-5)
    assert found["metrics"]["forward_pe"] is None
    assert [(f["id"], f["side"]) for f in found["findings"]] == [(f.id, f.side) for f in findings]
    assert all(list(each) == ["id", "text", "side", "group"] for each in found["findings"])
    assert found["opinion"] is None and "local" in report.no_opinion


def test_the_summary_has_the_strongest_findings_and_the_unknowns():
    summary = advise("AAPL", "sample").summary
    assert summary["for"][0].startswith("Revenue rose") and len(summary["for"]) == 3
    assert summary["against"][0].startswith("It returned -29.3%")
    assert any("Forward P/E" in each for each in summary["unknown"])


def test_the_frame_gives_a_reason_for_each_gap():
    frame = advise("GE", "sample").to_frame()
    assert re.fullmatch(r"-\d+\.\d%", frame.loc["return_1y", "shown"])
    assert frame.loc["pe", "note"] == "There are no financial statements."
    assert frame[frame.value.isna()].note.str.len().min() > 0


@pytest.mark.parametrize("options", [{"horizon": "soon"}, {"risk": 3}, {"question": "a" * 2001}])
def test_a_bad_choice_is_refused_before_any_request(script, options):
    model = script("debt")
    with pytest.raises(UsageError):
        advise("AAPL", "sample", model, **options)
    assert model.requests == []


def test_a_refusal_is_reported_and_not_retried(script):
    model = script("debt", Reply("No advice.", stop="refusal"))
    assert "refused" in advise("AAPL", "sample", model, question="Debt?").no_opinion
    assert len(model.requests) == 2


def test_too_little_evidence_asks_no_model(script, invented):
    model = script("debt")
    report = advise("ACME", invented(days=20), model)
    assert "too little evidence" in report.no_opinion and model.requests == []
    assert report.findings


def test_an_unrecorded_report_says_how_to_get_an_opinion():
    report = advise("AAPL", "sample", get_model("replay"), as_of="2022-06-30")
    assert report.opinion is None and report.findings and report.stop_reason == "unrecorded"
    assert "nothing was recorded" in report.no_opinion and "local" in report.no_opinion


@pytest.mark.parametrize("after", [0, 1])
@pytest.mark.parametrize(
    ("error", "said"),
    [(ModelError("No quota."), "No quota."), (KeyboardInterrupt(), "interrupted")],
)
def test_a_failing_model_keeps_the_evidence_and_the_steps(script, findings, after, error, said):
    inner = script("debt")

    class Failing(Model):
        def complete(self, request):
            if len(inner.requests) == after:
                raise error
            return inner.complete(request)

    report = advise("AAPL", "sample", Failing(), question="Debt?")
    assert report.opinion is None and said in report.no_opinion and report.findings == findings
    assert (report.run is not None) == bool(after)


def test_one_bad_ticker_does_not_sink_the_rest():
    reports, problems = advise_each(["aapl", "NOPE", "Apple", "KO"], open_market("sample"), None)
    assert [report.evidence.ticker for report in reports] == ["AAPL", "KO"]
    assert len(problems) == 1 and "NOPE" in problems[0]


@pytest.mark.parametrize(
    ("text", "tickers"),
    [
        ("AAPL MSFT BRK.B", ["AAPL", "MSFT", "BRK.B"]),
        ("ko pg", ["ko", "pg"]),
        ("Home Depot, $AAPL;KO,", ["Home Depot", "$AAPL", "KO"]),
        ("Merck & Co., Inc., KO", ["Merck & Co., Inc.", "KO"]),
        ("  ", []),
    ],
)
def test_tickers_as_people_type_them(text, tickers):
    assert read_tickers(text, ["KO", "PG"]) == tickers


def test_weights_as_people_type_them():
    assert read_weights("60,40") == read_weights("60% 40%") == read_weights("60/40") == [60, 40]
    assert read_weights("ko = 1, AAPL=3") == {"KO": 1, "AAPL": 3}
    assert read_weights(" Equal ") is None
    for text in ("lots", "KO=1,2", "KO=1,ko=2", ","):
        with pytest.raises(UsageError, match="one weight for each"):
            read_weights(text)
