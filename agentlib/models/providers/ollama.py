"""Ollama, which speaks Chat Completions but quietly drops what it has no place for."""

import json
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from agentlib.messages import Request
from agentlib.models.providers.address import Service
from agentlib.models.providers.chat import Compatible
from agentlib.models.providers.live import Json
from agentlib.models.providers.schemas import inlined

KEPT = {"type", "description", "enum", "items", "properties", "required", "anyOf"}


class Ollama(Compatible):
    kind = "ollama"
    service = Service("http://127.0.0.1:11434", "OLLAMA_HOST")
    max_tokens = 4096
    timeout = 300  # The first request waits for the model to load.
    longer_context = "a longer context (in Ollama's settings, or OLLAMA_CONTEXT_LENGTH)"

    def __init__(self, model_id: str, **options: Any) -> None:
        super().__init__(model_id, **options)
        if not urlsplit(self.address.url).path:
            self.address = replace(self.address, url=f"{self.address.url}/v1")
        # Thinking is slow and fills a small context, and at temperature 0 it can loop for ever.
        self.thinking = bool(self.thinking)
        if self.temperature is None:
            self.temperature = 0.6 if self.thinking else 0

    def body(self, request: Request) -> Json:
        tools = request.tools if request.may_call else ()  # Ollama ignores tool_choice.
        tools = tuple(t | {"parameters": _described(inlined(t["parameters"]))} for t in tools)
        return super().body(replace(request, tools=tools))

    def thinking_switch(self) -> Json:
        return {"reasoning_effort": "medium" if self.thinking else "none"}


def _described(schema: Any, top: bool = True) -> Json:
    """Ollama drops a schema's formats, defaults and limits, so they go in its description."""
    if not isinstance(schema, dict):
        return {}
    kept = {word: value for word, value in schema.items() if word in KEPT}
    if "properties" in kept:
        kept["properties"] = {k: _described(v, False) for k, v in kept["properties"].items()}
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        kept["anyOf"] = [_described(each, False) for each in choices]
    if isinstance(kept.get("items"), dict):
        kept["items"] = _described(kept["items"], False)
    if "const" in schema:
        kept["enum"] = [schema["const"]]
    lost = [word for word in schema if word not in {*KEPT, "oneOf", "const", "title"}]
    if lost and not top:
        rules = [f"{word}: {json.dumps(schema[word], ensure_ascii=False)}" for word in lost]
        kept["description"] = f"{schema.get('description', '')} ({', '.join(rules)})".strip()
    return kept
