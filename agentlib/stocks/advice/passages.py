"""Other people's words: the annual report and headlines. They are quoted whole, or not at all."""

import re
from datetime import date

from agentlib.documents import Documents
from agentlib.stocks.advice.facts import neutral
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.analysis.view import Absent
from agentlib.stocks.markets.records import AnnualReport, MarketError
from agentlib.stocks.opinion import Point

MOST_HEADLINES, MOST_RISKS = 5, 8
RISKS = "Risk Factors"
SHORT_NAMES = {"Business": "business", RISKS: "risks"}  # For ids. The other one is "results".


def search(company: Evidence, query: str) -> list[Point]:
    """The passages of the annual report that best fit the query. Raises Absent."""
    report = _report(company)
    titles = {SHORT_NAMES.get(title, "results"): title for title in report.sections}
    documents = Documents({name: report.sections[title] for name, title in titles.items()})
    found = documents.search(query).passages
    if not found:
        raise Absent("A search of it found nothing on this.")
    return [
        _from_report(company, report, titles[documents.source(id)], id, text)
        for id, text in found.items()
    ]


def risks(company: Evidence) -> list[Point]:
    """The first risks that the company lists, each as the sentence that heads it. Raises Absent."""
    report = _report(company)
    # Shorter headings, such as "Business Risks", are not sentences. They only group the risks.
    headings = re.findall(r"^#+ (.{40,}\.)$", report.sections.get(RISKS, ""), re.MULTILINE)
    if not headings:
        raise Absent("No list of risks was found in the annual report.")
    return [
        _from_report(company, report, RISKS, f"risk_{number}", text)
        for number, text in enumerate(headings[:MOST_RISKS], 1)
    ]


def description(company: Evidence) -> list[Point]:
    text, source = company.description, company.source
    return [_quote(company, "description", text, source, company.as_of)] if text else []


def headlines(company: Evidence) -> list[Point]:
    points = []
    for number, each in enumerate(company.headlines[:MOST_HEADLINES], 1):
        source = f"Headline, {each.publisher}, {each.published}"
        points.append(_quote(company, f"headline_{number}", each.title, source, each.published))
    return points


def _quote(company: Evidence, id: str, text: str, source: str, day: date) -> Point:
    return Point(company.ticker, neutral(id, text, source, day), quoted=True)


def _report(company: Evidence) -> AnnualReport:
    try:
        return company.annual_report()
    except MarketError as error:
        raise Absent(str(error)) from None


def _from_report(company: Evidence, report: AnnualReport, title: str, id: str, text: str) -> Point:
    text = text.replace(".: ", ". […] ", 1)  # The search puts a passage's heading in front of it.
    source = f"{company.name}, {report.filing}, {title}"
    return _quote(company, id, text, source, report.filing.filed)
