"""Mocks that keep each service's own rules, as its source or documentation gives them."""

import json
from dataclasses import replace
from datetime import date

import httpx2
import pytest
from pydantic import BaseModel, Field

from agentlib import Agent, Call, Message, ModelError, tool
from agentlib.messages import Request
from agentlib.models.providers import request_body

HELLO = Message("user", "Hello")
ASK = Request((HELLO,))


@tool
def roll() -> int:
    """Roll a die."""
    return 4


def enforce(provider, broken, message):
    """Reject each request that breaks a rule, and answer the others from the queue."""

    def answer(request):
        if not broken(json.loads(request.content), request.headers):
            return provider.answer(request)
        return httpx2.Response(400, json={"error": {"message": message}})

    provider.http = httpx2.Client(transport=httpx2.MockTransport(answer))


def test_anthropic_is_given_the_workspace_of_its_key(pretend, send, monkeypatch):
    provider = pretend("anthropic")
    needed = "anthropic-workspace-id"
    enforce(provider, lambda _, headers: needed not in headers, f"{needed} is required.")
    with pytest.raises(ModelError, match="ANTHROPIC_WORKSPACE_ID="):
        send(provider.model(base_url=None), ASK)
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_1")
    provider.says("Hi")
    assert send(provider.model(base_url=None), ASK).text == "Hi"
    with pytest.raises(ModelError):  # Another server is not told it.
        send(provider.model(), ASK)


def test_anthropic_thinking_goes_back_only_if_all_before_it_is_unchanged(pretend):
    provider = pretend("anthropic")
    provider.says("I will roll.")
    same = Request((HELLO, provider.model()("Hello").message, HELLO))
    changed = [
        replace(same, tools=(roll.schema,)),
        replace(same, messages=(Message("system", "Be brief."), *same.messages)),
        replace(same, messages=(Message("user", "Edited"), *same.messages[1:])),
    ]
    bodies = [str(request_body("anthropic", each, "tiny")) for each in (same, *changed)]
    assert ["sealed" in body for body in bodies] == [True, False, False, False]
    assert all("I will roll." in body for body in bodies)


@pytest.mark.parametrize(
    ("commentary", "final", "text", "thinking"),
    [
        ("Let me check.", '{"prime":false}', '{"prime":false}', "Let me check."),
        ("I need the weather.", "ACTION: f()", "ACTION: f()", "I need the weather."),
        ("ACTION: f()", "It is sunny.", "ACTION: f()", ""),
        ("Let me check.", "", "Let me check.", ""),
    ],
)
def test_openai_commentary_is_not_joined_to_the_answer(
    pretend, send, commentary, final, text, thinking
):
    provider, output, events = pretend("openai"), [], []
    for phase, written in (("commentary", commentary), ("final_answer", final)):
        item = {
            "type": "message",
            "phase": phase,
            "content": [{"type": "output_text", "text": written}],
        }
        output.append(item)
        events += [
            {"type": "response.output_item.added", "item": item | {"content": []}},
            {"type": "response.output_text.delta", "delta": written},
            {"type": "response.output_item.done", "item": item},
        ]
    whole = {"status": "completed", "output": output}
    provider.gives(whole, [*events, {"type": "response.completed", "response": whole}])
    reply = send(provider.model(), replace(ASK, until=lambda text: "ACTION: f()" in text))
    assert (reply.text, reply.thinking) == (text, thinking)


class Guest(BaseModel):
    age: int = Field(ge=18)


def test_ollama_is_told_in_words_what_it_drops_from_a_schema():
    def book(day: date, guest: Guest, others: list[Guest] | None = None, nights: int = 2) -> str:
        """Book a room."""

    body = request_body("ollama", replace(ASK, tools=(tool(book).schema,)))
    fields = body["tools"][0]["function"]["parameters"]["properties"]
    assert fields["day"] == {"type": "string", "description": '(format: "date")'}
    assert fields["nights"] == {"type": "integer", "description": "(default: 2)"}
    assert fields["guest"]["properties"]["age"]["description"] == "(minimum: 18)"
    assert "$ref" not in str(body) and "age" in str(fields["others"])


