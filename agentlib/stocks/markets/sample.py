"""The market that ships with the lessons. data/market/README.md gives its sources."""

import csv
from datetime import date
from functools import cache

from agentlib.plumbing.settings import DATA
from agentlib.stocks.markets.records import (
    AnnualReport,
    Filing,
    History,
    MarketError,
    Profile,
    Security,
    Statement,
)
from agentlib.stocks.markets.source import Source
from agentlib.stocks.markets.symbols import choose

INDEX = "SP500"
NAMES = {
    "AAPL": "Apple Inc.",
    "AMD": "Advanced Micro Devices, Inc.",
    "BAC": "Bank of America Corporation",
    "BBY": "Best Buy Co., Inc.",
    "CVX": "Chevron Corporation",
    "GE": "General Electric Company",
    "HD": "The Home Depot, Inc.",
    "JNJ": "Johnson & Johnson",
    "JPM": "JPMorgan Chase & Co.",
    "KO": "The Coca-Cola Company",
    "LLY": "Eli Lilly and Company",
    "MRK": "Merck & Co., Inc.",
    "MSFT": "Microsoft Corporation",
    "PEP": "PepsiCo, Inc.",
    "PFE": "Pfizer Inc.",
    "PG": "The Procter & Gamble Company",
    "RRC": "Range Resources Corporation",
    "UNH": "UnitedHealth Group Incorporated",
    "WMT": "Walmart Inc.",
    "XOM": "Exxon Mobil Corporation",
}
SECTORS = {
    "Consumer Discretionary": ["HD"],
    "Consumer Staples": ["KO", "PEP", "PG", "WMT"],
    "Energy": ["CVX", "XOM"],
    "Financials": ["JPM"],
    "Health Care": ["JNJ", "LLY", "MRK", "UNH"],
    "Information Technology": ["AAPL", "AMD", "MSFT"],
}
# The splits in the years that have statements. The closes allow for them already.
SPLITS = {"AAPL": {"2014-06-09": 7, "2020-08-31": 4}}
# The columns of annual.csv, which are in millions unless they are for each share.
LINES = [
    name for name in Statement.model_fields if name not in ("end", "published", "lag", "filings")
]
PER_SHARE = ("eps", "dividends_per_share")


class Sample(Source):
    name = "sample"
    sample = True

    def tickers(self) -> list[str]:
        return list(NAMES)

    def resolve(self, text: str) -> str:
        return choose(text, NAMES, "the sample market")

    def security(self, ticker: str) -> Security:
        ticker = ticker if ticker == INDEX else self.resolve(ticker)
        rows = _rows("closes.csv")
        days, closes = [row["Date"] for row in rows], [row[ticker] for row in rows]
        source = "Sample market (skfolio)"
        if ticker == INDEX:
            history = History.model_validate({"days": days, "closes": closes})
            profile = Profile(name="S&P 500 price index", kind="index", currency="USD")
            return Security(ticker=ticker, profile=profile, history=history, source=source)
        years = [_statement(row) for row in _rows("annual.csv") if row["ticker"] == ticker]
        sector = next((name for name, tickers in SECTORS.items() if ticker in tickers), "")
        history = History.model_validate(
            {"days": days, "adjusted": closes, "splits": SPLITS.get(ticker)}
        )
        notes = [f"This is sample data for teaching, and it ends on {days[-1]}."]
        if not years:
            notes.append(f"The sample has no accounts for {ticker}: only prices, so no valuation.")
        if any(row["ticker"] == ticker for row in _rows("transcribed.csv")):
            notes.append("Figures marked as transcribed by a model were checked by no person.")
        return Security(
            ticker=ticker,
            profile=Profile(
                name=NAMES[ticker], currency="USD", statement_currency="USD", sector=sector
            ),
            history=history,
            statements=years,
            source=source,
            benchmark=INDEX,
            notes=notes,
        )

    def annual_report(self, security: Security, day: date) -> AnnualReport:
        raise MarketError(
            "The sample market has figures from annual reports, but none of their text. "
            'To get that text from the SEC, use the market "yahoo".'
        )


@cache
def _rows(name: str) -> list[dict[str, str]]:
    with (DATA / "market" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _statement(row: dict[str, str]) -> Statement:
    lines = {
        name: float(row[name]) * (1 if name in PER_SHARE else 1e6) for name in LINES if row[name]
    }
    # Most rows lack the filing's own address. This one lists the company's reports up to that day.
    listing = (
        "https://www.sec.gov/cgi-bin/browse-edgar?action=getcompany&type=10-K"
        f"&CIK={row['ticker']}&dateb={row['filed'].replace('-', '')}"
    )
    filed = date.fromisoformat(row["filed"])
    filing = Filing(form="10-K", filed=filed, url=row["url"] or listing, note=row["note"])
    return Statement.model_validate(
        lines | {"end": row["end"], "published": filed, "filings": dict.fromkeys(lines, filing)}
    )
