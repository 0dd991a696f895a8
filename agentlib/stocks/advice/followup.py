"""A further question about a report, which is answered in the same way as a first one."""

from dataclasses import dataclass

from agentlib.plumbing.text import printable
from agentlib.plumbing.views import Displayable
from agentlib.run import Run
from agentlib.stocks.opinion import CANNOT_ANSWER, Opinion

SUGGESTED = ["Did it beat the market?", "How risky is it?", "Is the business growing?"]


@dataclass(frozen=True)
class FollowUp(Displayable):
    """With no `opinion`, `no_opinion` says why."""

    shown_by = "agentlib.display.stocks:answer_view"

    question: str
    opinion: Opinion | None
    no_opinion: str = ""
    run: Run | None = None

    @property
    def answer(self) -> str | None:
        """The answer as text, with a line for each point."""
        if self.opinion is None:
            return None
        lines = [f"{each.ticker}: {each}" for each in self.opinion.answer] or [CANNOT_ANSWER]
        return "\n".join([*lines, self.opinion.needed]).strip()

    def __repr__(self) -> str:
        return printable(f"Question: {self.question}\n{self.answer or self.no_opinion}")
