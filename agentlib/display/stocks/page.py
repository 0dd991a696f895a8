"""Reports as one page that needs no other file and runs no script."""

import base64
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from agentlib.display.choices import Stack
from agentlib.display.html import page
from agentlib.display.stocks import charts, overview, views
from agentlib.display.stocks.answers import answer_view
from agentlib.display.stocks.overview import draw
from agentlib.display.stocks.panels import record_panels
from agentlib.display.stocks.watchlist import Watchlist
from agentlib.display.view import Static, View, note
from agentlib.errors import FileError
from agentlib.stocks.advice.report import Report
from agentlib.stocks.advice.several import MOST_MEMOS
from agentlib.stocks.compare import some
from agentlib.stocks.portfolio import Portfolio

MOST_OPEN = 3  # With more reports than this, each is folded away under its name.
LONG_LIST = "This list is long, so the page has a report only on the stocks that you asked about."
# Escaped text holds no quotation mark or angle bracket, so only a template can write this.
_HEADING = re.compile(r'role="heading" aria-level="2"[^<>]*>([^<]+)')


class Section(NamedTuple):
    anchor: str
    title: str
    views: list[View]
    folded_as: str = ""


def save_page(
    reports: Sequence[Report] | Watchlist,
    path: str | Path,
    mix: Portfolio | str | None = None,
    years: int = 1,
    assumptions: Mapping[Report, View | None] | None = None,
) -> None:
    """Write the reports, after their watchlist, comparison and portfolio if there are several.

    `mix` can be the reason why there is no portfolio.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm") and path.exists():
        raise FileError(f"{path} exists and is not a page, so it is left alone. Name a .html file.")
    table = reports if isinstance(reports, Watchlist) else Watchlist(reports)
    in_full = table.reports
    if len(in_full) > MOST_MEMOS:
        in_full = [report for report in in_full if report.opinion or report.follow_ups]
    anchors = {each.evidence.ticker: f"report-{n}" for n, each in enumerate(in_full, 1)}
    sections = []
    if len(table.reports) > 1:
        download = draw("download", base64.b64encode(table.csv()).decode())
        listed = [overview.watchlist_view(table, anchors), download]
        if len(in_full) < len(table.reports):
            listed.append(note(LONG_LIST))
        compared = overview.comparison_views(table.rows, years)
        sections.append(Section("watchlist", "Watchlist", listed))
        sections.append(Section("comparison", "Side by side", compared))
    if mix:
        held = overview.portfolio_views(table.reports, mix)
        sections.append(Section("portfolio", "Portfolio", held))
    for report, (ticker, anchor) in zip(in_full, anchors.items(), strict=True):
        parts = _report(report, anchor, years, (assumptions or {}).get(report))
        folded_as = report.title if len(table.reports) > MOST_OPEN else ""
        sections.append(Section(anchor, ticker, parts, folded_as))
    missed = table.missed if len(table.reports) == 1 else []  # Otherwise the watchlist has them.
    opening = Stack([note(why, "problem") for why in missed])
    body = draw("whole", opening, sections, views.disclaimer()).html()
    html = page(some(report.title for report in table.reports), overview.layout() + body)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(html, encoding="utf-8")
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}.") from None


def _report(report: Report, anchor: str, years: int, assumptions: View | None) -> list[View]:
    """A report, under a link to each of its headings."""
    evidence = report.evidence
    every = [*charts.price_charts(evidence, years), *charts.record_charts(evidence)]
    gallery = draw("gallery", [chart(narrow=True) for chart in every])
    *parts, _ = views.ReportView(report, assumptions=assumptions).parts([gallery], more=False)
    if record := list(record_panels(evidence)):
        parts.insert(-1, views.panels_view(record))
    if report.follow_ups:
        parts.append(draw("answers", [answer_view(each) for each in report.follow_ups]))
    links: dict[str, str] = {}

    def marked(heading: re.Match[str]) -> str:
        links[target := f"{anchor}-{len(links) + 1}"] = Markup(heading[1]).unescape().strip()
        return f'id="{target}" {heading[0]}'

    parts = [Static(Markup(_HEADING.sub(marked, str(part.html()))), "") for part in parts]
    if report.run:
        parts.append(draw("folded", "How the model got there", views.steps_views(report)))
    return [draw("contents", links, evidence.ticker), *parts]
