from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlib import Agent, Call, Reply
from agentlib.course.evaluation import SHOP_TOOLS, Task, mark, score, wilson
from agentlib.course.evaluation.matching import mentions, numbers
from agentlib.errors import UsageError
from agentlib.models import Scripted

PRICE = Task("How much does a kettle cost?", 34.75)
WEEK = Task("How many days are there in a week?", 7)
CITY = Task("What is the capital of Italy?", "Rome|Roma")
BOTH = Task("What are the stocks of orders 11 and 12?", [58, 1076])
TOTAL = Task("What do 17 whisks cost?", 107.95, allow=6.35)
UNKNOWN = Task("Which item is in order 9999?", [])


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        (PRICE, "It costs £34.75."),
        (PRICE, "**34.750** pounds"),
        (WEEK, "Seven."),
        (CITY, "ROME, of course."),
        (CITY, "It is Roma."),
        (BOTH, "Order 11 has 58 and order 12 has 1,076."),
        (BOTH, "1. 58\n2. 1076"),
        (BOTH, "58,1076"),
        (TOTAL, "17 at 6.35 each is 107.95."),
        (Task("How cold is it?", -4), "It is \u22124 degrees."),
        (Task("How cold is it?", [-4, -7]), "-4, then -7"),
        (Task("When is it?", "2027-01-03"), "On 2027-01-03."),
        (Task("What is in it?", "whisk"), "Whisks."),
        (Task("How small is it?", 0.00001), "0.00001"),
        (UNKNOWN, "There is no order 9999."),
        (UNKNOWN, "I can\u2019t find that."),
    ],
)
def test_right_answers_pass(task, answer):
    assert mark(task, answer).passed


@pytest.mark.parametrize(
    ("task", "answer", "why"),
    [
        (PRICE, "134.75", "lacks 34.75"),
        (PRICE, "34.751", "lacks 34.75"),
        (PRICE, "-£34.75", "lacks 34.75"),
        (PRICE, "About 35.", "lacks 34.75"),
        (PRICE, "Either 34.75 or 43.75.", "does not belong: 43.75"),
        (PRICE, "I cannot tell whether it is 34.75.", "also says"),
        (WEEK, "Seventeen, or 7.5.", "lacks 7"),
        (CITY, "Romeo lives there.", "lacks Rome or Roma"),
        (BOTH, "58.", "lacks 1076"),
        (TOTAL, "6.35", "lacks 107.95"),
        (UNKNOWN, "A kettle is in order 9999.", "does not say"),
        (UNKNOWN, "I don't know, but perhaps 3 kettles.", "does not belong: 3"),
    ],
)
def test_wrong_answers_fail_and_say_why(task, answer, why):
    marked = mark(task, answer)
    assert not marked
    assert why in marked.why


def run_of(*replies):
    return Agent(Scripted(replies), SHOP_TOOLS, "native", max_steps=1).run(PRICE.question)


def test_the_fallback_text_earns_nothing_although_it_holds_the_number():
    call = Call("get_price", {"item": "kettle"})
    run = run_of(call, call)
    assert "34.75" in run.answer
    assert score(PRICE, run) == (False, "The model gave no answer.")


def test_the_fallback_text_is_not_the_model_declining():
    call = Call("get_ordered_item", {"order_number": 9999})
    run = run_of(call, call)
    assert mark(UNKNOWN, run.answer)
    assert not score(UNKNOWN, run)


def test_the_models_own_answer_at_the_step_cap_counts():
    run = run_of(Call("get_price", {"item": "kettle"}), "It is 34.75.")
    assert run.stop_reason == "max_steps"
    assert score(PRICE, run)


@pytest.mark.parametrize("stop", ["length", "refusal"])
def test_a_reply_that_was_cut_short_or_refused_fails(stop):
    assert not score(PRICE, run_of(Reply("It is 34.75", stop=stop)))


@given(st.decimals(-(10**9), 10**9, places=2), st.booleans())
def test_a_number_is_read_back_as_it_was_written(number, commas):
    text = f"It is {number:,}." if commas else f"It is {number}."
    assert numbers(text) == [number]
    assert not mentions(text, float(number + Decimal("0.01")))


@given(st.text())
def test_any_text_can_be_marked(text):
    assert mark(TOTAL, text).passed <= ("107.95" in text)


@pytest.mark.parametrize(("passed", "total"), [(32, 40), (1, 8), (81, 263)])
def test_each_end_of_an_interval_is_1_96_standard_errors_from_the_score(passed, total):
    low, high = wilson(passed, total)
    away = [(passed / total - end) / (end * (1 - end) / total) ** 0.5 for end in (low, high)]
    assert away == pytest.approx([1.96, -1.96], abs=1e-3)


def test_a_perfect_score_still_leaves_doubt():
    assert wilson(10, 10) == pytest.approx((10 / (10 + 1.96**2), 1), abs=1e-4)
    assert wilson(0, 10)[0] == pytest.approx(0)


@pytest.mark.parametrize(("passed", "total"), [(0, 0), (5, 4), (-1, 4)])
def test_an_impossible_score_is_refused(passed, total):
    with pytest.raises(UsageError, match="not a possible score"):
        wilson(passed, total)
