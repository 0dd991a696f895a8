"""A report: the evidence, Python's summary of it, and perhaps a model's opinion."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, get_args

import pandas as pd

from agentlib.errors import UsageError
from agentlib.events import PROGRAM, Observed
from agentlib.models.base import Model
from agentlib.plumbing.text import printable
from agentlib.plumbing.views import Displayable
from agentlib.run import Run
from agentlib.stocks.advice.followup import SUGGESTED, FollowUp
from agentlib.stocks.advice.research import Researcher, why_no_opinion
from agentlib.stocks.advice.style import Constrained
from agentlib.stocks.advice.tools import LookUp
from agentlib.stocks.analysis.evidence import Evidence, Finding, Group, Side
from agentlib.stocks.analysis.metrics import METRICS, show
from agentlib.stocks.analysis.peers import Peers
from agentlib.stocks.compare import unsettled
from agentlib.stocks.opinion import LONGEST_QUESTION, QUESTION, Investor, Opinion
from agentlib.stocks.wording import sentences
from agentlib.styles import Style

DISCLAIMER = "This is for learning, and is not financial advice."
IN_SUMMARY = 3  # Findings on each side.


@dataclass(eq=False)
class Report(Displayable):
    """`run` is the agent's research. With no `opinion`, `no_opinion` says why."""

    shown_by = "agentlib.display.stocks:ReportView"

    evidence: Evidence
    investor: Investor
    model: Model | None
    look_up: LookUp
    peers: Peers
    style: str | type[Style] = Constrained
    run: Run | None = None
    opinion: Opinion | None = None
    no_opinion: str = ""
    stop_reason: Literal["unrecorded", "interrupted", "failed"] | None = None
    follow_ups: list[FollowUp] = field(default_factory=list)

    @property
    def findings(self) -> list[Finding]:
        return self.evidence.findings

    def on(self, side: Side) -> list[Finding]:
        """The findings on one side, strongest first."""
        return sorted((f for f in self.findings if f.side == side), key=lambda f: -f.strength)

    @property
    def title(self) -> str:
        name, ticker = self.evidence.name, self.evidence.ticker
        return name if name == ticker else f"{name} ({ticker})"

    @property
    def dateline(self) -> str:
        evidence, when = self.evidence, self.evidence.fetched
        fetched = f"fetched {when:%Y-%m-%d %H:%M} UTC" if when else ""
        return " · ".join(filter(None, [f"As of {evidence.as_of}", evidence.source, fetched]))

    @property
    def notes(self) -> list[str]:
        """What a reader must know before the figures."""
        failed = self.evidence.failed.items()
        return [*self.evidence.notes, *(f"Missing: {part}. {why}" for part, why in failed)]

    @property
    def leanings(self) -> dict[Group, str]:
        """Which way each group's findings point: for, against, mixed, neutral or unknown."""
        if unsettled(self.evidence):
            return dict.fromkeys(get_args(Group), "unknown")
        leanings = {}
        for group in get_args(Group):
            sides: set[str] = {finding.side for finding in self.evidence.about(group)}
            taken = sides - {"neutral"} or sides or {"unknown"}
            leanings[group] = taken.pop() if len(taken) == 1 else "mixed"
        return leanings

    @property
    def tally(self) -> str:
        return " ".join(f"{group.title()}: {lean}." for group, lean in self.leanings.items())

    @property
    def unknown(self) -> dict[str, list[str]]:
        """Each reason for a missing figure, and the figures that it accounts for."""
        groups: dict[str, list[str]] = {}
        for name, why in self.evidence.absent.items():
            groups.setdefault(why, []).append(METRICS[name].label)
        return groups

    @property
    def summary(self) -> dict[str, list[str]]:
        """The strongest findings on each side, one to a group, and what is unknown."""
        most = 0 if unsettled(self.evidence) else IN_SUMMARY
        return {
            "for": [stated(f) for f in self.evidence.strongest("for")[:most]],
            "against": [stated(f) for f in self.evidence.strongest("against")[:most]],
            "unknown": [f"{'; '.join(names)}. {why}" for why, names in self.unknown.items()],
        }

    @property
    def verdict(self) -> str | None:
        """Only the default question gets one."""
        return self.opinion.verdict if self.opinion else None

    @property
    def calls(self) -> list[str]:
        """The calls that the agent chose to make. Of a program, these are the calls in it."""
        events = self.run.events if self.run else []
        calls = [each.call for each in events if isinstance(each, Observed) and each.call]
        return [str(call) for call in calls if call.name != PROGRAM]

    def to_dict(self) -> dict[str, Any]:
        evidence = self.evidence
        return {
            "ticker": evidence.ticker,
            "name": evidence.name,
            "as_of": evidence.as_of.isoformat(),
            "currency": evidence.currency,
            "metrics": dict(evidence.metrics),
            "findings": [
                {"id": f.id, "text": stated(f), "side": f.side, "group": f.group}
                for f in self.findings
            ],
            "trends": {
                name: {end.isoformat(): value for end, value in trend.values.items()}
                for name, trend in evidence.trends.items()
            },
            "peers": {
                "tickers": [peer.ticker for peer in self.peers.companies],
                "standings": [asdict(each) for each in self.peers.standings],
            },
            "notes": [*self.notes, *self.peers.notes],
            "opinion": self.opinion.to_dict() if self.opinion else None,
        }

    def to_frame(self) -> pd.DataFrame:
        """A row for each metric: its value, that as text, and a caveat or why it is absent."""
        evidence = self.evidence
        rows = {
            name: {
                "label": METRICS[name].label,
                "value": value,
                "shown": show(name, value, evidence.currency),
                "note": evidence.absent.get(name) or evidence.figures[name].caveat,
            }
            for name, value in evidence.metrics.items()
        }
        frame = pd.DataFrame.from_dict(rows, orient="index").astype({"value": float})
        return frame.rename_axis(f"{evidence.ticker}, {self.dateline}")

    def ask(self, question: str) -> FollowUp:
        """Answer a further question. The model is also shown the question before it."""
        if self.model is None or self.model.human:
            raise UsageError("A follow-up question needs a model, such as local.")
        question = " ".join(str(question).split())
        if not 0 < len(question) <= LONGEST_QUESTION:
            raise UsageError(f"Type a question, of up to {LONGEST_QUESTION:,} characters.")
        earlier = self.follow_ups[-1].question if self.follow_ups else self.investor.question
        # Recordings hold each question as a first question.
        if earlier == QUESTION or question in SUGGESTED or self.model.name.startswith("replay"):
            earlier = ""
        advisor = Researcher(self.model, self.look_up, self.evidence, question, self.style, earlier)
        run = advisor.agent.run(advisor.task)
        if run.output is None:
            self.follow_ups.append(FollowUp(question, None, why_no_opinion(run), run))
        else:
            self.follow_ups.append(FollowUp(question, advisor.opinion(run), "", run))
        return self.follow_ups[-1]

    def save(self, path: str | Path) -> None:
        """Write one HTML page that needs no other file."""
        resolve_name("agentlib.display.stocks:save_page")([self], path)

    def __repr__(self) -> str:
        verdict = self.verdict or "no verdict"
        return printable(f"<report on {self.title}, {self.dateline}: {verdict}>")


def stated(finding: Finding) -> str:
    return sentences(finding.text, finding.caveat)
