"""The advisor's tools: one for each kind of question that an investor asks.

Each returns a line for each item, under an id that the answer can cite. What is missing gets a line
too, so that the model can choose "this is not known" in place of something beside the point.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from agentlib.errors import AgentError
from agentlib.stocks.advice import passages
from agentlib.stocks.advice.crashes import crash_comparison, crash_finding
from agentlib.stocks.advice.facts import comparison, fact, metric_of
from agentlib.stocks.analysis.evidence import Evidence, Finding
from agentlib.stocks.analysis.metrics import METRICS
from agentlib.stocks.analysis.periods import period_finding
from agentlib.stocks.analysis.view import Absent
from agentlib.stocks.opinion import Point
from agentlib.tools import Tool, tool

LookUp = Callable[[str], Evidence]
MOST_COMPARED = 5

# Each tool's description, and the findings or figures that it gives.
SUBJECTS = {
    "valuation": (
        "Whether the stock is cheap or expensive, what its price assumes, and its size.",
        "pe implied book sales price size",
    ),
    "dividend": (
        "The dividend: how much it pays, and whether it is safe.",
        "dividend payout dividend_trend",
    ),
    "past_growth": (
        "How revenue and earnings have grown or shrunk so far.",
        "revenue growth quarter revenue_trend earnings earnings_trend",
    ),
    "profitability": (
        "Profit margins, return on equity and free cash flow.",
        "margin gross_margin operating_margin margin_trend loss roe cash cash_trend",
    ),
    "debt": ("Debt, equity and share buybacks.", "debt debt_trend equity shares_trend"),
    "share_returns": (
        "What the shares returned in the last months, year or five years, and against the market.",
        "recent return benchmark longterm trend",
    ),
    "share_risk": (
        "How risky the shares are now: volatility, worst fall in the last year, and beta.",
        "volatility drawdown beta",
    ),
}
# Here a name that is not found may be an index, and the findings compare with one already.
AGAINST_THE_MARKET = ("share_returns", "share_risk")


@dataclass(frozen=True)
class Gap:
    """Something that is not known, in a sentence that says what an answer would need."""

    text: str


class Research:
    """The tools for one question. `found` holds what each id in their results stands for."""

    def __init__(self, company: Evidence, look_up: LookUp, question: str) -> None:
        self.company, self.look_up, self.question = company, look_up, question
        self.found: dict[str, Point | Gap] = {}
        self.companies = {company.ticker: company}
        self.missing_companies: list[Gap] = []

    def tools(self) -> list[Tool]:
        return [
            tool(self.future),
            tool(self.news),
            tool(self.annual_report),
            tool(self.crash),
            tool(self.between_dates),
            *(self._subject_tool(subject) for subject in SUBJECTS),
            tool(self.pros_and_cons),
            tool(self.something_else),
        ]

    def for_every_company(self, point: Point) -> list[Point]:
        """A point on one company, and the same point on each other one that was looked up."""
        if point.quoted or point.compared_with:
            return [point]
        id, points = point.finding.id, []
        for ticker, company in self.companies.items():
            if isinstance(fetched := self.found.get(f"{ticker}.{id}"), Point):
                points.append(fetched)
            elif finding := fact(company, id):
                points.append(Point(ticker, finding))
        return points or [point]

    def future(self) -> str:
        """What a price or a figure will be in the future."""
        expected = [fact(self.company, name) for name in ("analysts", "forward")]
        lines = [self._finding(self.company, each) for each in expected if each]
        needed = "It would need a forecast, and past figures cannot tell the future."
        return "\n".join([*lines, self._gap("future", needed)])

    def news(self) -> str:
        """Recent events and headlines."""
        lines = [self._add(each) for each in passages.headlines(self.company)]
        return "\n".join([*lines, self._gap("news", "It would need news that is not here.")])

    def annual_report(self, keywords: str) -> str:
        """Search the company's own text on its business: what it does, what could go wrong, and
        why its results changed."""
        words = [word for word in keywords[:500].split() if word != self.company.ticker]
        try:
            found = passages.search(self.company, " ".join([self.question, *words]))
        except Absent as reason:
            lines = [self._add(each) for each in passages.description(self.company)]
            needed = f"It would need the text of the annual report. {reason}"
            return "\n".join([*lines, self._gap("report", needed)])
        return "\n".join(self._add(each) for each in found)

    def crash(self, year: int, tickers: list[str] | None = None) -> str:
        """How the shares did in a past crash, crisis or bear market."""
        companies, lines = self._companies(tickers)
        try:
            if len(companies) > 1:
                lines.append(self._compared(companies, crash_comparison(companies, year)))
            else:
                lines.append(self._finding(self.company, crash_finding(self.company, year)))
        except Absent as reason:
            lines.append(self._gap("prices", f"It would need daily prices for {year}. {reason}"))
        return "\n".join(lines)

    def between_dates(self, start: date, end: date, tickers: list[str] | None = None) -> str:
        """What the shares returned in a calendar year or period that the question names."""
        start, end = sorted([start, end])
        companies, lines = self._companies(tickers)
        for company in companies:
            try:
                lines.append(self._finding(company, period_finding(company, start, end)))
            except Absent as reason:
                needed = f"It would need {company.ticker}'s prices from {start} to {end}. {reason}"
                lines.append(self._gap(f"{company.ticker}_prices", needed))
        return "\n".join(lines)

    def pros_and_cons(self, tickers: list[str] | None = None) -> str:
        """The strongest points for and against buying the stock."""
        companies, lines = self._companies(tickers)
        for company in companies:
            best = company.strongest("for")[:3] + company.strongest("against")[:3]
            lines += [self._finding(company, each, f"({each.side}) ") for each in best]
        return "\n".join(lines) or self._gap("sides", "No finding counts for it or against it.")

    def something_else(self, data_needed: str) -> str:
        """Any other subject, or the investor's own affairs."""
        named = " ".join(data_needed.split())[:100]
        return self._gap("other", f"It would need other data. In the model's words: “{named}”.")

    def _subject_tool(self, subject: str) -> Tool:
        description, names = SUBJECTS[subject]

        def look(tickers: list[str] | None = None) -> str:
            companies, lines = self._companies(tickers)
            if lines and len(companies) == 1 and subject not in AGAINST_THE_MARKET:
                return "\n".join(lines)  # Half of a comparison is no answer.
            for name in names.split():
                if len(companies) > 1 and (both := comparison(companies, name)):
                    lines.append(self._compared(companies, both))
                else:
                    lines += [line for each in companies if (line := self._fact(each, name))]
            return "\n".join(lines)

        return tool(look, name=subject, description=description)

    def _companies(self, others: list[str] | None) -> tuple[list[Evidence], list[str]]:
        """This company and the others that the market has, and a line for each that it has not."""
        companies, lines = {self.company.ticker: self.company}, []
        for name in (others or [])[:MOST_COMPARED]:
            try:
                other = self.look_up(name)
                companies.setdefault(other.ticker, other)
            except AgentError as error:
                name = " ".join(name.split())[:40]
                gap = Gap(f"It would need data on {name}. {error}")
                self.missing_companies.append(gap)
                lines.append(self._line(f"missing.{name}", gap, f"There is no data on {name}."))
        self.companies |= companies
        return list(companies.values()), lines

    def _fact(self, company: Evidence, name: str) -> str:
        if finding := fact(company, name):
            return self._finding(company, finding)
        if reason := company.absent.get(metric_of(name)):
            label = METRICS[metric_of(name)].label
            needed = f"{label} is not known for {company.ticker}. {reason}"
            return self._line(f"{company.ticker}.{name}", Gap(needed), f"{label}: unknown.")
        return ""

    def _finding(self, company: Evidence, finding: Finding, label: str = "") -> str:
        return self._add(Point(company.ticker, finding), label)

    def _compared(self, companies: list[Evidence], finding: Finding) -> str:
        first, *others = [each.ticker for each in companies]
        return self._add(Point(first, finding, compared_with=others))

    def _add(self, point: Point, label: str = "") -> str:
        id = f"{'+'.join([point.ticker, *point.compared_with])}.{point.finding.id}"
        return self._line(id, point, label + point.finding.text)

    def _gap(self, name: str, text: str) -> str:
        return self._line(f"missing.{name}", Gap(text), text)

    def _line(self, id: str, item: Point | Gap, text: str) -> str:
        """One line, whatever the text holds, so that no text can pass for another item."""
        id = re.sub(r"[\s\[\]]", "_", id)
        self.found[id] = item
        return f"[{id}] {' '.join(text.split())}"
