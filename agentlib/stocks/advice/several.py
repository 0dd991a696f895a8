"""Reports on several tickers at once, from lists as people type them."""

import re
from collections.abc import Sequence
from typing import Any

from agentlib.errors import FileError, UsageError
from agentlib.models.base import Model
from agentlib.stocks.advice.advisor import advise
from agentlib.stocks.advice.report import Report
from agentlib.stocks.analysis.market import Market
from agentlib.stocks.markets.records import MarketError

MOST_TICKERS = 500
MOST_MEMOS = 25  # A longer list gets the evidence alone, with no peers but those that are named.
LONG_LIST = f"With more than {MOST_MEMOS} tickers, the model is asked only about those you pick."


def advise_each(
    tickers: Sequence[str], market: Market, model: Model | None, **options: Any
) -> tuple[list[Report], list[str]]:
    """A report for each ticker that has one, and a sentence for each that has not."""
    if not 0 < len(tickers) <= MOST_TICKERS:
        raise UsageError(f"Give from 1 to {MOST_TICKERS} tickers or company names.")
    if is_long := len(tickers) > MOST_MEMOS:
        model, options["peers"] = None, options.get("peers") or []
    reports: dict[str, Report] = {}
    problems = []
    for text in dict.fromkeys(tickers):
        try:
            report = advise(text, market, model, **options)
        except (MarketError, FileError) as error:
            if len(tickers) == 1:
                raise
            problems.append(f"No report on {text:.40}: {error}")
            continue
        if is_long:
            report.no_opinion = LONG_LIST
        reports.setdefault(report.evidence.ticker, report)
        if report.stop_reason == "interrupted":
            model = None
    if not reports:
        raise MarketError("\n".join(problems))
    return list(reports.values()), problems


def read_tickers(text: str, known: Sequence[str] = ()) -> list[str]:
    """Commas always part them. Spaces do between tickers, but not in "Bank of America"."""
    tickers: list[str] = []
    for part in re.split(r"[,;\n](?! ?(?i:inc|ltd|llc|plc)\b)", text):
        words = part.split()
        symbols = all(
            word.upper() in known or re.fullmatch(r"[$^]?[A-Z\d]{1,5}([.=-][A-Z]+)*", word)
            for word in words
        )
        tickers += words if symbols else [" ".join(words)]
    return tickers


def read_weights(text: str) -> list[float] | dict[str, float] | None:
    """Read "60,40", "60% 40%" or "AAPL=60 MSFT=40". With "" or "equal" there are none."""
    if text.strip().lower() in ("", "equal"):
        return None
    parts = re.findall(r"[^\s,;/%]+", re.sub(r" ?= ?", "=", text))
    pairs = [part.rpartition("=") for part in parts]
    try:
        numbers = [float(number) for _, _, number in pairs]
    except ValueError:
        numbers = []
    names = {name.upper(): None for name, _, _ in pairs if name}
    if not numbers or len(names) not in (0, len(numbers)):
        raise UsageError("Write one weight for each ticker, as 60,40 or as AAPL=60,MSFT=40.")
    return dict(zip(names, numbers, strict=True)) if names else numbers
