"""OpenAI's Responses API. A conversation is a flat list of items, and nothing is stored there."""

from collections.abc import Iterator
from typing import Any

from agentlib.messages import Call, Message, Reply, Request, Usage
from agentlib.models.providers.address import Service
from agentlib.models.providers.failures import Reported, Unfinished
from agentlib.models.providers.live import Json, Live, count, each_event, function
from agentlib.models.providers.names import plain_id
from agentlib.models.providers.schemas import openai_format


class OpenAI(Live):
    kind = "openai"
    service = Service("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY")
    possible_quirks = {"always thinks": r"'none' is not supported|reasoning.effort.*'none'"}

    def body(self, request: Request) -> Json:
        body: Json = {
            "model": self.id,
            "input": [item for m in request.messages for item in _items(m, self.name)],
            "max_output_tokens": self.max_tokens,
            "store": False,
            "include": ["reasoning.encrypted_content"],
        }
        if self.thinking is not None:
            on = {"effort": "medium", "summary": "auto"}
            off = {"effort": "low" if "always thinks" in self.quirks else "none"}
            body["reasoning"] = on if self.thinking else off
        if self.temperature is not None:
            body["temperature"] = self.temperature
        if request.tools:
            # Strict tools can have no optional arguments, and we check the arguments ourselves.
            body["tools"] = [{"type": "function", **t, "strict": False} for t in request.tools]
            if not request.may_call:
                body["tool_choice"] = "none"
        if request.schema:
            body["text"] = {"format": {"type": "json_schema", **openai_format(request.schema)}}
        return body

    def open_stream(self, body: Json) -> Any:
        return self._client.responses.create(**body, stream=True)

    def read(self, response: Json, request: Request) -> Reply:
        status = response.get("status") or "completed"
        if response.get("error") or status not in ("completed", "incomplete"):
            raise Reported(response)
        output, counts = response["output"], response.get("usage") or {}
        usage = Usage(
            count(counts, "input_tokens"),
            count(counts, "output_tokens"),
            count(counts, "input_tokens_details", "cached_tokens"),
            count(counts, "output_tokens_details", "reasoning_tokens"),
        )
        refusal = _parts(output, "refusal", "refusal")
        if refusal or (response.get("incomplete_details") or {}).get("reason") == "content_filter":
            return Reply(refusal, stop="refusal", usage=usage)
        text, calls = _text_and_calls(output)
        if _acts(commentary := _commentary(output), request):
            text = commentary
        thoughts = [
            part["text"]
            for item in output
            if item["type"] == "reasoning"
            for part in item.get("summary") or item.get("content") or ()
        ]
        thinking = "\n\n".join(filter(None, [*thoughts, "" if commentary == text else commentary]))
        cut = status == "incomplete" or any(i.get("status") == "incomplete" for i in output)
        cut = cut or usage.output == self.max_tokens  # Ollama calls such a reply "completed".
        bound = {self.name: output} if output else {}
        return Reply(text, calls, "length" if cut else "end", usage, bound=bound, thinking=thinking)

    def gather(self, events: Any, request: Request) -> Iterator[str | Json]:
        # The SDK's own helper raises on a reply that was cut short, and the last event has it all.
        items: list[Json] = []
        shown, hidden = "", False
        for event in each_event(events):
            match event["type"]:
                case "response.output_item.added":  # Commentary may not be the reply's text.
                    hidden = event["item"].get("phase") == "commentary" or bool(shown)
                    hidden = hidden or _acts(_commentary(items), request)
                case "response.output_text.delta" if not hidden:
                    shown += event["delta"]
                    yield event["delta"]
                case "response.output_item.done":
                    items.append(event["item"])
                case "response.completed" | "response.incomplete" | "response.failed":
                    # The reasoning to send back is that of its own event, not the copy here.
                    own = {item.get("id"): item for item in items if item["type"] == "reasoning"}
                    output = event["response"].get("output") or items
                    output = [own.get(item.get("id", ""), item) for item in output]
                    yield {**event["response"], "output": output}
                    return
                case "error":
                    raise Reported(event)
        raise Unfinished


def _items(message: Message, model: str) -> list[Json]:
    if message.role == "tool":
        call_id = plain_id(message.call_id)
        return [{"type": "function_call_output", "call_id": call_id, "output": message.content}]
    output: list[Json] = message.bound.get(model, [])
    if output and _can_go_back(output, message):
        return output
    items: list[Json] = []
    if message.content or message.role != "assistant":
        phases = [{"phase": item["phase"]} for item in output if item.get("phase")]
        items.append({"role": message.role, "content": message.content, **(phases or [{}])[-1]})
    for call in message.calls:
        items.append({"type": "function_call", "call_id": plain_id(call.id), **function(call)})
    return items


def _can_go_back(output: list[Json], message: Message) -> bool:
    """Reasoning is accepted only with its content, and only before the items that it led to."""
    return (
        _text_and_calls(output) == (message.content, message.calls)
        and all(call.id == plain_id(call.id) for call in message.calls)
        and output[-1]["type"] != "reasoning"
        and all(item.get("encrypted_content") for item in output if item["type"] == "reasoning")
    )


def _text_and_calls(output: list[Json]) -> tuple[str, tuple[Call, ...]]:
    calls = (
        Call.read(item["name"], item.get("arguments"), item.get("call_id") or "")
        for item in output
        if item["type"] == "function_call"
    )
    final = [item for item in output if item.get("phase") != "commentary"]
    return _parts(final, "output_text", "text") or _commentary(output), tuple(calls)


def _commentary(output: list[Json]) -> str:
    """What the model remarked on its way to a call or to its final answer."""
    return _parts([i for i in output if i.get("phase") == "commentary"], "output_text", "text")


def _acts(commentary: str, request: Request) -> bool:
    """Whether a ReAct action was written as commentary, so that what follows is invented."""
    return bool(commentary and request.until and request.until(f"{commentary}\n"))


def _parts(output: list[Json], kind: str, field: str) -> str:
    messages = (item["content"] for item in output if item["type"] == "message")
    texts = ("".join(part[field] for part in parts if part["type"] == kind) for parts in messages)
    return "\n\n".join(filter(None, texts))
