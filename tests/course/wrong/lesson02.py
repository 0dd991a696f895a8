from datetime import date

from agentlib import ToolError, tool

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


@tool
def in_a_sentence(when: date) -> str:
    """Name the day of the week."""
    return f"{when} is a {NAMES[when.weekday()]}."


def results(stop_at_unknown):
    def results_for(calls, tools):
        messages = []
        for call in calls:
            try:
                messages.append(result(call, tools))
            except (KeyError, ToolError) as error:
                said = f"Error: {error}" if call.name in tools else f"Unknown tool: {call.name}"
                messages.append({"role": "tool", "call_id": call.id, "content": said})
                if stop_at_unknown and call.name not in tools:
                    break
        return messages

    return results_for


def catches_everything(words):
    def results_for(calls, tools):
        messages = []
        for call in calls:
            try:
                messages.append(result(call, tools))
            except Exception as error:
                content = words.format(name=call.name, error=error, kind=type(error).__name__)
                messages.append({"role": "tool", "call_id": call.id, "content": content})
        return messages

    return results_for


def loop(is_answer):
    def my_loop(model, tools, question, max_steps):
        messages = [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": f"QUESTION: {question}"},
        ]
        for _ in range(max_steps):
            reply = model(messages, tools=tools.values())
            if is_answer(reply):
                return reply.text
            messages += [reply, *(result(call, tools) for call in reply.calls)]

    return my_loop


RIGHT = {
    "02-tool": [in_a_sentence],
    "02-results": [results(stop_at_unknown=False)],
    "02-loop": [loop(lambda reply: not reply.calls)],
}
WRONG = {
    "02-tool": [no_docstring, takes_text],
    "02-results": [
        skips_unknown_tools,
        results(stop_at_unknown=True),
        catches_everything("{error}"),
        catches_everything("The call to {name} went wrong: {error}"),
        catches_everything("It failed with {kind}: {error}"),
    ],
    "02-loop": [first_call_only, no_cap, loop(lambda reply: reply.text), loop(lambda reply: False)],
}
