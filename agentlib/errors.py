"""Errors whose message is the whole story: it names the cause and the cure."""

from collections.abc import Collection, Iterable
from typing import Any


class AgentError(Exception):
    """The base of our errors. A notebook shows the message and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


class ModelError(AgentError):
    """A model could not be asked. Inside an agent, `run` holds the steps so far."""

    run: Any = None


class Unrecorded(ModelError):
    """No recording matches the request."""


class ParseError(AgentError, ValueError):
    """A reply is neither an action nor an answer. The message is written for the model."""


class ToolError(AgentError):
    """A call failed. The message is written for the model; raise it from your own tools too."""


class OutcomeUnknown(ToolError):
    """A call gave no result, so nobody knows whether it took effect."""


class FileError(AgentError):
    """A file is missing, damaged or from a newer version. It has been left as it is."""


class UsageError(AgentError, ValueError):
    """A setting or argument makes no sense."""


class AlreadyRan(UsageError):
    """A paused call was approved a second time."""


def check_options(owner: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse an option that does not exist, and list those that do."""
    for name in given:
        if name not in known:
            raise UsageError(f"{owner} has no option {name}. Its options are {', '.join(known)}.")
