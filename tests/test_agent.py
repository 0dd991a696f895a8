"""Everything around the loop: resuming, approval, hooks, streaming and saved runs."""

import asyncio
import json
import threading
from pathlib import Path

import pytest

from agentlib import Agent, Call, Reply, Run, get_model, tool, with_reasoning
from agentlib.errors import FileError, ModelError, UsageError
from agentlib.events import AnswerChunk, Called, Draft, Stopped
from agentlib.models import Model, Scripted
from agentlib.models.transcript import transcript
from agentlib.runtime.hooks import NAMES


@pytest.fixture
def ran():
    return []


@pytest.fixture
def agent(ran):
    def note(text: str):
        ran.append(text)
        return f"noted {text}"

    @tool(needs_approval=True)
    def pay(amount: int):
        ran.append(amount)
        return "paid"

    def make(*replies, **options):
        return Agent(Scripted(replies), [note, pay], **options)

    return make


TWO_NOTES = ("ACTION: note(a)", "ACTION: note(b)", "FINAL ANSWER: done")


def test_a_new_reply_branches_without_running_earlier_tools(agent, ran):
    first = agent(*TWO_NOTES).run("Go")
    second = agent("FINAL ANSWER: other").resume(first, step=2, reply="ACTION: note(c)")
    assert ran == ["a", "b", "c"]
    assert (first.answer, second.answer) == ("done", "other")
    assert first.id != second.id
    assert [source.kind for source in second.sources] == ["scripted", "you"]


def test_a_new_observation_keeps_its_siblings(agent, ran):
    calls = [Call("note", {"text": "a"}), Call("note", {"text": "b"})]
    first = agent(calls, "done", style="native").run("Go")
    again = agent("changed", style="native")
    second = again.resume(first, step=1, observation="lost", call=0)
    assert ran == ["a", "b"]
    assert [(o.text, o.edited) for o in second.steps[0].observations] == [
        ("lost", True),
        ("noted b", False),
    ]
    assert "noted a" not in transcript(again.model.requests[0])


def test_the_loop_goes_on_from_any_prefix(agent):
    whole = agent(*TWO_NOTES).run("Go")
    for size in range(1, len(whole.events)):
        prefix = Run(whole.events[:size])
        replied = sum(x.replied is not None for step in prefix.steps for x in step.exchanges)
        if not isinstance(prefix.events[-1], Called):  # test_interrupts.py has that case.
            assert agent(*TWO_NOTES[replied:]).resume(prefix).events[1:] == whole.events[1:]


def test_one_step_at_a_time(agent, ran):
    stepper = agent(*TWO_NOTES)
    run, seen = stepper.start("Go"), []
    while run.stop_reason == "paused":
        seen.append((len(run.steps), list(ran)))
        run = stepper.resume(run, steps=1)
    assert seen == [(0, []), (1, ["a"]), (2, ["a", "b"])]
    assert run.answer == "done"


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"step": 9}, "no step 9"),
        ({"step": 3, "observation": "x"}, "no such observation"),
        ({"approve": True}, "Nothing here is waiting"),
        ({"approve": "no"}, "True or False"),
        ({"reply": "x", "observation": "y"}, "one of"),
        ({"aprove": True}, "no option aprove. Its options are step, steps, reply"),
    ],
)
def test_a_change_that_makes_no_sense_is_named(agent, change, says):
    with pytest.raises(UsageError, match=says):
        agent().resume(agent(*TWO_NOTES).run("Go"), **change)


@pytest.mark.parametrize(("yes", "paid", "told"), [(True, [5], "paid"), (False, [], "denied")])
def test_approval_pauses_the_run(agent, ran, yes, paid, told):
    payer = agent("ACTION: pay(5)", "FINAL ANSWER: ok")
    run = payer.resume(payer.run("Go"))  # Resuming alone is not a yes.
    assert (run.stop_reason, run.answer, run.pending.name, ran) == ("paused", None, "pay", [])
    run = payer.resume(run, approve=yes)
    assert (run.answer, ran) == ("ok", paid)
    assert told in run.steps[0].observations[0].text


def test_each_call_needs_its_own_yes(agent, ran):
    payer = agent([Call("pay", {"amount": 1}), Call("pay", {"amount": 2})], style="native")
    run = payer.resume(payer.run("Go"), approve=True)
    assert (ran, run.pending.args) == ([1], {"amount": 2})


