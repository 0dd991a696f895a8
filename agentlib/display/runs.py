"""A run as a notebook shows it: a stepper, and the static copy that is saved."""

from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from agentlib.display.drawing import draw, transcript
from agentlib.display.versions import Versions
from agentlib.display.view import View
from agentlib.run import Run


@dataclass(repr=False)
class RunView(View):
    run: Run
    one_at_a_time: bool = False
    versions: Versions | None = None  # Once it has buttons that can change the run.

    controls = "buttons"

    def html(self) -> Markup:
        if not self.versions:
            return draw("whole_run", self.run)
        html = draw("whole_run", self.versions.current.run)
        if comparison := self.versions.comparison():
            html += comparison.html()
        for each in self.versions.others():
            html += draw("other_version", each.name, each.run)
        return html

    def text(self) -> str:
        if not self.versions:
            return transcript(self.run)
        parts = [transcript(self.versions.current.run)]
        if comparison := self.versions.comparison():
            parts.append(comparison.text())
        parts += [f"--- {each.name}\n{transcript(each.run)}" for each in self.versions.others()]
        return "\n".join(parts)

    def widget(self) -> Any:
        from agentlib.display.debugger import Debugger
        from agentlib.display.stepper import Stepper

        if self.run.agent is None:
            return Stepper(self.run).widget
        self.versions = Versions(self.run)
        return Debugger(self.versions, self.one_at_a_time).widget
