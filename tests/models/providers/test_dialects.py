"""What is particular to each API."""

from dataclasses import replace
from datetime import date
from enum import Enum

import pytest
from pydantic import AnyUrl, BaseModel, Field

from agentlib import Call, Message, ModelError
from agentlib.messages import Request, Usage
from agentlib.models.providers import request_body
from agentlib.models.providers.schemas import openai_format

HELLO = Message("user", "Hello")
ASK = Request((HELLO,))


def fragment(name=None, arguments=None, **more):
    call = {"function": {"name": name, "arguments": arguments}, **more}
    return {"choices": [{"delta": {"tool_calls": [call]}}]}


def test_chat_calls_with_empty_or_repeated_ids_and_object_arguments(pretend):
    provider = pretend("compatible")
    raw = [
        {"id": id, "function": {"name": "f", "arguments": {"n": 1}}} for id in ("", "a", "a", None)
    ]
    provider.sends({"choices": [{"message": {"tool_calls": raw}, "finish_reason": "stop"}]})
    reply = provider.model().complete(ASK)
    assert reply.stop == "tool_calls" and [call.args for call in reply.calls] == [{"n": 1}] * 4
    assert len({call.id for call in reply.calls} - {""}) == 4


@pytest.mark.parametrize(
    "fragments",
    [
        [fragment("f", '{"n"', id="a"), fragment(None, ": 1}"), fragment("g", "{}", id="b")],
        [fragment("f", '{"n": 1}', index=0, id="a"), fragment("g", "{}", index=0, id="b")],
        [fragment("f", {"n": 1}, index=0, id=""), fragment("g", {}, index=0, id="")],
        [fragment("f", '{"n"', index=0), fragment("g", index=1), fragment("", ": 1}", index=0)],
        [fragment("f", "", id="a"), fragment("f", '{"n": 1}', id="a"), fragment("g", "", id="b")],
    ],
    ids=["no index", "all index 0", "no ids", "interleaved", "name repeated"],
)
def test_chat_streamed_calls_are_told_apart(pretend, fragments):
    provider = pretend("compatible")
    provider.streams([*fragments, {"choices": [{"finish_reason": "stop"}]}])
    (reply,) = provider.model().stream(ASK)
    assert [(call.name, call.args) for call in reply.calls] == [("f", {"n": 1}), ("g", {})]


def test_chat_extra_fields_go_back(pretend):
    provider, signed = pretend("compatible"), {"google": {"thought_signature": "sealed"}}
    thoughts = [
        {"reasoning_content": text, "reasoning_details": [{"type": "reasoning.text", "text": text}]}
        for text in ("One ", "two")
    ]
    thoughts.append({"reasoning_details": [{"type": "reasoning.text", "signature": "s"}]})
    thoughts += [{"reasoning_details": [{"type": "reasoning.encrypted", "data": x}]} for x in "ab"]
    events = [{"choices": [{"delta": delta}]} for delta in thoughts]
    events += [fragment("f", "{}", extra_content=signed), {"choices": [{"finish_reason": "stop"}]}]
    provider.streams(events)
    (reply,) = provider.model().stream(ASK)
    turn = request_body("compatible", Request((reply.message,)), "tiny")["messages"][0]
    assert turn["reasoning_content"] == "One two"
    assert turn["reasoning_details"] == [
        {"type": "reasoning.text", "text": "One two", "signature": "s"},
        *({"type": "reasoning.encrypted", "data": x} for x in "ab"),
    ]
    assert turn["tool_calls"][0]["extra_content"] == signed


def test_chat_content_in_parts_and_reasoning_counted_only_in_the_total(pretend):
    provider = pretend("compatible")
    content = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Hi"}]
    usage = {"prompt_tokens": 5, "completion_tokens": 2, "total_tokens": 30}
    provider.sends({"choices": [{"message": {"content": content}}], "usage": usage})
    reply = provider.model().complete(ASK)
    assert (reply.text, reply.usage) == ("Hi", Usage(5, 25, reasoning=23))


NO = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}
USE = {"type": "tool_use", "id": "a", "name": "f", "input": {}}
FILTERED = {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}
BLOCKED = {"finish_reason": "content_filter: PROHIBITED_CONTENT"}
WHY = {"stop_details": {"explanation": "No."}}


@pytest.mark.parametrize(
    ("kind", "body", "stop", "text"),
    [
        ("compatible", {"choices": [{"message": {"refusal": "No."}}]}, "refusal", "No."),
        (
            "ollama",
            {"choices": [{"message": {}, "finish_reason": "content_filter"}]},
            "refusal",
            "",
        ),
        ("gemini", {"choices": [BLOCKED]}, "refusal", "PROHIBITED_CONTENT"),
        ("gemini", {"choices": [BLOCKED | {"message": None}]}, "refusal", "PROHIBITED_CONTENT"),
        ("openai", {"status": "completed", "output": [NO]}, "refusal", "No."),
        ("openai", {**FILTERED, "output": []}, "refusal", ""),
        ("anthropic", {"content": [USE], "stop_reason": "refusal", **WHY}, "refusal", "No."),
        ("anthropic", {"content": [USE], "stop_reason": "pause_turn"}, "length", "[not run] f()"),
        (
            "anthropic",
            {"content": [USE], "stop_reason": "model_context_window_exceeded"},
            "length",
            "[not run] f()",
        ),
    ],
)
def test_other_ways_to_stop(pretend, kind, body, stop, text):
    provider = pretend(kind)
    provider.sends(body)
    reply = provider.model().complete(ASK)
    assert (reply.stop, reply.text, reply.calls) == (stop, text, ())


