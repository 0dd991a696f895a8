"""The versions of a run that you make in the stepper. They are saved for the cell's next run."""

from dataclasses import dataclass
from typing import Literal

from agentlib.display.drawing import compare, transcript
from agentlib.display.saved_work import SavedWork, digest
from agentlib.display.view import View
from agentlib.events import Observed
from agentlib.run import Run, replies

ORIGINAL = "Original"
Replier = Literal["", "you", "local", "base"]  # Who replies in place of the recordings.

_by_run: dict[str, "Versions"] = {}


def on_screen(run: Run) -> Run:
    """The run as its stepper now shows it, after whatever you approved, played or edited."""
    return _by_run[run.id].current.run if run.id in _by_run else run


@dataclass
class Version:
    name: str
    run: Run
    start: str  # A digest of the cell's run that it began as.
    parent: str = ""  # The name of the version that was edited to make this one.
    replier: Replier = ""


class Versions:
    """The cell's own run comes first. `current` is the one in view."""

    def __init__(self, run: Run) -> None:
        self.id, self.agent, self.start = run.id, run.agent, digest(transcript(run))
        self.current = Version(ORIGINAL, run, self.start)
        self.all = [self.current]
        self.work = SavedWork("run", *_setup(run))
        _by_run[self.id] = self

    def add(self, change: str) -> None:
        """Make a copy of the current version, and go on with that."""
        old, number = self.current, 1 + sum(bool(each.parent) for each in self.all)
        replier: Replier = "" if old.replier == "you" else old.replier  # An edit may be recorded.
        self.current = Version(f"Edit {number}: {change}", old.run, old.start, old.name, replier)
        self.all.append(self.current)

    def comparison(self) -> View | None:
        """The current version beside the one that it came from."""
        if not (parent := self._named(self.current.parent)):
            return None
        return compare(parent.run, self.current.run, (parent.name, self.current.name))

    def others(self) -> list[Version]:
        """Those that the notebook saves besides the one in view and its comparison.

        What began as another run stays out: it may hold data that you have since taken away.
        """
        shown = self.current.name, self.current.parent
        return [each for each in self.all if each.name not in shown and each.start == self.start]

    def save(self) -> None:
        _by_run[self.id] = self  # Of two steppers on one run, this is the one last used.
        self.work.save({"current": self.current.name, "versions": list(map(vars, self.all))})

    def restore(self) -> None:
        """Add the saved versions. If the cell's run is as it was, show the one last in view."""
        if not (state := self.work.load()):
            return
        original, *later = saved = [Version(**each) for each in state["versions"]]
        in_view = next(each for each in saved if each.name == state["current"])
        for each in saved:
            each.run = Run(each.run.events, self.agent)
        if digest(transcript(original.run)) != self.start:  # You took it on, or the run differs.
            original.name = f"Earlier run {sum(not each.parent for each in saved)}"
            for each in later:
                each.parent = original.name if each.parent == ORIGINAL else each.parent
            later.append(original)
        self.all += later
        if in_view.start == self.start:
            self.current = self._named(in_view.name) or self.current

    def _named(self, name: str) -> Version | None:
        return next((each for each in self.all if each.name == name), None)


def _setup(run: Run) -> list[object]:
    """What tells a run from the others in its cell, and is the same on another day."""
    start = run.start
    prompts = [each.content for each in start.opening.messages if each.role == "system"]
    return [
        [run.question, start.style, start.max_steps, start.opening.tools, run.agent.model.name],
        [prompt.replace(start.today, "") for prompt in prompts],
        [str(reply) for reply in replies(run.events) if reply.source.kind != "live"],
        [event.text for event in run.events if isinstance(event, Observed) and event.edited],
    ]
