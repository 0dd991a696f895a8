"""Turn whatever went wrong with a live model into a sentence with its cause and its cure."""

import re
from typing import Any, Protocol

from agentlib.models.providers.address import Address
from agentlib.plumbing.secrets import redact

NO_QUOTA = r"insufficient_quota|credit balance|billing_|insufficient (balance|credits)|usage limits"
TOO_LONG = r"context.(length|window|size)|prompt is too long|request_too_large|no user query found"
WRONG_KEY = r"authentication_error|invalid_api_key|api.key.(not.valid|invalid)"
OPTIONS = {"temperature": "temperature", "thinking": r"thinking|reasoning.effort|chat_template_kw"}
UNSUPPORTED = r"not support|unsupported|not permitted|only works"
DAILY = r"per.?day"
NO_MODEL = r"model_not_found|model\b.{0,120}(not found|not exist)|model: |(invalid|valid) model"
BAD_PROXY = (
    "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY could not be used. Check that it is "
    "running, and that its address begins with http://, https:// or socks5://. A SOCKS proxy also "
    "needs the package socksio."
)


class Remote(Protocol):
    """What an explanation needs to know about a model."""

    name: str
    id: str
    address: Address
    timeout: float

    @property
    def kind(self) -> str: ...


class Reported(Exception):
    """The server described a failure inside a response that began well."""

    def __init__(self, body: Any) -> None:
        self.body = body


class Unfinished(Exception):
    """A stream ended before its last event."""


def explain(error: Exception, model: Remote, streaming: bool) -> str:
    body = getattr(error, "body", None)
    status = getattr(error, "status_code", 200)
    if body is None and status == 200:
        return _no_reply(error, model, streaming)
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict) and body.get("error"):
        body = body["error"]
    details: dict[str, Any] = body if isinstance(body, dict) else {"message": body}
    if status == 200 and isinstance(details.get("code"), int):
        status = details["code"]
    message = str(details.get("message") or details.get("detail") or "")
    if isinstance(details.get("metadata"), dict) and details["metadata"].get("raw"):
        message += f": {details['metadata']['raw']}"  # OpenRouter passes on its provider's words.
    message = message[:5000]
    words = " ".join(str(details.get(k)) for k in ("code", "type", "param", "details"))[:5000]
    words = f"{words} {message}".lower()
    sentence = _declined(status, words, model)
    # Servers quote a wrong key whole, in part, or with stars in the middle.
    words_shown = redact(message, piece=8).split()
    message = " ".join("[secret]" if "***" in word else word for word in words_shown)[:400]
    return f'{sentence} The server said: "{message}"' if message and message[0] != "<" else sentence


def is_proxy_error(error: Exception) -> bool:
    return "Proxy" in _kinds(error) or bool(re.search("SOCKS|proxy URL", str(error)))


def _kinds(error: Exception) -> str:
    """By name, because each SDK and their HTTP library have classes of their own."""
    return " ".join(k.__name__ for e in (error, error.__cause__) for k in type(e).__mro__)


def _timed_out(error: Exception) -> bool:
    return "Timeout" in _kinds(error) and "ConnectTimeout" not in _kinds(error)


def _no_reply(error: Exception, model: Remote, streaming: bool) -> str:
    server = model.address.server
    if _timed_out(error):
        return (
            f"{model.name} timed out: {server} sent nothing for {model.timeout:g} seconds. "
            "Try again, choose a quicker model, or allow more seconds with AGENTLIB_TIMEOUT."
        )
    if is_proxy_error(error):
        return BAD_PROXY
    lost = re.search("Connection|TransportError|Timeout", _kinds(error))
    if streaming and (lost or isinstance(error, Unfinished)):
        return (
            f"The stream from {model.name} broke off before the reply was complete, so none of "
            "it was used. Check your connection and try again."
        )
    if lost and model.kind == "ollama":
        return (
            f"Cannot reach Ollama at {server}: it seems not to be running. Open the Ollama app or "
            "run `ollama serve`. It is free from https://ollama.com."
        )
    if lost:
        check = "that the server is running" if model.address.local else "your connection"
        return f"Cannot reach {server}. Check {check}, and that the address is right."
    return (
        f"The response from {server} could not be read as a reply ({type(error).__name__}). Check "
        f"that the address is that of an API for {model.kind} models, and that your network does "
        "not want you to sign in first."
    )


def _declined(status: int, words: str, model: Remote) -> str:
    server, name, key = model.address.server, model.name, model.address.key_from
    if 300 <= status < 400:
        return (
            f"{server} redirected the request. It was not followed, so that your key and messages "
            "go nowhere else. If the server has moved, give its new address."
        )
    if status == 401 or re.search(WRONG_KEY, words):
        if key:
            return f"{server} rejected the key in {key}. Copy it again, or make a new one."
        return (
            f"{server} wants a key, and none was given for this address. Pass api_key with "
            "base_url to get_model, or set AGENTLIB_API_KEY and AGENTLIB_BASE_URL for a "
            "compatible model."
        )
    if model.kind == "anthropic" and re.search(r"workspace.id", words):
        return (
            f"{server} needs the id of your key's workspace. Add the line "
            "ANTHROPIC_WORKSPACE_ID=wrkspc_... to .env, or make a key for one workspace."
        )
    if status == 402 or re.search(NO_QUOTA, words):
        return (
            f"Your account at {server} has no credit or quota left. Add some on its billing page, "
            "or go on for free with AGENTLIB_MODEL=replay or a local model."
        )
    if status == 429 and re.search(DAILY, words):
        return (
            f"{name} has used up its quota for the day. Try again tomorrow, or go on with another "
            "model, such as AGENTLIB_MODEL=local, which is free."
        )
    if status == 429 or "rate_limit" in words:
        return f"{name} has hit a rate limit. Wait a minute and try again."
    if status in (400, 404) and re.search(NO_MODEL, words):
        if model.kind == "ollama":
            return f"Ollama has no model named {model.id}. Run `ollama pull {model.id}` to get it."
        return (
            f"{server} has no model named {model.id} that you can use. Check the spelling against "
            "the provider's list of models."
        )
    if status in (404, 405):
        return (
            f"{server} has no such model or API (HTTP {status}). Check the name {model.id} and the "
            "address, which ends in /v1 on most servers but not for anthropic."
        )
    if status == 403:
        return f"{server} does not allow you to use {model.id}. Check your key's permissions."
    if status == 413 or re.search(TOO_LONG, words):
        longer = "a model with a longer context"
        if model.kind == "ollama":
            longer = "a longer context (in Ollama's settings, or OLLAMA_CONTEXT_LENGTH)"
        return (
            f"The conversation is too long for {name}. Use a smaller memory window, shorter tool "
            f"results, or {longer}."
        )
    for option, named in OPTIONS.items():
        if status in (400, 422) and re.search(named, words) and re.search(UNSUPPORTED, words):
            return f"{name} does not accept that setting of {option}=. Change it, or leave it out."
    if "does not support tools" in words:
        return f'{name} cannot make native tool calls. Use style="react", or another model.'
    if "tool_use_failed" in words:
        return (
            f"{name} wrote a tool call that its server rejected. Try again, or use "
            'style="react", where the model is told its mistake and can correct it.'
        )
    if 400 <= status < 500:
        return (
            f"{server} rejected the request (HTTP {status}). Change what it names, or try another "
            "model."
        )
    return f"{server} failed while answering. That is usually brief: wait a little and try again."
