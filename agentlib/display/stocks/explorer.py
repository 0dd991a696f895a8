"""The stock explorer: a form, a watchlist, a tab for each view, and a box for questions."""

from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as w
import pandas as pd
from markupsafe import Markup

from agentlib.display import controls
from agentlib.display.background import Job, Progress
from agentlib.display.choices import Stack
from agentlib.display.controls import as_widget, button, classed, guarded, row, show
from agentlib.display.html import brief
from agentlib.display.outputs import changed
from agentlib.display.runs import RunView
from agentlib.display.saved_work import SavedWork
from agentlib.display.stocks import charts, overview, questions, views
from agentlib.display.stocks.answers import answer_view
from agentlib.display.stocks.assumptions import Assumptions, assumptions_view
from agentlib.display.stocks.form import Choices, Form, text_box
from agentlib.display.stocks.page import save_page
from agentlib.display.stocks.panels import record_panels
from agentlib.display.stocks.session import NOT_ASKED, Session
from agentlib.display.stocks.watchlist import Watchlist
from agentlib.display.view import View, note
from agentlib.errors import AgentError, UsageError
from agentlib.models.base import Model
from agentlib.stocks.advice.followup import SUGGESTED, FollowUp
from agentlib.stocks.advice.report import Report
from agentlib.stocks.advice.several import LONG_LIST, read_weights
from agentlib.stocks.analysis.market import Market, open_market
from agentlib.stocks.compare import compare, doubts_within
from agentlib.stocks.markets import sec_identity
from agentlib.stocks.portfolio import Portfolio, portfolio

TABS = ["Report", "Charts", "Accounts", "Comparison", "Portfolio", "Steps"]
STALE = "These results are for the form as it was. Press Analyse to bring them up to date."


