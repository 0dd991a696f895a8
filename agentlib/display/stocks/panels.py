"""A report's three panels: what the price assumes, the trends, and the peers."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from agentlib.stocks.advice.report import Report
from agentlib.stocks.analysis import dcf
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.analysis.metrics import METRICS, show
from agentlib.stocks.wording import count, percent

PRICE = "What the price assumes"


class Panel(NamedTuple):
    """`marked` is the row and column of a cell to pick out."""

    title: str
    lead: str
    table: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    marked: tuple[int, int] | None = None

    def rows(self) -> list[tuple[str, str]]:
        """The panel as labelled lines of text."""
        rows = [("", self.lead)] if self.lead else []
        for label, cells in [] if self.table is None else self.table.iterrows():
            rows.append(("", f"{label}. {'; '.join(f'{k}: {v}' for k, v in cells.items())}"))
        return rows + [("Note", note) for note in self.notes]


def panels(report: Report) -> Iterator[Panel]:
    yield price_panel(report.evidence)
    if report.evidence.trends:
        yield trends_panel(report.evidence)
    if report.peers.companies or report.peers.notes:
        yield peers_panel(report)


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
        else f"To be worth today's price, its free cash flow must change by {growth:+z.1%} a year "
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


def trends_panel(evidence: Evidence) -> Panel:
    trends = evidence.trends.values()
    ends = sorted({end for trend in trends for end in trend.shown})
    rows = {t.label: [*(t.shown.get(end, "–") for end in ends), t.change] for t in trends}
    table = pd.DataFrame.from_dict(rows, orient="index", columns=[*map(str, ends), "Change"])
    return Panel("Trends", "", table, ("Each column is the fiscal year that ended on that day.",))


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
