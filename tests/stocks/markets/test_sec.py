"""The SEC, through real edgartools with a stand-in for the network beneath it.

Acme is invented. The tests that take `shared` use real replies, and figures from the reports.
"""

import csv
import gzip
import json
import re
import subprocess
import sys
import threading
from datetime import date
from pathlib import Path

import httpx2
import pytest
from pytest import approx

from agentlib.stocks import advise, open_market
from agentlib.stocks.markets import sec as client
from agentlib.stocks.markets import sec_identity
from agentlib.stocks.markets.records import MarketError
from agentlib.stocks.markets.snapshot import save_snapshot

pytest.importorskip("edgar", reason="the extra `sec` is not installed")

FACTS = "companyfacts/CIK0000000007.json"
SHARES = "WeightedAverageNumberOfDilutedSharesOutstanding"
SPLIT = date(2022, 6, 1)
RISK = "Anvils may fall on our customers, who would then buy fewer of them."


def acme_year(year, split):
    """Revenue grows by a billion a year, to 12 in 2024. One share became `split`."""
    profit, shares = (year - 2014) * 1e8, 5e7 * split
    return {
        "SalesRevenueNet" if year < 2018 else "Revenues": (year - 2012) * 1e9,
        "NetIncomeLoss": profit,
        "EarningsPerShareDiluted": profit / shares,
        SHARES: shares,
        "CommonStockDividendsPerShareDeclared": 2 / split,
        "NetCashProvidedByUsedInOperatingActivities": 2e9,
        "StockholdersEquity": 4e9,
    }


class FakeSec:
    """`files` and `broken` are by a piece of the address. A fault is a status, body or function."""

    def __init__(self):
        self.asked, self.broken = [], {}
        self.facts = {}
        self.recent = {"accessionNumber": [], "primaryDocument": []}
        self.files = {
            "company_tickers": {"0": {"cik_str": 7, "ticker": "ACME", "title": "ACME ANVILS INC"}},
            FACTS: {"cik": 7, "entityName": "ACME ANVILS INC", "facts": {"us-gaap": self.facts}},
            "submissions/CIK0000000007.json": {"filings": {"recent": self.recent, "files": []}},
        }

    def file(self, filed, years, form="10-K", currency="USD"):
        number = f"0000000007-{filed}"
        self.recent["accessionNumber"].insert(0, number)
        self.recent["primaryDocument"].insert(0, f"acme-{filed}.htm")
        self.files[f"acme-{filed}.htm"] = report_html(filed)
        for year, tags in years.items():
            for tag, value in tags.items():
                unit = "shares" if "NumberOf" in tag else currency + "/shares" * ("PerShare" in tag)
                fact = {"end": f"{year}-12-31", "val": value, "fy": int(filed[:4]) - 1}
                fact |= {"accn": number, "form": form, "filed": filed}
                if not re.search("Equity|Debt|Minority|Borrowings|Paper", tag):
                    fact["start"] = f"{year}-01-01"
                units = self.facts.setdefault(tag, {"units": {}})["units"]
                units.setdefault(unit, []).append(fact)

    def file_every_year(self, **options):
        for last in range(2013, 2025):
            split = 4 if last >= SPLIT.year else 1
            years = {year: acme_year(year, split) for year in range(last - 2, last + 1)}
            self.file(f"{last + 1}-02-20", years, **options)

    def answer(self, request):
        self.asked.append(request)
        known = [*self.broken.items(), *self.files.items()]
        body = next((body for piece, body in known if piece in str(request.url)), 404)
        body = body() if callable(body) else body
        if isinstance(body, int):
            return httpx2.Response(body)
        return httpx2.Response(200, content=json.dumps(body) if isinstance(body, dict) else body)


