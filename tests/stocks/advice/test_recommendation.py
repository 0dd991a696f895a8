import json
import re
from dataclasses import replace
from datetime import date

import pytest

from agentlib import get_model
from agentlib.display.stocks import opinion_view
from agentlib.stocks import advise, open_market
from agentlib.stocks.advice.advisor import consult
from agentlib.stocks.advice.facts import metric_of
from agentlib.stocks.markets.records import AnnualReport, Filing

FLOOD = "A flood at our only mine could stop the supply of iron to both of our factories."
DETAIL = "The mine lies below a river. It has flooded twice, and each time we lost a month of work."
SOUND = {
    "weighing": "Its growth matters more than its swings against the S&P 500.",
    "verdict": "buy",
}


def recommend(*changes, ticker="AAPL", **options):
    report = advise(ticker, "sample", peers=[], **options)
    first = {side: report.evidence.strongest(side)[-1:] for side in ("for", "against")}
    sound = SOUND | {
        f"case_{side}": [metric_of(f.id) for f in found] for side, found in first.items()
    }
    report.model = get_model("scripted", replies=[json.dumps(sound | each) for each in changes])
    return report


def test_each_case_opens_with_its_strongest_finding_whatever_the_model_chose():
    consult(report := recommend({}, horizon="long", risk="low"))
    for side, case in [("for", report.opinion.case_for), ("against", report.opinion.case_against)]:
        strongest, *_, chosen = report.evidence.strongest(side)
        assert [point.finding for point in case] == [strongest, chosen]
    assert report.verdict == "buy" and report.opinion.answer[0].finding.id == "implied"
    (request,) = report.model.requests
    assert "long horizon (over five years), low appetite" in request.messages[-1].content
    allowed = request.schema["properties"]["case_for"]["items"]["enum"]
    assert allowed == [metric_of(each.id) for each in report.evidence.strongest("for")]
    assert not re.search(request.schema["properties"]["weighing"]["pattern"], "It fell 25.7%.")
    assert "the model's opinion" in opinion_view(report).text()
    assert "own list of risks is missing" in opinion_view(report).text()


@pytest.mark.parametrize(
    "fault",
    [
        {"weighing": "It will reach $180."},
        {"weighing": "It grew eight percent."},
        {"weighing": " "},
        {"weighing": "Long. " * 100},
        {"case_for": ["return_1y"]},
        {"verdict": "moon"},
    ],
)
def test_a_fault_is_sent_back_and_withheld_if_it_stays(fault):
    consult(report := recommend(fault, {}))
    assert report.opinion.reason == SOUND["weighing"] and len(report.model.requests) == 2
    consult(report := recommend(fault, fault, fault))
    assert report.opinion is None and "passed the checks" in report.no_opinion


def test_the_risks_are_the_companys_own_headings():
    text = f"## Business Risks\n\n## {FLOOD}\n\n{DETAIL}"
    filed = AnnualReport(
        filing=Filing(form="10-K", filed=date(2022, 10, 28)), sections={"Risk Factors": text}
    )
    report = recommend({"risks": ["risk_1"]})
    report.evidence = replace(report.evidence, annual_report=lambda: filed)
    consult(report)
    assert [point.finding.text for point in report.opinion.risks] == [FLOOD]
    assert FLOOD in opinion_view(report).html() and report.opinion.needed == ""


def test_prices_alone_get_no_verdict_but_a_question_is_answered(script):
    model = script("share_risk", ["GE.beta"])
    assert "prices alone" in advise("GE", "sample", model).no_opinion and model.requests == []
    assert advise("GE", "sample", model, question="Is it risky?").opinion.answer


def test_an_unsettled_jump_leaves_no_leaning_summary_or_verdict(tmp_path, script):
    closes = "Date,Close\n2024-01-12,300\n2024-03-01,100\n2024-04-12,110"
    (tmp_path / "X.csv").write_text(closes, encoding="utf-8")
    report = advise("X", open_market(tmp_path), script("debt"))
    assert "until this is settled" in report.no_opinion
    assert set(report.leanings.values()) == {"unknown"}
