"""Jumps in a price history: those that the data explains are corrected, and the rest are doubts.

A split that a source has not allowed for looks just like a crash. docs/markets.md has the rules.
"""

import re
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from math import log, log10
from statistics import median

from agentlib.stocks.markets.records import History, Security
from agentlib.stocks.wording import change, count

# A step is one close divided by the one before. Its size is the same for a rise and for the fall
# that undoes it.
ALWAYS_DOUBTED = 1.7  # Nearly a two-for-one split.
# Where the source does not say that it allows for splits, these steps are doubts too:
LARGE_FALL = 1 / 1.4  # Nearly a three-for-two split.
SMALL_SPLIT, UNUSUAL = 1.2, 10  # Nearly five-for-four, and this many times the usual step.
NEARBY = 7  # Days by which a listed split may be misdated.
MOST_NOTES = 3
_RATIO = re.compile(r"(\d{1,5}(?:\.\d+)?)[ -]*(?::|/|for)[ -]*(\d{1,5}(?:\.\d+)?)", re.I)

Splits = Mapping[date, float]  # New shares for each old one. A 1 stands for a real move.


@dataclass(frozen=True)
class Doubt:
    """A step from one close to the next that may be a real move, a split or an error."""

    ticker: str
    day: date
    before: float
    after: float

    def __str__(self) -> str:
        return (
            f"{self.ticker} {change(self.after / self.before - 1)} in one step on {self.day}, "
            f"from {self.before:,.6g} to {self.after:,.6g}, and the data does not show whether "
            "that was a real move or a split."
        )


def split_ratio(text: str) -> float | None:
    """New shares for each old one, from "3:2", "3/2" or "3-for-2"."""
    found = _RATIO.fullmatch(text.strip())
    new, old = map(float, found.groups()) if found else (0, 0)
    return new / old if new and old else None


def corrected(
    security: Security, settled: Splits, as_of: date | None = None
) -> tuple[Security, list[Doubt]]:
    """The security with its history put right, and what is in doubt. Notes stop at `as_of`."""
    history = security.history
    if history is None:
        return security, []
    last = as_of or date.max
    listed = history.splits or {}
    if history.closes is None or history.splits is None:
        # A view of a past day could not take a later split back out of these prices.
        listed = {day: ratio for day, ratio in listed.items() if day <= last}
        settled = {day: ratio for day, ratio in settled.items() if day <= last}

    notes = {
        day: f"what you said of {day} does not fit its prices, and is not used." for day in settled
    }
    doubts: dict[date, Doubt] = {}
    for name in "adjusted", "closes":
        if (prices := getattr(history, name)) is None:
            continue
        column = _Column(history, list(prices), notes)
        column.correct_units(security.quote.price if security.quote else None)
        column.apply_listed(listed)
        explained = column.apply_settled(settled)
        dividends = history.dividends if name == "closes" else None
        for at in column.jumps(dividends or {}):
            if (day := history.days[at]) <= last and day not in explained:
                doubts[day] = Doubt(security.ticker, day, *column.prices[at - 1 : at + 1])
        update = {name: column.prices, "splits": column.splits}
        history = history.model_copy(update=update)
        if dividends:
            history = history.model_copy(update={"dividends": column.dividends})

    known = [f"{security.ticker}: {notes[day]}" for day in sorted(notes) if day <= last]
    shown = known[-MOST_NOTES:]
    if earlier := len(known) - len(shown):
        shown.append(f"{count(earlier, 'earlier jump')} had the same treatment.")
    security = security.model_copy(update={"history": history, "notes": security.notes + shown})
    return security, [doubts[day] for day in sorted(doubts)]


