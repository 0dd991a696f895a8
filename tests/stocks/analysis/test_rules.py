from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlib.stocks.analysis.findings import RULES, TREND_RULES, WARNINGS
from agentlib.stocks.analysis.metrics import METRICS
from agentlib.stocks.wording import age, money, percent

PAGE = Path(__file__).parents[3] / "docs" / "markets.md"


def test_the_docs_define_every_metric_and_state_every_rule_as_it_is():
    page = PAGE.read_text(encoding="utf-8")
    rows = [
        *(f"| `{name}` | " for name in METRICS),
        *(
            f"| {name} | {r.group} | `{r.metric}` | {r} | {r.weight:g} |"
            for name, r in RULES.items()
        ),
        *(
            f"| {name} | {r.group} | The yearly trend in `{r.metric}` | {r} | {r.weight:g} |"
            for name, r in TREND_RULES.items()
        ),
        *(f"| {name} | " for name in WARNINGS),
    ]
    assert [row for row in rows if f"\n{row}" not in page] == []


@pytest.mark.parametrize(
    ("name", "value", "side"),
    [
        ("pe", 14.9, "for"),
        ("pe", 15, "neutral"),
        ("pe", 30.1, "against"),
        ("drawdown", -0.05, "for"),
        ("drawdown", -0.3, "against"),
        ("growth", 0, "neutral"),
        ("growth", -0.001, "against"),
        ("dividend", 0, "neutral"),
        ("dividend", 0.04, "for"),
        ("dividend", 0.2, "neutral"),
    ],
)
def test_sides(name, value, side):
    assert RULES[name].judge(value)[0] == side


@given(st.sampled_from(list(RULES.values())), st.floats(-1e6, 1e6))
def test_only_a_finding_with_a_side_has_strength(rule, value):
    side, strength = rule.judge(value)
    assert strength == 0 if side == "neutral" else 0 < strength <= 1


def test_small_numbers_do_not_read_as_nothing():
    assert [percent(0.0002), percent(-0.0), percent(-0.2929)] == ["0.02%", "0.0%", "-29.3%"]
    assert [money(0.00001234, "USD"), money(0.5, None)] == ["0.00001234 USD", "0.50"]
    assert [age(timedelta(minutes=1)), age(timedelta(hours=30))] == ["1 minute", "30 hours"]
