import re
from dataclasses import replace

import pytest
from markupsafe import Markup

from agentlib.display.stocks import ReportView, accounts_chart, growth_chart, price_chart
from agentlib.display.stocks.panels import accounts_panel, dividends_panel
from agentlib.display.stocks.views import panels_view
from agentlib.errors import FileError
from agentlib.stocks import advise
from agentlib.stocks.markets.records import Filing, Statement


@pytest.fixture(scope="module")
def report():
    return advise("AAPL", "sample")


def test_both_forms_hold_every_finding_its_caveat_and_the_date(report):
    view = ReportView(report)
    for shown in (view.text(), Markup(view.html()).striptags()):
        assert all(f.text in shown and f.caveat in shown for f in report.findings)
        assert "2022-12-28" in shown and "sample data" in shown
        assert shown.count("not financial advice") == 1
    assert "close / diluted earnings per share" in view.html() and "≈ 20.6" in view.html()


def test_no_pixels_are_in_what_nbval_compares(report):
    assert "data:image" not in ReportView(report).html()
    data, _ = growth_chart(report.evidence)._repr_mimebundle_()
    assert set(data) == {"text/plain", "image/png"}


def test_the_growth_chart_agrees_with_the_findings(report):
    assert growth_chart(report.evidence).text() == (
        "Return from 2021-12-28 to 2022-12-28: AAPL -29.3%; S&P 500 price index -21.0%"
    )
    assert "AAPL 209.9%" in growth_chart(report.evidence, years=5).text()


def test_charts_keep_to_what_is_known():
    past = advise("AAPL", "sample", as_of="2022-06-30").evidence
    assert "to 2022-06-30" in growth_chart(past).text() and price_chart(past).png
    assert accounts_chart(past).text().endswith("2020-09, 2021-09")
    assert "no revenue on record" in accounts_chart(advise("BBY", "sample").evidence).text()


def test_ten_years_of_accounts_and_dividends_open_to_their_filings(report):
    accounts, dividends = accounts_panel(report.evidence), dividends_panel(report.evidence)
    assert len(accounts.table.columns) == len(dividends.table.columns) == 10
    latest = accounts.table["Sep 2022"]
    assert [*latest[["Revenue", "Free cash flow", "Earnings per share"]]] == [
        "394.3",
        "111.4",
        "6.11",
    ]
    assert "billions of USD" in accounts.lead and dividends.table.iloc[0, -1] == "0.90"
    opened = re.findall(r"<details>(.*?)</details>", panels_view([accounts]).html(), re.S)
    assert len(opened) == (accounts.table != "–").sum().sum()
    assert "394.3" in opened[9] and "10-K filed on 2022-10-28" in opened[9]


def test_a_figure_that_a_model_copied_is_starred():
    accounts = accounts_panel(advise("KO", "sample").evidence)
    assert accounts.table.loc["Capital spending"].iloc[-1].endswith("*")
    assert not accounts.table.loc["Revenue"].iloc[-1].endswith("*")
    assert "transcribed by a model" in accounts.notes[-1]


@pytest.mark.parametrize("url", ["https://www.sec.gov/Archives/1", "https://example.com/1"])
def test_only_an_address_at_the_sec_is_a_link(report, url):
    filing = Filing(form="10-K", filed="2022-10-28", url=url)
    year = Statement(end="2022-09-24", revenue=5e6, filings={"revenue": filing})
    html = panels_view(
        [accounts_panel(replace(report.evidence, statements=[year], trends={}))]
    ).html()
    assert (f'href="{url}"' in html) == ("sec.gov" in url)


def test_saving_never_replaces_a_file_of_another_kind(report, tmp_path):
    (tmp_path / "AAPL.csv").write_text("prices", encoding="utf-8")
    with pytest.raises(FileError, match="left alone"):
        report.save(tmp_path / "AAPL.csv")
    assert (tmp_path / "AAPL.csv").read_text(encoding="utf-8") == "prices"
