"""The live form of `variations`: a switch or a menu for each thing that can change."""

from typing import Any

import ipywidgets as w

from agentlib.display import kernel, saved_work
from agentlib.display.controls import as_widget, button, classed, guarded, panel, row
from agentlib.display.forms import ReplyForm
from agentlib.display.live import filling_in
from agentlib.display.outputs import changed
from agentlib.display.progress import Card

Choice = tuple[int, ...]  # Which option of each control.


class Switches:
    def __init__(self, choices: Any) -> None:
        self.choices, self.cell = choices, kernel.cell_id()
        self.inputs = [self._input(control) for control in choices.inputs]
        self.status, self.message, self.stage = classed(w.Label(), "al-status"), w.HTML(), w.VBox()
        self.made: dict[Choice, Any] = {}
        self.relabelling = False
        bar = classed(row(*self.inputs, self.status), "al-choices")
        self.widget = panel(bar, self.message, self.stage)
        self._show()
        for each in self.inputs:
            each.observe(self._changed, "value")

    def _input(self, control: Any) -> Any:
        if control.switch:
            return w.Checkbox(control.values[0], description=control.title, indent=False)
        options = [(label, index) for index, label in enumerate(control.labels)]
        return w.Dropdown(options=options, description=control.title)

    def _changed(self, _: object) -> None:
        if not self.relabelling:
            guarded(self._show, self.message)()

    def _show(self) -> None:
        choices = self.choices
        choice = choices.chosen = tuple(
            control.values.index(each.value) if control.switch else each.value
            for control, each in zip(choices.inputs, self.inputs, strict=True)
        )
        place = saved_work.place.set([self.cell, [c.labels for c in choices.inputs], choice])
        try:
            if choice not in self.made:
                card = Card()
                if choice not in choices.views:
                    self.status.value, self.stage.children = "Running…", [card.widget]
                with filling_in(card):
                    self.made[choice] = as_widget(choices.result(choice))
                if choice in choices.waiting:
                    self.made[choice] = self._with_form(choice)
            self.stage.children = [self.made[choice]]
        finally:
            saved_work.place.reset(place)
            self.status.value = self._status(choice)
            changed(self.widget)
        if choices.missing and choices.replayed:
            self._mark(choice)

    def _with_form(self, choice: Choice) -> Any:
        asked = self.choices.waiting[choice]
        form, message = ReplyForm(asked, None), w.HTML()

        def send() -> None:
            if self.choices.waiting.get(choice) is asked:  # Not a second click.
                self.choices.reply(choice, form.read())
                del self.made[choice]
                self._changed(None)

        sending = row(button("Send the reply", guarded(send, message), primary=True))
        return classed(w.VBox([self.made[choice], *form.widgets, sending, message]), "al-form")

    def _status(self, choice: Choice) -> str:
        if choice in self.choices.missing:
            return "✗ Not recorded"
        if not self.choices.replayed:
            return "Each new choice asks the model." if self.choices.model.live else ""
        return "✓ Recorded" if self.choices.missing else "✓ Every choice is recorded"

    def _mark(self, choice: Choice) -> None:
        """Say of each option whether it is recorded, with the other controls as they are."""
        self.relabelling = True
        for at, (control, each) in enumerate(zip(self.choices.inputs, self.inputs, strict=True)):
            options = range(len(control.labels))
            gaps = [(*choice[:at], i, *choice[at + 1 :]) in self.choices.missing for i in options]
            if control.switch:
                without = " and ".join(control.labels[i] for i in options if gaps[i])
                remark = f" ({without}: not recorded)" if without else ""
                each.description = control.title + remark
            else:
                marks = [" (not recorded)" if gap else " (recorded)" for gap in gaps]
                each.options = [(control.labels[i] + marks[i], i) for i in options]
                each.index = choice[at]
        self.relabelling = False
