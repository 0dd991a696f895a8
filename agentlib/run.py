"""A run: its events, read as steps and an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from agentlib.events import (
    Asked,
    Delegated,
    Event,
    Observed,
    Parsed,
    Replied,
    Started,
    Stopped,
    StopReason,
    pending,
    unwrapped,
)
from agentlib.messages import Call, Reply, Source, Usage
from agentlib.plumbing.views import Displayable


class Exchange(NamedTuple):
    """One request, and its reply and reading if the run got that far."""

    asked: Asked
    replied: Replied | None = None
    parsed: Parsed | None = None


@dataclass(frozen=True, repr=False)
class Step:
    """One turn of the loop. It can hold two requests, such as one to reason and one to act."""

    number: int
    events: tuple[Event, ...]

    @property
    def exchanges(self) -> list[Exchange]:
        found: list[Exchange] = []
        for event in self.events:
            if isinstance(event, Asked):
                found.append(Exchange(event))
            elif isinstance(event, Replied):
                found[-1] = found[-1]._replace(replied=event)
            elif isinstance(event, Parsed):
                found[-1] = found[-1]._replace(parsed=event)
        return found

    @property
    def thought(self) -> str:
        return "\n".join(e.thought for e in self.events if isinstance(e, Parsed) and e.thought)

    @property
    def calls(self) -> list[Call]:
        return [call for e in self.events if isinstance(e, Parsed) for call in e.calls]

    @property
    def observations(self) -> list[Observed]:
        return [e for e in self.events if isinstance(e, Observed)]

    @property
    def answer(self) -> str | None:
        return next((e.answer for e in self.events if isinstance(e, Stopped)), None)

    @property
    def runs(self) -> list["Run"]:
        """The runs of the agents that this step called as tools."""
        runs: list[list[Event]] = []
        for each in self.events:
            if isinstance(each, Delegated):
                if isinstance(each.event, Started):
                    runs.append([])
                runs[-1].append(each.event)
        return [Run(events) for events in runs]

    @property
    def usage(self) -> Usage:
        return sum((reply.usage for reply in replies(self.events)), Usage())

    def __repr__(self) -> str:
        return f"<step {self.number}: {', '.join(map(str, self.calls)) or 'no call'}>"


class Run(Displayable):
    """What an agent did with one question. It never changes: resuming makes a new one."""

    shown_by = "agentlib.display.live:run_view"

    def __init__(self, events: Iterable[Event], agent: Any = None) -> None:
        self.events, self.agent = tuple(events), agent
        assert isinstance(self.events[0], Started)
        self.start = self.events[0]
        self.id, self.question = self.start.run_id, self.start.question
        end = self.events[-1] if isinstance(self.events[-1], Stopped) else None
        self.stop_reason: StopReason | None = end.reason if end else None
        self.answer = end.answer if end else None
        self.output = end.output if end else None  # The answer as the agent's `output` type.
        self.why = end.why if end else ""

    @cached_property
    def steps(self) -> list[Step]:
        groups = groupby(self.events, key=lambda event: event.step)
        return [Step(number, tuple(events)) for number, events in groups if number]

    @property
    def usage(self) -> Usage:
        return sum((step.usage for step in self.steps), Usage())

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(reply.source for reply in replies(self.events)))

    @property
    def ended(self) -> bool:
        """Whether it came to an end, good or bad, and is not just waiting to be resumed."""
        return self.stop_reason not in (None, "paused", "unrecorded", "interrupted")

    @property
    def pending(self) -> Call | Asked | None:
        """The call that waits for a yes, or the request that waits for a reply."""
        return pending(self.events)

    def save(self, path: str | Path) -> None:
        """Write the events as JSON. The model and the tools are not saved."""
        from agentlib.runtime import saving

        saving.save(self.events, Path(path).expanduser())

    @classmethod
    def load(cls, path: str | Path) -> "Run":
        """A run with no `agent`. To go on with it, make the agent again and call its `resume`."""
        from agentlib.runtime import saving

        return cls(saving.load(Path(path).expanduser()))

    def __repr__(self) -> str:
        told = self.why if self.answer is None else self.answer
        sources = "".join(f"; {source}" for source in self.sources)
        return f"<run, {self.stop_reason or 'unfinished'}{sources}: {told}>"


def replies(events: Iterable[Event]) -> list[Reply]:
    """Every reply among these events, including those to sub-agents."""
    return [event.reply for event in map(unwrapped, events) if isinstance(event, Replied)]
