"""What every market can do."""

from abc import ABC, abstractmethod
from datetime import UTC, date, datetime, timedelta

from agentlib.errors import AgentError, UsageError
from agentlib.stocks.evidence import Evidence
from agentlib.stocks.records import Security


class Market(ABC):
    name: str
    sample = False

    @abstractmethod
    def tickers(self) -> list[str]:
        """What it holds. A live market gives an empty list."""

    @abstractmethod
    def resolve(self, text: str) -> str:
        """The ticker that `text` certainly means. Raises UnknownSymbol otherwise."""

    @abstractmethod
    def security(self, ticker: str) -> Security:
        """All that is known about a ticker that `resolve` gave."""

    def benchmark(self, ticker: str) -> Security:
        return self.security(ticker)

    def evidence(self, text: str, as_of: date | str | None = None) -> Evidence:
        """The metrics and findings for a ticker or name, using nothing from after `as_of`."""
        from agentlib.stocks.gather import gather

        day = _day(as_of)
        security, benchmark = self.with_benchmark(self.resolve(text))
        return gather(security, benchmark, day, self.sample)

    def with_benchmark(self, ticker: str) -> tuple[Security, Security | None]:
        security = self.security(ticker)
        if security.benchmark in (None, ticker):
            return security, None
        try:
            benchmark = self.benchmark(str(security.benchmark))
        except AgentError as error:
            failed = security.failed | {"benchmark": str(error)}
            return security.model_copy(update={"failed": failed}), None
        own, other = security.profile.currency, benchmark.profile.currency
        if own and other and own != other:
            failed = security.failed | {"benchmark": f"It is priced in {other}, not {own}."}
            return security.model_copy(update={"failed": failed}), None
        notes = security.notes + benchmark.notes
        return security.model_copy(update={"notes": notes}), benchmark

    def __repr__(self) -> str:
        return f"<Market: {self.name}>"


def _day(as_of: date | str | None) -> date | None:
    if as_of is None:
        return None
    try:
        day = as_of if isinstance(as_of, date) else date.fromisoformat(str(as_of).strip())
    except ValueError:
        raise UsageError(f"{as_of!r} is not a date. Write it as 2022-06-30.") from None
    day = day.date() if isinstance(day, datetime) else day
    # No time zone is more than 14 hours ahead of UTC.
    if day > (datetime.now(UTC) + timedelta(hours=14)).date():
        raise UsageError(f"{day} is in the future. Leave the date out to use the latest data.")
    return day
