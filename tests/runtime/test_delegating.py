"""An agent as a tool: its tokens, pauses, misses and interrupts are its parent's too."""

import asyncio

import pytest
from pydantic import BaseModel

from agentlib import Agent, Call, Run, get_model, tool
from agentlib.errors import Unrecorded, UsageError
from agentlib.events import AnswerChunk
from agentlib.messages import Reply, Usage

ASK = Call("clerk", {"question": "Pay the bill."})
PAY = Call("pay", {"amount": 5})


def scripted(*replies):
    return get_model("scripted", replies=replies)


def paying(paid, **options):
    @tool(**options)
    def pay(amount: int) -> str:
        """Pay a bill."""
        paid.append(amount)
        return f"Paid {amount}."

    return pay


def boss_of(clerk, *replies, **options):
    return Agent(scripted(*replies), [clerk.as_tool("clerk", "Pays.")], "native", **options)


def test_the_childs_answer_is_the_result_and_its_run_is_inside_the_step():
    clerk = Agent(scripted(PAY, "It is paid."), [paying([])], "native")
    run = boss_of(clerk, ASK, "Done.").run("Go.")
    assert (run.answer, run.steps[0].observations[0].text) == ("Done.", "It is paid.")
    (inner,) = run.steps[0].runs
    assert (inner.question, inner.answer) == ("Pay the bill.", "It is paid.")
    assert [len(step.calls) for step in run.steps] == [1, 0]
    assert "Paid 5." in run._repr_mimebundle_()["text/html"]


def test_a_typed_child_hands_back_its_object():
    class Receipt(BaseModel):
        amount: int

    clerk = Agent(scripted('{"amount": 5}'), [], "native", output=Receipt)
    run = boss_of(clerk, ASK, "Done.").run("Go.")
    assert run.steps[0].observations[0].value == Receipt(amount=5)


def test_the_child_spends_its_parents_budget():
    costly = (Reply(calls=(Call("pay", {"amount": n}),), usage=Usage(290, 10)) for n in range(99))
    clerk = Agent(get_model("scripted", replies=costly), [paying([])], "native", max_steps=50)
    first = Reply(calls=(ASK,), usage=Usage(190, 10))
    run = boss_of(clerk, first, Reply("No.", usage=Usage(190, 10)), budget=1090).run("Go.")
    assert run.steps[0].runs[0].stop_reason == "budget"
    assert run.steps[0].observations[0].error
    assert (run.steps[0].usage.total, run.usage.total) == (800, 1000)


@pytest.mark.parametrize("approve", [True, False])
def test_a_pause_two_agents_down_is_saved_and_resumed_at_the_top(tmp_path, approve):
    paid = []
    clerk = Agent(scripted(PAY, "Seen to."), [paying(paid, needs_approval=True)], "native")
    top = boss_of(boss_of(clerk, ASK, "Passed on."), ASK, "Done.")
    top.run("Go.").save(tmp_path / "run.json")
    waiting = Run.load(tmp_path / "run.json")
    assert (waiting.stop_reason, waiting.pending.args, paid) == ("paused", {"amount": 5}, [])
    assert top.resume(waiting).stop_reason == "paused"
    run = top.resume(waiting, approve=approve)
    assert (run.answer, paid) == ("Done.", [5] * approve)
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json").steps[0].runs[0].steps[0].runs[0].answer == "Seen to."


def test_the_parents_approver_decides_for_a_child_that_has_none():
    paid = []
    clerk = Agent(scripted(PAY, "No."), [paying(paid, needs_approval=True)], "native")
    run = boss_of(clerk, ASK, "Done.", approve=lambda call: False).run("Go.")
    assert (run.answer, paid) == ("Done.", [])


def test_a_childs_miss_stops_the_parent_and_takes_your_reply():
    def nothing(request):
        raise Unrecorded("Not recorded.")

    clerk = Agent(scripted(), [], "native")
    clerk.model.complete = nothing
    boss = boss_of(clerk, ASK, "Done.")
    missed = boss.run("Go.")
    assert (missed.stop_reason, missed.why) == ("unrecorded", "Inside clerk: Not recorded.")
    assert boss.resume(missed, reply="Mine.").steps[0].observations[0].text == "Mine."


def test_a_call_interrupted_inside_a_child_is_not_run_again():
    paid = []

    @tool
    def pay(amount: int) -> str:
        """Pay a bill."""
        paid.append(amount)
        raise KeyboardInterrupt

    boss = boss_of(Agent(scripted(PAY, "Perhaps."), [pay], "native"), ASK, "Done.")
    with pytest.raises(KeyboardInterrupt):
        boss.run("Go.")
    run = boss.resume(boss.last_run)
    assert (run.answer, paid) == ("Done.", [5])
    assert run.steps[0].runs[0].steps[0].observations[0].unknown


def test_editing_the_childs_result_asks_the_child_nothing_more():
    clerk = Agent(scripted("It is paid."), [], "native")
    boss = boss_of(clerk, ASK, "Done.", "Sorry.")
    assert boss.resume(boss.run("Go."), step=1, observation="It bounced.").answer == "Sorry."
    assert len(clerk.model.requests) == 1


def test_only_the_parents_answer_is_streamed_and_async_tools_use_the_callers_loop():
    loops = []

    @tool
    async def pay(amount: int) -> str:
        """Pay a bill."""
        loops.append(asyncio.get_running_loop())
        return "Paid."

    async def chunks():
        boss = boss_of(Agent(scripted(PAY, "It is paid."), [pay], "native"), ASK, "Done.")
        texts = [e.text async for e in boss.run_stream("Go.") if isinstance(e, AnswerChunk)]
        return "".join(texts), loops == [asyncio.get_running_loop()]

    assert asyncio.run(chunks()) == ("Done.", True)


def test_an_empty_question_goes_back_to_the_model():
    boss = boss_of(Agent(scripted(), [], "native"), Call("clerk", {"question": " "}), "Oh.")
    assert "empty" in boss.run("Go.").steps[0].observations[0].text


def test_resuming_without_the_child_names_it():
    clerk = Agent(scripted(PAY), [paying([], needs_approval=True)], "native")
    waiting = boss_of(clerk, ASK).run("Go.")
    with pytest.raises(UsageError, match="inside the agent clerk"):
        Agent(scripted(), [], "native").resume(waiting, approve=True)
