"""From the SEC's "company facts" to statements: one for each year in each annual report.

Companies change their tags, so each report is read by itself. A fact's own dates say which year
it is for: its `fy` is the year of the report.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from agentlib.stocks.markets.records import Filing, Record, Statement
from agentlib.stocks.markets.symbols import one_line

ANNUAL_FORMS = ("10-K", "10-K/A", "20-F", "20-F/A", "40-F", "40-F/A")
# The first tag that a report uses is taken. US tags come first, and then those of IFRS.
TAGS = {
    "revenue": [
        "RevenuesNetOfInterestExpense",
        "Revenues",
        "RevenueFromContractWithCustomerExcludingAssessedTax",
        "RevenueFromContractWithCustomerIncludingAssessedTax",
        "SalesRevenueNet",
        "Revenue",
    ],
    "gross_profit": ["GrossProfit"],
    "operating_income": ["OperatingIncomeLoss", "ProfitLossFromOperatingActivities"],
    "net_income": [
        "NetIncomeLoss",
        "NetIncomeLossAvailableToCommonStockholdersBasic",
        "ProfitLossAttributableToOwnersOfParent",
    ],
    "eps": [
        "EarningsPerShareDiluted",
        "EarningsPerShareBasicAndDiluted",
        "DilutedEarningsLossPerShare",
    ],
    "shares": [
        "WeightedAverageNumberOfDilutedSharesOutstanding",
        "WeightedAverageNumberOfShareOutstandingBasicAndDiluted",
        "AdjustedWeightedAverageShares",
    ],
    "operating_cash_flow": [
        "NetCashProvidedByUsedInOperatingActivities",
        "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
        "CashFlowsFromUsedInOperatingActivities",
    ],
    "capital_expenditure": [
        "PaymentsToAcquirePropertyPlantAndEquipment",
        "PaymentsToAcquireProductiveAssets",
        "PurchaseOfPropertyPlantAndEquipmentClassifiedAsInvestingActivities",
    ],
    "equity": ["StockholdersEquity", "EquityAttributableToOwnersOfParent"],
    "dividends_per_share": [
        "CommonStockDividendsPerShareDeclared",
        "CommonStockDividendsPerShareCashPaid",
    ],
}
# A line's total, and the part of it that belongs to minority owners of subsidiaries.
WITH_MINORITIES = {
    "net_income": ("ProfitLoss", "NetIncomeLossAttributableToNoncontrollingInterest"),
    "equity": (
        "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
        "MinorityInterest",
    ),
}
DUE_LATER = ["LongTermDebtNoncurrent", "LongTermDebtAndCapitalLeaseObligations"]
ONE_KIND_DUE_LATER = ["LongTermNotesPayable", "ConvertibleDebtNoncurrent"]
DUE_SOON = ["LongTermDebtCurrent", "LongTermDebtAndCapitalLeaseObligationsCurrent"]
SHORT_TERM = ["ShortTermBorrowings", "CommercialPaper", "ConvertibleDebtCurrent"]

Facts = dict[str, float]  # By tag, for one year in one report.


class Filed(Record):
    company: int
    name: str
    currency: str
    statements: list[Statement]


def read_facts(body: bytes) -> Filed | None:
    """None if no annual report gives a year's revenue or profit."""
    reply = json.loads(body)
    company, facts = int(reply["cik"]), list(_annual_facts(reply))
    if (currency := _currency(facts)) is None:
        return None
    reports: dict[tuple[str, str, str], dict[str, Facts]] = defaultdict(lambda: defaultdict(dict))
    for tag, unit, fact in facts:
        if unit in (currency, f"{currency}/shares", "shares"):
            reports[fact["accn"], fact["form"], fact["filed"]][fact["end"]][tag] = fact["val"]
    statements = []
    for (number, form, filed), years in reports.items():
        url = f"{folder(company, number)}/{number}-index.htm"
        filing = Filing(form=form, filed=date.fromisoformat(filed), url=url)
        tags = {tag for year in years.values() for tag in year}
        for end, year in years.items():
            lines = _lines(year, tags)
            if "revenue" in lines or "net_income" in lines:
                dated = {"end": end, "published": filing.filed}
                sources = {"filings": dict.fromkeys(lines, filing)}
                statements.append(Statement.model_validate(lines | dated | sources))
    if not statements:
        return None
    statements.sort(key=lambda each: (each.end, each.known_from))
    name = one_line(reply["entityName"])
    return Filed(company=company, name=name, currency=currency, statements=statements)