def report_html(filed):
    def item(title, *blocks):
        return f"<p><b>{title}</b></p>" + "".join(blocks)

    filler = "<p>" + "We have made anvils for many years (and we make them well). " * 15 + "</p>"
    pages = "".join(f"{filler}<p>Acme | Form 10-K | {page}</p>" for page in (3, 4, 5))
    table = (
        "<table><tr><td></td><td colspan=2>2024</td><td colspan=2>2023</td></tr>"
        "<tr><td>Anvils</td><td>$</td><td>12</td><td>$</td><td>11</td></tr>"
        "<tr><td>Rockets</td><td colspan=2></td><td colspan=2>3</td></tr></table>"
    )
    return "".join(
        [
            "<html><body><p><b>PART I</b></p>",
            item("Item 1. Business", f"<p>This was filed on {filed}.</p>", pages),
            item("Item 1A. Risk Factors", f"<p><b>{RISK}</b></p>", filler),
            item("Item 2. Properties", filler),
            "<p><b>PART II</b></p>",
            item("Item 7. Management's Discussion and Analysis", filler, table),
            item("Item 8. Financial Statements and Supplementary Data", filler),
            "</body></html>",
        ]
    )


def silent():
    raise httpx2.ReadTimeout("no answer")


def refused():
    raise httpx2.ConnectError("http://user:hunter2@proxy refused")


@pytest.fixture
def sec(no_network, monkeypatch):
    fake = FakeSec()
    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", lambda _, r: fake.answer(r))
    monkeypatch.setenv("AGENTLIB_SEC_IDENTITY", "Test Person test@example.com")
    return fake


@pytest.fixture
def acme(sec, server):
    sec.file_every_year()
    server.add(days=1700, chart={"splits": {SPLIT: 4}})


def test_ten_years_across_a_change_of_tag_and_a_split(acme, sec, yahoo):
    found = yahoo.evidence("ACME")
    assert [year.revenue for year in found.statements] == [n * 1e9 for n in range(3, 13)]
    assert [year.eps for year in found.statements] == approx([n / 2 for n in range(1, 11)])
    assert [each.per_share for each in found.dividends] == [0.5] * 10
    filing = found.statements[-1].filings["revenue"]
    assert filing.url.startswith("https://www.sec.gov/Archives/edgar/data/7/")
    assert found.figures["revenue"].source == "10-K filed on 2025-02-20"
    assert found.failed == {} and found.notes == []
    assert {each.headers["User-Agent"] for each in sec.asked} == {"Test Person test@example.com"}
    assert {each.url.host for each in sec.asked} == {"www.sec.gov", "data.sec.gov"}


@pytest.mark.parametrize(
    ("day", "eps"), [("2022-02-18", 12), ("2022-05-31", 14), ("2022-06-01", 3.5), ("2023-03-01", 4)]
)
def test_a_past_day_has_the_filings_and_the_shares_of_that_day(acme, yahoo, day, eps):
    found = yahoo.evidence("ACME", day)
    assert found.statements[-1].eps == approx(eps)
    assert found.metrics["pe"] == approx(found.metrics["price"] / eps)
    assert found.trends["shares"].yearly == 0


@pytest.mark.parametrize(
    "splits", [{}, {SPLIT: 4, date(2024, 3, 1): 1.048}, {date(2023, 3, 1): 4}], ids=str
)
def test_a_split_that_is_unlisted_or_late_and_a_spin_off(sec, server, yahoo, splits):
    sec.file_every_year()
    server.add(days=1700, chart={"splits": splits})
    assert [year.shares for year in yahoo.evidence("ACME").statements] == [2e8] * 10


@pytest.mark.parametrize(("day", "eps"), [("2023-02-24", 16), ("2023-03-01", 4)])
def test_a_report_that_allows_for_a_coming_split(sec, server, yahoo, day, eps):
    sec.file_every_year()  # That of 2023-02-20 is the first to count the new shares.
    server.add(days=1700, chart={"splits": {date(2023, 3, 1): 4}}, marketCap=None)
    found = yahoo.evidence("ACME", day)
    assert found.statements[-1].eps == approx(eps)
    assert found.metrics["pe"] == approx(found.metrics["price"] / eps)


