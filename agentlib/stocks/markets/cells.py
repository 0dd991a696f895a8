"""Columns of dates and numbers, as people and spreadsheets write them.

A whole column is read one way. Where two ways fit and disagree, it is refused.
"""

import re
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from itertools import pairwise
from typing import TypeVar

import pandas as pd

T = TypeVar("T")
Column = dict[int, str]  # Line number -> cell.
_ORDERS = {
    "day first": ["%d %m %Y", "%d %m %y", "%d %b %y", "%b %d %y"],
    "month first": ["%m %d %Y", "%m %d %y", "%d %b %y", "%b %d %y"],
    "year first": ["%y %m %d", "%y %b %d"],
}
_IN_ANY_ORDER = ["%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d"]
_NOT_THE_DATE = re.compile(
    r"[T ,]+\d{1,2}:\d\d.*$|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b", re.I
)
_MONEY = re.compile(r"(?:US|[AC])?\$|[€£¥₹]|^[A-Z]{3}(?![a-z])|(?<![A-Za-z])[A-Z]{3}$")


class BadCell(ValueError):
    def __init__(self, line: int, cell: str, problem: str) -> None:
        super().__init__(f"line {line}: {cell[:40]!r} {problem}")


def dates(column: Column) -> dict[int, date]:
    cells = pd.Series(column).str[:60]
    if len(usual := _read_dates(cells, ["%Y-%m-%d"])) == len(column):
        return usual
    if cells.str.fullmatch(r"\d{9,10}(\d{3}){0,3}(\.0*)?").all():
        return _unix_days(cells)
    parts = cells.map(_date_parts)
    certain = _read_dates(parts, _IN_ANY_ORDER) | _spreadsheet_days(cells)
    rest = parts.drop(list(certain))
    readings = {way: certain | _read_dates(rest, formats) for way, formats in _ORDERS.items()}
    fitting = _whole(readings, column, "is not a date like the others. Write it as 2024-01-31.")
    for likely in _in_the_past, _in_sequence:
        fitting = {way: each for way, each in fitting.items() if likely(each)} or fitting
    for line, cell in column.items():
        ways = {reading[line]: way for way, reading in reversed(fitting.items())}
        if len(ways) > 1:
            listed = " or ".join(sorted(ways.values()))
            raise BadCell(line, cell, f"could be {listed}. Write the dates as 2024-01-31.")
    return next(iter(fitting.values()))


def numbers(column: Column, likely_mark: Callable[[], str | None]) -> dict[int, float]:
    """`likely_mark` is asked only about a column, such as 2.450, that reads both ways."""
    readings = {
        mark: {n: x for n, cell in column.items() if (x := _number(cell, mark)) is not None}
        for mark in ".,"
    }
    fitting = _whole(readings, column, "is not a number like the others. Write it as 1234.56.")
    first, *others = fitting.values()
    unclear = [line for line in column if any(each[line] != first[line] for each in others)]
    if not unclear:
        return first
    if mark := likely_mark():
        return fitting[mark]
    problem = (
        "could hold a decimal mark or a thousands mark. If it is a decimal mark, add a 0 to this "
        "one number. If not, save the column without thousands marks."
    )
    raise BadCell(unclear[0], column[unclear[0]], problem)


def decimal_mark(cells: list[str], prices: list[str], separator: str) -> str | None:
    """The decimal mark of a file whose prices, such as 24.347, do not show it themselves."""
    shown = set()
    for cell in cells:
        number = re.sub(r" ?(%|[KMB]|Mi?o|Mrd)$", "", cell)
        if len(fits := [mark for mark in ".," if _number(number, mark) is not None]) == 1:
            shown.add(fits[0])
    if shown:
        return shown.pop() if len(shown) == 1 else None
    marks = set(re.findall("[.,]", "".join(prices)))
    if len(marks) != 1:
        return None
    mark = marks.pop()
    values = [_number(cell, mark) or 0 for cell in prices]
    if max(values) > 500 and min(values) < 2:
        return None  # From 998 to 1.002 is a small step only if the mark is for thousands.
    if separator in ",;":  # Commas go with a decimal point, and semicolons with a decimal comma.
        return mark if separator + mark in (",.", ";,") else None
    # A file that writes a volume as 61234 has no thousands marks.
    return mark if any(re.fullmatch(r"[1-9]\d{3,}", cell) for cell in cells) else None


