"""What lesson 04 says of its recorded replies is true of them."""

import functools

import pytest


@pytest.fixture
def shown(lesson_output):
    return functools.partial(lesson_output, "04_reason_then_act")


def test_the_model_calls_the_tool_that_it_planned_to(shown):
    assert "get_best_destination tool first" in shown("plan")
    assert shown("act").startswith('get_best_destination(holiday="beach")')


def test_three_steps_of_two_requests_find_the_place_and_its_weather(shown):
    assert "3 steps" in shown("run") and "not enough" in shown("run")
    assert all(word in shown("run").split("Answer:")[1] for word in ("Zanzibar", "29"))
    rows = [line.split(" | ") for line in shown("requests").splitlines() if line[0].isdigit()]
    assert [row[1] for row in rows] == ["reason", "act", "reason", "act", "reason", "answer"]


def test_native_is_cheapest_but_misses_the_weather_and_react_is_dearest(shown):
    react, native, two_phase = (line.split(" | ") for line in shown("cost").splitlines()[1:])
    assert round(int(two_phase[2]) / int(native[2])) == 3 and int(two_phase[2]) < int(react[2])
    assert "couldn't find any specific weather" in native[4] and "29" in two_phase[4]
    assert react[3] == "stuck"
    assert 'get_weather(place="2026-10-01")' in shown("styles")


def test_asking_what_is_missing_sends_the_model_after_other_holidays(shown):
    changed, default = shown("yaml").split("=== Prompts: defaults")
    assert changed.index("29 degrees") < changed.index('"city"') < changed.index('"hiking"')
    assert "Answer:" in default and "not recorded" not in shown("yaml")


def test_a_misspelt_placeholder_is_named_and_the_cap_sends_the_fallback(shown):
    assert "{questoin}" in shown("typo")
    assert "Stop looking things up" in shown("cap") and shown("cap").endswith("max_steps")


def test_hooks_see_mostly_read_tokens_and_the_reason(shown):
    rows = [line.split() for line in shown("subclass").splitlines() if "so far" in line]
    assert sum(int(row[0]) for row in rows) > 0.9 * int(rows[-1][4])
    assert "Why get_weather? Rain" in shown("reasoning")


def test_the_chunks_are_the_answer_and_nothing_else(shown):
    chunks = shown("stream").splitlines()[-1]
    assert f"Answer: {chunks.replace('|', '')}\n" in shown("run")
