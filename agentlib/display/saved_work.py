"""Keeps what you did in a view, so that it is there when you run the view's cell again.

A kernel cannot read a notebook's outputs, and running a cell erases them. So the work is kept in
your agentlib folder, under the notebook's folder, the cell's id and a key that the view chooses.
"""

import hashlib
import json
from collections import Counter
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from agentlib.display import kernel
from agentlib.errors import FileError
from agentlib.plumbing.files import read_json, write_json
from agentlib.plumbing.settings import home
from agentlib.run import Run

KIND, VERSION = "saved work", 1
RUN = "$run"  # {RUN: id} stands for a run, which has a file of its own.

# A view that holds others sets this while it makes one, to say which of them that is.
place: ContextVar[object] = ContextVar("place", default=None)
_made: Counter[tuple[str, str]] = Counter()  # Alike views in one cell each have their own work.


class SavedWork:
    """A dict of JSON values and runs. Make it when the view is made, and `save` each change.

    Scripts, tests and `agentlib record` have no cell ids. There, nothing is read or written.
    """

    def __init__(self, *key: object) -> None:
        self.folder: Path | None = None
        cell = kernel.cell_id()
        if cell or (kernel.current() and not kernel.in_cell()):
            name = digest([Path.cwd(), place.get() or cell, *key])
            message = kernel.message_id()
            _made[message, name] += 1
            number = _made[message, name] if message else 1
            self.folder = home() / "work" / f"{name}-{number}"

    def load(self) -> dict[str, Any]:
        """What was last saved, or {}. Its runs have no agent, as with `Run.load`."""
        if not ((folder := self.folder) and (folder / "state.json").exists()):
            return {}

        def read_run(value: dict[str, Any]) -> Any:
            return Run.load(_run_file(folder, value[RUN])) if RUN in value else value

        try:
            body = read_json(folder / "state.json", KIND, VERSION)
            return dict(json.loads(json.dumps(body.get("state", {})), object_hook=read_run))
        except FileError:
            self.folder = None  # What cannot be read is never written over.
            raise

    def save(self, state: dict[str, Any]) -> None:
        if not (folder := self.folder):
            return
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)  # A run holds what its tools read.
        except OSError as error:
            raise FileError(f"Cannot write {folder}: {error.strerror}.") from None
        unused = set(folder.glob("run-*.json"))

        def write_run(run: Run) -> dict[str, str]:
            path = _run_file(folder, run.id)
            unused.discard(path)
            if not path.exists():
                run.save(path)
            return {RUN: run.id}

        body = {"state": json.loads(json.dumps(state, default=write_run))}
        write_json(folder / "state.json", KIND, VERSION, body)
        for path in unused:
            path.unlink(missing_ok=True)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:20]


def _run_file(folder: Path, run_id: str) -> Path:
    return folder / f"run-{digest(run_id)}.json"
