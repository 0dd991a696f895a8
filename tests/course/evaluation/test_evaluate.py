import threading

import pytest

from agentlib import Call, Memory, Reply, get_model
from agentlib.course.evaluation import Task, evaluate, smollm2_results
from agentlib.course.evaluation.browser import Browser
from agentlib.errors import ModelError, UsageError
from agentlib.messages import Usage
from agentlib.models import Scripted

TASKS = [Task("What is a kettle?", 34.75, "price"), Task("What is a wok?", 41.25, "price")]
REPLIES = [
    Reply(calls=(Call("get_price", {"item": "kettle"}),), usage=Usage(100, 10)),
    Reply("34.75", usage=Usage(120, 10)),
    Reply("About 40.", usage=Usage(50, 10)),
]


class Live(Scripted):
    live, name = True, "live:test"


def test_it_adds_up_passes_steps_and_tokens():
    evaluation = evaluate(Scripted(REPLIES), TASKS, styles="native")
    assert str(evaluation.scores["native"]) == (
        "native: 1 of 2, 50% (9% to 91%), 1.5 steps, 150 tokens"
    )
    assert [failure.run.answer for failure in evaluation.failures()] == ["About 40."]
    assert "price | 1 of 2" in evaluation.by_kind().text()
    assert evaluation.chart().png.startswith(b"\x89PNG")


def test_the_baseline_is_offered_no_tools():
    model = Scripted(["1", "2"])
    evaluate(model, TASKS[0], styles=["no tools", "native"])
    assert [len(request.tools) for request in model.requests] == [0, 6]


def test_a_live_model_is_sent_nothing_until_asked():
    model = Live(REPLIES)
    evaluation = evaluate(model, TASKS, styles="native")
    shown = evaluation._repr_mimebundle_()
    assert "Runs still to do on live:test: 2. Estimate: about" in shown["text/html"]
    assert "no results yet" in evaluation.chart().text()
    assert model.requests == []
    assert evaluation.run().scores["native"].total == 2


def test_a_provider_failure_loses_no_finished_run():
    model = Live(["34.75"])
    evaluation = evaluate(model, TASKS, styles="native")
    with pytest.raises(ModelError):
        evaluation.run()
    model.replies = iter(["41.25"])
    assert evaluation.run().scores["native"].passed == 2


def test_an_interrupt_stops_the_whole_evaluation():
    def replies():
        yield "34.75"
        raise KeyboardInterrupt

    evaluation = evaluate(Live(replies()), TASKS, styles=["native", "react"])
    with pytest.raises(KeyboardInterrupt):
        evaluation.run()
    assert evaluation.remaining == 3


@pytest.mark.parametrize(("spec", "notice"), [("empty", "no recording"), ("human", "a person")])
def test_a_run_that_never_ended_is_not_a_failure(tmp_path, spec, notice):
    model = get_model(f"replay:{tmp_path}" if spec == "empty" else spec)
    evaluation = evaluate(model, TASKS, styles="react")
    assert (evaluation.scores, evaluation.failures()) == ({}, [])
    assert f"{notice}, left out of the scores: 2" in evaluation.text()


def test_your_own_scorer_is_used():
    evaluation = evaluate(
        Scripted(REPLIES), TASKS, styles="native", scorer=lambda task, run: "40" in run.answer
    )
    assert [result.passed for result in evaluation.results] == [False, True]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tasks": []}, "from 1 to 1,000 tasks"),
        ({"tasks": TASKS * 501}, "from 1 to 1,000 tasks"),
        ({"tasks": ["What is a wok?"]}, "such as \\[Task"),
        ({"styles": ["reakt"]}, "no tools, react, native, two-phase"),
        ({"style": "react"}, "styles=\\["),
        ({"memory": Memory()}, "takes no memory"),
        ({"scorer": lambda task, run: "no"}, "True or False"),
    ],
)
def test_bad_settings_name_their_cause(options, cause):
    with pytest.raises(UsageError, match=cause):
        evaluate(Scripted(["1"]), **options)


def test_saved_runs_exist_only_for_the_shops_own_tasks():
    with pytest.raises(UsageError, match="only the shop's 40 tasks, not 'What is a kettle"):
        smollm2_results(TASKS)


def test_text_from_a_task_or_a_model_stays_text():
    task = Task("<b>Why</b>?", "<i>so</i>", "<u>kind</u>")
    evaluation = evaluate(Scripted(["<script>x</script>\x1b[2J"]), task, styles="native")
    html = evaluation.html() + evaluation.by_kind().html()
    assert "&lt;script&gt;" in html
    assert not any(tag in html for tag in ("<script>", "<b>Why", "<i>so", "<u>", "\x1b"))


def browse(model, styles="native"):
    evaluation = evaluate(model, TASKS, styles=styles)
    return Browser(evaluation.runner, evaluation.scorecard)


def test_a_style_that_has_not_run_is_not_said_to_have_no_failures():
    browser = browse(Live(["34.75", "41.25", "34.75"]), ["native", "no tools", "react"])
    browser.start.click()
    said = {}
    for style in browser.style.options:
        browser.style.value = style
        ((said[style], _),) = browser.runs.options
    assert said == {
        "native": "No failures in this style.",
        "no tools": "No failures so far, after 1 of 2 tasks.",
        "react": "This style has not run yet.",
    }


def test_choosing_a_failure_opens_its_run():
    browser = browse(Scripted(REPLIES))
    assert [label for label, _ in browser.runs.options] == ["✗ price: What is a wok?"]
    assert not browser.opened.children
    browser.runs.index = 0
    assert "lacks 41.25" in browser.verdict.value
    assert len(browser.opened.children) == 1
    browser.passes.value = True
    assert len(browser.runs.options) == 2
    assert not browser.opened.children


def in_another_thread(action):
    thread = threading.Thread(target=action)
    thread.start()
    thread.join()


def test_stop_ends_the_run_in_progress_and_run_goes_on_from_that_task():
    def replies():
        yield "34.75"
        browser.start.click()  # A second click starts nothing.
        in_another_thread(browser.job.cancel)
        yield from [Call("get_price", {"item": "wok"}), "41.25"]

    model = Live(replies())
    browser = browse(model)
    browser.start.click()
    assert (browser.count.value, len(model.requests)) == ("1 of 2 runs done", 2)
    assert "Nothing more is being sent" in browser.message.value
    browser.start.click()
    assert (browser.bar.value, len(model.requests), browser.message.value) == (2, 3, "")
    assert "2 of 2" in browser.card.value


def test_running_it_from_elsewhere_takes_over_and_counts_no_task_twice():
    def take_over(*_):
        if len(model.requests) == 1:
            in_another_thread(evaluation.run)

    model = Live([Call("get_price", {"item": "kettle"}), "34.75", "41.25"])
    evaluation = evaluate(model, TASKS, styles="native", on_after_tool_call=take_over)
    browser = Browser(evaluation.runner, evaluation.scorecard)
    browser.start.click()
    assert [result.passed for result in evaluation.results] == [True, True]
    assert len(model.requests) == 3 and not browser.job.running


def test_a_provider_failure_appears_in_the_widget():
    browser = browse(Live([]))
    browser.start.click()
    assert "no reply number 1" in browser.message.value
    assert browser.start.layout.display is None
