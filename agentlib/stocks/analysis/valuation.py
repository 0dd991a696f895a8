"""Metrics that set the price against something: earnings, assets, dividends and targets.

Today's report uses the source's quote. Any other uses that day's close and the last annual
statement, and only if the two are known to count the same shares.
"""

from dataclasses import replace
from math import prod

import pandas as pd

from agentlib.stocks.analysis import accounts, dcf, series
from agentlib.stocks.analysis.as_filed import is_domestic
from agentlib.stocks.analysis.evidence import Figure
from agentlib.stocks.analysis.view import Absent, View, splits_after
from agentlib.stocks.markets.records import Statement
from agentlib.stocks.wording import count, gap, percent, ratio, sentences

# Buybacks and new issues move a share count by less than this; a split or an ADR ratio by more.
DRIFT = 1.4
_LOSS = "It made no profit per share, so a P/E means nothing."
_OTHER_SHARES = "The price and the statements cannot be shown to count the same shares."


def pe(view: View) -> Figure:
    accounts.company(view)
    if (quote := view.quote) and quote.eps is not None:
        if quote.eps <= 0:
            raise Absent(_LOSS)
        value = quote.price / quote.eps
        text = f"P/E is {value:,.1f} on the last four quarters' earnings."
        inputs = {"price": view.money(quote.price), "earnings per share": view.money(quote.eps)}
        return Figure(value, text, "price / earnings per share", inputs, quote.day)
    if quote and quote.pe:
        text = f"P/E is {quote.pe:,.1f} on the last four quarters' earnings."
        return accounts.as_given(quote, quote.pe, text, "price / earnings per share")
    year = accounts.latest(view)
    if (eps := accounts.line(year, "eps")) <= 0:
        raise Absent(_LOSS)
    value = _close(view, year) / eps
    text = f"P/E is {_about(view)}{value:,.1f} on earnings for the year to {year.end}."
    inputs = {"diluted earnings per share": view.money(eps * _restated(view))}
    source = accounts.source(view, [year], "eps")
    return _from_close(view, value, text, "close / diluted earnings per share", inputs, source)


def forward_pe(view: View) -> Figure:
    accounts.company(view)
    quote, eps = view.today, view.quoted("forward_eps")
    if eps <= 0:
        raise Absent("Analysts expect no profit, so a forward P/E means nothing.")
    value = quote.price / eps
    text = f"Forward P/E is {value:,.1f}, on the earnings that analysts expect."
    inputs = {"price": view.money(quote.price), "expected earnings per share": view.money(eps)}
    caveat = "A forecast, which often leaves out costs that reported earnings count."
    return Figure(value, text, "price / expected earnings per share", inputs, quote.day, caveat)


def fcf_yield(view: View) -> Figure:
    return _yield(view, accounts.figure(view, "free_cash_flow"), "free cash flow")


def usual_fcf_yield(view: View) -> Figure:
    cash = accounts.usual_cash_flow(view)
    figure = _yield(view, cash, "usual free cash flow")
    caveat = sentences(cash.caveat, figure.caveat)
    return replace(figure, inputs=cash.inputs | figure.inputs, caveat=caveat)


def _yield(view: View, cash: Figure, label: str) -> Figure:
    if cash.value == 0:
        raise Absent("There was no free cash flow.")
    multiple = _multiple(view, cash.value, label, label, cash.source)
    value = 1 / multiple.value
    about = "approximately " if multiple.caveat else ""
    text = f"{label.capitalize()} is {about}{percent(value)} of its market value."
    return replace(multiple, value=value, text=text, formula=f"1 / ({multiple.formula})")


def implied_growth(view: View) -> Figure:
    if accounts.usual_cash_flow(view).value <= 0:
        raise Absent("Free cash flow was not positive, so no growth in it can explain the price.")
    cash = usual_fcf_yield(view)
    if (value := dcf.implied_growth(cash.value)) is None:
        raise Absent("No growth from -50% to 100% a year explains the price.")
    rates = f"a {dcf.DISCOUNT_RATE:.0%} discount rate and {dcf.TERMINAL_GROWTH:.1%} growth after"
    return replace(
        cash,
        value=value,
        text=f"The price assumes that free cash flow {'shrinks' if value < 0 else 'grows'} "
        f"{percent(abs(value))} a year for ten years.",
        formula="the growth at which the discounted free cash flow equals the market value",
        inputs=cash.inputs | {"usual free cash flow yield": f"{cash.value:.2%}"},
        caveat=sentences(f"From a usual year's cash flow, with {rates}.", cash.caveat),
    )


