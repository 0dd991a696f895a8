"""Which of the listings in a search a person meant."""

from agentlib.stocks.markets.records import Candidate, UnknownSymbol
from agentlib.stocks.markets.symbols import short_name
from agentlib.stocks.markets.yahoo_records import Listing


def ticker_unless_ambiguous(typed: str, own: Candidate, found: list[Listing] | None) -> str:
    """'Ford' is a ticker, but not Ford Motor's."""

    def called_so(name: str) -> bool:
        return short_name(name).partition(" ")[0] == short_name(typed)

    rivals = [each for each in found or [] if each.kind == "stock" and called_so(each.name)]
    rivals = [each for each in rivals if each.ticker.partition(".")[0] != own.ticker]
    if called_so(own.name) or not (rivals or (found is None and typed.istitle())):
        return own.ticker
    raise UnknownSymbol(
        f"{typed!r} could be a name or a ticker. Type the ticker in capitals.",
        [*_candidates(rivals[:4]), own],
    )


def by_name(typed: str, found: list[Listing]) -> str:
    """Certain if the best hit has that name, and others of that name are its listings abroad."""
    exact = [each for each in found if short_name(each.name) == short_name(typed)]
    if exact and exact[0] is found[0] and exact[0].exchange != "PNK":
        best, *others = exact
        if all(each.name == best.name and each.exchange != best.exchange for each in others):
            return best.ticker
    if exact:
        raise UnknownSymbol(f"{typed!r} could be more than one listing.", _candidates(exact))
    raise UnknownSymbol(unknown(typed), _candidates(found))


def _candidates(listings: list[Listing]) -> list[Candidate]:
    return [Candidate(each.ticker, each.name) for each in listings[:5]]


def unknown(typed: str) -> str:
    return (
        f"Yahoo has no price for {typed!r}. It may be mistyped or delisted, "
        "or need an exchange's suffix, as in TSCO.L."
    )
