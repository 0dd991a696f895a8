"""Stopping work that runs in another thread, which Ctrl-C cannot reach.

The work runs inside `with token:`, and calls `check_cancelled()` before each thing that it sends
or starts. Any thread may call `token.cancel()`.
"""

import threading
from contextvars import ContextVar


class Cancelled(BaseException):
    """Ends cancelled work. Like KeyboardInterrupt, it gets past `except Exception`."""


class CancelToken:
    def __init__(self) -> None:
        self._event = threading.Event()

    def cancel(self) -> None:
        self._event.set()

    @property
    def cancelled(self) -> bool:
        return self._event.is_set()

    def __enter__(self) -> "CancelToken":
        _tokens.set((*_tokens.get(), self))
        return self

    def __exit__(self, *_: object) -> None:
        _tokens.set(_tokens.get()[:-1])


# The tokens that this work is inside: cancelling any of them stops it.
_tokens: ContextVar[tuple[CancelToken, ...]] = ContextVar("cancel_tokens", default=())


def check_cancelled() -> None:
    if any(token.cancelled for token in _tokens.get()):
        raise Cancelled
