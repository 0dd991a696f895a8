"""What lesson 02's prose says about its outputs."""

from functools import partial

import pytest


@pytest.fixture
def shown(lesson_output):
    return partial(lesson_output, "02_the_tool_loop")


def test_the_hand_written_loops_are_right(shown):
    assert "92 days" in shown("loop-days").splitlines()[-1]
    assert "$11,260.96" in shown("loop-interest").splitlines()[-1]
    assert all(figure in shown("native-loop").splitlines()[-1] for figure in ("92", "3,257.79"))


def test_two_tools_take_three_steps(shown):
    assert "3 steps" in shown("two-tools")
    assert "Answer: $2,000 grows to $3,257.79. There are 92 days" in shown("two-tools")


def test_the_model_believes_a_false_observation(shown):
    assert "There are 3 days" in shown("lie")


def test_one_native_reply_holds_both_calls_with_their_own_ids(shown):
    calls = [line.split()[:2] for line in shown("native-reply").splitlines()]
    assert sorted(name for _, name in calls) == ["compound_interest", "days_until"]
    assert calls[0][0] != calls[1][0]


def test_the_main_questions_are_right_in_both_styles_and_the_swapped_one_is_not(shown):
    runs = shown("styles").split("=== ")[1:]
    answers = [run.partition("\nAnswer: ")[2].splitlines()[0] for run in runs]
    for answer, figure in zip(answers, ["3,257.79"] * 2 + ["92"] * 2 + ["11,260.96"] * 2):  # noqa: B905
        assert figure in answer
    assert "Style: react" in runs[7]
    assert "Action: today()" in runs[7]
    assert "92" not in answers[7]
    assert "3,257.79" not in answers[7]


def test_each_raw_form_holds_the_id_twice(shown):
    assert [form.count("call_1") for form in shown("raw-forms").split("\n\n")] == [2, 2, 2]


def test_the_cap_stops_a_script_that_never_answers(shown):
    assert "scripted" in shown("cap")
    assert "agentlib wrote this one" in shown("cap")
    assert shown("stop-reason") == "('answered', 'max_steps')"
