"""Who is asking, and the opinion that they get."""

from dataclasses import dataclass, field
from typing import Any, get_args

from agentlib.errors import UsageError
from agentlib.stocks.analysis.evidence import Finding, Side
from agentlib.stocks.wording import sentences

QUESTION = "Should I buy, hold or sell?"
HORIZONS = {"short": "under a year", "medium": "one to five years", "long": "over five years"}
RISKS = ("low", "medium", "high")
LONGEST_QUESTION = 2000
CANNOT_ANSWER = "This data cannot answer that."


@dataclass(frozen=True)
class Investor:
    """Who is asking: their question, how long they would hold, and their appetite for risk."""

    question: str = QUESTION
    horizon: str = "medium"
    risk: str = "medium"

    @classmethod
    def read(cls, question: str | None, horizon: str, risk: str) -> "Investor":
        question = " ".join(str(question or "").split()) or QUESTION
        horizon, risk = str(horizon).strip().lower(), str(risk).strip().lower()
        if len(question) > LONGEST_QUESTION:
            raise UsageError(f"Keep the question to {LONGEST_QUESTION:,} characters or fewer.")
        if horizon not in HORIZONS:
            choices = ", ".join(f"{name} ({span})" for name, span in HORIZONS.items())
            raise UsageError(f"The horizon is one of {choices}, not {horizon!r:.40}.")
        if risk not in RISKS:
            raise UsageError(f"The appetite for risk is low, medium or high, not {risk!r:.40}.")
        return cls(question, horizon, risk)

    def __str__(self) -> str:
        return f"{self.horizon} horizon ({HORIZONS[self.horizon]}), {self.risk} appetite for risk"


@dataclass(frozen=True)
class Point:
    """A finding on `ticker`, which Python wrote. If `quoted`, it is someone else's text, whole."""

    ticker: str
    finding: Finding
    compared_with: list[str] = field(default_factory=list)
    quoted: bool = False

    def __str__(self) -> str:
        if self.quoted:
            return f"“{self.finding.text}” ({self.finding.source})"
        return sentences(self.finding.text, self.finding.caveat)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ticker": self.ticker,
            "id": self.finding.id,
            "finding": self.finding.text,
            "caveat": self.finding.caveat,
            "source": self.finding.source,
            "compared_with": self.compared_with,
            "quoted": self.quoted,
        }


@dataclass(frozen=True)
class Opinion:
    """What the model chose. `source` says where its replies came from.

    `needed` says what is missing. With an empty `answer`, the data cannot answer the question.
    Only the default question gets the fields from `verdict` on. The model wrote `reason`.
    """

    ticker: str
    source: str
    answer: list[Point]
    needed: str = ""
    verdict: str | None = None
    reason: str = ""
    case_for: list[Point] = field(default_factory=list)
    case_against: list[Point] = field(default_factory=list)
    risks: list[Point] = field(default_factory=list)

    @property
    def cited(self) -> list[Finding]:
        """The findings on this company alone that the model chose."""
        found = {}
        for point in self.answer + self.case_for + self.case_against:
            if point.ticker == self.ticker and not point.quoted and not point.compared_with:
                found[point.finding.id] = point.finding
        return list(found.values())

    def to_dict(self) -> dict[str, Any]:
        return {
            "answer": [each.to_dict() for each in self.answer],
            "needed": self.needed,
            "verdict": self.verdict,
            "reason": self.reason,
            "case_for": [each.to_dict() for each in self.case_for],
            "case_against": [each.to_dict() for each in self.case_against],
            "risks": [each.to_dict() for each in self.risks],
            **{side: [f.id for f in self.cited if f.side == side] for side in get_args(Side)},
            "source": self.source,
        }