def payout_ratio(view: View) -> Figure:
    """The dividend against free cash flow, or against earnings where that is all there is."""
    accounts.company(view)
    if (dividend := dividend_yield(view)).value == 0:
        raise Absent("It pays no dividend.")
    try:
        figure = fcf_yield(view)
        cover, label = figure.value, "free cash flow"
    except Absent:
        figure = pe(view)
        cover, label = 1 / figure.value, "earnings"
    if cover < 0:
        raise Absent("Free cash flow was negative, so it covered none of the dividend.")
    value = dividend.value / cover
    return Figure(
        value,
        f"The dividend takes about {value:,.0%} of {label}.",
        f"dividend yield / ({label} / market value)",
        {"dividend yield": f"{dividend.value:.2%}", f"{label} / market value": f"{cover:.2%}"},
        dividend.date,
        source=_joined(dividend.source, figure.source),
    )


def loss(view: View) -> Figure:
    accounts.company(view)
    if (eps := view.quoted("eps")) >= 0:
        raise Absent("It made no loss.")
    text = f"It lost {view.money(-eps)} a share over the last four quarters."
    inputs = {"earnings per share": view.money(eps)}
    return Figure(eps, text, "earnings per share, over four quarters", inputs, view.today.day)


def market_cap(view: View) -> Figure:
    if view.security.profile.kind not in ("stock", "crypto"):
        accounts.company(view)
    value = view.quoted("market_cap")
    text = f"Its market value is {view.money(value)}."
    inputs = {"as the source gives it": view.money(value)}
    return Figure(value, text, "price × shares of every class", inputs, view.today.day)


def price_to_book(view: View) -> Figure:
    accounts.company(view)
    if (quote := view.quote) and quote.book_value is not None:
        accounts.same_currency(view)
        if quote.book_value <= 0:
            raise Absent(accounts.NOT_POSITIVE["equity"])
        value = quote.price / quote.book_value
        # The book value may be that of another share class, as Berkshire's is.
        equity = view.statements[-1].equity if view.statements else None
        plausible = value > 0.01
        if quote.market_cap and equity:
            plausible = near(quote.market_cap, value * equity)
        if plausible:
            text = f"The price is {ratio(value)} times book value."
            inputs = {"price": view.money(quote.price), "book value": view.money(quote.book_value)}
            return Figure(value, text, "price / book value per share", inputs, quote.day)
    return _price_to(view, "equity", "book value")


def price_to_sales(view: View) -> Figure:
    accounts.company(view)
    if (quote := view.quote) and quote.market_cap and quote.revenue and quote.revenue > 0:
        accounts.same_currency(view)
        value = quote.market_cap / quote.revenue
        text = f"The price is {ratio(value)} times the last four quarters' revenue."
        inputs = {"market value": quote.market_cap, "revenue": quote.revenue}
        shown = {label: view.money(amount) for label, amount in inputs.items()}
        return Figure(value, text, "market value / revenue", shown, quote.day)
    return _price_to(view, "revenue", "a year's revenue")


def dividend_yield(view: View) -> Figure:
    if view.security.profile.kind not in ("stock", "fund"):
        raise Absent("Only shares and funds pay dividends.")
    if (quote := view.quote) and (value := quote.dividend_yield):
        inputs = {"as the source gives it": f"{value:.2%}"}
        text = f"The dividend yield is {value:.2%}."
        return Figure(value, text, "the current yearly dividend / price", inputs, quote.day)
    history = view.security.history
    if history and history.dividends is not None and view.traded:
        closes = series.window(view.closes, view.day, 12)
        end, close = series.last_day(closes), float(closes.iloc[-1])
        start = (pd.Timestamp(end) - pd.DateOffset(years=1)).date()
        paid = [amount for day, amount in history.dividends.items() if start < day <= end]
        total = sum(paid) * view.later_splits
        text = f"The past year's dividends are {total / close:.2%} of the price."
        return Figure(
            total / close,
            text if paid else "It paid no dividend in the past year.",
            "dividends with an ex-date in the past year / close",
            {count(len(paid), "dividend"): view.money(total), "close": view.money(close)},
            end,
        )
    if not view.statements:
        raise Absent("The source lists no dividends.")
    dividend = accounts.line(year := accounts.latest(view), "dividends_per_share")
    value = dividend / _close(view, year)
    inputs = {f"dividends per share, year to {year.end}": view.money(dividend * _restated(view))}
    text = f"The dividend yield is {_about(view)}{value:.2%}."
    formula = "the fiscal year's dividends per share / close"
    source = accounts.source(view, [year], "dividends_per_share")
    return _from_close(view, value, text, formula, inputs, source)


