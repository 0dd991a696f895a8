"""A kernel in a scratch copy of the course, on the recordings, with none of your keys."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from agentlib.course.layout import lay_out
from agentlib.errors import AgentError

PRIVATE = re.compile("KEY|TOKEN|SECRET|PASSW|CREDENTIAL|^(AGENTLIB|OPENAI|ANTHROPIC)_", re.I)
KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "AGENTLIB_API_KEY")

# Jupyter evaluates a client's expressions among the notebook's names, any of which a student may
# have redefined. This gives them names of their own, and the notebook's as the dict `notebook`.
OWN_NAMES = """
from IPython import get_ipython
from agentlib.course import all_exercises, check

all_exercises()  # Loaded now, so that no file that a student writes can stand in for them.
shell = get_ipython()
names = {"check": check, "notebook": shell.user_ns}

def evaluate(expressions):
    try:
        return {key: eval(text, names) for key, text in expressions.items()}
    except BaseException:
        return {}

shell.user_expressions = evaluate
"""


class Died(AgentError):
    """The kernel's process ended."""


@dataclass
class Kernel:
    manager: KernelManager
    client: BlockingKernelClient

    def run(self, code: str, seconds: float) -> str:
        """Run a cell, and return the name of the error that it raised, if any."""
        return str(self._execute(code, seconds).get("ename", ""))

    def value(self, expression: str, seconds: float) -> Any:
        """The value, as JSON data, of an expression in `check` and `notebook`. None if it fails."""
        reply = self._execute("", seconds, user_expressions={"it": expression})
        return reply.get("user_expressions", {}).get("it")

    def _execute(self, code: str, seconds: float, **options: Any) -> dict[str, Any]:
        deadline = time.monotonic() + seconds
        id = self.client.execute(code, allow_stdin=False, stop_on_error=False, **options)
        while time.monotonic() < deadline:
            try:
                reply = self.client.get_shell_msg(timeout=0.2)
            except Empty:
                if not self.manager.is_alive():
                    raise Died("The kernel stopped.") from None
                continue
            if reply["parent_header"].get("msg_id") == id:
                return dict(reply["content"])
        self.manager.interrupt_kernel()
        raise TimeoutError


@contextmanager
def scratch_kernel(student: bool) -> Iterator[Kernel]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "lessons")
        lay_out(folder, student)
        env = {name: value for name, value in os.environ.items() if not PRIVATE.search(name)}
        env |= dict.fromkeys(KEYS, "")  # Set, even to nothing, they outrank any `.env`.
        env |= {"AGENTLIB_MODEL": "replay", "AGENTLIB_HOME": str(Path(scratch, "home"))}
        env["IPYTHONDIR"] = str(Path(scratch, "ipython"))
        manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        nowhere = subprocess.DEVNULL
        manager.start_kernel(cwd=str(folder), env=env, stdout=nowhere, stderr=nowhere)
        client = manager.blocking_client()
        try:
            # Outputs are never fetched, so a cell that prints for ever cannot fill our memory.
            client.start_channels(iopub=False, stdin=False, hb=False, control=False)
            kernel = Kernel(manager, client)
            try:
                kernel.run(f"exec({OWN_NAMES!r}, {{}})", 300)
            except (Died, TimeoutError):
                raise AgentError("No kernel would start. Run `agentlib doctor`.") from None
            yield kernel
        finally:
            manager.shutdown_kernel(now=True)
            client.stop_channels()