def test_a_receipts_dividends_are_those_of_the_receipt(sec, server, yahoo):
    sec.file_every_year(form="20-F")  # 0.50 for each share, of which a receipt holds eight.
    server.add(chart={"dividends": {date(2024, 6, 3): 4.0}})
    assert [each.per_share for each in yahoo.evidence("ACME").dividends] == [4.0]


def test_a_restatement_counts_from_the_day_it_was_filed(acme, sec, yahoo):
    sec.file("2025-05-05", {2024: {"Revenues": 11.5e9}}, form="10-K/A")
    sec.file("2025-05-06", {2024: {"Revenues": 1.0}}, form="10-Q")
    assert yahoo.evidence("ACME", "2025-05-02").metrics["revenue"] == 12e9
    now = yahoo.evidence("ACME")
    assert now.metrics["profit_margin"] == 1 / 11.5
    assert now.figures["revenue"].source == "10-K/A filed on 2025-05-05"
    assert now.annual_report().filing.filed == date(2025, 2, 20)


WITH_MINORITIES = "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest"


@pytest.mark.parametrize(
    ("tags", "line", "value"),
    [
        ({WITH_MINORITIES: 50, "MinorityInterest": 8}, "equity", 42),
        ({WITH_MINORITIES: 50, "StockholdersEquity": 41}, "equity", 41),
        ({WITH_MINORITIES: 50}, "equity", 50),
        (
            {"ProfitLoss": 9, "NetIncomeLossAttributableToNoncontrollingInterest": 2},
            "net_income",
            7,
        ),
        ({"InterestIncomeExpenseNet": 30, "NoninterestIncome": 6}, "revenue", 36),
        ({"LongTermDebtNoncurrent": 9, "LongTermDebtCurrent": 2, "CommercialPaper": 1}, "debt", 12),
        ({"LongTermDebtNoncurrent": 9, "LongTermDebtCurrent": 2, "DebtCurrent": 3}, "debt", 12),
        ({"LongTermDebt": 11, "LongTermDebtCurrent": 2, "ShortTermBorrowings": 1}, "debt", 12),
        ({"LongTermDebt": 11, "ConvertibleDebtNoncurrent": 2}, "debt", 11),
        (
            {"LongTermDebt": 7, "ConvertibleDebtNoncurrent": 0, "ConvertibleDebtCurrent": 7},
            "debt",
            7,
        ),
        ({"ShortTermBorrowings": 1}, "debt", None),
        (acme_year(2024, 4) | {SHARES: 200}, "shares", None),
    ],
)
def test_lines_that_take_more_than_one_tag(sec, server, yahoo, tags, line, value):
    sec.file(
        "2025-02-20", {2024: {"RevenueFromContractWithCustomerExcludingAssessedTax": 5} | tags}
    )
    server.add()
    assert getattr(yahoo.evidence("ACME").statements[-1], line) == value


def test_yahoo_fills_a_gap_and_is_named_for_it(acme, yahoo):
    cash = yahoo.evidence("ACME").figures["free_cash_flow"]
    assert (cash.value, cash.source) == (1.5e9, "10-K filed on 2025-02-20; Yahoo Finance")


def test_accounts_that_have_stopped_give_way_to_yahoos(sec, server, yahoo):
    sec.file("2021-02-20", {2020: acme_year(2020, 1)})
    server.add()
    found = yahoo.evidence("ACME")
    assert found.metrics["revenue"] == 12e9 and "lacks the latest year" in found.notes[0]


def test_a_foreign_filer_keeps_its_currency_and_its_own_shares(sec, server, yahoo):
    sec.file_every_year(form="20-F", currency="EUR")
    sec.file("2025-02-20", {2024: {"Revenues": 13e9}}, form="20-F")
    server.add(chart={"splits": {date(2025, 4, 1): 2}})  # Of the depositary receipt.
    found = yahoo.evidence("ACME")
    assert (found.statement_currency, found.statements[-1].revenue) == ("EUR", 12e9)
    assert found.statements[-1].eps == 5 and "EUR" in found.absent["fcf_yield"]
    with pytest.raises(MarketError, match="Form 20-F"):
        found.annual_report()


