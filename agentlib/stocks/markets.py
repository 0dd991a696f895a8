"""Choosing a market."""

from os import PathLike
from pathlib import Path
from typing import Any

from agentlib.stocks.market import Market

__all__ = ["Market", "open_market"]


def open_market(name: "str | PathLike[str] | Market" = "yahoo", session: Any = None) -> Market:
    """Open "sample", "yahoo", or a folder of snapshots or price CSVs.

    `session` is passed to yfinance. Nothing is fetched until it is needed.
    """
    if isinstance(name, Market):
        return name
    word = name.strip().lower() if isinstance(name, str) else None
    if word == "sample":
        from agentlib.stocks.sample import Sample

        return Sample()
    if word == "yahoo":
        from agentlib.stocks.yahoo import Yahoo

        return Yahoo(session)
    from agentlib.stocks.folder import Folder

    return Folder(Path(name).expanduser())
