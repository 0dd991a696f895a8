"""Keeps what a notebook saves the same as what is on the screen.

A notebook saves a cell's outputs, and a widget changes without changing its output. Replacing
that output would draw the widget afresh, and lose the keyboard's place. So a view is two outputs:
the widget, which is not saved, and a static copy that is replaced after each change. The copy is
hidden inside a widget of its own, and takes the first one's place when the kernel has gone.
"""

from collections.abc import Callable, Mapping
from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"
UNSAVED = "agentlib-unsaved"  # In an output's metadata.
SWAP = (
    "<style>.al-live.jupyter-widgets-disconnected,.al-copy::before{display:none!important}"
    ".al-copy.jupyter-widgets-disconnected{display:block!important;margin:0}"
    ".al-live.al-live{margin:0;overflow:visible}</style>"
)

_shown: list[tuple[Any, Callable[[], None]]] = []  # Each widget, and what rewrites its copy.


def link(widget: Any) -> dict[str, Any]:
    return {WIDGET: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}


def show_unsaved(widget: Any) -> None:
    display(link(widget), raw=True, metadata={UNSAVED: True})


def is_unsaved(output: Mapping[str, Any]) -> bool:
    return UNSAVED in output.get("metadata", {})


def show_with_copy(widget: Any, copy: Callable[[], dict[str, Any]]) -> None:
    """Show a widget. `copy` gives its text and HTML, now and after each call of `changed`."""
    import ipywidgets as w

    saved = copy()
    holder = w.HTML(SWAP + saved["text/html"], layout={"display": "none"}).add_class("al-copy")
    show_unsaved(w.VBox([widget]).add_class("al-live"))
    display(saved | link(holder), raw=True, display_id=holder.model_id)

    def rewrite() -> None:
        nonlocal saved
        if (now := copy()) != saved:
            saved, holder.value = now, SWAP + now["text/html"]
            display(saved | link(holder), raw=True, display_id=holder.model_id, update=True)

    _shown.append((widget, rewrite))


def changed(widget: Any) -> None:
    """Save afresh the `html()` and `text()` of whichever view on the screen holds this widget."""
    for root, rewrite in _shown:
        if _holds(root, widget):
            rewrite()


def _holds(box: Any, widget: Any) -> bool:
    return box is widget or any(_holds(child, widget) for child in getattr(box, "children", ()))


def display(value: object, **options: Any) -> None:
    import IPython.display

    IPython.display.display(value, **options)  # type: ignore[no-untyped-call]
