import csv
import io

import pytest

from agentlib.display.stocks import ReportView, growth_chart
from agentlib.display.stocks.outline import portfolio_tables
from agentlib.display.stocks.overview import comparison_views
from agentlib.display.stocks.watchlist import Watchlist, cell
from agentlib.errors import FileError
from agentlib.stocks import advise, open_market
from agentlib.stocks.portfolio import portfolio


@pytest.fixture(scope="module")
def reports():
    return [advise(t, "sample") for t in ("BBY", "AAPL", "KO", "GE", "HD", "XOM", "PG", "WMT")]


def rows(table):
    return list(csv.DictReader(io.StringIO(table.csv().decode("utf-8-sig"))))


@pytest.mark.parametrize(("ascending", "order"), [(True, "AAPL KO BBY"), (False, "KO AAPL BBY")])
def test_an_unknown_figure_sorts_last_either_way(reports, ascending, order):
    assert list(Watchlist(reports[:3], by="pe", ascending=ascending).shown.index) == order.split()


def test_the_csv_has_plain_numbers_and_the_tickers_that_failed(reports):
    shop, apple, missed = rows(Watchlist(reports[:2], ["No report on NOPE"]))
    assert float(apple["return_1y"]) == pytest.approx(-0.293, abs=0.001) and shop["pe"] == ""
    assert (apple["price_is"], missed["notes"]) == ("adjusted close", "No report on NOPE")


@pytest.mark.parametrize(
    ("text", "written"),
    [("=1+1", "'=1+1"), (" @SUM(A1)", "' @SUM(A1)"), ("A;-2+3", "A;'-2+3"), ("Coca-Cola", None)],
)
def test_no_text_in_the_csv_can_run_as_a_formula(reports, text, written):
    assert rows(Watchlist(reports[:1], [text]))[-1]["notes"] == (written or text)


def test_saving_replaces_only_an_earlier_watchlist(reports, tmp_path):
    for count in 1, 2:
        Watchlist(reports[:count]).save(tmp_path / "list.csv")
    assert len((tmp_path / "list.csv").read_bytes().splitlines()) == 3
    (tmp_path / "AAPL.csv").write_bytes(b"Date,Close")
    with pytest.raises(FileError, match="left alone"):
        Watchlist(reports).save(tmp_path / "AAPL.csv")
    assert (tmp_path / "AAPL.csv").read_bytes() == b"Date,Close"


def test_a_note_is_given_once(reports):
    notes = Watchlist(reports[:4]).notes
    assert len(notes) == 3 and "no accounts for BBY, GE:" in notes[1]
    assert notes[2].startswith("KO: Figures marked")


def test_eight_tickers_are_compared_in_two_blocks(reports):
    html = comparison_views(reports)[0].html()
    assert html.count("<table") == 2 and html.count("Adjusted close") == 2


def test_many_tickers_get_a_ranking_and_only_the_extreme_correlations(reports):
    chart = comparison_views(reports)[1].text()
    assert chart.startswith("Return from 2021-12-28 to 2022-12-28: XOM 82.7%; KO 11.2%")
    sample = open_market("sample")
    mix = portfolio([sample.evidence(ticker) for ticker in sample.tickers()])
    _, pairs = portfolio_tables(mix).values()
    assert len(pairs) == 10 and pairs.index[0] in ("BAC and JPM", "CVX and XOM")


def test_a_stock_that_halved_has_no_score_until_that_is_settled(reports, tmp_path):
    prices = reports[2].evidence.prices["2021":].rename("Close")
    prices.where(prices.index >= "2022-03-15", prices * 2).to_csv(tmp_path / "X.csv")
    market = open_market(tmp_path)
    doubted = advise("X", market)
    for shown in ReportView(doubted).html(), ReportView(doubted).text():
        assert "There is no score" in shown and "No finding counts" not in shown
    assert cell(doubted, "groups") == ("no score", None)
    market.settle("X", "2022-03-15", "real")
    assert cell(advise("X", market), "groups").value < 0


def test_monthly_closes_are_not_called_daily(reports, tmp_path):
    for report in reports[1:3]:
        monthly = report.evidence.prices.resample("MS").first().rename("Adj Close")
        monthly.to_csv(tmp_path / f"{report.evidence.ticker}.csv")
    mix = portfolio([open_market(tmp_path).evidence(t) for t in ("KO", "AAPL")], years=3)
    assert "Correlation of monthly returns" in portfolio_tables(mix)


def test_a_doubt_in_the_benchmark_does_not_shorten_the_chart(reports, tmp_path):
    apple = reports[1].evidence
    apple.prices["2021-12":].rename("Close").to_csv(tmp_path / "AAPL.csv")
    index = apple.benchmark["2021-12":].rename("Close")
    index.where(index.index >= "2022-06-15", index * 4).to_csv(tmp_path / "SPY.csv")
    chart = growth_chart(open_market(tmp_path).evidence("AAPL"))
    assert chart.text() == "Return from 2021-12-28 to 2022-12-28: AAPL -29.3%"
