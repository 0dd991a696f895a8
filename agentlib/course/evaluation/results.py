"""Marked runs, and what they add up to."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist, fmean

from agentlib.course.evaluation.tasks import Task
from agentlib.errors import UsageError
from agentlib.run import Run


def wilson(passed: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval for a success rate."""
    if not 0 <= passed <= total or total == 0:
        raise UsageError(f"{passed} passed out of {total} is not a possible score.")
    z = NormalDist().inv_cdf(0.975)
    centre = (passed + z**2 / 2) / (total + z**2)
    margin = z * math.sqrt(passed * (total - passed) / total + z**2 / 4) / (total + z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


@dataclass(frozen=True)
class Result:
    """One task in one style. `passed` is None if the run never ended, as when it is unrecorded."""

    task: Task
    style: str
    run: Run
    passed: bool | None
    why: str


@dataclass(frozen=True)
class Score:
    """How one style did. Steps and tokens are means over its tasks."""

    style: str
    passed: int
    total: int
    steps: float
    tokens: float

    @property
    def rate(self) -> float:
        return self.passed / self.total

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.passed, self.total)

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.style}: {self.passed} of {self.total}, {self.rate:.0%} "
            f"({low:.0%} to {high:.0%}), {self.steps:.1f} steps, {self.tokens:,.0f} tokens"
        )


def add_up(results: Iterable[Result]) -> dict[str, Score]:
    """A score for each style. A run that never ended is no evidence, and is left out."""
    marked: dict[str, list[Result]] = {}
    for result in results:
        if result.passed is not None:
            marked.setdefault(result.style, []).append(result)
    return {
        style: Score(
            style,
            passed=sum(bool(each.passed) for each in group),
            total=len(group),
            steps=fmean(len(each.run.steps) for each in group),
            tokens=fmean(each.run.usage.total for each in group),
        )
        for style, group in marked.items()
    }
