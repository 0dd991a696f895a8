"""A stand-in for Yahoo's servers, under real yfinance. Every company made here is invented."""

import json
from datetime import UTC, date, datetime, timedelta
from math import sin
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2
import pytest
import yfinance
from curl_cffi import requests

from agentlib.stocks.analysis.market import open_market
from agentlib.stocks.markets import cache

LAST = date(2025, 6, 30)
NOT_FOUND = {"result": None, "error": {"code": "Not Found", "description": "No data found"}}
YEARS = {
    "2021-12-31": {"TotalDebt": 1e9},
    "2022-12-31": {"TotalRevenue": 8e9, "NetIncome": 0.4e9, "DilutedEPS": 2.0},
    "2023-12-31": {"TotalRevenue": 10e9, "NetIncome": 0.8e9, "DilutedEPS": 4.0},
    "2024-12-31": {"TotalRevenue": 12e9, "NetIncome": 1e9, "DilutedEPS": 5.0},
}
EVERY_YEAR = {
    "GrossProfit": 6e9,
    "OperatingIncome": 1.5e9,
    "DilutedAverageShares": 2e8,
    "OperatingCashFlow": 2e9,
    "CapitalExpenditure": -0.5e9,
    "StockholdersEquity": 4e9,
    "TotalDebt": 3e9,
}


def stamp(day, hour=15):
    return int(datetime(day.year, day.month, day.day, hour, tzinfo=UTC).timestamp())


