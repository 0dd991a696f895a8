import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from typer.testing import CliRunner

from agentlib.errors import FileError, UsageError
from agentlib.stocks import markets
from agentlib.stocks.analysis.market import open_market
from agentlib.stocks.markets import price_files
from agentlib.stocks.markets.records import MarketError, UnknownSymbol
from agentlib.stocks.markets.snapshot import save_snapshot

DAYS, CLOSES = [date(2024, 1, 12), date(2024, 1, 16)], [1234.5, 1240.25]
SAME = {
    "yahoo": "Date,Open,Close,Adj Close\n2024-01-12,1,1234.5,1234.5\n2024-01-15,null,null,null\n"
    "2024-01-16,1,1240.25,1240.25",
    "yahoo page": "Date\tClose*\tAdj Close**\nJan 16, 2024\t1,240.25\t1,240.25\n"
    "Jan 16, 2024\t0.25 Dividend\nJan 12, 2024\t1,234.50\t1,234.50\n*Close adjusted for splits.",
    "yfinance": "Price,Close,High\nTicker,X,X\nDate,,\n2024-01-12 00:00:00-05:00,1234.5,1\n"
    "2024-01-16 00:00:00-05:00,1240.25,1",
    "nasdaq": "Date,Close/Last,Volume\n01/16/2024,$1240.25,5\n01/12/2024,$1234.50,5",
    "stooq": "<TICKER>,<DATE>,<TIME>,<CLOSE>\nX.US,20240112,0,1234.5\nX.US,20240116,0,1240.25",
    "stooq in polish": "Data,Zamkniecie\n2024-01-12,1234.5\n2024-01-16,1240.25",
    "continental": "\ufeffMy shares;\r\n\r\nDATE; close \r\n12.01.2024;1.234,50 €\r\n;\r\n"
    "16.01.2024;1 240,25 €\r\n",
    "spreadsheet": 'Date,Price,\n12-Jan-24,"1,234.50",\n16-Jan-24,"1,240.25",\nAverage,"1,237.38",',
    "day counts": "Date,Close\n45303,1234.5\n45307,1240.25",
    "repeated row": "Date,X\n2024/1/12,1234.5\n2024/1/16,1240.25\n2024/1/16,1240.25",
    "pence, bare": "Date,Close GBp\n2024-01-12,123450\n2024-01-16,124025",
    "unix seconds": "time,close\n1705069800,1234.5\n1705415400,1240.25",
    "unix milliseconds": "timestamp,close\n1705017600000,1234.5\n1705363200000,1240.25",
    "year first": "Date,Close\n24/01/12,1234.5\n24/01/16,1240.25",
    "two-digit year": "Date,Close\n16/01/24,1240.25\n12/01/24,1234.5",
    "long dates": 'Date,Close\n"Friday, January 12th, 2024",1234.5\n16 January 2024,1240.25',
    "french": "Date;Clôture\n12/01/2024;1234,5\n16/01/2024;1240,25",
    "pence": "Date,Close (GBp)\n2024-01-12,123450\n2024-01-16,124025",
}
REFUSED = {
    "day first or month first": "Date,Close\n01/02/2024,1\n01/03/2024,2",
    "decimal mark or a thousands mark": "Date;Close\n2024-01-12;1.234\n2024-01-16;1.240",
    "add a 0 to this": 'Date,Close\n2024-01-12,"2,450"\n2024-01-16,"2,462"',
    "line 3: '1.003' could hold": "Date,Close\n2024-01-12,998\n2024-01-16,1.003",
    "line 2: '2.450' could hold": "Date\tClose\n20240112\t2.450",
    "line 2: '2.451' could hold": "Date;Close;Volume\n2024-01-12;2.451;61234",
    "line 3: '1.002' could hold": "Date\tClose\n2024-01-12\t998\n2024-01-16\t1.002",
    "day first or year first": "Date,Close\n24/01/15,1\n24/01/16,2\n24/01/17,3",
    "line 3: 'soon' is not a date": "Date,Close\n2024-01-12,1\nsoon,2",
    "line 2: '1x' is not a number": "Date,Close\n2024-01-12,1x",
    "line 2: '0' is not a price": "Date,Close\n2024-01-12,0",
    "another price on line 2": "Date,Close\n2024-01-12,1\n2024-01-12,2",
    "more cells than the header": "Date,Close\n2024-01-12,1,234.50",
    "cut short": "Date,Close,Volume\n2024-01-12,1234.5,7\n2024-01-16,12",
    "several tickers": "Date,Symbol,Close\n2024-01-12,A,1\n2024-01-16,B,2",
    "mixes currencies": "Date,Close\n2024-01-12,£1\n2024-01-16,€2",
    "two 'close' columns": "Date,Close,Close\n2024-01-12,1,2",
    "in the future": "Date,Close\n2199-01-12,1",
    "no prices": "Date,Close\n",
    "no header": "2024-01-12,1",
}


