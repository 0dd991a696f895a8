from playwright.sync_api import expect


def test_the_explorer_from_report_to_saved_page(lab):
    notebook = lab.open("stock_explorer.ipynb").run_all()
    outputs = notebook.outputs

    def tab(name):
        outputs.get_by_role("tab", name=name).click()

    notebook.shows("Apple Inc. (AAPL)")
    notebook.shows("The model's opinion")
    notebook.lacks("close / diluted earnings per share")
    outputs.locator("summary", has_text="P/E is approximately 20.6").click()
    notebook.shows("close / diluted earnings per share")

    notebook.button("How risky is it?").click()
    notebook.shows("These are the model's words")
    outputs.get_by_label("Follow-up").fill("Do they sell pears?")
    outputs.get_by_label("Follow-up").press("Enter")
    notebook.shows("no answer to this was recorded")

    tab("Charts")
    expect(outputs.get_by_role("img").filter(visible=True)).to_have_count(4)
    tab("Comparison")
    notebook.shows("Side by side")
    tab("Portfolio")
    outputs.get_by_label("Weights").fill("60, 0, 40")
    notebook.button("Reweigh").click()
    notebook.shows("to 2022-12-28 was -13.1%")
    tab("Steps")
    notebook.shows('stock_info(ticker="AAPL")')

    outputs.get_by_label("Tickers").fill("NOPE")
    notebook.button("Analyse").click()
    notebook.shows("That did not work")
    outputs.get_by_label("Tickers").fill("home depot")
    outputs.get_by_label("As of").fill("2022-06-30")
    notebook.button("Analyse").click()
    tab("Report")
    notebook.shows("The Home Depot, Inc. (HD)")
    notebook.shows("nothing was recorded for this report")

    notebook.button("Save as a page").click()
    notebook.shows("Saved HD-2022-06-30.html")
    assert "As of 2022-06-30" in (lab.folder / "HD-2022-06-30.html").read_text(encoding="utf-8")
    assert notebook.errors() == []
