"""Notices a run that keeps making the same calls and getting the same results."""

import json

from agentlib.events import Event, Observed
from agentlib.messages import Call


class Repeats:
    """The same call with a new result is not a repeat, so an agent can roll a die twice."""

    def __init__(self) -> None:
        self.steps = 0  # How many steps in a row have found nothing new.
        self._last_new_step = 0
        self._seen: set[tuple[str, str, str]] = set()

    @property
    def stuck(self) -> bool:
        return self.steps >= 2

    def add(self, event: Event) -> None:
        if not isinstance(event, Observed):
            return
        call = event.call or Call("")
        key = (call.name, json.dumps(call.args, sort_keys=True, default=str), event.text)
        if key not in self._seen:
            self._seen.add(key)
            self._last_new_step = event.step
        self.steps = event.step - self._last_new_step

    def forget(self) -> None:
        self._seen.clear()
