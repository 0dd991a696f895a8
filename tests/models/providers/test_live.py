"""What holds for every kind of live model, whole and streamed."""

import json
import subprocess
import sys
from dataclasses import replace
from typing import Literal, get_args

import httpx2
import pytest
from anthropic.types import MessageCreateParams, Model
from openai.types import ChatModel
from openai.types.chat import CompletionCreateParams
from openai.types.responses import ResponseCreateParams
from pydantic import BaseModel, TypeAdapter

from agentlib import Agent, Call, Memory, Message, ModelError, get_model, tool
from agentlib.errors import UsageError
from agentlib.messages import Request, Source, Usage
from agentlib.models.providers import DEFAULT_IDS, request_body

ASK = Request((Message("user", "Add 2 and 3."),))
ADD = ("add", {"a": 2, "b": 3})


@tool
def add(a: int, b: int = 0) -> int:
    """Add two numbers."""
    return a + b


class Verdict(BaseModel):
    side: Literal["yes", "no"]
    reasons: list[str]


def test_text_calls_and_usage_are_read(provider, send):
    provider.says("Voilà.", ADD, ("add", {}))
    reply = send(provider.model(), ASK)
    assert reply.text == "Voilà." and reply.stop == "tool_calls"
    assert reply.calls == (Call(*ADD, "id_1"), Call("add", {}, "id_2"))
    assert reply.usage == Usage(11, 7, cached=5 if provider.kind == "anthropic" else 0)
    assert reply.source == Source("live", f"{provider.kind}:tiny")
    assert provider.requests[0].headers["content-type"] == "application/json"


def test_a_call_that_was_cut_short_is_kept_only_as_text_however_whole_it_looks(provider, send):
    provider.says("I will add", ADD, cut=True)
    reply = send(provider.model(), ASK)
    assert (reply.calls, reply.stop, reply.bound) == ((), "length", {})
    assert reply.text == "I will add\n[not run] add(a=2, b=3)"


def test_an_argument_that_was_cut_off_is_kept_as_it_was_written(provider, send):
    whole, events = provider.forms("", ("write", {"text": "Dear Ann, ~"}), cut=True)
    if provider.kind == "openai":
        whole["output"][-1]["arguments"] = '{"text": "Dear Ann, '
    else:
        del events[-4:-1]  # The last three characters of the arguments.
    provider.streams(events)
    reply = send(provider.model(), ASK)
    assert reply.text.startswith('[not run] write({"text": "Dear Ann,') and reply.calls == ()


def test_a_long_reply_is_streamed_so_that_only_silence_times_out(provider):
    def slow(body):
        if not body.get("stream"):
            raise httpx2.ReadTimeout("Nothing is sent until the reply is whole.")
        return provider.sse(provider.forms("At last.")[1])

    provider.queue.append(slow)
    assert provider.model()("Write a lot.").text == "At last."


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("style", ["react", "native", "two-phase"])
def test_every_style_runs_and_its_history_only_grows(provider, style, stream):
    script = {
        "react": [["THOUGHT: Add.\nACTION: add(a=2, b=3)"], ["FINAL ANSWER: It is 5."]],
        "native": [["", ADD], ["It is 5."]],
        "two-phase": [["I will add."], ["", ADD], ["I can answer."], ["It is 5."]],
    }[style]
    for reply in script:
        provider.says(*reply)
    agent = Agent(provider.model(), [add], style=style)
    list(agent.events("Add 2 and 3.", stream=stream))
    run = agent.last_run
    assert (run.answer, run.steps[0].observations[0].text) == ("It is 5.", "5")
    assert run.usage.total == 18 * len(script)

    history = "input" if provider.kind == "openai" else "messages"
    for before, after in zip(provider.bodies, provider.bodies[1:], strict=False):
        assert after[history][: len(before[history])] == before[history]
        assert after.get("system") == before.get("system")
        assert provider.kind == "ollama" or after.get("tools") == before.get("tools")
    if provider.kind in ("openai", "anthropic"):
        assert json.dumps(provider.bodies[-1]).count("sealed") == len(script) - 1


def test_thinking_goes_back_only_to_its_own_model_and_run(pretend):
    first, second, memory = pretend("anthropic"), pretend("openai"), Memory()
    first.says("", ADD)
    first.says("5")
    run = Agent(first.model(), [add], style="native", memory=memory).run("Add 2 and 3.")
    first.says("Still 5")
    Agent(first.model(), [add], style="native", memory=memory).run("Again?")
    second.says("5")
    second.model().complete(run.steps[1].exchanges[0][0].request)
    assert ["sealed" in str(b) for b in first.bodies + second.bodies] == [False, True, False, False]


def test_forbidding_calls_keeps_the_tools_except_on_ollama(provider):
    body = request_body(provider.kind, replace(ASK, tools=(add.schema,), may_call=False))
    if provider.kind == "ollama":
        assert not {"tools", "tool_choice"} & set(body)
    else:
        assert len(body["tools"]) == 1 and body["tool_choice"] in ("none", {"type": "none"})


