"""Measures an agent on tasks whose answers code can check. docs/building.md has the method."""

import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from agentlib.course.evaluation.report import Evaluation
from agentlib.course.evaluation.results import Result, Score, wilson
from agentlib.course.evaluation.runner import STYLES, Runner, Scorer
from agentlib.course.evaluation.scoring import Mark, mark, score
from agentlib.course.evaluation.shop import SHOP_TOOLS
from agentlib.course.evaluation.tasks import SHOP, Task, load_tasks
from agentlib.errors import UsageError
from agentlib.models import Model, Scripted
from agentlib.run import Run
from agentlib.runtime import saving

__all__ = [
    "SHOP_TOOLS",
    "STYLES",
    "Evaluation",
    "Mark",
    "Result",
    "Score",
    "Task",
    "evaluate",
    "load_tasks",
    "mark",
    "score",
    "smollm2_results",
    "wilson",
]
SMOLLM2 = SHOP.with_name("smollm2.zip")  # A folder for each style, and a saved run for each task.


def evaluate(
    model: Model,
    tasks: Iterable[Task] | Task | str | Path = SHOP,
    tools: Iterable[Callable[..., Any]] | Callable[..., Any] = SHOP_TOOLS,
    styles: Iterable[str] | str = STYLES,
    scorer: Scorer = score,
    **options: Any,
) -> Evaluation:
    """Run every task in every style. Other keywords, such as `instructions`, go to each Agent.

    A live model is sent nothing until you click Run, or call `.run()` on the result.
    """
    if isinstance(tasks, str | Path):
        tasks = load_tasks(tasks)
    runner = Runner(
        model,
        [tasks] if isinstance(tasks, Task) else list(tasks),
        [tools] if callable(tools) else list(tools),
        [styles] if isinstance(styles, str) else styles,
        scorer,
        options,
    )
    return Evaluation(runner) if model.live else Evaluation(runner).run()


def smollm2_results(tasks: Iterable[Task] | None = None) -> Evaluation:
    """SmolLM2-1.7B on the shop's 40 tasks, or some of them, with the prompts tuned for it."""
    numbers = {task: number for number, task in enumerate(load_tasks(), 1)}
    runner = Runner(Scripted([]), list(numbers if tasks is None else tasks), [], STYLES, score, {})
    for task in runner.tasks:
        if task not in numbers:
            raise UsageError(f"SmolLM2 ran only the shop's 40 tasks, not {task.question!r:.200}.")
    with zipfile.ZipFile(SMOLLM2) as archive:
        for style, task in runner.jobs:
            path = zipfile.Path(archive, f"{style}/{numbers[task]:02}.json")
            runner.add(task, style, Run(saving.load(path)))  # type: ignore[arg-type]
    return Evaluation(runner)
