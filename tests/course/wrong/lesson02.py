from datetime import date

NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def no_docstring(day: date):
    return NAMES[day.weekday()]


def takes_text(day: str):
    """Name the day of the week."""
    return NAMES[day.weekday()]


def result(call, tools):
    return {"role": "tool", "call_id": call.id, "content": str(tools[call.name].run(call.args))}


def skips_unknown_tools(calls, tools):
    return [result(call, tools) for call in calls if call.name in tools]


def first_call_only(model, tools, question, max_steps):
    messages = [{"role": "user", "content": question}]
    for _ in range(max_steps):
        reply = model(messages, tools=tools.values())
        if not reply.calls:
            return reply.text
        messages += [reply, result(reply.calls[0], tools)]


def no_cap(model, tools, question, max_steps):
    messages = [{"role": "user", "content": question}]
    while (reply := model(messages, tools=tools.values())).calls:
        messages += [reply, *(result(call, tools) for call in reply.calls)]
    return reply.text


WRONG = {
    "02-tool": [no_docstring, takes_text],
    "02-results": [skips_unknown_tools],
    "02-loop": [first_call_only, no_cap],
}
