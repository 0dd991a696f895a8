"""The dividend for each share, year by year."""

from datetime import date

from agentlib.stocks.analysis.as_filed import MOST_YEARS, is_domestic
from agentlib.stocks.analysis.evidence import Dividend
from agentlib.stocks.analysis.view import View


def dividends(view: View) -> list[Dividend]:
    """From the filings, unless the price history lists more years of them."""
    filed, listed = _filed(view), _listed(view)
    if listed and not all(is_domestic(year) for year in view.statements):
        return listed  # The price may be that of a receipt for several of the filings' shares.
    return filed if len(filed) >= len(listed) else listed


def _filed(view: View) -> list[Dividend]:
    currency = view.security.profile.statement_currency
    return [
        Dividend(year.end, year.dividends_per_share, currency, str(filing), filing)
        for year in view.statements
        if year.dividends_per_share is not None
        and (filing := year.filings.get("dividends_per_share"))
    ]


def _listed(view: View) -> list[Dividend]:
    """The sum for each whole calendar year that the history covers."""
    history, currency = view.security.history, view.security.profile.currency
    if history is None or not history.dividends:
        return []
    source = f"{view.security.source}, by ex-dividend date"
    found = []
    for year in range(view.day.year - MOST_YEARS, view.day.year):
        if history.days[0] <= date(year, 1, 7):
            paid = sum(amount for day, amount in history.dividends.items() if day.year == year)
            found.append(Dividend(date(year, 12, 31), paid * view.later_splits, currency, source))
    return found if any(each.per_share for each in found) else []
