"""What lesson 08 says of its outputs is true of them."""

import functools

import pytest


@pytest.fixture
def shown(lesson_output):
    return functools.partial(lesson_output, "08_your_own_agent")


def verdicts(output):
    return [line.split()[-1] for line in output.splitlines()]


def test_the_agent_is_right_and_its_run_survives_saving(shown):
    assert "Answer: 12 croissants cost 28.20 pounds." in shown("run")
    assert shown("save").endswith("True") and "28.20" in shown("record")


def test_two_slips_come_back_with_their_cure_and_a_made_up_price_does_not(shown):
    item, quantity, price = shown("slips").split("=== ")[1:]
    assert "It sells: croissant" in item and "Bad arguments: quantity" in quantity
    assert "23.88 pounds in total" in price


def test_pytest_passes_until_a_docstring_changes(shown):
    assert verdicts(shown("pytest")) == ["PASSED"] * 3
    assert verdicts(shown("break")) == ["PASSED", "PASSED", "FAILED"]
