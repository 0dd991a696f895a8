"""Try a learner's answer on each case of an exercise."""

import ast
import contextlib
import inspect
import io
import textwrap
import traceback
from typing import Any

from agentlib.course.exercise import Exercise, Failed, Test
from agentlib.course.exercises import find
from agentlib.course.result import CaseResult, CheckResult
from agentlib.course.watchdog import Stopped, Watchdog, is_learners


def check(id: str, answer: Any) -> CheckResult:
    """Test `answer` against the exercise `id`. A wrong answer is reported, never raised."""
    exercise = find(id)
    cases: list[CaseResult] = []
    for label, test in exercise.cases:
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed):
                why = why_not(exercise, test, answer)
        except Stopped as stop:
            cases.append(CaseResult(label, False, str(stop), _last_lines(printed)))
            cases += [CaseResult(label, None) for label, _ in exercise.cases[len(cases) :]]
            return CheckResult(exercise, "failed", tuple(cases))
        cases.append(CaseResult(label, not why, why, _last_lines(printed) if why else ""))
    passed = sum(bool(case.passed) for case in cases)
    if passed == len(cases):
        return CheckResult(exercise, "passed", tuple(cases))
    unstarted = passed <= len(cases) / 2 and _has_gap(answer)
    return CheckResult(exercise, "todo" if unstarted else "failed", tuple(cases))


def _last_lines(printed: io.StringIO) -> str:
    return "\n".join(printed.getvalue()[-1000:].splitlines()[-8:])


def why_not(exercise: Exercise, test: Test, answer: Any) -> str:
    """What the learner is told about one case, or nothing if it holds."""
    try:
        Watchdog().run(lambda: test(answer))
    except (Exception, SystemExit) as error:
        tips = [tip for kind, tip in exercise.error_tips.items() if isinstance(error, kind)]
        return "\n".join([*getattr(error, "__notes__", ()), _explain(error), *tips])
    return ""


def _explain(error: BaseException) -> str:
    if isinstance(error, Failed):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if is_learners(frame.filename) and frame.line]
    what = f"{type(error).__name__}: {str(error)[:400]}"
    if lines:
        return f"Your line `{lines[-1]}` raised {what}"
    return f"Check what your answer takes and returns. Using it raised {what}"


def _has_gap(answer: Any) -> bool:
    """Whether a `...` of the starter is still waiting to be filled."""
    if isinstance(answer, str):
        return "..." in map(str.strip, answer.splitlines())
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list | tuple):
        return any(_has_gap(part) for part in answer)
    if isinstance(answer, type):
        return any(_has_gap(part) for part in vars(answer).values() if inspect.isfunction(part))
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(inspect.unwrap(answer))))
    except (OSError, TypeError, SyntaxError, ValueError):
        return answer is ...
    dots = {n for n in ast.walk(tree) if isinstance(n, ast.Constant) and n.value is ...}
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple):
            dots -= set(node.slice.elts)  # A type, such as tuple[int, ...].
        for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
            if isinstance(block, list) and any(map(_does_something, block)):
                dots -= {line.value for line in block if isinstance(line, ast.Expr)}  # Left over.
    return bool(dots)


def _does_something(line: ast.stmt) -> bool:
    return not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
