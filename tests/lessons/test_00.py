"""What lesson 00's prose says about its outputs."""

from functools import partial

import pytest


@pytest.fixture
def shown(lesson_output):
    return partial(lesson_output, "00_start_here")


def test_the_first_run_passes_one_tools_result_to_the_other(shown):
    run = shown("first-run")
    assert run.index("Observation: 2026-11-14") < run.index('days_until(target_date="2026-11-14")')
    assert "Answer: There are 44 days" in run
    assert "recorded from ollama:smol" in run


def test_the_miss_shows_the_changed_word(shown):
    lines = [line.strip() for line in shown("miss").splitlines()]
    assert any(line.startswith("recorded:") and "Lisbon" in line for line in lines)
    assert any(line.startswith("yours:") and "Oslo" in line for line in lines)
