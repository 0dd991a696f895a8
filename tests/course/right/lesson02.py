import calendar
import datetime
from datetime import date

from agentlib import Message, ToolError

SYSTEM = {"role": "system", "content": "Use the tools."}


def tool_with_a_name(day: date) -> str:
    """Weekday of a date."""
    return calendar.day_name[day.weekday()]


def tool_with_a_sentence(day: datetime.date) -> str:
    """Tell which day of the week (Monday to Sunday) a date falls on."""
    return f"{day} is a {day:%A}."


def tool_in_small_letters(day: "date") -> str:
    """Gives the weekday."""
    return f"it is {day:%A}".lower()


def results_with_if(calls, tools):
    messages = []
    for call in calls:
        if call.name not in tools:
            content = "Unknown tool:" + call.name
        else:
            try:
                content = str(tools[call.name].run(call.args))
            except ToolError as error:
                content = str(error)
        messages.append({"role": "tool", "call_id": call.id, "content": content})
    return messages


def results_with_two_excepts(calls, tools):
    def content(call):
        try:
            return f"{tools[call.name].run(call.args)}"
        except KeyError:
            return f"{call.name!r} missing"
        except ToolError as error:
            return f"Error: {error}"

    return [dict(role="tool", content=content(call), call_id=call.id) for call in calls]


def results_in_another_language(calls, tools):
    messages = []
    for call in calls:
        tool = tools.get(call.name)
        try:
            text = f"没有{call.name}这个工具" if tool is None else tool.run(call.args)
        except Exception as error:
            text = error
        messages += [{"role": "tool", "call_id": call.id, "content": str(text)}]
    return messages


def loop_as_in_the_lesson(model, tools, question, max_steps):
    messages = [SYSTEM, {"role": "user", "content": question}]
    for _ in range(max_steps):
        reply = model(messages, tools=tools.values())
        if len(reply.calls) == 0:
            return reply.text
        messages.append(reply)
        for call in reply.calls:
            result = tools[call.name].run(call.args)
            messages.append({"role": "tool", "call_id": call.id, "content": str(result)})


def loop_with_while(model, tools, question, max_steps):
    messages = [Message("user", f"Question: {question}")]
    while max_steps > 0:
        max_steps -= 1
        reply = model(messages=messages, tools=list(tools.values()))
        results = [
            Message("tool", f"Result: {tools[c.name].run(c.args)}", call_id=c.id)
            for c in reply.calls
        ]
        if not results:
            return reply.text
        messages = [*messages, reply, *results]
    return None


def loop_that_runs_no_call_after_the_last_request(model, tools, question, max_steps):
    messages, calls = [{"role": "user", "content": question}], []
    for _ in range(max_steps):
        for call in calls:
            result = tools[call.name](**call.args)
            messages.append({"role": "tool", "call_id": call.id, "content": str(result)})
        reply = model(messages, tools=tools.values())
        messages.append(reply)
        calls = reply.calls
        if not calls:
            return reply.text
    return None


def results_as_messages(calls, tools):
    dicts = results_with_if(calls, tools)
    return [Message("tool", each["content"], call_id=each["call_id"]) for each in dicts]