def ollama_with(provider, context, prompt):
    def own_api(request):
        if request.url.path == "/api/ps":
            models = [{"name": "tiny:latest", "context_length": context}]
            return httpx2.Response(200, json={"models": models})
        if prompt > context and json.loads(request.content)["truncate"] is False:
            return httpx2.Response(
                400, json={"error": "the input length exceeds the context length"}
            )
        return httpx2.Response(200, json={"prompt_eval_count": min(prompt, context)})

    provider.own_api = own_api


@pytest.mark.parametrize("kind", ["ollama", "compatible"])
@pytest.mark.parametrize(("prompt", "fits"), [(4000, True), (4090, False), (5000, False)])
def test_ollama_may_not_cut_a_conversation(pretend, send, kind, prompt, fits):
    provider, long = pretend(kind), Request((Message("user", "x" * 9000),))
    ollama_with(provider, 4096, prompt)
    whole, events = provider.forms("Hi")  # Seven tokens.
    mark = {"system_fingerprint": "fp_ollama"}
    provider.gives(whole | mark, [event | mark for event in events])
    if fits:
        assert send(provider.model(), long).text == "Hi"
    else:
        with pytest.raises(ModelError, match="too long.*longer context"):
            send(provider.model(), long)


def test_a_server_that_read_fewer_tokens_than_there_were_words_has_cut(pretend):
    provider = pretend("compatible")
    model = provider.model(base_url="http://desk.test/v1")
    for _ in range(2):
        provider.sends(provider.forms("Hi")[0] | {"usage": {"prompt_tokens": 4096}})
    assert model("word " * 4000).text == "Hi"
    with pytest.raises(ModelError, match="too long"):
        model("word " * 6000)


def quota(period, wait):
    details = [{"violations": [{"quotaId": f"GenerateRequestsPer{period}PerProject-FreeTier"}]}]
    message = "You exceeded your current quota, please check your plan and billing details."
    return [
        {"error": {"code": 429, "message": message, "details": [*details, {"retryDelay": wait}]}}
    ]


@pytest.mark.parametrize("kind", ["gemini", "compatible"])
def test_geminis_wait_for_the_minute_is_kept_and_announced(pretend, send, waits, caplog, kind):
    provider = pretend(kind)
    provider.sends(quota("Minute", "45s"), 429)
    provider.says("Hi")
    assert send(provider.model(max_retries=2), ASK).text == "Hi"
    assert waits == [46] and "Trying again in 46 s" in caplog.text


def test_geminis_quota_for_the_day_is_not_waited_for(pretend, waits):
    provider = pretend("gemini")
    provider.sends(quota("Day", "45s"), 429)
    with pytest.raises(ModelError, match="quota for the day") as caught:
        provider.model(max_retries=2)("Hello")
    assert waits == [] and "minute" not in str(caught.value)


@pytest.mark.parametrize("kind", ["gemini", "compatible"])
def test_gemini_accepts_a_call_that_was_edited(pretend, kind):
    def unsigned(body, _):
        calls = [turn["tool_calls"][0] for turn in body["messages"] if "tool_calls" in turn]
        return any("thought_signature" not in str(call) for call in calls)

    provider = pretend(kind)
    enforce(provider, unsigned, "Function call is missing a thought_signature.")
    provider.says("A four.")
    edited = Message("assistant", "", (Call("roll", {}, "a"),))
    assert provider.model()([HELLO, edited, Message("tool", "4", call_id="a")]).text == "A four."


def test_gemini_gets_its_own_signature_back_and_no_mark_of_thinking(pretend):
    provider = pretend("gemini")
    whole, _ = provider.forms("<thought>Hm.</thought>", ("roll", {}))
    message, signed = whole["choices"][0]["message"], {"google": {"thought_signature": "sealed"}}
    message["extra_content"] = {"google": {"thought": True}}
    message["tool_calls"][0]["extra_content"] = signed
    provider.sends(whole)
    (turn,) = request_body("gemini", Request((provider.model()("Hi").message,)), "tiny")["messages"]
    assert turn["tool_calls"][0]["extra_content"] == signed and "True" not in str(turn)


