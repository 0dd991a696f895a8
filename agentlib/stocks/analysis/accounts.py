"""Metrics from a company's accounts: growth, margins, cash flow and debt."""

import re
from contextlib import suppress
from dataclasses import replace
from statistics import median

from agentlib.stocks.analysis.evidence import Figure
from agentlib.stocks.analysis.view import Absent, View
from agentlib.stocks.markets.records import Quote, Statement
from agentlib.stocks.wording import change, percent, ratio

# Two years after a year's end, newer accounts exist and the source has missed them.
OLDEST = 730
USUAL_YEARS = 5
RATIOS = {
    "gross_margin": ("gross_profit", "revenue"),
    "operating_margin": ("operating_income", "revenue"),
    "profit_margin": ("net_income", "revenue"),
    "cash_margin": ("free_cash_flow", "revenue"),
    "debt_to_equity": ("debt", "equity"),
    "return_on_equity": ("net_income", "equity"),
}
# For a ratio, {money} is the amount that is divided.
SENTENCES = {
    "revenue": "Revenue was {money} in the year to {end}.",
    "free_cash_flow": "Free cash flow was {money} in the year to {end}.",
    "equity": "Equity was negative on {end}: {money}.",
    "gross_margin": "Gross margin was {percent} in the year to {end}.",
    "operating_margin": "Operating margin was {percent} in the year to {end}.",
    "profit_margin": "Profit margin was {percent} in the year to {end}.",
    "cash_margin": "Free cash flow was {money}, {percent} of revenue.",
    "debt_to_equity": "Debt was {ratio} times equity on {end}.",
    "return_on_equity": "Return on equity was {percent}.",
}
FORMULAS = {
    "revenue": "as reported",
    "free_cash_flow": "operating cash flow - capital expenditure",
    "equity": "assets - liabilities",
    "gross_margin": "gross profit / revenue",
    "operating_margin": "operating income / revenue",
    "profit_margin": "net income / revenue",
    "cash_margin": "(operating cash flow - capital expenditure) / revenue",
    "debt_to_equity": "total debt / equity",
    "return_on_equity": "net income / equity at year end",
}
NOT_FOR_LENDERS = {"gross_margin", "operating_margin", "free_cash_flow", "cash_margin", "debt"}
NOT_POSITIVE = {
    "revenue": "There was no revenue, so a ratio to it means nothing.",
    "equity": "Equity is not positive, so a ratio to it means nothing.",
}
_NOUNS = {"fund": "A fund", "crypto": "A cryptocurrency", "index": "An index", "other": "It"}
_LENDERS = re.compile(r"Banks|Insurance(?! Brokers)|Capital Markets|Mortgage")


def line(year: Statement, name: str) -> float:
    """A line of a statement, or free cash flow, or one of RATIOS."""
    if name in RATIOS:
        numerator, denominator = RATIOS[name]
        return line(year, numerator) / positive(year, denominator)
    if name == "free_cash_flow":
        return line(year, "operating_cash_flow") - line(year, "capital_expenditure")
    value: float | None = getattr(year, name)
    if value is None:
        raise Absent(f"The statements give no figure for {name.replace('_', ' ')}.")
    return value


def positive(year: Statement, name: str) -> float:
    if (value := line(year, name)) <= 0:
        raise Absent(NOT_POSITIVE[name])
    return value


def source(view: View, years: list[Statement], name: str) -> str:
    """The filings that a line of these years is from, each once."""
    unfiled = view.security.statement_source or view.security.source
    found = [str(year.filings.get(each, unfiled)) for year in years for each in _made_from(name)]
    return "; ".join(dict.fromkeys(found))


def _made_from(name: str) -> list[str]:
    if name in RATIOS:
        numerator, denominator = RATIOS[name]
        return [*_made_from(numerator), denominator]
    return ["operating_cash_flow", "capital_expenditure"] if name == "free_cash_flow" else [name]


