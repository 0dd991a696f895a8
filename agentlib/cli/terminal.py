"""Runs as text in a terminal. Whatever a model or a tool wrote is shown, and never obeyed."""

import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from agentlib.display.steps import Reader, Row, each_once
from agentlib.events import Asked, Decided, Delegated, Replied, Stopped, Streamed, unwrapped
from agentlib.messages import Reply, Usage
from agentlib.plumbing.text import printable

LONGEST = 2000  # Characters shown of one thought, call or result. An answer is shown whole.
MARGIN = 11
COLOURS = {"thought": "blue", "action": "yellow", "observation": "green", "problem": "red"}
LABELS = {"Action": "Call", "Observation": "Result"}  # Shorter, to fit the margin.


def console(stderr: bool = False) -> Console:
    """A console that reads no markup or emoji codes, and survives a narrow encoding."""
    stream = sys.stderr if stderr else sys.stdout
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="replace")
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str, stderr: bool = False) -> None:
    """Print any text safely. It is not wrapped, so that a path or a command can be copied."""
    console(stderr).print(printable(text), soft_wrap=True)


def row(out: Console, label: str, text: str, colour: str = "", limit: int | None = LONGEST) -> None:
    """A label, and text that stays to the right of it, so that it cannot pass for a label."""
    lines: list[str] = printable(text, limit).splitlines() or [""]
    if out.is_terminal:
        width = max(out.width - MARGIN, 20)
        lines = [part.plain.rstrip() for line in lines for part in Text(line).wrap(out, width)]
    body = f"\n{' ' * MARGIN}".join(lines)
    out.print(Text.assemble((f"  {label}".ljust(MARGIN), f"bold {colour}"), body), soft_wrap=True)


def show_events(events: Iterable[Streamed], out: Console | None = None) -> None:
    """Print a run, as it happens or afterwards."""
    printer = Printer(out or console())
    for event in events:
        printer.show(event)


class Printer:
    """Prints each step's reasoning, calls, results and tokens, and then how the run ended."""

    def __init__(self, out: Console) -> None:
        self.out = out
        self.reader, self.inner_reader = Reader(), Reader()
        self.step = 0
        self.in_step = Usage()
        self.replies: list[Reply] = []

    def show(self, event: Streamed) -> None:
        inner = unwrapped(event)  # The event itself, or a sub-agent's inside it.
        if isinstance(event, Asked) and event.step != self.step:
            self._end_step()
            self.step = event.step
            self.out.print(f"\nStep {self.step}", style="bold")
        if isinstance(inner, Replied):
            self.in_step += inner.reply.usage
            self.replies.append(inner.reply)

        if isinstance(inner, Decided):
            row(self.out, "Allowed" if inner.approved else "Denied", inner.call.name, "magenta")
        elif isinstance(event, Delegated):
            for each in self.inner_reader.read(inner):
                if each.kind == "action":
                    self._print(each._replace(label="Inside"))
        else:
            for each in self.reader.read(event):
                self._print(each)
        if isinstance(event, Stopped):
            self.finish(event)

    def finish(self, end: Stopped | None = None) -> None:
        self._end_step()
        if end:
            self.out.print()
        if end and end.why:
            row(self.out, "Stopped", end.why, "red", limit=20 * LONGEST)
        if end and end.answer is not None:
            row(self.out, "Answer", end.answer, "magenta", limit=None)
        if self.replies:
            usage = sum((reply.usage for reply in self.replies), Usage())
            tokens = f" Tokens in all: {_tokens(usage)}." if usage.total else ""
            sources = printable("; ".join(map(str, each_once(r.source for r in self.replies))))
            self.out.print(f"\nReplies: {sources}.{tokens}", style="dim", soft_wrap=True)

    def _print(self, each: Row) -> None:
        if each.kind != "aside":  # Those explain a run to a learner, in a notebook.
            label = "Problem" if each.kind == "problem" else LABELS.get(each.label, each.label)
            row(self.out, label, each.text, COLOURS.get(each.kind, ""))

    def _end_step(self) -> None:
        if self.in_step.total:
            row(self.out, "Tokens", _tokens(self.in_step), "dim")
        self.in_step = Usage()


def _tokens(usage: Usage) -> str:
    return f"{usage.input:,} in, {usage.output:,} out"
