"""Run a notebook, and save its outputs in a form that changes only when they do."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from agentlib.display.outputs import WIDGET, is_unsaved
from agentlib.errors import AgentError, FileError
from agentlib.plumbing.files import damaged


def read_notebook(path: Path) -> NotebookNode:
    try:
        text = path.read_text(encoding="utf-8-sig")
        notebook: NotebookNode = nbformat.reads(text, 4)  # type: ignore[no-untyped-call]
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise damaged(path, "notebook") from None
    return notebook


def execute(
    notebook: NotebookNode,
    name: str,
    folder: Path,
    env: dict[str, str],
    progress: Callable[[str], None],
) -> None:
    """Run every cell with this Python, filling in the outputs. Report each second."""
    at, interrupted = f"{name}: starting", False

    def before(cell_index: int, **_: Any) -> None:
        nonlocal at
        at = f"{name}: cell {cell_index + 1} of {len(notebook.cells)}"
        if interrupted:
            raise AgentError(f"{name} was interrupted.")

    def after(cell: NotebookNode, **_: Any) -> None:
        # Outputs, not the cell's status, since a value that fails to display is an error too.
        for output in cell.outputs:
            if "ename" in output and "raises-exception" not in cell.metadata.get("tags", ()):
                raise AgentError(f"{at} failed. {output.ename}: {output.evalue}")

    client = NotebookClient(
        notebook,
        kernel_name="python3",
        startup_timeout=300,
        allow_errors=True,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_execute=before,
        on_cell_executed=after,
        resources={"metadata": {"path": str(folder)}},
    )
    kernel: Any = client.create_kernel_manager()
    kernel.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    kernel.transport_encryption = "auto" if zmq.has("curve") else "disabled"
    # On the main thread, nbclient would take Ctrl-C for itself.
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(client.execute, env=env)
        try:
            while not wait([running], timeout=1).done:
                progress(at)
            running.result()
        except DeadKernelError:
            raise AgentError(f"{at} did not finish, because its kernel stopped.") from None
        except KeyboardInterrupt:
            interrupted = True
            if process := getattr(kernel.provisioner, "process", None):
                process.kill()
            raise


def save_outputs(path: Path, original: NotebookNode, ran: NotebookNode) -> int:
    """Write the new outputs into the file, and return how many cells they change."""
    if read_notebook(path) != original:
        raise FileError(f"{path.name} was edited while it ran, so it is untouched. Run this again.")
    ran.metadata = {key: value for key, value in original.metadata.items() if key != "widgets"}
    ran.metadata.get("language_info", {}).pop("version", None)
    for cell in ran.cells:
        cell.metadata.pop("execution", None)
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if not is_unsaved(output)]
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(WIDGET, None)
    draft = path.with_name(f".{path.name}.tmp")
    draft.write_bytes(f"{nbformat.writes(ran)}\n".encode())  # type: ignore[no-untyped-call]
    draft.replace(path)
    pairs = zip(original.cells, ran.cells, strict=True)
    return sum(old.get("outputs") != new.get("outputs") for old, new in pairs)
