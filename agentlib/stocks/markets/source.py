"""What every source of market data can do."""

from abc import ABC, abstractmethod
from datetime import date

from agentlib.errors import AgentError
from agentlib.stocks.markets.records import AnnualReport, MarketError, Security


def held_report(security: Security, day: date) -> AnnualReport:
    """The report that a snapshot holds."""
    if security.annual_report is None:
        raise MarketError(
            f"This market holds no text of {security.ticker}'s annual report. "
            'To get that text from the SEC, use the market "yahoo".'
        )
    if security.annual_report.filing.filed > day:
        raise MarketError(f"The annual report that this market holds was filed after {day}.")
    return security.annual_report


class Source(ABC):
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

    def annual_report(self, security: Security, day: date) -> AnnualReport:
        """The latest annual report that was filed by `day`. Raises MarketError if there is none."""
        return held_report(security, day)

    def try_again(self) -> None:  # noqa: B027
        """Forget that a server did not answer."""

    def benchmark(self, ticker: str) -> Security:
        return self.security(ticker)

    def with_benchmark(self, ticker: str) -> tuple[Security, Security | None]:
        security = self.security(ticker)
        if security.benchmark in (None, ticker):
            return security, None
        try:
            benchmark = self.benchmark(str(security.benchmark))
        except AgentError as error:
            return security.without("benchmark", str(error)), None
        own, other = security.profile.currency, benchmark.profile.currency
        if own and other and own != other:
            return security.without("benchmark", f"It is priced in {other}, not {own}."), None
        return security.with_notes(*benchmark.notes), benchmark

    def __repr__(self) -> str:
        return f"<Source: {self.name}>"
