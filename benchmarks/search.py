"""How often the search finds the answer in a real annual report. See docs/measurements.md.

    python benchmarks/search.py tune     # The reports to try a change on.
    python benchmarks/search.py score    # The others. Run it once, when the change is finished.

It needs the reports that search_questions.toml names, in one folder (--reports). To measure another
version of agentlib, put that version's folder in PYTHONPATH.
"""

import argparse
import gzip
import re
import sys
import tempfile
import time
import tomllib
from collections import Counter
from pathlib import Path

from agentlib.documents import Documents
from agentlib.errors import FileError

HERE = Path(__file__).resolve().parent
QUESTIONS = tomllib.loads((HERE / "search_questions.toml").read_text(encoding="utf-8"))
DEPTHS = (1, 3, 5)


def open_report(path):
    """The report alone in a folder, or None if this version cannot read it."""
    data = path.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, path.name.removesuffix(".gz"))
        copy.write_bytes(gzip.decompress(data) if path.suffix == ".gz" else data)
        try:
            return Documents(folder)
        except FileError:
            return None


def measure(documents, questions, by):
    """How many answers are in the first 1, 3 and 5 passages, and the characters in those 5."""
    counts = Counter()
    for question, key in questions.items():
        found = documents.search(question, k=max(DEPTHS), by=by)
        if found.by != by:
            sys.exit(found.note)
        texts = [" ".join(text.split()) for text in found.passages.values()]
        counts["characters"] += sum(map(len, texts))
        for depth in DEPTHS:
            counts[depth] += any(re.search(key, text, re.IGNORECASE) for text in texts[:depth])
    return counts


def summary(counts, asked):
    hits = ", ".join(f"{counts[depth]} in the top {depth}" for depth in DEPTHS)
    return f"of {asked}, {hits}; {counts['characters'] // asked:,} characters a search"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=QUESTIONS)
    parser.add_argument("--by", nargs="+", default=["keywords", "meaning", "both"])
    parser.add_argument("--reports", type=Path, default=HERE.parents[1] / "shared/sec/10-k")
    args = parser.parse_args()
    if not args.reports.is_dir():
        sys.exit(f"There are no reports in {args.reports}. Give their folder with --reports.")

    totals = {by: Counter() for by in args.by}
    for name, questions in QUESTIONS[args.part].items():
        start = time.process_time()
        documents = open_report(args.reports / name)
        print(f"{name}: {documents or 'refused'}, {time.process_time() - start:.1f} CPU seconds")
        for by in args.by if documents else []:
            start = time.process_time()
            counts = measure(documents, questions, by)
            totals[by] += counts
            seconds = time.process_time() - start
            print(f"  {by}: {summary(counts, len(questions))}; {seconds:.1f} CPU seconds")
    asked = sum(map(len, QUESTIONS[args.part].values()))
    for by, counts in totals.items():
        print(f"All, by {by}: {summary(counts, asked)}")


if __name__ == "__main__":
    main()
