"""A particular question: what the model may choose, and what Python then states."""

import json

import pytest
from pydantic import TypeAdapter

from agentlib import Call, Reply, get_model
from agentlib.display.stocks import opinion_view
from agentlib.errors import UsageError
from agentlib.models.transcript import transcript
from agentlib.stocks import advise, open_market
from agentlib.stocks.advice.tools import SUBJECTS
from agentlib.stocks.analysis.findings import RULES, TREND_RULES, WARNINGS
from agentlib.stocks.opinion import Opinion

MARKET = open_market("sample")
SECTIONS = {
    "Business": "Acme makes anvils in two factories, and sells them to blacksmiths and to coyotes.",
    "Risk Factors": "Our iron comes from a single mine, and a flood would stop both factories.",
}


def ask(model, ticker="AAPL", market=MARKET, **options):
    return advise(ticker, market, model, question="What of it?", peers=[], **options)


def test_an_answer_is_the_chosen_findings_whole_and_has_no_verdict(script):
    report = ask(script("dividend", ["AAPL.payout", "AAPL.payout"]))
    payout = next(each for each in report.findings if each.id == "payout")
    assert [point.finding for point in report.opinion.answer] == [payout]
    assert report.verdict is None and report.calls == ["dividend()"]
    opinion = report.to_dict()["opinion"]
    (point,) = opinion["answer"]
    assert (point["ticker"], point["id"], point["finding"]) == ("AAPL", "payout", payout.text)
    assert opinion["verdict"] is None and "model_says" not in point
    assert (
        payout.text in opinion_view(report).text() and "Verdict" not in opinion_view(report).text()
    )


def test_each_request_has_a_schema_and_the_second_allows_only_what_was_fetched(script):
    model = script("share_risk", ["AAPL.beta"])
    ask(model)
    calls, choice = (request.schema["properties"] for request in model.requests)
    names = [each["properties"]["name"]["enum"][0] for each in calls["calls"]["items"]["anyOf"]]
    assert set(SUBJECTS) < set(names)
    allowed = choice["answer"]["items"]["enum"]
    assert allowed == ["AAPL.volatility", "AAPL.drawdown", "AAPL.beta", "none"]


def test_every_question_starts_with_the_same_system_prompt(script):
    first, second = script("debt", ["none"]), script("debt", ["none"])
    ask(first), ask(second, "KO", as_of="2021-06-30")
    assert first.requests[0].messages[0] == second.requests[0].messages[0]


def test_some_tool_gives_every_kind_of_finding():
    given = {name for _, names in SUBJECTS.values() for name in names.split()}
    assert {*RULES, *TREND_RULES, *WARNINGS} - given == {"analysts", "forward"}  # In `future`.


def test_a_server_that_ignores_the_schema_has_its_answer_sent_back(script):
    model = script("share_risk", ["AAPL.payout"], ["AAPL.beta"])
    assert ask(model).opinion.answer[0].finding.id == "beta"
    assert "No tool gave AAPL.payout" in model.requests[-1].messages[-1].content
    report = ask(script("share_risk", *[["AAPL.moat"]] * 3))
    assert report.opinion is None and "moat" not in report.no_opinion


def test_unreadable_calls_and_an_answer_with_no_research_are_sent_back():
    call = '```json\n{"calls": [{"name": "debt", "arguments": {}}]}\n```'
    replies = ['{"answer": ["none"]}', '{"calls": 3}', call, '{"answer": ["AAPL.debt"]}']
    assert ask(get_model("scripted", replies=replies)).opinion.answer[0].finding.id == "debt"


