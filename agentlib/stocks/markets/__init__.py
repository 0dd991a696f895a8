"""Where the data comes from: Yahoo and the SEC, the sample, or a folder of files."""

from os import PathLike
from pathlib import Path
from typing import Any

from agentlib.stocks.markets.source import Source


def open_source(name: "str | PathLike[str]", session: Any = None) -> Source:
    if isinstance(name, str):
        name = name.strip().strip("\"'“”‘’")  # Windows copies a path with quotes round it.
    word = name.strip().lower() if isinstance(name, str) else None
    if word == "sample":
        from agentlib.stocks.markets.sample import Sample

        return Sample()
    if word == "yahoo":
        from agentlib.stocks.markets.live import Live

        return Live(session)
    from agentlib.stocks.markets.folder import Folder

    return Folder(Path(name).expanduser())
