"""What lesson 05 says of its recorded replies is true of them."""

import functools

import pytest


@pytest.fixture
def shown(lesson_output):
    return functools.partial(lesson_output, "05_memory")


def test_the_model_knows_the_name_only_when_it_is_sent_again(shown):
    greeting, later = shown("forgets").split("[recorded from", 1)
    assert "Ada" in greeting and "Ada" not in later
    assert "Your name is Ada" in shown("list")


def test_there_is_madeira_only_with_a_memory(shown):
    without, with_memory = shown("follow").split("--- With memory")
    assert all(word in without for word in ("London", "(an error)", "don't have the ability"))
    assert "Madeira" not in without
    assert with_memory.count("Action:") == 1 and 'get_weather(place="Madeira")' in with_memory


def test_answers_echo_the_question_and_the_same_question_costs_more_later(shown):
    rows = [line.split(" | ") for line in shown("chat").splitlines()[1:]]
    assert all(answer.startswith(question.split(".")[0]) for question, answer, _ in rows)
    assert rows[1][0] == rows[3][0] and int(rows[1][2]) < int(rows[3][2])
    assert "80 times as many" in shown("growth")


def test_a_slice_parts_a_result_from_its_call_and_the_window_does_not(shown):
    assert shown("slice").split()[0] == "tool:"
    rows = shown("whole").splitlines()[1:]
    sent = [row for row in rows if row.endswith("True")]
    assert (len(rows), len(sent)) == (16, 8) and sent[0].startswith("user")


def test_the_window_loses_the_name_unless_it_is_pinned(shown):
    whole, windowed = shown("forgot").split("window=10")
    assert "My name is Ada" in whole
    assert "get_user_name" in windowed and "AI Assistant" in windowed and "Ada" not in windowed
    lost = [
        part.splitlines()[0] for part in shown("windows").split("=== ")[1:] if "Ada" not in part
    ]
    assert lost == ["Window: 10 · Pin the name: off"]


def test_a_named_memory_reaches_another_process_and_another_agent(shown):
    assert shown("other").startswith("My name is Ada.")
    assert 'get_weather(place="Madeira")' in shown("carry")
