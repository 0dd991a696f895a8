"""Going over old events repeats nothing, and what was stored wins over what would be worked out."""

import inspect
from pathlib import Path

import pytest

from agentlib import Agent, Call, Memory, Reply, Run, tool
from agentlib.events import Stopped
from agentlib.messages import Usage
from agentlib.models import Scripted
from agentlib.runtime.hooks import NAMES

RELEASED = Path(__file__).parents[1] / "data" / "runs-0.2.0"  # Saved by agentlib 0.2.0 itself.


def agent(ran, style, *replies, **options):
    def note(text: str):
        ran.append(text)
        return f"noted {text}"

    @tool(needs_approval=True)
    def pay(amount: int):
        ran.append(amount)
        return "paid"

    return Agent(Scripted(replies), [note, pay], style, **options)


@pytest.mark.parametrize(
    ("name", "change", "replies", "runs", "reason"),
    [
        ("approval-react", {"approve": True}, ["FINAL ANSWER: ok"], [5], "answered"),
        ("approval-native", {"approve": True}, ["ok"], [5, "b"], "answered"),
        ("approval-two-phase", {"approve": False}, ["A plan.", "ok"], [], "answered"),
        ("waiting-for-arguments", {"reply": "z"}, ["FINAL ANSWER: ok"], ["z"], "answered"),
        ("waiting-for-the-answer", {}, ["ok"], [], "answered"),
        ("between-steps", {}, ["FINAL ANSWER: ok"], [], "answered"),
        ("interrupted-in-a-call", {}, ["ok"], [], "answered"),
        ("stuck", {"reply": "ok"}, [], [], "stuck"),
    ],
)
def test_a_run_saved_by_the_last_release_resumes(name, change, replies, runs, reason):
    old, ran = Run.load(RELEASED / f"{name}.json"), []
    resumer = agent(ran, old.start.style, *replies)
    run = resumer.resume(old, **change)
    assert (run.answer, run.stop_reason, ran) == ("ok", reason, runs)
    sent_before = old.steps[-1].exchanges[-1].asked.request.messages
    for request in resumer.model.requests:
        assert request.messages[: len(sent_before)] == sent_before


def test_a_finished_run_resumes_to_itself_with_no_request_call_hook_or_question():
    ran, heard = [], []
    first = agent(ran, "react", "ACTION: pay(1)", "FINAL ANSWER: ok", approve=lambda _: True)
    old = first.run("Go")
    hooks = {name: lambda *_, name=name: heard.append(name) for name in NAMES}
    changed = {"observation": "Look: {observation}", "question": "Q: {question}"}
    again = agent(ran, "react", prompts=changed, approve=heard.append, **hooks).resume(old)
    assert (again.events[1:], ran) == (old.events[1:], [1])
    assert heard == ["on_answer_chunk", "on_answer"]


def test_tokens_are_counted_once_however_often_a_run_resumes():
    pays = [Reply(calls=(Call("pay", {"amount": n}),), usage=Usage(1000)) for n in range(9)]
    payer = agent([], "native", *pays, budget=4500)
    run = payer.run("Go")
    while run.stop_reason == "paused":
        run = payer.resume(run, approve=True)
    assert (run.stop_reason, run.usage.total) == ("budget", 4000)
    assert sum(isinstance(event, Stopped) for event in run.events) == 1


def test_your_result_stands_for_the_waiting_call_and_no_other():
    ran = []
    payer = agent(ran, "native", [Call("note", {"text": "a"}), Call("pay", {"amount": 1})], "ok")
    paused = payer.run("Go")
    run = payer.resume(paused, observation="paid by hand")
    assert [seen.text for seen in run.steps[0].observations] == ["noted a", "paid by hand"]
    other = payer.resume(paused, observation="lost", call=0)
    assert (other.pending.name, other.steps[0].observations[0].text) == ("pay", "lost")
    assert ran == ["a"]


def test_a_paused_call_waits_even_if_its_tool_has_lost_its_guard():
    ran = []
    payer = agent(ran, "native", Call("pay", {"amount": 1}))
    unguarded = Agent(Scripted(), [tool(payer.tools["pay"], needs_approval=False)], "native")
    assert (unguarded.resume(payer.run("Go")).stop_reason, ran) == ("paused", [])


def test_what_you_approve_is_what_runs_after_saving(tmp_path):
    @tool(needs_approval=True)
    def deploy(version: str):
        return version

    deployer = Agent(Scripted([Call.read("deploy", '{"version": 3.10}'), "ok"]), [deploy], "native")
    deployer.run("Go").save(tmp_path / "run.json")
    loaded = Run.load(tmp_path / "run.json")
    assert str(loaded.pending) == 'deploy(version="3.10")'
    assert deployer.resume(loaded, approve=True).steps[0].observations[0].value == "3.10"


@pytest.mark.parametrize(
    ("name", "style", "replies", "told"),
    [
        ("paused", "native", ["ok"], "paid"),
        ("sub-agent", "native", ["ok"], "The clerk paid."),
        ("code", "code", ["FINAL ANSWER: ok"], "OUTPUT: paid"),
        ("compacted", "native", ["ok"], "paid"),
    ],
)
def test_a_run_saved_by_0_3_resumes_and_saves_again(tmp_path, name, style, replies, told):
    def count(text: str) -> int:
        raise AssertionError("Its result is in the saved run.")

    old, ran = Run.load(RELEASED.with_name("runs-0.3.0") / f"{name}.json"), []
    clerk = agent(ran, "native", "The clerk paid.")
    tools = [*clerk.tools.values(), count, clerk.as_tool("clerk", "Pays.")]
    resumer = Agent(Scripted(replies), tools, style)
    run = resumer.resume(old, approve=True)
    assert (run.answer, ran) == ("ok", [5])
    (request,) = resumer.model.requests
    sent_before = old.steps[-1].exchanges[-1].asked.request.messages
    assert (request.messages[: len(sent_before)], request.messages[-1].content) == (
        sent_before,
        told,
    )
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json").events == run.events


def test_the_loop_is_on_the_stack_when_the_model_is_asked_and_when_a_tool_runs():
    stacks = []

    def look():
        stacks.append([frame.function for frame in inspect.stack(0)])

    def replies():
        look()
        yield from [Call("look"), "Done."]

    Agent(Scripted(replies()), [look], "native").run("Go")
    assert ["loop" in stack for stack in stacks] == [True, True]


def test_a_run_is_saved_in_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "me"))
    monkeypatch.chdir(tmp_path)
    agent([], "native", "ok").run("Go").save("~/run.json")
    Memory("m", path="~/memory.sqlite")
    assert sorted(path.name for path in tmp_path.glob("*/*")) == ["memory.sqlite", "run.json"]
    assert (Run.load("~/run.json").answer, (tmp_path / "~").exists()) == ("ok", False)
