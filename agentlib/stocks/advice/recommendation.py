"""The default question. Python lays out both cases, and the model weighs them for one investor."""

import re
from collections.abc import Iterable
from types import GenericAlias
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, create_model

from agentlib.agent import Agent
from agentlib.models.base import Model
from agentlib.run import Run
from agentlib.stocks.advice import passages
from agentlib.stocks.advice.facts import fact, metric_of
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.analysis.view import Absent
from agentlib.stocks.opinion import Investor, Opinion, Point
from agentlib.styles import Style

LONGEST_WEIGHING = 300
# A server that enforces this lets the model write no digit. The spaces are single because a small
# model that wants a digit would otherwise write spaces until its token limit.
ONLY_WORDS = "^[A-Za-z]+([,;.]? [A-Za-z'&/-]+)*[.]$"
INSTRUCTIONS = """\
You are a careful adviser to one investor. From each list, choose the ids that matter most to them.
The verdict is buy if the case for is clearly stronger, sell if the case against is clearly \
stronger,
and hold if both are strong. The weighing is one short, whole sentence in everyday words, with no
numbers and no ids: "The company ..., but ...". It tells the best point of each case, and no other.
Reply with compact JSON on one line."""


class Recommender:
    """`agent` is to be run on `task`, and `opinion` reads the run."""

    def __init__(
        self, model: Model, company: Evidence, investor: Investor, style: str | type[Style]
    ) -> None:
        self.company = company
        try:
            risks, self.needed = passages.risks(company), ""
        except Absent as reason:
            risks, self.needed = [], f"The company's own list of risks is missing. {reason}"
        self.lists = {
            "case_for": [Point(company.ticker, each) for each in company.strongest("for")],
            "case_against": [Point(company.ticker, each) for each in company.strongest("against")],
            "risks": risks,
        }
        value = fact(company, "implied") or fact(company, "pe")
        self.value = [Point(company.ticker, value)] if value else []

        form = self._form()
        lines = [f"Investor: {investor}."]
        if value and value.side == "neutral":
            lines.append(f"Its price is neither cheap nor expensive. {value.text}")
        for name, points in self.lists.items():
            if points:
                lines.append(f"{name}:")
                lines += [f"[{_id(p)}] {' '.join(p.finding.text.split())}" for p in points]
            elif name != "risks":
                lines.append(f"There is no {name}, so the weighing tells only the other case.")
        lines.append("Reply as {" + ", ".join(f'"{name}": ...' for name in form.model_fields) + "}")
        self.task = "\n".join(lines)
        self.agent = Agent(model, [], style, INSTRUCTIONS, 3, output=form, clock=company.as_of)

    def opinion(self, run: Run) -> Opinion:
        """Whatever the model chose, each case opens with the strongest finding on its side."""
        output: Any = run.output
        chosen = {}
        for name, points in self.lists.items():
            ids = getattr(output, name, [])
            strongest = [] if name == "risks" else points[:1]
            chosen[name] = [each for each in points if each in strongest or _id(each) in ids]
        return Opinion(
            self.company.ticker,
            source="; ".join(map(str, run.sources)),
            answer=self.value or (chosen["case_for"] + chosen["case_against"])[:1],
            needed=self.needed,
            verdict=output.verdict,
            reason=" ".join(output.weighing.split()),
            case_for=chosen["case_for"],
            case_against=chosen["case_against"],
            risks=chosen["risks"],
        )

    def _form(self) -> type[BaseModel]:
        """A type that allows only the listed ids, and no verdict that has no case."""
        fields: dict[str, Any] = {}
        for name, points in self.lists.items():
            if points:
                ids = GenericAlias(list, _one_of(map(_id, points)))
                fields[name] = Annotated[ids, Field(min_length=1, max_length=min(3, len(points)))]
        allowed = {"buy": self.lists["case_for"], "hold": True, "sell": self.lists["case_against"]}
        fields["verdict"] = _one_of(verdict for verdict, case in allowed.items() if case)
        no_digits = Field(json_schema_extra={"pattern": ONLY_WORDS})
        fields["weighing"] = Annotated[str, no_digits, AfterValidator(_short_and_without_figures)]
        return create_model("Recommendation", **fields)


def _id(point: Point) -> str:
    """The model echoes an id in its weighing, and price_to_book misleads less than book."""
    return metric_of(point.finding.id)


def _one_of(words: Iterable[str]) -> Any:
    return Literal[tuple(words)]


def _short_and_without_figures(text: str) -> str:
    """Even a true figure can sit in a false claim, so the model's own words may hold none."""
    if not 0 < len(text.strip()) <= LONGEST_WEIGHING:
        raise ValueError("Write one short sentence.")
    if re.search(r"\d|%|per ?cent\b", text.replace("S&P 500", "")):
        raise ValueError("Write it with no numbers.")
    return text
