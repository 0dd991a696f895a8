import pytest
from markupsafe import Markup

from agentlib.display.stocks import ReportView, accounts_chart, growth_chart, price_chart
from agentlib.errors import FileError
from agentlib.stocks import advise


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
    assert accounts_chart(past).text().endswith("AAPL: 2021-09")
    assert "no revenue on record" in accounts_chart(advise("AMD", "sample").evidence).text()


def test_saving_never_replaces_a_file_of_another_kind(report, tmp_path):
    (tmp_path / "AAPL.csv").write_text("prices", encoding="utf-8")
    with pytest.raises(FileError, match="left alone"):
        report.save(tmp_path / "AAPL.csv")
    assert (tmp_path / "AAPL.csv").read_text(encoding="utf-8") == "prices"
