"""A reply that arrives in pieces: drafts at once, and chunks of the answer once it is certain."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import Any

from agentlib.errors import ModelError
from agentlib.events import AnswerChunk, Asked, Delegated, Draft, Event, Listener, Stopped, Streamed
from agentlib.messages import Reply, Request
from agentlib.plumbing.cancelling import check_cancelled
from agentlib.plumbing.text import encodable


def read_stream(journal: Any, request: Request) -> Reply:
    """Give the journal's listeners each piece of the reply as a Draft, and return the whole."""
    pieces = _until_cancelled(journal.model.stream(request))
    try:
        while True:
            piece = journal.wait(next, pieces, None)
            if isinstance(piece, Reply):
                return piece
            if piece is None:
                raise ModelError("The model's stream ended before its reply did. Try again.")
            journal.tell(Draft(journal.step, encodable(piece)))
    finally:
        with suppress(ValueError):  # A cancelled thread is still reading, and will close it.
            pieces.close()


def _until_cancelled(pieces: Iterator[str | Reply]) -> Generator[str | Reply, None, None]:
    try:
        for piece in pieces:
            check_cancelled()
            yield piece
    finally:
        if isinstance(pieces, Generator):
            pieces.close()  # This hangs up on the server, which then stops generating.


class AnswerChunks:
    """Passes events on, and adds a chunk for any text in a draft that no call can follow."""

    def __init__(
        self, answer_so_far: Callable[[str, Asked], str], listeners: list[Listener], last: Event
    ) -> None:
        self.answer_so_far, self.listeners = answer_so_far, listeners
        self.asked = last if isinstance(last, Asked) else None
        self.draft, self.length_when_read = "", 0
        self.given, self.count = "", 0  # The chunks so far: their text, and how many.

    def hear(self, event: Streamed) -> None:
        if isinstance(event, Stopped):
            self._add_chunks(event.step, event.answer or "")
        self._tell(event)
        if isinstance(event, Asked):
            self.asked, self.draft, self.length_when_read = event, "", 0
        elif isinstance(event, Delegated):  # The drafts that follow are a sub-agent's.
            self.asked = None
        elif isinstance(event, Draft) and self.asked:
            self.draft += event.text
            # Reading it all again for every piece would take n² time.
            if len(self.draft) > self.length_when_read * 1.02:
                self.length_when_read = len(self.draft)
                self._add_chunks(event.step, self.answer_so_far(self.draft, self.asked))

    def _add_chunks(self, step: int, answer: str) -> None:
        if answer.startswith(self.given):
            new, self.given = answer[len(self.given) :], answer
            for word in re.findall(r"\s*+\S+|\s+", new):
                self._tell(AnswerChunk(step, word, self.count))
                self.count += 1

    def _tell(self, event: Streamed) -> None:
        for listener in self.listeners:
            listener(event)