def test_anthropic_discards_a_reply_that_broke_its_schema(pretend):
    provider = pretend("anthropic")
    provider.sends({"content": [USE], "stop_reason": "schema_enforcement_failed"})
    with pytest.raises(ModelError, match="did not follow its schema"):
        provider.model().complete(ASK)


def test_anthropic_turns_alternate_open_with_results_and_are_never_empty():
    calls = (Call("f", {}, "a"), Call("f", {}, "b"))
    turns = (HELLO, Message("assistant", " "), HELLO, Message("assistant", "\n", calls))
    turns += (Message("tool", "", call_id="a"), HELLO, Message("tool", "x", call_id="b"))
    sent = request_body("anthropic", Request(turns))["messages"]
    assert [(turn["role"], [block["type"] for block in turn["content"]]) for turn in sent] == [
        ("user", ["text", "text"]),
        ("assistant", ["tool_use", "tool_use"]),
        ("user", ["tool_result", "tool_result", "text"]),
    ]
    with pytest.raises(ModelError, match="cannot carry on a reply"):
        request_body("anthropic", Request((HELLO, Message("assistant", "Well,"))))


@pytest.mark.parametrize("kind", ["openai", "anthropic"])
def test_a_reply_that_was_cut_goes_back_as_cut(pretend, kind):
    provider = pretend(kind)
    provider.says("ACTION: f()\nOBSERVATION: invented")
    written = replace(provider.model().complete(ASK).message, content="ACTION: f()")
    body = request_body(kind, Request((HELLO, written, HELLO)), "tiny")
    assert "invented" not in str(body) and "ACTION: f()" in str(body)
    if kind == "openai":  # Reasoning without the very item that followed it is rejected.
        assert body["input"][1] == {
            "role": "assistant",
            "content": written.content,
            "phase": "final_answer",
        }
        assert len(body["input"]) == 3 and body["store"] is False


class Inner(BaseModel):
    n: int | None


class Closed(BaseModel):
    items: list[Inner]


class Size(Enum):
    SMALL = "small"


class Order(BaseModel):
    count: int = 1
    day: date
    size: Size = Field(description="How big.")


class Link(BaseModel):
    url: AnyUrl


class Tree(BaseModel):
    branches: list["Tree"]


class Open(BaseModel):
    weights: dict[str, float]


def test_a_schema_is_strict_only_where_that_keeps_its_meaning():
    form = openai_format(Closed.model_json_schema())
    assert form["strict"] and form["schema"]["$defs"]["Inner"]["additionalProperties"] is False
    for schema in (Link.model_json_schema(), Open.model_json_schema(), {"type": "array"}):
        assert openai_format(schema) == {"name": "reply", "schema": schema, "strict": False}

    closed, open_ = (
        request_body("anthropic", replace(ASK, schema=each.model_json_schema()))
        for each in (Closed, Open)
    )
    assert closed["output_config"]["format"]["schema"]["additionalProperties"] is False
    assert "output_config" not in open_ and "weights" in open_["messages"][0]["content"][1]["text"]


def test_a_default_a_date_and_a_described_enum_are_strict_for_openai():
    schema = Order.model_json_schema()
    form = request_body("openai", replace(ASK, schema=schema))["text"]["format"]
    assert form["strict"] and form["schema"]["required"] == ["count", "day", "size"]
    assert form["schema"]["properties"]["size"]["enum"] == ["small"]
    assert schema == Order.model_json_schema()


def test_a_self_hosted_server_gets_the_schema_as_it_is(pretend):
    provider = pretend("compatible")
    provider.says("{}")
    provider.model(base_url="http://desk.test")("Hi", schema=Order)
    assert "count" not in provider.bodies[0]["response_format"]["json_schema"]["schema"]["required"]


def test_anthropic_gets_a_recursive_schema_in_the_prompt():
    body = request_body("anthropic", replace(ASK, schema=Tree.model_json_schema()))
    assert "output_config" not in body and "branches" in body["messages"][0]["content"][1]["text"]


def test_openai_sends_back_the_streamed_copy_of_its_reasoning(pretend):
    provider = pretend("openai")
    whole, events = provider.forms("Hi")
    streamed = {**whole["output"][0], "encrypted_content": "streamed"}
    provider.streams([{"type": "response.output_item.done", "item": streamed}, *events])
    *_, reply = provider.model().stream(ASK)
    body = request_body("openai", Request((reply.message,)), "tiny")
    assert body["input"] == [streamed, whole["output"][1]]


def test_openai_takes_a_reply_that_used_every_token_as_cut_short(pretend, send):
    provider = pretend("openai")
    provider.says("", ("f", {}))  # Seven tokens, and said to be complete.
    reply = send(provider.model(max_tokens=7), ASK)
    assert (reply.stop, reply.calls) == ("length", ())
