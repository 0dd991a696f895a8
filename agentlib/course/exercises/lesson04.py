"""Lesson 04: a hook, a stream and the two-phase loop."""

from typing import Any

from agentlib import Agent, Call
from agentlib.course.exercise import Exercise, expect, require
from agentlib.events import AnswerChunk, Draft
from agentlib.examples.travel import get_best_destination, get_weather
from agentlib.models import Scripted

TOOLS = [get_best_destination, get_weather]
WHERE = Call("get_best_destination", {"holiday": "city"}, "call_a")
WEATHER = Call("get_weather", {"place": "Lisbon"}, "call_b")

log = Exercise(
    "04-log",
    "Log the tools of each run",
    name="ToolLog",
    hints=[
        "Every hook is given `run_id`. Use it as the key of `self.log`.",
        "`self.log.setdefault(run_id, [])` gives that run's list, and makes it if it is new.",
    ],
)


def logged(kind: Any, *runs: list[Call]) -> list[Any]:
    script = [reply for calls in runs for reply in [*calls, "Done."]]
    agent = kind(Scripted(script), TOOLS, style="native")
    ids = [agent.run("Plan my trip.").id for _ in runs]
    return [agent.log.get(id) for id in ids]


@log.case("notes one call under the run's id")
def _(kind: Any) -> None:
    expect(logged(kind, [WHERE])[0] or [], [WHERE.name], "`log[run.id]`")


@log.case("keeps every call, in order")
def _(kind: Any) -> None:
    found = logged(kind, [WEATHER, WHERE, WEATHER])[0] or []
    expect(found, [WEATHER.name, WHERE.name, WEATHER.name], "`log[run.id]`")


@log.case("keeps two runs apart")
def _(kind: Any) -> None:
    expect(logged(kind, [WHERE], [WEATHER]), [[WHERE.name], [WEATHER.name]], "The two runs' lists")


stream = Exercise(
    "04-stream",
    "Stream only the answer",
    name="answer_pieces",
    hints=[
        "Several kinds of event have a `.text`. Only one kind is certain to be the answer.",
        "Loop over `events`, and `yield event.text` if `isinstance(event, AnswerChunk)`.",
    ],
)


@stream.case("gives the pieces in order")
def _(fn: Any) -> None:
    events = [AnswerChunk(1, "Take ", 0), AnswerChunk(1, "a hat.", 1)]
    expect(list(fn(iter(events))), ["Take ", "a hat."], "The list of pieces")


@stream.case("leaves out plans and observations")
def _(fn: Any) -> None:
    script = ["I will look it up.", WEATHER, "I can answer.", "It is cloudy in Lisbon."]
    events = Agent(Scripted(script), TOOLS, style="two-phase").events("Weather?", stream=True)
    expect("".join(fn(events)), "It is cloudy in Lisbon.", "The pieces, joined,")


@stream.case("hands on each piece without waiting for the rest")
def _(fn: Any) -> None:
    events = iter([AnswerChunk(1, "Take ", 0), Draft(1, "a hat."), AnswerChunk(1, "a hat.", 1)])
    next(iter(fn(events)), None)
    require(list(events), "It read every event before it gave the first piece. Use `yield`.")


loop = Exercise(
    "04-loop",
    "Write the two-phase loop",
    name="reason_then_act",
    hints=[
        "Put the by-hand step from this lesson inside `for _ in range(max_steps):`.",
        "Ask for a plan with `model(messages)`, then for an action with `model(messages, tools)`. "
        "Append both replies. If the second has no `.calls`, return its `.text`.",
        "For each call, find the tool whose `.name` is `call.name`, and append "
        '`Message("tool", tool.run(call.args), call_id=call.id)`.',
    ],
)


def drive(fn: Any, script: list[Any], max_steps: int = 5) -> tuple[Any, Scripted]:
    model = Scripted(script)
    return fn(model, TOOLS, "Where should I go?", max_steps), model


@loop.case("returns the answer, not the plan")
def _(fn: Any) -> None:
    expect(drive(fn, ["I need no tool.", "Stay at home."])[0], "Stay at home.", "The answer")


@loop.case("offers the tools only when it is time to act")
def _(fn: Any) -> None:
    model = drive(fn, ["Look it up.", WHERE, "Now answer.", "Lisbon."])[1]
    offered = [len(request.tools) for request in model.requests]
    expect(offered, [0, 2, 0, 2], "The number of tools in each request")


@loop.case("shows the model the question and its own plan")
def _(fn: Any) -> None:
    model = drive(fn, ["I need no tool.", "Stay at home."])[1]
    sent = " ".join(message.content for message in model.requests[-1].messages)
    require("Where should I go?" in sent, "The request to act does not hold the question.")
    require("I need no tool." in sent, "The request to act does not hold the plan. Append it.")


@loop.case("sends back every result, after its call and under its id")
def _(fn: Any) -> None:
    model = drive(fn, ["Look both up.", [WHERE, WEATHER], "Now answer.", "Lisbon."])[1]
    sent = model.requests[-1].messages
    results = {m.call_id: m.content for m in sent if m.role == "tool"}
    wanted = {"call_a": get_best_destination("city"), "call_b": get_weather("Lisbon")}
    expect(results, wanted, "The results, by call id,")
    first = next(i for i, message in enumerate(sent) if message.role == "tool")
    require(sent[first - 1].calls, "Append the reply that made the calls just before the results.")


@loop.case("returns None after max_steps steps")
def _(fn: Any) -> None:
    answer, model = drive(fn, ["Look again.", WEATHER] * 20, max_steps=3)
    expect(len(model.requests), 6, "With max_steps=3, the number of requests")
    expect(answer, None, "The answer")
