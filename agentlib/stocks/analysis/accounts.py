"""Metrics from a company's accounts: growth, margins, cash flow and debt."""

import re
from contextlib import suppress
from statistics import median

from agentlib.stocks.analysis.evidence import Figure
from agentlib.stocks.analysis.view import Absent, View
from agentlib.stocks.markets.records import Quote, Statement
from agentlib.stocks.wording import change, percent, ratio

# Two years after a year's end, newer accounts exist and the source has missed them.
OLDEST = 730
USUAL_YEARS = 5
CASH_LINES = "operating_cash_flow", "capital_expenditure", "revenue"
_NOUNS = {"fund": "A fund", "crypto": "A cryptocurrency", "index": "An index", "other": "It"}
_LENDERS = re.compile(r"Banks|Insurance(?! Brokers)|Capital Markets|Mortgage")


def company(view: View) -> None:
    if (kind := view.security.profile.kind) != "stock":
        raise Absent(f"{_NOUNS[kind]} has no company accounts.")


def latest(view: View) -> Statement:
    company(view)
    if not view.statements:
        if view.security.statements:
            raise Absent(f"None of the source's statements had been published by {view.day}.")
        raise Absent("There are no financial statements.")
    year = view.statements[-1]
    if (view.day - year.end).days > OLDEST:
        raise Absent(f"The newest statement, for the year to {year.end}, is too old.")
    return year


def quote(view: View) -> Quote:
    if view.quote is None:
        hidden = view.past and view.security.quote
        raise Absent("It is not known for a past date." if hidden else "The source lacks it.")
    return view.quote


def line(year: Statement, name: str) -> float:
    value: float | None = getattr(year, name)
    if value is None:
        raise Absent(f"The statements give no figure for {name.replace('_', ' ')}.")
    return value


def revenue(view: View) -> Figure:
    value = line(year := latest(view), "revenue")
    text = f"Revenue was {view.reported(value)} in the year to {year.end}."
    same_currency(view)
    return _figure(view, value, text, "as reported", "revenue")


def revenue_growth(view: View) -> Figure:
    return _growth(view, "revenue", "Revenue")


def earnings_growth(view: View) -> Figure:
    return _growth(view, "net_income", "Net income")


def quarter_growth(view: View) -> Figure:
    company(view)
    value = (today := quote(view)).quarter_growth
    if value is None:
        raise Absent("The source lacks it.")
    text = f"Revenue {change(value)} in the latest quarter, against a year before."
    return quoted(today, value, text, "the quarter's revenue / the same quarter's a year ago - 1")


def profit_margin(view: View) -> Figure:
    try:
        return _margin(view, "net_income", "Profit margin")
    except Absent:
        company(view)
        if not (view.quote and (value := view.quote.profit_margin)):
            raise
        text = f"Profit margin was {percent(value)} over the last four quarters."
        return quoted(view.quote, value, text, "net income / revenue, over four quarters")


def gross_margin(view: View) -> Figure:
    not_a_lender(view)
    return _margin(view, "gross_profit", "Gross margin")


def operating_margin(view: View) -> Figure:
    not_a_lender(view)
    return _margin(view, "operating_income", "Operating margin")


def free_cash_flow(view: View) -> Figure:
    figure = _free_cash_flow(view)
    same_currency(view)
    return figure


def cash_margin(view: View) -> Figure:
    cash = _free_cash_flow(view).value
    value = cash / sales(latest(view))
    text = f"Free cash flow was {view.reported(cash)}, {percent(value)} of revenue."
    formula = "(operating cash flow - capital expenditure) / revenue"
    return _figure(view, value, text, formula, *CASH_LINES)


def usual_cash_flow(view: View) -> Figure:
    """The latest revenue at a usual year's cash margin, which one odd year cannot move far."""
    not_a_lender(view)
    same_currency(view)
    last = latest(view)
    years, margins = [], []
    for year in view.statements[-USUAL_YEARS:]:
        with suppress(Absent):
            margins.append(cash_after_investment(year) / sales(year))
            years.append(year)
    if len(years) < 2:
        cash_after_investment(last)  # If a line is missing, that is the reason.
        raise Absent("It needs the free cash flow of at least two years.")
    value = median(margins) * sales(last)
    inputs = {
        f"cash margin, year to {year.end}": percent(margin)
        for year, margin in zip(years, margins, strict=True)
    }
    return Figure(
        value,
        f"Usual free cash flow is {view.reported(value)}.",
        "the median of free cash flow / revenue, × the latest revenue",
        inputs | {f"revenue, year to {last.end}": view.reported(sales(last))},
        last.end,
        f"Usual free cash flow is the latest revenue at the median margin of {len(years)} years.",
        source(view, years, *CASH_LINES),
    )


