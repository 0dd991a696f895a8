"""The budget holds whatever a server reports, and however much one step adds."""

import itertools

import pytest

from agentlib import Agent, Call, Reply
from agentlib.messages import Usage
from agentlib.models import Scripted


def page(n: int) -> str:
    return f"{n} " + "word " * 500


def words_sent(model):
    return sum(len(m.content.split()) for request in model.requests for m in request.messages)


@pytest.mark.parametrize("in_sub_agent", [False, True])
def test_it_holds_when_the_server_reports_no_usage(in_sub_agent):
    model = Scripted(Call("page", {"n": n}) for n in itertools.count())
    agent = Agent(model, [page], "native", budget=None if in_sub_agent else 5000)
    if in_sub_agent:
        asks = Scripted(Call("reader", {"question": f"Read {n}."}) for n in itertools.count())
        agent = Agent(asks, [agent.as_tool("reader", "Reads.")], "native", budget=5000)
    assert agent.run("Read it all.").stop_reason == "budget"
    assert 2500 < words_sent(model) < 5000


def test_one_step_with_many_results_is_not_sent():
    calls = tuple(Call("page", {"n": n}) for n in range(300))
    model = Scripted([Reply(calls=calls, usage=Usage(100, 900)), "Done."])
    run = Agent(model, [page], "native").run("Read it all.")
    assert (run.stop_reason, len(model.requests)) == ("budget", 1)
    assert Agent(model, [page], "native", budget=None).resume(run).answer == "Done."


def test_nor_is_a_question_that_is_over_the_budget_by_itself():
    model = Scripted(["Done."])
    assert (Agent(model).run("word " * 150_000).stop_reason, model.requests) == ("budget", [])
