"""Follow-up questions. Here a model writes freely, so each figure in its answer is looked up."""

from dataclasses import dataclass
from functools import partial

from agentlib.agent import Agent
from agentlib.errors import UsageError
from agentlib.events import Observed
from agentlib.memory import Memory
from agentlib.models.base import Model
from agentlib.plumbing.text import printable
from agentlib.plumbing.views import Displayable
from agentlib.run import Run
from agentlib.stocks.advice.research import prompts_for
from agentlib.stocks.advice.tools import LookUp, follow_up_tools, stock_tools
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.numerals import Numeral, unheld
from agentlib.stocks.opinion import LONGEST_QUESTION, Opinion
from agentlib.styles import Style

SUGGESTED = ["Did it beat the market?", "How risky is it?", "Is the business growing?"]
INSTRUCTIONS = """\
You answer questions about a stock, in a sentence or two. Use a tool, and copy its figures exactly.
If no tool can tell you, answer that you do not know."""
MARK = " [no tool gave this]"
LONGEST_ANSWER = 8000
UNRECORDED = (
    "The model is replayed, and no answer to this was recorded. The suggested questions are "
    "recorded for AAPL on the sample market. For your own, choose a model such as local."
)


@dataclass(frozen=True)
class FollowUp(Displayable):
    """`answer` is the model's own words, and `unheld` the figures in it that no tool gave."""

    shown_by = "agentlib.display.stocks:answer_view"

    question: str
    answer: str | None
    unheld: list[Numeral]
    run: Run

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The answer in parts, each with whether it is a figure to mark."""
        text, at, pieces = self.answer or "", 0, []
        for figure in self.unheld:
            pieces += [(text[at : figure.start], False), (figure.text, True)]
            at = figure.end
        return [*pieces, (text[at:], False)]

    @property
    def marked(self) -> str:
        return "".join(text + MARK * is_marked for text, is_marked in self.pieces)

    @property
    def remark(self) -> str:
        if self.answer is None:
            return UNRECORDED if self.run.stop_reason == "unrecorded" else self.run.why
        caution = "These are the model's words, and even a true figure can sit in a false claim."
        return f"{caution} {self.run.why}".strip()

    def __repr__(self) -> str:
        lines = [f"Question: {self.question}", self.marked, self.remark]
        return printable("\n".join(filter(None, lines)))


class Conversation:
    def __init__(
        self,
        model: Model,
        style: str | type[Style],
        company: Evidence,
        look_up: LookUp,
        opinion: Opinion | None,
    ) -> None:
        def report_opinion() -> str:
            """The report's verdict, and the findings behind it."""
            if opinion is None:
                return "There is no opinion."
            cited = [f"{each.side.capitalize()}: {each.text}" for each in opinion.cited]
            return "\n".join([f"The verdict was {opinion.verdict}. {opinion.reason}", *cited])

        self.ticker = company.ticker
        self.names = [company.ticker, company.name, company.benchmark_name or ""]
        self.observations: list[str] = []
        self.memory = Memory(window=30)
        self.agent = partial(
            Agent,
            model,
            [*stock_tools(look_up), *follow_up_tools(look_up), report_opinion],
            style,
            INSTRUCTIONS,
            max_steps=6,
            clock=company.as_of,
            prompts=prompts_for(style, react="followup"),
        )

    def ask(self, question: str) -> FollowUp:
        question = " ".join(str(question).split())
        if not 0 < len(question) <= LONGEST_QUESTION:
            raise UsageError(f"Type a question, of up to {LONGEST_QUESTION:,} characters.")
        task = f"{question}\nStock: {self.ticker}."
        run = self.agent(memory=self.memory).run(task)
        if run.stop_reason == "unrecorded" and question in SUGGESTED:
            run = self.agent().run(task)  # Each was recorded as a first question.
        # An error may echo the model, and a headline may say anything, so neither counts.
        self.observations += [
            seen.text
            for seen in run.events
            if isinstance(seen, Observed) and seen.call and not seen.error
            if seen.call.name.startswith(("stock_", "report_")) and seen.call.name != "stock_news"
        ]
        answer = run.answer
        if answer and len(answer) > LONGEST_ANSWER:
            answer = f"{answer[:LONGEST_ANSWER].rpartition(' ')[0]} […]"
        return FollowUp(question, answer, unheld(answer or "", self.observations, self.names), run)
