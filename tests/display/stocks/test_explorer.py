import asyncio
import json
import re
import threading
from pathlib import Path

import pytest

from agentlib import get_model
from agentlib.display.stocks import charts, explore
from agentlib.display.stocks.explorer import TABS
from agentlib.display.view import note
from agentlib.messages import Reply
from agentlib.models.base import Model
from agentlib.plumbing.settings import NOTEBOOKS
from agentlib.stocks import open_market
from agentlib.stocks.advice.followup import SUGGESTED
from agentlib.stocks.markets import sec_identity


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
    assert "10-K filed on 2022-02-22" in tab(explorer, "Accounts")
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


class FirstChoice(Model):
    """Takes the first option wherever a request's schema gives a choice."""

    def __init__(self):
        self.asked = []

    def complete(self, request):
        self.asked.append(request)
        return Reply(json.dumps(self.fill(request.schema)))

    def fill(self, schema):
        if options := schema.get("enum") or ("const" in schema and [schema["const"]]):
            return options[0]
        if "anyOf" in schema:
            return self.fill(schema["anyOf"][0])
        if "items" in schema:
            return [self.fill(schema["items"])]
        if "properties" in schema:
            return {key: self.fill(schema["properties"][key]) for key in schema.get("required", [])}
        return "Rather."


@pytest.fixture
def model():
    return FirstChoice()


def slider(explorer):
    return explorer.pages[0].children[-4].children[0].children[0]


def halved(folder, *tickers):
    """Coca-Cola's prices, but four times as high before 2022-06-15."""
    prices = open_market("sample").evidence("KO").prices["2021-12":].rename("Close")
    for ticker in tickers:
        prices.where(prices.index >= "2022-06-15", prices * 4).to_csv(folder / f"{ticker}.csv")


def test_follow_ups_outlive_analysing_but_stay_with_their_stock_and_day(model):
    explorer = explore("AAPL", model=model)
    press(explorer.root, "How risky is it?")
    for tickers, as_of, kept in ("APPL", "", 1), ("AAPL", "2022-06-30", 0), ("aapl", "", 1):
        explorer.form.tickers.value, explorer.form.as_of.value = tickers, as_of
        press(explorer.root, "Analyse")
        assert (
            explorer.answers.value.count("How risky") == explorer.html().count("How risky") == kept
        )


def test_the_sliders_stay_when_the_question_changes(explorer):
    slider(explorer).value = 0.12
    explorer.form.question.value = "Is it cheap?"
    press(explorer.root, "Analyse")
    assert slider(explorer).value == 0.12 and "Discount rate 14.0%" in tab(explorer, "Report")


def test_running_the_cell_again_brings_everything_back_and_asks_nothing(cell, model):
    first = explore("AAPL", model=model)
    first.form.tickers.value, first.form.period.value = "KO, AAPL, BBY", 5
    press(first.root, "Analyse")
    first.sort.value, first.direction.value, first.weights.value = "pe", True, "1, 2, 3"
    first.showing.value = 1
    press(first.root, "How risky is it?")
    slider(first).value = 0.12
    assert first.reports[1].opinion and first.reports[1].follow_ups[0].answer
    model.asked.clear()
    for _ in range(2):
        again = explore("AAPL", model=model)
        assert again.form.values == first.form.values and again.weights.value == "1, 2, 3"
        assert again.reports[1].opinion == first.reports[1].opinion
        assert again.answers.value == first.answers.value and slider(again).value == 0.12
        assert list(again.watchlist.shown.index) == ["AAPL", "KO", "BBY"] and not model.asked
    assert list(explore("MSFT").metrics) == ["MSFT"]


def test_a_folder_and_its_settled_jumps_come_back_even_after_a_day_without_it(cell, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    halved(folder, "X")
    first = explore()
    first.form.market.value, first.form.folder.value, first.form.tickers.value = "", "mine", "X"
    press(first.root, "Analyse")
    press(first.root, "It was a real move")
    folder.rename("away")
    assert "There is no market" in explore().message.value
    Path("away").rename(folder)
    assert explore().metrics.X["return_1y"] == pytest.approx(-0.722, abs=0.001)


def test_a_doubt_is_settled_with_a_button_and_that_can_be_undone(tmp_path):
    halved(tmp_path, "X")
    explorer = explore("X", tmp_path)
    assert "Which was it?" in html(explorer.doubts) and explorer.metrics.X.isna()["return_1y"]
    press(explorer.root, "It was a split")
    assert "such as 3:2" in html(explorer.doubts)
    press(explorer.root, "It was a real move")
    assert explorer.metrics.X["return_1y"] == pytest.approx(-0.722, abs=0.001)
    assert "Which was it?" not in html(explorer.doubts) and "real move on" in html(explorer.doubts)
    for as_of in "2022-03-31", "":
        explorer.form.as_of.value = as_of
        press(explorer.root, "Analyse")
        assert ("2022-06-15" in html(explorer.root)) == (not as_of)
    press(explorer.root, "Undo")
    assert "Which was it?" in html(explorer.doubts) and explorer.metrics.X.isna()["return_1y"]


def test_a_long_list_is_a_watchlist_and_the_model_is_asked_only_on_request(tmp_path, model):
    tickers = [f"T{n}" for n in range(40)]
    halved(tmp_path, *tickers)
    explorer = explore(", ".join(tickers), tmp_path, model)
    assert list(explorer.watchlist.shown.index) == tickers and not model.asked
    assert html(explorer.doubts).count("Which was it?") == 3 and "37 more" in html(explorer.doubts)
    assert "only about those you pick" in tab(explorer, "Report")
    press(explorer.root, "Ask the model about this stock")
    assert "only about those you pick" not in tab(explorer, "Report")
    assert "This list is long" in saved(explorer)


@pytest.mark.parametrize(
    ("answer", "stored"), [("Use the SEC", "Ann Lee ann@example.com"), ("No, thank you", "none")]
)
def test_the_sec_question_is_asked_once(explorer, monkeypatch, answer, stored):
    monkeypatch.delenv(sec_identity.SETTING, raising=False)
    monkeypatch.setattr(sec_identity, "find_spec", lambda name: True)
    Path(".env").touch()
    assert not explorer.identity.children
    explorer.form.market.value = "yahoo"
    press(explorer.root, "Use the SEC")
    assert "can contact you" in html(explorer.identity) and "needs your name" in html(
        explorer.identity
    )
    name, email, *_ = explorer.identity.children[0].children[1].children
    name.value, email.value = "Ann Lee", "ann@example.com"
    press(explorer.root, answer)
    explorer.form.market.value = "sample"
    explorer.form.market.value = "yahoo"
    assert stored in Path(".env").read_text(encoding="utf-8") and not explorer.identity.children


def test_cancel_returns_at_once_and_the_late_result_is_dropped(explorer, monkeypatch):
    market, asked = explorer.session.market("sample"), []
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


def test_the_questions_that_the_notebook_names_are_recorded_in_any_order():
    explorer = explore("AAPL", model=get_model("replay"))
    notebook = (NOTEBOOKS / "stock_explorer.ipynb").read_text(encoding="utf-8")
    questions = re.findall(r"\*([A-Z][^*\"]+\?)\*", notebook)
    for question in [*questions, *SUGGESTED]:
        explorer.ask.value = question
        press(explorer.root, "Ask")
    assert len(questions) == 4 and all(each.opinion for each in explorer.reports[0].follow_ups)
    assert explorer.answers.value.count("This data cannot answer that") == 1
