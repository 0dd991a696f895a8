"""Findings that are made for one question: a plain figure, or several companies side by side."""

from collections.abc import Sequence
from datetime import date
from math import isclose

from agentlib.stocks.analysis.evidence import Evidence, Finding
from agentlib.stocks.analysis.findings import RULES
from agentlib.stocks.analysis.metrics import METRICS, show
from agentlib.stocks.wording import sentences

SAME_RATIO, SAME_POINTS = 0.05, 0.0025  # Within 5% of each other, or a quarter of a point.
SAME = "About the same if within 5% of each other or, for rates, a quarter of a point."


def neutral(
    id: str,
    text: str,
    source: str,
    day: date,
    caveat: str = "",
    formula: str = "",
    inputs: dict[str, str] | None = None,
    rule: str = "Always neutral.",
) -> Finding:
    return Finding(id, text, "neutral", "info", 0, caveat, rule, formula, inputs or {}, source, day)


def metric_of(name: str) -> str:
    """The metric behind a finding's id. Any other name is returned as it is."""
    return RULES[name].metric if name in RULES else name


def fact(company: Evidence, name: str) -> Finding | None:
    """The finding with this id, or else the figure of this name, which no rule judges."""
    for finding in company.findings:
        if finding.id == name:
            return finding
    if figure := company.figures.get(metric_of(name)):
        working = figure.caveat, figure.formula, figure.inputs
        return neutral(name, figure.text, figure.source, figure.date, *working)
    return None


def comparison(companies: Sequence[Evidence], name: str) -> Finding | None:
    """One figure for several companies, or None if it is not measured alike for all of them."""
    metric = metric_of(name)
    if name == "price" or not all(metric in each.figures for each in companies):
        return None
    figures = {each.ticker: each.figures[metric] for each in companies}
    currencies = {each.currency for each in companies}
    currencies |= {each.statement_currency for each in companies if each.statement_currency}
    if METRICS[metric].unit == "money" and len(currencies) > 1:
        return None
    if len({figure.formula for figure in figures.values()}) > 1:
        return None

    values = {ticker: figure.value for ticker, figure in figures.items()}
    shown = {ticker: show(metric, value, companies[0].currency) for ticker, value in values.items()}
    listed = " against ".join(f"{value} for {ticker}" for ticker, value in shown.items())
    own_sentences = [f"{ticker}: {figure.text}" for ticker, figure in figures.items()]
    caveats = dict.fromkeys(own.caveat for each in companies if (own := fact(each, name)))
    return neutral(
        name,
        f"{METRICS[metric].label}: {listed}. {_conclusion(name, values)}",
        source="; ".join(dict.fromkeys(figure.source for figure in figures.values())),
        day=max(figure.date for figure in figures.values()),
        caveat=sentences(*own_sentences, *caveats),
        formula=figures[companies[0].ticker].formula,
        inputs=shown,
        rule=SAME,
    )


def _conclusion(name: str, values: dict[str, float]) -> str:
    """Which company stands out. A rule's direction decides whether that is the lowest."""
    rule = RULES.get(name)
    lowest_first = bool(rule and rule.lower_is_better)
    first, second, *others = sorted(values, key=values.__getitem__, reverse=not lowest_first)
    points = SAME_POINTS if METRICS[metric_of(name)].unit == "rate" else 0
    if isclose(values[first], values[second], rel_tol=SAME_RATIO, abs_tol=points):
        return f"{first} and {second} are about the same."
    word = "low" if lowest_first else "high"
    if name == "drawdown":  # A fall is negative, so the highest number is the smallest fall.
        word = "small"
    degree = f"the {word}est" if others else f"{word}er"
    judged = rule and rule.good is not None and not (rule.ceiling and values[first] > rule.ceiling)
    return f"It is {degree} for {first}{', which counts in its favour' if judged else ''}."
