"""Write annual.csv again: python data/market/make_annual.py FOLDER

README.md says what the folder must hold, and where to get it.
"""

import csv
import gzip
import re
import sys
from collections import defaultdict
from pathlib import Path

from pypdf import PdfReader

from agentlib.stocks.markets.sample import LINES, NAMES, PER_SHARE
from agentlib.stocks.markets.sec_facts import read_facts

HERE = Path(__file__).parent
FIRST_DAY, LAST_DAY = "2013-01-01", "2022-12-28"
CONCEPTS = {
    "Revenue": "revenue",
    "NetIncome": "net_income",
    "EPSDiluted": "eps",
    "DilutedShares": "shares",
    "OperatingCashFlow": "operating_cash_flow",
    "StockholdersEquity": "equity",
}
TRANSCRIBED = "transcribed by a model"
RESTATED = "restated, in this report or a later one"
MINORITIES = "includes minority interests"

# For each line, the page of the PDF and the labels of the rows that add up to it.
REPORTS = {
    ("AMD", "AMD_2021_10K.pdf"): {
        "capital_expenditure": (55, ["Purchases of property and equipment"]),
        "debt": (
            53,
            ["Current portion of long-term debt, net", "Long-term debt, net of current portion"],
        ),
    },
    ("JNJ", "JOHNSON_JOHNSON_2021_10K.pdf"): {
        "capital_expenditure": (51, ["Additions to property, plant and equipment"]),
        "debt": (47, ["Loans and notes payable (Note 7)", "Long-term debt (Note 7)"]),
        "dividends_per_share": (50, []),
    },
    ("MSFT", "MICROSOFT_2022_10K.pdf"): {
        "capital_expenditure": (60, ["Additions to property and equipment"]),
        "debt": (59, ["Current portion of long-term debt", "Long-term debt"]),
        "dividends_per_share": (61, ["Cash dividends declared per common share"]),
    },
    ("WMT", "WALMART_2022_10K.pdf"): {
        "capital_expenditure": (57, ["Payments for property and equipment"]),
        "debt": (
            55,
            ["Short-term borrowings", "Long-term debt due within one year", "Long-term debt"],
        ),
        "dividends_per_share": (53, ["Dividends declared per common share"]),
    },
}


def in_millions(line, value):
    return float(value) if line in PER_SHARE else float(value) / 1e6


def apple(folder):
    """Apple's figures, from the SEC's own reply. Those that a later report repeats are left out."""
    with gzip.open(folder / "companyfacts" / "CIK0000320193.json.gz") as file:
        statements = read_facts(file.read()).statements
    known = {}
    for year in statements:
        for line, filing in year.filings.items():
            value = in_millions(line, getattr(year, line))
            if known.get((year.end, line)) != value:
                known[year.end, line] = value
                yield ("AAPL", str(year.end), str(filing.filed), "", filing.url), line, value


def as_filed(rows, filed):
    """The other companies' figures as first filed, and as restated."""
    restated = {(r["ticker"], r["concept"], r["period_end"]) for r in rows if was_restated(r)}
    for row in rows:
        ticker, end, line = row["ticker"], row["period_end"], CONCEPTS[row["concept"]]
        note = MINORITIES if ticker != "JNJ" and "Noncontrolling" in row["xbrl_tag"] else ""
        first = in_millions(line, row["original_value"])
        yield (ticker, end, row["first_filed"], note, ""), line, first
        # The table does not date a restatement. A report restates the two years before its own,
        # so it is taken to be the next report's, unless the next year was restated as well.
        later = [each for each in sorted(filed[ticker]) if each > end][:2]
        if was_restated(row) and len(later) == 2:
            report = later[1] if (ticker, row["concept"], later[0]) in restated else later[0]
            latest = in_millions(line, row["latest_value"])
            yield (ticker, end, filed[ticker][report], RESTATED, ""), line, latest


def was_restated(row):
    return row["original_value"] != row["latest_value"]


def from_reports(folder, filed):
    for (ticker, name), lines in REPORTS.items():
        pages = PdfReader(folder / "10-k" / name).pages
        ends = sorted((end for end, day in filed[ticker].items() if day <= LAST_DAY), reverse=True)
        for line, (page, labels) in lines.items():
            text = pages[page - 1].extract_text()
            if labels:
                columns = zip(*(amounts(text, label) for label in labels), strict=True)
                values = [sum(column) for column in columns]
            else:  # Johnson & Johnson gives it inside a label, oldest first.
                values = map(float, re.findall(r"paid \(\$([\d.]+) per share", text)[::-1])
            for end, value in zip(ends, values, strict=False):
                yield (ticker, end, filed[ticker][ends[0]], "", ""), line, value


def amounts(text, label):
    """The numbers in the one row with this label, newest year first. A dash is zero."""
    [row] = re.findall(rf"^{re.escape(label)}((?:[\s$()]+[\d,.—]+\)?){{2,3}}) *$", text, re.M)
    cells = re.findall(r"[\d,.]+|—", row)
    return [float(cell.replace(",", "").replace("—", "0")) for cell in cells]


def transcribed(filed):
    for row in read_csv(HERE / "transcribed.csv"):
        ticker, end = row.pop("ticker"), row.pop("end")
        for line, cell in row.items():
            if cell:
                yield (ticker, end, filed[ticker][end], TRANSCRIBED, ""), line, float(cell)


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def annual_rows(folder):
    rows = [
        row
        for row in read_csv(folder / "annual-as-filed.csv")
        if row["ticker"] in NAMES.keys() - {"AAPL"} and row["concept"] in CONCEPTS
    ]
    filed = defaultdict(dict)  # The day of each company's report, by the year's end.
    for row in rows:
        if row["concept"] == "NetIncome":
            filed[row["ticker"]][row["period_end"]] = row["first_filed"]
    rows = [r for r in rows if r["qa_status"] == "clean" and r["period_end"] in filed[r["ticker"]]]
    table = defaultdict(dict)
    sources = apple(folder), as_filed(rows, filed), from_reports(folder, filed), transcribed(filed)
    for source in sources:
        for key, line, value in source:
            if key[1] >= FIRST_DAY and key[2] <= LAST_DAY:
                table[key][line] = f"{value:.10g}"
    yield ["ticker", "end", "filed", *LINES, "note", "url"]
    for key in sorted(table):
        yield [*key[:3], *(table[key].get(line, "") for line in LINES), *key[3:]]


if __name__ == "__main__":
    everything = list(annual_rows(Path(sys.argv[1])))
    with (HERE / "annual.csv").open("w", encoding="utf-8", newline="") as output:
        csv.writer(output, lineterminator="\n").writerows(everything)
