"""What the price assumes, with sliders for the two rates that the answer depends on."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from agentlib.display.stocks.panels import price_panel
from agentlib.display.stocks.views import panels_view
from agentlib.display.view import View
from agentlib.stocks.analysis import dcf
from agentlib.stocks.analysis.evidence import Evidence


class Assumptions(View):
    """`html` and `text` follow the sliders, so a saved page holds what was on the screen."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.rates = {"discount_rate": dcf.DISCOUNT_RATE, "terminal_growth": dcf.TERMINAL_GROWTH}
        self.on_move: Callable[[], object] = lambda: None

    def html(self) -> Markup:
        return panels_view([price_panel(self.evidence, **self.rates)]).html()

    def text(self) -> str:
        return panels_view([price_panel(self.evidence, **self.rates)]).text()

    def widget(self) -> Any:
        import ipywidgets as w

        panel = w.HTML(self.html())

        def slider(name: str, label: str, low: float, high: float) -> Any:
            def moved(change: Any) -> None:
                self.rates[name] = round(change.new, 4)
                panel.value = self.html()
                self.on_move()

            control = w.FloatSlider(
                self.rates[name], min=low, max=high, step=0.005, readout_format=".1%"
            )
            control.description, control.style.description_width = label, "105px"
            control.observe(moved, "value")
            return control

        sliders = [
            slider("discount_rate", "Discount rate", 0.06, 0.15),
            slider("terminal_growth", "Terminal growth", 0.0, 0.04),
        ]
        return w.VBox([w.Box(sliders, layout={"flex_flow": "row wrap"}), panel])


def assumptions_view(evidence: Evidence) -> Assumptions | None:
    """None for a bank, a fund or a negative cash flow, where the report gives the reason."""
    return None if "implied_growth" in evidence.absent else Assumptions(evidence)
