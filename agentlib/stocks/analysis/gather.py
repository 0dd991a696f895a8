"""From a market's records to the evidence for one day."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache

from agentlib.stocks.analysis.dividends import dividends
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.analysis.findings import find
from agentlib.stocks.analysis.metrics import METRICS, measure
from agentlib.stocks.analysis.trends import trends
from agentlib.stocks.analysis.view import CURRENT, View, view
from agentlib.stocks.markets.jumps import Doubt
from agentlib.stocks.markets.records import AnnualReport, Security, Statement
from agentlib.stocks.markets.source import held_report

UNSETTLED = "Figures that span it are left out until you settle which (docs/markets.md says how)."


def gather(
    security: Security,
    benchmark: Security | None,
    as_of: date | None,
    sample: bool = False,
    doubts: Sequence[Doubt] = (),
    read_report: Callable[[Security, date], AnnualReport] = held_report,
) -> Evidence:
    seen = view(security, as_of, benchmark, doubts)
    figures, absent = measure(seen)
    profile, index = security.profile, seen.benchmark
    hidden = {"headlines"} if seen.past else set()
    return Evidence(
        ticker=security.ticker,
        name=profile.name,
        kind=profile.kind,
        sector=profile.sector,
        description="" if seen.past else profile.description,
        as_of=seen.day,
        currency=profile.currency,
        source=security.source,
        fetched=security.fetched,
        sample=sample,
        notes=[*security.notes, *_notes(seen, as_of)],
        failed={part: why for part, why in security.failed.items() if part not in hidden},
        doubts=[*seen.doubts, *(index.doubts if index else [])],
        prices=seen.prices,
        prices_label="Close, adjusted for dividends" if seen.with_dividends else "Close",
        closes=seen.closes,
        benchmark=index.prices if index else None,
        benchmark_name=index.security.profile.name if index else None,
        statements=_statements(seen),
        statement_currency=profile.statement_currency,
        dividends=dividends(seen),
        annual_report=cache(lambda: read_report(security, as_of or date.max)),
        headlines=[] if seen.past else security.headlines,
        metrics={name: figures[name].value if name in figures else None for name in METRICS},
        absent=absent,
        figures=figures,
        findings=find(seen, figures),
        trends=trends(seen),
    )


def _statements(seen: View) -> list[Statement]:
    if seen.filed or seen.later_splits == 1:
        return seen.statements
    # Per-share lines may have been restated for a split that had not yet happened.
    unknown = dict.fromkeys(("eps", "shares", "dividends_per_share"))
    return [year.replace(**unknown) for year in seen.statements]


def _notes(seen: View, as_of: date | None) -> list[str]:
    security, notes = seen.security, []
    if as_of and as_of != seen.day and (security.history or security.quote):
        notes.append(f"The last price on or before {as_of} is from {seen.day}.")
    elif not as_of and security.fetched and (security.fetched.date() - seen.day).days > CURRENT:
        notes.append(f"The last price is from {seen.day}: it may be suspended or delisted.")
    if seen.past and security.quote:
        notes.append("Today's profile figures, analysts' targets and headlines are left out.")
    if seen.past and (lags := [year.lag for year in security.statements if not year.published]):
        notes.append(
            f"Statements are taken to be public {max(lags)} days after the year's end, as their "
            "dates are not known. They are shown as they stand now, with any later restatement."
        )
    prices, accounts = security.profile.currency, security.profile.statement_currency
    if prices and accounts and prices != accounts:
        notes.append(f"The price is in {prices} and the accounts are in {accounts}.")
    for each in filter(None, [seen, seen.benchmark]):
        recent = [doubt for doubt in each.doubts if (seen.day - doubt.day).days < 5 * 366]
        notes += [f"{doubt} {UNSETTLED}" for doubt in recent[-3:]]
    return notes
