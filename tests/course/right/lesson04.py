from collections import defaultdict

from agentlib import Agent, Message
from agentlib.events import AnswerChunk


class log_with_if(Agent):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.log = {}

    def on_before_tool_call(self, run_id, tool, args):
        if run_id not in self.log:
            self.log[run_id] = []
        self.log[run_id] += [tool]


class log_with_defaultdict(Agent):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.log = defaultdict(list)

    def on_before_tool_call(self, run_id, tool, args):
        self.log[run_id].append(tool)


def stream_with_type(events):
    for event in events:
        if type(event) is not AnswerChunk:
            continue
        yield event.text


def stream_with_match(events):
    for event in events:
        match event:
            case AnswerChunk(text=text):
                yield text


def loop_with_the_question_alone(model, tools, question, max_steps):
    by_name = {each.name: each for each in tools}
    messages = [Message("user", question)]
    for _ in range(max_steps):
        messages.append(Message("user", "Plan."))
        messages.append(model(messages, tools, may_call=False))
        messages.append(Message("user", "Act."))
        action = model(messages, tools)
        messages.append(action)
        if not action.calls:
            return action.text
        for call in action.calls:
            messages.append(Message("tool", by_name[call.name].run(call.args), call_id=call.id))


def loop_with_the_question_in_each_request_for_a_plan(model, tools, question, max_steps):
    messages = [Message("system", "Be brief.")]
    for _ in range(max_steps):
        messages += [{"role": "user", "content": f"{question}\nWhat is your plan?"}]
        plan = model(messages, tools=tools, may_call=False)
        messages += [Message("assistant", plan.text), Message("user", "Go on.")]
        action = model(messages, tools=tools, may_call=True)
        if not action.calls:
            return action.text
        messages += [action]
        for call in action.calls:
            (chosen,) = (each for each in tools if each.name == call.name)
            messages += [Message("tool", str(chosen.run(call.args)), call_id=call.id)]
    return None