def test_geminis_key_goes_to_google(pretend, monkeypatch):
    provider = pretend("gemini")
    with pytest.raises(ModelError, match="no key.*GEMINI_API_KEY="):
        provider.model(base_url=None, api_key=None)
    monkeypatch.setenv("GEMINI_API_KEY", "mine")
    provider.says("Hi")
    provider.model(base_url=None, api_key=None)("Hello")
    (request,) = provider.requests
    assert request.url == "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions"
    assert request.headers["authorization"] == "Bearer mine"


def test_mistral_gets_no_user_turn_after_a_tool_turn(pretend):
    def out_of_order(body, _):
        return "tool user" in " ".join(turn["role"] for turn in body["messages"])

    provider = pretend("compatible")
    enforce(provider, out_of_order, "Unexpected role 'user' after role 'tool'")
    for reply in (["I will roll."], ["", ("roll", {})], ["I can answer."], ["A four."]):
        provider.says(*reply)
    assert Agent(provider.model(), [roll], style="two-phase").run("Roll.").answer == "A four."


def test_a_server_that_rejects_stream_options_is_sent_none(pretend):
    provider = pretend("compatible")
    enforce(provider, lambda body, _: "stream_options" in body, "Unknown field: stream_options")
    provider.says("Hi")
    assert list(provider.model().stream(ASK))[-1].text == "Hi"


def test_a_rule_that_cannot_be_met_is_reported(pretend):
    provider = pretend("compatible")
    enforce(provider, lambda *_: True, "Conversation roles must alternate.")
    with pytest.raises(ModelError, match="roles must alternate"):
        provider.model()("Hello")


def test_openrouter_passes_on_the_cause(pretend):
    provider = pretend("compatible")
    metadata = {"raw": f"Tools are off for {provider.key} here."}
    provider.sends({"error": {"message": "Provider returned error", "metadata": metadata}}, 400)
    with pytest.raises(ModelError, match=r"Tools are off for \[secret: .*\] here"):
        provider.model()("Hello")


@pytest.mark.parametrize(
    ("kind", "off", "rejection", "low"),
    [
        (
            "openai",
            {"effort": "none"},
            "Unsupported value: 'none' is not supported with this model.",
            {"reasoning": {"effort": "low"}},
        ),
        (
            "anthropic",
            {"type": "disabled"},
            '"thinking.type.disabled" is not supported for this model.',
            {"output_config": {"effort": "low"}},
        ),
    ],
)
def test_a_model_that_must_think_thinks_little(pretend, kind, off, rejection, low):
    provider = pretend(kind)
    enforce(provider, lambda body, _: off in body.values(), rejection)
    provider.says("Hi")
    assert provider.model(thinking=False)("Hello").text == "Hi"
    assert provider.bodies[0].items() >= low.items()


def test_geminis_filters_end_a_run_at_once_with_their_cause(pretend):
    provider = pretend("gemini")
    agent = Agent(provider.model(), [roll], style="native")
    provider.streams([{"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}])
    assert agent.run("Roll.").stop_reason == "refused"
    bad_call = {"finish_reason": "function_call_filter: MALFORMED_FUNCTION_CALL"}
    provider.streams([{"choices": [bad_call]}])
    with pytest.raises(ModelError, match="tool call that its server rejected.*MALFORMED"):
        agent.run("Roll.")
    assert len(provider.requests) == 2


def test_an_agent_on_anthropic_makes_native_calls_unless_told_otherwise(pretend):
    provider = pretend("anthropic")
    provider.says("Hi")
    assert Agent(provider.model(), [roll]).run("Hello").answer == "Hi"
    assert provider.bodies[0]["tools"] and "THOUGHT" not in str(provider.bodies[0])