def folder_of(path, **files):
    for name, text in files.items():
        (path / f"{name}.csv").write_bytes(text.encode())
    return open_market(path)


def as_csv(prices, heading="Adj Close"):
    return prices.rename(heading).to_csv()


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_exports_read_alike(tmp_path, text):
    history = folder_of(tmp_path, X=text).security("x").history
    assert (history.days, history.closes) == (DAYS, CLOSES)


@pytest.mark.parametrize(("cause", "text"), REFUSED.items(), ids=REFUSED)
def test_what_cannot_be_read_for_certain_is_refused(tmp_path, cause, text):
    with pytest.raises(FileError, match=cause):
        folder_of(tmp_path, X=text).evidence("X")


@given(st.lists(st.sampled_from([*'0123,;"\n-/.$e ', "2024-01-12,", "\n1/13/24,", "²", "\0"])))
def test_any_text_gives_a_report_or_a_clear_error(tmp_path, pieces):
    try:
        evidence = folder_of(tmp_path, X="Date,Close\n" + "".join(pieces)).evidence("X")
    except FileError as error:
        assert "X.csv" in str(error)
    else:
        assert evidence.doubts or evidence.metrics["price"] > 0


@pytest.mark.parametrize(
    ("rest", "close"),
    [('"0,15%"', 2450), ('"7,42B"', 2450), ("0.15%", 2.45), ('"1,234,567"', 2.45)],
)
def test_another_column_shows_which_mark_is_decimal(tmp_path, rest, close):
    market = folder_of(tmp_path, X=f"Data,Último,Var\n16.01.2024,2.450,{rest}")
    assert market.evidence("X").metrics["price"] == close


@pytest.mark.parametrize(
    "text",
    [
        "Date,Close\n2017-01-03,24.347\n2017-01-04,25",
        "Date;Close\n2017-01-03;24,347\n2017-01-04;25,000",
        "<DATE>\t<CLOSE>\t<TICKVOL>\n2017.01.03\t24.347\t61234\n2017.01.04\t25.000\t870",
    ],
)
def test_three_decimals_are_read_where_the_file_shows_its_convention(tmp_path, text):
    assert folder_of(tmp_path, X=text).security("X").history.closes == [24.347, 25]


def test_a_file_that_changes_is_read_again(tmp_path):
    market = folder_of(tmp_path, X="Date,Close\n2024-01-12,5")
    assert market.evidence("X").metrics["price"] == 5
    folder_of(tmp_path, X="Date,Close\n2024-01-12,50", Y="Date,Close\n2024-01-12,7")
    assert [market.evidence(ticker).metrics["price"] for ticker in "XY"] == [50, 7]


def test_adding_a_zero_settles_three_decimals(tmp_path):
    market = folder_of(tmp_path, X="Date;Close\n2024-01-12;2.4500\n2024-01-16;2.462")
    assert market.security("X").history.closes == [2.45, 2.462]


@pytest.mark.parametrize(
    ("heading", "currency", "price"),
    [
        ("Close GBP", "GBP", 250),
        ("close_usd", "USD", 250),
        ("Adj Close in €", "EUR", 250),
        ("Price (p)", "GBP", 2.5),
        ("Close [GBX]", "GBP", 2.5),
        ("Close (THB)", "THB", 250),
    ],
)
def test_a_heading_names_the_currency(tmp_path, heading, currency, price):
    evidence = folder_of(tmp_path, X=f"Date,{heading}\n2024-01-12,250").evidence("X")
    assert (evidence.currency, evidence.metrics["price"]) == (currency, price)


