"""Two-phase: native calls, with a separate request to reason before each one."""

from agentlib.events import Parsed
from agentlib.messages import Message
from agentlib.runtime.journal import Journal
from agentlib.styles.native import Native


class TwoPhase(Native):
    name = defaults = "two-phase"
    first_prompt = "reason_first"

    def ask_to_act(self, step: int, messages: list[Message], journal: Journal) -> Parsed:
        prompt = self.first_prompt if step == 1 else "reason_update"
        self.add_prompt(messages, prompt, journal.start, step)
        plan = self.ask(step, "reason", messages, journal)  # Calls are forbidden in this request.
        if plan.calls:  # Some servers allow them all the same.
            return plan
        return self.ask_again(plan, messages, journal)
