"""`get_model("local")`: Chat Completions, sent to a server that starts when it is needed."""

import hashlib
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agentlib.errors import ModelError, check_options
from agentlib.messages import Reply, Request
from agentlib.models.local import weights
from agentlib.models.local.adapter import Adapter, default_adapter
from agentlib.models.local.install import ask_and_download
from agentlib.models.local.server import Server
from agentlib.models.local.slots import busy, select
from agentlib.models.providers.address import Address
from agentlib.models.providers.chat import Compatible
from agentlib.models.providers.failures import Reported
from agentlib.models.providers.live import Json

OPTIONS = ("adapter", "thinking", "temperature", "extra_body", "max_tokens", "timeout")
GONE = (
    "The local model's process ended before the reply did. It was stopped, or ran out of memory. "
    "Ask again, and it starts afresh. Its log is {}."
)


class Local(Compatible):
    kind = "local"
    timeout = 900  # Reading a long prompt on two cores takes minutes.
    longer_context = "a higher AGENTLIB_LOCAL_CONTEXT in .env. Requests that run at once share it"

    def __init__(self, file: str = "", **options: Any) -> None:
        check_options("The local model", options, OPTIONS)
        self.built_in = file in ("", weights.NAME)
        if self.built_in and not weights.path().is_file():
            ask_and_download()
        self.file = weights.path() if self.built_in else Path(file).expanduser().absolute()
        weights.check_format(self.file)
        adapter = options.pop("adapter", default_adapter())
        self.adapter = None if adapter is None else Adapter.open(adapter)
        given = {name: value for name, value in options.items() if value is not None}
        options = {"thinking": False, "temperature": 0, **given}
        self.max_tokens = 4096 if options["thinking"] else 1024
        # The real address is known once the server is up.
        super().__init__(self.file.stem, base_url="http://127.0.0.1", max_retries=0, **options)
        if self.adapter:
            self.name += f"+{self.adapter}"

    @property
    def settings(self) -> Json:
        template = Server(self.file).template
        mark = hashlib.sha256(template.encode()).hexdigest()[:8] if template else "its own"
        return {**super().settings, "template": mark}

    def body(self, request: Request) -> Json:
        body = super().body(request)
        if request.tools and not request.may_call:
            # SmolLM3 may write its call as text, invent the result, and repeat that to the limit.
            body["stop"] = ["<tool_response>"]
        return body

    def endpoint(self) -> tuple[str, str, Json]:
        """For any OpenAI client: `base_url`, `api_key`, and the `extra_body` for this adapter."""
        server = Server(self.file)
        # A copy that was damaged on a USB stick may load, and write nonsense.
        if self.built_in and server.find() is None:
            weights.check_hash()
        running = server.start(self.adapter)
        selection = select(self.adapter.digest if self.adapter else "base", server.adapters())
        return f"{running.url}/v1", running.secret, selection

    def open_stream(self, body: Json) -> Any:
        # With reports of progress, Stop is noticed even while a long prompt is being read.
        body["extra_body"] = {"return_progress": True, **self._selection, **body["extra_body"]}
        return super().open_stream(body)

    def stream(self, request: Request) -> Iterator[str | Reply]:
        url, secret, self._selection = self.endpoint()
        if (url, secret) != (self.address.url, self.address.key):
            self.address = Address(url, secret, "the local server's secret")
            vars(self).pop("_client", None)
        try:
            yield from super().stream(request)
        except ModelError:
            if (server := Server(self.file)).find() is None:
                raise ModelError(GONE.format(server.log)) from None
            raise

    def read(self, response: Json, request: Request) -> Reply:
        Server(self.file).find()  # The idle time counts from the end of the reply.
        reply = super().read(response, request)
        limit = self.extra_body.get("max_tokens") or self.max_tokens or 0
        turn_is_over = request.until and request.until(reply.text)
        if "usage" not in response:  # We hung up before the last chunk.
            self._let_the_server_notice()
        elif reply.stop == "length" and reply.usage.output < limit and not turn_is_over:
            raise Reported({"code": "context_length_exceeded"})
        return reply

    def _let_the_server_notice(self) -> None:
        """Until it does, the prompt's cache is in use, and the next step would be read afresh."""
        url, deadline = self.address.url.removesuffix("/v1"), time.monotonic() + 2
        while busy(url, self.address.key) and time.monotonic() < deadline:
            time.sleep(0.05)
