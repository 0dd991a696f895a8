"""What the prose of lesson 03 says about its outputs."""

import re

import pytest

from agentlib import get_model
from agentlib.stocks import advise
from agentlib.stocks.advice.followup import SUGGESTED


@pytest.fixture
def cell(lesson_output):
    return lambda name: lesson_output("03_the_stock_advisor", name)


def choices(text):
    parts = re.split(r"^=== \w+: (.*)\n", text, flags=re.MULTILINE)[1:]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def test_the_advisor_works_first(cell):
    assert "Answer: The dividend takes about 13% of free cash flow." in cell("setup")


def test_the_learners_advisor_chooses_well(cell):
    assert cell("choose") == "'growth'"
    chosen = re.findall(r"Tool: (\w+). Finding: (\w+)", cell("answer"))
    assert chosen == [("growth", "growth"), ("dividend", "payout"), ("risk", "drawdown")]


def test_the_model_makes_a_false_claim_from_a_true_figure(cell):
    assert cell("return") == "Apple -29.29%, the S&P 500 -20.96%"
    assert "underperformed the S&P 500 by 29.3%" in cell("free-prose")


def test_it_says_that_it_cannot_answer_only_when_that_is_an_option(cell):
    assert "cannot answer" not in cell("future") and "cannot answer" in cell("way-out")


def test_the_library_answers_each_question_from_the_right_finding(cell):
    wanted = ["trough on 2020-03-23", "lower for KO", "cannot answer", "trailed", "Volatility"]
    answers = choices(cell("questions")).values()
    for words, answer in zip([*wanted, "Revenue rose"], answers, strict=True):
        assert words in answer and "Verdict" not in answer


def test_each_company_with_accounts_gets_a_verdict(cell):
    shown = choices(cell("dropdown"))
    assert "prices alone" in shown.pop("GE")
    assert len(shown) == 5 and all("Verdict: HOLD" in each for each in shown.values())
    assert "moderate volatility" in shown["AAPL"] and "in one year was ouch" in shown["JPM"]


def test_follow_ups_are_recorded_in_any_order():
    report = advise("AAPL", "sample", get_model("replay"))
    questions = [*reversed(SUGGESTED), "Is the dividend safe?", "Is it riskier than Coca-Cola?"]
    assert all(report.ask(question).opinion.answer for question in questions)


def test_three_of_four_raw_figures_are_a_hundred_times_too_big(cell):
    assert re.findall(r"[\d,.]+", cell("naive")) == ["250.00", "1,250.0", "320.0", "8.0"]
    assert "2.50 GBP. P/E is 12.5. The dividend yield is 3.20%." in cell("stock-info")
