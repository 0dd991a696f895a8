"""Controls for "try changing this", which know which choices have a recording."""

import io
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from markupsafe import Markup

from agentlib.display.html import brief, plain, shared
from agentlib.display.runs import RunView, draw, reply_view
from agentlib.display.view import Static, View, note
from agentlib.errors import Unrecorded, UsageError
from agentlib.messages import Reply
from agentlib.models.base import Model
from agentlib.models.replay import Replay
from agentlib.run import Run

MOST = 64  # Combinations.
Choice = tuple[int, ...]  # Which option each control is on.


@dataclass(repr=False)
class Stack(View):
    views: list[View]

    def html(self) -> Markup:
        return Markup("\n").join(view.html() for view in self.views)

    def text(self) -> str:
        return "\n".join(view.text() for view in self.views)

    def widget(self) -> Any:
        from ipywidgets import VBox

        from agentlib.display.controls import as_widget

        return VBox([as_widget(view) for view in self.views])


def view_of(value: Any) -> View:
    """The view of a run, a reply, a table or any other value. A tuple's views are stacked."""
    if isinstance(value, View):
        return value
    if isinstance(value, Run):
        return RunView(value)
    if isinstance(value, Reply):
        return reply_view(value)
    if isinstance(value, tuple):
        return Stack([view_of(each) for each in value if each is not None])
    bundle = value._repr_mimebundle_() if hasattr(value, "_repr_mimebundle_") else None
    if isinstance(bundle, dict) and "text/html" in bundle:
        return Static(Markup(bundle["text/html"]), bundle.get("text/plain", ""))
    if hasattr(value, "_repr_html_"):
        html = Markup('<div class="al jp-RenderedHTMLCommon">{}</div>')
        return Static(shared().styled(html.format(Markup(value._repr_html_()))), plain(value))
    return note(value, code=True)


@dataclass
class Control:
    name: str
    labels: list[str]
    values: list[Any]

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").strip().capitalize()

    @property
    def switch(self) -> bool:
        return sorted(self.labels) == ["off", "on"] and {*map(type, self.values)} == {bool}


def _control(name: str, options: Any) -> Control:
    if isinstance(options, str) or not isinstance(options, Iterable):
        raise UsageError(f"Give {name} a list of choices, such as {name}=[{brief(repr(options))}].")
    if isinstance(options, Mapping):
        control = Control(name, [brief(label) for label in options], list(options.values()))
    else:
        values = list(options)
        control = Control(name, [_label(value) for value in values], values)
    if not control.values:
        raise UsageError(f"Give {name} at least one choice.")
    return control


def _label(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        return brief(", ".join(map(_label, value))) or "(none)"
    return brief(getattr(value, "__name__", value)) or "(empty)"


class Variations(View):
    def __init__(self, fn: Callable[..., Any], model: Model, controls: list[Control]) -> None:
        self.fn, self.model, self.controls = fn, model, controls
        self.views: dict[Choice, View] = {}
        self.missing: set[Choice] = set()
        self.first = (0,) * len(controls)
        self.replayed = isinstance(model, Replay)
        self.result(self.first)
        if self.replayed:
            sizes = [len(control.values) for control in controls]
            if prod(sizes) > MOST:
                raise UsageError(f"That is {prod(sizes):,} combinations. The most is {MOST}.")
            for choice in product(*map(range, sizes)):
                self.result(choice)

    def result(self, choice: Choice) -> View:
        """What `fn` prints and returns for a choice. Each choice is run once at most."""
        if choice not in self.views:
            values = {c.name: c.values[i] for c, i in zip(self.controls, choice, strict=True)}
            with redirect_stdout(io.StringIO()) as printed:
                try:
                    value = self.fn(**values)
                except Unrecorded as miss:
                    value = Static(draw("not_recorded", str(miss)), plain(miss))
                    self.missing.add(choice)
            parts = value if isinstance(value, tuple) else (value,)
            if any(isinstance(part, Run) and part.stop_reason == "unrecorded" for part in parts):
                self.missing.add(choice)
            self.views[choice] = view_of((printed.getvalue().rstrip() or None, *parts))
        return self.views[choice]

    def describe(self, choice: Choice) -> str:
        pairs = zip(self.controls, choice, strict=True)
        said = " · ".join(f"{control.title}: {control.labels[i]}" for control, i in pairs)
        return said + " (not recorded)" * (choice in self.missing)

    def text(self) -> str:
        parts = (f"=== {self.describe(choice)}\n{v.text()}" for choice, v in self.views.items())
        return "\n".join(parts)

    def html(self) -> Markup:
        (said, first), *others = [(self.describe(c), view) for c, view in self.views.items()]
        return shared().macro("basics.html", "variations", said, first.html(), others)

    def widget(self) -> Any:
        from agentlib.display.switches import Switches

        return Switches(self).widget


def variations(fn: Callable[..., Any], model: Model, /, **choices: Any) -> View:
    """Controls that show `fn(**choice)`, starting from the first option of each.

    Each keyword is a list of options, or a dict of them by label. `[True, False]` is a switch.
    On replay every combination is run, to learn which are recorded (or to record them all).
    On any other model a combination is run only when it is chosen.
    """
    if not isinstance(model, Model):
        raise UsageError("The second argument is the model: variations(fn, model, name=[...]).")
    return Variations(fn, model, [_control(name, options) for name, options in choices.items()])
