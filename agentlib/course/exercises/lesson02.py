"""Exercises for lesson 02: the tool loop."""

from itertools import count
from typing import Any

from agentlib import Call, tool
from agentlib.course.exercise import Exercise, expect, require
from agentlib.models import Scripted


@tool
def half(number: int) -> float:
    """Halve a number."""
    return number / 2


TOOLS = {"half": half}

own_tool = Exercise(
    "02-tool",
    "A tool of your own",
    name="day_of_week",
    hints=[
        "With the type `date`, the model's text is turned into a date before your function runs.",
        "A docstring is text in triple quotes on the first line of the function's body.",
        "`day.weekday()` is a place in the list `names`.",
    ],
)


@own_tool.case("tells the model that it takes a date")
def _(fn: Any) -> None:
    kinds = [field.get("format") for field in tool(fn).parameters["properties"].values()]
    require(kinds == ["date"], "It should have one parameter, of the type `date`.")


@own_tool.case("tells the model what it is for")
def _(fn: Any) -> None:
    require(len(tool(fn).description.split()) >= 3, "It needs a docstring of a few words.")


@own_tool.case("names the day")
def _(fn: Any) -> None:
    for day, name in [("2026-10-01", "Thursday"), ("2027-01-03", "Sunday")]:
        expect(tool(fn, timeout=None).run({"day": day}), name, f"The result for {day}")


results = Exercise(
    "02-results",
    "One result for every call",
    name="results_for",
    hints=[
        'Each message is `{"role": "tool", "call_id": call.id, "content": some_text}`.',
        "Test `call.name in tools` first. If it is not, say so, and name the tool.",
        "Put `try` and `except ToolError as error` inside the loop, and use `str(error)`.",
    ],
)


@results.case("answers each call, as text, with its id")
def _(fn: Any) -> None:
    expect(
        fn([Call("half", {"number": 8}, "a"), Call("half", {"number": 3}, "b")], TOOLS),
        [
            {"role": "tool", "call_id": "a", "content": "4.0"},
            {"role": "tool", "call_id": "b", "content": "1.5"},
        ],
    )


@results.case("reports bad arguments, and goes on to the next call")
def _(fn: Any) -> None:
    got = fn([Call("half", {"number": "eight"}, "a"), Call("half", {"number": 8}, "b")], TOOLS)
    expect([message["call_id"] for message in got], ["a", "b"], "The list of ids")
    said = got[0]["content"]
    require(isinstance(said, str) and "number" in said, "Pass on the error's message, as text.")


@results.case("reports a tool that does not exist")
def _(fn: Any) -> None:
    got = fn([Call("triple", {"number": 1}, "a")], TOOLS)
    expect([message["call_id"] for message in got], ["a"], "The list of ids")
    require("triple" in got[0]["content"], "The message should name the tool that is missing.")


loop = Exercise(
    "02-loop",
    "Write the loop",
    name="my_loop",
    hints=[
        "Begin with one user message. Each time round, call "
        "`model(messages, tools=tools.values())`.",
        "If `reply.calls` is empty, return `reply.text`. If not, add the reply to the messages.",
        'Then for each call add `{"role": "tool", "call_id": call.id, "content": str(result)}`.',
    ],
)


@loop.case("sends the question and the tools, and returns a plain answer")
def _(fn: Any) -> None:
    model = Scripted(["Hello."])
    expect(fn(model, TOOLS, "Hi", 3), "Hello.")
    expect(model.requests[0].messages[-1].content, "Hi", "The last message")
    expect([each["name"] for each in model.requests[0].tools], ["half"], "The list of tools")


@loop.case("keeps the whole conversation, step after step")
def _(fn: Any) -> None:
    model = Scripted([Call("half", {"number": 8}, "a"), Call("half", {"number": 4}, "b"), "Two."])
    expect(fn(model, TOOLS, "What is a quarter of 8?", 5), "Two.")
    roles = [m.role for m in model.requests[-1].messages if m.role != "system"]
    wanted = ["user", "assistant", "tool", "assistant", "tool"]
    expect(roles, wanted, "The list of roles in the last request")


@loop.case("answers two calls in one turn, each with its id")
def _(fn: Any) -> None:
    model = Scripted(
        [[Call("half", {"number": 8}, "a"), Call("half", {"number": 3}, "b")], "Done."]
    )
    fn(model, TOOLS, "Halve 8 and 3.", 5)
    sent = model.requests[-1].messages
    ids = [call.id for m in sent for call in m.calls]
    require(ids == ["a", "b"], "Append the reply itself, once: it holds the calls to be answered.")
    got = [(m.call_id, m.content) for m in sent if m.role == "tool"]
    expect(got, [("a", "4.0"), ("b", "1.5")], "The list of ids and results")


@loop.case("gives up at the cap")
def _(fn: Any) -> None:
    model = Scripted(Call("half", {"number": n}, f"call_{n}") for n in count())
    expect(fn(model, TOOLS, "Go on for ever.", 3), None)
    expect(len(model.requests), 3, "The number of requests")
