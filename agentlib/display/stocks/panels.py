"""A report's tables: what the price assumes, the peers, the accounts and the dividends."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import pandas as pd

from agentlib.stocks.advice.report import Report
from agentlib.stocks.analysis import dcf
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.analysis.metrics import METRICS, show
from agentlib.stocks.markets.records import Filing, Statement
from agentlib.stocks.wording import count, money, percent

PRICE = "What the price assumes"
TRANSCRIBED = "transcribed by a model"
LINES = {
    "revenue": "Revenue",
    "gross_profit": "Gross profit",
    "operating_income": "Operating income",
    "net_income": "Net income",
    "operating_cash_flow": "Operating cash flow",
    "capital_expenditure": "Capital spending",
    "free_cash_flow": "Free cash flow",
    "equity": "Equity",
    "debt": "Debt",
    "shares": "Shares",
    "eps": "Earnings per share",
    "gross_margin": "Gross margin",
    "operating_margin": "Operating margin",
    "profit_margin": "Profit margin",
}
WORKED_OUT_FROM = {
    "free_cash_flow": ["operating_cash_flow", "capital_expenditure"],
    "gross_margin": ["gross_profit", "revenue"],
    "operating_margin": ["operating_income", "revenue"],
    "profit_margin": ["net_income", "revenue"],
}


Cell = tuple[str, list[Filing | str]]  # A figure, and where it came from.


class Panel(NamedTuple):
    """`marked` is the row and column of a cell to pick out. `sources` has each cell's origin."""

    title: str
    lead: str
    table: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    marked: tuple[int, int] | None = None
    sources: list[list[list[Filing | str]]] | None = None

    def rows(self) -> list[tuple[str, str]]:
        """The panel as labelled lines of text."""
        rows = [("", self.lead)] if self.lead else []
        if self.table is not None:
            for label, cells in self.table.iterrows():
                figures = "; ".join(f"{column}: {cell}" for column, cell in cells.items())
                rows.append(("", f"{label}. {figures}"))
        return rows + [("Note", note) for note in self.notes]


def panels(report: Report) -> Iterator[Panel]:
    yield price_panel(report.evidence)
    if report.peers.companies or report.peers.notes:
        yield peers_panel(report)


def record_panels(evidence: Evidence) -> Iterator[Panel]:
    if evidence.statements:
        yield accounts_panel(evidence)
    if evidence.trends:
        changes = {trend.label: trend.change for trend in evidence.trends.values()}
        yield Panel("Trends", "", pd.DataFrame({"Change": changes}))
    if evidence.dividends:
        yield dividends_panel(evidence)


def price_panel(
    evidence: Evidence,
    discount_rate: float = dcf.DISCOUNT_RATE,
    terminal_growth: float = dcf.TERMINAL_GROWTH,
) -> Panel:
    if "implied_growth" in evidence.absent:
        return Panel(PRICE, f"This cannot be worked out. {evidence.absent['implied_growth']}")
    cash = evidence.figures["usual_fcf_yield"]

    def needed(rate: float, after: float) -> str:
        return show("implied_growth", dcf.implied_growth(cash.value, rate, after))

    rates = [discount_rate + step for step in (-0.02, -0.01, 0, 0.01, 0.02)]
    afters = [terminal_growth + step for step in (-0.01, 0, 0.01)]
    table = pd.DataFrame(
        {f"Then {percent(after)}": [needed(rate, after) for rate in rates] for after in afters},
        index=[f"Discount rate {percent(rate)}" for rate in rates],
    )
    growth = dcf.implied_growth(cash.value, discount_rate, terminal_growth)
    lead = (
        "At these rates, no growth from -50% to 100% a year explains the price."
        if growth is None
        else f"To be worth this price, its free cash flow must change by {growth:+z.1%} a year "
        f"for ten years, and by {terminal_growth:+z.1%} a year after that."
    )
    notes = (
        "Each cell is the yearly growth that the price needs. The discount rate is the yearly "
        "return that you ask for, and “then” is the growth after the tenth year.",
        f"{cash.text} {cash.caveat}",
    )
    return Panel(PRICE, f"{lead} {_past_growth(evidence)}".strip(), table, notes, marked=(2, 1))


