import json
import re

import pytest
from typer.testing import CliRunner

from agentlib.cli import app
from agentlib.errors import AgentError
from agentlib.stocks import advise


def run(*args):
    return CliRunner().invoke(app, ["advise", "--market", "sample", *args], catch_exceptions=False)


def test_apple_has_the_whole_report_and_the_recorded_opinion():
    result = run("AAPL")
    assert result.exit_code == 0 and result.stdout.startswith("\nApple Inc. (AAPL)")
    for figure in ("-29.3%", "-21.0%", "35.5%", "30.3%", "20.6", "7.8%", "25.3%"):
        assert figure in result.stdout
    assert "The recommendation, recorded from local:SmolLM3" in result.stdout
    assert re.search(r"Verdict +(BUY|HOLD|SELL)", result.stdout)
    assert result.stdout.count("not financial advice") == 1


def test_a_question_and_a_follow_up_get_their_answers_and_no_verdict():
    shown = run("AAPL", "--question", "Is the dividend safe?", "--ask", "How risky is it?").stdout
    answer, follow_up = shown.split("The answer, recorded")[1].split("Follow-up, recorded")
    assert "13% of free cash flow" in answer.split("Note")[0] and "Verdict" not in shown
    assert "Volatility was 35.5%" in follow_up


def test_json_is_the_reports_dict_and_the_notes_go_beside_it():
    result = run("$aapl", "--json", "--model", "none", "--as-of", "2022-06-30")
    assert json.loads(result.stdout) == advise("AAPL", "sample", as_of="2022-06-30").to_dict()
    assert "sample data" in result.stderr


def test_several_tickers_make_a_comparison_and_a_portfolio(tmp_path):
    page = tmp_path / "new folder" / "é.html"
    result = run("AAPL,KO", "--weights", "60,40", "--model", "none", "--html", str(page))
    for text in (result.stdout, page.read_text(encoding="utf-8")):
        assert "Side by side" in text and "to 2022-12-28 was -13.1%" in text


def test_a_long_watchlist_is_one_sorted_table(tmp_path):
    args = "AAPL,MSFT,KO,XOM,JPM", "--model", "none", "--sort", "pe", "--ascending"
    lines = run(*args, "--csv", str(tmp_path / "list.csv")).stdout.splitlines()
    order = [line.split()[0] for line in lines if " USD " in line]
    assert lines[1] == "Watchlist" and len(lines) < 25
    assert order == ["JPM", "XOM", "AAPL", "MSFT", "KO"]
    rows = (tmp_path / "list.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert [row.split(",")[0] for row in rows] == order
    assert "Exxon Mobil Corporation (XOM)" in run(*args, "--full").stdout


def test_peers_can_be_named():
    report = json.loads(run("AAPL", "--json", "--model", "none", "--peers", "KO,HD").stdout)
    assert report["peers"]["tickers"] == ["KO", "HD"]


def test_a_doubt_comes_with_the_flag_that_settles_it(tmp_path):
    closes = "Date,Close\n2024-01-12,300\n2024-03-01,100\n2024-04-12,110"
    (tmp_path / "X.csv").write_text(closes, encoding="utf-8")
    args = "X", "--market", str(tmp_path), "--model", "none", "--json"
    assert '--settle "X 2024-03-01 real"' in run(*args).stderr
    settled = run(*args, "--settle", "X 2024-03-01 3:1")
    assert json.loads(settled.stdout)["metrics"]["return_3m"] == pytest.approx(0.1)
    assert "--settle" not in settled.stderr


def test_json_for_several_tickers():
    listed = json.loads(run("AAPL", "KO", "--json").stdout)
    assert [each["ticker"] for each in listed] == ["AAPL", "KO"]
    mix = json.loads(run("AAPL", "KO", "--json", "--weights", "equal").stdout)["portfolio"]
    returns = [each["metrics"]["return_1y"] for each in listed]
    assert mix["metrics"]["return"] == pytest.approx(sum(returns) / 2)


def test_an_unknown_ticker_among_others_fails_after_their_reports():
    result = run("AAPL", "NOPE", "--weights", "1,1", "--model", "none", "--explain")
    assert result.exit_code == 1 and "Formula: close / diluted" in result.stdout
    assert "No report on NOPE" in result.stderr and "no portfolio" in result.stderr


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["NOPE"], "NOPE"),
        (["AAPL", "--sort", "colour"], "Sort by one of"),
        (["AAPL", "--settle", "AAPL real"], "Write --settle"),
        (["AAPL", "--as-of", "30/06/22"], "not a date"),
        (["AAPL", "--horizon", "soon"], "horizon is one of"),
        (["AAPL", "KO", "--weights", "1"], "one weight for each"),
        (["AAPL", "--ask", "Why?", "--model", "none"], "--ask needs"),
    ],
)
def test_bad_input_names_its_cause(args, said):
    with pytest.raises(AgentError, match=said):
        run(*args)
