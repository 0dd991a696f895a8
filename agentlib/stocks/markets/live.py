"""The live market: Yahoo's prices, and the SEC's accounts for the companies that file there."""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date
from math import isclose
from typing import Any

from agentlib.stocks.markets import cache
from agentlib.stocks.markets.cache import Fetcher
from agentlib.stocks.markets.records import (
    AnnualReport,
    Candidate,
    MarketError,
    Profile,
    Security,
    Statement,
)
from agentlib.stocks.markets.sec import Answer, Sec
from agentlib.stocks.markets.sec_facts import Filed
from agentlib.stocks.markets.sec_identity import why_not_used
from agentlib.stocks.markets.symbols import as_ticker, tidy
from agentlib.stocks.markets.yahoo import Yahoo, YahooDown
from agentlib.stocks.markets.yahoo_names import ticker_unless_ambiguous

# Shares of any class, such as BRK-B. The SEC also lists a preferred share such as JPM-PC under
# its company, whose earnings and dividends for each share are not that share's.
US_SHARE = re.compile(r"[A-Z]{1,5}(-[A-Z])?")
# What Yahoo may add to a year, where the company used a tag of its own that the SEC leaves out.
FILLED = (
    "gross_profit",
    "operating_income",
    "operating_cash_flow",
    "capital_expenditure",
    "equity",
)


class Live(Yahoo):
    def __init__(self, session: Any = None) -> None:
        super().__init__(session)
        self.sec = Sec()
        # The SEC is asked in a thread of its own, so that we wait for it and Yahoo at once.
        self.thread = ThreadPoolExecutor(1)
        self.asked: dict[str, Future[Answer]] = {}

    def try_again(self) -> None:
        super().try_again()
        self.sec, self.asked = Sec(), {}

    def resolve(self, text: str) -> str:
        typed = tidy(text)
        ticker = as_ticker(typed)
        if not US_SHARE.fullmatch(ticker) or why_not_used():
            return super().resolve(text)
        answer = self.asked[ticker] = self.thread.submit(self.sec.filed, ticker)
        try:
            return super().resolve(text)
        except YahooDown:
            filed, _ = answer.result()
            if filed is None:
                raise
            return ticker_unless_ambiguous(typed, Candidate(ticker, filed.name), None)

    def security(self, ticker: str) -> Security:
        if not US_SHARE.fullmatch(ticker):
            return super().security(ticker)
        if reason := why_not_used():
            security = super().security(ticker)
            note = f"The SEC's ten years of accounts are not here. {reason}"
            return security.with_notes(note) if security.profile.kind == "stock" else security
        answer = self.asked.pop(ticker, None) or self.thread.submit(self.sec.filed, ticker)
        try:
            security = super().security(ticker)
        except YahooDown as error:
            filed, fetcher = answer.result()
            if filed is None:
                raise
            return _without_prices(ticker, filed, fetcher, f"{error.cause}.")
        if security.profile.kind != "stock":
            return security
        return _with_filings(security, *answer.result())

    def annual_report(self, security: Security, day: date) -> AnnualReport:
        if security.profile.kind != "stock" or not US_SHARE.fullmatch(security.ticker):
            raise MarketError("Annual reports are read only for companies listed in the US.")
        if reason := why_not_used():
            raise MarketError(f"The annual report comes from the SEC. {reason}")
        return self.sec.annual_report(security.ticker, day)


def _without_prices(ticker: str, filed: Filed, fetcher: Fetcher, cause: str) -> Security:
    profile = Profile(name=filed.name, currency=filed.currency, statement_currency=filed.currency)
    return Security(
        ticker=ticker,
        profile=profile,
        statements=filed.statements,
        source="SEC",
        fetched=min(fetcher.times),
        notes=["There are no prices, so this report has only the accounts.", *fetcher.notes()],
        failed={"prices": cause},
    )


def _with_filings(security: Security, filed: Filed | None, fetcher: Fetcher) -> Security:
    security, yahoos = security.with_notes(*fetcher.notes()), security.statements
    if filed is None:
        failed = fetcher.failed if fetcher.errors else {}  # Not to file there is no failure.
        return security.replace(failed=security.failed | failed)
    a_year_behind = yahoos and (yahoos[-1].end - filed.statements[-1].end).days > 300
    if a_year_behind and yahoos[-1].known_from <= cache.now().date():
        note = "The SEC's data lacks the latest year, so the accounts are Yahoo's."
        return security.with_notes(note)
    # Yahoo's debt includes leases, so the two are never mixed.
    lines = FILLED if any(year.debt for year in filed.statements) else (*FILLED, "debt")
    return security.replace(
        profile=security.profile.replace(statement_currency=filed.currency),
        statements=[_filled(year, yahoos, lines) for year in filed.statements],
        failed={part: why for part, why in security.failed.items() if part != "statements"},
    )


def _filled(year: Statement, yahoos: list[Statement], lines: tuple[str, ...]) -> Statement:
    for other in yahoos:
        same_year = abs((other.end - year.end).days) <= 15
        if same_year and year.revenue and isclose(year.revenue, other.revenue or 0, rel_tol=0.01):
            gaps = {name: getattr(other, name) for name in lines if name not in year.filings}
            return year.replace(**gaps)
    return year
