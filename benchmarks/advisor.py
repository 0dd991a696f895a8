"""Put 40 investors' questions to the advisor, and count those answered with the right evidence.

    python benchmarks/advisor.py --model local --out build/advisor.jsonl

Each result is saved as it arrives, and the same command carries on from there. To measure another
version, put its checkout on PYTHONPATH. docs/measurements.md has the method and the figures.
"""

import argparse
import dataclasses
import gzip
import json
import re
import time
from datetime import date
from pathlib import Path
from statistics import median

from agentlib import get_model
from agentlib.stocks import advise, open_market

QUESTIONS = Path(__file__).with_name("advisor_questions.jsonl")
REPORTS = {"AAPL": "aapl-10-k-2024-11-01.html.gz", "WMT": "wmt-10-k-2025-03-14.html.gz"}
NEAR = 45  # Days by which each end of a period may be out.


def read_lines(path: Path) -> list[dict]:
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    return [json.loads(line) for line in text.splitlines()]


def sample_with_reports(folder: Path):
    """The sample market, with two real annual reports if they are there and it can read them."""
    market = open_market("sample")
    if not all((folder / name).exists() for name in REPORTS.values()):
        return market, False
    try:
        from agentlib.stocks.markets.records import AnnualReport, Filing
        from agentlib.stocks.markets.sec_reports import read_sections
    except ImportError:  # Version 0.3.0 cannot. It is asked all the same.
        return market, True

    reports = {}
    for ticker, name in REPORTS.items():
        html = gzip.decompress((folder / name).read_bytes()).decode()
        filing = Filing(form="10-K", filed=re.search(r"\d{4}-\d\d-\d\d", name)[0])
        reports[ticker] = AnnualReport(filing=filing, sections=read_sections(html))
    plain_evidence = market.evidence

    def evidence(text, as_of=None):
        found = plain_evidence(text, as_of)
        if found.ticker not in reports:
            return found
        return dataclasses.replace(found, annual_report=lambda: reports[found.ticker])

    market.evidence = evidence
    return market, True


def fits(question: dict, point: dict) -> bool:
    """Whether one point of an answer is the evidence that the question's label names."""
    if "findings" in question:
        return point["id"] in question["findings"]
    if "words" in question:
        found = any(re.search(word, point["finding"], re.I) for word in question["words"])
        return found and point.get("quoted", False)
    text = f"{point['finding']} {point.get('caveat', '')}"
    days = [date.fromisoformat(each) for each in re.findall(r"\d{4}-\d\d-\d\d", text)]
    is_period = "/" in point["id"] or point["id"].startswith("crash")
    return is_period and all(
        any(abs((day - date.fromisoformat(end)).days) <= NEAR for day in days)
        for end in question["period"]
    )


def is_right(question: dict, answer: list[dict] | None) -> bool:
    """`answer` is None if it was withheld, and empty if the advisor said that it cannot answer."""
    if answer is None or question["kind"] == "unanswerable":
        return answer == []
    covered = set()
    for point in answer:
        if fits(question, point):
            covered |= {point["ticker"], *point.get("compared_with", [])}
    return covered >= {question["ticker"], question.get("other", question["ticker"])}


def ask(question: dict, market, model) -> dict:
    """The result holds ids and no text, so that it holds none of a filing's sentences."""
    start = time.perf_counter()
    report = advise(question["ticker"], market, model, question=question["question"], peers=[])
    seconds = time.perf_counter() - start
    if report.stop_reason:
        raise SystemExit(report.no_opinion)
    answer = report.opinion.to_dict()["answer"] if report.opinion else None
    usage = report.run.usage
    return {
        "id": question["id"],
        "kind": question["kind"],
        "right": is_right(question, answer),
        "answer": answer and [f"{point['ticker']}.{point['id']}" for point in answer],
        "calls": report.calls,
        "requests": sum(len(step.exchanges) for step in report.run.steps),
        "sent": usage.input,
        "read": usage.input - usage.cached,
        "written": usage.output,
        "seconds": round(seconds, 1),
    }


def summarise(results: list[dict]) -> None:
    for kind in dict.fromkeys(each["kind"] for each in results):
        marks = [each["right"] for each in results if each["kind"] == kind]
        print(f"{kind}: {sum(marks)} of {len(marks)}")
    print(f"Right: {sum(each['right'] for each in results)} of {len(results)}")
    print(f"Withheld: {sum(each['answer'] is None for each in results)}")
    for name in ("requests", "sent", "read", "written", "seconds"):
        print(f"Median {name}: {median(each[name] for each in results):g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="local")
    parser.add_argument("--out", type=Path, default=Path("build/advisor.jsonl"))
    parser.add_argument("--reports", type=Path, default=Path("../shared/sec/10-k"))
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
    parser.add_argument("--minutes", type=float, default=1e6, help="start no question after this")
    options = parser.parse_args()

    done = {each["id"] for each in read_lines(options.out)}
    waiting = [q for q in read_lines(QUESTIONS) if q["id"] % options.every == 0]
    waiting = [q for q in waiting if q["id"] not in done]
    waiting.sort(key=lambda q: q["id"] % 5)  # So that a part of the run holds every kind.
    if waiting:
        market, has_reports = sample_with_reports(options.reports)
        model, deadline = get_model(options.model), time.monotonic() + 60 * options.minutes
        options.out.parent.mkdir(parents=True, exist_ok=True)
    for question in waiting:
        if time.monotonic() > deadline:
            break
        if question["kind"] == "report" and not has_reports:
            print(f"Skipped {question['id']}: {options.reports} lacks the annual reports.")
            continue
        line = json.dumps(ask(question, market, model))
        print(line, flush=True)
        with options.out.open("a", encoding="utf-8") as file:
            file.write(line + "\n")
    if results := read_lines(options.out):
        summarise(results)


if __name__ == "__main__":
    main()
