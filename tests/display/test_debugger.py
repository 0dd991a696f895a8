"""The stepper's and the debugger's controls, pressed from Python."""

from typing import Literal

import pytest
from pydantic import BaseModel

from agentlib import Agent, Call, Reply, Run, Style, get_model, tool
from agentlib.display import debug, debugger, on_screen, view_of
from agentlib.display.forms import read_calls, write_calls
from agentlib.errors import ParseError
from agentlib.events import Parsed
from agentlib.messages import Usage
from agentlib.models import Scripted, local
from agentlib.models.replay import Replay

ONE, TWO = "THOUGHT: Start.\nACTION: add(a=1, b=2)", "THOUGHT: Go on.\nACTION: add(a=3, b=4)"


def add(a, b):
    return Call("add", {"a": a, "b": b})


def test_the_answer_is_in_view_from_the_first_step_and_the_ends_hold(agent, screen):
    view = screen(agent(ONE, TWO, "FINAL: Seven").run("Sum"))
    view["← Back"].click()
    assert "Step 1 of 3" in view.text and "Start." in view.text and "Seven" in view.text
    for _ in range(5):
        view["Next"].click()
    assert "Step 3 of 3" in view.text and "Start." not in view.text


def test_the_request_sets_what_it_added_apart(agent, screen):
    view = screen(agent(ONE, "FINAL: 3").run("Sum"))
    view["Next"].click()
    view.look("Request")
    earlier, added = view.html.split("</details>")
    assert "Sent again" in earlier and "add(a=1, b=2)" in added and "OBSERVATION: 3" in added


def test_a_long_run_draws_only_the_steps_nearby(agent, screen):
    replies = [Reply(calls=(add(n, 1000),), usage=Usage(n, 1)) for n in range(1, 200)]
    view = screen(agent(*replies, "Done.", style="native", max_steps=200).run("Count"))
    for _ in range(9):
        view["Next"].click()
    assert "6 earlier" in view.text and "187 later" in view.text and len(view.html) < 10_000
    assert "step 10: 10 tokens read, 1 written" in view.look("Tokens")
    assert view.html.count("al-read") == 21 and "Only the steps near this one" in view.text


def test_a_loaded_run_is_read_only(agent, screen, tmp_path):
    agent("ACTION: pay(pounds=5)").run("Pay").save(tmp_path / "run.json")
    view = screen(Run.load(tmp_path / "run.json"))
    assert view.buttons == ["← Back", "Next →"] and "needs your approval" in view.text


def test_an_edit_reruns_no_earlier_tool_and_keeps_the_original(agent, screen, ran):
    view = screen(agent(ONE, TWO, "FINAL: Seven", "FINAL: Thirty").run("Sum"))
    view["Next"].click()
    view["Edit the reply"].click()
    assert view["The model's reply"].value == TWO
    view["The model's reply"].value = "ACTION: add(a=10, b=20)"
    view["Run on"].click()
    assert ran == [(1, 2), (3, 4), (10, 20)]
    assert "Thirty" in view.text and "Seven" in view.text
    view["Showing"].index = 0
    assert "Thirty" not in view.text and "Seven" in view.text


def test_editing_the_second_of_two_native_results(agent, screen):
    run = agent([add(1, 2), add(3, 4)], "3 and 7", "3 and 8", style="native").run("Sums")
    view = screen(run)
    view["Edit the observation"].click()
    view["Call"].index = 1
    assert view["What the model is told"].value == "7"
    view["What the model is told"].value = "8"
    view["Run on"].click()
    sent = run.agent.model.requests[-1].messages
    assert [message.content for message in sent if message.role == "tool"] == ["3", "8"]


def test_editing_the_reasoning_or_the_call_of_a_two_phase_step(agent, screen, ran):
    replies = ["Plan A.", add(1, 2), "Done.", "3", add(5, 5), "Done.", "10"]
    view = screen(agent(*replies, style="two-phase").run("Sum"))
    view["Edit the reply"].click()
    assert view["Its tool calls"].value == "add(a=1, b=2)"
    view["Reply"].index = 0
    view["The model's reply"].value = "Plan B."
    view["Run on"].click()
    assert ran == [(1, 2), (5, 5)] and "Plan B." in view.text


def test_a_second_click_does_not_approve_the_next_call(agent, screen, ran):
    view = screen(agent("ACTION: pay(pounds=5)", "ACTION: pay(pounds=900)", "FINAL: OK").run("Pay"))
    approve = view["Approve"]
    approve.click()
    approve.click()
    assert ran == [5]
    view["Deny"].click()
    assert ran == [5] and "Approve" not in view.buttons and "denied" in view.text


def test_debug_asks_nothing_until_the_button_is_pressed(agent, screen, ran):
    slow = agent(ONE, TWO, "FINAL: Seven")
    view = screen(debug(slow, "Sum"))
    assert slow.model.requests == []
    view["Run the next step"].click()
    assert ran == [(1, 2)]
    view["Run to the end"].click()
    assert "Seven" in view.text and "Run the next step" not in view.buttons


