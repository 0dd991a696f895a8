"""How the advisor's answer looks, as HTML and as plain text."""

from functools import cache
from pathlib import Path

from markupsafe import Markup

from agentlib.display.html import Templates, plain
from agentlib.display.view import Static, View
from agentlib.stocks.advice.followup import FollowUp
from agentlib.stocks.advice.report import Report
from agentlib.stocks.opinion import CANNOT_ANSWER, Opinion, Point

Rows = list[tuple[str, str]]
CHOSEN = "The model chose what to show. It wrote none of it, and it can choose badly."
OWN_WORDS = "The weighing and the verdict are the model's opinion. Go by the findings."


@cache
def _templates() -> Templates:
    templates = Templates(Path(__file__).with_name("templates"))
    templates.env.globals.update(
        CANNOT_ANSWER=CANNOT_ANSWER, CHOSEN=CHOSEN, OWN_WORDS=OWN_WORDS, lead=_lead, owner=_owner
    )
    return templates


def opinion_rows(report: Report) -> tuple[str, Rows]:
    """A heading and labelled rows of plain text."""
    if not (opinion := report.opinion):
        return "No opinion", [("Why", report.no_opinion)]
    rows = [("Asked", report.investor.question)]
    if not opinion.verdict:
        rows += [("Research", "; ".join(report.calls))] if report.calls else []
        return f"The answer, {opinion.source}", rows + _answer_rows(opinion)
    rows.append(("Investor", str(report.investor)))
    parts = {
        "Price": _lead(opinion),
        "For": opinion.case_for,
        "Against": opinion.case_against,
        "Risk": opinion.risks,
    }
    rows += [(label, str(point)) for label, points in parts.items() for point in points]
    rows += [("Unknown", opinion.needed)] if opinion.needed else []
    rows += [("Weighing", f"“{opinion.reason}”"), ("Verdict", opinion.verdict.upper())]
    return f"The recommendation, {opinion.source}", [*rows, ("Note", OWN_WORDS)]


def follow_up_rows(follow_up: FollowUp) -> tuple[str, Rows]:
    rows = [("Asked", follow_up.question)]
    if not (opinion := follow_up.opinion):
        return "Follow-up", [*rows, ("Why", follow_up.no_opinion)]
    return f"Follow-up, {opinion.source}", rows + _answer_rows(opinion)


def opinion_html(report: Report) -> Markup:
    """The answer, to go inside a report's card."""
    return _templates().macro("answer.html", "opinion", report)


def opinion_view(report: Report) -> View:
    html = _templates().macro("answer.html", "opinion_alone", report)
    return Static(html, _as_text(*opinion_rows(report)))


def answer_view(follow_up: FollowUp) -> View:
    html = _templates().macro("answer.html", "follow_up", follow_up)
    return Static(html, _as_text(*follow_up_rows(follow_up)))


def _answer_rows(opinion: Opinion) -> Rows:
    if not opinion.answer:
        return [("Answer", f"{CANNOT_ANSWER} {opinion.needed}")]
    rows = []
    for point in opinion.answer:
        rows.append(("Answer", f"{_owner(point, opinion)}{point}"))
        if not point.quoted:  # A quotation ends with its source.
            rows.append(("Source", point.finding.source))
    rows += [("Unknown", opinion.needed)] if opinion.needed else []
    return [*rows, ("Note", CHOSEN)]


def _lead(opinion: Opinion) -> list[Point]:
    """What a recommendation says of the price, unless one of its cases says it."""
    return [each for each in opinion.answer if each not in opinion.case_for + opinion.case_against]


def _owner(point: Point, opinion: Opinion) -> str:
    """Whose finding this is, wherever an answer is about more than one company."""
    others = any(each.ticker != opinion.ticker or each.compared_with for each in opinion.answer)
    return f"{point.ticker}: " if others and not point.compared_with else ""


def _as_text(title: str, rows: Rows) -> str:
    return plain("\n".join([title, *(f"  {label}: {text}" for label, text in rows)]))
