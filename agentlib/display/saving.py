"""A Jupyter server extension that lets a saved notebook be read after its kernel has gone.

JupyterLab prefers a widget to its static copy even when the widget no longer exists, and then
shows only "Error displaying widget". So the link to the widget is left out of the saved file.
"""

from typing import Any

from agentlib.display.outputs import WIDGET, is_unsaved


def drop_widgets(model: dict[str, Any], **_: Any) -> None:
    """Drop each widget that has an HTML copy, unless the widgets' state is being saved too."""
    notebook = model.get("content") if model.get("type") == "notebook" else None
    if not notebook or notebook.get("metadata", {}).get("widgets"):
        return
    for cell in notebook.get("cells", []):
        if "outputs" in cell:
            cell["outputs"] = [each for each in cell["outputs"] if not is_unsaved(each)]
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output["data"].pop(WIDGET, None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(drop_widgets)
