"""`agentlib snapshot`: freeze live market data in a folder."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from agentlib.plumbing.text import printable


def snapshot(
    tickers: Annotated[list[str], typer.Argument(help="Tickers or company names.")],
    folder: Annotated[Path, typer.Argument(help="Where to save them. No file is replaced.")],
) -> None:
    """Save live data for some tickers in a folder, to use later with --market FOLDER."""
    from agentlib.errors import UsageError
    from agentlib.stocks.markets import open_source
    from agentlib.stocks.markets.snapshot import save_snapshot
    from agentlib.stocks.markets.symbols import TICKER

    name = str(folder)
    if name.lower() in ("sample", "yahoo"):
        raise UsageError(
            f"{name!r} is the name of a built-in market. Call the folder something else."
        )
    if name.isalpha() and len(name) <= 5 and TICKER.fullmatch(name) and not folder.is_dir():
        raise UsageError(
            f"The last argument is the folder, and {name} looks like a ticker. "
            f"Add a folder after it, or create the folder {name} first."
        )
    ask_for_sec_identity("yahoo")
    saved = save_snapshot(tickers, folder, open_source("yahoo"))
    for security in saved:
        typer.echo(printable(f"Saved {security.ticker} ({security.profile.name})."))
        for part, why in security.failed.items():
            typer.echo(printable(f"  Without its {part}: {why}"))
        for note in security.notes:
            typer.echo(printable(f"  {note}"))
    typer.echo(printable(f'To use it: agentlib advise {saved[0].ticker} --market "{folder}"'))


def ask_for_sec_identity(market_name: str) -> None:
    """Ask once, and only where a person is at the keyboard."""
    from agentlib.errors import FileError, UsageError
    from agentlib.stocks.markets import sec_identity

    if not (sys.stdin.isatty() and sys.stdout.isatty() and sec_identity.should_ask(market_name)):
        return
    typer.echo(sec_identity.WHY)
    try:
        name = typer.prompt("Your name (or Enter to go without)", default="", show_default=False)
        if name.strip():
            path = sec_identity.save(name, typer.prompt("Your email address"))
        else:
            path = sec_identity.decline()
        typer.echo(printable(f"To change your answer, edit {sec_identity.SETTING} in {path}."))
    except (FileError, UsageError) as error:
        typer.echo(printable(f"{error} Going on without the SEC this time."))
