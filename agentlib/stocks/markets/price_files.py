"""Reading a CSV of daily prices, as Yahoo, Nasdaq, Stooq or a spreadsheet writes it."""

import csv
import io
import re
import unicodedata
from datetime import date, timedelta
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path

from agentlib.errors import FileError
from agentlib.stocks.markets import cells
from agentlib.stocks.markets.cells import BadCell, Column
from agentlib.stocks.markets.jumps import split_ratio
from agentlib.stocks.markets.records import History, Profile, Security
from agentlib.stocks.markets.symbols import one_line, words
from agentlib.stocks.wording import count

LARGEST = 20_000_000
HEADER_WITHIN = 50
# For each column, the headings that mean it, best first.
HEADINGS = {
    "date": "date tradedate tradingdate datetime timestamp day datum data fecha time unix",
    "close": "close closelast closeprice closingprice zamkniecie schlusskurs schluss cierre "
    "fechamento cloture chiusura last lastprice ultimo zuletzt dernier ostatnio price",
    "adjusted": "adjclose adjustedclose closeadj adjcloseprice adjustedcloseprice",
    "dividends": "dividends",
    "splits": "stocksplits stocksplit splits split splitratio splitfactor splitcoefficient",
    "ticker": "ticker symbol",
    "currency": "currency",
}
_PRICES = ("close", "adjusted")
_BLANK = {"", "null", "nan", "na", "n/a", "#n/a", "none", "-", "--", "–", "—"}
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average|mean|min|max|high|low):?")
_ACTION = re.compile(r"\d (dividend|stock splits?)$", re.I)  # A row copied from Yahoo's page.
_CODES = (
    "USD|EUR|GBP|GBX|JPY|CHF|CAD|AUD|NZD|HKD|SGD|CNY|INR|KRW|TWD|SEK|NOK|DKK|PLN|CZK|HUF|TRY|ILS"
    "|ZAR|BRL|MXN|IDR|pence"
)
# The unit at the end of a heading: "Close GBP", "Close in €", "close_usd", "Close (p)".
_UNIT = re.compile(
    rf"(?:[ _,/-]+(?:in )?|[(\[](?:in )?|(?=[$€£¥₹]))((?i:{_CODES})|[$€£¥₹]|p"
    r"|(?<=[(\[])[A-Z]{3})[)\]]?\**$"
)
_CURRENCIES = {"£": "GBP", "€": "EUR", "₹": "INR", "US$": "USD", "A$": "AUD", "C$": "CAD"}
_CURRENCIES |= {"GBp": "GBX", "p": "GBX"}


def read_prices(path: Path, ticker: str) -> Security:
    try:
        if path.stat().st_size > LARGEST:
            raise FileError(f"{path} is larger than the limit of {LARGEST // 10**6} MB.")
        return _security(path.read_text(encoding="utf-8-sig"), path, ticker)
    except UnicodeDecodeError:
        raise FileError(
            f"{path} is not in the UTF-8 encoding. Save it again as UTF-8: in Excel, choose "
            '"CSV UTF-8".'
        ) from None
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}.") from None
    except BadCell as error:
        raise FileError(f"{path}, {error}") from None
    except csv.Error as error:
        raise FileError(f"{path} is not a CSV file ({error}).") from None


class _Table:
    """The cells under each known heading, without titles, totals, footnotes and blanks."""

    def __init__(self, text: str, path: Path, ticker: str) -> None:
        self.separator, start, header, places = _header(text, path, ticker)
        self.price_headings = [header[places[name]].strip() for name in _PRICES if name in places]
        self.columns: dict[str, Column] = {name: {} for name in places}
        self.not_dates: list[str] = []
        reader = csv.reader(io.StringIO(text), delimiter=self.separator, skipinitialspace=True)
        unfinished_line = text.count("\n") + 1
        for raw in islice(reader, start + 1, None):
            row = [one_line(unicodedata.normalize("NFKC", cell)).strip("'") for cell in raw]
            line = reader.line_num
            if not _is_data(row, header):
                continue
            if any(row[len(header) :]):
                problem = "has more cells than the header. Put quotes round numbers with a comma."
                raise BadCell(line, self.separator.join(row), problem)
            if len(row) < len(header) and line == unfinished_line:
                problem = "has fewer cells than the header: the file may have been cut short."
                raise BadCell(line, self.separator.join(row), problem)
            self.not_dates += row[: places["date"]] + row[places["date"] + 1 :]
            for name, place in places.items():
                if place < len(row) and row[place].lower() not in _BLANK:
                    self.columns[name][line] = row[place]
        self.prices = {name: self.columns[name] for name in _PRICES if self.columns.get(name)}

    def numbers(self, column: Column) -> dict[int, float]:
        def mark() -> str | None:
            return cells.decimal_mark(self.not_dates, list(column.values()), self.separator)

        return cells.numbers(column, mark)


@lru_cache(maxsize=4)  # Every report reads its benchmark's file.
def _security(text: str, path: Path, ticker: str) -> Security:
    table = _Table(text, path, ticker)
    symbols = sorted({each.upper() for each in table.columns.get("ticker", {}).values()})
    if len(symbols) > 1:
        listed = ", ".join(each[:20] for each in symbols[:5])
        raise FileError(f"{path} holds several tickers ({listed}). Give each a file of its own.")
    if not table.prices:
        raise FileError(f"{path} has a header but no prices.")
    lines = set.intersection(*map(set, table.prices.values()))
    if not lines:
        raise FileError(f"{path} has no row with both a close and an adjusted close.")
    currency, unit = _currency(table, path)
    notes = ["These are your own prices: no statements, so no valuation."]
    if skipped := len(table.columns["date"].keys() - lines):
        notes.append(f"Left out because they have no price: {count(skipped, 'row')}.")
    return Security(
        ticker=ticker,
        profile=Profile(name=ticker, currency=currency),
        history=_history(table, lines, unit),
        source=one_line(path.name),
        notes=notes,
    )


