"""The Chat Completions API, which llama.cpp, Ollama, Gemini and most other servers speak."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from agentlib.messages import Call, Message, Reply, Request, Usage
from agentlib.models.providers.address import Service
from agentlib.models.providers.context import was_cut
from agentlib.models.providers.failures import Reported, Unfinished
from agentlib.models.providers.live import Json, Live, count, each_event, function, identified
from agentlib.models.providers.repetition import LEAST_LENGTH, is_copied, is_repeating
from agentlib.models.providers.schemas import openai_format

# Fields outside the standard that one server or another sends, and wants to be sent back.
SIGNED = ("reasoning_details", "extra_content")
EXTRAS = ("reasoning", "reasoning_content", *SIGNED)
ABOUT = ("usage", "timings", "system_fingerprint")  # What a chunk says about the whole reply.
# What Google gives for a call that its model did not write, such as one that you edited.
UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
INLINE_THINKING = re.compile(r"\s*<(think|thought)>(.*?)(?:</\1>\s*|\Z)", re.DOTALL)


class Compatible(Live):
    kind = "compatible"
    service = Service("", "AGENTLIB_BASE_URL", "AGENTLIB_API_KEY")
    stops_early = True  # Whether `gather` hangs up at `Request.until`.
    max_tokens: int | None = None  # Some servers reject a limit that exceeds their context.
    possible_quirks = {
        "no user after tool": r"\buser\b.*(after|follow).*\btool\b|roles must alternate",
        "signed calls": r"thought.?signature",
        "no stream options": r"stream_options",
    }

    def body(self, request: Request) -> Json:
        body: Json = {"model": self.id, "messages": self._turns(request.messages)}
        if self.temperature is not None:
            body["temperature"] = self.temperature
        if self.max_tokens:
            body["max_tokens"] = self.max_tokens
        if request.tools:
            body["tools"] = [{"type": "function", "function": each} for each in request.tools]
            if not request.may_call:
                body["tool_choice"] = "none"
        if request.schema:
            # llama.cpp and its like enforce any schema, so they need no strict form of it.
            form = openai_format(request.schema, try_strict=not self.address.self_hosted)
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        return body if self.thinking is None else body | self.thinking_switch()

    def thinking_switch(self) -> Json:
        """The arguments that turn thinking on or off."""
        if self.address.self_hosted:
            return {"extra_body": {"chat_template_kwargs": {"enable_thinking": self.thinking}}}
        return {"reasoning_effort": "medium" if self.thinking else "none"}

    def open_stream(self, body: Json) -> Any:
        counts = {"include_usage": True}
        if self.address.self_hosted:  # vLLM and llama.cpp can count the tokens in every chunk.
            counts["continuous_usage_stats"] = True
            body["extra_body"] = {"timings_per_token": True, **body.get("extra_body", {})}
        if "no stream options" not in self.quirks:
            body["stream_options"] = counts
        # The SDK would walk every message at every step and change nothing. It skips `extra_body`.
        body["extra_body"] = {"messages": body.pop("messages"), **body.get("extra_body", {})}
        return self._client.chat.completions.create(**body, messages=[], stream=True)

    def gather(self, events: Any, request: Request) -> Iterator[str | Json]:
        message: Json = {"content": "", "tool_calls": []}
        about: Json = {}
        text, written, chunks = "", "", 0  # `written` also holds the thinking and the calls.
        finish, turn_is_over = None, False
        least = max(LEAST_LENGTH, (self.max_tokens or 4096) // 2)  # Of a repetition.
        for event in each_event(events):
            about |= {name: event[name] for name in ABOUT if event.get(name)}
            choice = (event.get("choices") or [{}])[0]
            if choice.get("error"):
                raise Reported(choice)
            finish, delta = choice.get("finish_reason") or finish, choice.get("delta") or {}
            piece = _text(delta.get("content"))
            chunks += bool(piece or _thinking(delta) or delta.get("tool_calls"))
            # Waiting for one more piece lets a model that stops by itself report exact counts.
            if turn_is_over and piece and not finish:
                finish = "stop"
                break
            written += _add_delta(message, delta)
            if new := _so_far(message["content"])[len(text) :]:
                text += new
                yield new
            if request.until and self.stops_early and piece:
                must_finish = any(message.get(name) for name in (*SIGNED, "tool_calls"))
                turn_is_over = not must_finish and request.until(text)
            if not finish and is_repeating(written, least) and not is_copied(written, request):
                finish = "repetition"
                break
        if not finish:
            raise Unfinished
        if not about.keys() & {"usage", "timings"} and (turn_is_over or finish == "repetition"):
            about["usage"] = _estimate(request, written, chunks)
        message["reasoning_details"] = _joined(message.get("reasoning_details", ()))
        yield {"choices": [{"message": message, "finish_reason": finish}], **about}

    def read(self, response: Json, request: Request) -> Reply:
        if response.get("error"):
            raise Reported(response)
        choice = response["choices"][0]
        # Gemini adds a reason, as in "content_filter: PROHIBITED_CONTENT", and may send no message.
        finish, _, reason = (choice.get("finish_reason") or "").partition(": ")
        if choice.get("error") or finish == "error":
            raise Reported(choice)
        if finish == "function_call_filter":
            raise Reported({"code": "tool_use_failed", "message": reason})
        message = (choice.get("message") or {}) if finish else choice["message"]
        inline, text = _split(_text(message.get("content")))
        thinking, usage = (_thinking(message) or inline).strip(), _usage(response)
        if was_cut(self, request, response, usage):
            raise Reported({"code": "context_length_exceeded"})
        if message.get("refusal") or finish == "content_filter":
            return Reply(_text(message.get("refusal")) or reason, stop="refusal", usage=usage)

        sent = message.get("tool_calls") or ()
        calls = identified(map(_call, sent))
        if finish in ("length", "model_length", "repetition"):
            return Reply(text, calls, "length", usage, thinking=thinking)
        on_calls = {c.id: _extras(raw) for c, raw in zip(calls, sent, strict=True) if _extras(raw)}
        kept = {"message": _extras(message), "calls": on_calls}
        bound = {self.name: kept} if any(kept.values()) else {}
        return Reply(text, calls, usage=usage, bound=bound, thinking=thinking)

    def _turns(self, messages: Iterable[Message]) -> list[Json]:
        turns: list[Json] = []
        for message in messages:
            turn = _turn(message, self.name)
            after_tool = message.role == "user" and turns and turns[-1]["role"] == "tool"
            if after_tool and "no user after tool" in self.quirks:
                turns.append({"role": "assistant", "content": "I have read the results."})
            if message.calls and "signed calls" in self.quirks:
                turn["tool_calls"][0].setdefault("extra_content", UNSIGNED)
            turns.append(turn)
        return turns


def _usage(response: Json) -> Usage:
    usage, timings = response.get("usage") or {}, response.get("timings") or {}
    cached = count(usage, "prompt_tokens_details", "cached_tokens") or count(timings, "cache_n")
    read = count(usage, "prompt_tokens") or cached + count(timings, "prompt_n")
    written = count(usage, "completion_tokens") or count(timings, "predicted_n")
    hidden = max(count(usage, "total_tokens") - read - written, 0)  # Gemini's reasoning.
    reasoning = count(usage, "completion_tokens_details", "reasoning_tokens") or hidden
    return Usage(read, written + hidden, cached, reasoning)


def _estimate(request: Request, written: str, chunks: int) -> Json:
    """Most servers count only at the end. A token is about four characters, and a chunk has one."""
    sent = [f"{m.content}{''.join(map(str, m.calls))}" for m in request.messages]
    read = len("".join([*sent, *map(json.dumps, request.tools)]))
    output = max(chunks, len(written) // 4)
    return {"prompt_tokens": math.ceil(read / 4), "completion_tokens": output}


def _split(content: str) -> tuple[str, str]:
    """The thinking that some servers leave at the start of the text, and the text after it."""
    found = INLINE_THINKING.match(content)
    # llama.cpp takes the thinking out, but leaves the line breaks that followed it.
    return (found[2], content[found.end() :]) if found else ("", content.lstrip("\n"))


def _so_far(content: str) -> str:
    """The text of an unfinished reply, less what may yet turn out to be thinking."""
    undecided = any(tag.startswith(content.lstrip()) for tag in ("<think>", "<thought>"))
    return "" if undecided else _split(content)[1]


def _thinking(message: Json) -> str:
    found = (message.get(name) for name in ("reasoning_content", "reasoning", "thinking"))
    text = next((each for each in found if each and isinstance(each, str)), "")
    return text or _text(message.get("content"), "thinking")


def _turn(message: Message, model: str) -> Json:
    turn: Json = {"role": message.role, "content": message.content}
    if message.role == "tool":
        turn["tool_call_id"] = message.call_id
    kept = message.bound.get(model, {})
    for call in message.calls:
        raw = {"id": call.id, "type": "function", "function": function(call)}
        turn.setdefault("tool_calls", []).append(raw | kept.get("calls", {}).get(call.id, {}))
    return {**turn, **kept.get("message", {})}


def _call(raw: Json) -> Call:
    named = raw["function"]
    return Call.read(named.get("name") or "", named.get("arguments"), raw.get("id") or "")


def _text(content: str | list[Json] | None, kind: str = "text") -> str:
    """Content is text, or (from Mistral) a list of parts, of which some are thinking."""
    if isinstance(content, str):
        return content if kind == "text" else ""
    return "".join(_text(part[kind]) for part in content or () if part["type"] == kind)


def _extras(raw: Json) -> Json:
    return {name: raw[name] for name in EXTRAS if raw.get(name)}


def _add_delta(message: Json, delta: Json) -> str:
    """Add a chunk to the message so far, and return all that the model wrote in it."""
    content = delta.get("content")
    _extend(message, {"content": _text(content), "thinking": _text(content, "thinking")})
    _extend(message, {name: delta.get(name) for name in ("refusal", *EXTRAS)})
    written = _thinking(delta) + _text(content)
    for fragment in delta.get("tool_calls") or ():
        _add_fragment(message["tool_calls"], fragment)
        written += str((fragment.get("function") or {}).get("arguments") or "")
    return written


def _extend(whole: Json, delta: Json) -> None:
    """Text and lists arrive in pieces; anything else arrives whole."""
    for name, piece in delta.items():
        if piece:
            joins = isinstance(piece, str | list) and isinstance(whole.get(name), type(piece))
            whole[name] = whole[name] + piece if joins else piece


def _joined(details: Iterable[Json]) -> list[Json]:
    """OpenRouter streams one signed block of reasoning as many, and wants it back as one."""
    blocks: list[Json] = []
    for detail in details:
        field = detail.get("type", "").removeprefix("reasoning.")
        alike = blocks and all(blocks[-1].get(k) == detail.get(k) for k in ("type", "index"))
        if alike and field in ("text", "summary"):
            _extend(blocks[-1], {field: detail.get(field)})
            blocks[-1] |= {name: value for name, value in detail.items() if value and name != field}
        else:
            blocks.append(detail)
    return blocks


def _add_fragment(calls: list[Json], fragment: Json) -> None:
    """Calls arrive in fragments. Not every server numbers them, and some number them all 0."""
    index, id, part = fragment.get("index"), fragment.get("id"), fragment.get("function") or {}
    same = [c for c in calls if index in (None, c["index"]) and (not id or c["id"] in (id, None))]
    call = same[-1] if same else None
    if call is None or (part.get("name") and _is_whole(call) and not (id and call["id"])):
        call = {"index": index, "id": None, "function": {}}
        calls.append(call)
    call["id"] = id or call["id"]
    call["function"]["name"] = part.get("name") or call["function"].get("name")
    _extend(call["function"], {"arguments": part.get("arguments")})
    _extend(call, _extras(fragment))


def _is_whole(call: Json) -> bool:
    return bool(call["function"].get("name")) and isinstance(_call(call).args, dict)
