"""That the benchmark measures real work. Its times are not tested."""

import threading

import pytest

from agentlib.course.evaluation import SHOP_TOOLS, load_tasks
from benchmarks import contenders
from benchmarks.run import compare, filled, scripted_run
from benchmarks.server import make_server
from benchmarks.tasks import harbour, tuning


@pytest.mark.parametrize("name", ["bare SDK loop", "agentlib"])
def test_each_run_takes_every_step(name):
    with make_server() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        run = contenders.CONTENDERS[name](f"http://127.0.0.1:{server.server_port}/4/v1", 4)
        contenders.calls.clear()
        answers = [run(), run()]
        server.shutdown()
    assert (answers, contenders.calls) == (["done", "done"], [1, 2, 3] * 2)


def test_ratios_are_of_medians_after_a_warm_up():
    first = iter([(99, 99), (1, 1), (2, 2), (9, 9)])
    ratios = compare("Test", {"a": first.__next__, "b": lambda: (3, 1)}, rounds=3)
    assert ratios == {"a": 1, "b": 1.5}


@pytest.mark.parametrize(("steps", "calls"), [(3, 1), (1, 3)])
def test_a_scripted_run_makes_every_call(steps, calls):
    scripted_run(steps, calls)
    assert contenders.calls == [0, 1, 2]


def test_the_memory_is_as_full_as_it_says(tmp_path):
    assert len(filled(tmp_path, 50).messages()) == 50


def test_the_tuning_and_reported_sets_share_no_question_or_tool():
    sets = [*tuning.SETS, (harbour.TASKS, harbour.TOOLS), (load_tasks(), SHOP_TOOLS)]
    questions = [task.question for tasks, _ in sets for task in tasks]
    names = [each.__name__ for _, tools in sets for each in tools]
    assert (len(set(questions)), len(set(names))) == (130, 24)
