"""The kinds of live model, and the model that each uses when you name none."""

import inspect
from typing import Any

from agentlib.errors import UsageError, check_options
from agentlib.messages import Request
from agentlib.models.providers.anthropic import Anthropic
from agentlib.models.providers.chat import Compatible
from agentlib.models.providers.gemini import Gemini
from agentlib.models.providers.live import Json, Live
from agentlib.models.providers.names import Aliases
from agentlib.models.providers.ollama import Ollama
from agentlib.models.providers.openai import OpenAI

KINDS: dict[str, type[Live]] = {k.kind: k for k in (OpenAI, Anthropic, Gemini, Ollama, Compatible)}
DEFAULT_IDS = {
    "openai": "gpt-6.2-sol",
    "anthropic": "claude-sonnet-5-6",
    "gemini": "gemini-flash-lite-latest",  # Its free daily quota is the largest.
    "ollama": "qwen3",
}
OPTIONS = list(inspect.signature(Live).parameters)[1:]


def connect(kind: str, model_id: str = "", **options: Any) -> Live:
    """A live model. Nothing is sent, and no SDK is imported, until the first request."""
    if kind not in KINDS:
        raise UsageError(f"The kinds of live model are {', '.join(KINDS)}, and not {kind!r:.20}.")
    check_options("A live model", options, OPTIONS)
    model_id = model_id.strip() or DEFAULT_IDS.get(kind, "")
    if not model_id:
        raise UsageError(f'Name the model as its server does, for example "{kind}:llama-3.3-70b".')
    return KINDS[kind](model_id, **options)


def request_body(kind: str, request: Request, model_id: str = "") -> Json:
    """The arguments that this kind's SDK would be given. It needs no key and sends nothing."""
    model_id = model_id or DEFAULT_IDS.get(kind, "model")
    model = connect(kind, model_id, base_url="https://nowhere.invalid")
    model.max_tokens = type(model).max_tokens  # The same on every computer, whatever its settings.
    return model.body(Aliases(request.tools, model.argument_aliases).apply(request))
