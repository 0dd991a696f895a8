"""What the prose of the explorer's notebook says about its outputs."""

import re


def test_the_rules_pick_no_winners(lesson_output):
    rows = lesson_output("stock_explorer", "periods").splitlines()[1:]
    assert (len(rows), sum(float(row.split()[3]) > 0 for row in rows)) == (9, 4)
    figures = re.findall(r"[-+][\d.]+", lesson_output("stock_explorer", "intervals"))
    assert figures == ["-0.3", "-4.8", "+4.3", "-0.003", "-0.183", "+0.177"]
