import json
from datetime import date, timedelta
from math import sin

import pytest

from agentlib import get_model
from agentlib.stocks.analysis.market import Market
from agentlib.stocks.markets.records import (
    AnnualReport,
    Filing,
    Headline,
    History,
    Profile,
    Security,
)
from agentlib.stocks.markets.source import Source
from agentlib.stocks.markets.symbols import choose


@pytest.fixture
def script():
    """A model that makes one call, and then gives these replies. A list is its choice of ids."""

    def make(name, *replies, **arguments):
        call = json.dumps({"calls": [{"name": name, "arguments": arguments}]})
        texts = [json.dumps({"answer": r}) if isinstance(r, list) else r for r in replies]
        return get_model("scripted", replies=[call, *texts])

    return make


@pytest.fixture
def invented():
    """A market of one invented stock, ACME, which has risen steadily."""

    def make(days=600, text="", name="Acme Anvils", currency="USD", sections=None):
        last = date(2025, 6, 30)
        backs = [n for n in range(days, -1, -1) if (last - timedelta(days=n)).weekday() < 5]
        security = Security(
            ticker="ACME",
            profile=Profile(name=name, currency=currency, description=text, sector=text),
            history=History(
                days=[last - timedelta(days=n) for n in backs],
                closes=[100 * (1 + sin(n) / 200) / 1.001**n for n in backs],
            ),
            headlines=[Headline(title=text, publisher=text, published=last)] if text else [],
            source="Invented",
            annual_report=sections
            and AnnualReport(filing=Filing(form="10-K", filed=date(2025, 2, 3)), sections=sections),
        )

        class One(Source):
            name = "invented"

            def tickers(self):
                return ["ACME"]

            def resolve(self, text):
                return choose(text, {"ACME": security.profile.name}, "the invented market")

            def security(self, ticker):
                return security

        return Market(One())

    return make
