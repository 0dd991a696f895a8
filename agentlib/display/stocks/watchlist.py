"""Several reports as one table with a row for each ticker, to sort and to save as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from agentlib.errors import FileError, UsageError
from agentlib.stocks.advice.report import Report
from agentlib.stocks.analysis.metrics import METRICS, show
from agentlib.stocks.compare import differences, price_label, some, unsettled

# Short headings for the figures that the table shows. The CSV holds every figure.
FIGURES = {
    "price": "Price",
    "pe": "P/E",
    "fcf_yield": "Cash flow yield",
    "dividend_yield": "Dividend yield",
    "revenue_growth": "Revenue growth",
    "return_1y": "1-year return",
    "volatility_1y": "Volatility",
}
SORTABLE = ["ticker", *FIGURES, "groups", "verdict"]
LEGEND = (
    "Findings fall into five groups: value, quality, growth, momentum and risk. ▲ counts the "
    "groups that are for a stock, and ▼ those against. A dash is unknown or meaningless, and ≈ "
    "is approximate: each report says why. P/E and growth use each company's latest accounts, "
    "which can be a year old."
)
# A spreadsheet runs a cell that begins so. It may part cells at a semicolon, inside quotes too.
_FORMULA = re.compile(r"(^|[;,\t\r\n])(?=[\s\"]*[=+\-@])")


class Cell(NamedTuple):
    text: str
    value: Any  # What it is sorted by. None comes last in either direction.


@dataclass
class Watchlist:
    """`missed` has a sentence on each ticker with no report. With no `by`, rows are as typed."""

    reports: Sequence[Report]
    missed: Sequence[str] = ()
    by: str = ""
    ascending: bool = False

    def __post_init__(self) -> None:
        check_column(self.by)

    @property
    def columns(self) -> dict[str, str]:
        """The heading of each column that holds something."""
        price = price_label([report.evidence for report in self.reports])
        headings = {"ticker": "Ticker", **FIGURES, "price": price}
        headings |= {"groups": "Groups", "verdict": "Model's verdict"}
        return {
            name: heading
            for name, heading in headings.items()
            if any(cell(report, name).text != "–" for report in self.reports)
        }

    @property
    def rows(self) -> list[Report]:
        return self.sorted(self.by, self.ascending) if self.by else list(self.reports)

    def sorted(self, by: str, ascending: bool) -> list[Report]:
        known = [report for report in self.reports if cell(report, by).value is not None]
        known.sort(key=lambda report: cell(report, by).value, reverse=not ascending)
        return known + [report for report in self.reports if report not in known]

    @property
    def shown(self) -> pd.DataFrame:
        columns = self.columns
        rows = [[cell(report, name).text for name in columns] for report in self.rows]
        table = pd.DataFrame(rows, columns=list(columns.values()))
        return table.set_index("Ticker").rename_axis(None)

    @property
    def notes(self) -> list[str]:
        """Every report's notes, each given once with the tickers that it is about."""
        about: dict[tuple[str, ...], list[str]] = {}  # By the text before and after the ticker.
        for report in self.reports:
            ticker = report.evidence.ticker
            for note in report.notes:
                parts = re.split(rf"(?<!\S){re.escape(ticker)}(?=[ :])", note, maxsplit=1)
                about.setdefault(tuple(parts), []).append(ticker)
        notes = []
        for around, tickers in about.items():
            note = some(tickers).join(around)
            is_clear = len(around) == 2 or len(tickers) == len(self.reports)
            notes.append(note if is_clear else f"{some(tickers)}: {note}")
        unlike = differences([report.evidence for report in self.reports])
        return notes + [note for note in unlike if "fiscal" not in note]

    def csv(self) -> bytes:
        """Rates are fractions. The byte-order mark makes Excel read it as UTF-8."""
        records = [*map(_record, self.rows), *({"notes": why} for why in self.missed)]
        text = io.StringIO()
        writer = csv.DictWriter(text, list(records[0]))
        writer.writeheader()
        for record in records:
            safe = {k: _FORMULA.sub(r"\1'", v) for k, v in record.items() if isinstance(v, str)}
            writer.writerow(record | safe)
        return text.getvalue().encode("utf-8-sig", errors="replace")

    def save(self, path: str | Path) -> None:
        """Write the CSV. It replaces an earlier watchlist, and no other file."""
        path = Path(path).expanduser()
        try:
            if path.exists() and b"ticker,name,as_of," not in path.read_bytes()[:30]:
                raise FileError(f"{path} exists and is not a watchlist, so it is left alone.")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.csv())
        except OSError as error:
            raise FileError(f"Cannot write {path}: {error.strerror}.") from None


def check_column(name: str) -> None:
    if name and name not in SORTABLE:
        raise UsageError(f"There is no column {name!r:.40}. Sort by one of {', '.join(SORTABLE)}.")


def cell(report: Report, column: str) -> Cell:
    evidence = report.evidence
    if column == "ticker":
        return Cell(evidence.ticker, evidence.ticker)
    if column == "groups":
        if unsettled(evidence):
            return Cell("no score", None)
        leanings = list(report.leanings.values())
        pro, con = leanings.count("for"), leanings.count("against")
        return Cell(f"▲{pro} ▼{con}", pro - con)
    if column == "verdict":
        verdict = report.verdict
        return Cell(verdict or "–", {"sell": -1, "hold": 0, "buy": 1}.get(verdict or ""))
    if (figure := evidence.figures.get(column)) is None:
        return Cell("–", None)
    about = "≈" if "approximately" in figure.text else ""
    return Cell(about + show(column, figure.value, evidence.currency), figure.value)


def _record(report: Report) -> dict[str, Any]:
    evidence = report.evidence
    return {
        "ticker": evidence.ticker,
        "name": evidence.name,
        "as_of": evidence.as_of,
        "currency": evidence.currency,
        "price_is": price_label([evidence]).lower(),
        **{name: evidence.metrics[name] for name in METRICS},
        **{str(group): lean for group, lean in report.leanings.items()},
        "model_verdict": report.verdict,
        "source": evidence.source,
        "notes": " ".join(report.notes),
    }
