"""Runs a model's program, in the code style. Each call that it makes goes through the journal.

A program is a loop within the loop, and is resumed in the same way: it runs again from its first
line, and the journal answers the calls that it has made before.
"""

import json
from typing import Any

from agentlib.errors import ToolError, UsageError
from agentlib.events import Observed, code_of
from agentlib.messages import Call
from agentlib.plumbing.text import safe
from agentlib.runtime import sandbox
from agentlib.runtime.approval import was_denied
from agentlib.runtime.journal import Journal
from agentlib.runtime.observing import calls_that_ran, unpack
from agentlib.tools import Tool

# Monty is not quite Python. Where its error would mislead, the model is told what to do instead.
HINTS = {
    "cannot suspend": "A tool cannot be called inside key=, map or filter. Use a for loop.",
    "has no attribute 'get'": "For key=d.get, write key=lambda k: d[k].",
    "ModuleNotFoundError": "The listed functions need no import, and there are no packages.",
    "NameError": "Each program starts with no variables, and only the listed functions exist.",
    "'decimal.Decimal'": "To mix a Decimal with a float, write float(x).",
    "PermissionError": "A program cannot open files. Only the listed functions can reach them.",
}


def run_program(program: Call, functions: dict[str, Tool], journal: Journal) -> Observed:
    """Run a program that may call these functions, and return its output."""
    if output := _replay_finished(journal):
        return output
    first_event = journal.position
    results: list[Observed] = []

    def call_tool(name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        call = _named(functions[name], args, keywords, f"{program.id}_{len(results) + 1}")
        _check_same_call(call, journal)
        # A program sees a mark in place of a key. If a tool gave it one, it may pass that on.
        secrets = {mark for result in results for mark in result.secrets}
        result = journal.run(call, in_code=True, secrets=secrets)
        results.append(result)
        if result.unknown or was_denied(journal.newest_first()):
            raise sandbox.Halt(f"The program was stopped at {call}. {result.text}")
        if result.error:
            raise ToolError(result.text)
        return unpack(result.data)

    code = code_of(program) or ""
    outcome = sandbox.run_program(code, functions, call_tool, journal.start.today, journal.wait)
    _check_same_call(None, journal)
    text = _report(outcome, calls_that_ran(journal.events[first_event:]))
    return journal.write(Observed(journal.step, program, safe(text), error=bool(outcome.problem)))


def _replay_finished(journal: Journal) -> Observed | None:
    """If the old events hold this program's output, step past its events and return that."""
    for place in range(journal.position, len(journal.events)):
        event = journal.events[place]
        if isinstance(event, Observed) and not event.in_code:
            for old in journal.events[journal.position : place + 1]:
                journal.replay(type(old))
            return event
    return None


def _check_same_call(call: Call | None, journal: Journal) -> None:
    """A resumed program must make its old calls: a result or a yes is for those arguments."""
    if journal.upcoming is None:
        return
    old = getattr(journal.upcoming, "call", None)
    if call and old and json.dumps(vars(call)) == json.dumps(vars(old)):  # In Python, 1 == True.
        return
    instead = f"called {call}" if call else "ended"
    raise UsageError(
        f"This run cannot be resumed, as its program did not come back to {old}. "
        f"It {instead} instead, and no tool was run. Ask the question again."
    )


def _named(tool: Tool, args: list[Any], keywords: dict[str, Any], id: str) -> Call:
    """The call with a name for each argument. The tool checks the rest."""
    named = dict(zip(tool.parameters["properties"], args, strict=False))
    if len(named) < len(args) or named.keys() & keywords.keys():
        raise ToolError(f"Too many arguments. Call {tool.signature}.")
    return Call.read(tool.name, named | keywords, id)


def _report(outcome: sandbox.Outcome, calls: str) -> str:
    """What the model is sent. An error comes first, where clipping cannot lose it."""
    printed = outcome.printed.rstrip()
    if printed and not outcome.problem:
        return printed
    lines = [outcome.problem or "The program printed nothing. Use print() to see a result."]
    lines += [hint for sign, hint in HINTS.items() if sign in outcome.problem]
    if calls:
        lines.append(calls)
    if printed:
        lines.append(f"Before that, it printed:\n{printed}")
    return "\n".join(lines)
