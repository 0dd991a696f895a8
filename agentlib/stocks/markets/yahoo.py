"""Yahoo Finance, through yfinance and a cache on disk."""

from functools import partial
from typing import Any

from agentlib.stocks.markets import cache
from agentlib.stocks.markets.cache import Fetcher
from agentlib.stocks.markets.headlines import concerning
from agentlib.stocks.markets.records import (
    FOREIGN_ANNUAL_LAG,
    Candidate,
    MarketError,
    Security,
    Statement,
    UnknownSymbol,
)
from agentlib.stocks.markets.source import Source
from agentlib.stocks.markets.symbols import TICKER, as_ticker, short_name, tidy
from agentlib.stocks.markets.yahoo_client import Client
from agentlib.stocks.markets.yahoo_names import by_name, ticker_unless_ambiguous, unknown
from agentlib.stocks.markets.yahoo_records import Accounts, Info, Prices, Results

SOURCE = "Yahoo Finance"
# In the security's own currency. A fund's return includes dividends, as a stock's does here.
BENCHMARKS = {
    "USD": ("SPY", "S&P 500 fund SPY"),
    "GBP": ("^FTSE", "FTSE 100 price index"),
    "EUR": ("^STOXX50E", "Euro Stoxx 50 price index"),
    "JPY": ("^N225", "Nikkei 225 price index"),
    "CAD": ("^GSPTSE", "S&P/TSX Composite price index"),
    "AUD": ("^AXJO", "S&P/ASX 200 price index"),
    "HKD": ("^HSI", "Hang Seng price index"),
    "INR": ("^NSEI", "Nifty 50 price index"),
    "CHF": ("^SSMI", "Swiss Market price index"),
}


class YahooDown(MarketError):
    def __init__(self, cause: str, typed: str) -> None:
        self.cause = cause
        super().__init__(
            f"{cause}, and nothing is cached for {typed!r}. Try again in a few minutes, or "
            'choose the market "sample", which needs no network.'
        )


class Yahoo(Source):
    name = "yahoo"

    def __init__(self, session: Any = None) -> None:
        self.client = Client(session)

    def try_again(self) -> None:
        self.client.budget.renew()

    def tickers(self) -> list[str]:
        return []

    def resolve(self, text: str) -> str:
        typed = tidy(text)
        ticker, fetcher = as_ticker(typed), Fetcher()
        name = self._name(ticker, fetcher) if TICKER.fullmatch(ticker) else None
        could_be_a_name = typed.isalpha() and not typed.isupper() and "$" not in text
        if name and not could_be_a_name:
            return ticker
        if not name and fetcher.errors:
            raise _failure(typed, fetcher)
        results = self._search(typed, fetcher, "search")
        found = results.listings if results else None
        if name:
            return ticker_unless_ambiguous(typed, Candidate(ticker, name), found)
        if fetcher.errors and not found and not typed.isupper():
            raise _failure(typed, fetcher)
        return by_name(typed, [each for each in found or [] if each.ticker != ticker])

    def security(self, ticker: str) -> Security:
        if not TICKER.fullmatch(ticker):
            ticker = self.resolve(ticker)
        fetcher = Fetcher()
        prices = self._prices(ticker, fetcher)
        info = self._info(ticker, fetcher, prices)
        about, quote = info or prices, info.quote if info else None
        if about is None or not (prices or quote):
            raise _failure(ticker, fetcher)
        profile = about.profile
        if prices and profile.name == ticker:
            profile = profile.replace(name=prices.profile.name)
        if prices and profile.kind == "other":
            profile = profile.replace(kind=prices.profile.kind)
        history = prices.history if prices else None
        if prices and prices.profile.currency not in (None, profile.currency):
            profile, quote = profile.replace(currency=prices.profile.currency), None
            fetcher.failed["quote"] = "Yahoo's quote and price history are in different currencies."
        two_currencies = profile.statement_currency not in (None, profile.currency)
        if history and profile.currency != "USD" and two_currencies:
            # Such a company declares dividends in one currency, and Yahoo may list either.
            history = history.replace(dividends=None)
        statements = self._statements(ticker, fetcher) if profile.kind == "stock" else []
        if profile.country != "United States":
            statements = [year.replace(lag=FOREIGN_ANNUAL_LAG) for year in statements]
        news = self._search(ticker, fetcher, "headlines")
        return Security(
            ticker=ticker,
            profile=profile,
            history=history,
            quote=quote,
            statements=statements,
            headlines=concerning(ticker, profile.name, news.stories) if news else [],
            source=SOURCE,
            fetched=min(fetcher.times),
            benchmark=BENCHMARKS[profile.currency][0] if profile.currency in BENCHMARKS else None,
            notes=fetcher.notes(),
            failed=fetcher.failed,
        )

    def benchmark(self, ticker: str) -> Security:
        fetcher = Fetcher()
        if (prices := self._prices(ticker, fetcher)) is None:
            raise MarketError(f"There are no prices for {ticker}. {fetcher.failed['prices']}")
        return Security(
            ticker=ticker,
            profile=prices.profile.replace(name=dict(BENCHMARKS.values())[ticker]),
            history=prices.history,
            source=SOURCE,
            fetched=fetcher.times[0],
            notes=fetcher.notes("the benchmark's "),
        )

    def _name(self, ticker: str, fetcher: Fetcher) -> str | None:
        """The name behind a ticker, if it has a price."""
        known, searched = fetcher.cached(Prices, ticker), fetcher.cached(Results, ticker)
        if known and not known.part and searched and searched.part:
            listed = {each.ticker: short_name(each.name) for each in searched.part.listings}
            if ticker not in listed and short_name(ticker) in listed.values():
                return None  # APPLE was a name last time, and needs no request to stay one.
        prices = known.part if known and known.part else self._prices(ticker, fetcher)
        if prices:
            return prices.profile.name
        info = self._info(ticker, fetcher, None)
        return info.profile.name if info and info.quote else None

    def _prices(self, ticker: str, fetcher: Fetcher) -> Prices | None:
        return fetcher.get("prices", Prices, ticker, self.client.prices)

    def _info(self, ticker: str, fetcher: Fetcher, prices: Prices | None) -> Info | None:
        day = prices.history.days[-1] if prices else cache.now().date()
        return fetcher.get("profile", Info, ticker, partial(self.client.info, last_close=day))

    def _statements(self, ticker: str, fetcher: Fetcher) -> list[Statement]:
        accounts = fetcher.get("statements", Accounts, ticker, self.client.accounts)
        return accounts.statements if accounts else []

    def _search(self, text: str, fetcher: Fetcher, label: str) -> Results | None:
        return fetcher.get(label, Results, text.upper(), self.client.search)


def _failure(typed: str, fetcher: Fetcher) -> MarketError:
    if not fetcher.errors:
        return UnknownSymbol(unknown(typed))
    return YahooDown(fetcher.errors[0], typed)
