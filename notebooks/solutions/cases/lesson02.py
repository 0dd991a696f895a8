"""Exercises for lesson 02: the tool loop."""

import re
from dataclasses import replace
from datetime import date, timedelta
from random import Random
from typing import Any

from agentlib import Call, Message, ToolError, tool
from agentlib.course.exercise import Exercise, expect, given, require, scripted
from agentlib.errors import UsageError
from agentlib.messages import Reply, Request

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
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def days_named(fn: Any, day: str) -> list[str]:
    """The name alone will do, and so will a sentence that holds it."""
    content = fn(date.fromisoformat(day))
    require(content is not None, "It gives None. Is a `return` missing?")
    require(isinstance(content, str), f"It should return text that names the day, not {content!r}.")
    return [name for name in DAYS if name.lower() in content.lower()]


@own_tool.case("tells the model that it takes a date")
def _(fn: Any) -> None:
    kinds = [field.get("format") for field in tool(fn).parameters["properties"].values()]
    require(kinds == ["date"], "It should have one parameter, of the type `date`.")


@own_tool.case("tells the model what it is for")
def _(fn: Any) -> None:
    why = "It needs a docstring, as the very first line of its body."
    require(re.search(r"\w", tool(fn).description), why)


@own_tool.case("names the day")
def _(fn: Any) -> None:
    tip = "`day.weekday()` and the list `names` both begin at 0, with Monday."
    for day, name in [("2026-10-01", "Thursday"), ("2027-01-03", "Sunday")]:
        expect(days_named(fn, day), [name], f"The list of days named for {day}", tip)


own_tool.compare(
    lambda random, size: (str(date(2020, 1, 1) + timedelta(random.randrange(4000))),),
    days_named,
    describe=str,
    what="The list of days named",
    count=50,
)

TICKETS: list[int] = []


@tool
def half(number: int) -> float:
    """Halve a number."""
    require(isinstance(number, int), "Use `.run(call.args)`: it checks and converts the arguments.")
    if number < 0:
        raise ToolError(f"{number} is below zero.")
    return number / 2


@tool
def ticket() -> str:
    """Take the next ticket. A call that is run twice, or not at all, shows in its number."""
    TICKETS.append(len(TICKETS) + 1)
    return f"Ticket {TICKETS[-1]}"


TOOLS = {"half": half, "ticket": ticket}


def result_in(content: str) -> str:
    """What a tool returned, without any words that the learner put around it."""
    found = re.search(r"Ticket \d+|\d+\.\d+", content)
    return found[0] if found else content


def halve(number: Any, id: str = "") -> Call:
    return Call("half", {"number": number}, id)


def any_calls(random: Random, size: int, stem: str, failing: bool) -> list[Call]:
    calls = [halve(0), halve(3), Call("ticket")]
    if failing:
        calls += [halve("8"), halve(-1), Call("half"), Call("triple"), Call("fly", {"to": "Oslo"})]
    return [replace(random.choice(calls), id=stem + id) for id in random.sample("abcdef", size)]


results = Exercise(
    "02-results",
    "One result for every call",
    name="results_for",
    hints=[
        'Each message is `{"role": "tool", "call_id": call.id, "content": some_text}`.',
        "Test `call.name in tools` first. If it is not, say so, and name the tool.",
        "Put `try` and `except ToolError as error` inside the loop, and use `str(error)`.",
    ],
    error_tips={
        KeyError: "Test that `call.name` is in `tools` before you look it up.",
        ToolError: "Catch it, and make its message that call's result.",
    },
)


def messages_from(fn: Any, calls: list[Call], tools: dict[str, Any]) -> list[dict[str, Any]]:
    got = fn(list(calls), dict(tools))
    require(got is not None, "It gives None. Is a `return` missing?")
    require(isinstance(got, list), "It should return a list of messages.")
    messages = [vars(each) if isinstance(each, Message) else each for each in got]
    for message in messages:
        shaped = isinstance(message, dict) and set(message) >= {"role", "call_id", "content"}
        require(shaped, f"A message is a dict of role, call_id and content. Not one: {message!r}")
        expect(message["role"], "tool", "The role")
        require(isinstance(message["content"], str), "The content must be text. Use `str(...)`.")
    return messages


def require_no_such_tool(fn: Any, call: Call, content: str) -> None:
    """Any words will do, but not the ones that it would use for a tool that failed."""

    def fail(number: int = 0, to: str = "") -> str:
        raise ToolError(repr(call.name))  # The words of Python's own KeyError.

    failed = messages_from(fn, [call], {call.name: tool(fail, name=call.name)})
    like_a_failure = content in [
        each["content"].replace("ToolError", "KeyError") for each in failed
    ]
    has_words = re.search(r"[^\W\d]", content.replace(call.name, "").replace("KeyError", ""))
    why = (
        f"Say that there is no tool called {call.name}. From {content!r}, a model cannot tell "
        "that. Test `call.name in tools` before you run the call."
    )
    require(call.name in content and has_words and not like_a_failure, why)


def contents(fn: Any, calls: list[Call]) -> list[str]:
    """Check each message, and return the contents of those whose wording is not the learner's."""
    TICKETS.clear()
    got = messages_from(fn, calls, TOOLS)
    tip = "Every call gets one message, in order, even after a call that went wrong."
    expect([each["call_id"] for each in got], [call.id for call in calls], "The list of ids", tip)

    worked = []
    for call, content in zip(calls, (each["content"] for each in got), strict=True):
        if call.name not in TOOLS:
            require_no_such_tool(fn, call, content)
        elif error := error_of(call):
            require(
                error in content, f"Pass on the error's own message, {error!r}, not {content!r}."
            )
        else:
            worked.append(result_in(content))
    return worked