def analyst_target(view: View) -> Figure:
    accounts.company(view)
    quote = view.today
    if quote.target is None or not quote.analysts:
        raise Absent("The source has no analysts' targets.")
    if not 0.05 < quote.target / quote.price < 20:
        raise Absent("The target is too far from the price to be in the same units.")
    targets = {"mean": quote.target, "lowest": quote.target_low, "highest": quote.target_high}
    return Figure(
        quote.target,
        f"The mean target of {count(quote.analysts, 'analyst')} is {view.money(quote.target)}, "
        f"{gap(quote.target / quote.price - 1)} the price.",
        "mean of the analysts' price targets",
        {f"{label} target": view.money(amount) for label, amount in targets.items() if amount},
        quote.day,
        "A target is an opinion, not a measurement.",
    )


def analyst_upside(view: View) -> Figure:
    target, price = analyst_target(view), view.today.price
    inputs = target.inputs | {"price": view.money(price)}
    value = target.value / price - 1
    return replace(target, value=value, formula="mean target / price - 1", inputs=inputs)


def _price_to(view: View, line: str, words: str) -> Figure:
    year = accounts.latest(view)
    source = accounts.source(view, [year], line)
    return _multiple(view, accounts.positive(year, line), line, words, source)


def _multiple(view: View, amount: float, label: str, words: str, source: str) -> Figure:
    accounts.same_currency(view)
    year = accounts.latest(view)
    inputs = {f"{label}, year to {year.end}": view.money(amount)}
    if view.quote and (worth := view.quote.market_cap):
        text = f"The price is {ratio(worth / amount)} times {words}."
        inputs["market value"] = view.money(worth)
        formula, source = f"market value / {label}", _joined(view.security.source, source)
        return Figure(worth / amount, text, formula, inputs, view.quote.day, source=source)
    if (shares := accounts.line(year, "shares")) <= 0:
        raise Absent("The statements give no figure for shares.")
    if year.net_income and year.eps and not near(shares, year.net_income / year.eps):
        raise Absent(_OTHER_SHARES)
    value = _close(view, year) * shares / amount
    inputs["diluted shares"] = f"{shares / _restated(view):,.0f}"
    text = f"The price is approximately {ratio(value)} times {words}."
    formula = f"close × diluted shares / {label}"
    figure = _from_close(view, value, text, formula, inputs, source)
    return replace(figure, caveat=sentences(figure.caveat, "Uses the year's average share count."))


def _close(view: View, year: Statement) -> float:
    """The close as traded, for one of the shares that the statement counts."""
    accounts.same_currency(view)
    close = float(series.current(view.closes, view.day).iloc[-1])
    history = view.security.history
    if view.past and not (view.traded and history and history.splits is not None):
        raise Absent("The source has only adjusted closes, and this needs the price as traded.")
    if not _same_shares(view, year):
        raise Absent(_OTHER_SHARES)
    return close / _restated(view)


def _same_shares(view: View, year: Statement) -> bool:
    history, today = view.security.history, view.security.quote
    splits = splits_after(history, year.end)
    if not (today and today.market_cap and history and history.closes):
        return is_domestic(year) if view.filed else not splits
    # Today's share count shows up a depositary receipt, a second class, or a split not allowed for.
    counted = year.net_income / year.eps if year.net_income and year.eps else year.shares
    if counted and view.filed:
        counted *= view.later_splits
    if not (
        near(counted, today.market_cap / today.price) and near(today.price, history.closes[-1])
    ):
        return False
    if view.filed and is_domestic(year):
        return True
    return not splits or (prod(splits) >= 2 and min(splits) > 1)


def _restated(view: View) -> float:
    """How many of the statements' shares one of the day's is. Yahoo's are in today's shares."""
    return 1 if view.filed else view.later_splits


def _from_close(
    view: View, value: float, text: str, formula: str, inputs: dict[str, str], source: str
) -> Figure:
    caveat = "" if view.traded else "Approximate: from a dividend-adjusted close."
    inputs = {"close": view.money(float(view.closes.iloc[-1]))} | inputs
    source = _joined(view.security.source, source)
    return Figure(value, text, formula, inputs, series.last_day(view.closes), caveat, source)


def _joined(*sources: str) -> str:
    each_once = dict.fromkeys(each for source in sources for each in source.split("; ") if each)
    return "; ".join(each_once)


def _about(view: View) -> str:
    return "" if view.traded else "approximately "


def near(one: float | None, other: float | None) -> bool:
    return bool(one and other and 1 / DRIFT < one / other < DRIFT)
