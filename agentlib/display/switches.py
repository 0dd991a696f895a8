"""The live form of `variations`: a switch or a menu for each thing that can change."""

from typing import Any

import ipywidgets as w

from agentlib.display.choices import Choice, Control, Variations
from agentlib.display.controls import as_widget, classed, guarded, panel, row


class Switches:
    def __init__(self, variations: Variations) -> None:
        self.variations = variations
        self.inputs = [self._input(control) for control in variations.controls]
        self.status, self.message, self.stage = classed(w.Label(), "al-status"), w.HTML(), w.VBox()
        self.made: dict[Choice, Any] = {}
        self.relabelling = False
        bar = classed(row(*self.inputs, self.status), "al-choices")
        self.widget = panel(bar, self.message, self.stage)
        self._show()
        for each in self.inputs:
            each.observe(self._changed, "value")

    def _input(self, control: Control) -> Any:
        if control.switch:
            return w.Checkbox(control.values[0], description=control.title, indent=False)
        options = [(label, index) for index, label in enumerate(control.labels)]
        return w.Dropdown(options=options, description=control.title)

    def _changed(self, _: object) -> None:
        if not self.relabelling:
            guarded(self._show, self.message)()

    def _show(self) -> None:
        variations = self.variations
        choice = tuple(
            control.values.index(each.value) if control.switch else each.value
            for control, each in zip(variations.controls, self.inputs, strict=True)
        )
        try:
            if choice not in self.made:
                if choice not in variations.views:
                    self.status.value, self.stage.children = "Running…", []
                self.made[choice] = as_widget(variations.result(choice))
            self.stage.children = [self.made[choice]]
        finally:
            self.status.value = self._status(choice)
        if variations.missing:
            self._mark(choice)

    def _status(self, choice: Choice) -> str:
        if not self.variations.replayed:
            return "Each new choice asks the model." if self.variations.model.live else ""
        if not self.variations.missing:
            return "✓ Every choice is recorded"
        return "✗ Not recorded" if choice in self.variations.missing else "✓ Recorded"

    def _mark(self, choice: Choice) -> None:
        """Say of each option whether it is recorded, with the other controls as they are."""
        self.relabelling = True
        for at, (control, each) in enumerate(
            zip(self.variations.controls, self.inputs, strict=True)
        ):
            options = range(len(control.labels))
            gaps = [
                (*choice[:at], i, *choice[at + 1 :]) in self.variations.missing for i in options
            ]
            if control.switch:
                without = " and ".join(control.labels[i] for i in options if gaps[i])
                each.description = control.title + f" ({without}: not recorded)" * any(gaps)
            else:
                marks = [" (not recorded)" if gap else " (recorded)" for gap in gaps]
                each.options = [(control.labels[i] + marks[i], i) for i in options]
                each.index = choice[at]
        self.relabelling = False
