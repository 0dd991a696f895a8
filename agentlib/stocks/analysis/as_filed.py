"""The accounts as they were known on one day, from all that the company had filed by then.

Each annual report gives three years, and may restate the earlier two. Its figures for each share
count the shares of the day on which it was filed.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from itertools import pairwise
from math import isclose, prod
from typing import Any

from agentlib.stocks.markets.records import History, Statement

MOST_YEARS = 10
# A two-for-one split multiplies each of these lines by 2 to this power.
PER_SHARE = {"eps": -1, "dividends_per_share": -1, "shares": 1}


@dataclass
class Split:
    """The first days on which prices, and filings, count the new shares."""

    ratio: float
    in_prices: date
    in_filings: date


def known_on(
    day: date, filed: list[Statement], history: History | None, price_day: date
) -> list[Statement]:
    """One statement for each year, oldest first, in the shares of `price_day`."""
    versions = defaultdict(list)
    for statement in sorted(filed, key=lambda each: each.known_from):
        if statement.known_from <= day:
            versions[statement.end].append(statement)
    splits = _splits(list(versions.values()), history)
    return [_merged(versions[end], splits, price_day) for end in sorted(versions)[-MOST_YEARS:]]


def _merged(versions: list[Statement], splits: list[Split], price_day: date) -> Statement:
    """Each line as the newest filing gives it."""
    lines: dict[str, Any] = {}
    filings = {}
    in_price = prod(split.ratio for split in splits if split.in_prices <= price_day)
    for version in versions:
        for name, filing in version.filings.items():
            lines[name], filings[name] = getattr(version, name), filing
            ratio = in_price / prod(s.ratio for s in splits if s.in_filings <= filing.filed)
            if name in PER_SHARE and ratio != 1:
                adjusted = f"filed as {lines[name]:,.12g}, and adjusted for later splits"
                note = f"{filing.note}, {adjusted}" if filing.note else adjusted
                filings[name] = filing.replace(note=note)
                lines[name] *= ratio ** PER_SHARE[name]
    return versions[0].replace(**lines, filings=filings)


def _splits(years: list[list[Statement]], history: History | None) -> list[Split]:
    """The splits that the prices list, and any others that the filings show by restating a year."""
    listed = dict(history.splits or {}) if history else {}
    if not all(is_domestic(versions[-1]) for versions in years):
        listed = {}  # The prices may be those of a depositary receipt, which has its own splits.
    # Yahoo also lists a spin-off as a split, with an odd ratio such as 1.048.
    splits = [Split(ratio, day, day) for day, ratio in listed.items() if _round_ratio(ratio, 2e-4)]
    for versions in years:
        for old, new in pairwise(each for each in versions if each.shares and each.eps):
            ratio, filed = _restated_by(old, new), new.known_from
            if ratio is None or any(old.known_from < s.in_filings <= filed for s in splits):
                continue
            for split in splits:  # A report may allow for a split that is weeks away.
                if 0 < (split.in_prices - filed).days <= 60 and isclose(split.ratio, ratio):
                    split.in_filings = filed
                    break
            else:
                splits.append(Split(ratio, filed, filed))
    return splits


def _restated_by(old: Statement, new: Statement) -> float | None:
    """The split, if there are more shares and less profit for each, or the other way round."""
    assert old.shares and old.eps and new.shares and new.eps
    ratio = _round_ratio(new.shares / old.shares, 0.002)
    if ratio and ratio != 1 and isclose(old.eps / ratio, new.eps, rel_tol=0.03, abs_tol=0.01):
        return ratio
    return None


def _round_ratio(ratio: float, tolerance: float) -> float | None:
    """A ratio such as 4:1, 3:2 or 1:10, if this is one."""
    if ratio <= 0:
        return None
    larger = max(ratio, 1 / ratio)
    nearest = float(Fraction(larger).limit_denominator(10))
    if not isclose(larger, nearest, rel_tol=tolerance):
        return None
    return nearest if ratio >= 1 else 1 / nearest


def is_domestic(year: Statement) -> bool:
    return not any(filing.form.startswith(("20-F", "40-F")) for filing in year.filings.values())
