"""The stock explorer: a form, a watchlist, a tab for each view, and a box for questions."""

from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as w
import pandas as pd
from markupsafe import Markup

from agentlib.display.background import Job, Progress
from agentlib.display.choices import Stack
from agentlib.display.controls import (
    as_widget,
    button,
    classed,
    guarded,
    on_enter,
    panel,
    problem,
    row,
    show,
)
from agentlib.display.html import brief
from agentlib.display.outputs import changed
from agentlib.display.runs import RunView
from agentlib.display.stocks import charts, overview, views
from agentlib.display.stocks.answers import answer_view
from agentlib.display.stocks.assumptions import assumptions_view
from agentlib.display.stocks.form import Choices, Form, text_box
from agentlib.display.stocks.page import save_page
from agentlib.display.stocks.panels import record_panels
from agentlib.display.stocks.watchlist import Watchlist
from agentlib.display.view import View, note
from agentlib.errors import AgentError, UsageError
from agentlib.models.base import Model
from agentlib.stocks.advice.followup import SUGGESTED, FollowUp
from agentlib.stocks.advice.report import Report
from agentlib.stocks.advice.several import read_weights
from agentlib.stocks.analysis.market import Market, open_market
from agentlib.stocks.compare import compare, doubts_within
from agentlib.stocks.markets.jumps import Doubt
from agentlib.stocks.portfolio import Portfolio, portfolio

TABS = ["Report", "Charts", "Accounts", "Comparison", "Portfolio", "Steps"]
STALE = "These results are for the form as it was. Press Analyse to bring them up to date."


