"""What lesson 07 and docs/evaluation.md say about the recordings."""

from pathlib import Path

import pytest

from agentlib import get_model
from agentlib.course.evaluation import evaluate

LESSON = "07_does_it_work"
DOCS = Path(__file__).parents[2] / "docs" / "evaluation.md"


@pytest.fixture(scope="module")
def ours():
    return evaluate(get_model("replay"), styles=["no tools", "react"])


def passes(ours, style, kind):
    return sum(r.passed for r in ours.results if (r.style, r.task.kind) == (style, kind))


def test_every_reported_run_is_recorded(ours):
    assert [score.total for score in ours.scores.values()] == [40, 40]


def test_the_docs_give_the_recorded_figures(ours):
    docs = DOCS.read_text(encoding="utf-8")
    for style, score in ours.scores.items():
        low, high = score.interval
        assert (
            f"| `{style}` | {score.passed} of 40 | {score.rate:.0%} | {low:.0%} to {high:.0%} "
            f"| {score.steps:.1f} | {score.tokens:,.0f} |"
        ) in docs
    for row in ours.by_kind().text().splitlines()[2:]:
        assert f"| {row} |" in docs


def test_the_lessons_own_loop_and_interval_agree_with_the_library(ours, lesson_output):
    react = ours.scores["react"]
    assert f"{react.passed} of 40" in lesson_output(LESSON, "loop")
    assert lesson_output(LESSON, "interval") == "between {:.0%} and {:.0%}".format(*react.interval)


def test_the_careless_scorer_passes_all_four_and_ours_only_the_first(lesson_output):
    rows = [line.split(" | ")[1:3] for line in lesson_output(LESSON, "fooled").splitlines()[1:]]
    assert rows == [["pass", "pass"], *[["pass", "fail"]] * 3]


def test_640_tasks_give_three_points_either_way(lesson_output):
    assert "512 of 640 is 80%: between 77% and 83%" in lesson_output(LESSON, "sizes")


def test_react_is_good_at_one_call_and_worst_at_parallel_calls(ours):
    kinds = ["one tool", "chained", "no tool", "unanswerable", "parallel"]
    counts = [passes(ours, "react", kind) for kind in kinds]
    assert counts[0] == max(counts) == 7
    assert counts[-1] < min(counts[:-1])


def test_tools_make_the_model_worse_at_common_knowledge(ours):
    assert passes(ours, "react", "no tool") < passes(ours, "no tools", "no tool")


def test_tools_raise_the_score_at_many_times_the_cost(ours):
    alone, react = ours.scores.values()
    assert react.passed > alone.passed
    assert react.tokens > 20 * alone.tokens


def test_the_failure_that_the_lesson_reads(ours):
    run = ours.failures("react")[0].run
    calls = [str(call) for step in run.steps for call in step.calls]
    assert calls == ['get_supplier(item="Norcott")'] * 3
    assert run.steps[0].observations[0].text == "The shop has no item called Norcott."


def test_the_learners_example_tasks_are_recorded(lesson_output):
    assert " of 3, " in lesson_output(LESSON, "own")
