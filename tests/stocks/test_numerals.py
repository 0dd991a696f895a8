import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlib.stocks.numerals import numerals, unheld

NAMES = ["S&P 500 price index", "3M Company", "7203.T"]
SOURCE = (
    "It returned -29.3% over one year. Its worst fall was 41.6%. Margin was 25.3% in the year to "
    "2022-09-24. Free cash flow was 111.44 billion USD. P/E is 18.6. The close was 125.67 USD, "
    "below its 200-day average. Beta is 1.31 against the S&P 500 price index."
)


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("1,234.5", 1234.5, ""),
        ("$1.2bn", 1.2e9, "$"),
        ("3 million pounds", 3e6, "GBP"),
        (".5%", 0.5, "%"),
        ("twenty-nine point three per cent", 29.3, "%"),
        ("Twenty percent", 20, "%"),
        ("one hundred and eighty dollars", 180, "$"),
        ("a billion", 1e9, ""),
        ("one percent", 1, "%"),
        ("forty times", 40, "times"),
        ("two thirds", 200 / 3, "%"),
        ("a quarter", 25, "%"),
        ("half", 50, "%"),
        ("five-year", 60, "period"),
        ("٢٥%", 25, "%"),
        ("½", 0.5, ""),
    ],
)
def test_a_figure_is_read_whole(text, value, unit):
    (found,) = numerals(f"It is {text} now.")
    assert (found.text, found.value, found.unit) == (text, pytest.approx(value), unit)


@pytest.mark.parametrize(
    "text",
    [
        "It is one of the best, often, and no one doubts its tenacity.",
        "It trailed the S&P 500, the S&P500, 3M and 7203.T.",
        "The latest quarter was weak, as was the second half.",
        "1. Growth\n2. Risk",
        "It may rise.",
    ],
)
def test_these_hold_no_figure(text):
    assert numerals(text, NAMES) == []


@pytest.mark.parametrize(
    "claim",
    [
        *("-29.3%", "down 29%", "about 30%", "twenty-nine percent", "-41.6%", "0.253", "a quarter"),
        *("$111 billion", "$111.4B", "111,440 million dollars", "$0.11 trillion", "$126", "19x"),
        *("12 months", "the 200 day average", "in 2022", "September 24, 2022", "24 Sep"),
    ],
)
def test_rounding_and_units_are_allowed_for(claim):
    assert numerals(claim) and unheld(claim, [SOURCE], NAMES) == []


@pytest.mark.parametrize(
    "claim",
    [
        *("29.4%", "28%", "+29.3%", "29.31%", "0.253%", "18.6%", "$25.3", "£125.67", "-18.6"),
        *("$111.44 million", "$200", "$500", "100%", "ten years", "2023", "2020", "2022-09-25"),
        *("June 24, 2022", "doubled", "tenfold", "double-digit", "billions", "sixty percent"),
    ],
)
def test_what_the_source_does_not_hold_is_found(claim):
    assert [each.text for each in unheld(f"It is {claim}.", [SOURCE], NAMES)] == [claim]


PIECES = ["1", "0", ",", ".", " ", "-", "%", "$", "a", "one", "point", "hundred", "May", "²", "ſix"]


@given(st.text() | st.lists(st.sampled_from([*PIECES, "a thırd", "half", "k"])).map("".join))
def test_any_text_gives_figures_in_order_and_in_place(text):
    at = 0
    for each in numerals(text):
        assert at <= each.start < each.end and text[each.start : each.end] == each.text
        at = each.end


@pytest.mark.parametrize("text", ["9" * 8000, "1" + "0" * 8000, "one hundred " * 700, "ſix Kk"])
def test_absurd_figures_are_marked(text):
    assert unheld(text + " 77", [SOURCE])
