"""The tokens that a run has spent, and whether it can afford another request."""

import json
import re
from dataclasses import dataclass

from agentlib.events import Asked, Delegated, Event, Replied

TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,3}|\S")  # Roughly how a model divides text.


@dataclass
class Budget:
    limit: int | None
    parent: "Budget | None" = None  # For a sub-agent: the calling agent's budget.

    spent: int = 0
    _asked: Asked | None = None  # The last request,
    _last_cost: int = 0  # and what it cost with its reply.
    _sub_agents: "Budget | None" = None  # Counts their events, which are among this run's.

    def add(self, event: Event) -> int:
        """Count an event, and return its cost."""
        cost = 0
        if isinstance(event, Asked):
            self._asked = event
        elif isinstance(event, Replied) and self._asked:
            cost = event.reply.usage.total
            if not cost:  # Some servers report nothing.
                cost = self.estimate(self._asked) + count_tokens(str(event.reply))
            self._last_cost = cost
        elif isinstance(event, Delegated):
            self._sub_agents = self._sub_agents or Budget(None)
            cost = self._sub_agents.add(event.event)
        self.spent += cost
        return cost

    def allows(self, tokens: int) -> bool:
        if self.limit is not None and self.spent + tokens > self.limit:
            return False
        return self.parent is None or self.parent.allows(tokens)

    def estimate(self, asked: Asked) -> int:
        """The size of a request. Most are the last request and its reply, with more added."""
        if asked.new < len(asked.request.messages):
            added = [message.content for message in asked.added if message.role != "assistant"]
            return self._last_cost + count_tokens("\n".join(added))
        texts = [message.content for message in asked.request.messages]
        calls = [str(call) for message in asked.request.messages for call in message.calls]
        return count_tokens("\n".join([*texts, *calls, *map(json.dumps, asked.request.tools)]))


def count_tokens(text: str) -> int:
    return len(TOKEN.findall(text))
