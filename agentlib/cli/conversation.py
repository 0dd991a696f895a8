"""The person's side of a run in a terminal: questions, approvals and playing the model."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from agentlib import Agent, AgentError, Call, ModelError, Run
from agentlib.cli.terminal import Printer, console, row
from agentlib.display.steps import call_text
from agentlib.events import Asked, Stopped, Streamed
from agentlib.messages import Reply, Request
from agentlib.models.human import type_reply
from agentlib.models.transcript import transcript
from agentlib.plumbing.text import printable
from agentlib.tools.schemas import describe

YES = ("y", "yes")
PLAY = "\nWrite the model's reply yourself? [y/N]"
NOT_RECORDED = (
    "This request was not recorded, so it needs a live model: add --model local, which is free, "
    "or --model human to reply yourself."
)


def someone_there() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def answer_to(question: str) -> str:
    console().print(f"{question} ", end="", style="bold")
    with suppress(EOFError):
        return input().strip()
    return ""


def approve(call: Call) -> bool | str:
    """Only a person can say yes: text that was piped in cannot. Other words are a reason."""
    if not someone_there():
        row(console(), "Approve", f"{call.name} needs a yes, and there is nobody to ask.")
        return False
    row(console(), "Approve", call_text(call), "magenta", limit=None)
    answer = answer_to("  Run this call? [y/N, or tell the model why not]")
    if answer.lower() in (*YES, "n", "no", ""):
        return answer.lower() in YES
    return answer


class Conversation:
    def __init__(self, agent: Agent) -> None:
        self.agent, self.out = agent, console()

    def chat(self) -> None:
        self.out.print(f"Tools: {', '.join(self.agent.tools) or 'none'}.")
        self.out.print("Ask a question. /tools shows their labels, /reset forgets, /quit ends.")
        with suppress(EOFError, KeyboardInterrupt):
            while (line := input("\n> ").strip()).lower() not in ("/quit", "quit", "/exit", "exit"):
                try:
                    if line.lower() == "/reset" and self.agent.memory is not None:
                        self.agent.memory.reset()
                        self.out.print("Forgotten.")
                    elif line.lower() == "/tools":
                        for each in self.agent.tools.values():
                            row(self.out, "Tool", describe(each.schema)[2:], "yellow", limit=None)
                    elif line:
                        self.ask(line)
                except AgentError as error:
                    row(self.out, "Error", str(error), "red")

    def ask(self, question: str) -> Run:
        """Print a run as it happens. Where it lacks a reply, the person can write one."""
        events: Iterable[Streamed] = self.agent.events(question)
        printer, playing = Printer(self.out), self.agent.model.human
        row(self.out, "Question", question)
        first = True
        with suppress(KeyboardInterrupt):
            while isinstance((run := self._follow(events, printer)).pending, Asked):
                if not playing:
                    printer.finish(Stopped(0, "unrecorded", why=NOT_RECORDED))
                    if not (someone_there() and answer_to(PLAY).lower() in YES):
                        return run
                reply = self._play(run.pending, whole=first)
                playing, first = True, False
                # A resumed run begins with the events that are already on the screen.
                events = islice(
                    self.agent.resume_events(run, reply=reply), len(run.events) - 1, None
                )
        run = self._run()
        cut = Stopped(0, "interrupted", why="You interrupted the run.")
        printer.show(cut if run.stop_reason == "interrupted" else run.events[-1])
        return run

    def _run(self) -> Run:
        run = self.agent.last_run
        assert run is not None
        return run

    def _follow(self, events: Iterable[Streamed], printer: Printer) -> Run:
        waiting = self.out.status("Waiting for the model")
        try:
            for event in events:
                waiting.stop()
                if not isinstance(event, Stopped):
                    printer.show(event)
                if isinstance(event, Asked) and self.agent.model.live and self.out.is_terminal:
                    waiting.start()
        except ModelError:
            waiting.stop()
            printer.finish()
            raise
        finally:
            waiting.stop()
        return self._run()

    def _play(self, asked: Asked, whole: bool) -> Reply:
        request = asked.request
        self.out.print(
            "\nThe model is sent:" if whole else "\nThe model is also sent:", style="bold"
        )
        shown = request if whole else Request(asked.added, may_call=request.may_call)
        self.out.print(printable(transcript(shown)), soft_wrap=True)
        return type_reply(request)