class Explorer(View):
    """`reports` holds the reports on the screen, and `metrics` their figures as a DataFrame."""

    controls = "controls, charts and tabs, as you left them"

    def __init__(
        self,
        tickers: str = "AAPL",
        market: Market | str | Path = "sample",
        model: Model | None = None,
    ) -> None:
        market = open_market(market)
        self.work = SavedWork("explorer", tickers, market.name)
        saved = self.work.load()
        self.session, self.form = Session(market, model, saved), Form(tickers, market.name)
        self.form.fill(saved.get("form", {}))
        # The order of the watchlist and the report that is open, even while there are no reports.
        self.place = saved.get("place", {"sort": "", "ascending": False, "ticker": ""})
        self.reports: list[Report] = []
        self.missed: list[str] = []
        self.chosen: Choices | None = None  # What the reports were made from.
        self.assumptions: dict[Report, Assumptions | None] = {}
        self.message, self.reply, self.stale, self.identity = w.HTML(), w.HTML(), w.HTML(), w.VBox()
        self.analysing, self.answering = Job(self.message), Job(self.reply)
        analyse = button("Analyse", self._analyse, primary=True)
        save = button("Save as a page", guarded(self._save_page, self.message))
        form = row(*self.form.controls, row(analyse, save, self.analysing.status))
        self.root = controls.panel(
            classed(w.HTML(overview.layout()), "al-hidden"),
            classed(form, "al-choices"),
            self.identity,
            self.message,
            self.stale,
            self._results(saved.get("weights", "")),
        )
        self.form.connect(self._form_changed, self._analyse)
        self.form.period.observe(lambda _: self._redraw(), "value")
        self.form.market.observe(lambda _: self._ask_identity(), "value")
        self._ask_identity()
        # Coming back to a list must not cost the time or money of its memos again.
        asked_before = model and model.live and saved.get("model") == repr(model)
        self._analyse(ask=not asked_before, wait=True)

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

    def _results(self, weights: str) -> Any:
        self.doubts, self.table = w.VBox(), w.HTML()
        self.sort = w.Dropdown(options=[("As typed", "")], description="Sort by")
        ways = [("Highest first", False), ("Lowest first", True)]
        self.direction = w.Dropdown(options=ways, value=self.place["ascending"])
        save = button("Save as CSV", guarded(self._save_csv, self.message))
        self.showing = w.Dropdown(description="Report on")
        self.several = [row(self.sort, self.direction, save), self.showing]
        self.showing.observe(lambda _: self._redraw(), "value")
        for control in self.sort, self.direction:
            control.observe(lambda _: self._redraw("Comparison"), "value")
        self.weights = text_box("Weights", weights, "equal, or 60, 40", "300px")
        reweigh = partial(self._redraw, "Portfolio")
        self.weights.observe(lambda _: reweigh(), "value")
        self.weigh = row(self.weights, button("Reweigh", reweigh))
        self.pages = [w.VBox() for _ in TABS]
        self.tabs = classed(w.Tab(self.pages, titles=TABS), "st-tabs")
        self.tabs.observe(lambda _: self._refresh(), "selected_index")
        self.consult = button("Ask the model about this stock", self._consult)
        self.ask = text_box("Follow-up", hint="Ask about this stock", width="520px")
        controls.on_enter(self.ask, self._follow_up)
        self.suggested = [button(text, partial(self._follow_up, text)) for text in SUGGESTED]
        self.answers = w.HTML()
        box = row(row(self.ask, button("Ask", self._follow_up)), row(*self.suggested))
        waiting = [self.reply, self.answering.status]
        self.asking = w.VBox([self.consult, self.answers, *waiting, classed(box, "al-choices")])
        self.results = w.VBox([self.doubts, self.several[0], self.table, self.showing, self.tabs])
        show(self.results, False)
        return self.results

    def _analyse(
        self, choices: Choices | None = None, ask: bool = True, wait: bool = False
    ) -> None:
        choices = choices or self.form.read()
        work = partial(self.session.analyse, choices, ask)
        self.analysing.start(work, lambda found: self._show(choices, *found), wait)

    def _show(self, choices: Choices, reports: list[Report], missed: list[str]) -> None:
        self.answering.cancel()
        self.reports = []  # So that nothing is drawn while the controls change.
        self.chosen, self.missed, self.reply.value = choices, missed, ""
        self.session.keep(choices.market, reports)
        self.assumptions = {report: self._sliders(report) for report in reports}
        tickers, columns = [r.evidence.ticker for r in reports], Watchlist(reports).columns
        ticker, sort = self.place["ticker"], self.place["sort"]
        self.showing.options = [(brief(report.title), i) for i, report in enumerate(reports)]
        self.showing.value = tickers.index(ticker) if ticker in tickers else 0
        self.sort.options = [("As typed", ""), *((text, name) for name, text in columns.items())]
        self.sort.value = sort if sort in columns else ""
        self.reports = reports
        for control in self.several:
            show(control, len(reports) > 1)
        show(self.results, True)
        self._redraw()
        self._form_changed()

    def _sliders(self, report: Report) -> Assumptions | None:
        if sliders := assumptions_view(report.evidence):
            sliders.rates = self.session.rates.setdefault(report.evidence.ticker, sliders.rates)
            sliders.on_move = self._remember
        return sliders

    def _form_changed(self) -> None:
        stale = self.chosen not in (None, self.form.read())
        self.stale.value = note(STALE, "action", "Out of date").html() if stale else ""
        if stale:
            self.results.add_class("st-stale")
        else:
            self.results.remove_class("st-stale")
        self._remember()

    def _remember(self) -> None:
        state = {"form": self.form.values, "place": self.place, "weights": self.weights.value}
        state["model"] = repr(self.session.model)
        try:
            self.work.save(state | self.session.to_dict())
        except AgentError as error:
            self.message.value = controls.problem(error).html()

    def _ask_identity(self) -> None:
        def answered() -> None:
            self.identity.children = []
            if sec_identity.identity() and self.chosen and self.chosen.market == "yahoo":
                self._analyse(self.chosen)

        ask = sec_identity.should_ask(self.form.market.value)
        self.identity.children = [questions.about_identity(answered)] if ask else []

    @property
    def _report(self) -> Report:
        return self.reports[self.showing.value or 0]

    def _redraw(self, *tabs: str) -> None:
        """Draw these tabs again. With none named, draw everything."""
        if not (self.reports and self.chosen):
            return
        for tab in tabs or TABS:
            self.pages[TABS.index(tab)].children = []
        if not tabs:
            evidences = [report.evidence for report in [self._report, *self.reports]]
            self.doubts.children = questions.about_jumps(
                self.session.market(self.chosen.market),
                doubts_within(evidences, self.form.period.value),
                max(each.as_of for each in evidences),
                partial(self._analyse, self.chosen),
            )
        report = self._report
        self.table.value = self._opening().html()
        self.answers.value = Stack([answer_view(each) for each in report.follow_ups]).html()
        answered = [each.question for each in report.follow_ups if each.answer]
        for each in self.suggested:
            each.disabled = each.description in answered
        show(self.direction, self.sort.value)
        show(self.consult, report.no_opinion in (NOT_ASKED, LONG_LIST))
        self.place["sort"], self.place["ascending"] = self.sort.value, self.direction.value
        self.place["ticker"] = report.evidence.ticker
        self._remember()
        changed(self.root)
        self._refresh()

    def _refresh(self) -> None:
        """Charts are slow, so a tab is drawn only when it is opened."""
        tab = self.tabs.selected_index or 0
        if self.pages[tab].children or not self.reports:
            return
        try:
            parts = [as_widget(view) for view in self._content(TABS[tab])]
        except Exception as error:
            parts = [as_widget(controls.problem(error))]
        if TABS[tab] == "Report" and self.session.model:
            parts.insert(1, self.asking)
        if TABS[tab] == "Portfolio" and len(self.reports) > 1:
            parts.insert(0, self.weigh)
        self.pages[tab].children = parts

    def _content(self, tab: str) -> list[View]:
        report, evidence, years = self._report, self._report.evidence, self.form.period.value
        if tab == "Report":
            growth = overview.fitted(partial(charts.growth_chart, evidence, years))
            view = views.ReportView(report, assumptions=self.assumptions[report])
            return view.parts([growth], more=False)
        if tab == "Charts":
            return [overview.fitted(chart) for chart in charts.price_charts(evidence, years)]
        if tab == "Accounts":
            if not (record := list(record_panels(evidence))):
                return [note("There are no accounts or dividends on record.")]
            pictures = [overview.fitted(chart) for chart in charts.record_charts(evidence)]
            return [*pictures, views.panels_view(record)]
        if tab == "Steps":
            asked = [RunView(each.run) for each in report.follow_ups if each.run]
            return [*views.steps_views(report), *asked]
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

    def _consult(self) -> None:
        report, choices = self._report, self.chosen
        assert choices

        def done(consulted: Report) -> None:
            reports = [consulted if each is report else each for each in self.reports]
            self._show(choices, reports, self.missed)

        self.answering.start(partial(self.session.consulted, report), done)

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
        path, numbers = Path(f"{stem}.{kind}"), count(2)
        while path.exists():
            path = Path(f"{stem}-{next(numbers)}.{kind}")
        return path

    def _saved(self, path: Path) -> None:
        text = f"Saved {path} beside this notebook."
        if self.stale.value:
            text += " It holds the results below, not what the form says now."
        self.message.value = note(text, "answer").html()
