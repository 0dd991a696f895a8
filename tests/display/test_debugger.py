"""The stepper's and the debugger's controls, pressed from Python."""

import pytest

from agentlib import Call, Reply, Run, get_model
from agentlib.display import debug
from agentlib.display.forms import read_calls, write_calls
from agentlib.errors import UsageError
from agentlib.messages import Usage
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
    assert "step 10 read 10 and wrote 1" in view.look("Tokens")
    assert view.html.count(' written"') == 200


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
    assert view["Its tool calls"].value == 'add {"a": 1, "b": 2}'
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
    calls = (add(1, 2), Call("say", {"text": "é\nhello"}), Call("now"))
    assert read_calls(write_calls(calls)) == calls
    assert read_calls('add {\n "a": 1,\n "b": 2\n}\n\n  now\n') == (add(1, 2), Call("now"))
    assert read_calls("add {oops") == (Call("add", "{oops"),)
    with pytest.raises(UsageError, match="a name and then JSON"):
        read_calls("add(1, 2)")
