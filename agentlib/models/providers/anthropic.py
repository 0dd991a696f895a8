"""Anthropic's Messages API. Turns alternate, and each is a list of blocks."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from agentlib.errors import ModelError, UsageError
from agentlib.messages import Call, Message, Reply, Request, Usage
from agentlib.models.providers.address import Service
from agentlib.models.providers.failures import Reported, Unfinished
from agentlib.models.providers.live import Json, Live, arguments, as_json, count
from agentlib.models.providers.names import plain_id
from agentlib.models.providers.schemas import has_open_object, is_recursive
from agentlib.plumbing.cancelling import check_cancelled
from agentlib.plumbing.settings import setting

THINKING = ("thinking", "redacted_thinking")
INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
CUT_SHORT = ("max_tokens", "model_context_window_exceeded", "pause_turn")
CACHE = {"type": "ephemeral"}  # Kept for five minutes after its last use.


class Anthropic(Live):
    kind = "anthropic"
    service = Service("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY")
    sdk = "Anthropic"
    default_style = "native"  # ReAct asks it to write out its thoughts, which it may refuse.
    argument_aliases = {"reasoning": "purpose"}  # That name can draw a refusal.
    possible_quirks = {"no cache": "cache_control", "always thinks": r"thinking.*disabled"}

    def __init__(self, model_id: str, **options: Any) -> None:
        if options.get("temperature") is not None:
            raise UsageError("Anthropic's models have no temperature. Leave that option out.")
        super().__init__(model_id, **options)
        ours = self.address.key_from == "ANTHROPIC_API_KEY" or self.address.url == self.service.url
        workspace = setting("ANTHROPIC_WORKSPACE_ID") if ours else ""
        self._account = {"workspace_id": workspace} if workspace else {}

    def body(self, request: Request) -> Json:
        body = self._unmarked(request)
        # Storing a prompt costs extra, and a lone question is seldom sent again.
        goes_on = len(request.messages) > 1 or request.tools
        mark = self.extra_body.get("cache_control", CACHE if goes_on else None)
        if mark and "no cache" not in self.quirks:  # Some gateways reject it.
            body["cache_control"] = mark  # All of this request, for the next step.
            if "system" in body:  # The tools and the system prompt alone, for the next run.
                body["system"] = [{"type": "text", "text": body["system"], "cache_control": mark}]
        return body

    def _unmarked(self, request: Request) -> Json:
        turns: list[Json] = []
        body: Json = {"model": self.id, "max_tokens": self.max_tokens, "messages": turns}
        system = "\n\n".join(m.content for m in request.messages if m.role == "system")
        if system.strip():
            body["system"] = system
        if request.tools:
            body["tools"] = [
                dict(name=t["name"], description=t["description"], input_schema=t["parameters"])
                for t in request.tools
            ]
            if not request.may_call:
                body["tool_choice"] = {"type": "none"}
        if self.thinking:
            body["thinking"] = {"type": "adaptive", "display": "summarized"}
        elif self.thinking is False and "always thinks" in self.quirks:
            body["output_config"] = {"effort": "low"}
        elif self.thinking is False:
            body["thinking"] = {"type": "disabled"}
        for message in request.messages:
            # Thinking is rejected if anything before it has changed, so then it is left out.
            context = message.bound.get(f"{self.name} context")
            changed = context and context != _fingerprint(body)
            _add(turns, message, [] if changed else message.bound.get(self.name, []))
        if not turns or turns[-1]["role"] != "user":
            raise ModelError(
                "Anthropic's models answer a user's message or a tool's result, and cannot carry "
                "on a reply. End the conversation with a user message that is not empty."
            )
        if request.schema and (schema := _enforceable(request.schema)):
            form = {"type": "json_schema", "schema": schema}
            body.setdefault("output_config", {})["format"] = form
        elif request.schema:
            ask = f"Reply with only JSON, unfenced, in this schema: {json.dumps(request.schema)}"
            turns[-1]["content"].append({"type": "text", "text": ask})
        return body

    def open_stream(self, body: Json) -> Any:
        return self._client.messages.stream(**body, **self._account)

    def gather(self, events: Any, request: Request) -> Iterator[str | Json]:
        inputs: dict[int, str] = defaultdict(str)  # Each call's arguments, as they were written.
        for event in events:
            check_cancelled()
            if event.type == "text":
                yield event.text
            elif event.type == "content_block_delta" and event.delta.type == "input_json_delta":
                inputs[event.index] += event.delta.partial_json
        response = as_json(events.get_final_message())
        if not response.get("stop_reason"):
            raise Unfinished
        if response["stop_reason"] in CUT_SHORT:  # The SDK drops an argument that was cut off.
            for index, written in inputs.items():
                response["content"][index]["input"] = written
        yield response

    def read(self, response: Json, request: Request) -> Reply:
        if response.get("error"):
            raise Reported(response)
        blocks, stop = response["content"] or [], response.get("stop_reason")
        counts = response.get("usage") or {}
        usage = Usage(
            sum(count(counts, name) for name in INPUTS),
            count(counts, "output_tokens"),
            count(counts, "cache_read_input_tokens"),
            count(counts, "output_tokens_details", "thinking_tokens"),
        )
        if stop == "schema_enforcement_failed":
            raise Reported("The reply did not follow its schema, so it was discarded.")
        if stop == "refusal":
            details = response.get("stop_details") or {}
            reason = details.get("explanation") or details.get("category") or ""
            if details.get("category") == "reasoning_extraction":
                reason += ' (The prompt seemed to ask for its reasoning: try style="native".)'
            return Reply(reason, stop="refusal", usage=usage)
        text, calls = _text_and_calls(blocks)
        bound = {}
        if any(block["type"] in THINKING for block in blocks):
            context = _fingerprint(self._unmarked(request))
            bound = {self.name: blocks, f"{self.name} context": context}
        thinking = "\n\n".join(block["thinking"] for block in blocks if block.get("thinking"))
        cut = stop in CUT_SHORT
        return Reply(text, calls, "length" if cut else "end", usage, bound=bound, thinking=thinking)


def _fingerprint(body: Json) -> str:
    context = [body.get(name) for name in ("system", "tools", "messages")]
    return hashlib.sha256(json.dumps(context, sort_keys=True).encode()).hexdigest()[:16]


def _add(turns: list[Json], message: Message, kept: list[Json]) -> None:
    role = "assistant" if message.role == "assistant" else "user"
    if message.role == "system" or not (blocks := _blocks(message, kept)):
        return
    if not turns or turns[-1]["role"] != role:
        turns.append({"role": role, "content": []})
    turns[-1]["content"] += blocks
    turns[-1]["content"].sort(key=lambda block: block["type"] != "tool_result")  # Results first.


def _blocks(message: Message, kept: list[Json]) -> list[Json]:
    if message.role == "tool":
        result = {"type": "tool_result", "tool_use_id": plain_id(message.call_id)}
        return [{**result, "content": message.content or "(empty)", "is_error": message.error}]
    blocks: list[Json] = [{"type": "text", "text": message.content}] + [
        {"type": "tool_use", "id": plain_id(c.id), "name": c.name, "input": arguments(c)}
        for c in message.calls
    ]
    readable = all(isinstance(call.args, dict) for call in message.calls)
    if kept and readable and _text_and_calls(kept) == (message.content, message.calls):
        blocks = kept  # Thinking can lie between calls, and its place must not change.
    else:
        blocks = [block for block in kept if block["type"] in THINKING] + blocks
    blocks = [block for block in blocks if block["type"] != "text" or block["text"].strip()]
    return blocks if any(block["type"] not in THINKING for block in blocks) else []


def _text_and_calls(blocks: list[Json]) -> tuple[str, tuple[Call, ...]]:
    text = "".join(block["text"] for block in blocks if block["type"] == "text")
    uses = (block for block in blocks if block["type"] == "tool_use")
    return text, tuple(Call.read(u["name"], u.get("input"), u.get("id") or "") for u in uses)


def _enforceable(schema: Json) -> Json | None:
    """The schema in the subset that the API enforces, unless that would forbid a valid reply."""
    from anthropic import transform_schema

    if not (has_open_object(schema) or is_recursive(schema)):
        with suppress(Exception):  # It has many ways to fail on a schema that it does not know.
            return transform_schema(schema)
    return None
