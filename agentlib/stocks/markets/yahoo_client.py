"""The four things that we ask of Yahoo through yfinance. None means that Yahoo has nothing."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any

from agentlib.errors import UsageError
from agentlib.stocks.markets import yahoo_records as convert
from agentlib.stocks.markets.cache import Unreachable
from agentlib.stocks.markets.yahoo_records import Accounts, Info, Prices, Results
from agentlib.stocks.markets.yahoo_timeouts import TimeBudget, is_timeout

# yfinance's session and settings belong to the whole process.
_LOCK = threading.Lock()


class Client:
    def __init__(self, session: Any) -> None:
        self.session, self.budget = session, TimeBudget()
        self.status = 200  # Of the last reply. yfinance reads most errors as "no data".

    def prices(self, ticker: str) -> Prices | None:
        with self._yfinance() as yf:
            asked = yf.Ticker(ticker, session=self.session)
            try:
                table = asked.history(period="max", auto_adjust=False)
            except yf.exceptions.YFTickerMissingError as error:
                if self._refused() or "status_code" in str(error):
                    raise
                return None
            return convert.prices(ticker, table, asked.history_metadata)
        return None

    def info(self, ticker: str, last_close: date) -> Info | None:
        """yfinance makes this of two replies, and would lose both if either failed."""
        causes: list[str] = []
        with self._yfinance() as yf:
            data, asked = yf.data.YfData(), yf.Ticker(ticker, session=self.session)
            get = data.get_raw_json

            def forgiving(*args: Any, **options: Any) -> Any:
                return self._attempt(lambda: get(*args, **options), causes) or {}

            # It keeps both replies before it asks for a ratio that we do not use.
            with _replaced(data, "get_raw_json", forgiving), suppress(Exception):
                asked.get_info()
            found = convert.info(ticker, asked.get_info() or {}, last_close)
            if causes:
                raise Unreachable(causes[0], found)
            return found
        return None

    def accounts(self, ticker: str) -> Accounts | None:
        causes: list[str] = []
        with self._yfinance() as yf:
            asked = yf.Ticker(ticker, session=self.session)
            fetches = asked.get_income_stmt, asked.get_balance_sheet, asked.get_cash_flow
            tables = [self._attempt(fetch, causes) for fetch in fetches]
            found = convert.accounts([table for table in tables if table is not None])
            if causes:
                raise Unreachable(causes[0], found)
            return found
        return None

    def search(self, text: str) -> Results | None:
        with self._yfinance() as yf:
            found = yf.Search(text, max_results=10, news_count=20, session=self.session)
            if not {"quotes", "news"} & set(found.response):
                raise ValueError("The reply is an error report.")
            return convert.results(found.quotes, found.news)
        return None

    @contextmanager
    def _yfinance(self) -> Iterator[Any]:
        """yfinance, made to raise what it would hide. "No data" ends the block quietly."""
        import yfinance as yf  # type: ignore[import-untyped]

        logger = logging.getLogger("yfinance")
        with _LOCK:
            try:
                data = yf.data.YfData(session=self.session)
            except yf.exceptions.YFDataException as error:
                raise UsageError(f"yfinance cannot use that session. {error}") from None
            # It remembers replies, errors too, until Python exits. We would date them as new.
            data.cache_get.cache_clear()
            before = yf.config.debug.hide_exceptions, logger.disabled
            yf.config.debug.hide_exceptions, logger.disabled = False, True
            try:
                with _replaced(data._session, "request", self._watched(data._session.request)):
                    yield yf
            except Unreachable:
                raise
            except Exception as error:
                if cause := self._cause(error):
                    raise Unreachable(cause) from error
            finally:
                yf.config.debug.hide_exceptions, logger.disabled = before

    def _watched(self, send: Callable[..., Any]) -> Callable[..., Any]:
        def request(method: str, url: str, **options: Any) -> Any:
            self.status = 200
            with self.budget.timeout(url) as seconds:
                reply = send(method, url, **options | {"timeout": seconds})
            self.status = reply.status_code
            return reply

        return request

    def _attempt(self, fetch: Callable[[], Any], causes: list[str]) -> Any:
        try:
            return fetch()
        except Exception as error:
            if cause := self._cause(error):
                causes.append(cause)
            return None

    def _refused(self) -> bool:
        return self.status >= 500 or self.status in (401, 403)

    def _cause(self, error: Exception) -> str:
        """In our own words, as the error's text can hold a proxy's password. "" is "no data"."""
        if self.status == 429 or type(error).__name__ == "YFRateLimitError":
            return "Yahoo is limiting our requests"
        if self.status == 404 or (self.status < 400 and "Empty" in str(error)):
            return ""
        if self.status >= 400:
            return f"Yahoo answered with error {self.status}"
        if is_timeout(error):
            return "Yahoo did not answer in time"
        if isinstance(error, OSError) and not isinstance(error, ValueError):
            return "Yahoo could not be reached"
        return f"Yahoo's reply could not be read ({type(error).__name__})"


@contextmanager
def _replaced(owner: Any, method: str, stand_in: Callable[..., Any]) -> Iterator[None]:
    own = vars(owner).get(method)
    setattr(owner, method, stand_in)
    try:
        yield
    finally:
        if own:
            setattr(owner, method, own)
        else:
            delattr(owner, method)
