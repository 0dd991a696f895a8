"""The verdict on an exercise: as data, as text and as HTML."""

import re
from dataclasses import asdict, dataclass
from html import escape
from typing import Any, Literal

from agentlib.course.exercise import Exercise
from agentlib.course.exercises import ASK_THE_TEACHER, solution_text
from agentlib.plumbing.text import printable
from agentlib.plumbing.views import Displayable

_MARKS = {True: "✓", False: "✗", None: "○"}
_COLOURS = {"passed": "#2e9e5b", "failed": "#d9682b", "todo": "#8a8f98"}
SOLUTION, COMPARE = "The solution", "Compare with our solution"
_PRE = "margin:.4em 0;padding:.6em;white-space:pre-wrap;background:rgba(128,128,128,.12)"


@dataclass(frozen=True)
class CaseResult:
    """How one case went. `passed` is None if it was not tried."""

    label: str
    passed: bool | None
    why: str = ""
    printed: str = ""


@dataclass(frozen=True, repr=False)
class CheckResult(Displayable):
    """What `check` found. It is true when every case passed."""

    shown_by = "agentlib.display.view:from_html"

    exercise: Exercise
    status: Literal["passed", "failed", "todo"]
    cases: tuple[CaseResult, ...]

    def __bool__(self) -> bool:
        return self.status == "passed"

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.exercise.id,
            "status": self.status,
            "passed": sum(bool(case.passed) for case in self.cases),
            "total": len(self.cases),
            "cases": [asdict(case) for case in self.cases],
        }

    @property
    def headline(self) -> str:
        return {
            "passed": "all {total} cases pass. Well done.",
            "failed": "not yet. It passes {passed} of {total} cases.",
            "todo": "over to you. Replace each `...` with your own work and run the cell again.",
        }[self.status].format(**self.to_dict())

    def _shown(self) -> list[CaseResult]:
        """The cases, with no complaint about a starter, and none made twice."""
        if self.status == "todo":
            return [CaseResult(case.label, None) for case in self.cases]
        shown, complaints = [], set()
        for case in self.cases:
            complaint = case.why.rpartition("Your line")[2]  # The same error, whatever the input.
            shown.append(CaseResult(case.label, case.passed) if complaint in complaints else case)
            complaints.add(complaint)
        return shown

    def __repr__(self) -> str:
        lines = [f"{self.exercise.title}: {self.headline}"]
        for case in self._shown():
            lines.append(f"  {_MARKS[case.passed]} {case.label}")
            lines += [f"      {line}" for line in case.why.splitlines()]
            lines += [f"      printed: {line}" for line in case.printed.splitlines()]
        if not self:
            lines.append(f'Stuck? from agentlib.course import hint; hint("{self.exercise.id}", 1)')
        return printable("\n".join(lines))

    def html(self) -> str:
        colour = _COLOURS[self.status]
        return (
            '<div class="agentlib-check mathjax_ignore tex2jax_ignore" style="line-height:1.6;'
            f'border-left:4px solid {colour};padding:.5em 1em;background:{colour}14">'
            f"<div><b>{escape(self.exercise.title)}:</b> {_prose(self.headline)}</div>"
            f"{''.join(map(_row, self._shown()))}{self._help()}</div>"
        )

    def _help(self) -> str:
        """Each hint opens to show the next, and the last to show the solution."""
        code = solution_text(self.exercise)
        answer = f'<pre style="{_PRE}">{escape(code)}</pre>' if code else ASK_THE_TEACHER
        if self:
            return _fold(COMPARE, answer) if code else ""
        html, hints = _fold(SOLUTION, answer), self.exercise.hints
        for number, hint in reversed(list(enumerate(hints, 1))):
            html = _fold(f"Hint {number} of {len(hints)}", f"<div>{_prose(hint)}</div>{html}")
        return html


def _row(case: CaseResult) -> str:
    word = {True: "passed", False: "failed", None: "not tried"}[case.passed]
    label = f"<b>{_prose(case.label)}</b>" if case.why else _prose(case.label)
    more = f'<div style="white-space:pre-wrap">{_prose(case.why)}</div>' if case.why else ""
    if case.printed:
        more += f'It printed:<pre style="{_PRE}">{escape(case.printed)}</pre>'
    return (
        f'<div><span role="img" aria-label="{word}" style="display:inline-block;width:1.4em">'
        f'{_MARKS[case.passed]}</span>{label}<div style="margin-left:1.4em">{more}</div></div>'
    )


def _fold(summary: str, body: str) -> str:
    return (
        '<details style="margin-top:.4em"><summary style="cursor:pointer;font-weight:600">'
        f"{summary}</summary>{body}</details>"
    )


def _prose(text: str) -> str:
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))
