import asyncio
import sqlite3
import threading
from datetime import date
from typing import Literal

import pytest
from pydantic import BaseModel, Field, field_validator

from agentlib import ToolError, tool, with_reasoning
from agentlib.errors import UsageError
from agentlib.tools import as_text, by_name


@tool
def book(day: date, seats: int = 1, cabin: Literal["economy", "first"] = "economy") -> str:
    """Book a flight.

    Args:
        day: When to leave.
    """
    return f"{seats} {cabin} on day {day.day}"


class Order(BaseModel):
    ticker: str
    shares: int = Field(gt=0)

    @field_validator("ticker")
    @classmethod
    def upper(cls, value):
        if not value.isupper():
            raise ValueError("write it in capitals")
        return value


@tool
def buy(order: Order) -> int:
    """Buy shares."""
    return order.shares


def test_a_function_becomes_a_schema():
    assert book.schema == {
        "name": "book",
        "description": "Book a flight.",
        "parameters": {
            "type": "object",
            "additionalProperties": False,
            "required": ["day"],
            "properties": {
                "day": {"type": "string", "format": "date", "description": "When to leave."},
                "seats": {"type": "integer", "default": 1},
                "cabin": {"type": "string", "enum": ["economy", "first"], "default": "economy"},
            },
        },
    }


def test_it_is_still_a_function():
    assert book(date(2027, 1, 2), 3) == "3 economy on day 2"
    assert book.__name__ == "book"


def test_arguments_are_converted():
    assert book.run({"day": "2027-01-02", "seats": "2"}) == "2 economy on day 2"


def test_one_pydantic_parameter_is_spread_out():
    assert list(buy.parameters["properties"]) == ["ticker", "shares"]
    assert buy.run({"ticker": "KO", "shares": 2}) == 2


@pytest.mark.parametrize(
    ("fn", "args", "says"),
    [
        (book, {}, "day is missing"),
        (book, {"day": "soon"}, "day must be .*YYYY-MM-DD"),
        (book, {"day": 0}, "day must be .*YYYY-MM-DD"),
        (book, {"day": "2027-01-02", "seats": 1.5}, "seats must be int"),
        (book, {"day": "2027-01-02", "seats": True}, "seats must be int"),
        (book, {"day": "2027-01-02", "cabin": "roof"}, '"economy" or "first"'),
        (book, {"day": "2027-01-02", "seat": 2}, "no argument seat"),
        (book, '{"day": ', "not a JSON object"),
        (buy, {"ticker": "KO", "shares": 0}, "above 0"),
        (buy, {"ticker": "ko", "shares": 1}, "write it in capitals"),
        (buy, {"ticker": "KO", "shares": 1, "limit": 5}, "no argument limit"),
    ],
)
def test_bad_arguments_are_named_in_our_own_words(fn, args, says):
    with pytest.raises(ToolError, match=says) as caught:
        fn.run(args)
    assert "pydantic" not in str(caught.value)
    assert "Input should" not in str(caught.value)


def test_names_that_pydantic_keeps_for_itself_work():
    @tool
    def odd(json: str, schema: int, _x: int = 2, model_config: int = 3):
        return json, schema, _x, model_config

    assert odd.run({"json": "a", "schema": 1}) == ("a", 1, 2, 3)


def untyped(x): ...
def starred(*x: int): ...
def opaque(x: threading.Thread): ...


@pytest.mark.parametrize(
    ("fn", "says"),
    [
        (untyped, "Give x a type"),
        (starred, "by name"),
        (opaque, "cannot write"),
        (lambda: 1, "lambda"),
    ],
)
def test_a_function_that_cannot_be_a_tool_says_why(fn, says):
    with pytest.raises(UsageError, match=says):
        tool(fn)


@pytest.mark.parametrize("error", [KeyError("k"), SystemExit(3), TimeoutError("slow")])
def test_any_failure_is_a_tool_error(error):
    def broken():
        raise error

    with pytest.raises(ToolError, match=f"broken failed .{type(error).__name__}"):
        tool(broken).run({})


def test_a_hanging_tool_is_abandoned():
    release = threading.Event()

    def hang():
        release.wait()

    with pytest.raises(ToolError, match=r"no result within 0\.05 seconds"):
        tool(hang, timeout=0.05).run({})
    release.set()


def test_with_no_timeout_a_tool_keeps_its_thread():
    db = sqlite3.connect(":memory:")

    def query():
        return db.execute("SELECT 7").fetchone()[0]

    assert tool(query, timeout=None).run({}) == 7
    with pytest.raises(UsageError, match="timeout=None"):
        tool(query).run({})
    db.close()


@pytest.mark.parametrize("timeout", [60, None])
def test_an_async_tool_runs_even_inside_an_event_loop(timeout):
    async def double(x: int):
        await asyncio.sleep(0)
        return 2 * x

    async def notebook_cell():
        return tool(double, timeout=timeout).run({"x": 4})

    assert asyncio.run(notebook_cell()) == 8


def test_with_reasoning_wants_a_reason_and_keeps_it_from_the_function():
    careful = with_reasoning(tool(buy, needs_approval=True))
    assert careful.needs_approval
    assert careful.run({"ticker": "KO", "shares": 1, "reasoning": "cheap"}) == 1
    assert "reasoning" not in buy.parameters["properties"]
    with pytest.raises(ToolError, match="reasoning is missing"):
        careful.run({"ticker": "KO", "shares": 1})


def test_tools_may_come_as_a_list_a_dict_or_alone():
    assert by_name([book]) == by_name({"book": book}) == by_name(book) == {"book": book}


def test_results_become_text():
    knot = []
    knot.append(knot)
    assert as_text(date(2027, 1, 1)) == "2027-01-01"
    assert as_text({"é": [1.5, None]}) == '{"é": [1.5, null]}'
    assert as_text(Order(ticker="KO", shares=1)) == '{"ticker": "KO", "shares": 1}'
    assert as_text("a\ud800") == "a?"
    assert as_text(knot) == "[[...]]"
    assert as_text(b"\xff") == "b'\\xff'"
    assert as_text({"pear", "fig", "apple"}) == '["apple", "fig", "pear"]'
