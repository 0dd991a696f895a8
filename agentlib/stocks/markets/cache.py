"""Getting each part of a security from a server or from a cache, which has a file for each."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import AwareDatetime, ValidationError

from agentlib.errors import FileError
from agentlib.plumbing import settings
from agentlib.plumbing.files import check_version, read_json, write_json
from agentlib.stocks.markets.records import MarketError, Record
from agentlib.stocks.wording import age

KIND, VERSION = "market cache", 3  # Versions 1 and 2 lack some optional fields.
# yfinance reports some of Yahoo's errors as "no data", so that answer is not kept for long.
FRESH_IF_EMPTY = timedelta(minutes=5)
Part = TypeVar("Part", bound=Record)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Entry(Record, Generic[Part]):
    """`part` is None if the server answered that it has nothing."""

    key: str
    fetched: AwareDatetime
    part: Part | None

    def is_fresh(self, fresh_for: timedelta) -> bool:
        return timedelta(0) <= now() - self.fetched < (fresh_for if self.part else FRESH_IF_EMPTY)


class Unreachable(MarketError):
    """A server gave no whole answer, though it may next time. `partial` is what did arrive."""

    def __init__(self, cause: str, partial: Record | None = None) -> None:
        super().__init__(cause)
        self.partial = partial


@dataclass
class Fetcher:
    """`times` says when each part that arrived was fetched, and `failed` why the others did not."""

    server: str = "Yahoo"
    folder: str = "yahoo"
    fresh_for: timedelta = timedelta(hours=1)
    times: list[datetime] = field(default_factory=list)
    stale: dict[str, tuple[str, datetime]] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    newer: dict[Path, str] = field(default_factory=dict)

    def cached(self, kind: type[Part], key: str) -> Entry[Part] | None:
        """The entry, of any age, unless it is missing, damaged or of a newer version."""
        path = self._path(kind, key)
        with suppress(FileError, ValidationError):
            body = read_json(path, KIND, sys.maxsize)
            try:
                check_version(path, KIND, body["version"], VERSION)
            except FileError as error:
                self.newer[path] = f"A cache file was not used. {error}"
                return None
            return Entry[kind].model_validate(body.get("entry"))  # type: ignore[valid-type]
        return None

    def get(
        self, label: str, kind: type[Part], key: str, fetch: Callable[[str], Part | None]
    ) -> Part | None:
        """A fresh copy from the cache, or else `fetch(key)`, or else an old copy."""
        entry = self.cached(kind, key)
        if entry is None or not entry.is_fresh(self.fresh_for):
            try:
                if len(self.errors) >= 2 and len(self.times) == len(self.stale):
                    raise Unreachable(self.errors[0])  # Nothing has got through: do not wait again.
                part = fetch(key)
                if part is None and entry and entry.part:
                    raise Unreachable(f"{self.server} sent no {label} this time")
                entry = self._store(kind, key, part)
            except Unreachable as error:
                self.errors.append(str(error))
                if not (entry and entry.part):
                    return self._partial(label, kind, error)
                self.stale[label] = str(error), entry.fetched
        if entry.part is None:
            self.failed[label] = f"{self.server} sent none."
        else:
            self.times.append(entry.fetched)
        return entry.part

    def _store(self, kind: type[Part], key: str, part: Part | None) -> Entry[Part]:
        entry = Entry[kind](key=key, fetched=now(), part=part)  # type: ignore[valid-type]
        path = self._path(kind, key)
        if path not in self.newer:  # What a newer agentlib wrote is never replaced.
            with suppress(FileError):  # A full disk costs the next report a request, and no more.
                write_json(path, KIND, VERSION, {"entry": entry.model_dump(mode="json")})
        return entry

    def _path(self, kind: type[Record], key: str) -> Path:
        digest = hashlib.sha256(key.encode()).hexdigest()[:20]
        return settings.cache() / self.folder / f"{kind.__name__.lower()}-{digest}.json"

    def _partial(self, label: str, kind: type[Part], error: Unreachable) -> Part | None:
        if not isinstance(error.partial, kind):
            self.failed[label] = f"{error}."
            return None
        self.failed[label] = f"{error}, so only part of it is here."
        self.times.append(now())
        return error.partial

    def notes(self, owner: str = "") -> list[str]:
        notes = list(self.newer.values())
        if not self.stale:
            return notes
        cause, fetched = min(self.stale.values(), key=lambda each: each[1])
        return notes + [
            f"{cause}, so this uses cached data ({owner}{', '.join(self.stale)}) that was "
            f"{age(now() - fetched)} old: fetched {fetched:%Y-%m-%d %H:%M} UTC."
        ]
