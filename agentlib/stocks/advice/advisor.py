"""The advisor: Python works out the evidence, and an agent chooses the part that answers."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache
from os import PathLike

from agentlib.errors import AgentError, UsageError
from agentlib.models import get_model
from agentlib.models.base import Model
from agentlib.stocks.advice.recommendation import Recommender
from agentlib.stocks.advice.report import Report
from agentlib.stocks.advice.research import GET_ONE, Researcher, why_no_opinion
from agentlib.stocks.advice.style import Constrained
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.analysis.market import Market, open_market
from agentlib.stocks.analysis.peers import find_peers
from agentlib.stocks.compare import unsettled
from agentlib.stocks.opinion import QUESTION, Investor
from agentlib.styles import Style

NO_MODEL = f"No model was asked. {GET_ONE}"
KEPT = "The evidence does not depend on the model, and is complete."
PRICES_ONLY = (
    "There are no company accounts behind this price, and prices alone cannot support a buy or a "
    "sell. You can still ask a question about its returns or its risk."
)
FEWEST_FINDINGS, FEWEST_SIDED = 5, 2


def advise(
    ticker: str,
    market: Market | str | PathLike[str] = "yahoo",
    model: Model | str | None = None,
    *,
    question: str | None = None,
    horizon: str = "medium",
    risk: str = "medium",
    as_of: date | str | None = None,
    peers: Sequence[str] | None = None,
    style: str | type[Style] | None = None,
    progress: Callable[[str], object] = lambda doing: None,
) -> Report:
    """A report on one ticker or company name. With no model, it holds the evidence alone.

    Whatever the model does, the report has every finding. `progress` is told of each slow step.
    """
    investor = Investor.read(question, horizon, risk)
    model = get_model(model) if isinstance(model, str) else model
    if not isinstance(model, Model | None):
        raise UsageError("model is a model, such as get_model(), or None for the evidence alone.")
    if not isinstance(ticker, str):
        raise UsageError('advise takes one ticker or name as text, such as "AAPL".')
    opened = open_market(market)
    progress(f"Fetching {ticker.strip():.40}")
    evidence = opened.evidence(ticker, as_of)

    @cache
    def look_up(text: str) -> Evidence:
        same = text.strip().upper() == evidence.ticker.upper()
        return evidence if same else opened.evidence(text, as_of)

    report = Report(evidence, investor, model, look_up, find_peers(opened, evidence, peers, as_of))
    report.style = style or Constrained
    consult(report, progress)
    return report


def consult(report: Report, progress: Callable[[str], object] = lambda doing: None) -> None:
    """Ask the report's model, and add its run and its opinion, or else why there is none."""
    report.no_opinion = _too_little(report.evidence, report.investor) or _ask(report, progress)


def _too_little(evidence: Evidence, investor: Investor) -> str:
    """Why this is not enough for a verdict, or "" if it is or none was asked for."""
    if investor.question != QUESTION:
        return ""
    if doubt := unsettled(evidence):
        return f"There is no verdict until this is settled. {doubt}"
    found, sided = len(evidence.findings), sum(f.side != "neutral" for f in evidence.findings)
    if found < FEWEST_FINDINGS or sided < FEWEST_SIDED:
        return (
            f"There is too little evidence. A verdict needs {FEWEST_FINDINGS} findings, "
            f"{FEWEST_SIDED} of them for or against, and this has {found} and {sided}."
        )
    return PRICES_ONLY if evidence.prices_only else ""


def _ask(report: Report, progress: Callable[[str], object]) -> str:
    """Add the research and the opinion to a report. Returns why there is no opinion, if so."""
    evidence, model = report.evidence, report.model
    if model is None:
        return NO_MODEL
    if model.human:
        return "You are the model, so the findings are yours to weigh."
    advisor: Recommender | Researcher
    if report.investor.question == QUESTION:
        advisor = Recommender(model, evidence, report.investor, report.style)
    else:
        advisor = Researcher(
            model,
            report.look_up,
            evidence,
            report.investor.question,
            report.style,
            on_before_tool_call=lambda run_id, tool, args: progress(f"The agent calls {tool:.40}"),
        )
    try:
        progress(f"The agent is researching {evidence.ticker}")
        run = advisor.agent.run(advisor.task)
    except KeyboardInterrupt:
        report.stop_reason = "interrupted"
        return f"The model was interrupted. {KEPT}"
    except AgentError as error:
        report.stop_reason = "failed"
        return f"The model could not be asked. {error} {KEPT}"
    finally:
        so_far = advisor.agent.last_run
        report.run = so_far if so_far and so_far.sources else None
    if run.stop_reason == "unrecorded":
        report.stop_reason = "unrecorded"
    if run.output is None:
        return why_no_opinion(run)
    report.opinion = advisor.opinion(run)
    return ""
