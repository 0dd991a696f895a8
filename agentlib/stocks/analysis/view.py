"""A security as it could be seen on one day. Every metric is worked out from such a view."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import prod

import pandas as pd

from agentlib.stocks.analysis.as_filed import known_on
from agentlib.stocks.markets.jumps import Doubt
from agentlib.stocks.markets.records import History, MarketError, Quote, Security, Statement
from agentlib.stocks.wording import money

# A price this many days old still counts as current: it spans a week's public holiday.
CURRENT = 10


class Absent(Exception):
    """A metric is unknown or meaningless. The message is the reason."""


@dataclass(frozen=True, eq=False)
class View:
    """`past` is true when the source knows of things after `day`, which are hidden here.

    Prices are in the shares of `day`. `later_splits` is how many of today's shares each became.
    They begin at the last of `doubts`, so that no figure can span one.
    """

    security: Security
    day: date
    past: bool
    prices: "pd.Series[float]"
    closes: "pd.Series[float]"
    later_splits: float
    statements: list[Statement]
    quote: Quote | None
    benchmark: "View | None"
    doubts: list[Doubt]

    @property
    def filed(self) -> bool:
        """Whether the statements are from filings, and so count the same shares as the prices."""
        return any(year.filings for year in self.statements)

    @property
    def traded(self) -> bool:
        """Whether `closes` are free of adjustment for dividends."""
        return bool(self.security.history and self.security.history.closes)

    @property
    def with_dividends(self) -> bool:
        history = self.security.history
        pays_dividends = self.security.profile.kind in ("stock", "fund")
        return pays_dividends and bool(history and history.adjusted)

    @property
    def today(self) -> Quote:
        """The quote, for a figure that has no other source."""
        if self.quote is None:
            hidden = self.past and self.security.quote
            raise Absent("It is not known for a past date." if hidden else "The source lacks it.")
        return self.quote

    def quoted(self, name: str) -> float:
        value: float | None = getattr(self.today, name)
        if value is None:
            raise Absent("The source lacks it.")
        return value

    def money(self, amount: float) -> str:
        return money(amount, self.security.profile.currency)

    def reported(self, amount: float) -> str:
        return money(amount, self.security.profile.statement_currency)


def view(
    security: Security,
    as_of: date | None,
    benchmark: Security | None = None,
    doubts: Sequence[Doubt] = (),
) -> View:
    history, quote = security.history, security.quote
    days = [*(history.days if history else []), *([quote.day] if quote else [])]
    others = [headline.published for headline in security.headlines]
    newest = max([*days, *others, *([security.fetched.date()] if security.fetched else [])])
    past = as_of is not None and as_of < newest
    if not days:  # There are only accounts.
        days = [min(as_of or newest, newest)]
    elif as_of and past:
        days = [day for day in (history.days if history else []) if day <= as_of]
        if not days:
            why = f"Its prices begin on {history.days[0]}." if history else "It has no history."
            raise MarketError(f"{security.ticker} has no price on or before {as_of}. {why}")
    day = max(days)
    later_splits = prod(splits_after(history, day))
    own = [doubt for doubt in doubts if doubt.ticker == security.ticker and doubt.day <= day]
    prices, closes = _series(history, day, later_splits)
    comparable = benchmark and benchmark.history and benchmark.history.days[0] <= day
    return View(
        security=security,
        day=day,
        past=past,
        prices=_since(prices.rename(security.ticker), own),
        closes=_since(closes.rename(security.ticker), own),
        later_splits=later_splits,
        statements=_statements(security, day, past),
        quote=quote if quote and not past and (day - quote.day).days <= CURRENT else None,
        benchmark=view(benchmark, day, None, doubts) if benchmark and comparable else None,
        doubts=own,
    )


def _statements(security: Security, day: date, past: bool) -> list[Statement]:
    history, known_by = security.history, day if past else date.max
    if any(year.filings for year in security.statements):
        # Closes that are only to be had adjusted stay in the shares of the history's last day.
        price_day = history.days[-1] if history and not history.closes else day
        return known_on(known_by, security.statements, history, price_day)
    known = [year for year in security.statements if year.known_from <= known_by]
    return sorted(known, key=lambda year: year.end)


def splits_after(history: History | None, day: date) -> list[float]:
    splits = history.splits if history and history.splits else {}
    return [ratio for when, ratio in splits.items() if when > day]


def _since(prices: "pd.Series[float]", doubts: list[Doubt]) -> "pd.Series[float]":
    if doubts:
        prices = prices[prices.index >= pd.Timestamp(doubts[-1].day)]
        prices.attrs["doubt"] = doubts[-1]  # So that `series` can say why they begin there.
    return prices


def _series(
    history: History | None, day: date, later_splits: float
) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    if history is None:
        nothing = pd.Series(0.0, index=pd.DatetimeIndex([]))
        return nothing, nothing
    index = pd.DatetimeIndex(history.days, name="date")
    known = index <= pd.Timestamp(day)
    closes = pd.Series(history.closes or history.adjusted, index, dtype=float)[known]
    closes *= later_splits if history.closes else 1
    prices = pd.Series(history.adjusted or history.closes, index, dtype=float)[known]
    # Ending on that day's close takes later dividends and splits back out of the adjustment.
    return prices * (closes.iloc[-1] / prices.iloc[-1]), closes