def _past_growth(evidence: Evidence) -> str:
    past = [
        f"{trend.label.lower()} {trend.yearly:+z.1%} a year over {count(trend.years, 'year')}"
        for name in ("free_cash_flow", "revenue")
        if (trend := evidence.trends.get(name)) and trend.yearly is not None
    ]
    return f"Its own record: {', and '.join(past)}." if past else ""


def accounts_panel(evidence: Evidence) -> Panel:
    scale, unit = scale_of(evidence)
    rows = {}
    for name, label in LINES.items():
        cells = [_cell(evidence, year, name, scale) for year in evidence.statements]
        if any(sources for _, sources in cells):
            rows[label] = cells
    lead = (
        f"In {unit}, for the fiscal year that ended in each month. Shares are in "
        f"{unit.split()[0]} too, but earnings per share are not. Free cash flow is operating cash "
        "flow less capital spending."
    )
    return _yearly("Accounts", lead, [year.end for year in evidence.statements], rows)


def dividends_panel(evidence: Evidence) -> Panel:
    paid = evidence.dividends
    cells: list[Cell] = [(money(x.per_share, None), [x.filing or x.source]) for x in paid]
    currency = f", in {paid[-1].currency}" if paid[-1].currency else ""
    lead = f"What one share got in the year that ended in each month{currency}."
    return _yearly("Dividends", lead, [each.end for each in paid], {"Per share": cells})


def _yearly(title: str, lead: str, ends: list[date], rows: dict[str, list[Cell]]) -> Panel:
    """A figure that a model copied gets a star, so that nobody has to open it to learn that."""
    figures = [
        [f"{text}*" if TRANSCRIBED in str(sources) else text for text, sources in cells]
        for cells in rows.values()
    ]
    table = pd.DataFrame(figures, list(rows), [f"{end:%b %Y}" for end in ends])
    notes = (f"* This figure was {TRANSCRIBED}, and no person has checked it.",)
    sources = [[sources for _, sources in cells] for cells in rows.values()]
    return Panel(title, lead, table, notes if "*" in str(figures) else (), sources=sources)


def scale_of(evidence: Evidence) -> tuple[float, str]:
    """What to divide the accounts by, and that in words."""
    largest = max(abs(year.revenue or year.net_income or 0) for year in evidence.statements)
    scale, word = (1e9, "billions") if largest >= 1e10 else (1e6, "millions")
    currency = evidence.statement_currency
    return scale, f"{word} of {currency}" if currency else word


def _cell(evidence: Evidence, year: Statement, name: str, scale: float) -> Cell:
    if name in WORKED_OUT_FROM:
        value = evidence.trends[name].values.get(year.end) if name in evidence.trends else None
    else:
        value = getattr(year, name)
    if value is None:
        return "–", []
    shown = value if name == "eps" else value / scale
    text = percent(value) if "margin" in name else f"{shown:z,.{2 if abs(shown) < 100 else 1}f}"
    filings = [year.filings.get(line) for line in WORKED_OUT_FROM.get(name, [name])]
    unnamed = f"{evidence.source}, which names no filing. The year ended on {year.end}."
    return text, list(dict.fromkeys(filing or unnamed for filing in filings))


def peers_panel(report: Report) -> Panel:
    peers = report.peers
    rows = {
        METRICS[each.metric].label: {
            report.evidence.ticker: show(each.metric, each.value),
            "Peers' median": show(each.metric, each.peer_median),
            "Place": each.place,
        }
        for each in peers.standings
    }
    names = ", ".join(peer.ticker for peer in peers.companies)
    table = pd.DataFrame.from_dict(rows, orient="index") if rows else None
    return Panel("Peers", f"Compared with {names}." if names else "", table, tuple(peers.notes))
