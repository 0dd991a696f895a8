"""The exercises of lesson 03: a rule, a metric, and a check on a model's opinion."""

from typing import Any

from agentlib.course.exercise import Exercise, expect, require

rule = Exercise(
    "03-rule",
    "Write a rule",
    name="volatility_side",
    hints=[
        "Volatility is a fraction, so 20% is `0.20`. Here a *low* figure is the good one.",
        "The first gap is `volatility < 0.20`. A figure exactly on a line is neutral.",
    ],
)
rule.example("a calm stock counts for", 0.12, gives="for")
rule.example("a wild stock counts against", 0.61, gives="against")
rule.example("one in between is neutral", 0.27, gives="neutral")
rule.example("exactly 20% is neutral", 0.20, gives="neutral")
rule.example("exactly 35% is neutral", 0.35, gives="neutral")

drawdown = Exercise(
    "03-drawdown",
    "Work out the worst fall",
    name="worst_fall",
    hints=[
        "Go through the closes in order, and remember the highest one *so far*.",
        "At each close, `close / peak - 1` is the fall from that peak. Keep the lowest of them.",
    ],
)
drawdown.example("one fall", [100, 80], gives=-0.2)
drawdown.example("a fall that is made good still counts", [100, 50, 120], gives=-0.5)
drawdown.example("a low before the peak is no fall", [20, 100, 90], gives=-0.1)
drawdown.example("a slow slide adds up", [100, 90, 80, 70], gives=-0.3)
drawdown.example("the deeper of two falls", [10, 6, 200, 150], gives=-0.4)
drawdown.example("a price that only rises", [1, 2, 3], gives=0.0)


@drawdown.case("one close is too few to tell")
def _(worst_fall: Any) -> None:
    for closes in ([100], []):
        expect(worst_fall(closes), None, f"worst_fall({closes})")


opinion = Exercise(
    "03-opinion",
    "Check an opinion",
    name="faults",
    hints=[
        'Start with an empty list. For `side` in `("for", "against")`, go through `opinion[side]`.',
        "`sides.get(name) != side` catches both an unknown id and one on the wrong side.",
        "`any(letter.isdigit() for letter in text)` finds a digit.",
    ],
)


def _faults(fn: Any, pro: list[str], con: list[str], reason: str = "Sales are up.") -> list[str]:
    sides = {"growth": "for", "margin": "for", "trend": "against", "beta": "neutral"}
    found = fn({"for": pro, "against": con, "verdict": "hold", "reason": reason}, sides)
    require(isinstance(found, list), "faults should return a list, which is empty if all is well.")
    return [str(each) for each in found]


def _names(found: list[str], *ids: str) -> None:
    expect(len(found), len(ids), "The number of faults")
    for name in ids:
        require(name in " ".join(found), f"Name {name!r} in the fault, so that it can be mended.")


@opinion.case("passes a sound opinion")
def _(fn: Any) -> None:
    expect(_faults(fn, ["growth", "margin"], ["trend"]), [], "The list of faults")


@opinion.case("names an id that does not exist")
def _(fn: Any) -> None:
    _names(_faults(fn, ["growth", "brand"], ["trend"]), "brand")


@opinion.case("names each id that is on the wrong side")
def _(fn: Any) -> None:
    _names(_faults(fn, ["trend"], ["margin"]), "trend", "margin")


@opinion.case("does not let a neutral finding take a side")
def _(fn: Any) -> None:
    _names(_faults(fn, ["growth"], ["beta"]), "beta")


@opinion.case("finds a figure in the reason")
def _(fn: Any) -> None:
    found = _faults(fn, ["growth"], ["trend"], "Sales rose 7.8%.")
    expect(len(found), 1, "The number of faults")
