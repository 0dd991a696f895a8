"""An agent as a tool. Its events are kept among its parent's, each inside a Delegated event.

So the parent pauses, saves and resumes it with no mechanism but its own list of events.
"""

from collections.abc import Sequence
from typing import Any

from agentlib.errors import ToolError, UsageError
from agentlib.events import Delegated, Draft, Event, Stopped, Streamed
from agentlib.runtime.endings import Stop
from agentlib.runtime.observing import calls_that_ran
from agentlib.tools import Tool

PARAMETERS = {
    "type": "object",
    "properties": {"question": {"type": "string"}},
    "required": ["question"],
}


class AgentTool(Tool):
    """What `agent.as_tool` returns."""

    agent: Any

    @classmethod
    def of(cls, agent: Any, name: str, description: str) -> "AgentTool":
        def ask(question: str) -> Any:  # For a direct call. In a run, `delegate` is used.
            return _result(name, agent.run(question).events)

        made = cls.from_schema(name, description, PARAMETERS, ask)
        assert isinstance(made, cls)
        made.agent = agent
        return made

    def delegate(self, args: Any, parent: Any, events: list[Event]) -> Any:
        """Run the agent on from its `events` so far, writing new ones in the `parent` journal."""
        if self.timeout is not None:
            raise UsageError(f"{self.name} is an agent, so give it a budget in place of a timeout.")
        question = self.check(args)["question"]
        if not question.strip():
            raise ToolError(f"The question is empty. Call {self.signature}.")

        def tell_parent(event: Streamed) -> None:
            if isinstance(event, Draft):
                parent.tell(event)
            elif isinstance(event, Stopped) and event.reason in ("paused", "unrecorded"):
                raise Stop(event.reason, f"Inside {self.name}: {event.why}")
            elif isinstance(event, Event):
                parent.write(Delegated(parent.step, event))

        run = self.agent.run_for(parent, question, events, tell_parent)
        return _result(self.name, run.events)


def _result(name: str, events: Sequence[Any]) -> Any:
    """An agent's answer. One that gave up is an error, so that nobody takes it for an answer."""
    end = events[-1]
    if end.reason != "answered":
        lines = [f"{name} did not finish. {end.why}", end.answer, calls_that_ran(events)]
        raise ToolError("\n".join(filter(None, lines)))
    return end.answer if end.output is None else end.output


def team(agent: Any) -> list[Any]:
    """An agent, and every agent that it can call."""
    members = [agent]
    for tool in agent.tools.values():
        if isinstance(tool, AgentTool):
            members += team(tool.agent)
    return members
