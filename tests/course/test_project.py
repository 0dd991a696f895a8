"""Lesson 08's journey: start a project, add a tool, record it, move the folder, and type pytest."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig

import nbformat
import pytest

from agentlib import Reply
from agentlib.course.project import add_course_recordings, load, record, replay, start_project
from agentlib.errors import FileError, ModelError
from agentlib.models import Model
from agentlib.plumbing.settings import NOTEBOOKS

LIVE = os.environ.get("AGENTLIB_TEST_LOCAL")
NEW_TOOL = '''
LEFT = {"scone": 37}
QUESTION = "How many scones are left on the shelf?"


@tool
def count_left(item: str) -> str:
    """Count how many of an item are left on the shelf."""
    return f"There are {LEFT[item.lower().removesuffix('s')]} left."


TOOLS.append(count_left)
'''
REAL_ORDERS = '''
ORDERS = []


@tool(needs_approval=True)
def order(quantity: int) -> str:
    """Order some scones."""
    if quantity < 1:
        raise ToolError("Too few.")
    ORDERS.append(quantity)
    return f"Order {len(ORDERS)} is placed."


TOOLS.append(order)
'''
NO_BAKERY = '''
from datetime import date

from agentlib import Agent

QUESTION = "Is the big room free on Friday?"
TODAY = date(2026, 10, 1)


def is_free(day: str) -> bool:
    """Whether the big room is free."""
    return day == "Friday"


def make_agent(model, today=date.today):
    return Agent(model, [is_free], clock=today)
'''


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("AGENTLIB_PROJECTS", "")
    monkeypatch.chdir(tmp_path)
    return start_project("my_agent")


def add_the_tool(folder):
    with (folder / "my_agent.py").open("a", encoding="utf-8") as file:
        file.write(NEW_TOOL)
    tests = folder / "test_my_agent.py"
    text = tests.read_text(encoding="utf-8").replace('"28.20" in run.answer', '"37" in run.answer')
    tests.write_text(text, encoding="utf-8")


def type_pytest_after_moving(folder):
    moved = shutil.move(folder, folder.parent / "else where")
    command = [shutil.which("pytest", path=sysconfig.get_path("scripts")), "-q"]
    command.append("--disable-plugin-autoload")
    return subprocess.run(command, cwd=moved, capture_output=True, text=True).stdout


def test_the_starter_passes_its_tests_on_the_courses_recordings(folder):
    add_course_recordings(folder)
    assert "4 passed" in type_pytest_after_moving(folder)


class Stand(Model):
    """Stands in for a live model: it makes its calls, and then answers with the last result."""

    def __init__(self, *calls, name="stand-in", ending=""):
        self.calls, self.name, self.ending = list(calls), name, ending

    def complete(self, request):
        if self.calls:
            return Reply(f"ACTION: {self.calls.pop(0)}")
        if self.ending == "fail":
            raise ModelError("The server is down.")
        result = re.search("OBSERVATION: (.*)", request.messages[-1].content)[1]
        return Reply(f"FINAL ANSWER: {result}{self.ending}")


def test_a_new_tool_its_data_and_the_guard_all_come_along(folder):
    load(folder)
    add_the_tool(folder)
    mine = load(start_project("my_agent"))  # Running the lesson again keeps the edit.
    assert "37" in record(mine, Stand('count_left(item="scones")')).answer
    assert "4 passed" in type_pytest_after_moving(folder)


@pytest.mark.parametrize("name", ["stand-in", "another", "zebra"])
def test_recording_again_gives_the_new_reply(folder, name):
    add_course_recordings(folder)
    record(load(folder), Stand('price_of("scone")', ending=" Old."))
    record(load(folder), Stand('price_of("scone")', name=name, ending=" New."))
    add_course_recordings(folder)
    assert replay(load(folder)).answer == "One scone costs 1.60 pounds. New."


def test_the_projects_own_script_records(folder, monkeypatch):
    monkeypatch.setattr("agentlib.get_model", lambda name: Stand('price_of("scone")', name=name))
    monkeypatch.setattr(sys, "argv", ["record.py", "chosen"])
    mine = load(folder)
    runpy.run_path(str(folder / "record.py"))
    assert [source.model for source in replay(mine).sources] == ["chosen"]


def test_a_recording_that_fails_keeps_the_old_one(folder):
    add_course_recordings(folder)
    with pytest.raises(ModelError):
        record(load(folder), Stand('price_of("scone")', ending="fail"))
    assert "28.20" in replay(load(folder)).answer


@pytest.mark.parametrize(
    ("typed", "quantity", "orders", "result"),
    [("yes", 2, 2, "Order 2 is placed"), ("no", 2, 0, "denied"), ("Y ", 0, 1, "Too few")],
)
def test_a_run_that_needs_approval_is_recorded_whole_and_replayed_without_acting(
    folder, monkeypatch, typed, quantity, orders, result
):
    with (folder / "my_agent.py").open("a", encoding="utf-8") as file:
        file.write(REAL_ORDERS)
    monkeypatch.setattr("builtins.input", lambda question: typed)
    mine = load(folder)
    run = record(mine, Stand("order(quantity=1)", f"order(quantity={quantity})"))
    assert run.stop_reason == "answered" and result in run.answer
    for _ in range(2):
        assert replay(mine).answer == run.answer
    assert len(mine.ORDERS) == orders


def test_a_call_that_nobody_decided_stays_paused(folder):
    mine = load(folder)
    record(mine, Stand('price_of("scone")'))
    mine.price_of.needs_approval = True
    assert replay(mine).stop_reason == "paused"


def run_the_lesson(capsys):
    """Run lesson 08's code up to the exercises, and return what each cell printed."""
    names, printed = {}, {}
    for cell in nbformat.read(NOTEBOOKS / "08_your_own_agent.ipynb", 4).cells:
        if cell.cell_type == "code" and not cell.metadata.get("tags"):
            exec(cell.source, names)
            printed[cell.id] = capsys.readouterr().out
    return printed


def test_the_lesson_still_runs_when_the_bakery_is_gone(folder, capsys):
    (folder / "my_agent.py").write_text(NO_BAKERY, encoding="utf-8")
    printed = run_the_lesson(capsys)
    assert "is_free: not tried" in printed["try-tools"]
    assert "record them again" in printed["record"]
    verdicts = printed["pytest"].splitlines()
    assert len(verdicts) == 4 and all(line.startswith("FAILED") for line in verdicts)
    assert "price_of" in verdicts[0] and "record them again" in verdicts[3]


def test_a_name_that_the_lesson_needs_is_asked_for(folder):
    (folder / "my_agent.py").write_text(NO_BAKERY.replace("QUESTION", "ASK"), encoding="utf-8")
    with pytest.raises(FileError, match="has no QUESTION. Put it back"):
        load(folder)


@pytest.mark.skipif(not LIVE, reason="set AGENTLIB_TEST_LOCAL to local, or to local:FILE.gguf")
def test_the_same_journey_on_the_local_model(folder):
    add_course_recordings(folder)
    add_the_tool(folder)
    subprocess.run([sys.executable, "record.py", LIVE], cwd=folder, check=True)
    assert "4 passed" in type_pytest_after_moving(folder)
