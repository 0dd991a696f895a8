"""What we ask of the SEC, through edgartools, which keeps to its limit on requests."""

import json
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import quote

import httpx2

from agentlib.stocks.markets import sec_identity
from agentlib.stocks.markets.cache import Fetcher, Unreachable
from agentlib.stocks.markets.records import AnnualReport, Filing, MarketError, Record
from agentlib.stocks.markets.sec_facts import Filed, folder, read_facts
from agentlib.stocks.markets.sec_reports import ITEMS, edgartools, read_sections

SILENCE, LONGEST = 4.0, 20.0  # Seconds to wait for the next piece of a reply, and for all of it.
PAUSE = 60.0  # Seconds before a server that was silent, or limited us, is asked again.
LARGEST = 100_000_000  # Bytes.
LABEL = "SEC filings"
TICKERS = "https://www.sec.gov/files/company_tickers.json"
T = TypeVar("T")
Answer = tuple[Filed | None, Fetcher]  # The accounts, and how they came or why they did not.


class Companies(Record):
    """The SEC's number and name for each ticker."""

    by_ticker: dict[str, tuple[int, str]]


class Sec:
    def __init__(self) -> None:
        self.paused_until, self.pause_cause = 0.0, ""

    def filed(self, ticker: str) -> Answer:
        fetcher = Fetcher("The SEC", "sec", fresh_for=timedelta(days=1))
        companies = fetcher.get(LABEL, Companies, TICKERS, partial(self._read, read=_companies))
        if companies is None or ticker not in companies.by_ticker:
            return None, fetcher
        number, _ = companies.by_ticker[ticker]
        url = f"https://data.sec.gov/api/xbrl/companyfacts/CIK{number:010}.json"
        return fetcher.get(LABEL, Filed, url, partial(self._read, read=read_facts)), fetcher

    def annual_report(self, ticker: str, day: date) -> AnnualReport:
        filed, fetcher = self.filed(ticker)
        if filed is None:
            cause = fetcher.errors[0] if fetcher.errors else f"{ticker} files none with the SEC"
            raise MarketError(f"There is no annual report. {cause}.")
        filings = {each for year in filed.statements for each in year.filings.values()}
        # An amendment seldom repeats the text.
        known = [each for each in filings if each.filed <= day and not each.form.endswith("/A")]
        if not known:
            raise MarketError(f"The SEC's data has no annual report that was filed by {day}.")
        filing = max(known, key=lambda each: each.filed)
        if filing.form != "10-K":
            raise MarketError(f"Its annual report is a Form {filing.form}: only a 10-K is read.")
        fetcher = Fetcher("The SEC", "sec", fresh_for=timedelta.max)  # A filing never changes.
        report = fetcher.get(LABEL, AnnualReport, filing.url, lambda _: self._report(filed, filing))
        if report is None:
            raise MarketError(f"There is no annual report. {fetcher.failed[LABEL]}")
        if not report.sections:
            raise MarketError(f"No section could be read in its annual report, {report.filing.url}")
        return report

    def _report(self, filed: Filed, filing: Filing) -> AnnualReport | None:
        url = self._address(filed.company, filing)

        def read(reply: bytes) -> AnnualReport:
            sections = read_sections(reply.decode(errors="replace"))
            missing = [title for title in ITEMS.values() if title not in sections]
            return AnnualReport(filing=filing.replace(url=url), sections=sections, missing=missing)

        return self._read(url, read) if url else None

    def _address(self, company: int, filing: Filing) -> str | None:
        """Of the report itself. The SEC lists recent filings first, and older ones in pages."""
        lists, day = "https://data.sec.gov/submissions", str(filing.filed)

        def find(reply: bytes) -> str | None:
            filings = json.loads(reply)["filings"]
            pages = [filings["recent"]]
            for page in filings["files"]:
                if page["filingFrom"] <= day <= page["filingTo"]:
                    pages.append(json.loads(self._get(f"{lists}/{page['name']}") or b""))
            for page in pages:
                for number, name in zip(
                    page["accessionNumber"], page["primaryDocument"], strict=True
                ):
                    if number in filing.url:
                        return f"{folder(company, number)}/{quote(name)}"
            return None

        return self._read(f"{lists}/CIK{company:010}.json", find)

    def _read(self, url: str, read: Callable[[bytes], T | None]) -> T | None:
        if (reply := self._get(url)) is None:
            return None
        try:
            return read(reply)
        except Unreachable:
            raise
        except Exception as error:  # A wifi's login page, or a layout that edgartools cannot read.
            kind = type(error).__name__
            raise Unreachable(f"The SEC's reply could not be read ({kind})") from error

    def _get(self, url: str) -> bytes | None:
        """None if the SEC has no such file. An error's own text can hold a proxy's password."""
        if monotonic() < self.paused_until:
            raise Unreachable(self.pause_cause)
        try:
            with _client() as client, client.stream("GET", url) as reply:
                if reply.status_code == 404:
                    return None
                if reply.status_code in (403, 429):
                    raise self._pause("The SEC refused us, for too many requests or for the name")
                if reply.status_code != 200:
                    raise Unreachable(f"The SEC answered with error {reply.status_code}")
                deadline, body = monotonic() + LONGEST, bytearray()
                for piece in reply.iter_bytes():
                    body += piece
                    if monotonic() > deadline:
                        raise httpx2.ReadTimeout("The reply is too slow.")
                    if len(body) > LARGEST:
                        raise Unreachable(f"The SEC's reply is over {LARGEST // 10**6} MB")
                return bytes(body)
        except httpx2.TimeoutException:
            raise self._pause("The SEC did not answer in time") from None
        except httpx2.HTTPError:
            raise Unreachable("The SEC could not be reached") from None

    def _pause(self, cause: str) -> Unreachable:
        self.paused_until, self.pause_cause = monotonic() + PAUSE, cause
        return Unreachable(cause)


def _companies(reply: bytes) -> Companies:
    rows = json.loads(reply).values()
    return Companies(by_ticker={row["ticker"]: (row["cik_str"], row["title"]) for row in rows})


def _client() -> Any:
    try:
        httpclient = edgartools("httpclient")
    except (ImportError, OSError) as error:
        raise Unreachable(f"edgartools could not start ({type(error).__name__})") from error
    # Left to itself, it would stop to ask for a name at the keyboard.
    httpclient.HTTP_MGR.user_agent_factory = sec_identity.identity
    return httpclient.uncached_http_client(timeout=SILENCE)
