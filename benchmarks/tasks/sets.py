"""Every scoring set, by name."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from agentlib.course.evaluation import SHOP_TOOLS, Mark, Task, load_tasks, mark
from agentlib.errors import UsageError
from benchmarks.tasks import actions, bfcl, databases, documents, files, harbour, no_loss, tuning
from benchmarks.tasks.problem import Problem, World

BFCL = Path(__file__).resolve().parents[3] / "shared" / "bfcl"
NAMES = ["everyday", "shop", "harbour", "bfcl", "planted", "chat", "summaries", "tuning"]
WITHOUT_AGENT = ["chat", "summaries"]  # These are put to the model itself.


def load(name: str, bfcl_folder: Path = BFCL) -> list[Problem]:
    match name:
        case "everyday":
            return databases.PROBLEMS + documents.PROBLEMS + files.PROBLEMS + actions.PROBLEMS
        case "shop":
            return look_ups(load_tasks(), SHOP_TOOLS)
        case "harbour":
            return look_ups(harbour.TASKS, harbour.TOOLS)
        case "bfcl":
            return bfcl.load(bfcl_folder)
        case "planted":
            return no_loss.PLANTED
        case "chat":
            return no_loss.CHAT
        case "summaries":
            return no_loss.SUMMARIES
        case "tuning":
            return [problem for each in tuning.SETS for problem in look_ups(*each)]
    raise UsageError(f"There is no set {name!r}. Choose from {', '.join(NAMES)}.")


def look_ups(tasks: Sequence[Task], tools: Sequence[Callable[..., Any]]) -> list[Problem]:
    """Lesson 07's kind of task, with its scorer and its limits."""

    def check(task: Task, world: World, answer: str) -> Mark:
        return mark(task, answer)

    world = partial(World, *tools)
    return [
        Problem(task.kind, task.question, world, partial(check, task), max_steps=5, max_tokens=200)
        for task in tasks
    ]