def test_the_report_is_fetched_only_when_asked_for_and_once(acme, sec, yahoo):
    found = yahoo.evidence("ACME")
    assert len(sec.asked) == 2
    report = found.annual_report()
    assert report.filing.url.endswith("/acme-2025-02-20.htm") and report.missing == []
    assert "(and we make them well)." in report.sections["Business"]
    assert "Form 10-K |" not in report.sections["Business"]
    assert f"## {RISK}" in report.sections["Risk Factors"].split("\n\n")
    discussion = report.sections["Management's Discussion and Analysis"]
    assert "|  | 2024 | 2023 |\n| Anvils | $12 | $11 |\n| Rockets |  | 3 |" in discussion
    assert yahoo.evidence("ACME").annual_report() == report and len(sec.asked) == 4


def test_a_past_days_report_is_found_in_an_older_page_of_the_list(acme, sec, yahoo):
    sec.files["older.json"] = {name: column[2:] for name, column in sec.recent.items()}
    sec.recent.update({name: column[:2] for name, column in sec.recent.items()})
    page = {"name": "older.json", "filingFrom": "2014-02-20", "filingTo": "2023-02-20"}
    sec.files["submissions/CIK0000000007.json"]["filings"]["files"].append(page)
    report = yahoo.evidence("ACME", "2023-02-17").annual_report()
    assert "filed on 2022-02-20" in report.sections["Business"]


@pytest.mark.parametrize(
    "setting", ["", "none", "Only A Name", "someone@example.com", "Your Name you@example.com"]
)
def test_without_a_name_and_address_nothing_is_sent(acme, sec, yahoo, monkeypatch, setting):
    monkeypatch.setenv("AGENTLIB_SEC_IDENTITY", setting)
    found = yahoo.evidence("ACME")
    assert len(found.statements) == 3 and "AGENTLIB_SEC_IDENTITY" in found.notes[0]
    with pytest.raises(MarketError, match="name and email"):
        found.annual_report()
    assert sec.asked == []


def test_without_edgartools_it_says_what_to_install(acme, yahoo, monkeypatch):
    monkeypatch.setattr(sec_identity, "find_spec", lambda name: None)
    assert "pip install edgartools" in yahoo.evidence("ACME").notes[0]


@pytest.mark.parametrize("ticker", ["BOLT", "BOLT.L", "ACME-PA"])
def test_a_company_that_does_not_file_there_keeps_yahoos_accounts(sec, server, yahoo, ticker):
    sec.file_every_year()
    sec.files["company_tickers"]["1"] = {"cik_str": 7, "ticker": "ACME-PA", "title": "PREFERRED"}
    server.add(ticker)
    found = yahoo.evidence(ticker)
    assert (len(found.statements), found.failed, found.notes) == (3, {}, [])
    with pytest.raises(MarketError, match="files none with the SEC|listed in the US"):
        found.annual_report()


@pytest.mark.parametrize("piece", ["company_tickers", FACTS])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (500, "error 500"),
        (429, "refused us"),
        ("<html>Log in to the wifi", "could not be read"),
        (silent, "did not answer in time"),
        (refused, "could not be reached"),
    ],
)
def test_with_the_sec_down_the_report_is_yahoos(acme, sec, yahoo, piece, fault, cause):
    sec.broken[piece] = fault
    found = yahoo.evidence("ACME")
    assert found.metrics["revenue"] == 12e9 and cause in found.failed["SEC filings"]
    with pytest.raises(MarketError, match=cause):
        found.annual_report()
    sec.broken.clear()
    yahoo.source.try_again()
    assert len(yahoo.evidence("ACME").statements) == 10


