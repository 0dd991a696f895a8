"""A report as headed rows of plain text, for a terminal and for a notebook's text output."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from agentlib.display.html import plain
from agentlib.display.stocks.answers import opinion_rows
from agentlib.display.stocks.panels import panels, record_panels
from agentlib.stocks.advice.report import Report, stated
from agentlib.stocks.analysis.evidence import Finding
from agentlib.stocks.analysis.series import spacing
from agentlib.stocks.compare import unsettled
from agentlib.stocks.portfolio import Portfolio
from agentlib.stocks.wording import percent

STEPS = "These show every reply as the model wrote it, before any check."
NO_SCORE = "There is no score until you say whether the jump in its price was real or a split."
MOST_CORRELATED = 8  # With more holdings, only the pairs at each extreme are shown.
DASHES = "A dash is unknown or meaningless. Each report says why, and what is approximate."
OUTSIDE = "Quoted from others. It plays no part in the findings or the opinion."


class Section(NamedTuple):
    title: str
    rows: list[tuple[str, str]]


def opening(report: Report) -> Iterator[Section]:
    """The heading, the summary and the opinion."""
    yield Section(report.title, [("Data", report.dateline), *(("Note", x) for x in report.notes)])
    rows = [(side.title(), text) for side, texts in report.summary.items() for text in texts]
    tally = NO_SCORE if unsettled(report.evidence) else report.tally
    yield Section("Summary, written by Python", [("In all", tally), *rows])
    yield Section(*opinion_rows(report))


def panel_sections(report: Report) -> list[Section]:
    every = [*panels(report), *record_panels(report.evidence)]
    return [Section(panel.title, panel.rows()) for panel in every]


def detail(report: Report, explain: bool = False) -> Iterator[Section]:
    """Every finding, and the headlines."""
    for group in report.leanings:
        if found := report.evidence.about(group):
            yield Section(group.title(), finding_rows(found, explain))
    if headlines := report.evidence.headlines:
        rows = [("Headline", f"{h.published} {h.publisher}: {h.title}") for h in headlines]
        yield Section("Headlines", [("Note", OUTSIDE), *rows])


def finding_rows(findings: Iterable[Finding], explain: bool = False) -> list[tuple[str, str]]:
    rows = []
    for finding in findings:
        rows.append((finding.side.title(), f"{stated(finding)} [{finding.id}]"))
        if explain:
            rows.append(("", "\n".join(f"  {k}: {v}" for k, v in working(finding).items())))
    return rows


def working(finding: Finding) -> dict[str, str]:
    return {
        "Formula": finding.formula,
        "Inputs": "; ".join(f"{name}: {value}" for name, value in finding.inputs.items()),
        "Rule": finding.rule,
        "Source": finding.source,
        "Date": str(finding.date),
    }


def portfolio_tables(mix: Portfolio) -> dict[str, pd.DataFrame]:
    holdings = mix.holdings.map(percent).rename(columns=lambda c: c.replace("_", " ").capitalize())
    title, found = f"Correlation of {spacing(mix.growth.index)} returns", mix.correlations
    if len(found) > MOST_CORRELATED:
        cells = found.to_dict()
        pairs = pd.Series({f"{a} and {b}": cells[a][b] for a, b in combinations(cells, 2)})
        ranked = pairs.sort_values(ascending=False).dropna()
        found = pd.concat([ranked.head(5), ranked.iloc[5:].tail(5)]).to_frame("Correlation")
        title += ": the five highest and five lowest"
    correlations = found.map(lambda value: "–" if pd.isna(value) else f"{value:z.2f}")
    return {"Holdings": holdings, title: correlations}


def as_text(sections: Iterable[Section]) -> str:
    lines = []
    for title, rows in sections:
        lines += [title, *(f"  {label}: {text}" if label else f"  {text}" for label, text in rows)]
    return plain("\n".join(lines))
