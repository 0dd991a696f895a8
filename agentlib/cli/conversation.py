"""The person's side of a run in a terminal: questions, approvals and playing the model."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from itertools import islice

from agentlib import Agent, AgentError, Call, ModelError, Run
from agentlib.cli.terminal import Printer, console, row, say
from agentlib.display.steps import call_text
from agentlib.events import Asked, Stopped, Streamed
from agentlib.messages import Reply, Request
from agentlib.models.human import type_reply
from agentlib.models.transcript import transcript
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
        printer, playing = Printer(self.out), False
        row(self.out, "Question", question)
        with suppress(KeyboardInterrupt):
            while isinstance((run := self._follow(events, printer)).pending, Asked):
                if not (playing or self.agent.model.human):
                    printer.finish(Stopped(0, "unrecorded", why=NOT_RECORDED))
                    if not (someone_there() and answer_to(PLAY).lower() in YES):
                        return run
                reply, playing = self._play(run.pending, whole=not playing), True
                on_screen = len(run.events) - 1  # A resumed run begins with these events.
                events = islice(self.agent.resume_events(run, reply=reply), on_screen, None)
        run = self._last_run()
        cut = Stopped(0, "interrupted", why="You interrupted the run.")
        printer.show(cut if run.stop_reason == "interrupted" else run.events[-1])
        return run

    def _last_run(self) -> Run:
        assert self.agent.last_run
        return self.agent.last_run

    def _follow(self, events: Iterable[Streamed], printer: Printer) -> Run:
        try:
            with ExitStack() as waiting:
                for event in events:
                    waiting.close()
                    if not isinstance(event, Stopped):
                        printer.show(event)
                    if isinstance(event, Asked) and self.agent.model.live and self.out.is_terminal:
                        waiting.enter_context(self.out.status("Waiting for the model"))
        except ModelError:
            printer.finish()
            raise
        return self._last_run()

    def _play(self, asked: Asked, whole: bool) -> Reply:
        request = asked.request
        self.out.print(f"\nThe model is {'sent' if whole else 'also sent'}:", style="bold")
        say(transcript(request if whole else Request(asked.added, may_call=request.may_call)))
        return type_reply(request)
