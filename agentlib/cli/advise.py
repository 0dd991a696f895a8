"""`agentlib advise`: a report on a stock, or on several."""

from pathlib import Path
from typing import Annotated

import typer

from agentlib.errors import AgentError, UsageError


def advise(
    tickers: Annotated[list[str], typer.Argument(help='Such as AAPL, BRK.B or "Home Depot".')],
    market: Annotated[str, typer.Option(help="yahoo, sample, or a folder.")] = "yahoo",
    model: Annotated[str, typer.Option(help="Such as local, or none.")] = "",
    as_of: Annotated[str, typer.Option(help="Use nothing known after this YYYY-MM-DD.")] = "",
    question: Annotated[str, typer.Option(help="Your own question, in place of a verdict.")] = "",
    horizon: Annotated[str, typer.Option(help="short, medium or long.")] = "medium",
    risk: Annotated[str, typer.Option(help="Your appetite: low, medium or high.")] = "medium",
    style: Annotated[str, typer.Option(help="Let the agent research freely: native, react.")] = "",
    ask: Annotated[list[str] | None, typer.Option(help="A follow-up. Can be repeated.")] = None,
    weights: Annotated[str, typer.Option(help="For a portfolio: 60,40 or equal.")] = "",
    years: Annotated[int, typer.Option(min=1, max=100, help="For charts and portfolios.")] = 1,
    peers: Annotated[str, typer.Option(help="Companies to rank it among: MSFT,GOOGL.")] = "",
    settle: Annotated[
        list[str] | None,
        typer.Option(help='What a doubtful jump was: "NVDA 2024-06-10 10:1", or real for 10:1.'),
    ] = None,
    sort: Annotated[str, typer.Option(help="A column of the watchlist, such as pe.")] = "",
    ascending: Annotated[bool, typer.Option("--ascending", help="Sort lowest first.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Print a long watchlist's reports.")] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each finding's working.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
    html: Annotated[Path | None, typer.Option(help="Also save one page, with charts.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Also save a row for each ticker.")] = None,
) -> None:
    """Report on a stock: findings that Python works out, and an agent's answer from them."""
    from agentlib.cli import reports as printing
    from agentlib.cli.snapshot import ask_for_sec_identity
    from agentlib.cli.terminal import console
    from agentlib.display.stocks import save_page
    from agentlib.display.stocks.watchlist import Watchlist, check_column
    from agentlib.models import get_model
    from agentlib.plumbing.text import printable
    from agentlib.stocks import open_market
    from agentlib.stocks.advice.several import advise_each, read_tickers, read_weights
    from agentlib.stocks.portfolio import portfolio

    names = [n for text in tickers for n in (read_tickers(text) if "," in text else [text])]
    shares = read_weights(weights)
    if shares is not None and len(shares) != len(names):
        raise UsageError(
            f"Give one weight for each of the {len(names)} tickers, not {len(shares)}."
        )
    chosen = None if model.strip().lower() == "none" else get_model(model)
    if ask and (json or len(names) > 1 or chosen is None):
        raise UsageError("--ask needs one ticker and a model, and cannot go with --json.")
    check_column(sort := sort.strip().lower())
    opened = open_market(market)
    if not json:
        ask_for_sec_identity(opened.name)
    for text in settle or []:
        if len(words := text.replace(",", " ").rsplit(maxsplit=2)) != 3:
            raise UsageError('Write --settle "NVDA 2024-06-10 10:1", or with real for 10:1.')
        opened.settle(*words)
    out, err = console(), console(stderr=True)
    with err.status("Starting") as status:
        reports, problems = advise_each(
            names,
            opened,
            chosen,
            question=question,
            horizon=horizon,
            risk=risk,
            as_of=as_of or None,
            style=style or None,
            peers=read_tickers(peers, opened.tickers()) or None,
            progress=lambda doing: status.update(err.render_str(printable(doing))),
        )
    table = Watchlist(reports, [*problems], sort, ascending)
    mix, no_mix = None, ""
    if weights and problems:
        no_mix = "It needs every one of its tickers."
    elif weights:
        try:
            mix = portfolio([report.evidence for report in reports], shares, years)
        except AgentError as error:
            no_mix = str(error)
    problems += [f"There is no portfolio. {no_mix}"] if no_mix else []
    if json:
        printing.print_json(table.rows, mix, several=len(names) > 1, weighted=bool(weights))
    else:
        printing.print_reports(out, table, mix, years, explain, ask or [], full)
    for remark in [*printing.how_to_settle(reports, years), *problems]:
        err.print(printable(remark), soft_wrap=True)
    if csv:
        table.save(csv)
        err.print(printable(f"Saved {csv}"), soft_wrap=True)
    if html:
        save_page(table, html, mix or no_mix or None, years)
        err.print(printable(f"Saved {html}"), soft_wrap=True)
    if any(report.stop_reason == "interrupted" for report in reports):
        raise typer.Exit(130)
    if problems:
        raise typer.Exit(1)
