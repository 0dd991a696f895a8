"""From a run to a training example: each request as the server gets it, and the reply to learn."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from agentlib import Run, get_model
from agentlib.messages import Reply, Request
from training.packs import Example, Json

WIRE: Any = get_model("compatible:unused", base_url="http://127.0.0.1")  # Never connected to.


def turn(request: Request, reply: Reply) -> Json:
    """The request in the form that the library sends, with the reply as its last message."""
    body = WIRE.body(replace(request, messages=(*request.messages, reply.message)))
    return {"messages": body["messages"], "tools": body.get("tools", [])}


def example(run: Run, kind: str, source: str, skip: Collection[int] = ()) -> Example:
    """Every reply that could be read, except those in the steps that `skip` numbers."""
    turns = []
    for step in run.steps:
        for asked, replied, parsed in step.exchanges:
            if replied and parsed and not parsed.problem and step.number not in skip:
                # Without anything that it wrote past its turn, such as an invented observation.
                text = replied.reply.text.rstrip().removesuffix(parsed.cut.rstrip()).strip()
                turns.append(turn(asked.request, replace(replied.reply, text=text)))
    return Example(kind, run.start.style, source, turns)


def wasted_steps(run: Run) -> set[int]:
    """The steps in which a call failed, or that only repeated the step before."""
    wasted, before = set(), list[str]()
    for step in run.steps:
        calls = [str(call) for call in step.calls]
        if any(seen.error for seen in step.observations) or (calls and calls == before):
            wasted.add(step.number)
        before = calls
    return wasted
