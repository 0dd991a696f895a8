"""An evaluation as a notebook shows it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from agentlib.course.evaluation.browser import Browser
from agentlib.course.evaluation.results import Result, Score, add_up
from agentlib.course.evaluation.runner import ALONE, Runner
from agentlib.display import COLOURS, Chart, View, chart, table
from agentlib.display.html import Templates, brief, plain
from agentlib.display.steps import each_once
from agentlib.errors import UsageError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TEMPLATES = Templates(Path(__file__).parent / "templates")


class Evaluation(View):
    """The results so far. In a notebook: a scorecard, and each failure a click from its run."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner

    @property
    def results(self) -> list[Result]:
        return list(self.runner.results)

    @property
    def scores(self) -> dict[str, Score]:
        return add_up(self.results)

    @property
    def remaining(self) -> int:
        return self.runner.remaining

    def run(self) -> "Evaluation":
        """Do the remaining runs now, without a click. On a live model this spends tokens."""
        self.runner.run()
        return self

    def failures(self, style: str | None = None) -> list[Result]:
        if style is not None and style not in self.runner.agents:
            raise UsageError(f"This evaluation's styles are: {', '.join(self.runner.agents)}.")
        return [r for r in self.results if r.passed is False and style in (None, r.style)]

    def by_kind(self) -> View:
        """A table of passes, with a row for each kind of task."""
        rows = []
        for kind in dict.fromkeys(result.task.kind for result in self.results):
            scores = add_up(result for result in self.results if result.task.kind == kind)
            cells = {style: f"{s.passed} of {s.total}" for style, s in scores.items()}
            rows.append({"kind of task": kind, **cells})
        return table(rows, caption="Tasks passed")

    def chart(self) -> Chart:
        """Success against cost, with a point for each style."""
        scores = list(self.scores.values())

        def draw(figure: "Figure") -> None:
            axes = figure.subplots()
            for each in scores:
                at = (each.tokens, 100 * each.rate)
                low, high = each.interval
                colour = COLOURS["plain" if each.style == ALONE else "observation"]
                axes.vlines(each.tokens, 100 * low, 100 * high, colour, lw=5, alpha=0.35)
                axes.plot(*at, "o", color=colour, markersize=8, clip_on=False)
                axes.annotate(each.style, at, (9, -3), textcoords="offset points")
            widest = max((each.tokens for each in scores), default=0) or 1
            axes.set(xlim=(0, 1.18 * widest), ylim=(0, 100), xlabel="Tokens for each task (mean)")
            axes.set_title("Tasks passed, with 95% intervals")
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.yaxis.set_major_formatter("{x:.0f}%")

        points = "; ".join(f"{s.style} {s.rate:.0%} for {s.tokens:,.0f} tokens" for s in scores)
        return chart(draw, f"Tasks passed against tokens: {points or 'no results yet'}.", (7, 3.4))

    def notices(self) -> list[str]:
        """What a reader must know before trusting the scores, or spending on them."""
        notices = []
        if self.remaining:
            tokens = float(f"{self.runner.estimate():.2g}")
            notices.append(
                f"Runs still to do on {self.runner.model.name}: {self.remaining:,}. Estimate: "
                f"about {tokens:,.0f} tokens, or several times that if the model reasons at length "
                "or the tools say a lot. Click Run, or in a script call .run()."
            )
        unmarked = [result.run.stop_reason for result in self.results if result.passed is None]
        if missing := unmarked.count("unrecorded"):
            notices.append(
                f"Runs with no recording, left out of the scores: {missing:,}. New tasks, tools "
                "and prompts need a live model: lesson 00 shows how to choose one."
            )
        if waiting := len(unmarked) - missing:
            notices.append(f"Runs that wait for a person, left out of the scores: {waiting:,}.")
        return notices

    def scorecard(self, listed: bool = False) -> Markup:
        sources = each_once(s for result in self.results for s in result.run.sources)
        return TEMPLATES.render(
            "scorecard.html",
            tasks=len(self.runner.tasks),
            scores=self.scores.values(),
            alone=ALONE,
            notices=self.notices(),
            sources=[str(source) for source in sources],
            failures={style: self.failures(style) for style in self.scores} if listed else {},
        )

    def html(self) -> Markup:
        return self.scorecard(listed=True)

    def text(self) -> str:
        failed = (f"failed, {r.style}: {brief(r.task.question)} {r.why}" for r in self.failures())
        lines = [*map(str, self.scores.values()), *self.notices(), *failed]
        return "\n".join(map(plain, lines))

    def widget(self) -> Any:
        return Browser(self.runner, self.scorecard).widget