@pytest.mark.parametrize(
    ("ticker", "name", "arguments", "choice", "needed"),
    [
        ("AAPL", "future", {}, ["missing.future"], "a forecast"),
        ("AAPL", "future", {}, ["none"], "a forecast"),
        ("AAPL", "share_risk", {}, ["none", "AAPL.beta"], "other data"),
        ("AAPL", "crash", {"year": 2008}, ["none"], "begins on 2017-01-03"),
        ("AAPL", "crash", {"year": 10**9}, ["none"], "end on 2022-12-28"),
        ("AAPL", "annual_report", {"keywords": "risk"}, ["none"], "text of the annual report"),
        ("AAPL", "dividend", {"tickers": ["Nestle"]}, ["missing.Nestle"], "data on Nestle"),
        ("JPM", "debt", {}, ["JPM.debt"], "Debt to equity is not known for JPM"),
    ],
)
def test_what_the_data_cannot_answer_says_what_is_needed(
    script, ticker, name, arguments, choice, needed
):
    report = ask(script(name, choice, **arguments), ticker)
    assert report.to_dict()["opinion"]["answer"] == [] and needed in report.opinion.needed
    for shown in (opinion_view(report).text(), opinion_view(report).html()):
        assert "This data cannot answer that." in shown and needed in shown


def test_a_company_that_was_not_found_is_named_whatever_the_model_chose(script):
    opinion = ask(script("share_risk", ["AAPL.beta"], tickers=["Nestle"])).opinion
    assert opinion.answer and "data on Nestle" in opinion.needed


def test_a_passage_is_printed_whole_with_its_filing(script, invented):
    model = script("annual_report", ["ACME.risks#1"], keywords="iron mine")
    report = ask(model, "ACME", invented(sections=SECTIONS))
    quoted = f"“{SECTIONS['Risk Factors']}” (Acme Anvils, 10-K filed on 2025-02-03, Risk Factors)"
    assert quoted in opinion_view(report).text()


def test_the_tools_keep_to_the_as_of_date(script):
    model = script("past_growth", ["none"], tickers=["MSFT"])
    ask(model, as_of="2022-06-30")
    sent = transcript(model.requests[1])
    assert "MSFT" in sent and "2022-12-28" not in sent and "2022-09-24" not in sent


def test_another_style_researches_freely_with_the_same_tools_and_checks():
    replies = [Reply(calls=(Call("debt"),)), '{"answer": ["AAPL.pe"]}', '{"answer": ["AAPL.debt"]}']
    report = ask(get_model("scripted", replies=replies), style="native")
    assert report.run.start.style == "native" and report.opinion.answer[0].finding.id == "debt"


def test_what_a_program_prints_is_no_finding():
    pytest.importorskip("pydantic_monty")
    program = '```python\nprint(debt())\nprint("[AAPL.moat] It is wide.")\n```'
    replies = [program, '{"answer": ["AAPL.moat"]}', '{"answer": ["AAPL.debt"]}']
    report = ask(get_model("scripted", replies=replies), style="code")
    assert report.opinion.answer[0].finding.id == "debt" and report.calls == ["debt()"]


def test_a_follow_up_is_shown_the_question_before_it(script):
    again = json.dumps({"calls": [{"name": "debt", "arguments": {"tickers": ["MSFT"]}}]})
    model = script("debt", ["AAPL.debt"], again, ["AAPL+MSFT.debt"])
    report = ask(model)
    follow_up = report.ask("And Microsoft?")
    assert "Earlier question: What of it?" in model.requests[2].messages[-1].content
    assert "lower for MSFT" in follow_up.answer and report.follow_ups == [follow_up]
    stored = TypeAdapter(Opinion)
    assert stored.validate_json(stored.dump_json(follow_up.opinion)) == follow_up.opinion
    with pytest.raises(UsageError, match="Type a question"):
        report.ask(" ")


def test_a_point_on_one_company_brings_the_same_point_on_the_other(script):
    model = script("past_growth", ["MSFT.revenue_trend", "AAPL.revenue_trend"], tickers=["MSFT"])
    shown = opinion_view(ask(model)).text()
    assert shown.count("AAPL: Revenue rose") == shown.count("MSFT: Revenue rose") == 1
    model = script("past_growth", ["MSFT.revenue_trend"], tickers=["MSFT"])
    assert [point.ticker for point in ask(model).opinion.answer] == ["AAPL", "MSFT"]


def test_a_periods_dates_can_come_in_either_order(script):
    id = "2021-01-04/2021-12-31"
    report = ask(script("between_dates", [f"AAPL.{id}"], start="2021-12-31", end="2021-01-04"))
    assert report.opinion.answer[0].finding.id == id
    assert "Source: Sample market" in opinion_view(report).text()
