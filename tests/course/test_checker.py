import contextlib
import itertools
import json
import re
import subprocess
import sys
import threading
import time

import pytest

from agentlib import Agent, Call, tool
from agentlib.course import check, checker, exercises, hint, solution, watchdog
from agentlib.course.exercise import Exercise, expect, raises
from agentlib.errors import UsageError
from agentlib.models import Scripted


@pytest.fixture
def double(monkeypatch, tmp_path):
    exercise = Exercise("99-double", "Double it", "double", ["Think of `*`.", "Times two."])
    exercise.example("doubles two", 2, gives=4)
    exercise.example("doubles three", 3, gives=6)
    exercise.case("refuses None")(lambda fn: raises(TypeError, lambda: fn(None), "double(None)"))
    for module in (checker, exercises):
        monkeypatch.setattr(module, "find", lambda id: exercise)
    monkeypatch.chdir(tmp_path)
    return lambda answer: check("99-double", answer)


def test_a_right_answer_passes(double):
    result = double(lambda n: n * 2)
    assert result
    assert "all 3 cases pass" in repr(result)


def test_a_wrong_answer_is_told_which_case_failed_and_why(double):
    result = double(lambda n: n * n)
    assert not result
    assert (
        "✗ doubles three\n      With `double(3)`:\n      The result should be 6, but is 9."
        in repr(result)
    )
    data = json.loads(json.dumps(result.to_dict()))
    assert (data["status"], data["passed"], data["total"]) == ("failed", 2, 3)


def test_an_error_quotes_the_learners_line_once_with_what_was_printed(double):
    def answer(n):
        print("n is", n)
        return {}["two"]

    text = repr(double(answer))
    assert text.count("""Your line `return {}["two"]` raised KeyError""") == 1
    assert "printed: n is 2" in text


@pytest.mark.parametrize("answer", [None, 4, lambda: 4, lambda n: sys.exit(), lambda n: object()])
def test_anything_may_be_handed_in_and_the_words_are_stable(double, answer):
    result = double(answer)
    assert result.status == "failed"
    assert "0x" not in repr(result)


def test_a_starter_gets_no_complaint(double):
    def gap(n):
        return n * ...

    @tool
    def empty(n: int) -> int:
        """Double it."""
        ...

    class Doubler:
        def go(self): ...

    for starter in (gap, empty, Doubler, ..., "Fill in:\n...\n", {"a": ...}):
        result = double(starter)
        assert result.status == "todo"
        assert "✗" not in repr(result) and "Error" not in repr(result)


def test_dots_in_a_type_or_a_right_answer_are_no_gap(double):
    def typed(n: tuple[int, ...]):
        return n

    def right(n):
        ...
        return n * 2

    assert (double(typed).status, double(right).status) == ("failed", "passed")


def test_leftover_dots_do_not_hide_the_results(double):
    def beside_the_work(n):
        ...
        return n * 3

    def in_place_of_pass(n):
        try:
            return n * 2
        except TypeError:
            ...

    assert "should be 4, but is 6" in repr(double(beside_the_work))
    assert "should raise TypeError" in repr(double(in_place_of_pass))


def test_the_smallest_generated_input_that_differs_is_shown_and_is_always_the_same():
    def forgets_after_three(sizes):
        return sum(sum(sizes[max(i - 2, 0) : i + 1]) for i in range(len(sizes)))

    why = check("05-bill", forgets_after_three).cases[-1].why
    smallest = json.loads(re.search(r"tokens_read\((.*)\)", why)[1])
    assert len(smallest) == 4 and smallest[0] > 0
    assert check("05-bill", forgets_after_three).cases[-1].why == why


def test_an_answer_that_changes_its_input_is_told_so_where_the_text_forbids_it():
    def sorts(routes):
        routes.sort()
        return next((each for each in routes if routes.count(each) > len(routes) / 2), "other")

    assert "changed what it was given" in repr(check("09-vote", sorts))


def test_a_loop_that_forgets_to_return_is_told_so():
    def forgets(model, tools, question, max_steps):
        for _ in range(max_steps):
            model(question, tools)

    assert "It must return at that reply" in check("02-loop", forgets).cases[0].why


