"""Results that are more than one value: lists, tables, arrays, generators and other objects."""

import sys
from collections.abc import AsyncIterator, Iterable, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from agentlib.plumbing.literals import SCALARS, to_json

MAX_ITEMS = 100_000  # A generator may never end.
CUT = f"[Cut: these are the first {MAX_ITEMS:,} items, and there are more.]"


def collect(items: Iterable[Any]) -> list[Any]:
    """What a generator or a cursor holds."""
    found = list(islice(items, MAX_ITEMS + 1))
    return found if len(found) <= MAX_ITEMS else [CUT, *found[:MAX_ITEMS]]


async def collect_async(items: AsyncIterator[Any]) -> list[Any]:
    found = []
    async for item in items:
        found.append(item)
        if len(found) > MAX_ITEMS:
            break
    return collect(found)


def take_apart(value: Any) -> Any:
    """Printing a value would round its numbers and skip its rows, so each kind is taken apart."""
    if type(value) in (*SCALARS, Decimal):
        return value
    # A result can only be a pandas or NumPy object if that package is already loaded.
    if pandas := sys.modules.get("pandas"):
        if value is pandas.NaT or value is pandas.NA:
            return None
        if isinstance(value, pandas.DataFrame):
            return _table(value)
        if isinstance(value, pandas.Series):
            return take_apart(list(value)) if _numbered(value) else _labelled(value.index, value)
    if (numpy := sys.modules.get("numpy")) and isinstance(value, numpy.ndarray | numpy.generic):
        exact = value.dtype.kind in "mM" or value.dtype == numpy.longdouble  # Python has no equal.
        return take_apart((value.astype(str) if exact else value).tolist())
    if isinstance(value, Mapping):
        return _labelled(value.keys(), value.values())
    if (sqlite := sys.modules.get("sqlite3")) and isinstance(value, sqlite.Row):
        return _labelled(value.keys(), value)
    if isinstance(value, set | frozenset):
        return take_apart(sorted(value, key=str))  # Its order changes from one process to the next.
    if isinstance(value, list | tuple):
        return [take_apart(item) for item in value]
    if isinstance(value, BaseModel):
        dumped = value.model_dump(by_alias=True, warnings=False)
        try:
            return _with_numbers(to_jsonable_python(value, fallback=take_apart), dumped)
        except (ValueError, TypeError):  # As when a date is missing.
            return take_apart(dumped)
    if is_dataclass(value):
        return {each.name: take_apart(getattr(value, each.name)) for each in fields(value)}
    for rows in ("to_dicts", "to_pylist"):  # The tables of Polars and Arrow.
        if hasattr(type(value), rows):
            return take_apart(getattr(value, rows)())
    if hasattr(type(value), "__next__"):
        return take_apart(collect(value))
    try:
        return to_jsonable_python(value, fallback=_unknown)
    except ValueError:  # Bytes that are not text.
        return repr(value)


def _unknown(value: Any) -> Any:
    kind: Any = type(value)
    if kind.__str__ is object.__str__:
        if isinstance(value, Iterable):
            return take_apart(collect(value))
        if kind.__repr__ is object.__repr__ and hasattr(value, "__dict__"):
            return take_apart({k: v for k, v in vars(value).items() if not k.startswith("_")})
    return str(value)


def _labelled(keys: Iterable[Any], values: Iterable[Any]) -> Any:
    """An object, or a list of pairs where two values have the same name."""
    keys = [key if type(key) in SCALARS else to_json(key) for key in map(take_apart, keys)]
    names, values = [to_json(key) for key in keys], [take_apart(value) for value in values]
    if len(set(keys)) == len(set(names)) == len(keys):
        return dict(zip(keys, values, strict=True))
    return [[name, value] for name, value in zip(names, values, strict=True)]


def _with_numbers(plain: Any, original: Any) -> Any:
    """Put back the Decimals and number keys that pydantic wrote as text."""
    if isinstance(original, Decimal) and plain == str(original):
        return original
    if type(plain) is list and isinstance(original, list | tuple) and len(plain) == len(original):
        return list(map(_with_numbers, plain, original))
    if type(plain) is dict and isinstance(original, dict) and len(plain) == len(original):
        numbers = {str(key): key for key in original if type(key) in (int, float)}
        values = map(_with_numbers, plain.values(), original.values())
        return {numbers.get(key, key): value for key, value in zip(plain, values, strict=True)}
    return plain


def _table(frame: Any) -> Any:
    """A DataFrame as a list of rows, of which the first holds the headings."""
    index = not _numbered(frame)
    label = ", ".join(str(name) for name in frame.index.names if name is not None) or "index"
    return take_apart([[label] * index + list(frame.columns), *frame.itertuples(index, name=None)])


def _numbered(table: Any) -> bool:
    """Whether the index only counts the rows, and so says nothing."""
    return table.index.name is None and list(table.index) == list(range(len(table)))
