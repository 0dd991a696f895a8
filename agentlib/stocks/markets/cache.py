"""What a server sent, and when: one file for each part of each security."""

import hashlib
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import AwareDatetime, ValidationError

from agentlib.errors import FileError
from agentlib.plumbing import settings
from agentlib.plumbing.files import check_version, read_json, write_json
from agentlib.stocks.markets.records import Record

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


def load(folder: str, kind: type[Part], key: str) -> Entry[Part] | None:
    """The entry, of any age, unless it is damaged. Raises FileError if it is a newer version."""
    path = _path(folder, kind, key)
    try:
        body = read_json(path, KIND, sys.maxsize)
    except FileError:
        return None
    check_version(path, KIND, body["version"], VERSION)
    try:
        return Entry[kind].model_validate(body.get("entry"))  # type: ignore[valid-type]
    except ValidationError:
        return None


def store(folder: str, kind: type[Part], key: str, part: Part | None) -> Entry[Part]:
    entry = Entry[kind](key=key, fetched=now(), part=part)  # type: ignore[valid-type]
    # A full or read-only disk costs the next report a request, and this one nothing.
    with suppress(FileError):
        load(folder, kind, key)  # What a newer agentlib wrote is never replaced.
        body = {"entry": entry.model_dump(mode="json")}
        write_json(_path(folder, kind, key), KIND, VERSION, body)
    return entry


def _path(folder: str, kind: type[Record], key: str) -> Path:
    digest = hashlib.sha256(key.encode()).hexdigest()[:20]
    return settings.cache() / folder / f"{kind.__name__.lower()}-{digest}.json"