def _history(table: _Table, lines: set[int], unit: int) -> History:
    columns, written = table.columns, table.columns["date"]
    lines_of_splits = columns.get("splits", {}).keys() & written.keys()
    days = cells.dates({line: written.get(line, "") for line in sorted(lines | lines_of_splits)})
    values = {name: table.numbers(column) for name, column in table.prices.items()}
    tomorrow = date.today() + timedelta(days=1)
    line_of: dict[date, int] = {}
    for line in sorted(lines):
        if days[line] > tomorrow:
            raise BadCell(line, written[line], "is in the future.")
        first = line_of.setdefault(days[line], line)
        for name, column in values.items():
            if column[line] <= 0:
                raise BadCell(line, columns[name][line], "is not a price. Correct or empty it.")
            if column[line] != column[first]:
                problem = f"has another price on line {first}. Keep one close for each day."
                raise BadCell(line, written[line], problem)
    order = sorted(line_of)
    prices = {name: [each[line_of[day]] / unit for day in order] for name, each in values.items()}
    closes, adjusted = prices.get("close"), prices.get("adjusted")

    splits = dividends = None
    if "splits" in columns:
        ratios = {n: x for n, cell in columns["splits"].items() if (x := split_ratio(cell))}
        ratios |= table.numbers({n: x for n, x in columns["splits"].items() if n not in ratios})
        splits = {days[n]: x for n, x in ratios.items() if 0 < x != 1 and n in days}
    if closes and adjusted:
        if "dividends" in columns:
            paid = table.numbers(columns["dividends"])
            dividends = {days[n]: x / unit for n, x in paid.items() if x > 0 and n in lines}
        for day, ratio in _splits_between(order, closes, adjusted).items():
            if day not in (dividends or {}):
                splits = {day: ratio} | (splits or {})
    return History(days=order, closes=closes, adjusted=adjusted, splits=splits, dividends=dividends)


def _splits_between(
    days: list[date], closes: list[float], adjusted: list[float]
) -> dict[date, float]:
    """Some sources allow for a split in Adj Close and not in Close, which shows its ratio."""
    factors = [new / old for old, new in zip(closes, adjusted, strict=True)]
    steps = {day: new / old for day, (old, new) in zip(days[1:], pairwise(factors), strict=True)}
    return {day: step for day, step in steps.items() if not 0.85 < step < 1.18}


def _is_data(row: list[str], header: list[str]) -> bool:
    text = "".join(row)
    if not any(char.isdigit() for char in text):
        return False
    first = row[0].lower()
    if first.startswith("#") or first == "ticker" or _SUMMARY.fullmatch(first):
        return False
    is_header = row[: len(header)] == [cell.strip() for cell in header]
    is_footnote = text in row and not re.match(r"\W*\d", text)
    is_action = any(_ACTION.search(cell) for cell in row)
    return not (is_header or is_footnote or is_action)


def _header(text: str, path: Path, ticker: str) -> tuple[str, int, list[str], dict[str, int]]:
    """The separator, the header's row number, its cells, and the place of each known column."""
    for separator in ",;\t|":
        rows = csv.reader(text[:50_000].splitlines()[:HEADER_WITHIN], delimiter=separator)
        for number, row in enumerate(rows):
            headings = [_key(cell) for cell in row]
            if headings[:1] == ["price"] and "close" in headings and "date" not in headings:
                headings[0] = "date"  # yfinance.download writes its header over three rows.
            places = {}
            for name, known in HEADINGS.items():
                names = [*known.split(), _key(ticker)] if name == "close" else known.split()
                if found := [each for each in names if each and each in headings]:
                    places[name] = headings.index(found[0])
                    if headings.count(found[0]) > 1:
                        raise FileError(f"{path} has two {found[0]!r} columns. Keep one.")
            if "date" in places and {"close", "adjusted"} & set(places):
                while not _key(row[-1]):
                    row.pop()
                return separator, number, row, places
    raise FileError(
        f"{path} has no header with a Date column and a Close column in its first "
        f"{HEADER_WITHIN} lines. Name them so, and save it as CSV in UTF-8."
    )


def _key(heading: str) -> str:
    bare = re.sub(r"\(.*\)|\[.*\]", "", _UNIT.sub("", heading[:100].strip()))
    return re.sub("[ _]", "", words(bare))


def _currency(table: _Table, path: Path) -> tuple[str | None, int]:
    """The currency, if the file says it, and how many of the file's units make one."""
    headings = table.price_headings
    units = {unit[1] for heading in headings if (unit := _UNIT.search(heading[:100]))}
    codes = {*table.columns.get("currency", {}).values(), *filter(str.isalpha, units)}
    signs = {sign for column in table.prices.values() for sign in cells.money_signs(column)}
    written = codes or signs or units
    found = {_CURRENCIES.get(each, each.upper()) for each in written}
    if len(found) > 1:
        raise FileError(f"{path} mixes currencies ({', '.join(sorted(found)[:5])}).")
    code = found.pop() if found else ""
    if code in ("GBX", "PENCE"):
        return "GBP", 100
    if code == "$" and "Close/Last" in headings:  # Nasdaq's export. Other dollars are not named.
        return "USD", 1
    return (code if re.fullmatch(r"[A-Z]{3}|[$¥]", code) else None), 1
