"""Try a learner's answer on each case of an exercise."""

import ast
import contextlib
import inspect
import io
import textwrap
import traceback
from typing import Any

from agentlib.course.exercise import Failed, Test
from agentlib.course.exercises import find
from agentlib.course.leash import Leash, Pulled, is_learners
from agentlib.course.result import Outcome, Result, Status


def check(id: str, answer: Any) -> Result:
    """Test `answer` against the exercise `id`. A wrong answer is reported, never raised."""
    exercise = find(id)
    outcomes: list[Outcome] = []
    stopped = False
    for label, test in exercise.cases:
        if stopped:
            outcomes.append(Outcome(label, None))
            continue
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed):
                why = _why_not(test, answer)
        except Pulled as pulled:
            why, stopped = str(pulled), True
        tail = "\n".join(printed.getvalue()[-1000:].splitlines()[-8:])
        outcomes.append(Outcome(label, not why, why, tail if why else ""))
    status: Status = "failed"
    if all(outcome.passed for outcome in outcomes):
        status = "passed"
    elif _has_gap(answer):
        status = "todo"
    return Result(exercise, status, tuple(outcomes))


def _why_not(test: Test, answer: Any) -> str:
    try:
        Leash().run(lambda: test(answer))
    except Failed as failure:
        return str(failure)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.line for frame in frames if is_learners(frame.filename) and frame.line]
        what = f"{type(error).__name__}: {str(error)[:400]}"
        if lines:
            return f"Your line `{lines[-1]}` raised {what}"
        return f"Check what your answer takes and returns. Using it raised {what}"
    return ""


def _has_gap(answer: Any) -> bool:
    """Whether the `...` of a starter is still there."""
    if isinstance(answer, str):
        return "..." in map(str.strip, answer.splitlines())
    if isinstance(answer, dict | list | tuple):
        return any(map(_has_gap, answer.values() if isinstance(answer, dict) else answer))
    if isinstance(answer, type):
        return any(_has_gap(part) for part in vars(answer).values() if inspect.isfunction(part))
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(inspect.unwrap(answer))))
    except (OSError, TypeError, SyntaxError, ValueError):
        return answer is ...
    # In a type such as tuple[int, ...] the dots are no gap.
    types = [n.slice for n in ast.walk(tree) if isinstance(n, ast.Subscript)]
    excused = {part for n in types if isinstance(n, ast.Tuple) for part in n.elts}
    return any(
        isinstance(node, ast.Constant) and node.value is ... and node not in excused
        for node in ast.walk(tree)
    )