def error_of(call: Call) -> str:
    try:
        if call.name == "half":
            half.run(call.args)
    except ToolError as error:
        return str(error)
    return ""


def listed(calls: list[Call]) -> str:
    return f"the calls `[{', '.join(map(str, calls))}]`"


def answers(label: str, *calls: Call, gives: list[str], tip: str = "") -> None:
    @results.case(label)
    def _(fn: Any) -> None:
        with given(f"With {listed(list(calls))}:"):
            expect(contents(fn, list(calls)), gives, "The list of results", tip)


answers(
    "answers each call, as text, with its id", halve(8, "a"), halve(0, "b"), gives=["4.0", "0.0"]
)
answers(
    "runs each call once, with its arguments checked",
    Call("ticket", {}, "a"),
    halve("8", "b"),
    Call("ticket", {}, "c"),
    gives=["Ticket 1", "4.0", "Ticket 2"],
    tip="Use `tools[call.name].run(call.args)`, once for each call.",
)
answers(
    "reports a call that fails, and goes on to the next",
    halve("eight", "a"),
    halve(-8, "b"),
    halve(8, "c"),
    gives=["4.0"],
)
answers(
    "reports a tool that does not exist, and goes on to the next",
    Call("triple", {"number": 1}, "a"),
    halve(8, "b"),
    gives=["4.0"],
)
results.compare(
    lambda random, size: (any_calls(random, size, "", failing=True),),
    contents,
    listed,
    what="The list of the results of the calls that work",
    count=28,
)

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
    error_tips={
        UsageError: "Append the reply itself, not its text, and each result as `str(result)`."
    },
)
QUESTION = "What is a quarter of 8?"


def play(fn: Any, replies: Any, max_steps: int = 5) -> tuple[Any, list[Request]]:
    TICKETS.clear()
    model = scripted(replies)
    return fn(model, dict(TOOLS), QUESTION, max_steps), model.requests


def outline(request: Request) -> list[str]:
    """A request's messages. A system prompt, or more words from the user, do no harm."""
    lines = []
    for message in request.messages:
        if message.role == "user" and QUESTION in message.content and "question" not in lines:
            lines.append("question")
        elif message.role == "assistant":
            lines.append(f"reply with calls [{', '.join(call.id for call in message.calls)}]")
        elif message.role == "tool":
            lines.append(f"result for {message.call_id}: {result_in(message.content)}")
    return lines


@loop.case("sends the question, and returns a plain answer")
def _(fn: Any) -> None:
    answer, requests = play(fn, ["Two."])
    expect(answer, "Two.", tip="Return the reply's `.text`, with nothing added.")
    expect(outline(requests[0]), ["question"], "The first request", "Send it as the user's.")


@loop.case("offers the tools in every request")
def _(fn: Any) -> None:
    offered = [sorted(t["name"] for t in each.tools) for each in play(fn, [halve(8, "a"), "4"])[1]]
    tip = "Pass `tools=tools.values()` each time."
    expect(offered, [list(TOOLS)] * 2, "The list of each request's tools", tip)


@loop.case("keeps the whole conversation, step after step")
def _(fn: Any) -> None:
    answer, requests = play(fn, [halve(8, "a"), halve(4, "b"), "Two."])
    wanted = ["question", "reply with calls [a]", "result for a: 4.0"]
    wanted += ["reply with calls [b]", "result for b: 2.0"]
    tip = "Keep one list. Append the reply itself, and then its results."
    expect(outline(requests[-1]), wanted, "The last request", tip)
    expect(answer, "Two.")


@loop.case("answers two calls in one turn, each with its id")
def _(fn: Any) -> None:
    requests = play(fn, [[halve(8, "a"), halve(3, "b")], "Done."])[1]
    wanted = ["question", "reply with calls [a, b]", "result for a: 4.0", "result for b: 1.5"]
    tip = "Append the reply once, and then a result for each of its calls."
    expect(outline(requests[-1]), wanted, "The last request", tip)


@loop.case("does not take the words beside a call for the answer")
def _(fn: Any) -> None:
    answer = play(fn, [Reply("Let me see.", (halve(8, "a"),)), "Four."])[0]
    expect(answer, "Four.", tip="A reply can have both text and calls. Test `reply.calls`.")


@loop.case("gives up at the cap, and not before")
def _(fn: Any) -> None:
    endless = [halve(n, f"call_{n}") for n in range(20)]
    model = scripted(endless, "With max_steps=3 it made over 20 requests. Count them, and stop.")
    answer, requests = fn(model, dict(TOOLS), QUESTION, 3), model.requests
    expect(len(requests), 3, "With max_steps=3, the number of requests")
    tip = "If the last reply still has calls, its text is not an answer."
    expect(answer, None, "With no answer by then, the result", tip)
    answer = play(fn, [halve(8, "a"), "Four."], max_steps=2)[0]
    require(answer == "Four.", "An answer to the last request that is allowed still counts.")


def any_script(random: Random, size: int) -> tuple[list[Reply], int]:
    steps = [any_calls(random, random.randint(1, 3), str(n), failing=False) for n in range(size)]
    replies = [Reply(random.choice(["", "Hm."]), tuple(calls)) for calls in steps]
    return [*replies, Reply(random.choice(["Two.", ""]))], random.randint(0, size + 2)


def whole_run(fn: Any, replies: list[Reply], max_steps: int) -> dict[str, Any]:
    answer, requests = play(fn, replies, max_steps)
    last = outline(requests[-1]) if requests else []
    return {"result": answer, "requests": len(requests), "last request": last}


loop.compare(
    any_script,
    whole_run,
    lambda replies, cap: f"max_steps={cap}, with the replies {[str(each) for each in replies]}",
    what="The run",
    count=21,
)
