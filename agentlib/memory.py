"""What an agent remembers between runs: questions, calls, raw results and answers."""

import sqlite3
import threading
import weakref
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from json import JSONDecodeError, dumps, loads
from pathlib import Path
from typing import Any

from agentlib.errors import FileError, UsageError
from agentlib.events import Observed, Parsed, unwrapped
from agentlib.messages import Call, Message
from agentlib.plumbing.files import check_version, damaged
from agentlib.plumbing.settings import home
from agentlib.plumbing.text import safe
from agentlib.plumbing.views import Displayable
from agentlib.run import Run

KIND, VERSION = "memory file", 1
APPLICATION = 0x4147_4C4D  # Tells our files from other SQLite files.
NO_ANSWER = "(no answer)"
FAILED, UNKNOWN = 1, 2  # In the `error` column.
UNKNOWN_WITHIN = 100  # Messages.
SET_UP = [
    """CREATE TABLE messages (id INTEGER PRIMARY KEY, memory TEXT NOT NULL, run TEXT NOT NULL,
       role TEXT NOT NULL, content TEXT NOT NULL, call TEXT, error INTEGER NOT NULL)""",
    "CREATE INDEX by_memory ON messages (memory, id)",
    "CREATE INDEX by_run ON messages (memory, run)",
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
]


