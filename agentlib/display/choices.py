"""The view of any value, and of a function's result for each choice of its arguments."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from markupsafe import Markup

from agentlib.display.drawing import draw
from agentlib.display.html import brief, plain, shared
from agentlib.display.view import Static, View, note
from agentlib.errors import Unrecorded, UsageError
from agentlib.events import Asked
from agentlib.messages import Reply, Request, Source, with_ids
from agentlib.models.base import Model
from agentlib.models.replay import DefaultReplay, Replay
from agentlib.models.transcript import transcript
from agentlib.plumbing.views import Displayable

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
    if isinstance(value, Displayable):
        return value._view() or note(value, code=True)
    if isinstance(value, tuple):
        return Stack([view_of(each) for each in value if each is not None])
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
        booleans = all(isinstance(value, bool) for value in self.values)
        return booleans and sorted(self.labels) == ["off", "on"]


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


def variations(fn: Callable[..., Any], model: Model, /, **choices: Any) -> View:
    """Controls that show `fn(**choice)`, starting from the first option of each.

    Each keyword is a list of options, or a dict of them by label. `[True, False]` is a switch.
    On replay every combination is run, to learn which are recorded (or to record them all).
    On any other model a combination is run only when it is chosen.
    """
    if not isinstance(model, Model):
        raise UsageError("The second argument is the model: variations(fn, model, name=[...]).")
    return Variations(fn, model, [_control(name, options) for name, options in choices.items()])


class NeedsReply(BaseException):
    """Leaves the learner's function, whatever it catches, until they have written a reply."""


class Variations(View):
    """Runs a function once for each choice that is asked for, and keeps a view of its result."""

    controls = "controls"

    def __init__(self, fn: Callable[..., Any], model: Model, inputs: list[Control]) -> None:
        if isinstance(model, DefaultReplay):  # A live model may have been chosen since.
            model = model.chosen() or model
        self.fn, self.model, self.inputs = fn, model, inputs
        self.views: dict[Choice, View] = {}
        self.missing: set[Choice] = set()
        self.replies: dict[Choice, list[Reply]] = {}  # Yours, when you are the model.
        self.waiting: dict[Choice, Asked] = {}  # The request that needs the next of those.
        self.chosen = (0,) * len(inputs)
        self.replayed = isinstance(model, Replay)
        self.result(self.chosen)
        if self.replayed:
            sizes = [len(control.values) for control in inputs]
            if prod(sizes) > MOST:
                raise UsageError(f"That is {prod(sizes):,} combinations. The most is {MOST}.")
            for choice in product(*map(range, sizes)):
                self.result(choice)

    def text(self) -> str:
        return "\n".join(f"=== {self.describe(c)}\n{view.text()}" for c, view in self.views.items())

    def html(self) -> Markup:
        others = [(self.describe(c), view) for c, view in self.views.items() if c != self.chosen]
        shown = self.views[self.chosen].html() if self.chosen in self.views else ""
        choice = self.describe(self.chosen)
        return shared().macro("basics.html", "variations", choice, shown, others)

    def widget(self) -> Any:
        from agentlib.display.switches import Switches

        return Switches(self).widget

    def result(self, choice: Choice) -> View:
        """What `fn` prints and returns for a choice."""
        if choice not in self.views:
            values = {c.name: c.values[i] for c, i in zip(self.inputs, choice, strict=True)}
            misses = Replay.misses  # The function may hide one, as by returning only run.answer.
            with redirect_stdout(io.StringIO()) as printed, self._you_reply(choice):
                try:
                    value = self.fn(**values)
                except Unrecorded as miss:
                    value = Static(draw("not_recorded", str(miss)), plain(miss))
                except NeedsReply:
                    asked = self.waiting[choice]
                    value = Static(
                        draw("to_answer", asked, "You are the model"),
                        plain(transcript(asked.request)),
                    )
            if Replay.misses > misses:
                self.missing.add(choice)
            parts = value if isinstance(value, tuple) else (value,)
            self.views[choice] = view_of((printed.getvalue().rstrip() or None, *parts))
        return self.views[choice]

    def reply(self, choice: Choice, reply: Reply) -> None:
        """Answer the waiting request. The function will start again, and get this far."""
        replies = self.replies.setdefault(choice, [])
        calls = with_ids(reply.calls, f"you_{len(replies)}")
        replies.append(replace(reply, calls=calls, source=Source("you")))
        del self.views[choice], self.waiting[choice]

    def describe(self, choice: Choice) -> str:
        pairs = zip(self.inputs, choice, strict=True)
        text = " · ".join(f"{control.title}: {control.labels[i]}" for control, i in pairs)
        return f"{text} (not recorded)" if choice in self.missing else text

    @contextmanager
    def _you_reply(self, choice: Choice) -> Iterator[None]:
        """A direct call to the human model would wait for `input`, so give it your replies."""
        replies = iter(self.replies.get(choice, ()))

        def complete(request: Request) -> Reply:
            if reply := next(replies, None):
                return reply
            self.waiting[choice] = Asked(1, "act", request, len(request.messages))
            raise NeedsReply

        if not self.model.human:
            yield
            return
        vars(self.model)["complete"] = complete
        try:
            yield
        finally:
            del vars(self.model)["complete"]