def unrolled(value):
    """pydantic checks an Iterable field only as it is read."""
    if isinstance(value, dict):
        return {name: unrolled(each) for name, each in value.items()}
    return (
        [*map(unrolled, value)] if isinstance(value, list) or hasattr(value, "__next__") else value
    )


def test_a_body_is_what_the_sdks_own_types_describe(provider):
    params = {"openai": ResponseCreateParams, "anthropic": MessageCreateParams}
    streaming = get_args(params.get(provider.kind, CompletionCreateParams))[1]
    provider.says("Adding.", ADD)
    provider.says("{}")
    model = provider.model(max_tokens=50)
    turns = [Message("system", "Be brief."), *ASK.messages, model("Add.", [add]).message]
    turns += [Message("tool", "5", call_id="id_1"), Message("assistant", "Hm.", (Call(*ADD, "x"),))]
    turns += [Message("tool", "No.", call_id="x", error=True), Message("user", "Well?")]
    model.complete(Request(tuple(turns), (add.schema,), False, Verdict.model_json_schema()))
    body, adapter = provider.bodies[-1], TypeAdapter(streaming)
    for turn in body["messages"] if provider.kind == "gemini" else ():
        turn.get("tool_calls", [{}])[0].pop("extra_content", None)  # Google's own field.
    assert unrolled(adapter.validate_python(body)) == body  # An unknown field would be dropped.
    assert ("temperature" in body) == (provider.kind == "ollama")
    assert not {"stop", "stop_sequences"} & set(body)
    assert '"enum": ["yes", "no"]' in json.dumps(body)


def test_another_models_mistakes_do_not_spoil_the_history(provider):
    written = Message("assistant", "", (Call("add", '{"a": 2,', "functions.add:0"),))
    result = Message("tool", "Unreadable.", call_id="functions.add:0")
    provider.says("Sorry.")
    provider.model().complete(Request((*ASK.messages, written, result)))
    sent = json.dumps(provider.bodies[0])
    assert '"arguments": "{}"' in sent or '"input": {}' in sent
    hosted = provider.kind in ("openai", "anthropic")
    assert sent.count("functions_add_0" if hosted else "functions.add:0") == 2


def test_limits_come_from_options_and_then_from_settings(provider, monkeypatch):
    monkeypatch.setenv("AGENTLIB_MAX_TOKENS", "300")
    monkeypatch.setenv("AGENTLIB_TIMEOUT", "2.5")
    assert provider.model(max_tokens=9).settings["max_tokens"] == 9
    provider.says("Hi")
    provider.model()("Hi")
    assert 300 in provider.bodies[0].values()
    assert provider.requests[0].extensions["timeout"]["read"] == 2.5


@pytest.mark.parametrize("value", ["soon", "0", "-1", "nan", "inf"])
def test_a_bad_limit_is_named(value, monkeypatch):
    monkeypatch.setenv("AGENTLIB_TIMEOUT", value)
    with pytest.raises(UsageError, match="AGENTLIB_TIMEOUT must be a number above zero"):
        get_model("ollama")


def test_bad_options_are_named():
    with pytest.raises(
        UsageError, match="no option top_p. Its options are .*thinking, temperature"
    ):
        get_model("ollama", top_p=1)
    with pytest.raises(UsageError, match="Name the model"):
        get_model("compatible", base_url="https://provider.test")
    with pytest.raises(UsageError, match="AGENTLIB_BASE_URL"):
        get_model("compatible:tiny")


def test_the_default_models_are_ones_that_the_sdks_list():
    assert DEFAULT_IDS["openai"] in get_args(ChatModel)
    assert DEFAULT_IDS["anthropic"] in get_args(get_args(Model)[0])


def test_choosing_a_model_imports_no_sdk():
    code = """import sys, agentlib
for kind in "openai", "anthropic", "ollama": agentlib.get_model(kind, api_key="made-up")
assert not {"openai", "anthropic", "httpx2"} & set(sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_thinking_goes_back_while_recording_and_after_an_interruption(pretend):
    provider = pretend("anthropic")
    provider.says("", ADD)
    provider.sends({}, 429)
    provider.says("5")
    agent = Agent(get_model("replay:mine", record=provider.model()), [add], style="native")
    with pytest.raises(ModelError):
        agent.run("Add 2 and 3.")
    assert agent.run("Add 2 and 3.").answer == "5"
    assert ["sealed" in str(body) for body in provider.bodies] == [False, True, True]


def test_half_a_character_from_a_server_does_not_spoil_the_history(provider):
    whole, _ = provider.forms("Half: \ud83d", ("add", {"a": "\ud83d"}))
    if "choices" in whole:
        whole["choices"][0]["message"]["reasoning"] = "\ud83d"
    headers = {"content-type": "application/json"}
    provider.queue.append(httpx2.Response(200, headers=headers, text=json.dumps(whole)))
    provider.says("Sorry.")
    assert Agent(provider.model(), [add], style="native").run("Add.").answer == "Sorry."
