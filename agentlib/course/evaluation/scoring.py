"""Marks one run. When in doubt it says no, so a score is more likely too low than too high."""

from decimal import Decimal
from typing import NamedTuple

from agentlib.course.evaluation.matching import declines, mentions, numbers
from agentlib.course.evaluation.tasks import Task
from agentlib.events import Parsed
from agentlib.run import Run


class Mark(NamedTuple):
    passed: bool
    why: str

    def __bool__(self) -> bool:
        return self.passed


def score(task: Task, run: Run) -> Mark:
    """Mark what the model itself answered, never the text that agentlib falls back on."""
    model_answers = [event.answer for event in run.events if isinstance(event, Parsed)]
    if not run.answer or run.answer not in model_answers or run.stop_reason == "truncated":
        return Mark(False, "The model gave no answer.")
    return mark(task, run.answer)


def mark(task: Task, answer: str) -> Mark:
    """A right answer holds all that is expected, and no number from nowhere."""
    if not task.expect and not declines(answer):
        return Mark(False, "It does not say that it cannot answer.")
    if missing := [value for value in task.expect if not mentions(answer, value)]:
        lacks = " and ".join(str(value).replace("|", " or ") for value in missing)
        return Mark(False, f"The answer lacks {lacks}.")
    if task.expect and declines(answer):
        return Mark(False, "It also says that it cannot answer.")
    # Otherwise "it is 12, 13 or 14" would pass, and so would "I cannot know, but it is 30".
    known = numbers(task.question)
    for value in (*task.expect, *task.allow):
        known += numbers(value) if isinstance(value, str) else [Decimal(str(value))]
    if stray := [number for number in numbers(answer) if number not in known]:
        return Mark(False, f"The answer has a number that does not belong: {stray[0]}.")
    return Mark(True, "Right." if task.expect else "It says that it cannot answer.")