class Explorer(View):
    """`reports` holds the reports on the screen, and `metrics` their figures as a DataFrame."""

    controls = (
        "controls, charts and tabs. If its kernel is still running, the explorer's name in a new "
        "cell brings it back as you left it"
    )

    def __init__(
        self,
        tickers: str = "AAPL",
        market: Market | str | Path = "sample",
        model: Model | None = None,
    ) -> None:
        self.model, self.form = model, Form(tickers, open_market(market))
        self.reports: list[Report] = []
        self.missed: list[str] = []
        self.chosen: Choices | None = None  # What the reports were made from.
        self.asked: dict[tuple[str, str, date], list[FollowUp]] = {}
        self.assumptions: dict[Report, View | None] = {}
        self.message, self.reply, self.stale = w.HTML(), w.HTML(), w.HTML()
        self.analysing, self.answering = Job(self.message), Job(self.reply)
        analyse = button("Analyse", self._analyse, primary=True)
        save = button("Save as a page", guarded(self._save_page, self.message))
        controls = row(*self.form.controls, row(analyse, save, self.analysing.status))
        style = classed(w.HTML(overview.layout()), "al-hidden")
        self.root = panel(
            style, classed(controls, "al-choices"), self.message, self.stale, self._results()
        )
        self.form.connect(self._mark_stale, self._analyse)
        self.form.period.observe(lambda _: self._redraw(), "value")
        self._analyse(wait=True)

    @property
    def metrics(self) -> pd.DataFrame:
        return compare([report.evidence for report in self.reports]).table

    @property
    def watchlist(self) -> Watchlist:
        return Watchlist(self.reports, self.missed, self.sort.value or "", self.direction.value)

    def html(self) -> Markup:
        return self._still().html()

    def text(self) -> str:
        return self._still().text()

    def widget(self) -> Any:
        return self.root

    def _still(self) -> View:
        """What is on the screen, with no controls or charts."""
        if not self.reports:
            return note("No report.")
        answers = map(answer_view, self._report.follow_ups)
        return Stack([self._opening(), views.ReportView(self._report, brief=True), *answers])

    def _opening(self) -> View:
        if len(self.reports) > 1:
            return overview.watchlist_view(self.watchlist)
        return Stack([note(why, "problem") for why in self.missed])

    def _results(self) -> Any:
        self.doubts, self.table = w.VBox(), w.HTML()
        self.sort = w.Dropdown(options=[("As typed", "")], description="Sort by")
        self.direction = w.Dropdown(options=[("Highest first", False), ("Lowest first", True)])
        save = button("Save as CSV", guarded(self._save_csv, self.message))
        self.showing = w.Dropdown(description="Report on")
        self.several = [row(self.sort, self.direction, save), self.showing]
        self.showing.observe(lambda _: self._redraw(), "value")
        for control in self.sort, self.direction:
            control.observe(lambda _: self._refresh(), "value")
        self.weights = text_box("Weights", hint="equal, or 60, 40", width="300px")
        reweigh = partial(self._redraw, "Portfolio")
        self.weights.observe(lambda _: reweigh(), "value")
        self.weigh = row(self.weights, button("Reweigh", reweigh))
        self.pages = [w.VBox() for _ in TABS]
        self.tabs = w.Tab(self.pages)
        for place, title in enumerate(TABS):
            self.tabs.set_title(place, title)
        self.tabs.observe(lambda _: self._refresh(), "selected_index")
        self.ask = text_box("Follow-up", hint="Ask about this stock", width="520px")
        on_enter(self.ask, self._follow_up)
        self.suggested = [button(text, partial(self._follow_up, text)) for text in SUGGESTED]
        self.answers = w.HTML()
        box = row(row(self.ask, button("Ask", self._follow_up)), row(*self.suggested))
        waiting = self.answering.status
        self.asking = w.VBox([self.answers, self.reply, waiting, classed(box, "al-choices")])
        self.results = w.VBox([self.doubts, self.several[0], self.table, self.showing, self.tabs])
        show(self.results, False)
        return self.results

    def _analyse(self, choices: Choices | None = None, wait: bool = False) -> None:
        choices = choices or self.form.read()
        work = partial(self.form.analyse, choices, self.model)
        self.analysing.start(work, partial(self._show, choices), wait)

    def _show(self, choices: Choices, found: tuple[list[Report], list[str]]) -> None:
        self.answering.cancel()
        ticker, by = self._report.evidence.ticker if self.reports else "", self.sort.value
        self.chosen, self.reports, self.reply.value = choices, [], ""  # Nothing is drawn meanwhile.
        reports, self.missed = found
        for report in reports:
            about = choices.market, report.evidence.ticker, report.evidence.as_of
            report.follow_ups = self.asked.setdefault(about, report.follow_ups)
        self.assumptions = {report: assumptions_view(report.evidence) for report in reports}
        tickers, columns = [r.evidence.ticker for r in reports], Watchlist(reports).columns
        self.showing.options = [(brief(report.title), i) for i, report in enumerate(reports)]
        self.showing.value = tickers.index(ticker) if ticker in tickers else 0
        self.sort.options = [("As typed", ""), *((text, name) for name, text in columns.items())]
        self.sort.value = by if by in columns else ""
        self.reports = reports
        for control in self.several:
            show(control, len(reports) > 1)
        self._mark_stale()
        self._redraw()
        show(self.results, True)

    def _mark_stale(self) -> None:
        stale = self.chosen not in (None, self.form.read())
        self.stale.value = note(STALE, "action", "Out of date").html() if stale else ""
        (self.results.add_class if stale else self.results.remove_class)("st-stale")

    @property
    def _report(self) -> Report:
        return self.reports[self.showing.value or 0]

    def _redraw(self, *tabs: str) -> None:
        for tab in tabs or TABS:
            self.pages[TABS.index(tab)].children = []
        if not tabs:
            doubts = doubts_within([r.evidence for r in self.reports], self.form.period.value)
            self.doubts.children = [self._settling(doubt) for doubt in doubts]
        self._refresh()

    def _refresh(self) -> None:
        """Charts are slow, so a tab is drawn only when it is opened."""
        if not self.reports:
            return
        self.table.value = self._opening().html()
        show(self.direction, self.sort.value)
        asked = self._report.follow_ups
        self.answers.value = Stack([answer_view(each) for each in asked]).html()
        for each in self.suggested:
            each.disabled = any(a.question == each.description and a.answer for a in asked)
        changed(self.root)
        tab = self.tabs.selected_index or 0
        if self.pages[tab].children:
            return
        try:
            parts = [as_widget(view) for view in self._content(TABS[tab])]
        except Exception as error:
            parts = [as_widget(problem(error))]
        if TABS[tab] == "Report" and self.model:
            parts.insert(1, self.asking)
        if TABS[tab] == "Portfolio" and len(self.reports) > 1:
            parts.insert(0, self.weigh)
        self.pages[tab].children = parts

    def _content(self, tab: str) -> list[View]:
        report, years = self._report, self.form.period.value
        if tab == "Report":
            view = views.ReportView(report, assumptions=self.assumptions[report])
            growth = overview.fitted(partial(charts.growth_chart, report.evidence, years))
            return view.parts([growth], more=False)
        if tab == "Charts":
            return [overview.fitted(each) for each in charts.price_charts(report.evidence, years)]
        if tab == "Accounts":
            if not (record := list(record_panels(report.evidence))):
                return [note("There are no accounts or dividends on record.")]
            pictures = map(overview.fitted, charts.record_charts(report.evidence))
            return [views.panels_view(record), *pictures]
        if tab == "Steps":
            return [*views.steps_views(report), *(RunView(each.run) for each in report.follow_ups)]
        if len(self.reports) == 1:
            return [note("Type two or more tickers, with commas between, and press Analyse.")]
        if tab == "Comparison":
            return overview.comparison_views(self.watchlist.rows, years)
        return overview.portfolio_views(self.reports, self._mix())

    def _mix(self) -> Portfolio | str:
        """The portfolio, or why there is none."""
        if self.missed:
            return "A portfolio needs every one of its tickers. Correct or remove the others."
        evidences = [report.evidence for report in self.reports]
        try:
            return portfolio(evidences, read_weights(self.weights.value), self.form.period.value)
        except AgentError as error:
            return str(error)

    def _settling(self, doubt: Doubt) -> Any:
        ratio = text_box("or new shares for old", hint="3:2", width="220px")

        def settle(was: str = "") -> None:
            assert self.chosen
            self.form.opened[self.chosen.market].settle(doubt.ticker, doubt.day, was or ratio.value)
            self._analyse(self.chosen)

        settled = guarded(settle, self.message)
        on_enter(ratio, settled)
        real = button("It was a real move", partial(settled, "real"))
        question = as_widget(note(doubt, "action", "Which was it?"))
        answers = row(real, ratio, button("It was a split", settled))
        return w.VBox([question, answers], layout={"margin": "0 0 12px"})

    def _follow_up(self, suggestion: str = "") -> None:
        report, question = self._report, suggestion or self.ask.value

        def work(progress: Progress) -> FollowUp:
            progress("The agent is working on it")
            answer = report.ask(question)
            report.follow_ups.remove(answer)  # It goes back unless this has been cancelled.
            return answer

        def done(answer: FollowUp) -> None:
            report.follow_ups.append(answer)
            if answer.answer is not None and self.ask.value == question:
                self.ask.value = ""
            self._redraw("Steps")

        self.answering.start(work, done)

    def _save_page(self) -> None:
        path = self._new_file("html")
        self.message.value = note("Drawing the page…").html()
        mix = self._mix() if len(self.reports) > 1 else None
        save_page(self.watchlist, path, mix, self.form.period.value, self.assumptions)
        self._saved(path)

    def _save_csv(self) -> None:
        self.watchlist.save(path := self._new_file("csv"))
        self._saved(path)

    def _new_file(self, kind: str) -> Path:
        if not self.reports:
            raise UsageError("There is no report to save. Press Analyse first.")
        names = "-".join("".join(filter(str.isalnum, r.evidence.ticker)) for r in self.reports[:4])
        stem = f"{names}-{self._report.evidence.as_of}"
        paths = (Path(f"{stem}{f'-{n}' if n > 1 else ''}.{kind}") for n in count(1))
        return next(path for path in paths if not path.exists())

    def _saved(self, path: Path) -> None:
        which = " It holds the results below, not what the form says now." * bool(self.stale.value)
        self.message.value = note(f"Saved {path} beside this notebook.{which}", "answer").html()
