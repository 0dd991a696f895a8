"""The live market: Yahoo's prices, and the SEC's accounts for the companies that file there."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date
from math import isclose
from typing import Any

from agentlib.stocks.markets import cache, sec
from agentlib.stocks.markets.fetcher import Fetcher
from agentlib.stocks.markets.records import (
    AnnualReport,
    Candidate,
    MarketError,
    Profile,
    Security,
    Statement,
)
from agentlib.stocks.markets.sec_facts import Filed
from agentlib.stocks.markets.symbols import as_ticker, tidy
from agentlib.stocks.markets.yahoo import Yahoo, YahooDown
from agentlib.stocks.markets.yahoo_names import ticker_unless_ambiguous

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
        self.sec = sec.Sec()

    def try_again(self) -> None:
        super().try_again()
        self.sec = sec.Sec()

    def resolve(self, text: str) -> str:
        try:
            return super().resolve(text)
        except YahooDown:  # Yahoo is down, but the SEC may know the ticker.
            typed = tidy(text)
            ticker = as_ticker(typed)
            company = self.sec.company(ticker, sec.new_fetcher()) if _can_ask(ticker) else None
            if company is None:
                raise
            return ticker_unless_ambiguous(typed, Candidate(ticker, company[1]), None)

    def security(self, ticker: str) -> Security:
        if not _can_ask(ticker):
            security = super().security(ticker)
            if security.profile.kind == "stock" and _listed_in_us(ticker):
                note = f"The SEC's ten years of accounts are not here. {sec.why_not_used()}"
                return security.model_copy(update={"notes": [*security.notes, note]})
            return security
        fetcher, pool = sec.new_fetcher(), ThreadPoolExecutor(1)
        from_sec = pool.submit(self.sec.filed, ticker, fetcher)  # While we wait for Yahoo.
        pool.shutdown(wait=False)
        try:
            security = super().security(ticker)
        except YahooDown as error:
            if (filed := from_sec.result()) is None:
                raise
            return _without_prices(ticker, filed, fetcher, f"{error.cause}.")
        if security.profile.kind != "stock":
            return security
        return _with_filings(security, from_sec.result(), fetcher)

    def annual_report(self, security: Security, day: date) -> AnnualReport:
        if security.profile.kind != "stock" or not _listed_in_us(security.ticker):
            raise MarketError("Annual reports are read only for companies listed in the US.")
        if reason := sec.why_not_used():
            raise MarketError(f"The annual report comes from the SEC. {reason}")
        return self.sec.annual_report(security.ticker, day)


def _listed_in_us(ticker: str) -> bool:
    return ticker.replace("-", "").isalpha() and not ticker.endswith("-USD")


def _can_ask(ticker: str) -> bool:
    return _listed_in_us(ticker) and not sec.why_not_used()


def _without_prices(ticker: str, filed: Filed, fetcher: Fetcher, cause: str) -> Security:
    return Security(
        ticker=ticker,
        profile=Profile(
            name=filed.name, currency=filed.currency, statement_currency=filed.currency
        ),
        statements=filed.statements,
        source="SEC",
        fetched=min(fetcher.times),
        notes=["There are no prices, so this report has only the accounts.", *fetcher.notes()],
        failed={"prices": cause},
    )


def _with_filings(security: Security, filed: Filed | None, fetcher: Fetcher) -> Security:
    notes, yahoos = security.notes + fetcher.notes(), security.statements
    if filed is None:
        failed = security.failed | (fetcher.failed if fetcher.errors else {})
        return security.model_copy(update={"notes": notes, "failed": failed})
    a_year_behind = yahoos and (yahoos[-1].end - filed.statements[-1].end).days > 300
    if a_year_behind and yahoos[-1].known_from <= cache.now().date():
        notes.append("The SEC's data lacks the latest year, so the accounts are Yahoo's.")
        return security.model_copy(update={"notes": notes})
    # Yahoo's debt includes leases, so the two are never mixed.
    lines = FILLED if any(year.debt for year in filed.statements) else (*FILLED, "debt")
    return security.model_copy(
        update={
            "profile": security.profile.model_copy(update={"statement_currency": filed.currency}),
            "statements": [_filled(year, yahoos, lines) for year in filed.statements],
            "notes": notes,
            "failed": {part: why for part, why in security.failed.items() if part != "statements"},
        }
    )


def _filled(year: Statement, yahoos: list[Statement], lines: tuple[str, ...]) -> Statement:
    for other in yahoos:
        same_year = abs((other.end - year.end).days) <= 15
        if same_year and year.revenue and isclose(year.revenue, other.revenue or 0, rel_tol=0.01):
            gaps = {name: getattr(other, name) for name in lines if name not in year.filings}
            return year.model_copy(update=gaps)
    return year
