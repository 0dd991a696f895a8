"""Notice when a server made a conversation fit its context by dropping part of it."""

import json

from agentlib.messages import Request, Usage
from agentlib.models.providers.live import Json, Live, arguments

SMALLEST_CONTEXT = 2048  # Tokens. Ollama's default has never been less.


def was_cut(model: Live, request: Request, response: Json, usage: Usage) -> bool:
    ollama = model.kind == "ollama" or response.get("system_fingerprint") == "fp_ollama"
    if (ollama or model.address.self_hosted) and usage.input >= 500:
        words = sum(len(message.content.split()) for message in request.messages)
        if usage.input < 0.8 * words:  # Every word is at least one token.
            return True
    return ollama and _ollama_overflowed(model, request, usage)


def _ollama_overflowed(model: Live, request: Request, usage: Usage) -> bool:
    """Only Ollama's own API tells its context's size, and can be told to refuse and not to cut."""
    http, address, body, messages = model.http, model.address, model.body(request), []
    for message in request.messages:
        calls = [{"function": {"name": c.name, "arguments": arguments(c)}} for c in message.calls]
        messages.append({"role": message.role, "content": message.content, "tool_calls": calls})
    prompt = {"model": body["model"], "messages": messages, "tools": body.get("tools", [])}
    most = len(json.dumps(prompt)) + usage.output  # A token is at least one byte.
    if most < SMALLEST_CONTEXT:
        return False

    api = f"{address.url.removesuffix('/v1')}/api"
    headers = {"Authorization": f"Bearer {address.key}"} if address.key else {}
    loaded = http.get(f"{api}/ps", headers=headers)
    names = {body["model"].lower(), f"{body['model'].lower()}:latest"}
    models = loaded.json().get("models") if loaded.is_success else None
    if models is None:  # A gateway may offer nothing but Chat Completions.
        return False
    size = next((m.get("context_length") for m in models if m["name"].lower() in names), None)
    if size and most < size:
        return False

    # The server has just read this prompt, so it answers from its cache.
    strict = {"truncate": False, "stream": False, "options": {"num_predict": 1}}
    think = body.get("reasoning_effort", "none") != "none"
    counted = http.post(f"{api}/chat", headers=headers, json={**prompt, **strict, "think": think})
    if not counted.is_success and "context" in counted.text:
        return True
    read = counted.json().get("prompt_eval_count") if counted.is_success else None
    # It also drops the start of the prompt when the reply runs out of room.
    return bool(size and (read or usage.input) + usage.output > size)
