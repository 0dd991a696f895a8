"""The rules that count a figure for a stock, against it, or neither.

They are rules of thumb, the same for every industry. docs/markets.md lists them.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

from agentlib.stocks.analysis import accounts, trends, valuation
from agentlib.stocks.analysis.evidence import Figure, Finding, Group, Side, Topic
from agentlib.stocks.analysis.metrics import METRICS, show
from agentlib.stocks.analysis.view import Absent, View
from agentlib.stocks.wording import sentences


@dataclass(frozen=True)
class Rule:
    """For beyond `good`, against beyond `bad`, and neutral between them or above `ceiling`."""

    metric: str
    group: Group
    good: float | None = None
    bad: float | None = None
    lower_is_better: bool = False
    weight: float = 1.0
    ceiling: float | None = None
    only_without: str | None = None

    def judge(self, value: float) -> tuple[Side, float]:
        """The side, and a strength that grows with the distance past the threshold."""
        if self.ceiling is not None and value > self.ceiling:
            return "neutral", 0.0
        sign = -1 if self.lower_is_better else 1
        if self.good is not None and sign * (value - self.good) > 0:
            return "for", self._strength(value - self.good)
        if self.bad is not None and sign * (value - self.bad) < 0:
            return "against", self._strength(value - self.bad)
        return "neutral", 0.0

    def _strength(self, beyond: float) -> float:
        band = abs((self.good or 0) - (self.bad or 0))
        return round(self.weight * (0.5 + 0.5 * abs(beyond) / (abs(beyond) + band)), 3)

    def __str__(self) -> str:
        is_ratio = self.metric in METRICS and METRICS[self.metric].unit == "ratio"
        style = "g" if is_ratio else ".0%"
        better, worse = ("below", "above") if self.lower_is_better else ("above", "below")
        parts = []
        if self.good is not None:
            limit = f" and up to {self.ceiling:{style}}" if self.ceiling else ""
            parts.append(f"for {better} {self.good:{style}}{limit}")
        if self.bad is not None:
            parts.append(f"against {worse} {self.bad:{style}}")
        text = "; ".join([*parts, "otherwise neutral"]) if parts else "always neutral"
        return f"{text.capitalize()}."


RULES = {
    "price": Rule("price", "value"),
    "size": Rule("market_cap", "value"),
    "pe": Rule("pe", "value", good=15, bad=30, lower_is_better=True),
    "forward": Rule("forward_pe", "value", good=13, bad=27, lower_is_better=True, weight=0.7),
    "implied": Rule("implied_growth", "value", good=0.03, bad=0.10, lower_is_better=True),
    "book": Rule("price_to_book", "value", good=1, bad=10, lower_is_better=True, weight=0.5),
    "sales": Rule(
        "price_to_sales", "value", bad=10, lower_is_better=True, weight=0.7, only_without="pe"
    ),
    "dividend": Rule("dividend_yield", "value", good=0.03, ceiling=0.10, weight=0.7),
    "payout": Rule("payout_ratio", "quality", good=0.6, bad=1, lower_is_better=True, weight=0.6),
    "analysts": Rule("analyst_upside", "value", good=0.15, bad=0, weight=0.6),
    "recent": Rule(
        "return_3m", "momentum", good=0.10, bad=-0.10, weight=0.5, only_without="return_1y"
    ),
    "return": Rule("return_1y", "momentum", good=0.10, bad=-0.10, weight=0.8),
    "benchmark": Rule("excess_return_1y", "momentum", good=0.05, bad=-0.05, weight=0.9),
    "longterm": Rule("return_5y", "momentum", good=0.60, bad=0, weight=0.7),
    "trend": Rule("trend_200d", "momentum", good=0.05, bad=-0.05, weight=0.6),
    "volatility": Rule(
        "volatility_1y", "risk", good=0.20, bad=0.35, lower_is_better=True, weight=0.8
    ),
    "drawdown": Rule("max_drawdown_1y", "risk", good=-0.10, bad=-0.25, weight=0.8),
    "beta": Rule("beta_1y", "risk", bad=1.5, lower_is_better=True, weight=0.6),
    "growth": Rule("revenue_growth", "growth", good=0.05, bad=0),
    "quarter": Rule("quarter_growth", "growth", good=0.05, bad=0, weight=0.7),
    "earnings": Rule("earnings_growth", "growth", good=0.10, bad=0, weight=0.8),
    "margin": Rule("profit_margin", "quality", good=0.15, bad=0),
    "cash": Rule("cash_margin", "quality", good=0.10, bad=0, weight=0.9),
    "debt": Rule("debt_to_equity", "quality", good=0.5, bad=2, lower_is_better=True, weight=0.8),
    "roe": Rule("return_on_equity", "quality", good=0.15, bad=0, ceiling=1, weight=0.6),
}

# These judge the change for each year in a line of `trends`.
TREND_RULES = {
    "revenue_trend": Rule("revenue", "growth", good=0.05, bad=0),
    "earnings_trend": Rule("net_income", "growth", good=0.08, bad=-0.03),
    "cash_trend": Rule("free_cash_flow", "growth", good=0.08, bad=-0.03, weight=0.8),
    "dividend_trend": Rule("dividends_per_share", "growth", good=0.05, bad=0, weight=0.5),
    "margin_trend": Rule("profit_margin", "quality", good=0.01, bad=-0.01, weight=0.7),
    "debt_trend": Rule("debt", "quality", good=-0.05, bad=0.15, lower_is_better=True, weight=0.5),
    "shares_trend": Rule(
        "shares", "quality", good=-0.01, bad=0.02, lower_is_better=True, weight=0.6
    ),
}

# Facts that make a ratio meaningless, and would otherwise vanish with it. Each counts against.
WARNINGS = {"loss": (valuation.loss, 0.9), "equity": (accounts.negative_equity, 0.5)}
ALWAYS_AGAINST = "Always against."
FEWEST_ANALYSTS = 3
USUAL_YIELD = 0.04  # About the most that a broad index pays in a year.

_TOO_HIGH = {
    "dividend": "A yield this high often means a one-off payment or an expected cut.",
    "roe": "A return this high says more about how small equity is than about profit.",
}


def find(view: View, figures: dict[str, Figure]) -> list[Finding]:
    findings = []
    for name, rule in RULES.items():
        if rule.metric in figures and rule.only_without not in figures:
            finding = _finding(view, name, rule, figures[rule.metric], METRICS[rule.metric].topic)
            findings.append(_qualified(view, finding, figures))
    for name, rule in TREND_RULES.items():
        with suppress(Absent):
            figure = trends.figure(view, rule.metric)
            findings.append(_finding(view, name, rule, figure, "financials"))
    for name, (work_out, strength) in WARNINGS.items():
        with suppress(Absent):
            fact = _finding(view, name, Rule(name, "quality"), work_out(view), "financials")
            findings.append(replace(fact, side="against", strength=strength, rule=ALWAYS_AGAINST))
    return findings


def _qualified(view: View, finding: Finding, figures: dict[str, Figure]) -> Finding:
    """The finding with a caveat, and perhaps without its side, where there is more to know."""
    name, side, rule = finding.id, finding.side, RULES[finding.id]
    value, caveat = figures[rule.metric].value, ""
    if rule.ceiling and value > rule.ceiling:
        caveat = _TOO_HIGH[name]
    elif name == "pe" and "forward_pe" in figures:
        caveat = f"On expected earnings it is {show('pe', figures['forward_pe'].value)}."
    elif name == "analysts" and view.quoted("analysts") < FEWEST_ANALYSTS:
        side = "neutral"
        caveat = f"With fewer than {FEWEST_ANALYSTS} analysts it counts as neutral."
    elif name == "benchmark" and side != "neutral" and _dividends_widen(view, side):
        own = figures["dividend_yield"].value if "dividend_yield" in figures else 0
        allowance = max(own, USUAL_YIELD)
        if rule.judge(value - allowance if side == "for" else value + allowance)[0] != side:
            side, caveat = "neutral", "Allowing for dividends, the gap is too small to take a side."
    strength = 0.0 if side == "neutral" else finding.strength
    return replace(finding, side=side, strength=strength, caveat=sentences(finding.caveat, caveat))


def _dividends_widen(view: View, side: Side) -> bool:
    """Whether the return that came out behind is one that leaves dividends out."""
    if side == "for":
        return view.with_dividends and not (view.benchmark and view.benchmark.with_dividends)
    return not view.with_dividends and view.security.profile.kind in ("stock", "fund")


def _finding(view: View, name: str, rule: Rule, figure: Figure, topic: Topic) -> Finding:
    side, strength = rule.judge(figure.value)
    return Finding(
        id=name,
        text=figure.text,
        side=side,
        topic=topic,
        strength=strength,
        caveat=figure.caveat,
        rule=str(rule),
        formula=figure.formula,
        inputs=figure.inputs,
        source=figure.source or view.security.source,
        date=figure.date,
        group=rule.group,
    )
