"""How the accounts have changed over all the years that the source has."""

from contextlib import suppress
from itertools import pairwise

from agentlib.stocks.analysis import accounts
from agentlib.stocks.analysis.as_filed import PER_SHARE
from agentlib.stocks.analysis.evidence import Figure, Trend
from agentlib.stocks.analysis.valuation import near
from agentlib.stocks.analysis.view import Absent, View, splits_after
from agentlib.stocks.wording import change, count, money, percent

LABELS = {
    "revenue": "Revenue",
    "net_income": "Net income",
    "gross_margin": "Gross margin",
    "operating_margin": "Operating margin",
    "profit_margin": "Profit margin",
    "free_cash_flow": "Free cash flow",
    "debt": "Debt",
    "shares": "Share count",
    "eps": "Earnings per share",
    "dividends_per_share": "Dividend per share",
}


def trends(view: View) -> dict[str, Trend]:
    """Each line that is known for the latest year and for at least one other."""
    found = {}
    for name in LABELS:
        with suppress(Absent):
            found[name] = _trend(view, name)
    return found


def figure(view: View, name: str) -> Figure:
    """A trend as a figure. One year's change is left to the growth metrics."""
    trend = _trend(view, name)
    if trend.years < 2 or trend.yearly is None:
        raise Absent("It needs statements that are two years apart, and a rate of change.")
    shown = trend.shown
    first, last = min(shown), max(shown)
    text = (
        f"{trend.label} {trend.change}, from {shown[first]} in the year to {first} "
        f"to {shown[last]}."
    )
    formula = "(last - first) / years" if "margin" in name else "(last / first) ^ (1 / years) - 1"
    inputs = {f"year to {end}": amount for end, amount in shown.items()}
    years = [year for year in view.statements if year.end in (first, last)]
    source = accounts.source(view, years, name)
    return Figure(trend.yearly, text, formula, inputs, last, source=source)


def _trend(view: View, name: str) -> Trend:
    latest = accounts.latest(view)
    if name in accounts.NOT_FOR_LENDERS:
        accounts.not_a_lender(view)
    values = {}
    for year in view.statements:
        with suppress(Absent):
            values[year.end] = accounts.line(year, name)
    if latest.end not in values or (years := round((latest.end - min(values)).days / 365.25)) < 1:
        raise Absent("There is no earlier year to compare with.")
    if name in PER_SHARE and not view.filed:
        _check_same_shares(view)
    first, *_, last = values.values()
    yearly = None
    if "margin" in name:
        shown = {end: percent(value) for end, value in values.items()}
        yearly = (last - first) / years
        points = round((last - first) * 100, 1)
        moved = f"{'fell' if points < 0 else 'rose'} {abs(points)} points" if points else "held"
    else:
        currency = None if name == "shares" else view.security.profile.statement_currency
        shown = {end: money(value, currency) for end, value in values.items()}
        if first > 0 and last >= 0:
            yearly, moved = (last / first) ** (1 / years) - 1, change(last / first - 1)
        elif last == first:
            moved = "held"
        else:
            moved = "rose" if last > first else "fell"
    return Trend(LABELS[name], values, shown, years, yearly, f"{moved} over {count(years, 'year')}")


def _check_same_shares(view: View) -> None:
    """A source may or may not restate old counts for a split, so a jump may be no real change."""
    history = view.security.history
    counts = {year.end: year.shares for year in view.statements if year.shares}
    if not counts:
        raise Absent("The statements give no figure for shares.")
    splits = splits_after(history, min(counts))
    listed = bool(history and history.splits is not None)
    steady = all(near(before, after) for before, after in pairwise(counts.values()))
    too_small_to_see = any(0.5 < split < 2 for split in splits)
    if view.later_splits != 1 or too_small_to_see or not (steady or (listed and not splits)):
        raise Absent("The statements cannot be shown to count the same shares.")