def folder(company: int, filing_number: str) -> str:
    return f"https://www.sec.gov/Archives/edgar/data/{company}/{filing_number.replace('-', '')}"


def _annual_facts(reply: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The tag, unit and fact of each balance, and of each amount for a whole year."""
    for taxonomy in "us-gaap", "ifrs-full":
        for tag, concept in reply["facts"].get(taxonomy, {}).items():
            for unit, facts in concept["units"].items():
                for fact in facts:
                    if fact["form"] in ANNUAL_FORMS and not _part_of_a_year(fact):
                        yield tag, unit, fact


def _part_of_a_year(fact: dict[str, Any]) -> bool:
    if "start" not in fact:
        return False
    length = date.fromisoformat(fact["end"]) - date.fromisoformat(fact["start"])
    return not 350 <= length.days <= 380


def _currency(facts: list[tuple[str, str, dict[str, Any]]]) -> str | None:
    """That of the newest report. A foreign one may also give its last year in dollars."""
    headline = {*TAGS["revenue"], *TAGS["net_income"], "ProfitLoss"}
    counts = Counter((fact["filed"], unit) for tag, unit, fact in facts if tag in headline)
    if not counts:
        return None
    _, currency = max(counts, key=lambda pair: (pair[0], counts[pair]))
    return currency


def _lines(year: Facts, tags_in_report: set[str]) -> dict[str, float]:
    lines = {name: _first(year, tags) for name, tags in TAGS.items()}
    if "NoninterestIncome" in year and "InterestIncomeExpenseNet" in year:
        # A bank's "revenue from contracts" is only its fees.
        lines["revenue"] = year["NoninterestIncome"] + year["InterestIncomeExpenseNet"]
    for name, (total, minorities) in WITH_MINORITIES.items():
        share_is_known = minorities in year or minorities not in tags_in_report
        if lines[name] is None and total in year and share_is_known:
            lines[name] = year[total] - year.get(minorities, 0)
    if lines["gross_profit"] is None and lines["revenue"] and "CostOfRevenue" in year:
        lines["gross_profit"] = lines["revenue"] - year["CostOfRevenue"]
    profit, eps, shares = lines["net_income"], lines["eps"], lines["shares"]
    if profit and eps and shares and not 0.01 < abs(eps * shares / profit) < 100:
        lines["shares"] = None  # Some companies file it in thousands or millions by mistake.
    lines["debt"] = _debt(year)
    return {name: value for name, value in lines.items() if value is not None}


def _debt(year: Facts) -> float | None:
    """All borrowings. No tag gives their sum in a US report."""
    short_term, due_soon = _first(year, SHORT_TERM) or 0, _first(year, DUE_SOON) or 0
    if short_term == due_soon:  # One amount under two tags.
        short_term = 0
    current = year.get("DebtCurrent", due_soon + short_term)
    if (due_later := _first(year, DUE_LATER)) is not None:
        return due_later + current
    if (one_kind := _first(year, ONE_KIND_DUE_LATER)) is not None:  # There may be other kinds.
        return max(one_kind + current, year.get("LongTermDebt", 0))
    if "LongTermDebt" in year:  # This includes the part that is due soon.
        return year["LongTermDebt"] + short_term
    return year.get("Borrowings")


def _first(year: Facts, tags: list[str]) -> float | None:
    return next((year[tag] for tag in tags if tag in year), None)
