import pandas as pd
import pytest

from agentlib import Agent, Memory, get_model
from agentlib.display import table, variations, view_of
from agentlib.errors import UsageError
from agentlib.models.replay import Replay
from agentlib.models.scripted import Scripted


def live(*replies):
    model = Scripted(replies)
    model.live = True
    return model


def asking(model):
    return lambda fruit, loudly: model(fruit.upper() if loudly else fruit)


def test_recording_runs_every_combination_and_replay_shows_them(tmp_path, screen):
    choices = {"fruit": ["fig", "plum"], "loudly": [False, True]}
    recorder = Replay(tmp_path, live("one", "two", "three", "four"))
    recorded = variations(asking(recorder), recorder, **choices)
    replay = Replay(tmp_path)
    replayed = variations(asking(replay), replay, **choices)
    assert (recorded.text(), recorded.html()) == (replayed.text(), replayed.html())
    assert "=== Fruit: plum · Loudly: on\nfour" in replayed.text()
    view = screen(replayed)
    view["Fruit"].index = 1
    assert "three" in view.text and "Every choice is recorded" in view.text


def test_controls_mark_what_is_recorded(tmp_path, screen):
    Replay(tmp_path, live("one"))("fig")
    model = Replay(tmp_path)
    view = screen(variations(asking(model), model, fruit=["fig", "plum"], loudly=[False, True]))
    assert [label for label, _ in view["Fruit"].options] == [
        "fig (recorded)",
        "plum (not recorded)",
    ]
    assert view["Loudly"].description == "Loudly (on: not recorded)"
    view["Fruit"].index = 1
    assert view["Fruit"].index == 1 and "not among your recordings" in view.text


def test_a_run_that_is_not_recorded_is_marked_and_offers_you_the_part(tmp_path, screen):
    model = Replay(tmp_path)
    view = screen(variations(lambda ask: Agent(model).run(ask), model, ask=["Why?"]))
    assert "✗ Not recorded" in view.text and "Be the model" in view.buttons


def test_a_live_model_is_asked_once_for_each_choice_that_is_made(screen):
    model = live("one", "two")
    view = screen(variations(asking(model), model, fruit=["fig", "plum"], loudly=[False, True]))
    assert len(model.requests) == 1
    view["Loudly"].value = True
    view["Loudly"].value = False
    assert [request.messages[0].content for request in model.requests] == ["fig", "FIG"]
    view["Fruit"].index = 1
    assert "The script has no reply number 3" in view.text and "one" not in view.text.split()


def test_labels_prints_and_tuples():
    def show(size):
        print("printed")
        return table([{"size": size}]), "and text"

    text = variations(show, Scripted(), size={"small": 1, "large": 9}).text()
    assert text == "=== Size: small\nprinted\nsize\n1\nand text"


def test_a_memory_and_a_data_frame_show_as_tables():
    memory = Memory()
    Agent(Scripted(["FINAL: Hello"]), memory=memory).run("Hi")
    for value in memory, pd.DataFrame({"said": ["Hello"]}):
        assert "<table" in view_of(value).html() and "Hello" in view_of(value).text()


@pytest.mark.parametrize(
    ("choices", "cause"),
    [({"a": "text"}, "a list of choices"), ({"a": []}, "at least one"), ({"a": range(65)}, "65")],
)
def test_bad_choices_are_named(tmp_path, choices, cause):
    with pytest.raises(UsageError, match=cause):
        variations(lambda a: a, Replay(tmp_path), **choices)


def test_a_model_that_was_chosen_since_is_not_asked_for_every_combination(monkeypatch):
    monkeypatch.setenv("AGENTLIB_MODEL", "replay")
    model, tried = get_model(), []
    monkeypatch.setenv("AGENTLIB_MODEL", "ollama:any")
    variations(lambda word: tried.append(word), model, word=["a", "b", "c"])
    assert tried == ["a"]
