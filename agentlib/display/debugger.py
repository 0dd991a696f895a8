"""A stepper that can also take a run on: step it, edit it, approve a call or be the model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import ipywidgets as w

from agentlib.agent import Agent
from agentlib.display.controls import button, classed, guarded, row, show
from agentlib.display.forms import ObservationForm, ReplyForm, chooser
from agentlib.display.live import Progress
from agentlib.display.runs import compare, draw
from agentlib.display.stepper import Stepper
from agentlib.events import Asked
from agentlib.messages import Call
from agentlib.run import Run, Step


@dataclass
class Version:
    name: str
    run: Run
    parent: "Version | None" = None  # The version that was edited to make this one.


class Debugger(Stepper):
    """Every button is `agent.resume`. An edit makes a new version, and the old one stays."""

    def __init__(self, run: Run, agent: Agent, one_at_a_time: bool = False) -> None:
        self.agent = agent
        self.stride = 1 if one_at_a_time else None
        self.playing = agent.model.human  # Whether you are the model, and need not be asked again.
        self.pressed = False  # Until a button is pressed, the keyboard belongs to the notebook.
        self.version = Version("Original", run)
        self.versions = [self.version]
        self.edit_reply = button("Edit the reply", lambda: self._try(self._edit_reply))
        self.edit_seen = button("Edit the observation", lambda: self._try(self._edit_observation))
        self.editing = classed(w.Label(), "al-status")
        super().__init__(run)
        self.step = button("Run the next step", lambda: self._try(self._go_on, 1), primary=True)
        self.finish = button("Run to the end", lambda: self._try(self._go_on, None))
        self.menu = row()
        self.offer, self.form, self.beside = row(), classed(w.VBox(), "al-form"), w.HTML()
        always = [self.step, self.finish, self.editing, self.edit_reply, self.edit_seen]
        self.buttons = row(self.offer, *always)
        self.tray.children = [self.menu, self.buttons, self.form, self.message]
        self.widget.children = [*self.widget.children, self.beside]
        self._settle()

    def redraw(self) -> None:
        super().redraw()
        step = self._step() if self.run.steps else None
        self.editing.value = f"In step {self.at}:"
        for widget in self.editing, self.edit_reply:
            show(widget, step and step.exchanges[0].replied)
        show(self.edit_seen, step and step.observations)

    def _step(self) -> Step:
        return self.run.steps[self.at - 1]

    def _try(self, action: Callable[..., object], *args: Any) -> None:
        self.pressed = True
        guarded(action, self.message)(*args)

    def _button(self, text: str, action: Callable[[], object], primary: bool = False) -> Any:
        """A button for the run as it is now. A second click must not decide the next call."""
        run = self.run
        return button(text, lambda: self._try(action) if self.run is run else None, primary)

    def _settle(self) -> None:
        """Offer whatever can be done with the run now that it has stopped."""
        run, pending = self.run, self.run.pending
        offers: list[Any] = []
        self._close_form()
        needs_you = self.agent.model.human or run.stop_reason == "unrecorded"
        if isinstance(pending, Call):
            offers = [
                self._button("Approve", lambda: self._resume(approve=True), primary=True),
                self._button("Deny", lambda: self._resume(approve=False)),
            ]
        elif isinstance(pending, Asked):
            offers = [self._button("Be the model", lambda: self._be_model(pending), needs_you)]
            if needs_you and self.playing:
                self._be_model(pending)
        self.offer.children = offers
        unfinished = run.stop_reason in (None, "paused", "interrupted")
        can_go_on = unfinished and not isinstance(pending, Call) and not (pending and needs_you)
        for widget in self.step, self.finish:
            show(widget, can_go_on)
        show(self.offer, offers)
        parent = self.version.parent
        names = (parent.name if parent else "", self.version.name)
        self.beside.value = compare(parent.run, run, names).html() if parent else ""

    def _resume(self, new: str = "", **change: Any) -> None:
        """Go on from the run in view, as a `new` version if one is named, drawing as it goes."""
        events = self.agent.resume_events(self.run, steps=self.stride, stream=True, **change)
        if new:
            self.version = Version(f"Edit {len(self.versions)}: {new}", self.run, self.version)
            self.versions.append(self.version)
            names = [version.name for version in self.versions]
            self.menu.children = chooser("Showing", names, len(names) - 1, self._switch)
        progress = Progress(lambda run, draft: self.load(run, draft=draft), known=self.run.events)
        self._close_form()
        self.offer.children = []
        self.lens.value = "Step"
        try:
            for event in events:
                progress.add(event)
        except KeyboardInterrupt:
            pass
        finally:
            self.version.run = self.agent.last_run or self.run
            self.load(self.version.run, change.get("step") if self.version.run.answer else None)
            self._settle()
            self._focus()

    def _focus(self) -> None:
        """Keep the keyboard here when the button that had it has gone."""
        can_step = self.step.layout.display != "none"
        (self.typing or (self.step if can_step else self.next)).focus()

    def _go_on(self, stride: int | None) -> None:
        if self.run.stop_reason in (None, "paused", "interrupted"):
            self.stride = stride
            self._resume()

    def _switch(self, index: int) -> None:
        self.version = self.versions[index]
        self.load(self.version.run, self.at)
        self._settle()

    def _be_model(self, asked: Asked) -> None:
        form = ReplyForm(self.agent, asked)

        def send() -> None:
            self.playing = True
            self._resume(**form.change())

        self._open([w.HTML(draw("to_answer", asked))], form, "Send the reply", send)

    def _edit_reply(self, index: int = -1) -> None:
        step = self._step()
        replies = [(each.asked, each.replied.reply) for each in step.exchanges if each.replied]
        index %= len(replies)
        form = ReplyForm(self.agent, *replies[index])
        names = [f"{n}. {reply}" for n, (_, reply) in enumerate(replies, 1)]
        menu = chooser("Reply", names, index, lambda i: self._try(self._edit_reply, i))
        self._open_edit("reply", menu, form, step=step.number, exchange=index)

    def _edit_observation(self, index: int = 0) -> None:
        step = self._step()
        form = ObservationForm(step.observations[index])
        names = [f"{n}. {seen.call}" for n, seen in enumerate(step.observations, 1)]
        menu = chooser("Call", names, index, lambda i: self._try(self._edit_observation, i))
        self._open_edit("observation", menu, form, step=step.number, call=index)

    def _open_edit(self, what: str, menu: list[Any], form: Any, **where: int) -> None:
        name = f"the {what} in step {where['step']}"
        title = classed(w.Label(f"Change {name}. The original run is kept."), "al-form-title")

        def send() -> None:
            self.playing = self.agent.model.human
            self._resume(name, **where, **form.change())

        self._open([title, *menu], form, "Run on from here", send)

    def _open(self, above: list[Any], form: Any, verb: str, send: Callable[[], None]) -> None:
        buttons = row(self._button(verb, send, primary=True), button("Cancel", self._cancel))
        self.form.children = [*above, *form.widgets, buttons]
        self.typing = form.text
        show(self.form, True)
        show(self.buttons, False)
        if self.pressed:
            self._focus()

    def _cancel(self) -> None:
        self._close_form()
        self._focus()

    def _close_form(self) -> None:
        self.form.children, self.typing = [], None
        show(self.form, False)
        show(self.buttons, True)
