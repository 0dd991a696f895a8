"""What passes between an agent and a model: a request goes out and a reply comes back."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from agentlib.plumbing.literals import read_json
from agentlib.plumbing.text import encodable, safe
from agentlib.plumbing.views import Displayable

MAX_DEPTH = 32  # How deeply a call's arguments may nest.


@dataclass(frozen=True)
class Call:
    """A model's request to run one tool. Arguments that could not be read stay as text."""

    name: str
    args: dict[str, Any] | str = field(default_factory=dict)
    id: str = ""

    @classmethod
    def read(cls, name: str, args: Any, id: str = "") -> "Call":
        """Make a call from arguments as servers send them: JSON text, an object or nothing."""
        name, id = encodable([name, id])
        try:
            value = read_json(args.strip() or "{}") if isinstance(args, str) else args
        except (ValueError, RecursionError):
            return cls(name, encodable(args), id)
        if too_deep(value):
            return cls(name, f"(nested more than {MAX_DEPTH} levels deep)", id)
        if value is None or isinstance(value, dict):
            return cls(name, encodable(value or {}), id)
        return cls(name, json.dumps(value), id)

    def __str__(self) -> str:
        if isinstance(self.args, str):
            return f"{self.name}({self.args})"
        pairs = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in self.args.items())
        return f"{self.name}({', '.join(pairs)})"


def with_ids(calls: Iterable[Call], stem: object) -> tuple[Call, ...]:
    """Each result must quote its call's id, but text has none and some servers repeat theirs."""
    found: dict[str, Call] = {}
    for place, call in enumerate(calls, 1):
        id = call.id or f"call_{stem}_{place}"
        while id in found:
            id += f"_{place}"
        found[id] = replace(call, id=id)
    return tuple(found.values())


def too_deep(value: Any, room: int = MAX_DEPTH) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return room == 0 or any(too_deep(item, room - 1) for item in inside)


@dataclass(frozen=True)
class Message:
    """One turn of a conversation. A `tool` message answers the call whose id it quotes."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    calls: tuple[Call, ...] = ()
    call_id: str = ""
    error: bool = False
    # Blocks that a provider wants back unchanged, such as signed thinking, under the name of
    # the model that wrote them. Other models ignore them.
    bound: dict[str, Any] = field(default_factory=dict, repr=False)

    def made_safe(self) -> "Message":
        calls = tuple(replace(call, args=safe(call.args)) for call in self.calls)
        return replace(self, content=safe(self.content), calls=calls)


@dataclass(frozen=True)
class Request:
    """Everything that a model is sent."""

    messages: tuple[Message, ...]
    tools: tuple[dict[str, Any], ...] = ()  # Each has a name, a description and parameters.
    may_call: bool = True  # False asks for text, although the tools are still listed.
    schema: dict[str, Any] | None = None  # A JSON schema that the reply's text must follow.
    # Given the text so far, whether the model's turn is over, so that it can be stopped there.
    until: Callable[[str], bool] | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Usage:
    """Tokens read and written."""

    input: int = 0
    output: int = 0
    cached: int = 0  # How many of the input tokens the server had already read.
    reasoning: int = 0  # How many of the output tokens were thinking.

    @property
    def total(self) -> int:
        return self.input + self.output

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input + other.input,
            self.output + other.output,
            self.cached + other.cached,
            self.reasoning + other.reasoning,
        )


@dataclass(frozen=True)
class Source:
    """Where a reply came from."""

    kind: Literal["live", "recorded", "scripted", "you"] = "scripted"
    model: str = ""
    date: str = ""

    def __str__(self) -> str:
        return {
            "live": f"live from {self.model}",
            "recorded": f"recorded from {self.model} on {self.date}",
            "scripted": "scripted, not from a model",
            "you": "written by you",
        }[self.kind]


@dataclass(frozen=True)
class Reply(Displayable):
    """What a model said. With `stop="refusal"`, the text is its reason, if it gave one."""

    shown_by = "agentlib.display.drawing:reply_view"

    text: str = ""
    calls: tuple[Call, ...] = ()
    stop: Literal["end", "tool_calls", "length", "refusal"] = "end"
    usage: Usage = Usage()
    source: Source = Source()
    bound: dict[str, Any] = field(default_factory=dict, repr=False)
    thinking: str = field(default="", repr=False)  # What a reasoning model wrote before its reply.

    def __post_init__(self) -> None:
        for name in ("text", "thinking", "bound"):
            object.__setattr__(self, name, encodable(getattr(self, name)))

    @property
    def message(self) -> Message:
        """This reply as a turn, to add to the conversation."""
        return Message("assistant", self.text, self.calls, bound=self.bound)

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.text, *map(str, self.calls)]))
