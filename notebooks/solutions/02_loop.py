def my_loop(model, tools, question, max_steps):
    """`tools` maps each name to a tool. You may assume that every call works."""
    messages = [{"role": "user", "content": question}]
    for _ in range(max_steps):
        reply = model(messages, tools=tools.values())
        if not reply.calls:
            return reply.text
        messages.append(reply)
        for call in reply.calls:
            result = tools[call.name].run(call.args)
            messages.append({"role": "tool", "call_id": call.id, "content": str(result)})
    return None
