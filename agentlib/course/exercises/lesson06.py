"""Lesson 06: three guards, against look-ahead, loops and planted instructions."""

from datetime import date
from typing import Any

from agentlib import Call
from agentlib.course.exercise import Exercise, require

known = Exercise(
    "06-known",
    "Hide the future",
    name="known_on",
    hints=[
        "A company's year ends weeks before anyone outside it sees the figures.",
        'Compare `report["published"]` with `day`. A report counts on the day it comes out.',
    ],
)
REPORTS = [
    {"year": 2020, "end": date(2020, 12, 31), "published": date(2021, 2, 10)},
    {"year": 2021, "end": date(2021, 12, 31), "published": date(2022, 2, 9)},
]


def knows(label: str, day: date, years: list[int]) -> None:
    @known.case(label)
    def _(fn: Any) -> None:
        got = [report["year"] for report in fn([dict(each) for each in REPORTS], day)]
        require(got == years, f"On {day} the years known are {years}, but it gave {got}.")


knows("knows both reports by the summer", date(2022, 6, 30), [2020, 2021])
knows("does not know a year that has ended but is not yet published", date(2022, 1, 15), [2020])
knows("knows a report on the day it is published", date(2022, 2, 9), [2020, 2021])
knows("knows nothing before the first", date(2020, 6, 30), [])

stuck = Exercise(
    "06-stuck",
    "Spot a loop",
    name="is_stuck",
    hints=[
        "Only the newest pair matters. Has exactly that pair appeared before, anywhere?",
        "`history[-1] in history[:-1]` asks that. What does it do with an empty list?",
    ],
)
APPLE, COLA = ('price("AAPL")', "Busy."), ('price("KO")', "Busy.")
stuck.example("sees the same call get the same result", [APPLE, APPLE], gives=True)
stuck.example("sees a circle of two calls", [APPLE, COLA, APPLE], gives=True)
stuck.example("allows a different call", [APPLE, COLA], gives=False)
stuck.example("allows a retry that got something new", [APPLE, (APPLE[0], "125.67")], gives=False)
stuck.example("forgives an agent that has moved on", [APPLE, APPLE, COLA], gives=False)
stuck.example("allows a run that has not begun", [], gives=False)

guard = Exercise(
    "06-guard",
    "Write a guard",
    name="make_guard",
    hints=[
        "Define `approve(call)` inside `make_guard` and return it. Say no unless all is in order.",
        "Use `call.args.get(...)`. The guard sees what the model wrote, so `shares` may be "
        "missing, negative or text: `type(shares) is int` rules out the odd ones.",
        "Keep a running total in `make_guard`, and declare it `nonlocal` in `approve`. "
        "Add to it only when you say yes.",
    ],
)


def decides(label: str, *orders: tuple[Call, bool]) -> None:
    @guard.case(label)
    def _(make: Any) -> None:
        approve, before = make({"AAPL", "KO"}, 10), ""
        require(callable(approve), "`make_guard` should return a function: `return approve`.")
        for call, wanted in orders:
            got = approve(call)
            why = f"With AAPL and KO allowed and a limit of 10, {before}`{call}` should give"
            require(got is wanted, f"{why} {wanted}, but gave {got!r}.")
            before += f"after `{call}`, "


def buy(ticker: str, shares: Any) -> Call:
    return Call("buy_shares", {"ticker": ticker, "shares": shares})


decides("allows an order up to the limit", (buy("AAPL", 10), True))
decides("denies a ticker that is not on the list", (buy("SCAM", 1), False))
decides("denies an order over the limit", (buy("KO", 11), False))
decides("denies any other tool", (Call("sell_shares", buy("KO", 1).args), False))
decides(
    "denies a number of shares that makes no sense",
    (buy("KO", -500), False),
    (buy("KO", 0), False),
    (buy("KO", "500"), False),
    (Call("buy_shares", {"ticker": "KO"}), False),
)
decides("adds up small orders", (buy("AAPL", 6), True), (buy("KO", 6), False))
decides("does not count what it denied", (buy("KO", 50), False), (buy("KO", 5), True))
