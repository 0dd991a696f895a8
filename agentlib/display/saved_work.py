"""Keeps what you did in a view, so that it is there when you run the view's cell again.

A kernel cannot read a notebook's outputs, and running a cell erases them. So the work is kept in
your agentlib folder, under the notebook's folder, the cell's id and a key that the view chooses.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from agentlib.display import kernel
from agentlib.errors import FileError
from agentlib.plumbing.files import read_json, write_json
from agentlib.plumbing.settings import home
from agentlib.run import Run

KIND, VERSION = "saved work", 1
RUN = "$run"  # {RUN: id} stands for a run, which has a file of its own.


class SavedWork:
    """A dict of JSON values and runs. Make it when the view is made, and `save` each change.

    Scripts, tests and `agentlib record` have no cell ids. There, nothing is read or written.
    """

    def __init__(self, *key: object) -> None:
        self.folder: Path | None = None
        self.files: set[Path] = set()  # Of the runs in the state that was last loaded or saved.
        cell = kernel.cell_id()
        if cell or (kernel.current() and not kernel.in_cell()):
            name = json.dumps([Path.cwd(), cell, *key], default=str)
            self.folder = home() / "work" / hashlib.sha256(name.encode()).hexdigest()[:20]

    def load(self) -> dict[str, Any]:
        """What was last saved, or {}. Its runs have no agent, as with `Run.load`."""
        if not (self.folder and (self.folder / "state.json").exists()):
            return {}

        def read_run(value: dict[str, Any]) -> Any:
            if RUN not in value:
                return value
            self.files.add(path := self._file(value[RUN]))
            return Run.load(path)

        try:
            body = read_json(self.folder / "state.json", KIND, VERSION)
            return dict(json.loads(json.dumps(body.get("state", {})), object_hook=read_run))
        except FileError:
            self.folder = None  # What cannot be read is never written over.
            raise

    def save(self, state: dict[str, Any]) -> None:
        if not self.folder:
            return
        files: set[Path] = set()

        def write_run(run: object) -> dict[str, str]:
            if not isinstance(run, Run):
                raise TypeError(f"A {type(run).__name__} cannot be saved.")
            files.add(path := self._file(run.id))
            if not path.exists():
                run.save(path)
            return {RUN: run.id}

        body = {"state": json.loads(json.dumps(state, default=write_run))}
        write_json(self.folder / "state.json", KIND, VERSION, body)
        for path in self.files - files:
            path.unlink(missing_ok=True)
        self.files = files

    def _file(self, run_id: str) -> Path:
        assert self.folder
        return self.folder / f"run-{hashlib.sha256(run_id.encode()).hexdigest()[:20]}.json"
