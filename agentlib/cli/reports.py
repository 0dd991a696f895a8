"""Stock reports in a terminal, as text or as JSON."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from rich.console import Console

from agentlib.cli.terminal import console, row, show_events
from agentlib.display.stocks import outline
from agentlib.display.stocks.answers import follow_up_rows
from agentlib.display.stocks.outline import Section
from agentlib.display.stocks.overview import datelines
from agentlib.display.stocks.watchlist import LEGEND, Watchlist
from agentlib.plumbing.text import printable
from agentlib.stocks.advice.report import DISCLAIMER, Report
from agentlib.stocks.compare import compare, doubts_within
from agentlib.stocks.portfolio import Portfolio

COLOURS = {"For": "green", "Against": "red", "Note": "yellow", "Neutral": "dim", "Unknown": "dim"}
COLOURS |= dict.fromkeys(["Verdict", "Weighing"], "magenta")
PRINTED_IN_FULL = 4  # More reports than this would scroll the watchlist out of sight.


def print_reports(
    out: Console,
    reports: Sequence[Report] | Watchlist,
    mix: Portfolio | None,
    years: int,
    explain: bool,
    questions: Sequence[str],
    full: bool = False,
) -> None:
    table = reports if isinstance(reports, Watchlist) else Watchlist(reports)
    reports, full = table.rows, full or explain or len(table.reports) <= PRINTED_IN_FULL
    if len(reports) > 1:
        _watchlist(out, table, years, full)
    if mix:
        rows = [*outline.finding_rows(mix.findings, explain), *(("Note", n) for n in mix.notes)]
        _sections(out, [Section("The portfolio", rows)])
        for title, frame in outline.portfolio_tables(mix).items():
            _sections(out, [Section(title, [])])
            _table(out, frame)
    for report in reports if full else []:
        _sections(
            out,
            [
                *outline.opening(report),
                *outline.panel_sections(report),
                *outline.detail(report, explain),
            ],
        )
        if report.run and len(reports) == 1:
            notes = [("Note", outline.STEPS)]
            _sections(out, [Section("The agent's steps", notes)])
            show_events(report.run.events, out)
        for question in questions:
            _sections(out, [Section(*follow_up_rows(report.ask(question)))])
    if not full:
        out.print("\nAdd --full for each report and every figure, or --html FILE for a page.")
    out.print(f"\n{DISCLAIMER}", style="dim")


def how_to_settle(reports: Sequence[Report], years: int) -> list[str]:
    return [
        f'If the jump was a real move, add --settle "{doubt.ticker} {doubt.day} real". If it was '
        'a split, put new shares for old, such as 3:2, in place of "real".'
        for doubt in doubts_within([report.evidence for report in reports], years)
    ]


def print_json(
    reports: Sequence[Report], mix: Portfolio | None, several: bool, weighted: bool
) -> None:
    """The data goes to standard output, and what a person should know of it to standard error."""
    dicts = [report.to_dict() for report in reports]
    body: Any = dicts if several else dicts[0]
    if weighted:
        body = {"reports": dicts, "portfolio": _portfolio(mix) if mix else None}
    print(json.dumps(body, indent=2, allow_nan=False))
    for report in reports:
        remarks = [f"{report.title}: {report.dateline}.", *report.notes, report.no_opinion]
        console(stderr=True).print(printable(" ".join(remarks).strip()), soft_wrap=True)


def _watchlist(out: Console, table: Watchlist, years: int, full: bool) -> None:
    _sections(out, [Section("Watchlist", [("Data", datelines(table.reports))])])
    _table(out, _stacked(table.shown))
    for note in [LEGEND, *table.notes]:
        row(out, "Note", note, COLOURS["Note"])
    if full:
        found = compare([report.evidence for report in table.rows], years)
        _sections(out, [Section("Side by side", [("Note", note) for note in found.notes])])
        _table(out, found.shown)


def _stacked(table: pd.DataFrame) -> pd.DataFrame:
    """With each heading on two lines, so that a row fits a terminal."""
    halves = [heading.rpartition(" ") for heading in table.columns]
    return table.set_axis(pd.MultiIndex.from_tuples([half[::2] for half in halves]), axis=1)


def _portfolio(mix: Portfolio) -> dict[str, Any]:
    return {
        "weights": mix.weights,
        "start": mix.start.isoformat(),
        "end": mix.end.isoformat(),
        "currency": mix.currency,
        "benchmark": mix.benchmark_name,
        "metrics": mix.metrics,
        "correlations": json.loads(mix.correlations.to_json()),
        "notes": mix.notes,
    }


def _sections(out: Console, sections: Iterable[Section]) -> None:
    for title, rows in sections:
        out.print(f"\n{printable(' '.join(title.split()), 200)}", style="bold", soft_wrap=True)
        for label, text in rows:
            row(out, label, text, COLOURS.get(label, ""))


def _table(out: Console, table: pd.DataFrame) -> None:
    """Columns that do not fit go on below, so that no figure is cut short."""
    for line in table.to_string(line_width=max(out.width - 2, 60), sparsify=False).splitlines():
        out.print(f"  {printable(line)}", soft_wrap=True)