def test_a_miss_offers_you_the_part_and_then_keeps_it_open(agent, screen, ran, tmp_path):
    view = screen(agent(model=Replay(tmp_path)).run("Sum"))
    view["Be the model"].click()
    view["Send"].click()
    assert "Write a reply first." in view.text
    view["Start from"].label = "a call to add"
    view["Send"].click()
    assert ran == [(0, 0)] and "Write a reply first." not in view.text
    view["Start from"].label = "the final answer"
    view["The model's reply"].value += "Nought"
    view["Send"].click()
    assert "Nought" in view.text and "Send the reply" not in view.buttons


def test_the_human_model_opens_its_form_at_once(agent, screen):
    view = screen(agent(model=get_model("human"), instructions="Speak like a pirate.").run("Sum"))
    assert "Speak like a pirate." in view.text and "Send the reply" in view.buttons


def test_a_failure_appears_in_the_widget_and_the_steps_are_kept(agent, screen):
    view = screen(debug(agent(ONE), "Sum"))
    view["Run to the end"].click()
    assert "The script has no reply number 2" in view.text and "add(a=1, b=2) → 3" in view.text
    assert {"Be the model", "Run the next step"} <= set(view.buttons)


def test_an_interrupt_keeps_the_steps(agent, screen):
    def stop(*_):
        raise KeyboardInterrupt

    view = screen(debug(agent(ONE, on_after_tool_call=stop), "Sum"))
    view["Run to the end"].click()
    assert "Interrupted" in view.text and "add(a=1, b=2)" in view.text


def test_calls_as_text():
    calls = (add(1, 2), Call("say", {"text": "é\nhello)", "to": [{"a": None}]}), Call("now"))
    assert read_calls(write_calls(calls), {}) == calls
    known = {"add": {"type": "object", "properties": {"a": {}, "b": {}}}}
    for text in (
        "add(\n a=1,\n b=2\n)\n\n  now()\n",
        'add {"a": 1, "b": 2}\nnow {}',
        "add(1, 2) now()",
    ):
        assert read_calls(text, known) == (add(1, 2), Call("now"))
    for text in "add(a=1", "add one", "add(a=1) please":
        with pytest.raises(ParseError, match="Write a call as name"):
            read_calls(text, known)


def test_a_call_typed_as_the_replys_text_is_a_call(agent, screen, ran):
    view = screen(agent(model=get_model("human"), style="native").run("Sum"))
    view["The model's reply"].value = "add(a=5, b=6)"
    view["Send"].click()
    assert ran == [(5, 6)]


@pytest.mark.parametrize(("choice", "runs"), [("Go on without", 1), ("Run the call again", 2)])
def test_a_call_with_an_unknown_outcome_is_run_again_only_when_asked(screen, choice, runs):
    sent = []

    def send_mail() -> str:
        """Send it."""
        sent.append(1)
        if len(sent) == 1:
            raise KeyboardInterrupt
        return "sent"

    view = screen(debug(Agent(Scripted(["ACTION: send_mail()", "FINAL: Done"]), [send_mail]), "Go"))
    view["Run to the end"].click()
    assert "Run to the end" not in view.buttons
    view[choice].click()
    view["← Back"].click()
    assert len(sent) == runs and "Done" in view.text
    assert ("outcome unknown" in view.text) == (runs == 1)


def test_a_style_of_your_own_is_shown_and_played_without_reacts_outlines(agent, screen):
    class Terse(Style):
        def read(self, reply, asked):
            return Parsed(answer=reply.text)

    view = screen(agent(model=get_model("human"), style=Terse).run("Sum"))
    with pytest.raises(StopIteration):
        view["Start from"]
    view["The model's reply"].value = "Nine"
    view["Send"].click()
    assert "Terse style" in view.text and "Nine" in view.look("Reply")


@pytest.fixture
def recorded(agent, tmp_path, monkeypatch):
    """Makes a run that one model recorded, with a local model at hand that has these replies."""

    def live(name, replies):
        model = Scripted(replies)
        model.name, model.live = name, True
        return model

    monkeypatch.setenv("AGENTLIB_LOCAL_ADAPTER", "ours")

    def make(name, *replies):
        ours = live("", replies)

        def get_model(spec, **options):
            ours.name = "local:SmolLM3-Q4_K_M" if options == {"adapter": None} else local.name()
            return ours

        monkeypatch.setattr(local, "ready", lambda: True)
        monkeypatch.setattr(debugger, "get_model", get_model)
        agent(model=Replay(tmp_path, live(name, [ONE, "FINAL: 3"]))).run("Sum")
        return agent(model=Replay(tmp_path)).run("Sum"), ours

    return make


def edit_the_observation(view):
    view["Edit the observation"].click()
    view["What the model is told"].value = "30"
    view["Run on"].click()


