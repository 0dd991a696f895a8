import socket

from playwright.sync_api import expect

from agentlib.display.stocks import charts, save_page
from agentlib.display.view import note
from agentlib.stocks import advise, open_market


def test_the_explorer_from_report_to_saved_page(lab):
    notebook = lab.open("stock_explorer.ipynb").run_all()
    outputs = notebook.outputs

    def tab(name):
        outputs.get_by_role("tab", name=name).click()

    notebook.shows("Watchlist")
    notebook.shows("Apple Inc. (AAPL)")
    notebook.shows("The recommendation")
    notebook.lacks("close / diluted earnings per share")
    outputs.locator("summary", has_text="P/E is approximately 20.6").filter(visible=True).click()
    notebook.shows("close / diluted earnings per share")

    notebook.button("How risky is it?").click()
    expect(notebook.button("How risky is it?")).to_be_disabled()
    outputs.get_by_label("Follow-up").fill("Do they sell pears?")
    outputs.get_by_label("Follow-up").press("Enter")
    notebook.shows("nothing was recorded for this question")

    tab("Charts")
    expect(outputs.get_by_role("img").filter(visible=True)).to_have_count(3)
    tab("Accounts")
    notebook.lacks("10-K filed on 2022-10-28")
    outputs.locator("summary").get_by_text("394.3", exact=True).click()
    notebook.shows("10-K filed on 2022-10-28")
    tab("Comparison")
    notebook.shows("Side by side")
    tab("Portfolio")
    outputs.get_by_label("Weights").fill("60, 0, 40")
    notebook.button("Reweigh").click()
    notebook.shows("to 2022-12-28 was -13.1%")
    tab("Steps")
    notebook.shows("The agent's steps")

    outputs.get_by_label("Tickers").fill("NOPE")
    notebook.button("Analyse").click()
    notebook.shows("That did not work")
    notebook.shows("Out of date")
    tab("Report")
    notebook.shows("Do they sell pears?")
    outputs.get_by_label("Tickers").fill("home depot")
    outputs.get_by_label("As of").fill("2022-06-30")
    outputs.get_by_label("As of").press("Enter")
    notebook.shows("The Home Depot, Inc. (HD)")
    notebook.lacks("Do they sell pears?")

    notebook.button("Save as a page").click()
    notebook.shows("Saved HD-2022-06-30.html")
    assert "As of 2022-06-30" in (lab.folder / "HD-2022-06-30.html").read_text(encoding="utf-8")
    assert notebook.errors() == []

    notebook.command("docmanager:save").page.reload()
    notebook.shows("Run the cell")
    notebook.shows("The Home Depot, Inc. (HD)")
    notebook.lacks("Apple Inc. (AAPL)")

    notebook.restart()
    notebook.run_all()
    expect(outputs.get_by_label("Tickers")).to_have_value("home depot")
    outputs.get_by_label("Tickers").fill("AAPL")
    outputs.get_by_label("As of").fill("")
    notebook.button("Analyse").click()
    notebook.shows("Do they sell pears?")


def test_a_silent_yahoo_can_be_cancelled_and_enter_tries_again(lab):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        notebook = lab.run(
            f"""
from curl_cffi import requests
from agentlib.display.stocks import explore
from agentlib.stocks import open_market

class Silent(requests.Session):
    def request(self, method, url, timeout, **_):
        url = "http://127.0.0.1:{silent.getsockname()[1]}"
        return super().request(method, url, timeout=timeout)

explore("", open_market("yahoo", session=Silent(trust_env=False)))
"""
        )
        tickers = notebook.outputs.get_by_label("Tickers")
        tickers.fill("AAPL, MSFT, KO")
        tickers.press("Enter")
        notebook.shows("Fetching AAPL")
        notebook.button("Cancel").click()
        notebook.shows("Cancelled.")
        tickers.press("Enter")
        notebook.shows("Fetching")
        notebook.shows("No report on KO: Yahoo did not answer in time")


def test_the_saved_page_sorts_and_fits_a_phone(lab, tmp_path):
    reports = [advise(ticker, "sample") for ticker in ("AMD", "XOM", "KO")]
    save_page(reports, tmp_path / "page.html")
    with lab.browser.new_page(viewport={"width": 390, "height": 800}) as page:
        page.goto((tmp_path / "page.html").as_uri())

        def order():
            links = page.locator("#watchlist td a").all()
            return [a.inner_text() for a in sorted(links, key=lambda a: a.bounding_box()["y"])]

        for expected in ["XOM", "KO", "AMD"], ["AMD", "KO", "XOM"]:
            page.locator("label", has_text="1-year return").filter(visible=True).click()
            assert order() == expected
        hidden = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).length"
        assert page.locator("html, div:has(> table)").evaluate_all(hidden) == 0
        shrunk = "all => all.map(e => e.clientWidth / e.getAttribute('width'))"
        assert min(page.locator("img").filter(visible=True).evaluate_all(shrunk)) > 0.85
        with page.expect_download() as download:
            page.get_by_text("Save the watchlist as CSV").click()
        assert "Exxon Mobil" in download.value.path().read_text(encoding="utf-8")
        page.get_by_label("Contents").get_by_text("KO").click()
        page.get_by_label("KO", exact=True).get_by_text("Every finding").click()
        expect(page.locator("#report-3").get_by_role("heading", name="Every f")).to_be_in_viewport()


def test_a_page_of_many_reports_is_short_until_one_is_opened(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(charts, "chart", lambda draw, alt, size: note(alt))  # Charts are slow.
    sample = open_market("sample")
    save_page([advise(each, sample, peers=[]) for each in sample.tickers()], tmp_path / "page.html")
    with lab.browser.new_page(viewport={"width": 390, "height": 800}) as page:
        page.goto((tmp_path / "page.html").as_uri())
        size = page.locator("html").evaluate("all => [all.scrollWidth, all.scrollHeight]")
        assert size[0] == 390 and size[1] < 8000
        page.locator("summary", has_text="Walmart Inc. (WMT)").click()
        expect(page.get_by_role("heading", name="Walmart Inc. (WMT)")).to_be_visible()
