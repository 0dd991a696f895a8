from agentlib import ToolError


def report_with_the_reason_alone(run):
    if not run.stop_reason == "answered":
        raise ToolError(run.why)
    return run.answer


def report_with_a_sentence(run):
    if run.stop_reason in ["answered"]:
        return run.answer
    raise ToolError(f"The helper stopped ({run.stop_reason}) after {len(run.steps)}: {run.why}")


def fair_by_keyword(decide, one, other):
    verdict = decide(first=one, second=other)
    return verdict if verdict == decide(first=other, second=one) else "undecided"


def fair_by_set(decide, one, other):
    verdicts = {decide(other, one), decide(one, other)}
    return "undecided" if len(verdicts) > 1 else verdicts.pop()


def relay_with_while(team, name, question):
    route = []
    while name in team and name not in route:
        route += [name]
        kind, name = team[name](question)
        if kind == "answer":
            return route, name
    return route, None


def relay_that_trusts_the_first_name(team, name, question):
    route = [name]
    while True:
        reply = team[route[-1]](question=question)
        if reply[0] != "hand over":
            return [route, reply[1]]
        if reply[1] in route or reply[1] not in team:
            return [route, None]
        route.append(reply[1])
