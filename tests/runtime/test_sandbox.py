"""The sandbox's walls, tried on this test's own files."""

import sys

import psutil
import pytest

from agentlib import Agent, get_model
from agentlib.errors import UsageError
from agentlib.runtime import sandbox


def run(code, *names):
    """A program's outcome. Each lent function returns its name and its arguments."""
    return sandbox.run_program(code, names, lambda *call: list(call), "2022-12-28")


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("print(1)\nprint('é', 2)", "1\né 2\n"),
        ("print(1)\n[2, 'a']", "1\n[2, 'a']\n"),
        ("x = 1", ""),
        ("import math, json, re, statistics\nstatistics.mean([1, 2])", "1.5\n"),
        ("import datetime, time\ntime.sleep(9999)\nprint(datetime.date.today())", "2022-12-28\n"),
    ],
)
def test_what_is_printed_and_the_last_value_come_back(code, printed):
    assert run(code) == (printed, "")


def test_a_program_does_the_same_each_time():
    code = "import random, time\nprint(random.random(), time.time(), {'a', 'b', 'c'}, hash('a'))"
    assert run(code) == run(code) and not run(code).problem


def test_an_error_names_its_line_and_keeps_what_was_printed():
    assert run("print(1)\nx = 1 / 0") == (
        "1\n",
        "Line 2: x = 1 / 0\nZeroDivisionError: division by zero",
    )
    assert "SyntaxError" in run("x = (").problem
    assert "RecursionError" in run("def f(): f()\nf()").problem
    assert "KeyboardInterrupt" in run("raise KeyboardInterrupt").problem


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("[0] * 10**9", "more than 100 MB of memory"),
        ("print('x' * 9000)", "after printing 100,000 characters"),
        ("f()", "after 1,000 calls"),
    ],
)
def test_a_limit_ends_a_program_that_catches_every_error(code, problem):
    outcome = run(f"while True:\n try: {code}\n except BaseException: f()", "f")
    assert problem in outcome.problem and len(outcome.printed) <= sandbox.MAX_PRINTED


def test_an_endless_loop_is_stopped_in_words_that_never_vary(monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 0.1)
    code = "try:\n while True: pass\nexcept BaseException: print('caught')"
    assert run(code) == ("", "The program was stopped after 0.1 seconds.")


def test_a_small_value_that_is_vast_when_written_out_is_refused(monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 0.2)
    doubled = "x = [1]\nfor _ in range(40): x = [x, x]\n"
    assert "The program was stopped" in run(doubled + "x").problem
    assert "up to 200,000 characters" in run(doubled + "f(x)", "f").problem


def test_files_can_be_neither_read_nor_written(tmp_path):
    (diary := tmp_path / "diary.txt").write_text("private")
    for code in ("open(P).read()", "open(P, 'w')", "Path(P).read_text()", "Path(P).unlink()"):
        outcome = run(f"from pathlib import Path\nP = {diary.as_posix()!r}\nprint({code})")
        assert "PermissionError" in outcome.problem and not outcome.printed
    assert diary.read_text() == "private"


@pytest.mark.parametrize("module", ["socket", "urllib.request", "subprocess", "agentlib"])
def test_no_module_that_reaches_outside_exists(module):
    assert "ModuleNotFoundError" in run(f"import {module}").problem


def test_settings_cannot_be_read(monkeypatch):
    monkeypatch.setenv("MADE_UP", "private")
    outcome = run("import os\nprint(os.getenv('MADE_UP'))")
    assert "not supported" in outcome.problem and not outcome.printed


def test_a_lent_function_wins_over_a_builtin_and_is_not_mistaken_for_a_file_operation():
    assert run("g = sum\nprint(g(1, b=2))", "sum").printed == "['sum', [1], {'b': 2}]\n"
    assert "PermissionError" in run("import pathlib\npathlib.Path('a').open()", "open").problem


def test_arguments_cross_as_json():
    code = "import datetime\nf((1, 2), {'b', 'a'}, datetime.date(2022, 1, 2), {1: None})[1]"
    assert run(code, "f").printed == "[[1, 2], ['a', 'b'], '2022-01-02', {'1': None}]\n"
    for value in ("b'a'", "float('nan')", "10**5000", "print"):
        assert "Pass only text" in run(f"f({value})", "f").problem


def test_no_process_is_left():
    run("1"), run("1 / 0"), run("[0] * 10**9")
    workers = [each for each in psutil.Process().children() if each.name().startswith("monty")]
    assert psutil.wait_procs(workers, timeout=60)[1] == []


def test_a_missing_sandbox_is_named_before_the_model_is_asked(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_monty", None)
    with pytest.raises(UsageError, match="pip install pydantic-monty"):
        Agent(get_model("scripted"), style="code")


def test_a_sandbox_that_cannot_start_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("MONTY_BIN", str(tmp_path / "missing"))
    with pytest.raises(UsageError, match="could not start"):
        run("1")


def test_a_missing_windows_library_is_named_with_its_cure(monkeypatch, tmp_path):
    (tmp_path / "pydantic_monty.py").write_text("raise ImportError('DLL load failed')", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pydantic_monty", raising=False)
    with pytest.raises(UsageError, match=r"Visual C\+\+"):
        Agent(get_model("scripted"), style="code")
