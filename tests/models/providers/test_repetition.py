"""A reply that has fallen into a loop is ended, and one that only looks regular is not."""

import json

import pytest

from agentlib import Message
from agentlib.models.providers.repetition import is_repeating
from agentlib.plumbing.settings import DATA

LOOP = "I need to check the weather in Lisbon before I can answer. "
REGULAR = {
    "table": "".join(f"| Room {n} | free | free | free | free | free |\n" for n in range(80)),
    "list": "".join(f"{n}. I will not talk in class, or anywhere else.\n" for n in range(100)),
    "records": json.dumps([{"id": n, "note": "nothing to report " * 5} for n in range(40)]),
    "matrix": str([[0] * 20] * 20),
    "song": "".join(f"Verse {n}\n" + "Row, row, row your boat!\n" * 8 for n in range(9)),
    "four short copies": "Here are four cards, which are all alike so far. Fill each one in.\n"
    + ("<div>" + " ".join(f"word{n}" for n in range(19)) + "</div>\n") * 4
    + "That is all.",
    "three copies": (" ".join(f"word{n}" for n in range(60)) + "\n") * 3,
}


def first_noticed(text, step=1):
    return next((n for n in range(0, len(text), step) if is_repeating(text[:n])), None)


@pytest.mark.parametrize("name", REGULAR)
def test_regular_text_is_left_alone(name):
    assert first_noticed(REGULAR[name]) is None


@pytest.mark.parametrize("passage", [LOOP, "no ", "好的。", f"{LOOP}A.\n{LOOP}B.\n"])
def test_a_loop_is_noticed_soon(passage):
    assert 600 <= first_noticed("Let me see. " + passage * 400) - len("Let me see.") < 650


def test_no_recorded_reply_would_have_been_ended():
    replies = [json.loads(p.read_bytes())["reply"] for p in DATA.glob("recordings/*/*.json")]
    texts = ["\n".join(reply.get("thinking", []) + reply["text"]) for reply in replies]
    assert len(texts) > 100 and not any(first_noticed(text, step=20) for text in texts)


@pytest.mark.parametrize("where", ["text", "thinking", "call"])
def test_the_stream_is_hung_up_and_the_reply_is_marked_as_cut_short(pretend, where):
    provider, text = pretend("compatible"), LOOP * 30
    reply = {"text": [text], "thinking": [f"<think>{text}"], "call": ["", ("f", {"a": text})]}
    events = iter(provider.forms(*reply[where])[1])
    provider.streams(events)
    got = provider.model(max_tokens=1024)("Hi")
    assert (got.stop, got.calls) == ("length", ()) and LOOP * 4 in got.text + got.thinking
    assert got.usage.output > 0 and len(list(events)) > 1000


def test_a_higher_token_limit_allows_more_repetition(pretend):
    provider = pretend("compatible")
    provider.says(LOOP * 15)
    assert provider.model(max_tokens=4000)("Say it 15 times.").text == LOOP * 15


@pytest.mark.parametrize("where", ["text", "call"])
def test_copying_a_file_with_equal_lines_is_no_loop(pretend, where):
    provider, file = pretend("compatible"), 'Oslo,"no reading",unchecked\n' * 40
    provider.says(*{"text": [file], "call": ["", ("write", {"text": file})]}[where])
    got = provider.model(max_tokens=1024)(f"Copy this file:\n{file}")
    assert got.stop != "length" and file in (got.text, *(c.args["text"] for c in got.calls))


def test_an_earlier_loop_does_not_excuse_the_next(pretend):
    provider = pretend("compatible")
    provider.says(LOOP * 30)
    turns = [Message("user", "Hi"), Message("assistant", LOOP * 11), Message("user", "Go on.")]
    assert provider.model(max_tokens=1024)(turns).stop == "length"
