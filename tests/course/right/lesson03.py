from agentlib import Message, ToolError


def tool_with_a_list(findings, name):
    name = name.lower().strip()
    if name not in findings:
        raise ToolError(f"Try {sorted(findings)}")
    return findings[name]


def tool_with_try(findings, name):
    try:
        return findings[name.strip().casefold()]
    except KeyError:
        raise ToolError("/".join(findings)) from None


def research_by_set(tickers, observations):
    done = {each.call.args.get("ticker") for each in observations if not each.error}
    return [ticker for ticker in tickers if ticker not in done]


def research_by_removing(tickers, observations):
    left = list(tickers)
    for each in observations:
        if not each.error and "ticker" in each.call.args and each.call.args["ticker"] in left:
            left.remove(each.call.args["ticker"])
    return left


def retry_with_dicts(model, question, fault, tries):
    messages = [{"role": "user", "content": question}]
    for _ in range(tries):
        answer = model(messages).text
        if fault(answer) == "":
            return answer
        messages.append({"role": "assistant", "content": answer})
        messages.append({"role": "user", "content": fault(answer)})


def retry_with_messages(model, question, fault, tries):
    messages = [Message("user", question)]
    while len(messages) < 2 * tries:
        reply = model(messages)
        if not (wrong := fault(answer=reply.text)):
            return reply.text
        messages += [reply, Message("user", wrong)]
    return None
