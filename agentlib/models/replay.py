"""A model that gives back what a real model once said to exactly the same request."""

import contextlib
import functools
import os
import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from agentlib.errors import FileError, Unrecorded, UsageError
from agentlib.messages import Reply, Request, Source
from agentlib.models import recordings
from agentlib.models.base import Model
from agentlib.models.recordings import Recording
from agentlib.models.transcript import difference, transcript

GO_ON = """To go on, do one of these:
  - undo your change;
  - ask the local model, which is free: get_model("local");
  - be the model yourself: get_model("human")."""
BY_SETTING = "Or choose a live model for every lesson, as lesson 00 shows."
BY_NAME = (
    "This code asks for recordings by name, so choosing another model in lesson 00 or .env "
    "changes nothing here. Put the new model in the code, in place of the recorded one."
)


class Replay(Model):
    """Replays one model's recordings from a folder and its subfolders.

    That is `model`, or else whichever made the first recording that is replayed. Given a live
    model as `record`, it asks that for what is missing and saves it in `into`.
    """

    name = "replay"
    live = False
    misses = 0  # Of all replays, so that a view can notice one that the caller's code caught.
    by_setting = False  # Whether AGENTLIB_MODEL chose it, so that changing that would help a miss.

    def __init__(
        self,
        folder: str | Path,
        record: Model | None = None,
        into: Path | None = None,
        model: str = "",
        **options: Any,
    ) -> None:
        if record is not None:
            if not record.live:
                raise UsageError(
                    f"Only a live model can be recorded, and {record.name} is not one."
                )
            settings = getattr(record, "settings", {})
            options = options or {name: settings.get(name) for name in recordings.OPTIONS}
        self.folder, self.record, self.into = Path(folder), record, into or Path(folder)
        self.model = record.name if record else model
        self.options = {name: value for name, value in options.items() if value}
        self.recording = record is not None
        self.default_style = self._style_of_the_set()

    def _style_of_the_set(self) -> str:
        """A set keeps the default style that it began with, so that all of it replays."""
        for path in self.folder.rglob("*.json"):
            with contextlib.suppress(FileError):
                return recordings.read(path).default_style
        return (self.record or Model).default_style

    def complete(self, request: Request) -> Reply:
        every = self._recordings(request)
        fitting = [path for path, recording in every.items() if self._fits(recording, request)]
        path = max(fitting, key=lambda p: _rank(p, every[p]), default=None)
        if path is not None:
            reply = every[path].reply
        elif self.record is not None:
            path = self._ask(self.record, request)
            reply = recordings.read(path).reply
        else:
            Replay.misses += 1
            self._note("missed", recordings.key(request))
            advice = BY_SETTING if self.by_setting else BY_NAME
            raise Unrecorded(f"{self._explain(request, every)}\n\n{GO_ON}\n{advice}")
        self._note("used", path.name)
        if self.into not in (
            self.folder,
            path.parent,
        ):  # A lesson's folder holds all that it needs.
            (self.into / path.name).write_bytes(path.read_bytes())
        self.model = reply.source.model
        return reply

    def _recordings(self, request: Request) -> dict[Path, Recording]:
        """Every recording of this request, by any model."""
        key = recordings.key(request)
        folders = filter(Path.is_dir, [self.into, self.folder, *sorted(self.folder.glob("*/"))])
        # Not `glob`, which takes many times as long over a thousand files.
        paths = [f / name for f in folders for name in os.listdir(f) if name[:20] == key]  # noqa: PTH208
        return {path: recordings.read(path) for path in sorted(paths, key=self._elsewhere)}

    def _elsewhere(self, path: Path) -> tuple[bool, Path]:
        return path.parent != self.into, path

    def _fits(self, recording: Recording, request: Request) -> bool:
        reply = recording.reply
        if self.model not in ("", reply.source.model) or recording.options != self.options:
            return False
        if self.record is not None and reply.stop == "length":  # A higher limit asks again.
            limit = getattr(self.record, "max_tokens", None)
            return bool(limit == recording.settings.get("max_tokens"))
        return not recording.stopped or request.until is not None

    def _ask(self, live: Model, request: Request) -> Path:
        self._note("asked", recordings.key(request))
        today = datetime.now(UTC).date().isoformat()
        reply = live.with_source(live.complete(request))
        reply = replace(reply, source=Source("recorded", live.name, today))
        settings = getattr(live, "settings", {})
        stopped = request.until is not None and request.until(reply.text)
        recording = Recording(request, reply, self.options, stopped, settings, self.default_style)
        path = recordings.write(self.into, recording)
        self._note("answered", recordings.key(request))
        return path

    def _note(self, what: str, name: str) -> None:
        """Tell `agentlib record`, so that it can drop the rest and report what failed."""
        if self.into != self.folder:
            self.into.mkdir(parents=True, exist_ok=True)
            with (self.into / ".used").open("a", encoding="utf-8") as notes:
                notes.write(f"{what} {name}\n")

    def _explain(self, request: Request, every: dict[Path, Recording]) -> str:
        start = "No recording matches this request, so there is no reply to it."
        if every:
            kinds = sorted(
                {_describe(r.reply.source.model, r.options, r.stopped) for r in every.values()}
            )
            wanted = _describe(self.model or "any model", self.options)
            return (
                f"{start} It was recorded from {'; and from '.join(kinds)}. You asked for {wanted}."
            )
        yours = transcript(request)
        features = _features(yours)
        nearest, best = "", 0.0
        for path in sorted(self.folder.rglob("*.json")):
            with contextlib.suppress(FileError):
                model, text, theirs = _indexed(path)
                score = len(features & theirs) / len(features | theirs)
                if score > best and self.model in ("", model):
                    nearest, best = text, score
        if not nearest:
            return f"{start} None is like it."
        return f"{start} The nearest one differs here:\n\n{difference(nearest, yours)}"


def _rank(path: Path, recording: Recording) -> tuple[str, bool, bool, bool]:
    """Of several that fit: the latest, in the newer format, whole, and as an agent would get it."""
    reply = recording.reply
    return reply.source.date, "-" in path.name, reply.stop != "length", recording.stopped


def _describe(model: str, options: dict[str, Any], stopped: bool = False) -> str:
    settings = ", ".join(f"{name}={value!r}" for name, value in options.items())
    within = ", inside an agent that stopped it at the end of its turn" * stopped
    return f"{model} with {settings or 'no options'}{within}"


@functools.lru_cache(maxsize=4096)
def _indexed(path: Path) -> tuple[str, str, frozenset[int]]:
    recording = recordings.read(path)
    text = transcript(recording.request)
    return recording.reply.source.model, text, _features(text)


def _features(text: str) -> frozenset[int]:
    """The pairs of neighbouring words. Texts that share most of them are alike."""
    words = re.findall(r"\w+", text[:100_000])
    return frozenset(map(hash, zip(["", *words], [*words, ""], strict=True)))
