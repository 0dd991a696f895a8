"""Getting each part of a security from a server or from the cache, and noting how it came."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from agentlib.errors import FileError
from agentlib.stocks.markets import cache
from agentlib.stocks.markets.cache import Part
from agentlib.stocks.markets.records import MarketError, Record
from agentlib.stocks.wording import age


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
    unreadable: list[str] = field(default_factory=list)

    def cached(self, kind: type[Part], key: str) -> cache.Entry[Part] | None:
        try:
            return cache.load(self.folder, kind, key)
        except FileError as error:
            self.unreadable.append(str(error))
            return None

    def get(
        self, label: str, kind: type[Part], key: str, fetch: Callable[[], Part | None]
    ) -> Part | None:
        entry = self.cached(kind, key)
        if entry is None or not entry.is_fresh(self.fresh_for):
            in_cache = entry is not None and entry.part is not None
            try:
                entry = cache.store(self.folder, kind, key, self._ask(label, fetch, in_cache))
            except Unreachable as error:
                self.errors.append(str(error))
                if entry is None or not in_cache:
                    return self._partial(label, kind, error)
                self.stale[label] = str(error), entry.fetched
        if entry.part is None:
            self.failed[label] = f"{self.server} sent none."
        else:
            self.times.append(entry.fetched)
        return entry.part

    def _ask(self, label: str, fetch: Callable[[], Part | None], in_cache: bool) -> Part | None:
        if len(self.errors) >= 2 and len(self.times) == len(self.stale):
            raise Unreachable(self.errors[0])  # Nothing has got through: do not wait again.
        part = fetch()
        if part is None and in_cache:
            raise Unreachable(f"{self.server} sent no {label} this time")
        return part

    def _partial(self, label: str, kind: type[Part], error: Unreachable) -> Part | None:
        if not isinstance(error.partial, kind):
            self.failed[label] = f"{error}."
            return None
        self.failed[label] = f"{error}, so only part of it is here."
        self.times.append(cache.now())
        return error.partial

    def notes(self, owner: str = "") -> list[str]:
        notes = [f"A cache file was not used. {why}" for why in self.unreadable]
        if not self.stale:
            return notes
        cause, fetched = min(self.stale.values(), key=lambda each: each[1])
        return notes + [
            f"{cause}, so this uses cached data ({owner}{', '.join(self.stale)}) that was "
            f"{age(cache.now() - fetched)} old: fetched {fetched:%Y-%m-%d %H:%M} UTC."
        ]
