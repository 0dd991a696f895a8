"""Views of several stocks at once: the watchlist, the comparison and the portfolio."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import ceil
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from agentlib.display.html import stylesheet
from agentlib.display.stocks import charts, outline, views
from agentlib.display.stocks.watchlist import Watchlist
from agentlib.display.view import View, note
from agentlib.stocks.advice.report import Report
from agentlib.stocks.compare import compare, some
from agentlib.stocks.portfolio import Portfolio

ACROSS, MOST_COMPARED = 6, 30  # Tickers in one table, and in all the tables of a comparison.

draw = partial(views.draw, template="overview.html")


@cache
def layout() -> Markup:
    """The rules that cannot be copied inline: those for narrow screens, and for sorting."""
    rules = stylesheet(Path(__file__).with_name("layout.css"))
    return Markup("<style>{}</style>").format(Markup(rules))


def fitted(chart: Callable[..., View]) -> View:
    """A chart in two widths, of which the screen shows the one that fits."""
    wide = chart(narrow=False)
    return draw("either", wide, chart(narrow=True), text=wide.text())


def datelines(reports: Sequence[Report]) -> str:
    """Their days and sources, each given once, and the earliest time of fetching."""
    evidences = [report.evidence for report in reports]
    days = some(sorted({str(each.as_of) for each in evidences}))
    parts = [f"As of {days}", some(dict.fromkeys(each.source for each in evidences), most=3)]
    if times := [each.fetched for each in evidences if each.fetched]:
        parts.append(f"fetched {min(times):%Y-%m-%d %H:%M} UTC")
    return " · ".join(parts)


def watchlist_view(table: Watchlist, links: dict[str, str] | None = None) -> View:
    """With `links`, from each ticker to its report, it is for a page, and sorts by itself."""
    text = "\n".join([table.shown.to_string(), *table.missed])
    return draw("watching", table, datelines(table.reports), links, text=text)


def comparison_views(reports: Sequence[Report], years: int = 1) -> list[View]:
    found, credit = compare([report.evidence for report in reports], years), datelines(reports)
    shown, notes = found.shown.iloc[:, :MOST_COMPARED], found.notes
    if len(reports) > MOST_COMPARED:
        notes = [f"The tables hold the first {MOST_COMPARED}. The CSV has them all.", *notes]
    table = draw("comparison", credit, notes, _blocks(shown), text=shown.to_string())
    if len(found.growth) < 2:
        return [table]
    return [table, fitted(partial(charts.returns_chart, found.growth, credit))]


def portfolio_views(reports: Sequence[Report], mix: Portfolio | str) -> list[View]:
    """`mix` can be the reason why there is no portfolio."""
    if isinstance(mix, str):
        return [note(mix, "problem", "No portfolio")]
    lines, credit = mix.growth.to_frame("Portfolio"), datelines(reports)
    if mix.benchmark is not None:
        lines[mix.benchmark_name] = mix.benchmark
    text = " ".join(finding.text for finding in mix.findings)
    return [
        draw("portfolio", mix, credit, outline.portfolio_tables(mix), text=text),
        fitted(partial(charts.returns_chart, lines, credit, mix.benchmark_name)),
    ]


def _blocks(table: pd.DataFrame) -> list[pd.DataFrame]:
    """A table as several of about equal width, so that no column is off the screen."""
    columns = len(table.columns)
    width = ceil(columns / ceil(columns / ACROSS))
    return [table.iloc[:, at : at + width] for at in range(0, columns, width)]