def test_a_silent_sec_is_waited_for_once_and_alongside_yahoo(acme, sec, server, yahoo):
    server.add("BOLT")
    yahoo_has_answered, answer = threading.Event(), server.answer

    def yahoo_answers(path, query):
        if "/timeseries/" in path:
            yahoo_has_answered.set()
        return answer(path, query)

    def hang():
        assert yahoo_has_answered.wait(30)
        silent()

    server.answer, sec.broken["sec.gov"] = yahoo_answers, hang
    assert all("in time" in yahoo.evidence(t).failed["SEC filings"] for t in ("ACME", "BOLT"))
    assert [each.extensions["timeout"]["read"] for each in sec.asked] == [client.SILENCE]


@pytest.mark.parametrize("piece", ["company_tickers", FACTS])
def test_when_both_hang_the_waits_overlap(acme, sec, server, yahoo, piece):
    sec_was_asked, overlapped = threading.Event(), []

    def sec_hangs():
        sec_was_asked.set()
        silent()

    def yahoo_hangs(*_, **__):
        overlapped.append(sec_was_asked.wait(30))
        raise TimeoutError

    server.request, sec.broken[piece] = yahoo_hangs, sec_hangs
    with pytest.raises(MarketError, match="did not answer in time"):
        yahoo.evidence("ACME")
    assert overlapped[0] and sum(piece in str(each.url) for each in sec.asked) == 1


