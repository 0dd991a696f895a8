import sys

import pytest

from agentlib.display.saved_work import SavedWork
from agentlib.errors import FileError


def test_work_comes_back_only_in_its_own_cell_and_under_its_own_key(agent, cell):
    run = agent("FINAL: 3").run("Sum")
    SavedWork("mine").save({"tickers": "KO", "runs": [run]})
    state = SavedWork("mine").load()
    assert state["tickers"] == "KO" and state["runs"][0].events == run.events
    assert SavedWork("other").load() == {}
    cell.id = "another"
    assert SavedWork("mine").load() == {}


def test_outside_a_notebook_nothing_is_kept():
    SavedWork("mine").save({"a": 1})
    assert SavedWork("mine").load() == {}


def test_a_run_that_is_no_longer_wanted_leaves_no_file(agent, cell):
    work = SavedWork("mine")
    for answer in "123":
        work.save({"run": agent(f"FINAL: {answer}").run("Sum")})
    assert len(list(work.folder.iterdir())) == 2


def test_a_damaged_file_is_named(cell):
    work = SavedWork("mine")
    work.save({})
    (work.folder / "state.json").write_text("{")
    with pytest.raises(FileError, match=r"state\.json is damaged"):
        work.load()


@pytest.mark.skipif(sys.platform == "win32", reason="A user's folder is already private there.")
def test_only_you_can_read_it(cell):
    work = SavedWork("mine")
    work.save({})
    assert work.folder.stat().st_mode & 0o077 == 0


def test_two_kernels_leave_no_stray_file(agent, cell):
    for work in [SavedWork("mine"), SavedWork("mine")]:
        work.save({"run": agent("FINAL: 3").run("Sum")})
    assert len(list(work.folder.iterdir())) == 2
