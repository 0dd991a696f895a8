"""What every live model does alike: send a body through an SDK, and explain any failure.

A subclass speaks one API. It turns a request into that API's JSON and its JSON into a reply.
"""

import copy
import json
import math
import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import Any, ClassVar

from agentlib.errors import ModelError, UsageError
from agentlib.messages import Call, Reply, Request, Source, with_ids
from agentlib.models.base import Model
from agentlib.models.providers.address import Service
from agentlib.models.providers.failures import explain
from agentlib.models.providers.names import Aliases
from agentlib.models.providers.retries import watch_attempts
from agentlib.plumbing.cancelling import check_cancelled
from agentlib.plumbing.settings import setting

Json = dict[str, Any]


class Live(Model):
    kind: ClassVar[str]
    service: ClassVar[Service]
    sdk: ClassVar[str] = "OpenAI"  # The client class; its package has the name in lower case.
    argument_aliases: ClassVar[dict[str, str]] = {}
    # Rules that only some servers and models have, each with the words of its rejection.
    possible_quirks: ClassVar[dict[str, str]] = {}
    quirks: frozenset[str] = frozenset()  # Those that `body` keeps to.
    max_tokens: int | None = 16_000  # Generous, because a model's hidden reasoning counts too.
    timeout: float = 120
    longer_context = "a model with a longer context"  # The cure for a long conversation.

    def __init__(
        self,
        model_id: str,
        base_url: str | None = None,
        api_key: str | None = None,
        http_client: Any = None,
        timeout: float | None = None,
        max_tokens: int | None = None,
        max_retries: int = 2,
        thinking: bool | None = None,
        temperature: float | None = None,
        extra_body: Json | None = None,
    ) -> None:
        _check(max_retries, thinking, temperature, extra_body)
        self.id, self.name = model_id, f"{self.kind}:{model_id}"
        self.address = self.service.find(base_url, api_key)
        self.timeout = positive("timeout", timeout) or self.timeout
        self.max_tokens = math.ceil(positive("max_tokens", max_tokens)) or self.max_tokens
        self.thinking, self.temperature, self.extra_body = thinking, temperature, extra_body or {}
        self._http_client, self._max_retries = http_client, max_retries

    @property
    def settings(self) -> Json:
        """What shapes a reply, besides the request. Recordings keep it."""
        chosen = {name: getattr(self, name) for name in ("thinking", "temperature", "max_tokens")}
        chosen["extra_body"] = self.extra_body or None
        return {name: value for name, value in chosen.items() if value is not None}

    def body(self, request: Request) -> Json:
        """The request in this API's form: the arguments of the SDK's `create`."""
        raise NotImplementedError

    def open_stream(self, body: Json) -> Any:
        """Send the body. The result is the SDK's stream, as a context manager."""
        raise NotImplementedError

    def gather(self, events: Any, request: Request) -> Iterator[str | Json]:
        """Yield a stream's text in pieces, and last the response that its events add up to."""
        raise NotImplementedError

    def read(self, response: Json, request: Request) -> Reply:
        """The reply that a whole response holds."""
        raise NotImplementedError

    def complete(self, request: Request) -> Reply:
        """Always by a stream: a long reply then cannot time out, and hanging up stops it."""
        *_, reply = self.stream(request)
        assert isinstance(reply, Reply)
        return reply

    def stream(self, request: Request) -> Iterator[str | Reply]:
        aliases = Aliases(request.tools, self.argument_aliases)
        request, streaming, shown = aliases.apply(request), False, 0
        try:
            with ExitStack() as connection:
                events = self._send(request, connection)
                kind = events.response.headers.get("content-type", "")
                streaming = not kind.startswith(("text/html", "application/json"))
                if streaming:
                    for piece in self.gather(events, request):
                        if isinstance(piece, str):
                            shown += len(piece)
                            yield piece
                        else:
                            response = piece
                else:  # The server does not stream, or the wifi wants you to sign in.
                    response = json.loads(events.response.read())
            reply = self._finish(self.read(response, request), request, aliases)
        except (ModelError, UsageError, ModuleNotFoundError):
            raise
        except Exception as error:
            failure = ModelError(explain(error, self, streaming))
        else:
            if reply.text[shown:] and reply.stop != "refusal":
                yield reply.text[shown:]
            yield reply
            return
        raise failure  # Outside `except`, so the SDK's error, which holds the key, is not chained.

    def _send(self, request: Request, connection: ExitStack) -> Any:
        """Open the stream. If a rejection names a quirk, reword the request and send it again."""
        while True:
            body, known = self.body(request), self.quirks
            if self.extra_body:
                body["extra_body"] = merged(body.get("extra_body", {}), self.extra_body)
            try:
                return connection.enter_context(self.open_stream(body))
            except Exception as error:
                if getattr(error, "status_code", 0) in (400, 422, 500):
                    words = str(getattr(error, "body", ""))[:2000].lower()
                    possible = self.possible_quirks.items()
                    self.quirks |= {quirk for quirk, sign in possible if re.search(sign, words)}
                if self.quirks == known:
                    raise

    def _finish(self, reply: Reply, request: Request, aliases: Aliases) -> Reply:
        calls = identified(map(aliases.undo, reply.calls))
        reply = replace(reply, calls=calls, source=Source("live", self.name))
        if reply.stop != "length":
            return replace(reply, stop="tool_calls") if calls else reply
        if request.until and request.until(reply.text):  # Only what came after its turn was cut.
            return replace(reply, calls=(), bound={}, stop="end")
        # A call that was cut short must never run, but what the model wrote is kept as text.
        lines = [reply.text, *(f"[not run] {call}" for call in calls)]
        return replace(reply, text="\n".join(filter(None, lines)), calls=(), bound={})

    @cached_property
    def _client(self) -> Any:
        sdk = import_module(self.sdk.lower())
        key, prefix = self.address.key or "none", self.sdk.upper()
        headers = {}
        if self.address.key_from != f"{prefix}_API_KEY":
            # The SDK adds account headers from the environment. They belong with that key alone.
            custom = os.environ.get(f"{prefix}_CUSTOM_HEADERS", "").split("\n")
            names = [line.partition(":")[0].strip() for line in custom if ":" in line]
            headers = dict.fromkeys([*names, "OpenAI-Organization", "OpenAI-Project"], sdk.omit)
            headers = {name: v for name, v in headers.items() if name.lower() != "authorization"}
            headers["Authorization"] = f"Bearer {key}"
        return getattr(sdk, self.sdk)(
            api_key=key,
            base_url=self.address.url,
            default_headers=headers,
            http_client=self.http,
            max_retries=self._max_retries,
            timeout=self.http.timeout,
        )

    @cached_property
    def http(self) -> Any:
        sdk = import_module(self.sdk.lower())
        # A school's or an office's proxy cannot reach a server on this computer.
        direct = self.address.local
        http = copy.copy(self._http_client) or sdk.DefaultHttpxClient(trust_env=not direct)
        http.follow_redirects = False
        http.timeout = sdk.Timeout(self.timeout, connect=min(self.timeout, 10))
        watch_attempts(http, getattr(sdk, f"{self.sdk}Error"), self.name, self._max_retries)
        return http