def test_a_reply_that_never_ends_is_given_up(acme, sec, yahoo, monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr(client, "monotonic", lambda: next(clock))
    sec.broken[FACTS] = lambda: iter(lambda: b" ", None)
    assert "in time" in yahoo.evidence("ACME").failed["SEC filings"]


def test_old_filings_are_used_when_the_sec_is_down(acme, sec, yahoo, wait):
    first = yahoo.evidence("ACME")
    wait(days=3)
    sec.broken["sec.gov"] = 503
    later = yahoo.evidence("ACME")
    assert later.statements == first.statements and "3 days old" in later.notes[0]


@pytest.mark.parametrize(("day", "years"), [(None, 2024), ("2022-03-01", 2021)])
def test_with_yahoo_down_the_report_has_the_accounts(acme, server, yahoo, day, years):
    server.broken["yahoo"] = 500
    report = advise("acme", yahoo, as_of=day)
    found = report.evidence
    assert found.statements[-1].end.year == years and found.trends["shares"].yearly == 0
    assert found.metrics["price"] is found.metrics["pe"] is None
    assert found.failed == {"prices": "Yahoo answered with error 500."}
    page = report._repr_mimebundle_()["text/html"]
    assert "There are no prices" in page and "Revenue" in page
    with pytest.raises(MarketError, match="nothing is cached for 'BOLT'"):
        yahoo.evidence("BOLT")


def test_a_snapshot_keeps_the_filings_and_the_report(acme, sec, yahoo, tmp_path):
    save_snapshot(["ACME"], tmp_path, yahoo.source)
    frozen = open_market(tmp_path)
    for day in None, "2022-03-01":
        assert frozen.evidence("ACME", day).statements == yahoo.evidence("ACME", day).statements
    assert frozen.evidence("ACME").annual_report() == yahoo.evidence("ACME").annual_report()
    with pytest.raises(MarketError, match="filed after 2022-03-01"):
        frozen.evidence("ACME", "2022-03-01").annual_report()


@pytest.fixture
def real(shared, sec, server, yahoo, wait):
    """Evidence from a real company's facts, with Yahoo down unless prices are added."""
    folder = shared("sec")
    wait(days=400)
    sec.files.clear()
    for path in folder.rglob("*.json.gz"):
        name = path.relative_to(folder).as_posix().removesuffix(".gz")
        sec.files[name] = lambda path=path: gzip.decompress(path.read_bytes())
    apple = folder / "10-k/aapl-10-k-2024-11-01.html.gz"
    sec.files["/000032019324000123/aapl-20240928.htm"] = gzip.decompress(apple.read_bytes())

    def evidence(ticker, day=None):
        if ticker not in server.charts:
            server.broken["yahoo"] = 500
        return yahoo.evidence(ticker, day)

    return evidence


@pytest.mark.parametrize(
    ("ticker", "end", "expected"),
    [
        ("AAPL", "2017-09-30", {"eps": 9.21 / 4, "revenue": 229_234e6, "debt": 115_680e6}),
        ("NVDA", "2017-01-29", {"eps": 2.57 / 40, "dividends_per_share": 0.485 / 40}),
        ("NVDA", "2022-01-30", {"eps": 3.85 / 10, "capital_expenditure": 976e6}),
        ("WMT", "2025-01-31", {"eps": 2.41, "revenue": 680_985e6, "equity": 91_013e6}),
        ("WMT", "2024-01-31", {"eps": 1.91, "equity": None}),  # Given only with minorities.
        ("JPM", "2025-12-31", {"revenue": 182_447e6, "debt": None}),
        ("MRVL", "2023-01-28", {"debt": 4_492.1e6}),  # Its current part has two tags.
        ("SNOW", "2025-01-31", {"net_income": -1_285.64e6, "dividends_per_share": None}),
        ("LPA", "2024-12-31", {"net_income": -29_285_428, "equity": 228_964_876}),  # IFRS.
    ],
)
def test_real_companies(real, ticker, end, expected):
    [year] = [each for each in real(ticker).statements if str(each.end) == end]
    assert {name: getattr(year, name) for name in expected} == approx(expected)


def test_without_yahoo_an_operating_income_shows_that_it_is_no_bank(sec, server, yahoo):
    tags = {"OperatingIncomeLoss": 1e9, "PaymentsToAcquireProductiveAssets": 5e8}
    sec.file("2025-02-20", {2024: acme_year(2024, 4) | tags})
    server.broken["yahoo"] = 500
    assert yahoo.evidence("ACME").metrics["free_cash_flow"] == 1.5e9


def test_a_real_bank_gets_no_cash_flow_figures(real):
    assert "bank" in real("JPM").absent["implied_growth"]


@pytest.mark.parametrize(
    ("ticker", "day", "price", "eps"),
    [("NVDA", "2024-06-07", 1208.88, 11.93), ("NVDA", "2024-06-10", 121.79, 1.193)],
)
def test_real_prices_and_earnings_around_a_split(real, shared, server, ticker, day, price, eps):
    with Path(shared("market/prices-with-actions-2025-08-08"), f"{ticker}.csv").open() as file:
        rows = {date.fromisoformat(row["Date"][:10]): row for row in csv.DictReader(file)}
    closes = {when: float(row["Close"]) for when, row in rows.items()}
    splits = {when: n for when, row in rows.items() if (n := float(row["Stock Splits"]))}
    server.chart(ticker, closes, splits=splits)
    found = real(ticker, day)
    assert found.statements[-1].eps == approx(eps)
    assert found.metrics["pe"] == approx(price / eps, rel=0.001)


def test_apples_real_report(real):
    report = real("AAPL", "2025-06-30").annual_report()
    assert (report.filing.filed, report.missing) == (date(2024, 11, 1), [])
    assert [len(text) // 5000 for text in report.sections.values()] == [3, 13, 3]
    discussion = report.sections["Management's Discussion and Analysis"]
    assert "| $391,035 | 2% | $383,285 | (3)% | $394,328 |" in discussion
    assert not any("\\" in text or "10-K | " in text for text in report.sections.values())


def test_the_samples_accounts_are_what_its_script_makes(shared, tmp_path):
    source = Path(__file__).parents[3] / "data/market"
    for name in "make_annual.py", "transcribed.csv":
        (tmp_path / name).write_bytes((source / name).read_bytes())
    subprocess.run([sys.executable, tmp_path / "make_annual.py", shared("sec")], check=True)
    assert (tmp_path / "annual.csv").read_text() == (source / "annual.csv").read_text()
