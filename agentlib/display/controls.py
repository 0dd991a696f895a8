"""The few widgets that every interactive view is made of."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import Any

import ipywidgets as w

from agentlib.display import kernel
from agentlib.display.html import FOLDER, brief, stylesheet
from agentlib.display.view import View, note
from agentlib.errors import AgentError

TEXT_FOLLOWS_WITHIN = 0.3  # Seconds.


@cache
def _style() -> str:
    return f"<style>{stylesheet(FOLDER.parent / 'widgets.css')}</style>"


def classed(widget: Any, *names: str) -> Any:
    for name in names:
        widget.add_class(name)
    return widget


def panel(*children: Any) -> Any:
    """The outermost box of a view, which styles the controls inside it."""
    style = classed(w.HTML(_style()), "al-hidden")
    return classed(w.VBox([style, *children]), "al-panel", "mathjax_ignore", "tex2jax_ignore")


def row(*children: Any) -> Any:
    """Controls side by side, wrapping when the page is narrow."""
    return classed(w.HBox(children), "al-controls")


def button(text: str, action: Callable[[], object], primary: bool = False) -> Any:
    made = w.Button(description=text, button_style="primary" if primary else "")
    made.on_click(lambda _: action())
    return made


def menu(label: str, names: list[str], index: int, choose: Callable[[int], object]) -> list[Any]:
    """A dropdown, if there is more than one thing to choose from."""
    if len(names) < 2:
        return []
    options = [(brief(name, 60), place) for place, name in enumerate(names)]
    dropdown = w.Dropdown(options=options, index=index, description=label)
    dropdown.observe(lambda change: choose(change.new), "value")
    return [row(dropdown)]


def stop_button() -> Any:
    """A busy kernel hears no widget, so this button has JupyterLab itself interrupt it."""
    command = 'data-commandlinker-command="notebook:interrupt-kernel"'
    html = f'<button class="jupyter-button" {command}>Stop</button>'
    # In a w.HTML it would bring up a security warning, unless the whole notebook is trusted.
    output = {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}}
    return classed(w.Output(outputs=(output,)), "al-stop")


def show(widget: Any, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def as_widget(view: View) -> Any:
    return view.widget() or w.HTML(view.html())


def problem(error: BaseException) -> View:
    text = str(error) if isinstance(error, AgentError) else f"{type(error).__name__}: {error}"
    return note(text, "problem", "That did not work")


def guarded(action: Callable[..., object], message: Any) -> Callable[..., None]:
    """Wrap a callback so that its error appears in the HTML widget `message`, not in a log."""

    def call(*args: Any) -> None:
        message.value = ""
        try:
            action(*args)
        except KeyboardInterrupt:
            message.value = note("It was stopped before it finished.", label="Interrupted").html()
        except Exception as error:
            message.value = problem(error).html()

    return call


def on_enter(box: Any, action: Callable[[], object]) -> None:
    """The browser reports Enter, and then the box's text only if that has changed."""
    waiting: list[asyncio.TimerHandle] = []

    def act(*_: object) -> None:
        if waiting:
            waiting.pop().cancel()
            action()

    def entered(_: Any, content: dict[str, Any], buffers: Any) -> None:
        if content.get("event") == "submit" and not waiting:
            if loop := kernel.event_loop():
                waiting.append(loop.call_later(TEXT_FOLLOWS_WITHIN, act))
            else:
                action()

    box.on_msg(entered)
    box.observe(act, "value")
