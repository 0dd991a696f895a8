"""The advisor's choices: the tool that fits an investor's question, then the lines that answer it.

These go through the real advisor, on companies that its own benchmark does not ask about.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from agentlib.models import Scripted
from agentlib.stocks import advise, open_market
from training.examples import example
from training.packs import Example, Pack
from training.plans import BadPlan
from training.scenes.world import World

COMPANIES = {"PEP": "PepsiCo", "MRK": "Merck", "UNH": "UnitedHealth"}
# A question, the tool for it, that tool's arguments, and how the ids that answer it end.
CHOICES: list[tuple[str, str, dict[str, Any], str]] = [
    ("What multiple of earnings does {0} trade on?", "valuation", {}, "pe"),
    ("How big is {0} by market value?", "valuation", {}, "size"),
    ("Is {0} richly valued next to {1}?", "valuation", {}, "pe"),
    ("What's the yield on {0}?", "dividend", {}, "dividend"),
    ("How well do profits cover the payments to {0}'s holders?", "dividend", {}, "payout"),
    ("Which yields more, {0} or {1}?", "dividend", {}, "dividend"),
    ("Has the top line at {0} expanded over the years?", "past_growth", {}, "revenue_trend"),
    ("Tell me {0}'s net margin.", "profitability", {}, "margin"),
    ("What is left at {0} after capital spending?", "profitability", {}, "cash"),
    ("Compare the return on equity of {0} and {1}.", "profitability", {}, "roe"),
    ("How leveraged is {0}?", "debt", {}, "debt"),
    ("Has {0} been a good long-term holding?", "share_returns", {}, "longterm"),
    ("Did {0} beat the wider market lately?", "share_returns", {}, "benchmark"),
    ("Is {0} a bumpy ride?", "share_risk", {}, "volatility"),
    ("Give me the beta for {0}.", "share_risk", {}, "beta"),
    ("Did {0} suffer in the bear market of 2022?", "crash", {"year": 2022}, ""),
    ("{0} from January to June 2021: up or down?", "between_dates",
     {"start": "2021-01-01", "end": "2021-06-30"}, ""),
    ("Forecast {0}'s earnings for three years out.", "future", {}, "future"),
    ("Any announcements from {0} this week?", "news", {}, "news"),
    ("What does {0} mainly sell?", "annual_report", {"keywords": "main products"}, "report"),
    ("Is {0} exposed to currency moves?", "annual_report", {"keywords": "currency"}, "report"),
    ("Which funds own the most of {0}?", "something_else", {"data_needed": "holders"}, "other"),
    ("What's {0}'s credit rating?", "something_else", {"data_needed": "ratings"}, "other"),
    ("Does {0} suit my pension plan?", "something_else", {"data_needed": "your plan"}, "other"),
]  # fmt: skip


def advisor_pack(w: World) -> Pack:
    return [ask(w, *choice) for choice in w.random.sample(CHOICES, 3)]


def listed_packs(w: World, file: Path) -> Iterator[Pack]:
    """Every question in a round's file. Results are long, so most teach only the choice of tool."""
    examples = []
    for tool, rows in yaml.safe_load(file.read_text(encoding="utf-8")).items():
        for number, (question, ending, *arguments) in enumerate(rows):
            whole = ask(w, question, tool, dict(*arguments), ending)
            examples.append(replace(whole, turns=whole.turns[:1]) if number % 3 else whole)
    w.random.shuffle(examples)
    for start in range(0, len(examples), 6):
        yield examples[start : start + 6]


def ask(w: World, question: str, tool: str, arguments: dict[str, Any], ending: str) -> Example:
    ticker, other = w.random.sample(list(COMPANIES), 2)
    if "{1}" in question:
        arguments = arguments | {"tickers": [ticker, other]}

    def replies() -> Iterator[str]:
        yield json.dumps({"calls": [{"name": tool, "arguments": arguments}]})
        ids = re.findall(r"^\[(\S+)\] ", model.requests[-1].messages[-1].content, re.MULTILINE)
        chosen = [id for id in ids if not ending or id.endswith(f".{ending}")]
        if not chosen:
            raise BadPlan(f"For {question!r} on {ticker}, no id ends in {ending}: {ids}")
        yield json.dumps({"answer": chosen[:2]})

    model = Scripted(replies())
    asked = question.format(COMPANIES[ticker], COMPANIES[other])
    report = advise(ticker, market(), model, question=asked, peers=[])
    if not report.run or report.run.stop_reason != "answered":
        raise BadPlan(f"The advisor did not answer {asked!r}: {report.no_opinion}")
    return example(report.run, "advisor", "a script")


@cache
def market() -> Any:
    return open_market("sample")
