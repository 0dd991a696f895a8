"""What the explorer has been told and has answered, apart from how it looks."""

from dataclasses import replace
from datetime import date
from hashlib import sha256
from typing import Any

from pydantic import TypeAdapter

from agentlib.display.background import Progress
from agentlib.display.stocks.form import Choices
from agentlib.errors import UsageError
from agentlib.models.base import Model
from agentlib.stocks.advice.advisor import consult
from agentlib.stocks.advice.followup import FollowUp
from agentlib.stocks.advice.report import Report
from agentlib.stocks.advice.several import MOST_MEMOS, advise_each, read_tickers
from agentlib.stocks.analysis.market import Market, open_market
from agentlib.stocks.opinion import Opinion

NOT_ASKED = "The model has not been asked about these figures yet."
MOST_KEPT = 2 * MOST_MEMOS
_SETTLED = TypeAdapter(dict[str, dict[str, dict[date, float]]])
_OPINION: TypeAdapter[Opinion | None] = TypeAdapter(Opinion | None)


class Session:
    """`saved` is an earlier `to_dict()`. Figures are never kept: they are worked out afresh."""

    def __init__(self, market: Market, model: Model | None, saved: dict[str, Any]) -> None:
        self.model, self.markets = model, {market.name: market}
        self.rates: dict[str, dict[str, float]] = saved.get("rates", {})  # Sliders, by ticker.
        self.settled = _SETTLED.validate_python(saved.get("settled", {}))  # By market.
        self.memos = {key: _read(each) for key, each in saved.get("memos", {}).items()}
        asked = saved.get("asked", {})
        self.asked = {key: [_read(each) for each in answers] for key, answers in asked.items()}
        market.settled.update(self.settled.get(market.name, {}) | market.settled)
        self.settled[market.name] = market.settled

    def to_dict(self) -> dict[str, Any]:
        return {
            "rates": self.rates,
            "settled": _SETTLED.dump_python(self.settled, mode="json"),
            "memos": {key: _written(memo) for key, memo in self.memos.items()},
            "asked": {
                key: [*map(_written, answers)] for key, answers in self.asked.items() if answers
            },
        }

    def market(self, name: str) -> Market:
        if not name:
            raise UsageError("Type the path of a folder.")
        if name not in self.markets:
            self.markets[name] = open_market(name)
            self.markets[name].settled = self.settled.setdefault(name, {})
        return self.markets[name]

    def analyse(
        self, choices: Choices, ask: bool, progress: Progress
    ) -> tuple[list[Report], list[str]]:
        """The reports, and why any is missing. Without `ask`, only earlier memos are shown."""
        market = self.market(choices.market)
        market.source.try_again()
        tickers = read_tickers(choices.tickers, market.tickers())
        reports, missed = advise_each(
            tickers,
            market,
            None,
            question=choices.question,
            horizon=choices.horizon,
            risk=choices.risk,
            as_of=choices.as_of or None,
            peers=read_tickers(choices.peers, market.tickers()) or None,
            progress=progress,
        )
        for report in reports if self.model else []:
            report.model = self.model
            if memo := self.memos.get(self._memo_key(report)):
                report.opinion, report.run, report.no_opinion = memo.opinion, memo.run, ""
            elif len(tickers) <= MOST_MEMOS and ask:
                consult(report, progress)
                ask = report.stop_reason != "interrupted"
            elif len(tickers) <= MOST_MEMOS:
                report.no_opinion = NOT_ASKED
        return reports, missed

    def consulted(self, report: Report, progress: Progress) -> Report:
        """A copy with the model's memo, so that cancelling leaves the report as it was."""
        consult(copy := replace(report), progress)
        return copy

    def keep(self, market: str, reports: list[Report]) -> None:
        """Remember these reports' memos, and give them the answers on their ticker and day."""
        for report in reports:
            about = f"{market} {report.evidence.ticker} {report.evidence.as_of}"
            report.follow_ups = self.asked.setdefault(about, [])
            if report.opinion:
                memo = FollowUp(report.investor.question, report.opinion, run=report.run)
                self.memos.pop(key := self._memo_key(report), None)
                self.memos[key] = memo  # The newest come last.
        self.memos = dict(list(self.memos.items())[-MOST_KEPT:])

    def _memo_key(self, report: Report) -> str:
        """A memo is shown again only for the same model, question and findings."""
        findings = [finding.text for finding in report.findings]
        basis = repr((self.model, report.title, report.investor, findings))
        return sha256(basis.encode()).hexdigest()


def _written(answer: FollowUp) -> dict[str, Any]:
    return vars(answer) | {"opinion": _OPINION.dump_python(answer.opinion, mode="json")}


def _read(saved: dict[str, Any]) -> FollowUp:
    opinion = _OPINION.validate_python(saved["opinion"])
    return FollowUp(saved["question"], opinion, saved["no_opinion"], saved["run"])
