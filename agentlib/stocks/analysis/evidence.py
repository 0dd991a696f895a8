"""Everything that is known about one security on one day: the material of a report."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, Literal

from agentlib.stocks.markets.jumps import Doubt
from agentlib.stocks.markets.records import AnnualReport, Filing, Headline, Kind, Statement

if TYPE_CHECKING:
    import pandas as pd

Side = Literal["for", "against", "neutral"]
Topic = Literal["info", "returns", "risk", "financials"]
Group = Literal["value", "quality", "growth", "momentum", "risk"]


@dataclass(frozen=True)
class Figure:
    """A metric's value, the sentence that states it, and how it was reached."""

    value: float
    text: str
    formula: str
    inputs: dict[str, str]
    date: date
    caveat: str = ""
    source: str = ""


@dataclass(frozen=True)
class Finding:
    """A sentence that Python wrote, and all that is needed to check it.

    `strength` runs from 0 to 1 and only ranks findings. Show `caveat` wherever `text` is shown.
    """

    id: str
    text: str
    side: Side
    topic: Topic
    strength: float
    caveat: str
    rule: str
    formula: str
    inputs: dict[str, str]
    source: str
    date: date
    group: Group | None = None


@dataclass(frozen=True)
class Trend:
    """One line of the accounts, by the year's end. `change` says in words how it moved.

    `yearly` is the compound rate, or a margin's change for each year. A loss has no such rate.
    """

    label: str
    values: dict[date, float]
    shown: dict[date, str]
    years: int
    yearly: float | None
    change: str


@dataclass(frozen=True)
class Dividend:
    """What one share was paid in the year to `end`. `source` says in words where that is from."""

    end: date
    per_share: float
    currency: str | None
    source: str
    filing: Filing | None = None


@dataclass(frozen=True, eq=False)
class Evidence:
    """`absent` gives the reason for each None in `metrics`, and `figures` the working of the rest.

    Returns come from `prices`, which include dividends where the source does; moving averages
    come from `closes`. Both are empty if there is no price history. `doubts` holds the jumps in
    its prices and its benchmark's that nothing explains, and each series begins at its last.

    `statements` and `dividends` hold up to ten years, oldest first. `annual_report()` fetches the
    report's text when it is first called, or raises MarketError with the reason that there is none.
    """

    ticker: str
    name: str
    kind: Kind
    sector: str
    description: str
    as_of: date
    currency: str | None
    source: str
    fetched: datetime | None
    sample: bool
    notes: list[str]
    failed: dict[str, str]
    doubts: list[Doubt]
    prices: "pd.Series[float]"
    prices_label: str
    closes: "pd.Series[float]"
    benchmark: "pd.Series[float] | None"
    benchmark_name: str | None
    statements: list[Statement]
    statement_currency: str | None
    dividends: list[Dividend]
    annual_report: Callable[[], AnnualReport]
    headlines: list[Headline]
    metrics: dict[str, float | None]
    absent: dict[str, str]
    figures: dict[str, Figure]
    findings: list[Finding]
    trends: dict[str, Trend]

    @property
    def prices_only(self) -> bool:
        """Whether nothing is known of a business behind the price."""
        return not (self.about("financials") or "pe" in self.figures)

    def about(self, subject: Topic | Group) -> list[Finding]:
        return [each for each in self.findings if subject in (each.topic, each.group)]

    def strongest(self, side: Side) -> list[Finding]:
        """The strongest finding of each group on one side, so that one fact counts once."""
        found = sorted((f for f in self.findings if f.side == side), key=lambda f: -f.strength)
        fell = side == "against" and any(f.id == "return" for f in found)
        best: dict[Group | None, Finding] = {}
        for finding in found:
            # In a year of loss, the worst fall is that loss over again.
            group = "momentum" if fell and finding.id == "drawdown" else finding.group
            best.setdefault(group, finding)
        return list(best.values())

    def __repr__(self) -> str:
        return f"<Evidence on {self.name} ({self.ticker}), {self.as_of}, from {self.source}>"
