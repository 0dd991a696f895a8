"""The live form of an evaluation: a Run button, a progress bar and a list of runs to open."""

from collections.abc import Callable

import ipywidgets as w

from agentlib.course.evaluation.runner import Runner
from agentlib.display import changed, note, view_of
from agentlib.display.background import Job
from agentlib.display.controls import as_widget, button, guarded, panel, row, show
from agentlib.display.html import brief

SIGNS = {True: "✓", False: "✗", None: "?"}
VERDICTS = {True: ("answer", "Passed"), False: ("problem", "Failed"), None: ("plain", "Not marked")}
STOPPED = "Stopped. Nothing more is being sent. Run goes on from the first unfinished task."


class Browser:
    def __init__(self, runner: Runner, scorecard: Callable[[], str]) -> None:
        self.runner, self.scorecard = runner, scorecard
        self.card, self.message, self.verdict = w.HTML(), w.HTML(), w.HTML()
        self.start = button("Run", self.begin, primary=True)
        self.job = Job(self.message, self.refresh, "Stop", STOPPED)
        self.bar, self.count = w.IntProgress(max=len(self.runner.jobs)), w.Label()
        styles = list(self.runner.agents)
        first = "react" if "react" in styles else styles[0]
        self.style = w.Dropdown(options=styles, value=first, description="Style")
        self.passes = w.Checkbox(description="List the passes too", indent=False)
        self.runs = w.Select(description="Click a run", rows=6, layout={"width": "98%"})
        self.opened = w.VBox()
        self.chooser = w.VBox([row(self.style, self.passes), self.runs, self.verdict, self.opened])
        for control in (self.style, self.passes):
            control.observe(lambda _: self.list_runs(), "value")
        self.runs.observe(guarded(lambda _: self.open(), self.message), "value")
        progress = row(self.start, self.bar, self.count, self.job.status)
        self.widget = panel(self.card, progress, self.message, self.chooser)
        self.refresh()

    def begin(self) -> None:
        if not self.job.running:
            self.job.start(lambda _: self.runner.run(True, self.refresh), lambda _: None)
            self.refresh()

    def refresh(self) -> None:
        busy = self.job.running
        self.card.value = self.scorecard()
        self.bar.value = len(self.runner.results)
        self.count.value = f"{self.bar.value:,} of {self.bar.max:,} runs done"
        show(self.start, self.runner.remaining and not busy)
        show(self.chooser, self.bar.value and not busy)
        if not busy:
            self.list_runs()
        changed(self.widget)

    def list_runs(self) -> None:
        listed = [
            (f"{SIGNS[result.passed]} {result.task.kind}: {brief(result.task.question)}", place)
            for place, result in enumerate(self.runner.results)
            if result.style == self.style.value and (self.passes.value or not result.passed)
        ]
        self.runs.value = None
        self.runs.options = listed or [(self.why_empty(), None)]
        self.runs.index = None

    def why_empty(self) -> str:
        done = sum(result.style == self.style.value for result in self.runner.results)
        if done == len(self.runner.tasks):
            return "No failures in this style."
        if done:
            return f"No failures so far, after {done:,} of {len(self.runner.tasks):,} tasks."
        return "This style has not run yet."

    def open(self) -> None:
        if self.runs.value is None:
            self.verdict.value, self.opened.children = "", []
            return
        result = self.runner.results[self.runs.value]
        self.verdict.value = note(result.why, *VERDICTS[result.passed]).html()
        self.opened.children = [as_widget(view_of(result.run))]