@pytest.mark.parametrize("adapted", [False, True])
def test_the_same_local_model_takes_an_edited_run_on_from_its_step(adapted, recorded, screen, ran):
    name = local.name() if adapted else "local:SmolLM3-Q4_K_M"
    run, ours = recorded(name, "FINAL: Thirty")
    shown = view_of(run)
    view, before = screen(shown), len(ran)
    edit_the_observation(view)
    assert ours.requests == []
    view["Ask the local model"].click()
    assert "OBSERVATION: 30" in ours.requests[0].messages[-1].content and len(ran) == before
    for text in view.text, shown.text():
        assert "Thirty" in text and f"(step 1); live from {name} (step 2)" in text
    assert isinstance(run.agent.model, Replay) and run.agent.last_run.answer == "Thirty"


def test_another_models_run_is_started_again_and_only_after_a_yes(recorded, screen):
    run, ours = recorded("ollama:smol", "FINAL: Afresh")
    view = screen(run)
    edit_the_observation(view)
    view["Ask the local model"].click()
    assert "came from ollama:smol" in view.text and ours.requests == []
    view["Start again"].click()
    assert [source.kind for source in run.agent.last_run.sources] == ["live"]
    assert "+agent-" in run.agent.last_run.sources[0].model
    assert "Afresh" in view.text and len(view["Showing"].options) == 3


def test_a_computer_that_cannot_have_the_local_model_says_why(agent, screen, tmp_path, monkeypatch):
    monkeypatch.setattr(local, "ready", lambda: False)
    monkeypatch.setattr(local, "obstacle", lambda: "Too little memory.")
    view = screen(agent(model=Replay(tmp_path)).run("Sum"))
    view["Ask the local model"].click()
    assert "Too little memory." in view.text and "Be the model" in view.buttons


def test_playing_the_model_is_your_turn_and_not_a_miss(agent, screen, tmp_path):
    shown = view_of(agent(model=Replay(tmp_path)).run("Sum"))
    view = screen(shown)
    view["Be the model"].click()
    for text in ONE, "ACTION: pay(pounds=5)":
        view["The model's reply"].value = text
        view["Send"].click()
    view["Approve"].click()
    for html in view.html, shown.html():
        assert "Your turn" in html and "recorded" not in html.lower()
    assert "Ask the local model" in view.buttons


def test_a_miss_after_a_button_names_the_buttons(recorded, screen):
    view = screen(recorded("ollama:smol")[0])
    edit_the_observation(view)
    sentence, _, folded = view.html.partition("How the request differs")
    assert "be the model, or ask the local model" in sentence
    assert "undo" not in sentence.lower() and ">30</b>" in folded


class Line(BaseModel):
    item: str
    count: int


class Order(BaseModel):
    size: Literal["small", "large"]
    lines: list[Line]


@pytest.mark.parametrize("style", ["react", "native", "code"])
@pytest.mark.parametrize("asked_again", [False, True])
def test_a_typed_answer_has_an_outline_that_only_needs_filling_in(screen, style, asked_again):
    agent = Agent(get_model("human"), style=style, output=Order)
    view = screen(run := agent.run("Order"))
    if asked_again:
        view["The model's reply"].value = "FINAL ANSWER: Some tea."
        view["Send"].click()
    else:
        view["Start from"].label = "the final answer"
    box = view["The model's reply"]
    assert box.value.endswith('{"size": "small or large", "lines": [{"item": "", "count": 0}]}')
    box.value = box.value.replace("small or ", "")
    view["Send"].click()
    assert on_screen(run).output.size == "large"


def test_approval_shows_an_argument_of_many_lines_as_lines(screen):
    @tool(needs_approval=True)
    def write(path: str, text: str, edits: list[dict]) -> None:
        """Write a file."""

    call = Call("write", {"path": "a", "text": 'x = 1\n\npath="b"\n', "edits": [{"to": "1\n2"}]})
    text = screen(Agent(Scripted([call]), [write], style="native").run("Go")).text
    assert '  path="a"\n  text=\n    | x = 1\n    | \n    | path="b"\n' in text
    assert "| 1\n        | 2" in text and "\\n" not in text


def test_a_denials_reason_goes_to_the_model(agent, screen, ran):
    run = agent("ACTION: pay(pounds=5)", "FINAL: OK").run("Pay")
    view = screen(run)
    (box,) = (each for each in view.visible() if "Why not" in getattr(each, "placeholder", ""))
    box.value = "It was paid in May."
    view["Deny"].click()
    assert "It was paid in May." in run.agent.model.requests[-1].messages[-1].content and not ran


def test_a_call_that_was_approved_elsewhere_runs_again_only_if_you_insist(agent, screen, ran):
    run = agent("ACTION: pay(pounds=5)", "FINAL: Once", "FINAL: Twice").run("Pay")
    view = screen(run)
    run.agent.resume(run, approve=True)
    view["Approve"].click()
    assert "a second time?" in view.text and "again=True" not in view.text
    view["Cancel"].click()
    view["Approve"].click()
    assert ran == [5]
    view["Run it again"].click()
    assert ran == [5, 5] and "Twice" in view.text
