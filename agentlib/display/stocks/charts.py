"""A report's charts. Each carries its date and source, and is a note if it has nothing to show."""

from collections.abc import Callable
from datetime import date
from functools import partial
from textwrap import fill
from typing import Any

import pandas as pd

from agentlib.display.charts import chart
from agentlib.display.html import COLOURS, brief
from agentlib.display.stocks.panels import scale_of
from agentlib.display.view import View, note
from agentlib.stocks.analysis import series
from agentlib.stocks.analysis.evidence import Evidence
from agentlib.stocks.compare import price_label, shared_closes
from agentlib.stocks.wording import percent

SIZE, NARROW = (9.0, 3.3), (4.0, 3.5)  # Inches. A narrow chart can be read on a phone.
FEWEST_POINTS = 5
TOO_FEW = "There are too few prices to draw."
MOST_BARS = 30
DASHES = ["-", (0, (5, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)), (0, (9, 2))]


def price_charts(evidence: Evidence, years: int = 1) -> list[Callable[..., View]]:
    """Each of these takes `narrow`, and draws a chart."""
    return [partial(kind, evidence, years) for kind in (growth_chart, price_chart, drawdown_chart)]


def record_charts(evidence: Evidence) -> list[Callable[..., View]]:
    kinds = {accounts_chart: evidence.statements, dividends_chart: evidence.dividends}
    return [partial(kind, evidence) for kind, years in kinds.items() if years]


def growth_chart(evidence: Evidence, years: int = 1, narrow: bool = False) -> View:
    """The return so far of the stock and of its benchmark, over the same days."""
    prices, name = _period(evidence, years), evidence.benchmark_name or ""
    lines = prices.to_frame(evidence.ticker)
    if evidence.benchmark is not None:
        both = series.shared(prices, evidence.benchmark)
        cut = "doubt" in evidence.benchmark.attrs
        if len(both) >= FEWEST_POINTS and not (cut and both.index[0] > prices.index[0]):
            lines = both.set_axis([evidence.ticker, name], axis="columns")
    if len(lines) < FEWEST_POINTS:
        return note(TOO_FEW)
    credit = _credit(evidence, evidence.prices_label)
    return returns_chart(lines / lines.iloc[0], credit, name, narrow)


def returns_chart(
    growth: pd.DataFrame, credit: str, benchmark: str | None = None, narrow: bool = False
) -> View:
    """A line for each column of what 1 grew to, or a bar if there are too many to tell apart."""
    title = f"Return from {growth.index[0]:%Y-%m-%d} to {growth.index[-1]:%Y-%m-%d}"
    if len(growth.columns) > len(DASHES):
        return _ranking(growth.iloc[-1] - 1, title, credit, narrow)
    ends = {name: f"{brief(name, 24)} {percent(growth[name].iloc[-1] - 1)}" for name in growth}

    def draw(axes: Any) -> None:
        for (name, label), dashes in zip(ends.items(), DASHES, strict=False):
            grey = {"color": COLOURS["plain"]} if name == benchmark else {}
            axes.plot(growth[name].dropna() - 1, label=label, linestyle=dashes, **grey)
        axes.axhline(0, color=COLOURS["plain"], linewidth=0.7)
        _in_percent(axes.yaxis)

    return _over_time(draw, title, credit, "; ".join(ends.values()), narrow)


def _ranking(returns: "pd.Series[float]", title: str, credit: str, narrow: bool) -> View:
    returns = returns.sort_values(ascending=False)
    if len(returns) > MOST_BARS:
        half = MOST_BARS // 2
        title += f": the best and worst {half} of {len(returns)}"
        returns = pd.concat([returns.head(half), returns.tail(half)])

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        colours = [COLOURS["problem" if each < 0 else "observation"] for each in returns]
        names = [brief(name, 12) for name in returns.index]
        bars = axes.barh(range(len(returns)), returns, color=colours, tick_label=names)
        axes.bar_label(bars, returns.map(percent), padding=3, fontsize=9)
        axes.use_sticky_edges = False
        axes.margins(x=0.3 if narrow else 0.1, y=0.01)
        axes.invert_yaxis()
        axes.grid(False)
        axes.set_title(fill(title, 36) if narrow else title)
        _in_percent(axes.xaxis)
        _finish(figure, credit, narrow)

    shows = "; ".join(f"{name} {percent(each)}" for name, each in returns.items())
    size = (NARROW if narrow else SIZE)[0], 1.3 + 0.22 * len(returns)
    return chart(draw, f"{title}: {shows}", size)


def price_chart(evidence: Evidence, years: int = 1, narrow: bool = False) -> View:
    period, closes = _period(evidence, years), evidence.closes
    if len(period) < FEWEST_POINTS:
        return note(TOO_FEW)

    def draw(axes: Any) -> None:
        axes.plot(closes.loc[period.index[0] :], label=brief(evidence.ticker))
        for days, dashes in zip((50, 200), DASHES[1:], strict=False):
            if f"average_{days}d" in evidence.figures:
                average = closes.rolling(days).mean().loc[period.index[0] :]
                axes.plot(average, label=f"{days}-day average", linestyle=dashes, linewidth=1.4)

    basis = evidence.prices_label if closes.equals(evidence.prices) else "Close"
    title = price_label([evidence]) + (f" in {evidence.currency}" if evidence.currency else "")
    shows = f"{evidence.ticker} and its averages"
    return _over_time(draw, title, _credit(evidence, basis), shows, narrow)


