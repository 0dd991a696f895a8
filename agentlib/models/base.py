"""The one interface that every model has."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from agentlib.errors import UsageError
from agentlib.messages import Message, Reply, Request, Source
from agentlib.plumbing.text import safe
from agentlib.tools import by_name
from agentlib.tools.schemas import json_schema

Turn = Message | Reply | Mapping[str, Any]


class Model:
    """Turns a request into a reply. A new kind of model needs only `complete`."""

    name = ""  # As given to `get_model`, such as "ollama:qwen3". By default, the class's name.
    live = True  # Whether a real model replies, which takes time and perhaps money.
    human = False  # An agent pauses for a person's reply rather than wait for it.
    recording = False  # Whether it is saving replies, so that every variation should be asked.
    default_style = "react"  # What an agent uses when you choose no style.

    def __init_subclass__(cls) -> None:
        cls.name = cls.name or cls.__name__

    def complete(self, request: Request) -> Reply:
        raise NotImplementedError

    def stream(self, request: Request) -> Iterator[str | Reply]:
        """Yield the reply's text in pieces as it arrives, and last the whole reply."""
        reply = self.complete(request)
        yield from re.findall(r"\S+\s*|\s+", reply.text)
        yield reply

    def with_source(self, reply: Reply) -> Reply:
        """A reply from `complete`, marked as this model's unless it already says whose it is."""
        if not isinstance(reply, Reply):
            raise UsageError(f'{self.name} must return a Reply, such as Reply("some text").')
        if self.live and reply.source == Source():
            return replace(reply, source=Source("live", self.name))
        return reply

    def __call__(
        self,
        messages: str | Iterable[Turn],
        tools: Iterable[Any] | None = None,
        *,
        schema: type[BaseModel] | dict[str, Any] | None = None,
        may_call: bool = True,
    ) -> Reply:
        """Send one question, or a list of turns such as `{"role": "user", "content": "Hi"}`.

        With `schema`, the reply's text is JSON that follows it. With `may_call=False` the model is
        shown the tools, but must reply in words.
        """
        turns = [Message("user", messages)] if isinstance(messages, str) else messages
        request = Request(
            tuple(_message(turn).made_safe() for turn in turns),
            tuple(each.schema for each in by_name(tools).values()),
            may_call,
            safe(json_schema(schema) if isinstance(schema, type) else schema),
        )
        return self.with_source(self.complete(request))

    def __repr__(self) -> str:
        return f"<model {self.name}>"


def _message(turn: Turn) -> Message:
    if isinstance(turn, Reply):
        return turn.message
    if isinstance(turn, Message):
        return turn
    if (
        isinstance(turn, Mapping)
        and turn.get("role") in ("system", "user", "assistant", "tool")
        and isinstance(turn.get("content"), str)
        and set(turn) <= {"role", "content", "call_id"}
    ):
        return Message(**turn)
    raise UsageError(
        'A message looks like {"role": "user", "content": "some text"}. The role is system, user, '
        f'assistant or tool, and a tool message also has a "call_id". Not one: {turn!r:.200}'
    )
