"""The agent for a particular question. It chooses what to look up, then which of that answers."""

from typing import Any, Self

from pydantic import BaseModel, Field, ValidationInfo, model_validator

from agentlib.agent import Agent
from agentlib.models.base import Model
from agentlib.run import Run
from agentlib.stocks.advice.style import CALLS, NONE, Constrained, ids_in
from agentlib.stocks.advice.tools import Gap, LookUp, Research
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.opinion import Opinion, Point
from agentlib.styles import Style

MOST_POINTS = 3
NOTHING_FITS = "It would need other data: the model found nothing here that answers it."
GET_ONE = (
    'For a free model on your own computer, use get_model("local") or --model local. '
    "Lesson 00 shows how to set it up."
)
INSTRUCTIONS = f"""\
You find the evidence for an investor's question. Call the tool that fits it. Then answer with the \
ids of the lines that answer it, best first, or with "{NONE}" if no line does."""
# The system prompt is the same for every question, so that a server need read it only once.
PROMPTS = {
    "system": f"""\
Choose the one tool that best answers an investor's question about a stock.

{{tools}}

Reply with JSON on one line: {CALLS}
To compare companies that the question names, add the argument "tickers": ["A", "B"].
Later, if no line of the result has any bearing on the question, answer "{NONE}".""",
    "question": "Today is {today}. {question}",
    "next": '{question}\nChoose the most relevant lines, best first: {"answer": ["ID", ...]}',
}


class Choice(BaseModel):
    answer: list[str] = Field(min_length=1, max_length=MOST_POINTS, description="ids")

    @model_validator(mode="after")
    def only_what_was_fetched(self, info: ValidationInfo) -> Self:
        observations = (info.context or {}).get("observations", [])
        fetched = ids_in(each.text for each in observations if each.call and not each.error)
        if not fetched:
            raise ValueError("Call a tool first.")
        if unknown := [id for id in self.answer if id not in (*fetched, NONE)]:
            raise ValueError(f"No tool gave {unknown[0]:.60}. The ids are {', '.join(fetched)}.")
        return self


class Researcher:
    """`agent` is to be run on `task`, and `opinion` reads the run."""

    def __init__(
        self,
        model: Model,
        look_up: LookUp,
        company: Evidence,
        question: str,
        style: str | type[Style],
        earlier: str = "",
        **hooks: Any,
    ) -> None:
        self.company, self.research = company, Research(company, look_up, question)
        before = f"Earlier question: {earlier}\n" if earlier else ""
        self.task = f"The stock is {company.ticker}.\n{before}Question: {question}"
        self.agent = Agent(
            model,
            self.research.tools(),
            style,
            INSTRUCTIONS,
            max_steps=5,
            output=Choice,
            clock=company.as_of,
            prompts=PROMPTS if style is Constrained else None,
            **hooks,
        )

    def opinion(self, run: Run) -> Opinion:
        """The model's first choice decides whether there is an answer."""
        assert isinstance(run.output, Choice)
        found, nothing = self.research.found, Gap(NOTHING_FITS)
        chosen = [found.get(id, nothing) for id in dict.fromkeys(run.output.answer)]
        points: list[Point] = []
        for each in chosen if isinstance(chosen[0], Point) else []:
            if isinstance(each, Point) and each not in points:
                points += self.research.for_every_company(each)
        gaps = [each for each in chosen if isinstance(each, Gap) and each is not nothing]
        if not points and not gaps:
            gaps = [each for each in found.values() if isinstance(each, Gap)] or [nothing]
        gaps += self.research.missing_companies
        needed = " ".join(dict.fromkeys(each.text for each in gaps))
        return Opinion(self.company.ticker, "; ".join(map(str, run.sources)), points, needed)


def why_no_opinion(run: Run) -> str:
    """For a run that ended with no output. Nothing that the model wrote is repeated."""
    if run.stop_reason == "unrecorded":
        return f"The model is replayed, and nothing was recorded for this question. {GET_ONE}"
    if run.stop_reason == "truncated":
        return "The model's reply hit its token limit. Raise max_tokens."
    if run.stop_reason == "refused":
        return "The model refused to answer."
    return "The model gave no answer that passed the checks. Its steps show what it wrote."
