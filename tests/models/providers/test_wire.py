"""Real providers' recorded traffic, through the real SDKs and our adapters."""

import json

import httpx2
import pytest

from agentlib import Message, ModelError
from agentlib.messages import Request

KINDS = {"openai-chat": "compatible", "openai-responses": "openai", "anthropic": "anthropic"}
QUESTION = Message("user", "A question")


@pytest.fixture
def exchanges(shared):
    found = {path.stem: json.loads(path.read_bytes()) for path in shared("wire").glob("*.json")}
    assert found
    return found


def play(provider, exchange, *messages):
    headers = {"content-type": exchange["content_type"]}
    provider.queue.append(
        httpx2.Response(exchange["status"], headers=headers, text=exchange["response"])
    )
    if "event-stream" not in exchange["content_type"]:
        return provider.model().complete(Request(messages))
    *pieces, reply = provider.model().stream(Request(messages))
    assert "".join(pieces) == reply.text
    return reply


def test_each_exchange_gives_what_it_should(exchanges, pretend, subtests):
    for name, exchange in exchanges.items():
        provider, expect = pretend(KINDS[exchange["api"]]), exchange["expect"]
        with subtests.test(name):
            if expect["stop"] == "error":
                with pytest.raises(ModelError) as caught:
                    play(provider, exchange, QUESTION)
                assert expect["error"] in str(caught.value)
                continue
            reply = play(provider, exchange, QUESTION)
            assert reply.stop == expect["stop"].replace("stop_sequence", "end")
            words, _, cut_call = reply.text.partition("\n[not run] ")
            assert words == expect.get("refusal", expect["text"])
            assert bool(cut_call) == name.endswith("cut-mid-call")
            assert reply.usage.input > 0 and reply.usage.output > 0
            for call, wanted in zip(reply.calls, expect["tool_calls"], strict=True):
                assert (call.name, call.args) == (wanted["name"], wanted["arguments"])
                assert call.id == wanted["id"] if wanted["id"] else call.id


def carried(value):
    """What a history hands back to the provider, in order."""
    if isinstance(value, list):
        return [each for item in value for each in carried(item)]
    if not isinstance(value, dict):
        return []
    ids = ["call_id", "tool_call_id", "tool_use_id"]
    ids += ["id"] if value.get("type") in ("function", "tool_use") else []
    kept = ("name", "input", "thinking", "signature", "reasoning", "phase")
    found = [("id", value[name]) for name in ids if name in value]
    found += [(name, value[name]) for name in kept if name in value]
    found += [("arguments", json.loads(value["arguments"]))] if "arguments" in value else []
    found += [("sealed", value["encrypted_content"])] if "encrypted_content" in value else []
    return found + carried([value.get(name) for name in ("content", "tool_calls", "function")])


def test_each_follow_up_carries_back_what_the_accepted_one_does(exchanges, pretend, subtests):
    pairs = [name[:-2] for name in exchanges if name.endswith("-2")]
    assert pairs
    for name in pairs:
        first, second = exchanges[f"{name}-1"], exchanges[f"{name}-2"]
        provider = pretend(KINDS[first["api"]])
        with subtests.test(name):
            reply = play(provider, first, QUESTION)
            results = [Message("tool", "A result", call_id=call.id) for call in reply.calls]
            play(provider, second, QUESTION, reply.message, *results)
            history = "input" if provider.kind == "openai" else "messages"
            accepted = carried(second["request"][history])
            if not first["expect"]["tool_calls"][0]["id"]:  # Each client makes up its own.
                accepted = [(k, reply.calls[0].id if k == "id" else v) for k, v in accepted]
            assert carried(provider.bodies[1][history]) == accepted != []
