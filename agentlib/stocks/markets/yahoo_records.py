"""From yfinance's shapes and units to ours. docs/markets.md lists the traps."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime
from math import isfinite
from numbers import Real
from typing import Any

import pandas as pd

from agentlib.stocks.markets.records import (
    Headline,
    History,
    Kind,
    Profile,
    Quote,
    Record,
    Statement,
)
from agentlib.stocks.markets.symbols import TICKER, one_line

# Prices and targets come in the small unit; market value, EPS and book value in the large one.
SMALL_UNITS = {
    "GBp": ("GBP", 100),
    "GBX": ("GBP", 100),
    "ZAc": ("ZAR", 100),
    "ILA": ("ILS", 100),
    "KWF": ("KWD", 1000),
    "USX": ("USD", 100),
}
KINDS: dict[str, Kind] = {
    "EQUITY": "stock",
    "ETF": "fund",
    "MUTUALFUND": "fund",
    "MONEYMARKET": "fund",
    "CRYPTOCURRENCY": "crypto",
    "INDEX": "index",
}
LINES = {
    "revenue": "TotalRevenue",
    "gross_profit": "GrossProfit",
    "operating_income": "OperatingIncome",
    "net_income": "NetIncome",
    "eps": "DilutedEPS",
    "shares": "DilutedAverageShares",
    "operating_cash_flow": "OperatingCashFlow",
    "capital_expenditure": "CapitalExpenditure",
    "equity": "StockholdersEquity",
    "debt": "TotalDebt",
}


class Prices(Record):
    profile: Profile
    history: History


class Info(Record):
    profile: Profile
    quote: Quote | None


class Accounts(Record):
    statements: list[Statement]


class Listing(Record):
    ticker: str
    name: str
    kind: Kind
    exchange: str


class Story(Record):
    headline: Headline
    tickers: list[str]


class Results(Record):
    listings: list[Listing]
    stories: list[Story]


def prices(ticker: str, table: pd.DataFrame, meta: Mapping[str, Any]) -> Prices | None:
    if table.empty:
        return None
    currency, unit = _currency(meta.get("currency"))
    table = table.set_axis(pd.DatetimeIndex(table.index).date)
    rows = table[(table["Close"] > 0) & (table["Adj Close"] > 0)]
    if rows.empty:
        return None
    history = History.model_validate(
        {
            "days": rows.index.tolist(),
            "closes": (rows["Close"] / unit).tolist(),
            "adjusted": (rows["Adj Close"] / unit).tolist(),
            "dividends": (table["Dividends"][table["Dividends"] > 0] / unit).to_dict(),
            "splits": table["Stock Splits"][table["Stock Splits"] > 0].to_dict(),
        }
    )
    kind = KINDS.get(_text(meta.get("instrumentType")), "other")
    profile = Profile(name=_name(meta) or ticker, kind=kind, currency=currency)
    return Prices(profile=profile, history=history)


def info(ticker: str, raw: Mapping[str, Any], last_close: date) -> Info | None:
    currency, unit = _currency(raw.get("currency"))
    if currency is None:  # An unknown symbol has no currency, and nor has a dead one.
        return None
    profile = Profile(
        name=_name(raw) or ticker,
        kind=KINDS.get(_text(raw.get("quoteType")), "other"),
        currency=currency,
        statement_currency=_currency(raw.get("financialCurrency"))[0],
        sector=_text(raw.get("sector")),
        industry=_text(raw.get("industry")),
        country=_text(raw.get("country")),
        description=_text(raw.get("longBusinessSummary"), 2000),
    )
    price = _positive(raw.get("regularMarketPrice"), unit)
    price = price or _positive(raw.get("currentPrice"), unit)
    if price is None:
        return Info(profile=profile, quote=None)
    eps = _number(raw.get("epsTrailingTwelveMonths", raw.get("trailingEps")))
    their_pe = _positive(raw.get("trailingPE"))
    if eps and their_pe and not 0.5 < price / eps / their_pe < 2:
        eps = their_pe = None  # One of the two is in another unit, and nothing says which.
    forecast = _number(raw.get("epsForward", raw.get("forwardEps")))
    their_forward = _positive(raw.get("forwardPE"))
    if forecast and their_forward and not 0.5 < price / forecast / their_forward < 2:
        forecast = None
    elif forecast is None and their_forward and unit == 1:
        forecast = price / their_forward
    quote = Quote(
        day=_day(raw.get("regularMarketTime"), raw.get("gmtOffSetMilliseconds")) or last_close,
        price=price,
        eps=eps,
        pe=their_pe,
        forward_eps=forecast,
        book_value=_number(raw.get("bookValue")),
        market_cap=_positive(raw.get("marketCap")),
        dividend_yield=_dividend_yield(raw),
        revenue=_number(raw.get("totalRevenue")),
        profit_margin=_number(raw.get("profitMargins")) or None,  # 0.0 stands for "unknown".
        quarter_growth=_number(raw.get("revenueGrowth")),
        debt_to_equity=_positive(raw.get("debtToEquity"), 100),
        target=_positive(raw.get("targetMeanPrice"), unit),
        target_low=_positive(raw.get("targetLowPrice"), unit),
        target_high=_positive(raw.get("targetHighPrice"), unit),
        analysts=int(_positive(raw.get("numberOfAnalystOpinions")) or 0) or None,
    )
    return Info(profile=profile, quote=quote)


def accounts(tables: list[pd.DataFrame]) -> Accounts | None:
    years: dict[date, dict[str, float]] = {}
    for table in tables:
        for end, column in table.to_dict().items():
            year = years.setdefault(pd.Timestamp(str(end)).date(), {})
            for ours, theirs in LINES.items():
                if (value := _number(column.get(theirs))) is not None:
                    year[ours] = abs(value) if ours == "capital_expenditure" else value
    statements = [
        Statement.model_validate({"end": end, **year})
        for end, year in sorted(years.items())
        if "revenue" in year or "net_income" in year  # The oldest column is often all but empty.
    ]
    return Accounts(statements=statements) if statements else None


def results(quotes: list[dict[str, Any]], news: list[dict[str, Any]]) -> Results:
    listings = [
        Listing(
            ticker=each["symbol"],
            name=_text(each.get("longname") or each.get("shortname")) or each["symbol"],
            kind=KINDS[each["quoteType"]],
            exchange=_text(each.get("exchange")),
        )
        for each in quotes
        if _text(each.get("quoteType")) in KINDS and TICKER.fullmatch(str(each.get("symbol")))
    ]
    stories = []
    for each in news:
        title, day = _text(each.get("title"), 300), _day(each.get("providerPublishTime"))
        if title and day:
            link = str(each.get("link"))
            headline = Headline(
                title=title,
                publisher=_text(each.get("publisher")),
                published=day,
                url=link if re.fullmatch(r"https?://[\w./%?&=#~+,:@-]+", link, re.ASCII) else "",
            )
            tickers = [_text(ticker) for ticker in each.get("relatedTickers") or []]
            stories.append(Story(headline=headline, tickers=tickers))
    return Results(listings=listings, stories=stories)


def _dividend_yield(raw: Mapping[str, Any]) -> float | None:
    # yfinance lays the quote reply, where this is a percentage, over the summary reply, where it
    # is a fraction. Only the quote reply has regularMarketPrice, so that says which we were given.
    return _positive(raw.get("dividendYield"), 100 if "regularMarketPrice" in raw else 1)


def _currency(code: Any) -> tuple[str | None, int]:
    code = _text(code)
    currency = code.upper() if re.fullmatch("[A-Za-z]{3,5}", code) else None
    return SMALL_UNITS.get(code, (currency, 1))


def _name(raw: Mapping[str, Any]) -> str:
    return _text(raw.get("longName") or raw.get("shortName"))


def _text(value: Any, limit: int = 120) -> str:
    text = one_line(value[: limit * 2]) if isinstance(value, str) else ""
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, Real) and isfinite(value) else None


def _positive(value: Any, unit: int = 1) -> float | None:
    number = _number(value)
    return number / unit if number and number > 0 else None


def _day(seconds: Any, offset_ms: Any = 0) -> date | None:
    moment = _positive(seconds)
    if moment is None or moment > 1e10:
        return None
    return datetime.fromtimestamp(moment + (_number(offset_ms) or 0) / 1000, UTC).date()
