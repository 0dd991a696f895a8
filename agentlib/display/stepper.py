"""The stepper: back, forward and play through a run, with four lenses on each step."""

from typing import Any

import ipywidgets as w

from agentlib.display.controls import button, classed, guarded, panel, row, show
from agentlib.display.drawing import draw
from agentlib.run import Run

LENSES = ["Step", "Request", "Reply", "Tokens"]
PACE = 1800  # Milliseconds for which Play shows each step.


class Stepper:
    """Only the step in view is drawn, so a long run is as quick as a short one."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.draft: str | None = None  # While the run is going: the reply as written so far.
        self.pressed = False  # Whether a button has changed the run, or opened a form.
        self.message = w.HTML()
        self.back = button("← Back", lambda: self.go(self.at - 1))
        self.next = button("Next →", lambda: self.go(self.at + 1))
        self.play = classed(button("Play", self._toggle_play), "al-play")
        self.slider = classed(w.IntSlider(1, 1, 1, readout=False, tooltip="Step"), "al-slider")
        # The browser keeps the time, so playing does not tie up the kernel.
        self.timer = classed(w.Play(value=1, min=1, max=1, interval=PACE), "al-hidden")
        self.place = classed(w.Label(), "al-place")
        self.lens = classed(w.ToggleButtons(options=LENSES), "al-lenses")
        self.body, self.foot = w.HTML(), w.HTML()
        self.tray = classed(w.VBox([self.message]), "al-inset")
        controls = [self.back, self.next, self.play, self.slider, self.place, self.lens, self.timer]
        self.toolbar = classed(row(*controls), "al-toolbar")
        parts = [w.HTML(draw("question", run)), self.toolbar, self.body, self.tray, self.foot]
        self.frame = classed(w.VBox(parts), "al-frame")
        self.widget = panel(self.frame)

        self.load(run, 1 if run.answer is not None else None)
        for control in self.slider, self.lens:
            control.observe(guarded(lambda _: self.redraw(), self.message), "value")
        self.timer.observe(self._tick, "value")
        self.timer.observe(self._label_play, "playing")

    @property
    def at(self) -> int:
        return int(self.slider.value)

    def go(self, step: int) -> None:
        self.slider.value = step  # It keeps itself within the run.

    def load(self, run: Run, step: int | None = None, draft: str | None = None) -> None:
        """Show another run, or more of this one, at a step or else at its end."""
        self.run, self.draft = run, draft
        with self.slider.hold_trait_notifications():
            self.slider.max = self.timer.max = max(len(run.steps), 1)
            self.go(step or len(run.steps))
        self.foot.value = draw("foot", run)
        show(self.toolbar, run.steps)
        show(self.slider, run.steps[1:])
        show(self.play, run.steps[1:] and hasattr(self.timer, "playing"))  # ipywidgets 7 cannot.
        self.redraw()

    def redraw(self) -> None:
        count = len(self.run.steps)
        self.body.value = draw(
            "timeline", self.run, self.at, self.lens.value, self.draft, self.pressed
        )
        self.place.value = f"Step {self.at} of {count}"
        # Dimmed, not disabled: a disabled button would drop the keyboard's focus.
        for control, spent in (self.back, self.at == 1), (self.next, self.at >= count):
            (control.add_class if spent else control.remove_class)("al-spent")

    def _toggle_play(self) -> None:
        if not self.timer.playing:
            self.go(1 if self.at == self.slider.max else self.at)
            self.timer.value = self.at
        self.timer.playing = not self.timer.playing

    def _tick(self, change: Any) -> None:
        if self.timer.playing:
            self.go(change.new)

    def _label_play(self, change: Any) -> None:
        self.play.description = "Pause" if change.new else "Play"
