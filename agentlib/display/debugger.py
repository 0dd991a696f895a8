"""A stepper that can also take a run on: step it, edit it, approve a call or be the model."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import ipywidgets as w

from agentlib.display.background import Job
from agentlib.display.controls import button, classed, guarded, row, show, stop_button
from agentlib.display.drawing import compare, draw
from agentlib.display.forms import ObservationForm, ReplyForm, chooser
from agentlib.display.outputs import changed
from agentlib.display.progress import Progress
from agentlib.display.stepper import Stepper
from agentlib.display.view import View, note
from agentlib.errors import ModelError
from agentlib.events import Asked, Stopped, code_of, last_delegated
from agentlib.messages import Call
from agentlib.models import SHORT_NAMES, Model, get_model, local
from agentlib.run import Run, Step
from agentlib.runtime.delegating import team
from agentlib.runtime.resuming import interrupted_call, sub_agent

OTHER_MODEL = (
    "The replies so far came from {}. One run never mixes two models, so the local model, "
    "SmolLM3, starts again from the question, and its tools run again. This run is kept."
)


@dataclass
class Version:
    name: str
    run: Run
    model: Model  # The one that takes this version on.
    parent: "Version | None" = None  # The version that was edited to make this one.


class Debugger(Stepper):
    """Every button is `agent.resume`. An edit makes a new version, and the old one stays.

    `showing` is told of each run that comes into view, and of its comparison if it has one.
    """

    def __init__(
        self, run: Run, one_at_a_time: bool, showing: Callable[[Run, View | None], None]
    ) -> None:
        self.agent, self.showing = run.agent, showing
        self.stride = 1 if one_at_a_time else None
        self.playing = run.agent.model.human  # You are the model, and need not be asked again.
        self.pressed = False  # Until a button is pressed, the keyboard belongs to the notebook.
        self.version = Version("Original", run, run.agent.model)
        self.versions = [self.version]
        self.edit_reply = button("Edit the reply", lambda: self._try(self._edit_reply))
        self.edit_seen = button("Edit the observation", lambda: self._try(self._edit_observation))
        self.editing = classed(w.Label(), "al-status")
        super().__init__(run)
        self.step = button("Run the next step", lambda: self._try(self._go_on, 1), primary=True)
        self.finish = button("Run to the end", lambda: self._try(self._go_on, None))
        self.job = Job(self.message, self._settle)
        self.menu, self.stop = row(), stop_button()
        self.offer, self.form, self.beside = row(), classed(w.VBox(), "al-form"), w.HTML()
        always = [self.step, self.finish, self.editing, self.edit_reply, self.edit_seen]
        self.buttons = row(self.offer, *always)
        self.tray.children = [self.menu, self.buttons, self.form, self.job.status, self.message]
        self.frame.children = [self.stop, *self.frame.children]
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
        self._running(False)
        missed = run.stop_reason == "unrecorded"
        needs_you = self.version.model.human or self._waiting_agent().model.human or missed
        cut_off = run.stop_reason == "interrupted" and interrupted_call(
            run.events, self.agent.tools
        )
        if isinstance(pending, Call):
            offers = [
                self._button("Approve", lambda: self._resume(approve=True), primary=True),
                self._button("Deny", lambda: self._resume(approve=False)),
            ]
        elif cut_off:
            offers = [
                self._button("Go on without its result", self._resume, primary=True),
                self._button("Run the call again", lambda: self._resume(approve=True)),
            ]
        elif isinstance(pending, Asked):
            offers = [self._button("Be the model", lambda: self._be_model(pending), needs_you)]
            offers += [self._button("Ask the local model", self._ask_local, True)] if missed else []
            if needs_you and self.playing:
                self._be_model(pending)
        self.offer.children = offers
        waits = isinstance(pending, Call) or cut_off or (pending and needs_you)
        for widget in self.step, self.finish:
            show(widget, not (run.ended or waits))
        show(self.offer, offers)
        parent = self.version.parent
        beside = compare(parent.run, run, (parent.name, self.version.name)) if parent else None
        self.beside.value = beside.html() if beside else ""
        if self.pressed:
            self.showing(run, beside)
            changed(self.widget)

    def _running(self, running: bool) -> None:
        (self.frame.add_class if running else self.frame.remove_class)("al-running")
        show(self.stop, running)
        show(self.tray, not running)

    def _resume(self, new: str = "", start: Run | None = None, **change: Any) -> None:
        """Go on from the run in view, as a `new` version if one is named, drawing as it goes."""
        start = start or self.run
        events = self.agent.resume_events(start, steps=self.stride, stream=True, **change)
        if new:
            self._add_version(new)
        progress = Progress(lambda run, draft: self.load(run, draft=draft), known=self.run.events)
        self._close_form()
        self.offer.children = []
        self.lens.value = "Step"
        # A sub-agent on the same model, or on recordings, changes model with its parent.
        own = {agent: agent.model for agent in team(self.agent)}
        if self.version.model is not self.agent.model:
            for agent, model in own.items():
                if model is own[self.agent] or model.name == "replay":
                    agent.model = self.version.model
        try:
            self._running(True)
            self.load(Run(e for e in start.events if not isinstance(e, Stopped)), draft="")
            with closing(events):  # Closing it hangs up on the model's server.
                for event in events:
                    progress.add(event)
        except KeyboardInterrupt:
            pass
        finally:
            for agent, model in own.items():
                agent.model = model
            if progress.events:
                self.version.run = self.agent.last_run
            self.load(self.version.run, change.get("step") if self.version.run.answer else None)
            self._settle()
            self._focus()

    def _add_version(self, name: str) -> None:
        name = f"Edit {len(self.versions)}: {name}"
        self.version = Version(name, self.run, self.version.model, self.version)
        self.versions.append(self.version)
        names = [version.name for version in self.versions]
        self.menu.children = chooser(
            "Showing", names, len(names) - 1, lambda index: self._try(self._switch, index)
        )

    def _ask_local(self, agreed: bool = False) -> None:
        """Hand the run to the local model, after a yes to anything that you may not expect."""
        others = {each.model for each in self.run.sources} - {"", SHORT_NAMES["smollm3"]}
        if others and not agreed:
            why = w.HTML(note(OTHER_MODEL.format(" and ".join(sorted(others)))).html())
            self._open([why], None, "Start again", lambda: self._ask_local(agreed=True))
        elif not local.ready():
            self._offer_download()
        else:
            model = get_model("local", **getattr(self.version.model, "options", {}))
            if others:
                self._add_version("the local model")
            self.version.model, self.playing = model, False
            self._resume(start=Run(self.run.events[:1]) if others else None)

    def _offer_download(self) -> None:
        if why := local.obstacle():
            raise ModelError(why)

        def download() -> None:
            show(self.form, False)
            self.job.start(lambda _: local.download(self.job.downloaded), downloaded)

        def downloaded(_: object) -> None:
            self.message.value = note("The local model is ready. You can ask it now.").html()

        self._open([w.HTML(note(local.offer()).html())], None, "Download it", download)

    def _focus(self) -> None:
        """Keep the keyboard here when the button that had it has gone."""
        can_step = self.step.layout.display != "none"
        target = self.typing or (self.step if can_step else self.next)
        if hasattr(target, "focus"):  # Not in ipywidgets 7, which Colab has.
            target.focus()

    def _go_on(self, stride: int | None) -> None:
        if not self.run.ended:
            self.stride = stride
            self._resume()

    def _switch(self, index: int) -> None:
        self.version = self.versions[index]
        self.load(self.version.run, self.at)
        self._settle()

    def _waiting_agent(self) -> Any:
        """The agent that the run stopped in, which may be a sub-agent."""
        agent, (own, inner) = self.agent, last_delegated(self.run.events)
        while inner:
            agent, (own, inner) = sub_agent(own, agent.tools), last_delegated(inner)
        return agent

    def _be_model(self, asked: Asked) -> None:
        form = ReplyForm(asked, self._waiting_agent().style)

        def send() -> None:
            self.playing = True
            self._resume(**form.change())

        self._open([w.HTML(draw("to_answer", asked))], form, "Send the reply", send)
        if self.run.stop_reason == "unrecorded":  # You can hand the part over at any step.
            buttons = self.form.children[-1]
            buttons.children += (self._button("Ask the local model", self._ask_local),)

    def _edit_reply(self, index: int = -1) -> None:
        step = self._step()
        replies = [(each.asked, each.replied.reply) for each in step.exchanges if each.replied]
        index %= len(replies)
        asked, reply = replies[index]
        form = ReplyForm(asked, self.agent.style, reply)
        names = [f"{n}. {reply}" for n, (_, reply) in enumerate(replies, 1)]
        menu = chooser("Reply", names, index, lambda i: self._try(self._edit_reply, i))
        self._open_edit("reply", menu, form, step=step.number, exchange=index)

    def _edit_observation(self, index: int | None = None) -> None:
        step = self._step()
        results = step.observations
        if index is None:  # A program's output comes after the results of its calls.
            index = len(results) - 1 if code_of(results[-1].call) else 0
        form = ObservationForm(results[index])
        names = [
            f"{n}. {'the output of the program' if code_of(seen.call) else seen.call}"
            for n, seen in enumerate(results, 1)
        ]
        menu = chooser("Call", names, index, lambda i: self._try(self._edit_observation, i))
        self._open_edit("observation", menu, form, step=step.number, call=index)

    def _open_edit(self, what: str, menu: list[Any], form: Any, **where: Any) -> None:
        name = f"the {what} in step {where['step']}"
        title = classed(w.Label(f"Change {name}. The original run is kept."), "al-form-title")

        def send() -> None:
            self.playing = self.version.model.human
            self._resume(name, **where, **form.change())

        self._open([title, *menu], form, "Run on from here", send)

    def _open(self, above: list[Any], form: Any, verb: str, send: Callable[[], None]) -> None:
        buttons = row(self._button(verb, send, primary=True), button("Cancel", self._cancel))
        self.form.children = [*above, *(form.widgets if form else ()), buttons]
        self.typing = form.text if form else buttons.children[0]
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
