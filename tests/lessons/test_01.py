"""What lesson 01's prose says about its outputs."""

from functools import partial

import pytest


@pytest.fixture
def shown(lesson_output):
    return partial(lesson_output, "01_the_react_prompt")


def test_alone_it_has_the_formula_and_not_the_result(shown):
    assert "$5,000 * (1 + 0.07)^12 = $7,628.35" in shown("alone")
    assert float(shown("truth")) == 11260.96


def test_told_only_of_the_tool_it_ignores_it(shown):
    assert "compound_interest" not in shown("with-tools")
    assert "$5,375.81" in shown("with-tools")


def test_with_a_format_it_guesses_passes_a_fraction_and_runs_on(shown):
    thought, action, observation = shown("with-format").splitlines()[:3]
    assert "$7,784.51" in thought
    assert action == "ACTION: compound_interest(5000, 0.07, 12)"
    assert observation.startswith("OBSERVATION:")


def test_with_an_example_the_action_is_right_and_the_observation_invented(shown):
    assert "compound_interest(principal=5000, rate_percent=7, years=12)" in shown("kept")
    assert "OBSERVATION: 65,488.00" in shown("thrown-away")
    assert "FINAL ANSWER: $5,000 grows to $65,488" in shown("thrown-away")


def test_the_simple_parser_reads_one_dialect_and_the_librarys_reads_four(shown):
    assert shown("dialects").count("could not read it") == 3
    read = "compound_interest {'principal': 5000, 'rate_percent': 7, 'years': 12}"
    assert shown("library-parser").splitlines() == [read] * 4


def test_given_the_real_observation_it_is_right(shown):
    assert "$11,260.96" in shown("final")


def test_every_combination_in_the_playground_is_recorded(shown):
    assert shown("playground").count("recorded from ollama:smol") == 16


def test_what_is_said_of_the_playground(shown):
    parts = [part.partition("\n") for part in shown("playground").split("=== ")[1:]]
    replies = {label: rest.partition("[recorded from")[0] for label, _, rest in parts}
    example_only = "Tool descriptions: on · Reply format: off · Example: on · Step counter: off"
    assert "ACTION: compound_interest(" in replies[example_only]
    assert any("future_value(" in text for k, text in replies.items() if "descriptions: off" in k)
    assert all("OBSERVATION:" in text for text in replies.values() if "ACTION:" in text)
