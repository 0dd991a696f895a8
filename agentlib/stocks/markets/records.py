"""What a market knows about one security, before anything is worked out from it.

Money is in whole units (pounds, never pence), rates are fractions, and None means unknown.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from agentlib.errors import AgentError

Kind = Literal["stock", "fund", "crypto", "index", "other"]
Positive = Annotated[float, Field(gt=0)]

# Days from the end of a period until its figures are taken to be public, where no date is known.
ANNUAL_LAG = 90
FOREIGN_ANNUAL_LAG = 120


class MarketError(AgentError):
    """A market cannot give what was asked for."""


@dataclass(frozen=True)
class Candidate:
    ticker: str
    name: str


class UnknownSymbol(MarketError):
    """The text names no security for certain. `candidates` holds those that it might mean."""

    def __init__(self, message: str, candidates: Sequence[Candidate] = ()) -> None:
        self.candidates = list(candidates)
        choices = ", ".join(f"{each.ticker} ({each.name})" for each in candidates)
        super().__init__(f"{message} Did you mean {choices}?" if choices else message)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Filing(Record):
    """Where a figure or a text was published. `url` is its address at the SEC, or empty."""

    form: str
    filed: date
    url: str = ""
    note: str = ""

    def __str__(self) -> str:
        note = f" ({self.note})" if self.note else ""
        return f"{self.form} filed on {self.filed}{note}"


class AnnualReport(Record):
    """Untrusted text, by the section's title. `missing` names the sections that were not found."""

    filing: Filing
    sections: dict[str, str]
    missing: list[str] = []


class Statement(Record):
    """One fiscal year's accounts, in the currency that the company reports in.

    `filings` gives the filing of each line. It is empty if the source names none, as Yahoo does.
    """

    end: date
    published: date | None = None
    lag: int = ANNUAL_LAG
    revenue: float | None = None
    gross_profit: float | None = None
    operating_income: float | None = None
    net_income: float | None = None
    eps: float | None = None
    shares: float | None = None
    operating_cash_flow: float | None = None
    capital_expenditure: float | None = None
    equity: float | None = None
    debt: float | None = None
    dividends_per_share: float | None = None
    filings: dict[str, Filing] = {}

    @property
    def known_from(self) -> date:
        return self.published or self.end + timedelta(days=self.lag)


class Headline(Record):
    """Untrusted text. `url` is an http(s) address, or empty."""

    title: str
    publisher: str = ""
    published: date
    url: str = ""


class Profile(Record):
    name: str
    kind: Kind = "stock"
    currency: str | None = None
    statement_currency: str | None = None
    sector: str = ""
    industry: str = ""
    country: str = ""
    description: str = ""


class Quote(Record):
    """Figures that describe the day on which they were fetched, and no earlier one.

    `eps`, `revenue` and `profit_margin` cover the last four quarters; `book_value` is per share.
    """

    day: date
    price: Positive
    eps: float | None = None
    pe: Positive | None = None
    forward_eps: float | None = None
    book_value: float | None = None
    market_cap: Positive | None = None
    dividend_yield: float | None = None
    revenue: float | None = None
    profit_margin: float | None = None
    quarter_growth: float | None = None
    debt_to_equity: float | None = None
    target: Positive | None = None
    target_low: Positive | None = None
    target_high: Positive | None = None
    analysts: int | None = None


class History(Record):
    """Daily closes, oldest first.

    `closes` allow for splits only and `adjusted` for dividends too; a source may lack either.
    `dividends` and `splits` are None where the source does not list them.
    """

    days: list[date] = Field(min_length=1)
    closes: list[Positive] | None = None
    adjusted: list[Positive] | None = None
    dividends: dict[date, Positive] | None = None
    splits: dict[date, Positive] | None = None

    @model_validator(mode="after")
    def _one_close_a_day(self) -> "History":
        lengths = {len(column) for column in (self.closes, self.adjusted) if column is not None}
        if lengths != {len(self.days)} or self.days != sorted(set(self.days)):
            raise ValueError("there must be one close for each day, oldest first")
        return self


class Security(Record):
    """`failed` maps each part that could not be had, such as "headlines", to the reason.

    `statements` holds a year once for each filing that gives it.
    """

    ticker: str
    profile: Profile
    history: History | None = None
    quote: Quote | None = None
    statements: list[Statement] = []
    annual_report: AnnualReport | None = None
    headlines: list[Headline] = []
    source: str
    statement_source: str | None = None
    fetched: AwareDatetime | None = None
    benchmark: str | None = None
    notes: list[str] = []
    failed: dict[str, str] = {}

    @model_validator(mode="after")
    def _not_empty(self) -> "Security":
        if not (self.history or self.quote or (self.statements and self.fetched)):
            raise ValueError("there must be a price, or accounts")
        return self

    def with_notes(self, *notes: str) -> Self:
        return self.replace(notes=[*self.notes, *notes])

    def without(self, part: str, why: str) -> Self:
        return self.replace(failed=self.failed | {part: why})
