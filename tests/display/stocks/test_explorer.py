import pytest

from agentlib.display.stocks import explore


def html(widget):
    own = widget.value if isinstance(getattr(widget, "value", None), str) else ""
    return own + "".join(map(html, getattr(widget, "children", ())))


def press(widget, label):
    if getattr(widget, "description", "") == label:
        widget.click()
    for child in getattr(widget, "children", ()):
        press(child, label)


def tab(explorer, name):
    explorer.tabs.selected_index = explorer.tabs.titles.index(name)
    return html(explorer.pages[explorer.tabs.selected_index])


@pytest.fixture
def explorer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return explore("AAPL, KO")


def test_the_tabs_follow_the_controls(explorer):
    assert list(explorer.metrics.columns) == ["AAPL", "KO"]
    explorer.showing.value = 1
    assert "The Coca-Cola Company (KO)" in tab(explorer, "Report")
    assert "took no steps" in tab(explorer, "Steps")
    explorer.period.value = 5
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
def test_an_error_replaces_the_old_report_until_it_is_mended(explorer, box, text, said):
    before = getattr(explorer, box).value
    getattr(explorer, box).value = text
    press(explorer.root, "Analyse")
    assert said in explorer.message.value and explorer.results.layout.display == "none"
    getattr(explorer, box).value = before
    press(explorer.root, "Analyse")
    assert explorer.message.value == "" and "Apple Inc." in tab(explorer, "Report")


def test_a_missing_ticker_leaves_the_reports_but_no_portfolio(explorer):
    explorer.tickers.value = "AAPL, NOPE, KO"
    press(explorer.root, "Analyse")
    assert "No report on NOPE" in explorer.message.value and len(explorer.reports) == 2
    assert "needs every one" in tab(explorer, "Portfolio")


def test_saving_keeps_an_earlier_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "AMD-2022-12-28.html").write_text("mine", encoding="utf-8")
    press(explore("AMD").root, "Save as a page")
    assert (tmp_path / "AMD-2022-12-28.html").read_text(encoding="utf-8") == "mine"
    assert "Advanced Micro" in (tmp_path / "AMD-2022-12-28-2.html").read_text(encoding="utf-8")
