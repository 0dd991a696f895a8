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
from agentlib.display.forms import FormBox, ObservationForm, ReplyForm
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
        self.edit_reply = button("Edit the reply", lambda: self._try(self._edit_reply))
        self.edit_result = button("Edit the observation", lambda: self._try(self._edit_observation))
        self.editing = classed(w.Label(), "al-status")
        super().__init__(versions.current.run)

        self.step = button("Run the next step", lambda: self._try(self._go_on, 1), primary=True)
        self.finish = button("Run to the end", lambda: self._try(self._go_on, None))
        self.notice, self.showing, self.offers = classed(row(), "al-notice"), row(), row()
        self.stop, self.comparison = stop_button(), w.HTML()
        self.buttons = row(
            self.offers, self.step, self.finish, self.editing, self.edit_reply, self.edit_result
        )
        self.form = FormBox(self.buttons, cancelled=self._focus)
        self.download = Job(self.message, ended=self._settle)
        self.tray.children = [
            self.showing,
            self.buttons,
            self.form.widget,
            self.download.status,
            self.message,
        ]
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
            again = button("Start again", lambda: self._try(self._switch, 0))
            self.notice.children = [w.Label(RESTORED), again]
        elif earlier:
            self.notice.children = [w.Label(IN_THE_MENU)]

    def _settle(self) -> None:
        """Offer whatever can be done with the run now that it has stopped."""
        run, versions = self.run, self.versions
        self._show_running(False)
        self.form.close()
        self.offers.children, must_choose = self._offers()
        for widget in self.step, self.finish:
            show(widget, not (run.ended or must_choose))
        if isinstance(run.pending, Asked) and run.stop_reason == "paused":
            self._be_model(run.pending)
        names = [each.name for each in versions.all]
        at = names.index(versions.current.name)
        self.showing.children = menu("Showing", names, at, lambda i: self._try(self._switch, i))
        comparison = versions.comparison()
        self.comparison.value = comparison.html() if comparison else ""
        if self.pressed:
            self.notice.children = []
            changed(self.widget)
            self._focus()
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

    def _focus(self) -> None:
        """Keep the keyboard here when its button has gone. Before a press, it is the notebook's."""
        can_step = self.step.layout.display != "none"
        target = self.form.first or (self.step if can_step else self.next)
        if self.pressed and hasattr(target, "focus"):  # Not in ipywidgets 7, which Colab has.
            target.focus()

    def _try(self, action: Callable[..., object], *args: Any) -> None:
        self.pressed = True
        guarded(action, self.message)(*args)

    def _button(self, text: str, action: Callable[[], object], primary: bool = False) -> Any:
        """A button for the run as it is now. A second click must not decide the next call."""
        run = self.run
        return button(text, lambda: self._try(action) if self.run is run else None, primary)

    def _confirm(self, question: str, verb: str, action: Callable[[], object]) -> None:
        self.form.open([w.HTML(note(question).html())], [self._button(verb, action, primary=True)])
        self._focus()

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
            change = form.change()
            if self.run.stop_reason == "unrecorded":  # The part is yours until you hand it over.
                self.versions.current.replier = "you"
            self._resume(**change)

        buttons = [self._button("Send the reply", send, primary=True), *self._local_button()]
        self.form.open([w.HTML(draw("to_answer", asked)), *form.widgets], buttons, form.text)
        self._focus()

    def _ask_local(self, agreed: bool = False) -> None:
        """Hand the run to the local model, after a yes to anything that you may not expect."""
        others = sorted({each.model for each in self.run.sources} - {"", SHORT_NAMES["smollm3"]})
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
            self.versions.current.replier = "local"
            self._resume(start=Run(self.run.events[:1]) if others else None)

    def _download(self) -> None:
        def done(_: object) -> None:
            self.message.value = note("The local model is ready. You can ask it now.").html()

        show(self.form.widget, False)
        self.download.start(lambda _: local.download(self.download.downloaded), done)

    # Editing.

    def _edit_reply(self, index: int = -1) -> None:
        step = self.run.steps[self.at - 1]
        replies = [(each.asked, each.replied.reply) for each in step.exchanges if each.replied]
        index %= len(replies)
        asked, reply = replies[index]
        names = [f"{n}. {reply}" for n, (_, reply) in enumerate(replies, 1)]
        which = menu("Reply", names, index, lambda i: self._try(self._edit_reply, i))
        form = ReplyForm(asked, self.agent.style, reply)
        self._open_edit("reply", which, form, step=step.number, exchange=index)

    def _edit_observation(self, index: int | None = None) -> None:
        step = self.run.steps[self.at - 1]
        results = step.observations
        if index is None:  # A program's output comes after the results of its calls.
            index = len(results) - 1 if code_of(results[-1].call) else 0
        names = [
            f"{n}. {'the output of the program' if code_of(result.call) else result.call}"
            for n, result in enumerate(results, 1)
        ]
        which = menu("Call", names, index, lambda i: self._try(self._edit_observation, i))
        form = ObservationForm(results[index])
        self._open_edit("observation", which, form, step=step.number, call=index)

    def _open_edit(self, what: str, which: list[Any], form: Any, **where: Any) -> None:
        name = f"the {what} in step {where['step']}"
        title = classed(w.Label(f"Change {name}. The original run is kept."), "al-form-title")
        send = self._button(
            "Run on from here", lambda: self._resume(name, **where, **form.change()), primary=True
        )
        self.form.open([title, *which, *form.widgets], [send], form.text)
        self._focus()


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
        yield
    finally:
        for each, replay in replays.items():
            each.model = replay
