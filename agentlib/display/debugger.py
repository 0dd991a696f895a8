"""A stepper that can also take a run on: step it, edit it, approve a call or be the model.

Every button is `agent.resume`. It runs on the notebook's own thread, as it would in a cell, because
a tool may hold something that belongs to that thread, such as an SQLite connection.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import ipywidgets as w

from agentlib.display.background import Job
from agentlib.display.controls import button, classed, guarded, menu, row, show, stop_button
from agentlib.display.drawing import draw
from agentlib.display.forms import ReplyForm, text_box
from agentlib.display.outputs import changed
from agentlib.display.progress import Progress
from agentlib.display.stepper import Stepper
from agentlib.display.versions import Versions
from agentlib.display.view import note
from agentlib.errors import AlreadyRan, ModelError
from agentlib.events import Asked, Stopped, code_of, last_delegated
from agentlib.messages import Call
from agentlib.models import SHORT_NAMES, get_model, local
from agentlib.models.human import Human
from agentlib.models.replay import Replay
from agentlib.run import Run
from agentlib.runtime.delegating import team
from agentlib.runtime.resuming import interrupted_call, sub_agent

OTHER_MODEL = (
    "The replies so far came from {}. One run never mixes two models, so the local model, "
    "SmolLM3, starts again from the question, and its tools run again. This run is kept."
)
ALREADY_RAN = "You have already approved this call once. Do you want it to run a second time?"
RESTORED = "This is your earlier work, as you left it."
IN_THE_MENU = "This is a new run. Your earlier work is in the Showing menu."


class Debugger(Stepper):
    """An edit makes a new version, and the old one stays."""

    def __init__(self, versions: Versions, one_at_a_time: bool) -> None:
        self.versions, self.agent = versions, versions.agent
        self.stride = 1 if one_at_a_time else None  # How many steps a button runs.
        self.step = button("Run the next step", self._pressing(self._go_on, 1), primary=True)
        self.finish = button("Run to the end", self._pressing(self._go_on, None))
        self.edit_reply = button("Edit the reply", self._pressing(self._edit_reply))
        self.edit_result = button("Edit the observation", self._pressing(self._edit_observation))
        self.editing = classed(w.Label(), "al-status")
        super().__init__(versions.current.run)

        self.notice, self.showing, self.offers = classed(row(), "al-notice"), row(), row()
        self.stop, self.comparison = stop_button(), w.HTML()
        edits = [self.editing, self.edit_reply, self.edit_result]
        self.buttons = row(self.offers, self.step, self.finish, *edits)
        self.form = classed(w.VBox(), "al-form")  # While it is open, it takes the buttons' place.
        self.download = Job(self.message, ended=self._settle)
        tray = [self.showing, self.buttons, self.form, self.download.status, self.message]
        self.tray.children = tray
        self.frame.children = [self.stop, self.notice, *self.frame.children]
        self.widget.children = [*self.widget.children, self.comparison]
        guarded(self._restore, self.message)()
        self._settle()

    # What is on the screen.

    def redraw(self) -> None:
        super().redraw()
        step = self.run.steps[self.at - 1] if self.run.steps else None
        self.editing.value = f"In step {self.at}:"
        for widget in self.editing, self.edit_reply:
            show(widget, step and step.exchanges[0].replied)
        show(self.edit_result, step and step.observations)

    def _restore(self) -> None:
        self.versions.restore()
        original, *earlier = self.versions.all
        if self.versions.current is not original:
            self.load(self.versions.current.run)
            again = button("Start again", self._pressing(self._switch, 0))
            self.notice.children = [w.Label(RESTORED), again]
        elif earlier:
            self.notice.children = [w.Label(IN_THE_MENU)]

    def _settle(self) -> None:
        """Offer whatever can be done with the run now that it has stopped."""
        run, versions = self.run, self.versions
        self._show_running(False)
        self.offers.children, must_choose = self._offers()
        for widget in self.step, self.finish:
            show(widget, not (run.ended or must_choose))
        if isinstance(run.pending, Asked) and run.stop_reason == "paused":
            self._be_model(run.pending)
        else:
            self._close_form()
        names = [each.name for each in versions.all]
        at = names.index(versions.current.name)
        self.showing.children = menu("Showing", names, at, self._pressing(self._switch))
        comparison = versions.comparison()
        self.comparison.value = comparison.html() if comparison else ""
        if self.pressed:
            self.notice.children = []
            changed(self.widget)
            versions.save()

    def _offers(self) -> tuple[list[Any], bool]:
        """The buttons for what the run waits for, and whether it cannot go on without one."""
        pending, reason = self.run.pending, self.run.stop_reason
        if isinstance(pending, Call):
            why = w.Text(placeholder="Why not? (optional)", continuous_update=False)
            approve = self._button("Approve", self._approve, primary=True)
            deny = self._button("Deny", lambda: self._resume(approve=False, reason=why.value))
            return [approve, deny, classed(why, "al-reason")], True
        if reason == "interrupted" and interrupted_call(self.run.events, self.agent.tools):
            go_on = self._button("Go on without its result", self._resume, primary=True)
            return [go_on, self._button("Run the call again", self._approve)], True
        if isinstance(pending, Asked):
            needs_you = reason in ("paused", "unrecorded")
            be_model = self._button("Be the model", lambda: self._be_model(pending), needs_you)
            return [be_model, *self._local_button(primary=True)], needs_you
        return [], False

    def _local_button(self, primary: bool = False) -> list[Any]:
        if self.run.stop_reason == "unrecorded" or self.versions.current.replier == "you":
            return [self._button("Ask the local model", self._ask_local, primary)]
        return []

    def _show_running(self, running: bool) -> None:
        (self.frame.add_class if running else self.frame.remove_class)("al-running")
        show(self.stop, running)
        show(self.tray, not running)

    def _open_form(self, widgets: list[Any], buttons: list[Any], first: Any) -> None:
        self.form.children = [*widgets, row(*buttons, button("Cancel", self._close_form))]
        show(self.form, True)
        show(self.buttons, False)
        self._focus(first)

    def _close_form(self) -> None:
        self.form.children = []
        show(self.form, False)
        show(self.buttons, True)
        self._focus(self.next if self.step.layout.display == "none" else self.step)

    def _confirm(self, question: str, verb: str, action: Callable[[], object]) -> None:
        yes = self._button(verb, action, primary=True)
        self._open_form([w.HTML(note(question).html())], [yes], yes)

    def _focus(self, widget: Any) -> None:
        """Keep the keyboard here when its button has gone. Before a press, it is the notebook's."""
        if self.pressed and hasattr(widget, "focus"):  # Not in ipywidgets 7, which Colab has.
            widget.focus()

    def _pressing(self, action: Callable[..., object], *args: Any) -> Callable[..., None]:
        """The callback for a control. It notes the press, and shows any error."""

        def press(*chosen: Any) -> None:
            self.pressed = True
            guarded(action, self.message)(*args, *chosen)

        return press

    def _button(self, text: str, action: Callable[[], object], primary: bool = False) -> Any:
        """A button for the run as it is now. A second click must not decide the next call."""
        run, press = self.run, self._pressing(action)
        return button(text, lambda: press() if self.run is run else None, primary)

    # Going on.

    def _resume(self, edit: str = "", start: Run | None = None, **change: Any) -> None:
        """Go on from the run in view, drawing as it goes. An `edit` names a new version."""
        start = start or self.run
        if edit:
            self.versions.add(edit)
        version = self.versions.current
        progress = Progress(lambda run, draft: self.load(run, draft=draft), known=self.run.events)
        self.lens.value = "Step"
        try:
            self._show_running(True)
            self.load(Run(e for e in start.events if not isinstance(e, Stopped)), draft="")
            with _in_place_of_recordings(self.agent, version.replier):
                events = self.agent.resume_events(start, steps=self.stride, stream=True, **change)
                with closing(events):  # Closing it hangs up on the model's server.
                    for event in events:
                        progress.add(event)
        except KeyboardInterrupt:
            pass
        finally:
            if progress.events:
                version.run = self.agent.last_run
            self.load(version.run, change.get("step") if version.run.answer else None)
            self._settle()

    def _go_on(self, stride: int | None) -> None:
        if not self.run.ended:
            self.stride = stride
            self._resume()

    def _switch(self, index: int) -> None:
        self.versions.current = self.versions.all[index]
        run = self.versions.current.run
        self.load(run, None if run.pending else self.at)
        self._settle()

    def _approve(self) -> None:
        try:
            self._resume(approve=True)
        except AlreadyRan:
            self._confirm(
                ALREADY_RAN, "Run it again", lambda: self._resume(approve=True, again=True)
            )

    def _be_model(self, asked: Asked) -> None:
        form = ReplyForm(asked, _waiting_agent(self.agent, self.run).style)

        def send() -> None:
            reply = form.read()
            if self.run.stop_reason == "unrecorded":  # The part is yours until you hand it over.
                self.versions.current.replier = "you"
            self._resume(reply=reply)

        buttons = [self._button("Send the reply", send, primary=True), *self._local_button()]
        self._open_form([w.HTML(draw("to_answer", asked)), *form.widgets], buttons, form.text)

    def _ask_local(self, agreed: bool = False) -> None:
        """Hand the run to the local model, after a yes to anything that you may not expect."""
        so_far = {each.model for each in self.run.sources} - {""}
        on_base = so_far == {SHORT_NAMES["smollm3"]}  # As the lessons' recordings are.
        others = [] if on_base else sorted(so_far - {local.name()})
        if others and not agreed:
            question = OTHER_MODEL.format(" and ".join(others))
            self._confirm(question, "Start again", lambda: self._ask_local(agreed=True))
        elif not local.ready():
            if why := local.obstacle():
                raise ModelError(why)
            self._confirm(local.offer(), "Download it", self._download)
        else:
            if others:
                self.versions.add("the local model")
            self.versions.current.replier = "base" if on_base else "local"
            self._resume(start=Run(self.run.events[:1]) if others else None)

    def _download(self) -> None:
        def done(_: object) -> None:
            self.message.value = note("The local model is ready. You can ask it now.").html()

        show(self.form, False)
        self.download.start(lambda _: local.download(self.download.downloaded), done)

    # Editing.

    def _edit_reply(self, index: int = -1) -> None:
        step = self.run.steps[self.at - 1]
        replies = [(each.asked, each.replied.reply) for each in step.exchanges if each.replied]
        index %= len(replies)
        asked, reply = replies[index]
        names = [f"{n}. {reply}" for n, (_, reply) in enumerate(replies, 1)]
        which = menu("Reply", names, index, self._pressing(self._edit_reply))
        form = ReplyForm(asked, self.agent.style, reply)
        widgets = [*which, *form.widgets]
        self._edit("reply", widgets, form.text, lambda: {"exchange": index, "reply": form.read()})

    def _edit_observation(self, index: int | None = None) -> None:
        step = self.run.steps[self.at - 1]
        results = step.observations
        if index is None:  # A program's output comes after the results of its calls.
            index = len(results) - 1 if code_of(results[-1].call) else 0
        names = [
            f"{n}. {'the output of the program' if code_of(result.call) else result.call}"
            for n, result in enumerate(results, 1)
        ]
        which = menu("Call", names, index, self._pressing(self._edit_observation))
        label = "What the program is given" if results[index].in_code else "What the model is told"
        box = text_box(label, results[index].text, rows=3)
        self._edit(
            "observation", [*which, box], box, lambda: {"call": index, "observation": box.value}
        )

    def _edit(
        self, what: str, widgets: list[Any], first: Any, change: Callable[[], dict[str, Any]]
    ) -> None:
        """Open a form for the step in view. `change` gives the arguments for `agent.resume`."""
        step, name = self.at, f"the {what} in step {self.at}"
        title = classed(w.Label(f"Change {name}. The original run is kept."), "al-form-title")
        send = self._button(
            "Run on from here", lambda: self._resume(name, step=step, **change()), primary=True
        )
        self._open_form([title, *widgets], [send], first)


def _waiting_agent(agent: Any, run: Run) -> Any:
    """The agent that the run stopped in, which may be a sub-agent."""
    own, inner = last_delegated(run.events)
    while inner:
        agent = sub_agent(own, agent.tools)
        own, inner = last_delegated(inner)
    return agent


@contextmanager
def _in_place_of_recordings(agent: Any, replier: str) -> Iterator[None]:
    """Within this block you or the local model reply, for this agent and its sub-agents."""
    replays = {each: each.model for each in team(agent) if isinstance(each.model, Replay)}
    try:
        for each, replay in replays.items():
            if replier == "you":
                each.model = Human()
            elif replier == "local":
                each.model = get_model("local", **replay.options)
            elif replier == "base":
                each.model = get_model("local", adapter=None, **replay.options)
        yield
    finally:
        for each, replay in replays.items():
            each.model = replay
