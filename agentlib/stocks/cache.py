"""What Yahoo said, and when: one file for each part of each security."""

import hashlib
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import AwareDatetime, ValidationError

from agentlib import paths
from agentlib.errors import FileError
from agentlib.files import read_json, write_json
from agentlib.stocks.records import Record

KIND, VERSION = "market cache", 1
FRESH = timedelta(hours=1)
# yfinance reports some of Yahoo's errors as "no data", so that answer is not kept for long.
FRESH_IF_EMPTY = timedelta(minutes=5)
Part = TypeVar("Part", bound=Record)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Entry(Record, Generic[Part]):
    """`part` is None if Yahoo answered that it has nothing."""

    key: str
    fetched: AwareDatetime
    part: Part | None

    @property
    def fresh(self) -> bool:
        return timedelta(0) <= now() - self.fetched < (FRESH if self.part else FRESH_IF_EMPTY)


def load(kind: type[Part], key: str) -> Entry[Part] | None:
    """The entry, of any age. One that is damaged or from a newer version counts as missing."""
    body = _read(_path(kind, key))
    if body.get("version") != VERSION:
        return None
    try:
        return Entry[kind].model_validate(body.get("entry"))  # type: ignore[valid-type]
    except ValidationError:
        return None


def store(kind: type[Part], key: str, part: Part | None) -> Entry[Part]:
    entry = Entry[kind](key=key, fetched=now(), part=part)  # type: ignore[valid-type]
    path = _path(kind, key)
    if _read(path).get("version", 0) <= VERSION:
        # A full or read-only disk costs the next report a request, and this one nothing.
        with suppress(FileError):
            write_json(path, KIND, VERSION, {"entry": entry.model_dump(mode="json")})
    return entry


def _path(kind: type[Record], key: str) -> Path:
    digest = hashlib.sha256(key.encode()).hexdigest()[:20]
    return paths.cache() / "yahoo" / f"{kind.__name__.lower()}-{digest}.json"


def _read(path: Path) -> dict[str, Any]:
    try:
        return read_json(path, KIND, sys.maxsize)
    except FileError:
        return {}
