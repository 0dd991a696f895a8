"""Runs every task in every style, and marks each run."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from agentlib.agent import Agent
from agentlib.course.evaluation.results import Result
from agentlib.course.evaluation.scoring import Mark
from agentlib.course.evaluation.tasks import Task
from agentlib.errors import UsageError
from agentlib.events import AnswerChunk, Draft
from agentlib.models.base import Model
from agentlib.models.transcript import transcript
from agentlib.plumbing.cancelling import CancelToken
from agentlib.run import Run

Scorer = Callable[[Task, Run], Mark | bool]

ALONE = "no tools"
# For a task, in our recordings.
REQUESTS = {ALONE: 1, "react": 3, "native": 2, "two-phase": 8, "code": 4}
STYLES = (ALONE, "react", "native", "two-phase")  # The default. The code style needs an extra.
TODAY = date(2026, 10, 1)
MAX_STEPS = 5
MAX_TASKS = 1000
UNFINISHED = {
    "unrecorded": "No recording matches this run.",
    "paused": "The run is waiting for a person.",
    "interrupted": "The run was interrupted.",
}


class Runner:
    def __init__(
        self,
        model: Model,
        tasks: list[Task],
        tools: list[Callable[..., Any]],
        styles: Iterable[str],
        scorer: Scorer,
        options: dict[str, Any],
    ) -> None:
        if not isinstance(model, Model):
            raise UsageError("The first argument is a model, as in evaluate(get_model()).")
        if not 0 < len(tasks) <= MAX_TASKS or not all(isinstance(t, Task) for t in tasks):
            raise UsageError(
                f'Give from 1 to {MAX_TASKS:,} tasks, such as [Task("What is 6 times 7?", 42)].'
            )
        if "style" in options:
            raise UsageError('Name the styles in a list, as in styles=["react", "native"].')
        if "memory" in options:
            raise UsageError("An evaluation takes no memory: one task must not help the next.")
        names = list(dict.fromkeys(styles))
        if not names or set(names) - set(REQUESTS):
            raise UsageError(f"Choose one or more styles from: {', '.join(REQUESTS)}.")
        options = {"max_steps": MAX_STEPS, "clock": TODAY, **options}
        self.agents = {
            name: Agent(model, [], "native", **options)
            if name == ALONE
            else Agent(model, tools, name, **options)
            for name in names
        }
        self.model, self.tasks, self.scorer = model, tasks, scorer
        # A style at a time, so that a server can reuse the prompt that it has just read.
        self.jobs = [(style, task) for style in names for task in tasks]
        self.results: list[Result] = []
        self.token = CancelToken()

    @property
    def remaining(self) -> int:
        return len(self.jobs) - len(self.results)

    def run(self, stream: bool = False, after_each: Callable[[], object] = lambda: None) -> None:
        """Do the runs that are still to do. Cancelling, or an error, loses none that are done."""
        self.token.cancel()  # If it is running elsewhere, this takes over.
        self.token = CancelToken()
        with self.token:
            for place in range(len(self.results), len(self.jobs)):
                style, task = self.jobs[place]
                run = _run(self.agents[style], task.question, stream)
                # A slice, so that a run which was taken over as it ended is not counted twice.
                self.results[place : place + 1] = [self._marked(task, style, run)]
                after_each()

    def add(self, task: Task, style: str, run: Run) -> None:
        self.results.append(self._marked(task, style, run))

    def estimate(self) -> int:
        """Roughly how many tokens the remaining runs will use, at four characters a token."""
        opening = {
            style: len(transcript(agent.start("?").start.opening))
            for style, agent in self.agents.items()
        }
        return sum(
            REQUESTS[style] * ((opening[style] + len(task.question)) // 4 + 50 * REQUESTS[style])
            for style, task in self.jobs[len(self.results) :]
        )

    def _marked(self, task: Task, style: str, run: Run) -> Result:
        if run.stop_reason in UNFINISHED:
            return Result(task, style, run, None, UNFINISHED[run.stop_reason])
        mark = self.scorer(task, run)
        if isinstance(mark, bool):
            mark = Mark(mark, f"Your scorer returned {mark}.")
        if not isinstance(mark, Mark):
            raise UsageError(f"A scorer must return True or False, not {mark!r:.80}.")
        return Result(task, style, run, mark.passed, mark.why)


def _run(agent: Agent, question: str, stream: bool) -> Run:
    """With `stream`, a cancelled run need not wait for the end of a reply."""
    events = agent.events(question, stream)
    return Run((each for each in events if not isinstance(each, Draft | AnswerChunk)), agent)
