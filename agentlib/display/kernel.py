"""What a notebook's kernel knows about the cell, or the click, that it is dealing with."""

import asyncio
from typing import Any


def current() -> Any:
    """The kernel, or None outside a notebook."""
    from IPython.core.getipython import get_ipython

    return getattr(get_ipython(), "kernel", None)


def message(part: str) -> dict[str, Any]:
    """The "header" or the "metadata" of the notebook's latest message to the kernel."""
    kernel = current()
    return dict(kernel.get_parent().get(part) or {}) if kernel else {}


def message_id() -> str:
    """It changes with each cell that is run, and with each click."""
    return str(message("header").get("msg_id", ""))


def in_cell() -> bool:
    """Whether a cell is running. If not, it may be a widget's callback."""
    return message("header").get("msg_type") == "execute_request"


def cell_id() -> str | None:
    """The id of the running cell. Not every editor sends one, and a click has none."""
    return message("metadata").get("cellId")


def event_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None
