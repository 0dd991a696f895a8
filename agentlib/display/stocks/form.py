"""The explorer's form: what to analyse, and for whom."""

from collections.abc import Callable
from typing import Any, NamedTuple

import ipywidgets as w

from agentlib.display.controls import on_enter, show
from agentlib.display.html import brief
from agentlib.stocks.opinion import HORIZONS, QUESTION, RISKS

PERIODS = {"1 year": 1, "2 years": 2, "5 years": 5, "10 years": 10}


def text_box(label: str, value: str = "", hint: str = "", width: str = "250px") -> Any:
    # Sent whole, so that a click cannot overtake keystrokes that a busy kernel has yet to read.
    options = {"layout": {"width": width, "max_width": "100%"}, "continuous_update": False}
    return w.Text(value, description=label, placeholder=hint, **options)


class Choices(NamedTuple):
    """What the form held at one moment."""

    market: str
    tickers: str
    as_of: str
    peers: str
    horizon: str
    risk: str
    question: str


class Form:
    def __init__(self, tickers: str, market: str) -> None:
        names = {"sample": "Sample", "yahoo": "Yahoo (live)", "": "A folder"}
        names.setdefault(market, brief(market, 40))
        options = [(label, name) for name, label in names.items()]
        self.market = w.Dropdown(options=options, value=market, description="Market")
        self.folder = text_box("Folder", hint="a snapshot, or your price CSVs", width="300px")
        show(self.folder, False)
        self.market.observe(lambda change: show(self.folder, change.new == ""), "value")
        self.tickers = text_box("Tickers", tickers, "AAPL, MSFT, Coca-Cola", "300px")
        self.period = w.Dropdown(options=list(PERIODS.items()), description="Period")
        self.as_of = text_box("As of", hint="YYYY-MM-DD", width="160px")
        self.peers = text_box("Peers", hint="optional", width="200px")
        horizons = [(f"{name} ({span})", name) for name, span in HORIZONS.items()]
        self.horizon = w.Dropdown(options=horizons, value="medium", description="Horizon")
        self.risk = w.Dropdown(options=RISKS, value="medium", description="Appetite for risk")
        self.question = text_box("Question", hint=QUESTION, width="400px")
        self.controls = [self.market, self.folder, self.tickers, self.period, self.as_of]
        self.controls += [self.peers, self.horizon, self.risk, self.question]

    @property
    def values(self) -> dict[str, Any]:
        return {control.description: control.value for control in self.controls}

    def fill(self, values: dict[str, Any]) -> None:
        for control in self.controls:
            control.value = values.get(control.description, control.value)

    def connect(self, changed: Callable[[], object], entered: Callable[[], object]) -> None:
        for control in self.controls:
            control.observe(lambda _: changed(), "value")
            if isinstance(control, w.Text):
                on_enter(control, entered)

    def read(self) -> Choices:
        boxes = self.tickers, self.as_of, self.peers, self.horizon, self.risk, self.question
        market = self.market.value or self.folder.value
        return Choices(market.strip(), *(box.value.strip() for box in boxes))
