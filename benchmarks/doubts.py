"""How often real prices raise a false doubt, and how many planted splits raise a true one.

    python benchmarks/doubts.py [FOLDER_OF_PRICE_CSVS ...]

It uses the sample market and any folders, whose prices must allow for splits already. Each history
is taken as a bare Date and Close, which is where the rules doubt most.
"""

import random
import sys

from agentlib.stocks import open_market
from agentlib.stocks.markets.jumps import corrected
from agentlib.stocks.markets.records import History, Security

SPLITS = {"5:4": 5 / 4, "4:3": 4 / 3, "3:2": 3 / 2, "2:3": 2 / 3, "2:1": 2}
PLANTED = 10  # Of each kind, in each history.


def doubts(security: Security, closes: list[float]) -> list[tuple[str, float]]:
    assert security.history
    bare = security.model_copy(
        update={"history": History(days=security.history.days, closes=closes)}
    )
    return [(str(each.day), each.after / each.before - 1) for each in corrected(bare, {})[1]]


def measure(name: str) -> None:
    market, choose = open_market(name), random.Random(0)
    tickers = market.tickers()
    false, years, caught = [], 0.0, dict.fromkeys(SPLITS, 0)
    for ticker in tickers:
        security = market.security(ticker)
        history = security.history
        assert history
        closes = history.closes or history.adjusted or []
        years += (history.days[-1] - history.days[0]).days / 365.25
        false += [f"{ticker} {day} {move:+.0%}" for day, move in doubts(security, closes)]
        for label, ratio in SPLITS.items():
            for at in choose.sample(range(1, len(closes)), PLANTED):
                traded = [close * ratio for close in closes[:at]] + closes[at:]
                caught[label] += str(history.days[at]) in dict(doubts(security, traded))
    print(f"{name}: {len(false)} false doubts in {years:.0f} years of prices: {', '.join(false)}")
    print(f"  planted splits doubted, of {PLANTED * len(tickers)} each: {caught}")


if __name__ == "__main__":
    for each in ["sample", *sys.argv[1:]]:
        measure(each)
