"""Get the local model onto this computer, but only once the user has said yes."""

import shutil
import sys
from pathlib import Path

import psutil

from agentlib.errors import ModelError
from agentlib.models.local import runtime, weights

LEAST_MEMORY = 3.7e9  # What a computer that was sold with 4 GB reports.


def ready() -> bool:
    """Whether `get_model("local")` would work without a download."""
    return runtime.installed() and weights.path().is_file()


def obstacle() -> str:
    """Why this computer cannot have the local model, or '' if it can."""
    if problem := runtime.problem():
        return problem
    if (memory := psutil.virtual_memory().total) < LEAST_MEMORY:
        return (
            f"The local model needs about 4 GB of memory, and this computer has {memory / 1e9:.1f}"
            " GB. Use a provider, or a server for the class. The lessons still run on recordings."
        )
    folder, needed = weights.path().parent, weights.remaining()
    existing = next(parent for parent in weights.path().absolute().parents if parent.exists())
    if (free := shutil.disk_usage(existing).free) < needed:
        return (
            f"The local model needs {needed / 1e9:.1f} GB in {folder}, and {free / 1e9:.1f} GB is "
            "free. Make room, or set AGENTLIB_HOME to another disk."
        )
    return ""


def offer() -> str:
    """What `download` would do, in a sentence for the user to say yes or no to."""
    size = weights.remaining()
    amount = f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"
    what = "The local model" if size == weights.SIZE else "The rest of the local model"
    host = weights.hub().partition("//")[2]
    return f"{what}, SmolLM3-3B, is a download of {amount} from {host}. It is needed only once."


def describe() -> str:
    if ready():
        return f"The local model is in {weights.path()}. {runtime.problem()}".strip()
    return obstacle() or f"{offer()} `agentlib local download` gets it."


def download(progress: weights.Progress = lambda done, total: None) -> Path:
    """Download without asking. To cancel, raise from `progress`: a later call carries on."""
    if why := obstacle():
        raise ModelError(why)
    if not weights.path().is_file():
        weights.fetch(progress)
    return weights.path()


def ask_and_download(agreed: bool = False) -> Path:
    """Ask in the terminal or the notebook, and show the progress there."""
    if why := obstacle():
        raise ModelError(why)
    out = sys.stdout if _in_a_cell() else sys.stderr  # A command's stdout may be going to a file.
    if not agreed:
        question = f"{offer()}\nIt goes in {weights.path().parent}. Download it now? [y/N] "
        try:
            if _in_a_cell():
                answer = input(question)
            elif sys.stdin and sys.stdin.isatty():
                print(question, end="", file=out, flush=True)
                answer = input()
            else:
                raise EOFError
        except (EOFError, NotImplementedError):  # The second is a notebook run with no one there.
            raise ModelError(
                f"{offer()} There is nobody here to ask, so first run `agentlib local download` "
                "in a terminal, or use the chooser in lesson 00."
            ) from None
        if answer.strip().lower() not in ("y", "yes"):
            raise ModelError("Nothing was downloaded. The lessons still run on their recordings.")

    def show(done: int, total: int) -> None:
        print(f"\rDownloaded {done / 1e6:,.0f} of {total / 1e6:,.0f} MB", end="", file=out)
        out.flush()

    try:
        return download(show)
    finally:
        print(file=out)


def _in_a_cell() -> bool:
    """In a notebook, and not in a widget's callback, where a question would never be seen."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    parent = shell.kernel.get_parent() if hasattr(shell, "kernel") and shell else {}
    return bool(parent.get("header", {}).get("msg_type") == "execute_request")