class Memory(Displayable):
    """With a name, it is kept on disk and shared by every Memory of that name.

    `window` is how many of the newest messages are sent to the model; None sends them all.
    """

    shown_by = "agentlib.display.view:memory_table"

    def __init__(
        self, name: str | None = None, window: int | None = 20, path: str | Path | None = None
    ) -> None:
        if window is not None and (type(window) is not int or window < 0):
            raise UsageError(f"window must be a number of messages, or None, not {window!r}.")
        if name is not None and not (isinstance(name, str) and name.strip()):
            raise UsageError("A memory's name is some text. Leave it out to keep nothing on disk.")
        self.name, self.window = name or "", window
        self.path: Path | None = None
        if name or path:
            self.path = Path(path or home() / "memory.sqlite").expanduser()
        self._lock = threading.Lock()
        with self._errors():
            if self.path:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(self.path or ":memory:", timeout=30, check_same_thread=False)
        weakref.finalize(self, self._db.close)
        with self._transaction("IMMEDIATE") as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in SET_UP:
                    db.execute(statement)
            found = [
                db.execute(f"PRAGMA {x}").fetchone()[0] for x in ("application_id", "user_version")
            ]
            check_version(self._file, KIND, found[1] if found[0] == APPLICATION else None, VERSION)

    def remember(self, run: Run, interrupted: Observed | None = None) -> None:
        """Store a run, in one piece. An edited copy of one is not stored.

        An unfinished run is stored if it has made a call, so that the model does not make it
        again for the next question. Resuming the run adds to what is stored.
        """
        results = _results(run) + ([interrupted] if interrupted else [])
        if run.start.branch or not (run.ended or results):
            return
        calls = [_stored(result) for result in results]
        readings = [event for event in run.events if isinstance(event, Parsed)]
        answer = readings[-1].answer if readings else None  # Never one that agentlib wrote.

        key = (self.name, run.start.origin)
        with self._transaction("IMMEDIATE") as db:
            query = "SELECT * FROM messages WHERE memory = ? AND run = ? ORDER BY id"
            old = db.execute(query, key).fetchall()
            old_calls = [
                (a["call"], b["content"], b["error"]) for a, b in pairwise(old) if a["call"]
            ]
            has_new_call = bool(Counter(calls) - Counter(old_calls))
            has_first_answer = answer and old and old[-1]["content"] == NO_ANSWER
            if old and not (has_new_call or has_first_answer):
                return
            # A paused run can be resumed twice. What the first time did has still been done.
            earlier = (Counter(old_calls) - Counter(calls)).elements()
            calls = [each for each in earlier if each[2] != FAILED] + calls

            # No style or provider shows in the rows, so any agent can read them.
            rows: list[tuple[str, str, str | None, int]] = [("user", run.question, None, 0)]
            for call, text, error in calls:
                rows += [("assistant", "", call, 0), ("tool", text, None, error)]
            rows.append(("assistant", safe(answer) or NO_ANSWER, None, 0))
            db.execute("DELETE FROM messages WHERE memory = ? AND run = ?", key)
            insert = "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?)"
            db.executemany(insert, [(*key, *row) for row in rows])

    def unknown_calls(self) -> tuple[Call, ...]:
        """The recent calls that may or may not have taken effect, and have not succeeded since."""
        rows = self._newest(UNKNOWN_WITHIN)
        unknown: dict[str, None] = {}
        for asked, result in pairwise(rows):
            if result["error"] == UNKNOWN:
                unknown[asked["call"]] = None
            elif result["role"] == "tool" and not result["error"]:
                unknown.pop(asked["call"], None)
        with self._errors():
            return tuple(Call(*loads(call)) for call in unknown)

    def messages(self) -> list[Message]:
        """Everything that is stored, oldest first."""
        return self._messages(self._newest(None))

    def recent(self) -> list[Message]:
        """What the model is sent: the newest whole runs that fit in the window.

        If the last run alone is too long, it is its question, its last calls and its answer.
        """
        rows = self._newest(self.window)
        starts = [i for i, row in enumerate(rows) if row["role"] == "user"]
        if starts or len(rows) < 2:
            return self._messages(rows[starts[0] :] if starts else [])
        with self._transaction() as db:
            query = "SELECT * FROM messages WHERE memory = ? AND run = ? ORDER BY id LIMIT 1"
            question = db.execute(query, (self.name, rows[0]["run"])).fetchall()
        return self._messages(question + rows[2 if rows[1]["role"] == "tool" else 1 :])

    def reset(self) -> None:
        """Forget everything under this name."""
        with self._transaction("IMMEDIATE") as db:
            db.execute("DELETE FROM messages WHERE memory = ?", [self.name])

    def table(self) -> list[dict[str, Any]]:
        """A row for each message, saying whether the next request will hold it."""
        stored, sent = self.messages(), self.recent()
        # The window is the end of the list, except that it always begins with a question.
        rest = len(stored) - max(len(sent) - 1, 0)
        first = max((i for i in range(rest) if stored[i].role == "user"), default=0)
        return [
            {
                "role": each.role,
                "content": str(each.calls[0]) if each.calls else each.content,
                "sent": bool(sent) and (i >= rest or i == first),
            }
            for i, each in enumerate(stored)
        ]

    def __len__(self) -> int:
        with self._transaction() as db:
            query = "SELECT count(*) FROM messages WHERE memory = ?"
            return int(db.execute(query, [self.name]).fetchone()[0])

    def __repr__(self) -> str:
        return f"<memory {self.name or '(unnamed)'}: {len(self)} messages, window {self.window}>"

    def _newest(self, count: int | None) -> list[sqlite3.Row]:
        with self._transaction() as db:
            query = "SELECT * FROM messages WHERE memory = ? ORDER BY id DESC LIMIT ?"
            return db.execute(query, (self.name, -1 if count is None else count)).fetchall()[::-1]

    def _messages(self, rows: list[sqlite3.Row]) -> list[Message]:
        messages = []
        for i, row in enumerate(rows):
            with self._errors():
                call = loads(row["call"] or "null")
            calls = (Call(call[0], call[1], f"past_{i}"),) if call else ()
            answers = f"past_{i - 1}" if row["role"] == "tool" else ""  # It follows its call.
            messages.append(
                Message(row["role"], row["content"], calls, answers, bool(row["error"]))
            )
        return messages

    @property
    def _file(self) -> Path:
        return self.path or Path("memory")

    @contextmanager
    def _transaction(self, mode: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
        with self._lock, self._errors(), self._db as db:
            db.row_factory = sqlite3.Row
            db.execute(f"BEGIN {mode}")
            yield db

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise FileError(f"Cannot use {self._file}: {error}. Nothing was changed.") from None
        except (sqlite3.DatabaseError, JSONDecodeError):
            raise damaged(self._file, KIND) from None


def _stored(result: Observed) -> tuple[str, str, int]:
    """A result's call, text and error, as the file holds them."""
    assert result.call is not None
    call = dumps(safe([result.call.name, result.call.args]))
    return call, safe(result.text), UNKNOWN if result.unknown else int(result.error)


def _results(run: Run) -> list[Observed]:
    """The results of the model's calls, and of the inner calls that those do not account for.

    An inner call is a program's or a sub-agent's. It is kept if its outcome is unknown, or if the
    run stopped before the program or the sub-agent did.
    """
    results: list[Observed] = []
    inner: list[Observed] = []
    for event in run.events:
        result = unwrapped(event)
        if not (isinstance(result, Observed) and result.call):
            continue
        if result is not event or result.in_code:
            inner.append(result)
        else:
            results += [each for each in inner if each.unknown] + [result]
            inner = []
    return results + inner
