"""Type `pytest` in this folder. No test needs a key or a network.

These tests are about the bakery. When you change the tools, change each test to match.
"""

import my_agent

from agentlib import get_model
from agentlib.course.project import replay


def scripted_run(*replies):
    model = get_model("scripted", replies=replies)
    return my_agent.make_agent(model, my_agent.TODAY).run(my_agent.QUESTION)


def test_the_tools_alone():
    assert "2.35" in my_agent.price_of("Croissants")
    assert "28.20" in my_agent.total_cost(2.35, 12)


def test_a_mistake_comes_back_with_its_cure():
    run = scripted_run('ACTION: price_of("doughnut")', "FINAL ANSWER: Sorry.")
    seen = run.steps[0].observations[0]
    assert seen.error
    assert "croissant" in seen.text, seen.text


def test_an_order_waits_for_approval():
    run = scripted_run('ACTION: place_order("scone", 500)', "FINAL ANSWER: Ordered.")
    assert run.stop_reason == "paused", "No call to place_order waited for approval."


def test_a_whole_run_on_recorded_replies():
    run = replay(my_agent)
    assert run.stop_reason == "answered", run.why
    assert "28.20" in run.answer
