"""The recording format: one readable JSON file for each request and its reply."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from agentlib.messages import Message, Reply, Request, Source
from agentlib.plumbing.files import damaged, read_json, write_json

KIND, VERSION = "recording", 2
OPTIONS = ("thinking", "temperature", "extra_body")  # With other values, it is another reply.


@dataclass(frozen=True)
class Recording:
    request: Request
    reply: Reply
    options: dict[str, Any] = field(default_factory=dict)  # Those of OPTIONS that were asked for.
    stopped: bool = False  # The model was stopped at the end of its turn, and might have run on.
    settings: dict[str, Any] = field(default_factory=dict)  # All that the model ran with.
    default_style: str = "react"  # The style of an agent that names none, in this set.


_FORM = TypeAdapter(Recording)


def key(request: Request) -> str:
    """Stands for the whole request. The name of each of its recordings starts with this."""
    return _digest(_plain(request))[:20]


def file_name(recording: Recording) -> str:
    variant = _digest([recording.reply.source.model, recording.options, recording.stopped])
    return f"{key(recording.request)}-{variant[:6]}.json"


def write(folder: Path, recording: Recording) -> Path:
    reply = recording.reply
    stored_reply = {
        "thinking": reply.thinking.split("\n") if reply.thinking else [],
        "text": reply.text.split("\n"),
        "calls": [asdict(call) for call in reply.calls],
        "stop": reply.stop,
        "usage": asdict(reply.usage),
    } | ({"bound": reply.bound} if reply.bound else {})
    body = {
        "model": reply.source.model,
        "options": recording.options,
        "settings": recording.settings,
        "date": reply.source.date,
        "request": _plain(recording.request),
        "reply": stored_reply,
        "stopped": recording.stopped,
    }
    if recording.default_style != Recording.default_style:
        body["default_style"] = recording.default_style
    path = folder / file_name(recording)
    write_json(path, KIND, VERSION, body)
    return path


def read(path: Path) -> Recording:
    """Version 1 has no options, thinking or `stopped`, and is named by its key alone."""
    body = read_json(path, KIND, VERSION)
    try:
        request, reply = body["request"], body["reply"]
        for message in request["messages"]:
            message["content"] = "\n".join(message["content"])
        reply["text"] = "\n".join(reply["text"])
        reply["thinking"] = "\n".join(reply.get("thinking", ()))
        reply["source"] = asdict(Source("recorded", body["model"], body["date"]))
        recording = _FORM.validate_python(body)
    except (KeyError, TypeError, ValueError):
        raise damaged(path, KIND) from None
    name = f"{key(recording.request)}.json" if body["version"] == 1 else file_name(recording)
    if name != path.name:
        raise damaged(path, KIND)
    return recording


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _plain(request: Request) -> dict[str, Any]:
    """All of a request that can change a reply, with text as lists of lines for reading.

    Call ids are random, so each is replaced by its call's place in the conversation.
    """
    places: dict[str, str] = {}

    def turn(at: int, message: Message) -> dict[str, Any]:
        calls = [
            {"name": call.name, "args": call.args, "id": f"{at}.{i}"}
            for i, call in enumerate(message.calls)
        ]
        places.update({call.id: f"{at}.{i}" for i, call in enumerate(message.calls)})
        answers = places.get(message.call_id, "") if message.role == "tool" else ""
        extras = {"calls": calls, "call_id": answers, "error": message.error}
        lines = message.content.split("\n")
        return {"role": message.role, "content": lines} | {k: v for k, v in extras.items() if v}

    return {
        "messages": [turn(at, message) for at, message in enumerate(request.messages)],
        "tools": request.tools,
        "may_call": request.may_call,
        "schema": request.schema,
    }