def test_unix_times_of_midnight_in_tokyo_fall_on_their_own_days(tmp_path):
    market = folder_of(tmp_path, X="Date,Close\n1704985200,5\n1705244400,6")
    assert market.security("X").history.days == [date(2024, 1, 12), date(2024, 1, 15)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_as_the_cause(tmp_path, encoding):
    (tmp_path / "X.csv").write_text("Date,Close\n2024-01-12,£12.50", encoding=encoding)
    with pytest.raises(FileError, match="not in the UTF-8 encoding"):
        open_market(tmp_path).evidence("X")


def test_a_path_pasted_in_quotes(tmp_path):
    folder_of(tmp_path, X=SAME["yahoo"])
    assert open_market(f' "{tmp_path}" ').tickers() == ["X"]


def test_a_huge_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(price_files, "LARGEST", 10)
    with pytest.raises(FileError, match="larger than the limit"):
        folder_of(tmp_path, X=SAME["yahoo"]).evidence("X")


def test_own_files_give_the_same_figures_as_the_sample(tmp_path, sample):
    apple = sample.evidence("AAPL")
    files = {"aapl_us_d": as_csv(apple.prices[::-1]), "^spx_d": as_csv(apple.benchmark, "Close")}
    own = folder_of(tmp_path, **files, broken="not prices").evidence("aapl")
    for name in "return_1y", "benchmark_return_1y", "volatility_1y", "beta_1y":
        assert own.metrics[name] == approx(apple.metrics[name])
    assert (own.currency, own.metrics["pe"], own.sample) == (None, None, False)


def test_weekly_closes_and_gaps_give_a_return_but_no_risk(tmp_path, sample):
    prices = sample.evidence("KO").prices
    gap = prices.drop(prices["2022-03":"2022-05"].index)
    market = folder_of(tmp_path, WEEKLY=as_csv(prices[::-5]), GAP=as_csv(gap))
    for ticker in market.tickers():
        evidence = market.evidence(ticker)
        assert evidence.metrics["return_1y"] > 0
        for name in "volatility_1y", "max_drawdown_1y", "average_200d":
            assert "daily closes" in evidence.absent[name]


def test_a_benchmark_for_other_dates_is_not_compared(tmp_path, sample):
    coke = sample.evidence("KO")
    market = folder_of(tmp_path, KO=as_csv(coke.prices), SPY=as_csv(coke.benchmark[:"2022-10"]))
    assert "same year" in market.evidence("KO").absent["benchmark_return_1y"]


def test_an_unadjusted_split(tmp_path):
    both = "Date,Close,Adj Close\n2024-01-12,400,100\n2024-01-16,101,101"
    market = folder_of(tmp_path, RAW="Date,Close\n2024-01-12,400\n2024-01-16,101", BOTH=both)
    assert "a real move or a split" in market.evidence("RAW").notes[-1]
    assert market.evidence("BOTH").closes.tolist() == [100, 101]


def test_two_files_for_one_ticker_and_an_empty_folder(tmp_path):
    with pytest.raises(MarketError, match="holds no snapshot"):
        open_market(tmp_path)
    with pytest.raises(FileError, match="Both"):
        folder_of(tmp_path, **{"X": SAME["yahoo"], "X (1)": SAME["yahoo"]}).evidence("X")


def test_a_snapshot_gives_the_same_report_with_no_request(server, yahoo, tmp_path):
    server.add()
    server.news("ACME", "Acme wins order")
    save_snapshot(["acme"], tmp_path / "class", yahoo.source)
    save_snapshot(["SPY"], tmp_path / "class", yahoo.source)
    live = [yahoo.evidence("ACME", day) for day in (None, "2024-06-03")]
    server.asked.clear()
    market = open_market(str(tmp_path / "class"))
    for day, expected in zip((None, "2024-06-03"), live, strict=True):
        frozen = market.evidence("Acme Anvils", day)
        assert (frozen.findings, frozen.headlines) == (expected.findings, expected.headlines)
        assert frozen.fetched == expected.fetched and "snapshot" in frozen.notes[0]
    assert (market.tickers(), server.asked) == (["ACME", "SPY"], [])


@pytest.mark.parametrize("name", ["snapshot-ACME.json", "acme.csv"])
def test_a_snapshot_replaces_nothing(server, yahoo, tmp_path, name):
    server.add()
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(FileError, match="there already"):
        save_snapshot(["SPY", "ACME"], tmp_path, yahoo.source)
    with pytest.raises(FileError, match="not a folder"):
        save_snapshot(["SPY"], tmp_path / name, yahoo.source)
    with pytest.raises(UnknownSymbol):
        save_snapshot(["SPY", "NOPE"], tmp_path, yahoo.source)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {name: b"mine"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda body: body.update(version=99), "Update agentlib"),
        (lambda body: body.pop("snapshot"), "damaged"),
        (lambda body: body["snapshot"]["security"]["history"]["days"].pop(), "damaged"),
        (lambda body: body["snapshot"]["security"]["quote"].update(price=-1), "damaged"),
    ],
)
def test_a_bad_snapshot_is_named_and_spoils_no_other(server, yahoo, tmp_path, change, cause):
    server.add()
    save_snapshot(["ACME", "SPY"], tmp_path, yahoo.source)
    path = tmp_path / "snapshot-ACME.json"
    body = json.loads(path.read_bytes())
    change(body)
    path.write_bytes(json.dumps(body).encode())
    with pytest.raises(FileError, match=cause):
        open_market(tmp_path).evidence("ACME")
    assert open_market(tmp_path).evidence("Invented Index Fund").ticker == "SPY"


def test_the_snapshot_command(server, yahoo, tmp_path, monkeypatch):
    from agentlib.cli import app

    server.add()
    server.broken["/search"] = 429
    monkeypatch.setattr(markets, "open_source", lambda name: yahoo.source)
    monkeypatch.chdir(tmp_path)
    forgot = CliRunner().invoke(app, ["snapshot", "ACME", "SPY"])
    assert isinstance(forgot.exception, UsageError) and not list(tmp_path.iterdir())
    result = CliRunner().invoke(app, ["snapshot", "ACME", "class"])
    assert "Saved ACME (Acme Anvils, Inc.)" in result.output
    assert "Without its headlines" in result.output
    assert open_market("class").evidence("ACME").metrics["pe"] == 20
