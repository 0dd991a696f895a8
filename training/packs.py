"""The data's file, and how a pack of runs becomes one tree of tokens.

A run's requests all begin alike, and so do the runs of one agent. In a tree, each shared beginning
is stored once, and so it is computed once. Each token sees only the tokens on its own branch, so
the loss is exactly what it would be on the separate conversations.

This file needs only Python, because writing and training run in different environments.
"""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[1] / "build" / "training"
KIND, VERSION = "training packs", 1
Json = dict[str, Any]


@dataclass
class Example:
    kind: str
    style: str
    source: str  # Who wrote its replies.
    turns: list[Json]  # Each has `tools` and `messages`. The last message is the one to learn.


Pack = list[Example]


class TrainingError(Exception):
    """A mistake that the user can put right. Its message says how."""


def save(path: Path, packs: list[Pack]) -> None:
    body = {"format": KIND, "version": VERSION, "packs": [list(map(asdict, p)) for p in packs]}
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.part")
    draft.write_text(json.dumps(body), encoding="utf-8")
    draft.replace(path)


def load(path: Path) -> list[Pack]:
    try:
        body = json.loads(path.read_bytes())
        if (body["format"], body["version"]) == (KIND, VERSION):
            return [[Example(**each) for each in pack] for pack in body["packs"]]
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise TrainingError(f"{path} is missing, or is not training data. training/write.py makes it.")


@dataclass
class Tree:
    tokens: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)  # The place of the token before, or -1.
    depths: list[int] = field(default_factory=list)  # Each token's position in its conversation.
    learnt: set[int] = field(default_factory=set)  # The places of the tokens that carry the loss.
    opening: int = 0  # How many tokens at the start are the same in many packs.
    _places: dict[tuple[int, int], int] = field(default_factory=dict)

    @property
    def own_tokens(self) -> int:
        """How many a step must compute."""
        return len(self.tokens) - self.opening

    def add(self, prompt: list[int], reply: list[int]) -> None:
        """Follow the branch that has these tokens, and grow it where it ends."""
        place = -1
        for depth, token in enumerate(prompt + reply):
            if (place, token) not in self._places:
                self._places[place, token] = len(self.tokens)
                self.tokens.append(token)
                self.parents.append(place)
                self.depths.append(depth)
            place = self._places[place, token]
            if depth >= len(prompt):
                self.learnt.add(place)


def texts(turn: Json, template: Callable[..., str]) -> tuple[str, str]:
    """A turn's prompt and reply, as the model sees them. `template` is its chat template."""
    messages = [with_parsed_arguments(message) for message in turn["messages"]]
    prompt = template(messages[:-1], tools=turn["tools"], add_generation_prompt=True)
    whole = template(messages, tools=turn["tools"], add_generation_prompt=False)
    reply = whole.removeprefix(prompt).removesuffix("\n")  # It ends with the end-of-turn token.
    tools = [each["function"]["name"] for each in turn["tools"]]
    if not whole.startswith(prompt) or not all(name in prompt for name in tools):
        raise TrainingError(
            "This model's chat template cannot show these runs. If it has no native calls, write "
            "the data with --style react --style code."
        )
    return prompt, reply


def with_parsed_arguments(message: Json) -> Json:
    """A server is sent a call's arguments as text, and gives its template the object."""
    calls = []
    for call in message.get("tool_calls", []):
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        calls.append({"function": {"name": name, "arguments": arguments}})
    return message | {"tool_calls": calls}
