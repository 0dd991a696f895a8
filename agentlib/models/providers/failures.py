"""Turn whatever went wrong with a live model into a sentence with its cause and its cure."""

import re
from typing import Any

from agentlib.plumbing.secrets import redact

NO_QUOTA = r"insufficient_quota|credit balance|billing_|insufficient (balance|credits)|usage limits"
TOO_LONG = r"context.(length|window|size)|prompt is too long|request_too_large|no user query found"
WRONG_KEY = r"^401|authentication_error|invalid_api_key|api.key.(not.valid|invalid)"
NO_MODEL = r"model_not_found|model\b.{0,120}(not found|not exist)|model: |(invalid|valid) model"
UNSUPPORTED = r"^(400|422)(?=.*(not support|unsupported|not permitted|only works))"
DAILY = r"per.?day"
PROXY = r"Proxy|SOCKS|proxy URL"
LOST = r"Connection|TransportError|Timeout"
BAD_PROXY = (
    "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY could not be used. Check that it is "
    "running, and that its address begins with http://, https:// or socks5://. A SOCKS proxy also "
    "needs the package socksio."
)

# A server's error is matched as one line: its status, the kind of model, and then its words.
REJECTED = {
    r"^3\d\d": "{server} redirected the request. It was not followed, so that your key and "
    "messages go nowhere else. If the server has moved, give its new address.",
    rf"^(?=\d+ \w+ keyless).*({WRONG_KEY})": "{server} wants a key, and none was given for this "
    "address. Pass api_key with base_url to get_model, or set AGENTLIB_API_KEY and "
    "AGENTLIB_BASE_URL for a compatible model.",
    WRONG_KEY: "{server} rejected the key in {key_from}. Copy it again, or make a new one.",
    r"^\d+ anthropic.*workspace.id": "{server} needs the id of your key's workspace. Add the line "
    "ANTHROPIC_WORKSPACE_ID=wrkspc_... to .env, or make a key for one workspace.",
    rf"^402|{NO_QUOTA}": "Your account at {server} has no credit or quota left. Add some on its "
    "billing page, or go on for free with AGENTLIB_MODEL=replay or a local model.",
    rf"^429.*{DAILY}": "{name} has used up its quota for the day. Try again tomorrow, or go on "
    "with another model, such as AGENTLIB_MODEL=local, which is free.",
    r"^429|rate_limit": "{name} has hit a rate limit. Wait a minute and try again.",
    rf"^40[04] ollama.*({NO_MODEL})": "Ollama has no model named {id}. Run `ollama pull {id}` "
    "to get it.",
    rf"^40[04].*({NO_MODEL})": "{server} has no model named {id} that you can use. Check the "
    "spelling against the provider's list of models.",
    r"^40[45]": "{server} has no such model or API (HTTP {status}). Check the name {id} and the "
    "address, which ends in /v1 on most servers but not for anthropic.",
    r"^403": "{server} does not allow you to use {id}. Check your key's permissions.",
    rf"^413|{TOO_LONG}": "The conversation is too long for {name}. Use a smaller memory window, "
    "shorter tool results, or {longer_context}.",
    rf"{UNSUPPORTED}.*temperature": "{name} does not accept that setting of temperature=. Change "
    "it, or leave it out.",
    rf"{UNSUPPORTED}.*(thinking|reasoning.effort|chat_template_kw)": "{name} does not accept that "
    "setting of thinking=. Change it, or leave it out.",
    r"does not support tools": '{name} cannot make native tool calls. Use style="react", or '
    "another model.",
    r"tool_use_failed": "{name} wrote a tool call that its server rejected. Try again, or use "
    'style="react", where the model is told its mistake and can correct it.',
    r"^4\d\d": "{server} rejected the request (HTTP {status}). Change what it names, or try "
    "another model.",
    "": "{server} failed while answering. That is usually brief: wait a little and try again.",
}
# Any other error is matched as where it happened, the kind of model, and its `class_names`.
NO_REPLY = {
    r"ReadTimeout|WriteTimeout": "{name} timed out: {server} sent nothing for {timeout:g} seconds. "
    "Try again, choose a quicker model, or allow more seconds with AGENTLIB_TIMEOUT.",
    PROXY: BAD_PROXY,
    rf"^streaming.*({LOST}|Unfinished)": "The stream from {name} broke off before the reply was "
    "complete, so none of it was used. Check your connection and try again.",
    rf"^\w+ ollama.*({LOST})": "Cannot reach Ollama at {server}: it seems not to be running. Open "
    "the Ollama app or run `ollama serve`. It is free from https://ollama.com.",
    LOST: "Cannot reach {server}. Check {reachable}, and that the address is right.",
    "": "The response from {server} could not be read as a reply ({error}). Check that the address "
    "is that of an API for {kind} models, and that your network does not want you to sign in "
    "first.",
}


class Reported(Exception):
    """The server described a failure inside a response that began well."""

    def __init__(self, body: Any) -> None:
        self.body = body


class Unfinished(Exception):
    """A stream ended before its last event."""


def first_match(sentences: dict[str, str], text: str, **fields: Any) -> str:
    """The sentence of the first pattern that is in the text, with its fields filled in."""
    pattern = next(pattern for pattern in sentences if re.search(pattern, text, re.DOTALL))
    return sentences[pattern].format(**fields)


def class_names(error: Exception) -> str:
    """Errors are known by name, because each SDK and HTTP library has classes of its own."""
    names = [kind.__name__ for each in (error, error.__cause__) for kind in type(each).__mro__]
    return " ".join(names + re.findall(PROXY, str(error)))  # Some are plain ValueErrors.


def explain(error: Exception, model: Any, streaming: bool) -> str:
    """What to tell the user when a request to this live model has raised this error."""
    address = model.address
    fields = {
        **{name: getattr(model, name) for name in ("name", "id", "kind", "timeout")},
        "server": address.server,
        "key_from": address.key_from,
        "longer_context": model.longer_context,
        "reachable": "that the server is running" if address.local else "your connection",
    }
    body, status = getattr(error, "body", None), getattr(error, "status_code", 200)
    if body is None and status == 200:
        line = f"{'streaming' if streaming else 'asking'} {model.kind} {class_names(error)}"
        return first_match(NO_REPLY, line, error=type(error).__name__, **fields)

    details = _details(body)
    if status == 200 and isinstance(details.get("code"), int):
        status = details["code"]
    message = str(details.get("message") or details.get("detail") or "")
    if isinstance(details.get("metadata"), dict) and details["metadata"].get("raw"):
        message += f": {details['metadata']['raw']}"  # OpenRouter passes on its provider's words.
    codes = " ".join(str(details.get(name)) for name in ("code", "type", "param", "details"))
    line = (
        f"{status} {model.kind}{'' if address.key else ' keyless'}: {codes:.5000} {message:.5000}"
    )
    sentence = first_match(REJECTED, line.lower(), status=status, **fields)
    if not message.strip() or message.lstrip().startswith("<"):  # A web page is of no help.
        return sentence
    return f'{sentence} The server said: "{_without_key(message[:5000], address.key):.400}"'


def _details(body: Any) -> dict[str, Any]:
    """Servers wrap an error in a list, under "error", or not at all."""
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict) and body.get("error"):
        body = body["error"]
    return body if isinstance(body, dict) else {"message": body}


def _without_key(message: str, key: str) -> str:
    """Servers quote a wrong key whole, in part, or with stars in the middle."""
    message = redact(message, piece=8)
    if key:  # `redact` leaves one that looks like an ordinary word.
        message = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "[secret]", message)
    return " ".join("[secret]" if "***" in word else word for word in message.split())
