"""Reports as HTML: in a notebook, and as one page that needs no other file."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from agentlib.display.choices import Stack
from agentlib.display.html import Templates, plain
from agentlib.display.runs import RunView
from agentlib.display.stocks import charts, outline, watchlist
from agentlib.display.stocks.answers import opinion_html
from agentlib.display.stocks.panels import Panel, panels, record_panels
from agentlib.display.view import Static, View, note
from agentlib.stocks.advice.report import DISCLAIMER, IN_SUMMARY, Report
from agentlib.stocks.analysis.evidence import Evidence, Finding
from agentlib.stocks.analysis.metrics import METRICS, show
from agentlib.stocks.compare import unsettled

TILES = ["price", "return_1y", "benchmark_return_1y", "volatility_1y", "pe", "revenue_growth"]


@cache
def _templates() -> Templates:
    templates = Templates(Path(__file__).with_name("templates"))
    templates.env.globals.update(outline=outline, watchlist=watchlist, unsettled=unsettled)
    templates.env.globals.update(top=IN_SUMMARY, opinion_html=opinion_html)
    return templates


def draw(macro: str, *args: Any, text: str = "", template: str = "report.html") -> View:
    return Static(_templates().macro(template, macro, *args), plain(text))


@dataclass(repr=False)
class ReportView(View):
    """With `brief`, the findings are folded away and the steps are left out."""

    report: Report
    brief: bool = False
    years: int = 1
    assumptions: View | None = None  # With sliders, in place of the panel on the price.

    def parts(self, pictures: Iterable[View] = (), more: bool = True) -> list[View]:
        """Without `more`, it leaves out what the explorer has other tabs for."""
        report = self.report
        summary = outline.as_text(outline.opening(report))
        parts = [draw("opening", report, _tiles(report.evidence), text=summary), *pictures]
        if self.brief:
            return [*parts, draw("detail", report, True), disclaimer()]
        price, *peers = panels(report)
        parts.append(self.assumptions or panels_view([price]))
        if tables := [*peers, *(record_panels(report.evidence) if more else [])]:
            parts.append(panels_view(tables))
        parts.append(draw("detail", report, False, text=outline.as_text(outline.detail(report))))
        if more and report.run:
            parts += steps_views(report)
        return [*parts, disclaimer()]

    def html(self) -> Markup:
        """No pictures, whose pixels differ from one machine to the next."""
        return Stack(self.parts()).html()

    def text(self) -> str:
        return "\n".join(filter(None, (part.text() for part in self.parts())))

    def widget(self) -> Any:
        return Stack(self.parts(self._pictures())).widget()

    def _ipython_display_(self) -> None:
        """Each part is an output of its own, so that a saved notebook keeps the chart."""
        from IPython.display import display

        display(*self.parts(self._pictures()))  # type: ignore[no-untyped-call]

    def _pictures(self) -> list[View]:
        return [charts.growth_chart(self.report.evidence, self.years)]


def _tiles(evidence: Evidence) -> dict[str, str]:
    """The main figures, labelled so that none looks more exact than its finding says."""
    tiles = {}
    for name in (name for name in TILES if name in evidence.figures):
        figure, label = evidence.figures[name], METRICS[name].label
        if name == "price" and "adjusted" in figure.text:
            label = "Adjusted close"
        if name == "benchmark_return_1y":
            label = f"{evidence.benchmark_name}, 1 year"
        about = "≈ " if "approximately" in figure.text else ""
        tiles[label] = about + show(name, figure.value, evidence.currency)
    return tiles


def disclaimer() -> View:
    return draw("disclaimer", DISCLAIMER, text=DISCLAIMER)


def findings_view(evidence: Evidence, findings: Iterable[Finding] | None = None) -> View:
    """Findings that open to their formula, inputs, rule, source and date."""
    found = list(evidence.findings if findings is None else findings)
    title = f"{evidence.name} ({evidence.ticker}) · {evidence.as_of} · {evidence.source}"
    text = outline.as_text([outline.Section(title, outline.finding_rows(found))])
    return draw("some_findings", title, found, text=text)


def panels_view(shown: Iterable[Panel]) -> View:
    shown = list(shown)
    text = outline.as_text(outline.Section(each.title, each.rows()) for each in shown)
    return draw("panels", shown, text=text)


def steps_views(report: Report) -> list[View]:
    if report.run is None:
        return [note(f"The agent took no steps. {report.no_opinion}")]
    return [draw("steps_heading", text="The agent's steps"), RunView(report.run)]
