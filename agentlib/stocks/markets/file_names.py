"""Which ticker each file in a folder is for."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from agentlib.errors import FileError
from agentlib.stocks.markets.symbols import as_ticker, one_line

# A snapshot's prefix also keeps a ticker such as CON from being a name that Windows reserves.
PREFIX = "snapshot-"


def contents(folder: Path) -> dict[str, list[Path]]:
    """The files for each ticker, going by their names."""
    found: dict[str, list[Path]] = {}
    try:
        paths = sorted(folder.iterdir()) if folder.is_dir() else [folder]
    except OSError as error:
        raise FileError(f"Cannot read {folder}: {error.strerror}.") from None
    for path in paths:
        if (ticker := _ticker(path.name)) and path.is_file():
            found.setdefault(ticker, []).append(path)
    return found


@cache
def _ticker(name: str) -> str | None:
    path = Path(name)
    if name.startswith((".", "~$")):
        return None
    if is_snapshot(path):
        return unquote(path.stem.removeprefix(PREFIX)).upper()
    if not name.lower().endswith((".csv", ".tsv", ".us.txt")):
        return None
    # Stooq writes aapl_us_d.csv, and a browser names a second download "AAPL (1).csv".
    stem = re.sub(r"(?i)(([._]us)(_d)?|_d)?( ?\(\d+\))?$", "", one_line(path.stem))
    return as_ticker(stem or path.stem)


def is_snapshot(path: Path) -> bool:
    return path.name.startswith(PREFIX) and path.suffix == ".json"