@pytest.mark.parametrize("answer", [False, None, "no"])
def test_only_true_approves(agent, ran, answer):
    run = agent("ACTION: pay(5)", "FINAL ANSWER: ok", approve=lambda call: answer).run("Go")
    assert (run.answer, ran) == ("ok", [])


def test_you_are_the_model():
    def double(x: int):
        return 2 * x

    you = Agent(get_model("human"), [double])
    run = you.resume(you.run("Twice 4?"), reply="ACTION: double(4)")
    assert run.stop_reason == "paused"
    assert "8" in run.pending.request.messages[-1].content
    assert you.resume(run, reply="FINAL ANSWER: 8").answer == "8"


def test_the_human_model_reads_the_keyboard(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", iter(["one", "two", ""]).__next__)
    assert get_model("human")("Hello\x1b[2J").text == "one\ntwo"
    assert "[user] Hello\\x1b[2J" in capsys.readouterr().out


def test_the_human_model_can_call_tools(monkeypatch, capsys):
    def double(x: int): ...

    typed = ["double(4", "", "Both:", "double(4)", "double(x=5)", ""]
    monkeypatch.setattr("builtins.input", iter(typed).__next__)
    reply = get_model("human")("Twice 4 and 5?", tools=[double])
    assert (reply.text, [call.args for call in reply.calls]) == ("Both:", [{"x": 4}, {"x": 5}])
    assert len({call.id for call in reply.calls}) == 2
    assert "never closed" in capsys.readouterr().out


def test_your_own_model_is_live_and_named():
    class Echo(Model):
        def complete(self, request):
            return Reply("FINAL ANSWER: hello")

    assert str(Echo()("Hi").source) == "live from Echo"
    assert [str(each) for each in Agent(Echo()).run("Hi").sources] == ["live from Echo"]


@pytest.mark.parametrize("subclass", [False, True])
def test_hooks(subclass):
    def half(x: int):
        return 1 / x

    heard = []
    hooks = {name: lambda *a, name=name: heard.append((name, *a)) for name in NAMES}
    kind = type("Mine", (Agent,), {k: staticmethod(v) for k, v in hooks.items()})
    args = {"x": 0, "reasoning": "to see"}
    model, tools = Scripted([Call("half", args), "No way."]), [with_reasoning(half)]
    agent = kind(model, tools, "native") if subclass else Agent(model, tools, "native", **hooks)
    run = agent.run("Go")
    assert {each[1] for each in heard} == {run.id}
    assert [each[0].removeprefix("on_") for each in heard] == [
        *["before_llm_call", "after_llm_call", "tool_reasoning", "before_tool_call", "error"],
        *["after_tool_call", "before_llm_call", "after_llm_call"],
        *["answer_chunk", "answer_chunk", "answer"],
    ]
    details = [each[2:] for each in heard]
    assert details[0] == (model.requests[0],)
    assert details[2:4] == [("half", "to see"), ("half", args)]
    assert isinstance(details[4][0], ZeroDivisionError)
    assert details[8:] == [("No", 0), (" way.", 1), ("No way.",)]


def test_on_error_hears_each_error_once(agent):
    errors = []
    with pytest.raises(ModelError):
        agent("Hmm.", "ACTION: note(x=1)", on_error=lambda _, e: errors.append(e)).run("Go")
    assert [type(e).__name__ for e in errors] == ["ParseError", "ToolError", "ModelError"]


def test_text_before_a_call_is_only_a_draft(agent):
    first = Reply(
        "Let me make a note of that before I do anything else.", (Call("note", {"text": "a"}),)
    )
    events = list(agent(first, "Done now.", style="native").events("Go", stream=True))
    assert "".join(e.text for e in events if isinstance(e, Draft)).startswith("Let me")
    assert "".join(e.text for e in events if isinstance(e, AnswerChunk)) == "Done now."


def test_run_stream_yields_the_answer_as_it_arrives_and_leaves_the_loop_free():
    heard, start = threading.Event(), "FINAL ANSWER: " + "word " * 20

    class Slow(Model):
        def stream(self, request):
            yield start
            # Only the event loop can set this, and only once it has had a chunk.
            yield Reply(start + ("end" if heard.wait(30) else "blocked"))

    async def cell():
        events = []
        async for event in Agent(Slow()).run_stream("Go"):
            events.append(event)
            if isinstance(event, AnswerChunk):
                asyncio.get_running_loop().call_later(0.01, heard.set)
        return events

    events = asyncio.run(cell())
    chunks = [e for e in events if isinstance(e, AnswerChunk)]
    assert "".join(c.text for c in chunks) == events[-1].answer == "word " * 20 + "end"
    assert [c.index for c in chunks] == list(range(21))


def test_an_async_tool_runs_on_the_callers_loop():
    async def cell():
        here = asyncio.get_running_loop()

        async def same():
            return asyncio.get_running_loop() is here

        agent = Agent(Scripted(["ACTION: same", "FINAL ANSWER: ok"]), [same])
        assert isinstance([e async for e in agent.run_stream("Go")][-1], Stopped)
        return agent.last_run.steps[0].observations[0].value

    assert asyncio.run(cell()) is True


def test_a_cancelled_stream_keeps_its_steps():
    inside, release = threading.Event(), threading.Event()

    async def wait():
        inside.set()
        await asyncio.to_thread(release.wait, 30)

    agent = Agent(Scripted(["Hmm.", "ACTION: wait"]), [wait])

    async def cell():
        task = asyncio.ensure_future(anext(e async for e in agent.run_stream("Go") if not e))
        await asyncio.to_thread(inside.wait, 30)
        task.cancel()
        run = agent.last_run
        release.set()
        return run

    run = asyncio.run(cell())
    assert (run.stop_reason, len(run.steps)) == ("interrupted", 2)


@pytest.mark.parametrize("style", ["react", "native"])
def test_a_saved_run_loads_and_resumes(agent, tmp_path, style):
    bound = Reply("ACTION: note(é)", (Call("note", {"text": "é"}, "c"),), bound={"m": [{"a": 1}]})
    run = agent(bound, Reply("ACTION: pay(1)", (Call("pay", {"amount": 1}),)), style=style).run(
        "Go"
    )
    run.save(tmp_path / "run.json")
    loaded = Run.load(tmp_path / "run.json")
    assert loaded.events == run.events
    assert (
        agent("FINAL ANSWER: ok", style=style).resume(loaded, approve=True).stop_reason
        == "answered"
    )


def test_a_version_1_run_opens():
    run = Run.load(Path(__file__).parent / "data" / "saved-run-v1.json")
    assert (run.answer, run.steps[0].observations[0].text) == ("It is 42.", "42")


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda body: json.dumps(body)[:200], "damaged"),
        (lambda body: json.dumps(body | {"version": 99}), "Update agentlib"),
        (lambda body: json.dumps(body | {"events": body["events"][2:]}), "damaged"),
        (lambda body: json.dumps(body | {"events": [{"event": "Started"}]}), "damaged"),
        (lambda body: "[" * 100_000, "damaged"),
    ],
)
def test_a_spoilt_file_is_named_and_left_alone(agent, tmp_path, spoil, says):
    path = tmp_path / "run.json"
    agent(*TWO_NOTES).run("Go").save(path)
    path.write_text(text := spoil(json.loads(path.read_bytes())), encoding="utf-8")
    with pytest.raises(FileError, match=says):
        Run.load(path)
    assert path.read_text(encoding="utf-8") == text


def test_saving_never_overwrites_another_kind_of_file(agent, tmp_path):
    (path := tmp_path / "essay.txt").write_bytes(b"mine")
    with pytest.raises(FileError, match="something else"):
        agent(*TWO_NOTES).run("Go").save(path)
    assert path.read_bytes() == b"mine"


def test_your_observation_can_be_an_array(agent):
    import numpy as np

    noter = agent(*TWO_NOTES, "FINAL ANSWER: changed")
    run = noter.resume(noter.run("Go"), step=2, observation=np.array([1, 2]))
    assert (run.steps[1].observations[0].text, run.answer) == ("[1, 2]", "changed")

    payer = agent("ACTION: pay(5)", "FINAL ANSWER: ok")
    run = payer.resume(payer.run("Go"), observation=np.array([1, 2]))
    assert (run.steps[0].observations[0].text, run.answer) == ("[1, 2]", "ok")
