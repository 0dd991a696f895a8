"""Where things run: plain tools in the caller's thread, and async ones on the caller's loop."""

import asyncio
import contextvars
import queue
import threading

import pytest

from agentlib import Agent, Call, Reply, tool
from agentlib.events import Draft
from agentlib.models import Model, Scripted
from agentlib.plumbing.cancelling import Cancelled, CancelToken, check_cancelled
from agentlib.tools import timeouts


def calling(fn):
    return Agent(Scripted([Call(fn.__name__), "Done."]), [fn], "native")


def result(run):
    return run.steps[0].observations[0]


async def by_run(agent):
    return agent.run("Go")


async def by_arun(agent):
    return await agent.arun("Go")


async def by_stream(agent):
    async for _ in agent.run_stream("Go"):
        pass
    return agent.last_run


@pytest.mark.parametrize("how", [by_run, by_arun, by_stream])
def test_a_plain_tool_runs_in_the_callers_thread(how):
    mine = threading.local()
    mine.value = 7

    def read():
        return mine.value

    assert result(asyncio.run(how(calling(read)))).value == 7


@pytest.mark.parametrize("how", [by_arun, by_stream])
@pytest.mark.parametrize("timeout", [None, 30])
def test_an_async_tool_can_wait_for_the_callers_loop(how, timeout):
    async def main():
        queue = asyncio.Queue()

        @tool(timeout=timeout)
        async def take():
            asyncio.get_running_loop().call_soon(queue.put_nowait, threading.current_thread())
            return await queue.get() is threading.main_thread()

        return await how(calling(take))

    assert result(asyncio.run(main())).value is True


def test_under_plain_run_such_a_tool_ends_with_advice(monkeypatch):
    monkeypatch.setattr(timeouts, "BLOCKED_LOOP", 0.05)

    async def wait():
        await asyncio.sleep(2)

    assert "await agent.arun" in result(asyncio.run(by_run(calling(wait)))).text


def test_an_async_tool_that_overruns_is_cancelled():
    @tool(timeout=0.01)
    async def hang():
        await asyncio.Event().wait()

    assert result(asyncio.run(by_arun(calling(hang)))).unknown


def test_runs_of_one_agent_wait_for_their_models_together():
    both = threading.Barrier(2, timeout=30)

    class Echo(Model):
        def complete(self, request):
            both.wait()
            return Reply(request.messages[-1].content)

    async def main():
        agent = Agent(Echo(), style="native")
        return await asyncio.gather(agent.arun("a"), agent.arun("b"))

    assert [run.answer for run in asyncio.run(main())] == ["a", "b"]


def test_an_async_run_pauses_and_resumes():
    @tool(needs_approval=True)
    async def pay():
        return "Paid."

    async def main():
        agent = calling(pay)
        return await agent.aresume(await agent.arun("Go"), approve=True)

    assert result(asyncio.run(main())).text == "Paid."


def test_cancelling_a_stream_hangs_up_on_the_model():
    waiting, go_on, hung_up = threading.Event(), threading.Event(), threading.Event()

    class Endless(Model):
        def stream(self, request):
            try:
                waiting.set()
                go_on.wait(30)
                while True:
                    yield "word "
            finally:
                hung_up.set()

    async def main():
        task = asyncio.ensure_future(by_stream(Agent(Endless())))
        await asyncio.to_thread(waiting.wait, 30)
        task.cancel()
        await asyncio.wait([task])
        go_on.set()
        return await asyncio.to_thread(hung_up.wait, 30)

    assert asyncio.run(main())
    hung_up.clear()
    events = Agent(Endless()).events("Go", stream=True)
    next(event for event in events if isinstance(event, Draft))
    events.close()
    assert hung_up.is_set()


@pytest.mark.parametrize("in_sub_agent", [False, True])
def test_cancelling_during_one_plain_tool_keeps_its_result_and_starts_no_other(in_sub_agent):
    ran = []

    def send():
        ran.append(1)
        asyncio.current_task().cancel()

    agent = Agent(Scripted([[Call("send"), Call("send")]]), [send], "native")
    boss = Agent(Scripted([Call("a", {"question": "Go"})]), [agent.as_tool("a", "A.")], "native")
    with pytest.raises(asyncio.CancelledError):
        asyncio.run((boss if in_sub_agent else agent).arun("Go"))
    assert (ran, len(agent.last_run.steps[0].observations)) == ([1], 1)


def test_a_cancelled_token_stops_a_run_before_its_next_call_or_request():
    ran = []

    def send():
        ran.append(1)
        token.cancel()

    for calls in ([Call("send")], [Call("send"), Call("send")]):
        token, agent = CancelToken(), Agent(Scripted([calls, "Done."]), [send], "native")
        with pytest.raises(Cancelled), token:
            agent.run("Go")
        assert (len(agent.model.requests), "unknown" in agent.last_run.why) == (1, False)
    assert ran == [1, 1]


def test_cancelling_arun_returns_at_once_and_cancels_the_wait_for_the_model():
    waiting, go_on, outcome = threading.Event(), threading.Event(), queue.Queue()

    class Retrying(Model):
        def complete(self, request):
            waiting.set()
            go_on.wait(30)
            try:
                check_cancelled()
                outcome.put("sent again")
            except Cancelled:
                outcome.put("stopped")

    async def main():
        task = asyncio.ensure_future(Agent(Retrying()).arun("Go"))
        await asyncio.to_thread(waiting.wait, 30)
        task.cancel()
        await asyncio.wait([task])

    asyncio.run(main())
    assert outcome.empty()
    go_on.set()
    assert outcome.get(timeout=30) == "stopped"


def test_a_tool_sees_the_callers_context_variables_through_each_bridge():
    user = contextvars.ContextVar("user")

    def who():
        return user.get()

    user.set("Ada")
    agent = calling(who)
    list(agent.events("Go"))
    assert result(agent.last_run).value == result(asyncio.run(by_arun(calling(who)))).value == "Ada"