class FakeYahoo(requests.Session):
    """`broken` maps a piece of an address to an HTTP status, a body, or an exception."""

    def __init__(self):
        super().__init__()
        self.charts, self.summaries, self.quotes, self.series, self.searches = {}, {}, {}, {}, {}
        self.broken, self.asked = {}, []

    def request(self, method, url, params=None, **_):
        address = urlsplit(url)
        query = dict(parse_qsl(address.query)) | dict(params or {})
        self.asked.append(url)
        for piece, fault in self.broken.items():
            if piece in url:
                if isinstance(fault, Exception):
                    raise fault
                return self.reply(url, *((fault, "Error") if type(fault) is int else (200, fault)))
        return self.reply(url, *self.answer(address.path, query))

    def answer(self, path, query):
        ticker = unquote(path.rpartition("/")[2])
        if "/chart/" in path:
            if ticker not in self.charts:
                return 404, {"chart": NOT_FOUND}
            return 200, {"chart": {"result": [self.charts[ticker]], "error": None}}
        if "/quoteSummary/" in path:
            if ticker not in self.summaries:
                return 404, {"quoteSummary": NOT_FOUND}
            wanted = query["modules"].split(",")
            modules = {name: v for name, v in self.summaries[ticker].items() if name in wanted}
            return 200, {"quoteSummary": {"result": [modules], "error": None}}
        if "/finance/quote" in path:
            found = [self.quotes[each] for each in [query["symbols"]] if each in self.quotes]
            return 200, {"quoteResponse": {"result": found, "error": None}}
        if "/timeseries/" in path:
            held = {each["meta"]["type"][0]: each for each in self.series.get(ticker, [])}
            found = [held.get(t, {"meta": {"type": [t]}}) for t in query["type"].split(",")]
            return 200, {"timeseries": {"result": found, "error": None}}
        if "/search" in path:
            return 200, self.searches.get(query["q"].upper(), {"quotes": [], "news": []})
        return 200, "crumb"

    def reply(self, url, status, body):
        response = requests.Response()
        response.url, response.status_code, response.ok = url, status, status < 400
        response.content = (body if isinstance(body, str) else json.dumps(body)).encode()
        return response

    def chart(self, ticker, closes, adjusted=None, dividends=None, splits=None, **meta):
        values = list(closes.values())
        self.charts[ticker] = {
            "meta": {
                "symbol": ticker,
                "currency": "USD",
                "instrumentType": "EQUITY",
                "exchangeTimezoneName": "America/New_York",
                "validRanges": ["1d", "max"],
                "priceHint": 2,
            }
            | meta,
            "timestamp": [stamp(day) for day in closes],
            "events": {
                "dividends": {
                    str(stamp(day)): {"date": stamp(day), "amount": amount}
                    for day, amount in (dividends or {}).items()
                },
                "splits": {
                    str(stamp(day)): {"date": stamp(day), "numerator": ratio, "denominator": 1}
                    for day, ratio in (splits or {}).items()
                },
            },
            "indicators": {
                "quote": [
                    dict.fromkeys(("open", "high", "low", "close"), values)
                    | {"volume": [1000] * len(values)}
                ],
                "adjclose": [{"adjclose": adjusted or values}],
            },
        }

    def statements(self, ticker, years):
        lines = {name for year in years.values() for name in year}
        self.series[ticker] = []
        for name in lines:
            points = {end: year[name] for end, year in years.items() if year.get(name) is not None}
            self.series[ticker].append(
                {
                    "meta": {"type": [f"annual{name}"]},
                    "timestamp": [stamp(date.fromisoformat(end), 0) for end in points],
                    f"annual{name}": [
                        {"asOfDate": end, "reportedValue": {"raw": raw}}
                        for end, raw in points.items()
                    ],
                }
            )

    def add(self, ticker="ACME", days=800, week=5, lines=None, chart=None, **changes):
        """A healthy company whose price ends at 100. A change to None removes a key."""
        quote = {
            "symbol": ticker,
            "longName": "Acme Anvils, Inc.",
            "quoteType": "EQUITY",
            "currency": "USD",
            "financialCurrency": "USD",
            "country": "United States",
            "sector": "Industrials",
            "industry": "Tools & Accessories",
            "longBusinessSummary": "Acme makes anvils.",
            "regularMarketPrice": 100.0,
            "regularMarketTime": stamp(LAST, 20),
            "trailingEps": 5.0,
            "bookValue": 20.0,
            "marketCap": 20e9,
            "totalRevenue": 12.5e9,
            "revenueGrowth": 0.03,
            "dividendYield": 2.0,
            "targetMeanPrice": 120.0,
            "numberOfAnalystOpinions": 9,
        } | changes
        self.quotes[ticker] = {key: value for key, value in quote.items() if value is not None}
        self.summaries[ticker] = {"quoteType": {"symbol": ticker}}
        every = [LAST - timedelta(days=back) for back in range(days, -1, -1)]
        last = quote["regularMarketPrice"]
        closes = {
            day: last * (1 + sin(back * len(ticker)) / 100) / 1.0005**back
            for day in every
            if day.weekday() < week
            for back in [(LAST - day).days]
        }
        meta = {"currency": quote["currency"], "instrumentType": quote["quoteType"]}
        self.chart(ticker, closes, longName=quote["longName"], **meta | (chart or {}))
        if quote["quoteType"] == "EQUITY":
            years = {end: EVERY_YEAR | year | (lines or {}) for end, year in YEARS.items()}
            self.statements(ticker, years | {"2021-12-31": YEARS["2021-12-31"]})
        return closes

    def lists(self, query, *listings):
        quotes = [
            {"symbol": ticker, "longname": name, "exchange": exchange, "quoteType": "EQUITY"}
            for ticker, name, exchange in listings
        ]
        self.searches[query.upper()] = {"quotes": quotes, "news": []}

    def news(self, ticker, *titles, link="https://news.example/story", tickers=None):
        story = {"publisher": "The Bugle", "link": link, "providerPublishTime": stamp(LAST)}
        news = [story | {"title": t, "relatedTickers": tickers or [ticker]} for t in titles]
        self.searches[ticker] = {"quotes": [], "news": news}


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(*args, **kwargs):
        pytest.fail("A test tried to use the network.")

    monkeypatch.setattr(requests.Session, "request", refuse)
    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", refuse)
    monkeypatch.setenv("AGENTLIB_SEC_IDENTITY", "none")


@pytest.fixture(scope="session")
def yfinance_cache(tmp_path_factory):
    yfinance.set_tz_cache_location(str(tmp_path_factory.mktemp("yfinance")))


@pytest.fixture
def wait(monkeypatch):
    """Stops the cache's clock on the evening of the last close. wait(hours=2) moves it on."""
    now = [datetime(2025, 6, 30, 22, tzinfo=UTC)]
    monkeypatch.setattr(cache, "now", lambda: now[0])
    return lambda **span: now.insert(0, now[0] + timedelta(**span))


@pytest.fixture
def server(yfinance_cache, wait):
    server = FakeYahoo()
    server.add("SPY", quoteType="ETF", longName="Invented Index Fund")
    return server


@pytest.fixture
def yahoo(server):
    return open_market("yahoo", session=server)


@pytest.fixture(scope="session")
def sample():
    return open_market("sample")