class _Column:
    """One column of prices while it is corrected. Each change is written in `notes`."""

    def __init__(self, history: History, prices: list[float], notes: dict[date, str]) -> None:
        self.history, self.days, self.prices, self.notes = history, history.days, prices, notes
        self.splits, self.dividends = history.splits, history.dividends or {}

    def correct_units(self, quote: float | None) -> None:
        for start, end, factor in _wrong_units([*self.prices, quote] if quote else self.prices):
            self.prices[start:end] = [price / factor for price in self.prices[start:end]]
            self.notes[self.days[start]] = (
                f"corrected the closes from {self.days[start]} that the source gives "
                f"{max(factor, 1 / factor):,.0f} times too {'large' if factor > 1 else 'small'}."
            )

    def apply_listed(self, splits: Splits) -> None:
        for day, ratio in splits.items():
            at = bisect_left(self.days, day)
            if not 0 < at < len(self.days):
                continue
            too_small_to_see = abs(log(ratio)) <= min(8 * self.usual_step(at), 0.16)
            if not too_small_to_see and self.looks_like(ratio, at):
                self.split(day, ratio)
                self.notes[day] = f"adjusted the closes before {day} for the split on that day."

    def apply_settled(self, answers: Splits) -> set[date]:
        """Returns the days whose answer fits the prices."""
        explained = set()
        for day, ratio in answers.items():
            if day not in self.days[1:]:
                continue
            at = self.days.index(day)
            left_over = self.step(at) * ratio
            if ratio == 1:
                self.notes[day] = f"the move on {day} counts as real, as you said."
            elif self.looks_like(ratio, at) and 1 / ALWAYS_DOUBTED < left_over < ALWAYS_DOUBTED:
                self.split(day, ratio)
                self.relist(day, ratio)
                self.notes[day] = f"the move on {day} counts as a split, as you said."
            else:
                continue
            explained.add(day)
        return explained

    def jumps(self, dividends: Mapping[date, float]) -> list[int]:
        """The place of each step that could be a split."""
        found = []
        for at in range(1, len(self.days)):
            day = self.days[at]
            step = (self.prices[at] + dividends.get(day, 0)) / self.prices[at - 1]
            size = max(step, 1 / step)
            if size >= ALWAYS_DOUBTED:
                found.append(at)
            elif size >= SMALL_SPLIT and not self.allows_for_splits(day):
                unusual = log(size) > UNUSUAL * self.usual_step(at)
                if unusual or step <= LARGE_FALL:
                    found.append(at)
        return found

    def step(self, at: int) -> float:
        return self.prices[at] / self.prices[at - 1]

    def usual_step(self, at: int) -> float:
        """The median size of the last 60 steps, or of the first few, as a logarithm."""
        start = max(at - 60, 1)
        end = min(max(at, 6), len(self.days))
        sizes = [abs(log(self.step(each))) for each in range(start, end) if each != at]
        return median(sizes) if sizes else 1

    def looks_like(self, ratio: float, at: int) -> bool:
        """Whether a step is nearer to this split than to no change."""
        return abs(log(self.step(at) * ratio)) < abs(log(self.step(at)))

    def allows_for_splits(self, day: date) -> bool:
        history = self.history
        if history.splits is None:
            return history.adjusted is not None
        return all(abs((day - split).days) > NEARBY for split in history.splits)

    def split(self, day: date, ratio: float) -> None:
        at = bisect_left(self.days, day)
        self.prices[:at] = [price / ratio for price in self.prices[:at]]
        self.dividends = {
            when: paid / ratio if when < day else paid for when, paid in self.dividends.items()
        }

    def relist(self, day: date, ratio: float) -> None:
        """Put a settled split in the source's list, in place of any that it misdated."""
        if self.splits is not None:
            self.splits = {d: r for d, r in self.splits.items() if abs((d - day).days) > NEARBY}
            if ratio not in (100, 0.01):  # That is a change of units, such as pence to pounds.
                self.splits[day] = ratio


def _wrong_units(prices: list[float]) -> list[tuple[int, int, float]]:
    """The start, end and factor of each run of prices that is out by a power of ten."""
    steps = []
    for at, (before, after) in enumerate(pairwise(prices), 1):
        size = log10(after) - log10(before)
        if round(size) and abs(size - round(size)) < 0.1:
            steps.append((at, round(size)))
    shortest_first = sorted(pairwise(steps), key=lambda pair: pair[1][0] - pair[0][0])
    runs, used = [], set[int]()
    for (start, up), (end, down) in shortest_first:
        # A real price can fall to a tenth and be consolidated later, but not in two days.
        must_be_an_error = 1 < abs(up) < 7 or end - start == 1
        if up == -down and must_be_an_error and not used & {start, end}:
            runs.append((start, end, 10.0**up))
            used |= {start, end}
    return runs