def drawdown_chart(evidence: Evidence, years: int = 1, narrow: bool = False) -> View:
    falls = series.drawdowns(_period(evidence, years))
    if len(falls) < FEWEST_POINTS:
        return note(TOO_FEW)
    worst = f"{brief(evidence.ticker)}, worst {percent(falls.min())}"

    def draw(axes: Any) -> None:
        axes.plot(falls, color=COLOURS["problem"], linewidth=1.2, label=worst)
        axes.fill_between(falls.index, falls, color=COLOURS["problem"], alpha=0.18, linewidth=0)
        _in_percent(axes.yaxis)

    title = "Drawdown: the fall from the highest price so far in this period"
    return _over_time(draw, title, _credit(evidence, evidence.prices_label), worst, narrow)


def accounts_chart(evidence: Evidence, narrow: bool = False) -> View:
    revenues = {year.end: year.revenue for year in evidence.statements if year.revenue}
    if not revenues:
        return note("There is no revenue on record, so there is no chart of revenue and margins.")
    scale, unit = scale_of(evidence)
    source = "Its filings" if evidence.statements[-1].filings else evidence.source

    def draw(figure: Any) -> None:
        left, right = figure.subplots(*((2, 1) if narrow else (1, 2)), sharex=True)
        _yearly_bars(left, {end: amount / scale for end, amount in revenues.items()}, "{:,.0f}")
        left.set_title(f"Revenue, in {unit}")
        for kind, marker in ("gross", "s"), ("operating", "^"), ("profit", "o"):
            if trend := evidence.trends.get(f"{kind}_margin"):
                right.plot(pd.Series(trend.values), marker=marker, label=trend.label)
        right.axhline(0, color=COLOURS["plain"], linewidth=0.7)
        right.set_title("Margins, as a share of revenue")
        right.tick_params(axis="x", labelsize=8.5)
        _in_percent(right.yaxis)
        _finish(figure, f"{evidence.ticker} as of {evidence.as_of} · {source}", narrow)

    years = ", ".join(f"{end:%Y-%m}" for end in revenues)
    shows = f"Revenue and margins of {evidence.ticker}: {years}"
    return chart(draw, shows, (NARROW[0], 5.0) if narrow else SIZE)


def dividends_chart(evidence: Evidence, narrow: bool = False) -> View:
    if not (paid := evidence.dividends):
        return note("There are no dividends on record.")
    source = "Its filings" if paid[-1].filing else paid[-1].source
    title = "Dividends per share" + (f", in {paid[-1].currency}" if paid[-1].currency else "")

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        _yearly_bars(axes, {each.end: each.per_share for each in paid}, "{:,.2f}")
        axes.set_title(title)
        _finish(figure, f"{evidence.ticker} as of {evidence.as_of} · {source}", narrow)

    shows = "; ".join(f"{each.end:%Y-%m} {each.per_share:,.2f}" for each in paid)
    return chart(draw, f"{title}: {shows}", NARROW if narrow else SIZE)


def _yearly_bars(axes: Any, amounts: dict[date, float], style: str) -> None:
    """Each bar stands at its date, so that a missing year leaves a gap."""
    ends = list(amounts)
    bars = axes.bar(ends, list(amounts.values()), width=240)
    axes.bar_label(bars, fmt=style, padding=2, fontsize=8)
    axes.set_xticks(ends, [end.strftime("%b\n%Y") for end in ends], fontsize=8.5)
    axes.margins(x=0.4 / len(ends), y=0.15)


def _period(evidence: Evidence, years: int) -> "pd.Series[float]":
    return shared_closes([evidence], years).iloc[:, 0]


def _credit(evidence: Evidence, basis: str) -> str:
    return f"{evidence.ticker} as of {evidence.as_of} · {evidence.source} · {basis}"


def _over_time(
    draw: Callable[[Any], None], title: str, credit: str, shows: str, narrow: bool
) -> View:
    from matplotlib.dates import AutoDateLocator, DateFormatter

    def framed(figure: Any) -> None:
        axes = figure.subplots()
        draw(axes)
        axes.margins(x=0)
        first, last = axes.get_xlim()
        fewest, most = (2, 4) if narrow else (3, 8)
        axes.xaxis.set_major_locator(AutoDateLocator(minticks=fewest, maxticks=most))  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_formatter(DateFormatter("%Y-%m" if last - first > 180 else "%Y-%m-%d"))  # type: ignore[no-untyped-call]
        axes.set_title(fill(title, 38) if narrow else title)
        _finish(figure, credit, narrow)

    return chart(framed, f"{title}: {shows}", NARROW if narrow else SIZE)


def _finish(figure: Any, credit: str, narrow: bool) -> None:
    """The credit goes above, and the legend below, where it covers no line."""
    figure.suptitle(fill(brief(credit, 150), 56 if narrow else 160), x=0.005, ha="left", fontsize=9)
    if figure.axes[-1].get_legend_handles_labels()[1]:
        figure.legend(loc="outside lower center", fontsize=9, ncols=2 if narrow else 5)


def _in_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda value, _: f"{round(100 * value, 4):z,g}%")
