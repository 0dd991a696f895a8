"""How the advisor's answer looks, as HTML and as plain text."""

from functools import cache
from pathlib import Path

from markupsafe import Markup

from agentlib.display.html import Templates, plain
from agentlib.display.view import Static, View
from agentlib.stocks.advice.followup import MARK, FollowUp
from agentlib.stocks.advice.report import Report, stated

UNCHECKED = (
    "The words in quotation marks are the model's own. Python checked what it cites and that it "
    "adds no figure, but not that its words are true: go by the findings."
)
NO_VERDICT = "No buy or sell: there are only prices to go on"


@cache
def _templates() -> Templates:
    templates = Templates(Path(__file__).with_name("templates"))
    templates.env.globals.update(mark=MARK, UNCHECKED=UNCHECKED, NO_VERDICT=NO_VERDICT)
    return templates


def opinion_rows(report: Report) -> tuple[str, list[tuple[str, str]]]:
    """A heading and labelled rows of plain text."""
    if not (opinion := report.opinion):
        return "No opinion", [("Why", report.no_opinion)]
    rows = [("Asked", report.investor.question), ("Investor", str(report.investor))]
    rows += [("Research", "; ".join(report.calls))]
    rows += [("Found", f"{each.ticker}: {stated(each.finding)}") for each in opinion.periods]
    cases = {"Answer": opinion.answer, "For": opinion.case_for, "Against": opinion.case_against}
    for label, case in cases.items():
        for each in case:
            owner = "" if each.ticker == opinion.ticker else f"{each.ticker}: "
            rows += [(label, f"{owner}{stated(each.finding)}"), ("Says", f"“{each.meaning}”")]
    rows += [("Weighing", f"“{opinion.reason}”")]
    rows += [("Verdict", report.verdict.upper() if report.verdict else NO_VERDICT)]
    rows += [("What if", f"“{opinion.would_change}”"), ("Note", UNCHECKED)]
    return f"The model's memo, {opinion.source}", rows


def opinion_html(report: Report) -> Markup:
    """The answer, to go inside a report's card."""
    return _templates().macro("answer.html", "opinion", report)


def opinion_view(report: Report) -> View:
    title, rows = opinion_rows(report)
    text = "\n".join([title, *(f"  {label}: {text}" for label, text in rows)])
    return Static(_templates().macro("answer.html", "opinion_alone", report), plain(text))


def answer_view(answer: FollowUp) -> View:
    return Static(_templates().macro("answer.html", "answer", answer), plain(repr(answer)))
