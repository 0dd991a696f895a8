"""Questions whose answers code can check."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agentlib.course.evaluation.matching import mentions
from agentlib.errors import FileError, UsageError
from agentlib.plumbing.files import read_json
from agentlib.plumbing.settings import DATA

VERSION = 1
SHOP = DATA / "evaluation" / "shop.json"

Value = str | int | float


@dataclass(frozen=True, init=False)
class Task:
    """A question, and every word or number that a right answer holds.

    With `expect=[]` the question is unanswerable, and the right answer says so. A `|` separates
    spellings that are equally good. `allow` lists other numbers that an answer may mention.
    """

    question: str
    expect: tuple[Value, ...]
    kind: str
    allow: tuple[Value, ...]

    def __init__(
        self,
        question: str,
        expect: Value | list[Value] | tuple[Value, ...],
        kind: str = "your own",
        allow: Value | list[Value] | tuple[Value, ...] = (),
    ) -> None:
        for name, text in (("question", question), ("kind", kind)):
            if not (isinstance(text, str) and text.strip()):
                raise UsageError(f"A task's {name} must be some text, not {text!r:.80}.")
        vars(self).update(
            question=question, expect=_values(expect), kind=kind, allow=_values(allow)
        )
        if self.expect and all(mentions(question, value) for value in self.expect):
            raise UsageError(
                f"The question {question!r:.200} holds its own answer, so a model that only "
                "repeated it would pass. Ask it in another way."
            )


def _values(given: Any) -> tuple[Value, ...]:
    values = tuple(given) if isinstance(given, list | tuple) else (given,)
    for value in values:
        word = isinstance(value, str) and all(part.strip() for part in value.split("|"))
        number = type(value) is int or (isinstance(value, float) and math.isfinite(value))
        if not (word or number):
            raise UsageError(
                f"A task expects words or numbers, such as ['Rome', 7], not {value!r:.80}. "
                "For a question that cannot be answered, write expect=[]."
            )
    return values


def load_tasks(path: str | Path = SHOP) -> list[Task]:
    """Read a file of tasks. By default, the 40 about the shop."""
    rows = read_json(Path(path), "task set", VERSION).get("tasks")
    if not isinstance(rows, list):
        raise FileError(f'{path} has no list of "tasks".')
    tasks = []
    for number, row in enumerate(rows, 1):
        try:
            tasks.append(Task(**row))
        except TypeError:
            raise FileError(
                f'Task {number} of {path} must have a "question" and an "expect", '
                'and may have only a "kind" and an "allow" besides.'
            ) from None
        except UsageError as error:
            raise FileError(f"Task {number} of {path}: {error}") from None
    return tasks
