"""A market: a source of data, and the evidence that can be worked out from it."""

from datetime import UTC, date, datetime, timedelta
from os import PathLike
from typing import Any

from agentlib.errors import UsageError
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.analysis.gather import gather
from agentlib.stocks.markets import open_source
from agentlib.stocks.markets.jumps import corrected, split_ratio
from agentlib.stocks.markets.records import Security
from agentlib.stocks.markets.source import Source
from agentlib.stocks.markets.symbols import as_ticker, tidy


class Market:
    def __init__(self, source: Source) -> None:
        self.source, self.name, self.sample = source, source.name, source.sample
        self.settled: dict[str, dict[date, float]] = {}

    def tickers(self) -> list[str]:
        """What it holds. A live market gives an empty list."""
        return self.source.tickers()

    def resolve(self, text: str) -> str:
        """The ticker that `text` certainly means. Raises UnknownSymbol otherwise."""
        return self.source.resolve(text)

    def security(self, ticker: str) -> Security:
        """The source's records for a ticker that `resolve` gave."""
        return self.source.security(ticker)

    def evidence(self, text: str, as_of: date | str | None = None) -> Evidence:
        """The metrics and findings for a ticker or name, using nothing from after `as_of`."""
        day = None if as_of is None else _day(as_of)
        security, benchmark = self.source.with_benchmark(self.resolve(text))
        security, doubts = corrected(security, self.settled.get(security.ticker, {}), day)
        if benchmark:
            index, more = corrected(benchmark, self.settled.get(benchmark.ticker, {}), day)
            security = security.with_notes(*index.notes[len(benchmark.notes) :])
            benchmark, doubts = index, doubts + more
        return gather(security, benchmark, day, self.sample, doubts, self.source.annual_report)

    def settle(self, ticker: str, day: date | str, was: str) -> None:
        """Say what a doubtful jump was: "real", or a split such as "3:2" or "1:10"."""
        ratio = 1 if str(was).strip().lower() == "real" else split_ratio(str(was))
        if ratio is None:
            raise UsageError(
                f'A jump was "real", or a split of new shares for old such as 3:2, not {was!r:.40}.'
            )
        self.settled.setdefault(as_ticker(tidy(ticker)), {})[_day(day)] = ratio

    def unsettle(self, ticker: str, day: date | str) -> None:
        """Take back what `settle` was told."""
        self.settled.get(as_ticker(tidy(ticker)), {}).pop(_day(day), None)

    def __repr__(self) -> str:
        return f"<Market: {self.name}>"


def open_market(name: "str | PathLike[str] | Market" = "yahoo", session: Any = None) -> Market:
    """Open "sample", "yahoo", or a folder of snapshots or price CSVs.

    `session` is passed to yfinance. Nothing is fetched until it is needed.
    """
    return name if isinstance(name, Market) else Market(open_source(name, session))


def _day(as_of: date | str) -> date:
    try:
        day = as_of if isinstance(as_of, date) else date.fromisoformat(str(as_of).strip())
    except ValueError:
        raise UsageError(f"{as_of!r} is not a date. Write it as 2022-06-30.") from None
    day = day.date() if isinstance(day, datetime) else day
    # No time zone is more than 14 hours ahead of UTC.
    if day > (datetime.now(UTC) + timedelta(hours=14)).date():
        raise UsageError(f"{day} is in the future. Leave the date out to use the latest data.")
    return day
