"""An agent: a model, some tools and a style, with the ways to start and resume the loop."""

import inspect
import uuid
from collections.abc import AsyncGenerator, Callable, Generator, Iterable, Mapping
from contextlib import aclosing
from dataclasses import fields, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from agentlib.errors import ModelError, UsageError, check_options
from agentlib.events import Asked, Event, Listener, Observed, Started, Stopped, Streamed
from agentlib.loop import loop
from agentlib.memory import Memory
from agentlib.messages import Request
from agentlib.models.base import Model
from agentlib.plumbing.text import safe
from agentlib.plumbing.views import watching
from agentlib.run import Run
from agentlib.runtime.approval import Approver, use_approval
from agentlib.runtime.budget import Budget
from agentlib.runtime.delegating import AgentTool
from agentlib.runtime.endings import Stop
from agentlib.runtime.hooks import NAMES, Callbacks, Hooks
from agentlib.runtime.journal import Journal
from agentlib.runtime.resuming import (
    UNKNOWN,
    Change,
    interrupted_call,
    resumed_events,
    steps_finished,
)
from agentlib.runtime.streaming import AnswerChunks
from agentlib.styles import STYLES, Style
from agentlib.tools import by_name

if TYPE_CHECKING:
    from agentlib.runtime.bridges import AsyncBridge

MAX_QUESTION = 1_000_000  # Characters.