def figure(view: View, name: str) -> Figure:
    """One of the figures in SENTENCES, for the latest year."""
    if name in NOT_FOR_LENDERS:
        not_a_lender(view)
    year = latest(view)
    value = line(year, name)
    if name in ("revenue", "free_cash_flow"):  # These are shown in the currency of the price.
        same_currency(view)
    money = view.reported(line(year, RATIOS[name][0]) if name in RATIOS else value)
    words = {"money": money, "percent": percent(value), "ratio": ratio(value), "end": year.end}
    text, filings = SENTENCES[name].format(**words), source(view, [year], name)
    inputs = {each.replace("_", " "): view.reported(line(year, each)) for each in _made_from(name)}
    return Figure(value, text, FORMULAS[name], inputs, year.end, source=filings)


def growth(view: View, name: str) -> Figure:
    year, label = latest(view), name.replace("_", " ").capitalize()
    earlier = [each for each in view.statements if 350 <= (year.end - each.end).days <= 380]
    if not earlier:
        raise Absent("There is no statement for the year before.")
    previous = earlier[-1]
    now, before = line(year, name), line(previous, name)
    if before <= 0 or now < 0:
        raise Absent(f"{label} was not positive in both years, so a growth rate means nothing.")
    value = now / before - 1
    text = f"{label} {change(value)} in the year to {year.end}."
    formula = f"{label.lower()} / the year before's - 1"
    inputs = {f"year to {each.end}": view.reported(line(each, name)) for each in (year, previous)}
    filings = source(view, [previous, year], name)
    return Figure(value, text, formula, inputs, year.end, source=filings)


def quarter_growth(view: View) -> Figure:
    company(view)
    value = view.quoted("quarter_growth")
    text = f"Revenue {change(value)} in the latest quarter, against a year before."
    formula = "the quarter's revenue / the same quarter's a year ago - 1"
    return as_given(view.today, value, text, formula)


def profit_margin(view: View) -> Figure:
    company(view)
    try:
        return figure(view, "profit_margin")
    except Absent:
        if not (view.quote and (value := view.quote.profit_margin)):
            raise
        text = f"Profit margin was {percent(value)} over the last four quarters."
        return as_given(view.quote, value, text, "net income / revenue, over four quarters")


def debt_to_equity(view: View) -> Figure:
    not_a_lender(view)
    if not view.statements and view.quote and (value := view.quote.debt_to_equity):
        text = f"Debt is {ratio(value)} times equity."
        return as_given(view.quote, value, text, "total debt / equity, at the latest quarter's end")
    return figure(view, "debt_to_equity")


def negative_equity(view: View) -> Figure:
    if (equity := figure(view, "equity")).value >= 0:
        raise Absent("Equity is not negative.")
    return replace(equity, caveat="Share buybacks can cause this, as well as losses.")


def usual_cash_flow(view: View) -> Figure:
    """The latest revenue at a usual year's cash margin, which one odd year cannot move far."""
    not_a_lender(view)
    same_currency(view)
    last = latest(view)
    years, margins, inputs = [], [], {}
    for year in view.statements[-USUAL_YEARS:]:
        with suppress(Absent):
            margins.append(line(year, "cash_margin"))
            years.append(year)
            inputs[f"cash margin, year to {year.end}"] = percent(margins[-1])
    if len(years) < 2:
        line(last, "free_cash_flow")  # If a line is missing, that is the reason.
        raise Absent("It needs the free cash flow of at least two years.")
    revenue = positive(last, "revenue")
    value = median(margins) * revenue
    return Figure(
        value,
        f"Usual free cash flow is {view.reported(value)}.",
        "the median of free cash flow / revenue, × the latest revenue",
        inputs | {f"revenue, year to {last.end}": view.reported(revenue)},
        last.end,
        f"Usual free cash flow is the latest revenue at the median margin of {len(years)} years.",
        source(view, years, "cash_margin"),
    )


def as_given(quote: Quote, value: float, text: str, formula: str) -> Figure:
    return Figure(value, text, formula, {"as the source gives it": f"{value:.6g}"}, quote.day)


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


def company(view: View) -> None:
    if (kind := view.security.profile.kind) != "stock":
        raise Absent(f"{_NOUNS[kind]} has no company accounts.")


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
