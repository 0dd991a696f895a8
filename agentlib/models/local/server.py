"""Find, start and stop the server that all of a user's kernels share."""

import hashlib
import json
import math
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs
import psutil
from filelock import FileLock, Timeout

from agentlib.errors import FileError, ModelError
from agentlib.models.local import runtime
from agentlib.models.local.adapter import Adapter
from agentlib.models.local.slots import busy
from agentlib.models.providers.failures import first_match
from agentlib.models.providers.live import positive
from agentlib.plumbing.cancelling import check_cancelled

CONTEXT = 16_384  # Tokens.
IDLE = 900  # Seconds with no request before the server exits.
LOAD_TIMEOUT = 600  # Seconds for the weights to load from a slow disk.
TEMPLATE = Path(__file__).with_name("smollm3.jinja")
MOST_ADAPTERS = 4  # That stay loaded together.
WHY_NOT = {  # Why it did not start, by the words in its log.
    "exit status -9|failed to allocate|out of memory": "there is not enough memory. Close other "
    "programs, and try again",
    "exit status (-4|3221225501)": "xllamacpp does not run on this processor. Use Ollama or a "
    "provider",  # These mean an illegal instruction.
    "failed to load lora adapter": "{adapter} is damaged, or is not an adapter for {weights.name}",
    "failed to load model": "{weights} is damaged, or is not a model that llama.cpp can run",
    "": "its process ended",
}


@dataclass(frozen=True)
class Running:
    url: str
    secret: str = field(repr=False)
    weights: str
    pid: int


def root() -> Path:
    """Not under AGENTLIB_HOME, since kernels with different homes still share one server."""
    # Computers may share a home folder. A Mac's name is no help: it changes with the network.
    computer = "mac" if sys.platform == "darwin" else socket.gethostname()
    return platformdirs.user_cache_path("agentlib") / "servers" / computer


class Server:
    """The server for one file of weights. It need not be running."""

    def __init__(self, weights: Path) -> None:
        self.weights = weights.resolve()
        # SmolLM3's own template hides past calls from it, and puts the day's date in each prompt.
        smollm3 = "smollm3" in weights.name.lower()
        self.template = TEMPLATE.read_text(encoding="utf-8") if smollm3 else ""
        self.context = math.ceil(positive("local_context")) or CONTEXT
        stat = self.weights.stat()
        what = (str(self.weights), stat.st_size, stat.st_mtime_ns, self.template, self.context)
        self.folder = root() / hashlib.sha256(ascii(what).encode()).hexdigest()[:16]
        self.log = self.folder / "log.txt"

    def find(self) -> Running | None:
        """The server if it is up, which then stays for another idle period."""
        with self._lock():
            if running := _running(self.folder):
                os.utime(self.folder / "server.json")
            return running

    def start(self, adapter: Adapter | None = None) -> Running:
        """The server, with this adapter loaded. It is started, or started again, if need be."""
        wanted = adapter.digest if adapter else "base"
        with self._lock():
            _wait_while(lambda: _alive(self.folder) and not _running(self.folder))  # It is loading.
            running = _running(self.folder)
            if not (running and wanted in self.adapters()):
                kept = self.adapters()[1 - MOST_ADAPTERS :] if running else []
                self._copy_in(adapter, kept)
                if old := running:  # llama.cpp takes adapters only as it starts.
                    _wait_while(lambda: busy(old.url, old.secret), math.inf)
                    _shut_down(self.folder)
                running = self._launch([*kept, wanted], adapter)
            os.utime(self.folder / "server.json")
            return running

    def adapters(self) -> list[str]:
        """The digests of the adapters that it was started with. "base" stands for none."""
        orders = json.loads((self.folder / "orders.json").read_bytes())
        return list(orders.get("adapters", ["base"]))

    def _lock(self) -> FileLock:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"Cannot write in {root()}: {error.strerror}.") from None
        return FileLock(self.folder / "turn")

    def _copy_in(self, adapter: Adapter | None, kept: list[str]) -> None:
        """The server has copies of its own, so that training may write over the originals."""
        for old in self.folder.glob("*.gguf"):
            if old.stem not in kept:
                old.unlink()
        if adapter and Adapter.open(adapter.file) != adapter:
            raise FileError(f"{adapter.file} has changed. Call get_model again to use the new one.")
        if adapter:
            shutil.copyfile(adapter.file, self.folder / f"{adapter.digest}.gguf")

    def _launch(self, adapters: list[str], newest: Adapter | None) -> Running:
        _check_memory(self.weights.stat().st_size)
        orders = {
            "weights": str(self.weights),
            "template": self.template,
            "context": self.context,
            "adapters": adapters,
            "idle": positive("local_idle") or IDLE,
        }
        (self.folder / "orders.json").write_text(json.dumps(orders), "utf-8")
        # Apart from this process, so that an interrupt or a kernel's restart does not reach it.
        apart: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
            apart = {"creationflags": flags}
        command = [sys.executable, "-P", str(Path(__file__).with_name("serve.py")), "launch"]
        with self.log.open("wb") as log:
            launcher = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=self.folder, **apart
            )
        _wait_while(lambda: launcher.poll() is None)
        if running := _running(self.folder):
            return running
        text = self.log.read_text(encoding="utf-8", errors="replace").lower()
        why = first_match(WHY_NOT, text, weights=self.weights, adapter=newest and newest.file)
        failure = f"The local model could not start: {why}. The details are in {self.log}."
        raise ModelError(runtime.problem() or failure)


def _check_memory(size: int) -> None:
    """Refuse when the weights alone would not fit, since the computer would grind to a halt."""
    memory = psutil.virtual_memory()
    # macOS keeps little free, and compresses other programs to make room when asked.
    free = memory.total if sys.platform == "darwin" else memory.available
    if free < size:
        raise ModelError(
            f"There is too little memory for the local model: its weights alone take "
            f"{size / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free. Close other programs, or use "
            "a provider. The lessons still run on their recordings."
        )


def servers() -> list[Running]:
    """This user's servers that are up."""
    found = []
    for folder in sorted(root().glob("*/")):
        with FileLock(folder / "turn"):
            found.append(_running(folder))
    return [running for running in found if running]


def stop() -> list[Running]:
    """Stop them all, even in the middle of a reply, and return those that were up."""
    stopped = servers()
    for folder in root().glob("*/"):
        with FileLock(folder / "turn"):
            _shut_down(folder)
    return stopped


def forget_prompts() -> None:
    """Delete the conversations that are stored to make the next start quicker."""
    for file in root().glob("*/prompts/*"):
        file.unlink(missing_ok=True)


def _shut_down(folder: Path) -> None:
    def still_up() -> bool:
        (folder / "server.json").unlink(missing_ok=True)  # Each time, in case it was still loading.
        return _alive(folder)

    _wait_while(still_up)


def _wait_while(condition: Callable[[], bool], seconds: float = LOAD_TIMEOUT) -> None:
    deadline = time.monotonic() + seconds
    while condition():
        if time.monotonic() > deadline:
            raise ModelError(f"The local model's process does not respond. Its log is in {root()}.")
        check_cancelled()
        time.sleep(0.1)


def _running(folder: Path) -> Running | None:
    state = folder / "server.json"
    if not _alive(folder):
        state.unlink(missing_ok=True)  # It was killed, and its port may now be someone else's.
    try:
        return Running(**json.loads(state.read_bytes()))
    except FileNotFoundError:
        return None


def _alive(folder: Path) -> bool:
    try:
        with FileLock(folder / "alive", timeout=0):
            return False
    except Timeout:
        return True
