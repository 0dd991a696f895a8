"""What lesson 17 says about its tokens, its toy adapter and the two real ones."""

import json
import re
from functools import partial
from statistics import fmean

import pytest

from agentlib import Run
from agentlib.models.local.adapter import Adapter
from agentlib.plumbing.settings import DATA
from training import export

FOLDER = DATA / "training"
RESULTS = json.loads((FOLDER / "results.json").read_bytes())


@pytest.fixture
def shown(lesson_output):
    return partial(lesson_output, "17_train_your_agent")


def rows(table):
    cells = [line.split(" | ") for line in table.splitlines() if " | " in line][1:]
    return {name: [float(cell.split()[0]) for cell in rest] for name, *rest in cells}


def test_the_data_has_todays_format_and_nothing_from_bfcl():
    assert (RESULTS["format"], RESULTS["version"]) == (export.KIND, export.VERSION)
    assert {task["set"] for task in RESULTS["tasks"]} <= set(export.SETS) - {"bfcl"}


def test_the_green_tokens_are_exactly_the_replies_of_six_clean_runs():
    assert len(RESULTS["examples"]) == 6
    for name, each in RESULTS["examples"].items():
        steps = Run.load(FOLDER / "bakery" / f"{name}.json").steps
        replies = [step.exchanges[0].replied.reply.text.strip() + "<|im_end|>" for step in steps]
        assert "".join(each["tokens"][place] for place in each["learnt"]) == "".join(replies)
        assert [call.name for step in steps for call in step.calls] == ["price_of", "total_cost"]
        assert not any(seen.error for step in steps for seen in step.observations)


def test_a_higher_rank_learns_more_and_forgets_more(shown):
    _, training, held_out, old = zip(*rows(shown("trained")).values(), strict=True)
    for falling in (training, held_out, old[::-1]):
        assert list(falling) == sorted(set(falling), reverse=True)


def test_the_curves():
    narrow, broad = RESULTS["loss"]["narrow"], RESULTS["loss"]["broad"]
    assert max(narrow) < 0.2 and fmean(narrow[-10:]) < fmean(broad[-10:])
    assert fmean(broad[130:150]) < fmean(broad[:20]) / 2
    assert fmean(broad[150:170]) > fmean(broad[130:150]) * 1.5


def test_the_broad_adapter_is_ours_and_loses_only_in_chat(shown):
    sets, kinds = rows(shown("measure")), rows(shown("kinds"))
    fell = {name: row[:2] for name, row in sets.items() if row[1] < row[0]}
    assert fell == {"chat": [20, 18]}
    assert (sets["everyday"], sets["shop"][2:]) == ([19, 31, 17, 5], [4, 3])
    assert sets["planted"][:2] == [0, 4]
    assert [kinds["files"][n] + kinds["actions"][n] for n in (2, 3)] == [13, 0]
    assert [kinds["documents"][n] + kinds["databases"][n] for n in (2, 3)] == [4, 5]
    assert str(Adapter.open("ours")) in shown("broad-runs")
    before, after = shown("broad-runs").split("--- With")
    assert "No such file" in before and "I cannot find" in before
    assert re.findall(r"Action: (\w+)", after) == ["show_folder", "view_file", "swap_text"]


def test_the_narrow_adapter_gives_up_after_an_error(shown):
    kinds = rows(shown("narrow"))
    assert [sum(column) for column in zip(*kinds.values(), strict=True)] == [19, 17, 0, 2]
    assert kinds["chained"][3] == 2
    assert re.search("36 woks.*I cannot find", shown("narrow-runs"), re.S)


def test_the_broad_adapter_breaks_the_same_two_tasks():
    tasks = [task for task in RESULTS["tasks"] if task["passed"].get("narrow") is False]
    broken = [task for task in tasks if task["passed"]["base"]]
    assert [task["passed"]["broad"] for task in broken] == [False, False]
    (saved,) = [task["runs"]["broad"] for task in broken if "runs" in task]
    assert [c.args for s in Run.load(FOLDER / saved).steps for c in s.calls] == [{"item": "5123"}]
