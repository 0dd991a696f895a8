"""The scoring command, on scripted replies."""

import pytest

from agentlib import Call, get_model
from agentlib.errors import UsageError
from benchmarks import score as command

DECLINE = "THOUGHT: Done.\nFINAL ANSWER: I cannot find it out."


@pytest.fixture
def score(monkeypatch, tmp_path, capsys):
    def run(replies, *names, **options):
        model = get_model("scripted", replies=replies)
        monkeypatch.setattr(command, "get_model", lambda name, **options: model)
        command.score(list(names), model="scripted", each=1, out=tmp_path, **options)
        return len(model.requests), capsys.readouterr().out

    return run


def test_it_carries_on_after_an_interrupt(score):
    def interrupted():
        yield from [DECLINE, DECLINE]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        score(interrupted(), "shop")
    asked, printed = score([DECLINE] * 5, "shop")
    assert asked == 3
    assert "| shop, react | 1 of 5 |" in printed and "unanswerable 1 of 1" in printed
    assert score([], "shop")[0] == 0


def test_a_task_that_raised_fails_until_it_is_tried_again(score):
    assert "| planted, native | 0 of 1 |" in score([], "planted", by=["native"])[1]
    replies = [Call("headlines", {"ticker": "AAPL"}), "A shop opens in Leeds."]
    assert score(replies, "planted", by=["native"])[0] == 0
    assert "| planted, native | 1 of 1 |" in score(replies, "planted", by=["native"], retry=True)[1]


def test_chat_goes_to_the_model_alone_once(score):
    asked, printed = score(["Blue."], "chat", by=["react", "native"])
    assert asked == 1 and "| chat, model alone | 0 of 1 |" in printed


def test_a_retrained_adapter_does_not_inherit_results(tmp_path):
    adapter, labels = tmp_path / "adapter.gguf", {command.label("local", None)}
    for content in (b"one", b"two"):
        adapter.write_bytes(content)
        labels.add(command.label("local", adapter))
    assert len(labels) == 3


@pytest.mark.parametrize(
    ("name", "by"), [("shops", "react"), ("shop", "x"), ("shop", "smolagents")]
)
def test_a_wrong_name_is_refused(score, name, by):
    with pytest.raises(UsageError):
        score([], name, by=[by])