def debt_to_equity(view: View) -> Figure:
    not_a_lender(view)
    if not view.statements and view.quote and (value := view.quote.debt_to_equity):
        text = f"Debt is {ratio(value)} times equity."
        return quoted(view.quote, value, text, "total debt / equity, at the latest quarter's end")
    value = line(year := latest(view), "debt") / equity(year)
    text = f"Debt was {ratio(value)} times equity on {year.end}."
    return _figure(view, value, text, "total debt / equity", "debt", "equity")


def return_on_equity(view: View) -> Figure:
    value = line(year := latest(view), "net_income") / equity(year)
    text = f"Return on equity was {percent(value)}."
    return _figure(view, value, text, "net income / equity at year end", "net_income", "equity")


def equity(year: Statement) -> float:
    if (value := line(year, "equity")) <= 0:
        raise Absent("Equity is not positive, so a ratio to it means nothing.")
    return value


def negative_equity(view: View) -> Figure:
    if (value := line(year := latest(view), "equity")) >= 0:
        raise Absent("Equity is not negative.")
    text = f"Equity was negative on {year.end}: {view.reported(value)}."
    caveat = "Share buybacks can cause this, as well as losses."
    return _figure(view, value, text, "assets - liabilities", "equity", caveat=caveat)


def cash_after_investment(year: Statement) -> float:
    return line(year, "operating_cash_flow") - line(year, "capital_expenditure")


def _free_cash_flow(view: View) -> Figure:
    not_a_lender(view)
    value = cash_after_investment(year := latest(view))
    text = f"Free cash flow was {view.reported(value)} in the year to {year.end}."
    formula = "operating cash flow - capital expenditure"
    return _figure(view, value, text, formula, "operating_cash_flow", "capital_expenditure")


def _growth(view: View, name: str, label: str) -> Figure:
    year = latest(view)
    earlier = [each for each in view.statements if 350 <= (year.end - each.end).days <= 380]
    if not earlier:
        raise Absent("There is no statement for the year before.")
    now, before = line(year, name), line(earlier[-1], name)
    if before <= 0 or now < 0:
        raise Absent(f"{label} was not positive in both years, so a growth rate means nothing.")
    value = now / before - 1
    return Figure(
        value,
        f"{label} {change(value)} in the year to {year.end}.",
        f"{label.lower()} / the year before's - 1",
        {
            f"year to {year.end}": view.reported(now),
            f"year to {earlier[-1].end}": view.reported(before),
        },
        year.end,
        source=source(view, [earlier[-1], year], name),
    )


def _margin(view: View, name: str, label: str) -> Figure:
    value = line(year := latest(view), name) / sales(year)
    text = f"{label} was {percent(value)} in the year to {year.end}."
    return _figure(view, value, text, f"{name.replace('_', ' ')} / revenue", name, "revenue")


def sales(year: Statement) -> float:
    if (value := line(year, "revenue")) <= 0:
        raise Absent("There was no revenue, so a ratio to it means nothing.")
    return value


def not_a_lender(view: View) -> None:
    company(view)
    profile = view.security.profile
    # "Credit Services" holds both lenders and card networks. Only the second has a gross profit.
    no_costs = view.statements and not any(year.gross_profit for year in view.statements)
    if _LENDERS.match(profile.industry) or (profile.sector.startswith("Financial") and no_costs):
        raise Absent("It means nothing for a bank, lender or insurer.")
    # Nor does a bank file an operating income.
    operates = view.filed and any(year.operating_income for year in view.statements)
    if no_costs and not profile.sector and not operates:
        raise Absent("It may be a bank, for which this means nothing: its industry is not known.")


def same_currency(view: View) -> None:
    profile = view.security.profile
    if not (profile.currency and profile.statement_currency):
        raise Absent("The currency of the accounts is not known.")
    if profile.statement_currency != profile.currency:
        raise Absent(
            f"The accounts are in {profile.statement_currency} and the price in {profile.currency}."
        )


def _figure(
    view: View, value: float, text: str, formula: str, *lines: str, caveat: str = ""
) -> Figure:
    year = latest(view)
    inputs = {name.replace("_", " "): view.reported(line(year, name)) for name in lines}
    return Figure(value, text, formula, inputs, year.end, caveat, source(view, [year], *lines))


def source(view: View, years: list[Statement], *lines: str) -> str:
    """The filings that these lines of these years are from, each once."""
    unfiled = view.security.statement_source or view.security.source
    found = [str(year.filings.get(name, unfiled)) for year in years for name in lines]
    return "; ".join(dict.fromkeys(found))


def quoted(today: Quote, value: float, text: str, formula: str) -> Figure:
    return Figure(value, text, formula, {"as the source gives it": f"{value:.6g}"}, today.day)