def test_an_error_comes_with_the_exercises_tip_for_its_kind():
    def no_nonlocal(tickers, limit):
        def approve(call):
            limit -= 1  # noqa: F823, F841

        return approve

    assert "declare it `nonlocal`" in check("06-guard", no_nonlocal).cases[0].why


def spins(n):
    while True: pass  # fmt: skip  # noqa: E701


def swallows(n):
    while True:
        try:
            while True:
                n += 1
        except:  # noqa: E722
            continue


def swallows_from_a_helper(n):
    while True:
        with contextlib.suppress(BaseException):
            spins(n)


def prints(n):
    while True:
        print("again")


def collects(n):
    return [each for each in itertools.count()]


def sleeps(n):
    while True:
        time.sleep(0.01)


def spins_in_a_tool(n):
    @tool
    def spin() -> str:
        """Never return."""
        return spins(0)

    return Agent(Scripted([Call("spin"), "done"]), [spin], style="native").run("Go")


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize(
    "answer", [spins, swallows, swallows_from_a_helper, prints, collects, sleeps, spins_in_a_tool]
)
def test_an_endless_loop_is_stopped_and_nothing_is_left_running(
    double, answer, monkeypatch, capsys
):
    monkeypatch.setattr(watchdog, "MAX_SECONDS", 0.3)
    tracer, threads = sys.gettrace(), set(threading.enumerate())
    result = double(answer)
    assert [case.passed for case in result.cases] == [False, None, None]
    assert "loop with no way out" in result.cases[0].why
    assert len(repr(result)) < 1000 and not capsys.readouterr().out
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive()
    assert sys.gettrace() is tracer
    monkeypatch.setattr(watchdog, "MAX_SECONDS", 10)
    assert double(lambda n: n * 2)


def test_a_live_model_is_never_asked(double):
    model = Scripted(["4", "6"])
    model.live = True
    assert "live model" in double(lambda n: int(model("Double it").text)).cases[0].why
    assert model("Is the first reply still there?").text == "4"


def test_the_learner_can_still_interrupt(double):
    def interrupted(n):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        double(interrupted)


def test_each_hint_is_folded_inside_the_last_and_then_the_solution(double, tmp_path):
    assert "Ask your teacher" in double(...).html()
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / "99_double.py").write_text("double = lambda n: n << 1")
    opened = double(...).html().split("</details>")[0].split("<details")[1:]
    assert len(opened) == 3
    assert "<code>*</code>" in opened[0] and "Times two" in opened[1] and "&lt;&lt;" in opened[2]


def test_hints_and_solutions_in_a_terminal(double, capsys):
    hint("99-double", 2)
    solution("99-double")
    assert capsys.readouterr().out == f"Hint 2 of 2: Times two.\n{exercises.ASK_THE_TEACHER}\n"
    with pytest.raises(UsageError, match="hints 1 to 2"):
        hint("99-double", 3)


def test_what_the_answer_says_stays_text(double):
    def answer(n):
        print("\x1b[2J<img src=x>")
        raise ValueError("<script>`<b>`")

    result = double(answer)
    assert "<script" not in result.html() and "<img" not in result.html()
    assert "\x1b" not in repr(result)


def test_floats_need_only_be_close():
    expect(0.1 + 0.2, 0.3)
    with pytest.raises(AssertionError, match="`return` missing"):
        expect(None, 0.3)


def test_a_mistyped_call_says_how_to_mend_it():
    with pytest.raises(UsageError, match="05-window"):
        check("05-windw", print)
    with pytest.raises(UsageError, match="comes first"):
        check(print, "05-window")


def test_importing_the_course_loads_nothing_heavy():
    code = "import sys, agentlib.course; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"pandas", b"ipywidgets", b"matplotlib", b"openai"} & set(loaded.split())


@pytest.mark.parametrize("no_calls", [lambda calls: calls == [], lambda calls: calls is None])
def test_a_loop_that_misses_the_answer_is_told_to_fix_its_test_and_not_its_return(no_calls):
    def my_loop(model, tools, question, max_steps):
        for _ in range(max_steps):
            reply = model(question, tools=tools.values())
            if no_calls(reply.calls):
                return reply.text

    why = check("02-loop", my_loop).cases[0].why
    assert "`if not reply.calls:`" in why and "reply.text" not in why