def money_signs(column: Column) -> set[str]:
    return {sign for cell in column.values() for sign in _MONEY.findall(cell)}


def _whole(
    readings: Mapping[str, dict[int, T]], column: Column, problem: str
) -> dict[str, dict[int, T]]:
    """The readings that fit every cell. If none does, blames a cell that the best one misses."""
    best = max(readings.values(), key=len)
    for line, cell in column.items():
        if line not in best:
            raise BadCell(line, cell, problem)
    return {way: reading for way, reading in readings.items() if len(reading) == len(column)}


def _date_parts(cell: str) -> str:
    """'Friday, January 12th, 2024 16:00' -> 'Jan 12 2024', and '20240112' -> '2024 01 12'."""
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", _NOT_THE_DATE.sub("", cell))
    parts = re.findall(r"[^\W\d_]+|\d+", text)
    return " ".join(part[:3] if part.isalpha() else part for part in parts)


def _read_dates(parts: "pd.Series[str]", formats: list[str]) -> dict[int, date]:
    found: dict[int, date] = {}
    for each in formats:
        read = pd.to_datetime(parts.drop(list(found)), format=each, errors="coerce")
        found |= _days(read[read.between("1800", "2200")])
    return found


def _spreadsheet_days(cells: "pd.Series[str]") -> dict[int, date]:
    counts = cells[cells.str.fullmatch(r"[2-6][0-9]{4}(\.[0-9]+)?")].astype(float)
    return _days(pd.to_datetime(counts, unit="D", origin="1899-12-30"))


def _unix_days(cells: "pd.Series[str]") -> dict[int, date]:
    seconds = cells.str.replace(r"^(\d{9,10})(\d{3})*(\.0*)?$", r"\1", regex=True)
    utc = pd.to_datetime(seconds.astype("int64"), unit="s")
    # East of Greenwich, a trading week can run from Sunday evening to Thursday in UTC.
    east = utc + pd.Timedelta(hours=13)
    is_east = (utc.dt.day_of_week == 6).any() and (east.dt.day_of_week < 5).all()
    return _days(east if is_east else utc)


def _days(moments: "pd.Series[pd.Timestamp]") -> dict[int, date]:
    return dict(zip(moments.index.tolist(), moments.dt.date, strict=True))


def _in_the_past(reading: dict[int, date]) -> bool:
    return max(reading.values()) <= date.today() + timedelta(days=1)


def _in_sequence(reading: dict[int, date]) -> bool:
    """Oldest or newest first, and never much more than a year apart."""
    days = [reading[line] for line in sorted(reading)]
    gaps = [(after - before).days for before, after in pairwise(days)]
    return all(0 <= gap <= 370 for gap in gaps) or all(-370 <= gap <= 0 for gap in gaps)


def _number(cell: str, mark: str) -> float | None:
    text = _MONEY.sub("", cell).strip().replace("−", "-")
    thousands = "[, '’]" if mark == "." else "[. '’]"
    # Groups of two digits are India's: 12,34,567.
    whole = rf"(\d*|[1-9]\d{{0,2}}({thousands}\d{{2,3}})*{thousands}\d{{3}})"
    if len(text) > 40 or not re.fullmatch(rf"[+-]?{whole}(\{mark}\d*)?([eE][+-]?\d\d?)?", text):
        return None
    try:
        return float(re.sub(thousands, "", text).replace(",", "."))
    except ValueError:
        return None
