"""Keep the server's work on its latest prompts on disk, for the next time that it starts.

llama.cpp holds each conversation in a slot. A slot's file is named after the slot and after the
adapter that read the prompt, since another adapter's work on the same words is of no use.
"""

import json
import urllib.request
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

FEWEST_TOKENS, MOST_TOKENS = 200, 4096  # Of a conversation that is worth storing.
MOST_BYTES = 500_000_000  # For all the files together.
RESTORING = "being-restored"


def ask(url: str, secret: str, path: str, body: Any = None, timeout: float = 60) -> Any:
    """One request to the server's own API."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url + path, data, {"Authorization": f"Bearer {secret}"})
    no_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with no_proxy.open(request, timeout=timeout) as response:
        return json.load(response)


def busy(url: str, secret: str) -> bool:
    try:
        return any(slot["is_processing"] for slot in ask(url, secret, "/slots", timeout=5))
    except TimeoutError:  # It answers only between batches.
        return True
    except OSError:  # It has gone.
        return False


def with_files(adapters: list[str]) -> list[str]:
    """The adapters in the order that llama.cpp numbers them. "base" stands for none."""
    return [digest for digest in adapters if digest != "base"]


def select(adapter: str, loaded: list[str]) -> dict[str, Any]:
    """The fields of a request that turn this adapter on, and the other loaded ones off."""
    scales = [{"id": n, "scale": float(d == adapter)} for n, d in enumerate(with_files(loaded))]
    return {"lora": scales} if scales else {}


class PromptCache:
    """A failure here costs only time, so none is reported."""

    def __init__(self, folder: Path, url: str, secret: str, adapters: list[str]) -> None:
        self.folder, self.adapters, self._ask = folder, adapters, partial(ask, url, secret)
        self.stored: dict[int, int] = {}  # For each slot, the last task that its file holds.

    def restore(self, adapter: str) -> None:
        for file in sorted(self.folder.glob(f"{adapter}-?.bin")):
            slot = int(file.stem[-1])
            with suppress(OSError):
                # A slot is emptied when its adapter changes, so it gets the adapter first.
                if selection := select(adapter, self.adapters):
                    word = {"prompt": "a", "n_predict": 1, "id_slot": slot}
                    self._ask("/completion", word | selection)
                # A damaged file can crash llama.cpp, so it gets its name back only if it is read.
                trial = file.replace(self.folder / RESTORING)
                self._ask(f"/slots/{slot}?action=restore", {"filename": trial.name})
                trial.replace(file)
        self.stored = self._last_tasks()

    def store(self) -> None:
        """Write each idle slot that has read something new."""
        with suppress(OSError):
            for slot in self._ask("/slots"):
                is_new = slot.get("id_task") != self.stored.get(slot["id"])
                worth_it = FEWEST_TOKENS <= slot.get("n_prompt_tokens", 0) <= MOST_TOKENS
                if is_new and worth_it and not slot["is_processing"]:
                    self._write(slot)
                    self._trim()

    def _write(self, slot: dict[str, Any]) -> None:
        id, draft = slot["id"], self.folder / "draft"
        self.stored[id] = slot["id_task"]
        files = with_files(self.adapters)
        used = [files[each["id"]] for each in slot["params"]["lora"] if each["scale"]]
        try:
            written = self._ask(f"/slots/{id}?action=save", {"filename": draft.name})
            # Another request may have taken the slot, or emptied it, in the meantime.
            if written["n_saved"] and self._last_tasks()[id] == slot["id_task"]:
                draft.replace(self.folder / f"{used[0] if used else 'base'}-{id}.bin")
        finally:
            draft.unlink(missing_ok=True)

    def _trim(self) -> None:
        """Delete the oldest files, of any model, until the rest fit."""
        files = self.folder.parent.parent.glob(f"*/{self.folder.name}/*.bin")
        total = 0
        for file in sorted(files, key=lambda file: file.stat().st_mtime, reverse=True):
            total += file.stat().st_size
            if total > MOST_BYTES:
                file.unlink()

    def _last_tasks(self) -> dict[int, int]:
        return {slot["id"]: slot.get("id_task") for slot in self._ask("/slots")}
