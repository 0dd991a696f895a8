"""The files that docs/building.md gives work together, as they are printed."""

import re
import runpy
import sys
from pathlib import Path

import pytest

import agentlib
from agentlib import Run, get_model

PAGE = Path(__file__).parent.parent / "docs" / "building.md"


@pytest.fixture
def example(tmp_path, monkeypatch):
    """What the page's test file defines, in a folder set up as the page says."""
    pytest.importorskip("mcp")
    page = PAGE.read_text(encoding="utf-8")
    for code in re.findall(r"```python\n(# \w+\.py\n.*?)```", page, re.S):
        (tmp_path / code.split()[1]).write_text(code, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for _ in range(2):
        runpy.run_path("make_data.py")
    yield runpy.run_path("test_assistant.py")
    del sys.modules["assistant"]


def main(monkeypatch, replies):
    model = get_model("scripted", replies=replies)
    monkeypatch.setattr(agentlib, "get_model", {"local": model}.get)
    monkeypatch.setattr(sys, "argv", ["assistant.py", "local"])
    runpy.run_path("assistant.py", run_name="__main__")


def test_the_pages_own_test_passes(example):
    example["test_a_wrong_sum_is_sent_back"]()


def test_the_program_prints_a_typed_result_and_its_source(example, monkeypatch, capsys):
    main(monkeypatch, example["REPLIES"])
    result, source = capsys.readouterr().out.splitlines()
    assert result == "Payout(shares=250, cents_per_share=40, euros=92.0)"
    assert source.startswith("Annual report 2025: The board proposes a dividend of 40 cents")
    assert Run.load("run.json").steps[1].runs[0].answer == "40 cents a share."


def test_no_invented_figure_gets_through(example, monkeypatch):
    answer = 'FINAL ANSWER: {{"shares": {}, "cents_per_share": {}, "euros": {}}}'.format
    replies = [
        "ACTION: shares_held(company=\"x' OR '1'='1\")",
        'ACTION: shares_held(company="tarnwick")',
        "ACTION: payout_in_euros(shares=100, cents_per_share=40)",
        answer(100, 40, 36.8),
        answer(250, 4, 36.8),
        answer(250, 40, 36.8),
    ]
    with pytest.raises(SystemExit, match=r"No result \(invalid_output\).*those two figures"):
        main(monkeypatch, replies)
    said = "\n".join(seen.text for step in Run.load("run.json").steps for seen in step.observations)
    for refusal in ("has no shares in x'", "shares from shares_held", "do not give that dividend"):
        assert refusal in said
