"""No check fails a right answer.

The answers to `01-cut` are the names in lesson01.py that begin with `cut_`. Write them from
the exercise's text, before you read its cases or its solution.
"""

import runpy
from pathlib import Path

import pytest

from agentlib.course import all_exercises, check


@pytest.mark.parametrize("exercise", all_exercises(), ids=lambda exercise: exercise.id)
def test_right_answers_pass(exercise):
    names = runpy.run_path(str(Path(__file__).with_name(f"lesson{exercise.lesson}.py")))
    prefix = exercise.id.partition("-")[2] + "_"
    results = {name: check(exercise.id, names[name]) for name in names if name.startswith(prefix)}
    assert len(results) >= 2
    failures = [f"{name}: {result!r}" for name, result in results.items() if not result]
    assert not failures, "\n".join(failures)
