"""What the explorer has to ask you: about a jump in the prices, and for the SEC."""

from collections.abc import Callable, Sequence
from datetime import date
from fractions import Fraction
from functools import partial
from typing import Any

import ipywidgets as w

from agentlib.display.controls import as_widget, button, guarded, on_enter, row
from agentlib.display.stocks.form import text_box
from agentlib.display.view import note
from agentlib.stocks.analysis.market import Market
from agentlib.stocks.markets import sec_identity
from agentlib.stocks.markets.jumps import Doubt
from agentlib.stocks.wording import count

MOST_ASKED = 3
Done = Callable[[], object]


def about_jumps(market: Market, doubts: Sequence[Doubt], as_of: date, done: Done) -> list[Any]:
    """A question on each of the first few doubts, and a way to undo each answer."""
    boxes = [_which_was_it(market, doubt, done) for doubt in doubts[:MOST_ASKED]]
    if more := len(doubts[MOST_ASKED:]):
        boxes.append(as_widget(note(f"After these, there will be {count(more, 'more jump')}.")))
    for ticker, answers in market.settled.items():
        for day, ratio in sorted(answers.items()):
            if day <= as_of:
                boxes.append(_undo(market, ticker, day, ratio, done))
    return boxes


def about_identity(done: Done) -> Any:
    name, email, message = text_box("Name"), text_box("Email"), w.HTML()

    def answer(write: Done) -> None:
        write()
        done()

    save = guarded(lambda: answer(lambda: sec_identity.save(name.value, email.value)), message)
    decline = guarded(partial(answer, sec_identity.decline), message)
    on_enter(email, save)
    why = as_widget(note(sec_identity.WHY, "action", "Would you like ten years of accounts?"))
    answers = row(name, email, button("Use the SEC", save), button("No, thank you", decline))
    return w.VBox([why, answers, message], layout={"margin": "0 0 12px"})


def _which_was_it(market: Market, doubt: Doubt, done: Done) -> Any:
    ratio, message = text_box("or new shares for old", hint="3:2", width="220px"), w.HTML()

    def settle(was: str = "") -> None:
        market.settle(doubt.ticker, doubt.day, was or ratio.value)
        done()

    split = guarded(settle, message)
    on_enter(ratio, split)
    real = button("It was a real move", partial(settle, "real"))
    question = as_widget(note(doubt, "action", "Which was it?"))
    answers = row(real, ratio, button("It was a split", split))
    return w.VBox([question, answers, message], layout={"margin": "0 0 12px"})


def _undo(market: Market, ticker: str, day: date, ratio: float, done: Done) -> Any:
    def undo() -> None:
        market.unsettle(ticker, day)
        done()

    new, old = Fraction(ratio).limit_denominator(100_000).as_integer_ratio()
    was = "a real move" if ratio == 1 else f"a {new}-for-{old} split"
    return row(as_widget(note(f"You said that {ticker} had {was} on {day}.")), button("Undo", undo))
