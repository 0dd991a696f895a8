import asyncio
import threading
from pathlib import Path

import pytest

from agentlib import get_model
from agentlib.display.stocks import charts, explore
from agentlib.display.stocks.explorer import TABS
from agentlib.display.view import note
from agentlib.stocks import open_market


def html(widget):
    own = widget.value if isinstance(getattr(widget, "value", None), str) else ""
    return own + "".join(map(html, getattr(widget, "children", ())))


def press(widget, label):
    if getattr(widget, "description", "") == label:
        widget.click()
    for child in getattr(widget, "children", ()):
        press(child, label)


def tab(explorer, name):
    explorer.tabs.selected_index = TABS.index(name)
    return html(explorer.pages[explorer.tabs.selected_index])


def saved(explorer, button="Save as a page"):
    press(explorer.root, button)
    return next(Path().glob("*-202*")).read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Pages are saved in a scratch folder, and their charts, which are slow, are only named."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(charts, "chart", lambda draw, alt, size: note(alt))


@pytest.fixture
def explorer():
    return explore("AAPL, KO")


def test_the_tabs_follow_the_controls(explorer):
    assert list(explorer.metrics.columns) == ["AAPL", "KO"]
    explorer.showing.value = 1
    assert "The Coca-Cola Company (KO)" in tab(explorer, "Report")
    assert "took no steps" in tab(explorer, "Steps")
    explorer.form.period.value = 5
    assert "AAPL 209.9%; KO 63.0%" in tab(explorer, "Comparison")
    explorer.weights.value = "1, 0"
    assert "2022-12-28 was 209.9%" in tab(explorer, "Portfolio")
    explorer.weights.value = "1"
    press(explorer.root, "Reweigh")
    assert "2 holdings and 1 weights" in tab(explorer, "Portfolio")


@pytest.mark.parametrize(
    ("box", "text", "said"),
    [("tickers", "NOPE", "NOPE"), ("tickers", "", "Give from 1"), ("as_of", "June", "not a date")],
)
def test_an_error_keeps_the_old_results_and_marks_them(explorer, box, text, said):
    control = getattr(explorer.form, box)
    before, control.value = control.value, text
    press(explorer.root, "Analyse")
    assert said in explorer.message.value and "Out of date" in explorer.stale.value
    assert "Apple Inc." in tab(explorer, "Report")
    control.value = before
    press(explorer.root, "Analyse")
    assert explorer.message.value == explorer.stale.value == ""


def test_what_is_saved_is_what_is_shown(explorer):
    assert "2022-12-28 was -9.1%" in tab(explorer, "Portfolio")
    explorer.weights.value = "60, 40"
    explorer.form.as_of.value = "2021-06-30"
    explorer.assumptions[explorer.reports[0]].rates["discount_rate"] = 0.145
    assert "2022-12-28 was -13.1%" in tab(explorer, "Portfolio")
    page = saved(explorer)
    assert "2022-12-28 was -13.1%" in page and "2021-06-30" not in page
    assert "Discount rate 16.5%" in page and "not what the form says" in explorer.message.value


def test_the_watchlist_is_saved_in_the_order_shown(explorer):
    explorer.sort.value = "return_1y"
    assert explorer.table.value.index("<b>KO") < explorer.table.value.index("<b>AAPL")
    assert [line[:2] for line in saved(explorer, "Save as CSV").splitlines()[1:]] == ["KO", "AA"]


def test_follow_ups_outlive_analysing_but_stay_with_their_stock_and_day():
    model = get_model("scripted", replies=["FINAL ANSWER: Rather."] * 40)
    explorer = explore("AAPL", model=model)
    press(explorer.root, "How risky is it?")
    for tickers, as_of, kept in ("APPL", "", 1), ("AAPL", "2022-06-30", 0), ("aapl", "", 1):
        explorer.form.tickers.value, explorer.form.as_of.value = tickers, as_of
        press(explorer.root, "Analyse")
        assert explorer.answers.value.count("Rather.") == explorer.html().count("How risky") == kept


def test_a_doubt_is_settled_with_a_button(tmp_path):
    prices = open_market("sample").evidence("KO").prices["2021-12":].rename("Close")
    prices.where(prices.index >= "2022-06-15", prices * 4).to_csv(tmp_path / "X.csv")
    explorer = explore("X", tmp_path)
    assert "Which was it?" in html(explorer.doubts) and explorer.metrics.X.isna()["return_1y"]
    press(explorer.root, "It was a split")
    assert "such as 3:2" in explorer.message.value
    press(explorer.root, "It was a real move")
    assert explorer.metrics.X["return_1y"] == pytest.approx(-0.722, abs=0.001)
    assert not explorer.doubts.children


def test_cancel_returns_at_once_and_the_late_result_is_dropped(explorer, monkeypatch):
    market, asked = explorer.form.opened["sample"], []
    began, release, evidence = threading.Event(), threading.Event(), market.evidence

    def slow(text, as_of=None):
        asked.append(text)
        began.set()
        release.wait()
        return evidence(text, as_of)

    async def use():
        explorer.form.tickers.value = "BBY, GE"
        before = set(threading.enumerate())
        press(explorer.root, "Analyse")
        began.wait()
        (worker,) = set(threading.enumerate()) - before
        press(explorer.root, "Cancel")
        assert "Cancelled" in explorer.message.value
        release.set()
        worker.join()
        await asyncio.sleep(0)

    monkeypatch.setattr(market, "evidence", slow)
    asyncio.run(use())
    assert asked == ["BBY"] and list(explorer.metrics) == ["AAPL", "KO"]


def test_a_missing_ticker_leaves_the_reports_but_no_portfolio(explorer):
    explorer.form.tickers.value = "AAPL, NOPE, KO"
    press(explorer.root, "Analyse")
    assert "No report on NOPE" in explorer.table.value and len(explorer.reports) == 2
    assert "needs every one" in tab(explorer, "Portfolio")
    page = saved(explorer)
    assert "No report on NOPE" in page and "needs every one" in page


def test_saving_keeps_an_earlier_page(tmp_path):
    (tmp_path / "AMD-2022-12-28.html").write_text("mine", encoding="utf-8")
    press(explore("AMD").root, "Save as a page")
    assert (tmp_path / "AMD-2022-12-28.html").read_text(encoding="utf-8") == "mine"
    assert "Advanced Micro" in (tmp_path / "AMD-2022-12-28-2.html").read_text(encoding="utf-8")