class Agent(Hooks):
    """Answers questions by asking a model which tools to run. docs/agents.md has each option."""

    def __init__(
        self,
        model: Model,
        tools: Iterable[Callable[..., Any]] = (),
        style: str | type[Style] | None = None,
        instructions: str = "",
        max_steps: int = 10,
        memory: Memory | None = None,
        *,
        output: type[BaseModel] | None = None,
        output_retries: int = 2,
        clock: Callable[[], date] | date = date.today,
        prompts: Mapping[str, Any] | str | Path | None = None,
        budget: int | None = 100_000,
        max_observation: int = 8000,
        max_context: int | None = None,
        approve: Approver | None = None,
        **callbacks: Callable[..., Any],
    ) -> None:
        options = list(inspect.signature(Agent.__init__).parameters)[1:-1]  # Not self, callbacks.
        check_options("Agent", callbacks, [*options, *NAMES])
        if not isinstance(model, Model):
            raise UsageError("An agent's first argument is a model, such as get_model().")
        if not isinstance(memory, Memory | None):
            raise UsageError('memory must be a Memory, such as Memory("name").')
        if not (callable(clock) or isinstance(clock, date)):
            raise UsageError("clock must be a date, or a function that returns one.")
        if approve is not None and (not callable(approve) or inspect.iscoroutinefunction(approve)):
            raise UsageError("approve must be a plain function, such as lambda call: False.")
        self.model, self.tools, self.memory, self.clock = model, by_name(tools), memory, clock
        self.approve, self.callbacks = approve, callbacks
        self.max_steps = _whole_number("max_steps", max_steps)
        self.budget = None if budget is None else _whole_number("budget", budget)
        typed_answer = None
        if output is not None:
            from agentlib.styles.output import Output

            typed_answer = Output(output)
        self.style = _style_class(model.default_style if style is None else style)(
            self.tools,
            instructions,
            prompts,
            _whole_number("max_observation", max_observation),
            typed_answer,
            _whole_number("output_retries", output_retries, least=0),
            None if max_context is None else _whole_number("max_context", max_context),
        )
        self.style_name = self.style.name
        self._last_events: list[Event] = []

    def run(self, question: str) -> Run:
        """Answer a question."""
        events = self._new_events(question)
        with watching(self) as show:  # In a notebook, `show` draws a slow run as it goes.
            return self._run(events, show, stream=bool(show))

    def resume(
        self, run: Run, step: int | None = None, steps: int | None = None, **change: Any
    ) -> Run:
        """A new run that goes on from the end of `step` (by default, from where `run` stopped).

        One change can be made first:

        - `approve=` decides a waiting call. With False, `reason=` tells the model why. To approve
          a call that you have approved before, add `again=True`.
        - `reply=` takes the place of the step's last reply, or that of its `exchange=`.
        - `observation=` takes the place of its first result, or that of its `call=`.

        With `steps=`, it pauses after that many more steps.
        """
        events = self._old_events(run, step, change)
        with watching(self) as show:
            return self._run(events, show, stream=bool(show), steps=steps)

    def start(self, question: str) -> Run:
        """A run that is paused before its first step, to take on with `resume(run, steps=1)`."""
        return self._run(self._new_events(question), steps=0)

    @property
    def last_run(self) -> Run | None:
        """The newest run, as far as it got. After Ctrl-C, this is where its steps are."""
        return self._so_far(self._last_events) if self._last_events else None

    def __repr__(self) -> str:
        return f"<agent, {self.style_name} style, with tools: {', '.join(self.tools) or 'none'}>"

    # Every run, new or resumed, is a list of events that is given to `_run`.

    def _new_events(self, question: str) -> list[Event]:
        """A new run starts with one event."""
        if not isinstance(question, str) or not 0 < len(question.strip()) <= MAX_QUESTION:
            raise UsageError(f"A question is some text, of up to {MAX_QUESTION:,} characters.")
        run_id = _new_id()
        today = self.clock() if callable(self.clock) else self.clock
        start = Started(
            run_id,
            origin=run_id,
            question=safe(question),
            style=self.style.name,
            today=today.isoformat()[:10],
            max_steps=self.max_steps,
            opening=Request(()),
        )
        history = []
        if self.memory is not None:
            if (last := self.last_run) and last.stop_reason == "interrupted":
                self._remember(last)  # Its stream of events may have been left open.
            history = [message.made_safe() for message in self.memory.recent()]
            start = replace(start, unknown=self.memory.unknown_calls())
        return [replace(start, opening=self.style.opening(start, history))]

    def _old_events(self, run: Run, step: int | None, options: dict[str, Any]) -> list[Event]:
        """A resumed run starts with the old run's events, and the change that was asked for."""
        check_options("resume", options, ["step", "steps", *(f.name for f in fields(Change))])
        if run.start.style != self.style.name:
            raise UsageError(f"Only an agent in the {run.start.style} style can resume this run.")
        change = Change(**options)
        events = resumed_events(run.events, self.tools, step, change)
        if change.approve:
            # To retry an interrupted call needs a new yes, so that is noted under this run's id.
            is_retry = interrupted_call(run.events, self.tools) is not None
            use_approval(events, change.again, attempt=run.id if is_retry else "")
        # An edited copy of a finished run is a "branch". It is an experiment, so memory ignores it.
        edited = step is not None or change.count > 0
        branch = run.start.branch or (run.ended and edited)
        events[0] = replace(run.start, run_id=_new_id(), branch=branch)
        return events

    def _run(
        self,
        events: list[Event],
        listener: Listener | None = None,
        stream: bool = False,
        steps: int | None = None,
        bridge: "AsyncBridge | None" = None,
        parent: Journal | None = None,
    ) -> Run:
        """Run the loop from the top. The journal adds to `events`, which are then the whole run."""
        self._last_events = events
        hooks = Callbacks(self, self.callbacks, events[0])
        stream = stream or "on_answer_chunk" in hooks.functions
        listeners: list[Listener] = [hooks.hear] if hooks.functions else []
        if listener:
            listeners.append(listener)
        if stream:
            listeners = [AnswerChunks(self.style.answer_so_far, listeners, events[-1]).hear]
        journal = Journal(
            events,
            self.model,
            self.tools,
            Budget(self.budget, parent.budget if parent else None),
            listeners,
            approve=self.approve or (parent.approve if parent else None),
            stream=stream,
            pause_after=None if steps is None else steps_finished(events) + steps,
            parent=parent,
            bridge=bridge,
        )
        if listener and not parent:
            for event in list(events):  # It hears the old events first.
                listener(event)
        if isinstance(events[-1], Asked) and not self.model.human:  # It is about to be sent again.
            hooks.hear(events[-1])

        try:
            end = loop(self.style, journal)
        except Stop as stop:  # A pause, or a limit.
            end = Stopped(journal.step, stop.reason, stop.answer, stop.why)
        except BaseException as error:  # Ctrl-C, or a failure. The calls so far have still run.
            self._remember(self._so_far(events))
            if isinstance(error, ModelError):
                error.run = self._so_far(events, why=safe(str(error)))
                hooks.call("on_error", error)
            raise
        self._remember(Run([*events, end]))
        journal.write(end)  # This adds it to `events`.
        return Run(events, self)

    def _remember(self, run: Run) -> None:
        if self.memory is None:
            return
        interrupted = None
        if run.stop_reason == "interrupted" and (call := interrupted_call(run.events, self.tools)):
            interrupted = Observed(0, call, UNKNOWN, error=True, unknown=True)
        self.memory.remember(run, interrupted)

    def _so_far(self, events: list[Event], why: str = "") -> Run:
        """A run that may have been cut off, as a Run that can be shown and resumed."""
        last = events[-1]
        if isinstance(last, Stopped):
            return Run(events, self)
        if not why and (call := interrupted_call(events, self.tools)):
            why = (
                f"The run was interrupted during {call}, whose outcome is unknown. "
                "agent.resume(agent.last_run) tells the model so. To run the call again, "
                "add approve=True."
            )
        why = why or "The run was interrupted. agent.resume(agent.last_run) goes on from here."
        return Run([*events, Stopped(last.step, "interrupted", why=why)], self)

    # As a tool of another agent: see runtime/delegating.py.

    def as_tool(self, name: str, description: str) -> AgentTool:
        """This agent as a tool for another. The tool's one argument is `question`."""
        return AgentTool.of(self, name, description)

    def run_for(
        self, parent: Journal, question: str, events: list[Event], listener: Listener
    ) -> Run:
        """Run as a tool of the agent with this journal, going on from any `events`."""
        if not events:
            events = self._new_events(question)
            listener(events[0])
        return self._run(events, listener, parent.stream, bridge=parent.bridge, parent=parent)

    # As a generator, and for async code: see runtime/bridges.py.

    def events(self, question: str, stream: bool = False) -> Generator[Streamed, None, None]:
        """Yield each event as it happens. With `stream`, drafts and answer chunks come too."""
        return self._events(self._new_events(question), stream)

    def resume_events(
        self,
        run: Run,
        step: int | None = None,
        steps: int | None = None,
        stream: bool = False,
        **change: Any,
    ) -> Generator[Streamed, None, None]:
        """`resume` as a generator. It begins with the events that are kept from `run`."""
        return self._events(self._old_events(run, step, change), stream, steps)

    async def arun(self, question: str) -> Run:
        """`run` for async code. Async tools run on the caller's event loop."""
        return await self._arun(self._new_events(question))

    async def aresume(
        self, run: Run, step: int | None = None, steps: int | None = None, **change: Any
    ) -> Run:
        """`resume` for async code."""
        return await self._arun(self._old_events(run, step, change), steps)

    def run_stream(self, question: str) -> AsyncGenerator[Streamed, None]:
        """`events(question, stream=True)` for `async for`."""
        return self._async_events(self._new_events(question), stream=True)

    def _events(
        self, events: list[Event], stream: bool, steps: int | None = None
    ) -> Generator[Streamed, None, None]:
        from agentlib.runtime.bridges import as_generator

        return as_generator(lambda listener: self._run(events, listener, stream, steps))

    def _async_events(
        self, events: list[Event], stream: bool, steps: int | None = None
    ) -> AsyncGenerator[Streamed, None]:
        from agentlib.runtime.bridges import as_async_generator

        return as_async_generator(
            lambda listener, bridge: self._run(events, listener, stream, steps, bridge)
        )

    async def _arun(self, events: list[Event], steps: int | None = None) -> Run:
        with watching(self) as show:
            async with aclosing(self._async_events(events, bool(show), steps)) as happening:
                async for event in happening:
                    if show:
                        show(event)
        return Run(events, self)


def _style_class(style: str | type[Style]) -> type[Style]:
    if isinstance(style, type) and issubclass(style, Style):
        return style
    if isinstance(style, str) and style in STYLES:
        return STYLES[style]
    raise UsageError(
        f"There is no style {style!r}. Choose from: {', '.join(STYLES)}, or a subclass of Style."
    )


def _whole_number(name: str, value: int, least: int = 1) -> int:
    if type(value) is not int or value < least:
        raise UsageError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return value


def _new_id() -> str:
    return uuid.uuid4().hex[:12]
