"""Freezing a market's data in a folder, for a class or for later."""

from collections.abc import Sequence
from datetime import date
from os import PathLike
from pathlib import Path
from urllib.parse import quote

from pydantic import ValidationError

from agentlib.errors import FileError, UsageError
from agentlib.plumbing.files import damaged, read_json, write_json
from agentlib.stocks.markets.file_names import PREFIX, contents
from agentlib.stocks.markets.records import MarketError, Record, Security
from agentlib.stocks.markets.source import Source

KIND, VERSION = "market snapshot", 3  # Versions 1 and 2 lack some optional fields.


class Snapshot(Record):
    """Each carries its own benchmark, so that it can be copied or added to a folder alone."""

    security: Security
    benchmark: Security | None


def save_snapshot(
    tickers: Sequence[str], folder: str | PathLike[str], market: Source
) -> list[Security]:
    """Write one file for each ticker. If one cannot be fetched or is there already, write none."""
    folder = Path(folder).expanduser()
    if isinstance(tickers, str):
        tickers = [tickers]
    if not tickers:
        raise UsageError("Give at least one ticker, and then the folder: AAPL MSFT my-folder.")
    if folder.exists() and not folder.is_dir():
        raise FileError(f"{folder} is a file, not a folder. It has been left as it is.")
    held = contents(folder) if folder.exists() else {}
    paths = {t: folder / f"{PREFIX}{quote(t)}.json" for t in map(market.resolve, tickers)}
    for ticker, path in paths.items():
        if ticker in held or path.exists() or path.is_symlink():
            raise FileError(
                f"{held.get(ticker, [path])[0]} is there already, and nothing has been written. "
                "Choose another folder, or move that file away."
            )
    snapshots = {path: _fetch(ticker, market) for ticker, path in paths.items()}
    for path, snapshot in snapshots.items():
        write_json(path, KIND, VERSION, {"snapshot": snapshot.model_dump(mode="json")})
    return [snapshot.security for snapshot in snapshots.values()]


def _fetch(ticker: str, market: Source) -> Snapshot:
    security, benchmark = market.with_benchmark(ticker)
    if not (security.history or security.quote):
        raise MarketError(f"There is no price for {ticker}. {security.failed['prices']}")
    if not market.sample and any(year.filings for year in security.statements):
        try:
            security = security.replace(annual_report=market.annual_report(security, date.max))
        except MarketError as error:
            security = security.without("annual report", str(error))
    return Snapshot(security=security, benchmark=benchmark)


def load_snapshot(path: Path) -> Snapshot:
    try:
        return Snapshot.model_validate(read_json(path, KIND, VERSION).get("snapshot"))
    except ValidationError:
        raise damaged(path, KIND) from None
