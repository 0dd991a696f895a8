import pytest

from agentlib.stocks import advise, open_market


def test_one_fall_in_the_price_counts_once():
    apple = open_market("sample").evidence("AAPL")
    fall = {"return", "benchmark", "trend", "drawdown"}
    assert fall <= {each.id for each in apple.findings if each.side == "against"}
    assert [each.id for each in apple.strongest("against")] == [
        "return",
        "debt",
        "book",
        "volatility",
    ]
    assert advise("AAPL", "sample").leanings == {
        "value": "against",
        "quality": "mixed",
        "growth": "for",
        "momentum": "mixed",
        "risk": "against",
    }


@pytest.mark.parametrize(
    ("options", "side"),
    [
        ({"gain": 0.07, "index": "index"}, "neutral"),
        ({"gain": 0.07, "index": "fund"}, "for"),
        ({"gain": 0.11, "index": "index"}, "for"),
        ({"gain": 0.11, "index": "index", "dividend_yield": 0.08}, "neutral"),
        ({"gain": -0.07, "index": "index"}, "against"),
        ({"gain": -0.07, "index": "fund", "prices": {"adjusted": None}}, "neutral"),
    ],
)
def test_a_gap_that_dividends_could_explain_takes_no_side(company, options, side):
    assert [f.side for f in company({}, **options).findings if f.id == "benchmark"] == [side]
