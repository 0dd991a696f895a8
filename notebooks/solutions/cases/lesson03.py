"""Lesson 03: a tool that an agent can recover from, sending back, and a check on its research."""

from random import Random
from typing import Any

from agentlib import Call, ToolError
from agentlib.course.exercise import Exercise, call, expect, given, raises, scripted
from agentlib.events import Observed

tool = Exercise(
    "03-tool",
    "Help the agent to recover",
    name="one_finding",
    hints=[
        "`name.strip().lower()` forgives spaces and capitals.",
        'If it is not in `findings`, raise a `ToolError` that holds `", ".join(findings)`.',
    ],
)
FINDINGS = {"growth": "Revenue rose 7.8%.", "beta": "Beta is 1.31.", "cash": "Cash flow was high."}
tool.example("gives the finding's sentence", FINDINGS, "beta", gives="Beta is 1.31.")
tool.example(
    "forgives capitals", FINDINGS, "Growth", gives="Revenue rose 7.8%.", tip="Use `lower()`."
)
tool.example("forgives spaces", FINDINGS, " beta ", gives="Beta is 1.31.", tip="Use `strip()`.")


@tool.case("raises a ToolError for an unknown id")
def _(fn: Any) -> None:
    raises(ToolError, lambda: fn(FINDINGS, "grow"), 'one_finding(findings, "grow")')


def outcome(fn: Any, findings: dict[str, str], name: str) -> Any:
    try:
        return call(fn, findings, name)
    except ToolError as error:
        return [each for each in findings if each in str(error)]


@tool.case("names every id in the error")
def _(fn: Any) -> None:
    tip = "The error is all that the model sees, so tell it what it can choose from."
    expect(outcome(fn, FINDINGS, "moat"), list(FINDINGS), "The list of ids in the error", tip)


def any_lookup(random: Random, size: int) -> tuple[dict[str, str], str]:
    names = ["margin", "trend", "book", "debt", "roe", "payout"]
    findings = {name: f"About {name}." for name in random.sample(names, size)}
    name = random.choice(names)
    return findings, random.choice([name, name.upper(), f" {name}", f"{name.title()} "])


tool.compare(any_lookup, outcome, what="The sentence, or the list of ids in the error", count=100)

retry = Exercise(
    "03-retry",
    "Send it back",
    name="until_sound",
    hints=[
        "In each round, get `model(messages).text`, and return it if `fault` finds nothing.",
        "Otherwise add two messages: the answer as `assistant`, and the problem as `user`.",
        "After the loop, return `None`. An answer that failed must never get out.",
    ],
)


def digit(answer: str) -> str:
    return next((f"Do not write {letter}." for letter in answer if letter.isdigit()), "")


def converse(fn: Any, replies: list[str], tries: int) -> tuple[Any, list[list[tuple[str, str]]]]:
    """What it returns, and the messages of each request."""
    model = scripted(replies[:tries], "It asked the model more than `tries` times.")
    answer = fn(model, "Buy?", digit, tries)
    return answer, [[(m.role, m.content) for m in each.messages] for each in model.requests]


@retry.case("returns a sound answer, and asks no more")
def _(fn: Any) -> None:
    answer, requests = converse(fn, ["Hold.", "Sell."], 2)
    expect(answer, "Hold.", "The answer", "Return the reply's text.")
    expect(requests, [[("user", "Buy?")]], "The list of requests")


@retry.case("sends back the answer and its fault")
def _(fn: Any) -> None:
    answer, requests = converse(fn, ["Up 5%.", "Up."], 3)
    sent = [("user", "Buy?"), ("assistant", "Up 5%."), ("user", "Do not write 5.")]
    expect(requests[-1], sent, "The last request", "The model remembers only what you send.")
    expect(answer, "Up.", "The answer")


@retry.case("uses every try")
def _(fn: Any) -> None:
    expect(converse(fn, ["1", "2", "Up."], 3)[0], "Up.", "The answer on the third of three tries")


@retry.case("withholds an answer that never passes")
def _(fn: Any) -> None:
    expect(converse(fn, ["1", "2"], 2)[0], None, "The answer", "Check the last reply too.")


retry.compare(
    lambda random, size: (random.choices(["Up 1%.", "Down 2%.", "3", "Hold."], k=size), size),
    converse,
    lambda replies, tries: f"{tries} tries and the replies {replies}",
    what="The answer and the requests",
    count=60,
)

research = Exercise(
    "03-research",
    "Check the research",
    name="unresearched",
    hints=[
        'First collect `each.call.args.get("ticker")` from the observations that are not errors.',
        "Then keep each of `tickers` that is not in that collection.",
    ],
)
Result = tuple[str | None, bool]  # The call's ticker, and whether it failed.


def missing(fn: Any, tickers: list[str], results: list[Result]) -> Any:
    observations = [
        Observed(1, Call("stock_risk", {"ticker": ticker}), "Calmer than KO.", error=failed)
        if ticker
        else Observed(1, Call("today", {}), "Monday", error=failed)
        for ticker, failed in results
    ]
    return fn(list(tickers), observations)


def results_text(tickers: list[str], results: list[Result]) -> str:
    told = [f"{t or 'no ticker'} ({'failed' if failed else 'worked'})" for t, failed in results]
    return f"the tickers {tickers} and calls for [{', '.join(told)}]"


def finds(label: str, results: list[Result], wanted: list[str], tip: str) -> None:
    @research.case(label)
    def _(fn: Any) -> None:
        with given(f"With {results_text(['PG', 'KO'], results)}:"):
            expect(missing(fn, ["PG", "KO"], results), wanted, "The list", tip)


finds(
    "returns an empty list when both were fetched",
    [("KO", False), ("PG", False)],
    [],
    "Return a list.",
)
finds("names the one that was skipped", [("PG", False)], ["KO"], "Go by the call, not its text.")
finds("keeps the order of the tickers", [], ["PG", "KO"], "Go through `tickers` in order.")
finds("does not count a call that failed", [("PG", False), ("KO", True)], ["KO"], "See `error`.")
finds("counts a retry that worked", [("KO", True), ("KO", False)], ["PG"], "One success is enough.")
finds("allows a call with no ticker", [(None, False)], ["PG", "KO"], 'Use `args.get("ticker")`.')


def any_research(random: Random, size: int) -> tuple[list[str], list[Result]]:
    tickers = ["AAPL", "KO", "MSFT", "PG"]
    results = [(random.choice([*tickers, None]), random.random() < 0.3) for _ in range(size)]
    return random.sample(tickers, min(size, 3)), results


research.compare(any_research, missing, results_text, what="The list", count=100)
