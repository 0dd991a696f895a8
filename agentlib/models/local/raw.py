"""The local model with no chat around it: raw text goes in, and tokens come out. For lesson 15."""

import hashlib
import json
import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.error import HTTPError

from agentlib.errors import ModelError, Unrecorded, UsageError
from agentlib.messages import Reply, Source, Usage
from agentlib.models.local import server
from agentlib.models.local.slots import ask
from agentlib.plumbing.files import damaged, read_json, write_json
from agentlib.plumbing.settings import DATA, setting

TEMPLATE = server.TEMPLATE
FOLDER, KIND, VERSION = DATA / "raw", "raw recording", 1
# Of the server's answer. The rest is timings and settings.
KEPT = (
    "tokens",
    "content",
    "completion_probabilities",
    "stop_type",
    "tokens_evaluated",
    "tokens_predicted",
)
NEEDS_THE_MODEL = (
    "This request was not recorded: undo your change, or choose the local model in lesson 00 "
    "and run this cell again."
)


@dataclass(frozen=True)
class Tokens:
    pieces: list[str]  # A token that holds only part of a character is written as its bytes.
    ids: list[int]
    source: Source
    probabilities: list[float] | None = None


def tokenize(text: str) -> Tokens:
    """The tokens that the model reads for a text."""
    answer, source = post("/tokenize", content=_text(text), with_pieces=True)
    found = answer["tokens"]
    return Tokens([_piece(t["piece"]) for t in found], [t["id"] for t in found], source)


def next_token(prompt: str) -> Tokens:
    """The eight tokens that are most likely to follow a text, with their probabilities."""
    options = {"n_predict": 1, "n_probs": 8, "temperature": 0}
    answer, source = post("/completion", prompt=_text(prompt), **options)
    if not answer.get("completion_probabilities"):
        raise ModelError("The next token is only part of a character. Try another text.")
    found = answer["completion_probabilities"][0]["top_logprobs"]
    pieces = [t["token"] or _piece(t["bytes"]) or f"<token {t['id']}>" for t in found]
    return Tokens(pieces, [t["id"] for t in found], source, [math.exp(t["logprob"]) for t in found])


def complete(prompt: str, grammar: str = "", max_tokens: int = 48) -> Reply:
    """Continue a text, always with the most likely token that the grammar allows."""
    options = {"grammar": grammar, "n_predict": max_tokens, "temperature": 0}
    answer, source = post("/completion", prompt=_text(prompt), **options)
    usage = Usage(answer["tokens_evaluated"], answer["tokens_predicted"])
    reply = Reply(answer["content"], usage=usage, source=source)
    return replace(reply, stop="length") if answer["stop_type"] == "limit" else reply


def post(path: str, **body: Any) -> tuple[dict[str, Any], Source]:
    """What llama.cpp answers: from a recording, or else from the local model if it is chosen."""
    request = {"path": path, **body}
    key = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()[:20]
    file = FOLDER / f"{key}.json"
    if not file.exists():
        # `agentlib record --shipped` runs a lesson with these two settings.
        shipping = Path(setting("AGENTLIB_RECORD_INTO")).parent == (DATA / "recordings").resolve()
        name = setting("AGENTLIB_RECORD_MODEL" if shipping else "AGENTLIB_MODEL")
        answer, model = _ask_live(name, path, body)
        if not shipping:
            return answer, Source("live", model)
        today = datetime.now(UTC).date().isoformat()
        new = {"model": model, "date": today, "request": request, "answer": answer}
        write_json(file, KIND, VERSION, new)
    saved = read_json(file, KIND, VERSION)
    if saved.get("request") != request or not saved.keys() >= {"model", "date", "answer"}:
        raise damaged(file, KIND)
    return saved["answer"], Source("recorded", saved["model"], saved["date"])


def _ask_live(name: str, path: str, body: dict[str, Any]) -> tuple[dict[str, Any], str]:
    kind, _, file = name.partition(":")
    if kind.strip().lower() != "local":
        raise Unrecorded(NEEDS_THE_MODEL)
    from agentlib.models.local.model import Local

    model = Local(file.strip(), adapter=None)  # As in the recordings.
    url, secret, adapter = model.endpoint()
    try:
        answer = ask(url.removesuffix("/v1"), secret, path, body | adapter, model.timeout)
    except HTTPError as error:
        reason = json.load(error)["error"]["message"]
        raise ModelError(f"The local model refused the request: {reason}") from None
    except OSError as error:
        raise ModelError(f"The local model did not answer ({error}). Try again.") from None
    return {field: answer[field] for field in KEPT if field in answer}, model.name


def _text(text: str) -> str:
    if not isinstance(text, str):
        raise UsageError(f"Give the model one string, and not a {type(text).__name__}.")
    return text


def _piece(piece: str | list[int]) -> str:
    return piece if isinstance(piece, str) else bytes(piece).decode(errors="backslashreplace")
