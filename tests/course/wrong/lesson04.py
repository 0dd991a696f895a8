from agentlib import Agent, Message
from agentlib.events import AnswerChunk, Draft


class KeepsOnlyTheLast(Agent):
    def on_before_tool_call(self, run_id, tool, args):
        self.log = getattr(self, "log", {}) | {run_id: [tool]}


def loop(keep_plan=True, tools_to_plan=False, most_calls=None, extra_steps=0):
    def reason_then_act(model, tools, question, max_steps):
        messages = [Message("user", question)]
        for _ in range(max_steps + extra_steps):
            plan = model(messages, tools if tools_to_plan else None)
            messages += [plan] if keep_plan else []
            action = model(messages, tools)
            if not action.calls:
                return action.text
            messages.append(action)
            for call in action.calls[:most_calls]:
                result = next(t for t in tools if t.name == call.name).run(call.args)
                messages.append(Message("tool", result, call_id=call.id))

    return reason_then_act


WRONG = {
    "04-log": [KeepsOnlyTheLast],
    "04-stream": [
        lambda events: (e.text for e in events if isinstance(e, Draft | AnswerChunk)),
        lambda events: [e.text for e in events if isinstance(e, AnswerChunk)],
    ],
    "04-loop": [
        loop(keep_plan=False),
        loop(tools_to_plan=True),
        loop(most_calls=1),
        loop(extra_steps=1),
    ],
}
