"""Errors whose message is the whole story: it names the cause and the cure."""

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


class FileError(AgentError):
    """A file is missing, damaged or from a newer version. It has been left as it is."""


class UsageError(AgentError, ValueError):
    """A setting or argument makes no sense."""
