from agentlib import ToolError


def results_for(calls, tools):
    """`calls` each have .id, .name and .args. `tools` maps each name to a tool."""
    messages = []
    for call in calls:
        if call.name not in tools:
            result = f"There is no tool called {call.name}. The tools are: {', '.join(tools)}."
        else:
            try:
                result = tools[call.name].run(call.args)
            except ToolError as error:
                result = error
        messages.append({"role": "tool", "call_id": call.id, "content": str(result)})
    return messages