def each_event(events: Iterable[Any]) -> Iterator[Json]:
    """A stream's events as JSON, until the work is cancelled."""
    for event in events:
        check_cancelled()
        yield as_json(event)


def as_json(response: Any) -> Json:
    """An SDK's object as the server sent it, with the fields that are the server's own."""
    return dict(response.to_dict(warnings=False))


def merged(ours: Json, theirs: Json) -> Json:
    """Both, at every depth. Where they disagree, the second wins."""
    both = (k for k in ours.keys() & theirs.keys() if type(ours[k]) is type(theirs[k]) is dict)
    return ours | theirs | {k: merged(ours[k], theirs[k]) for k in both}


def count(usage: Json, *path: str) -> int:
    """A number of tokens. Any part of the way to it may be missing or null."""
    for name in path[:-1]:
        usage = usage.get(name) or {}
    return usage.get(path[-1]) or 0


def identified(calls: Iterable[Call]) -> tuple[Call, ...]:
    """The calls, with new ids where the server gave none that will do."""
    return with_ids(calls, uuid.uuid4().hex[:8])


def arguments(call: Call) -> Json:
    """Servers reject a history that holds unreadable arguments, even their own model's."""
    return call.args if isinstance(call.args, dict) else {}


def function(call: Call) -> Json:
    """A call as both of OpenAI's APIs write it."""
    return {"name": call.name, "arguments": json.dumps(arguments(call), ensure_ascii=False)}


def _check(max_retries: Any, thinking: Any, temperature: Any, extra_body: Any) -> None:
    if type(max_retries) is not int or max_retries < 0:
        raise UsageError(f"max_retries must be 0 or more, and it is {max_retries!r:.20}.")
    if not isinstance(thinking, bool | None):
        raise UsageError(f"thinking must be True or False, and it is {thinking!r:.20}.")
    number = isinstance(temperature, int | float) and not isinstance(temperature, bool)
    if temperature is not None and not (number and 0 <= temperature <= 2):
        raise UsageError(f"temperature must be from 0 to 2, and it is {temperature!r:.20}.")
    try:
        json.dumps({**({} if extra_body is None else extra_body)}, allow_nan=False)
    except (TypeError, ValueError):
        raise UsageError('extra_body must be a dict of JSON values, like {"seed": 1}.') from None


def positive(option: str, given: float | None = None) -> float:
    """An option, or else the setting of the same name, or else 0."""
    name, value = option, str(given)
    if given is None:
        name = f"AGENTLIB_{option.upper()}"
        value = setting(name)
    with suppress(ValueError):
        if not value or 0 < float(value) < math.inf:
            return float(value or 0)
    raise UsageError(f"{name} must be a number above zero, and it is {value!r:.20}.")
