"""What lesson 07 and docs/evaluation.md say about the recordings."""

from pathlib import Path

import pytest

from agentlib import get_model
from agentlib.course.evaluation import evaluate

LESSON = "07_does_it_work"
DOCS = Path(__file__).parents[2] / "docs" / "evaluation.md"


@pytest.fixture(scope="module")
def ours():
    return evaluate(get_model("replay"))


def passes(ours, style, kind):
    return sum(r.passed for r in ours.results if (r.style, r.task.kind) == (style, kind))


def test_every_reported_run_is_recorded(ours):
    assert [score.total for score in ours.scores.values()] == [40] * 4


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


STYLES = ["react", "native", "two-phase"]


def test_native_comes_first_but_the_intervals_overlap(ours):
    alone, *scores = ours.scores.values()
    assert max(scores, key=lambda score: score.rate).style == "native"
    assert ours.scores["native"].rate == 0.75
    assert all(score.passed >= 2 * alone.passed for score in scores)
    assert all(a.interval[0] < b.rate < a.interval[1] for a in scores for b in scores)


def test_the_styles_fail_at_different_kinds_of_task(ours):
    chained, parallel = ([passes(ours, s, k) for s in STYLES] for k in ("chained", "parallel"))
    assert (chained[1], parallel[1]) == (0, 8)
    assert chained[0] > max(chained[1:]) and parallel[0] < min(parallel[1:])


def test_tools_make_the_model_worse_at_common_knowledge(ours):
    assert all(passes(ours, s, "no tool") < passes(ours, "no tools", "no tool") for s in STYLES)


def test_native_costs_under_a_third_of_the_others(ours):
    react, native, two_phase = (ours.scores[style].tokens for style in STYLES)
    assert 3 * native < min(react, two_phase)


def test_the_estimate_is_near_what_the_recorded_model_used(ours):
    for style, score in ours.scores.items():
        estimate = evaluate(get_model("ollama:smol"), styles=style).runner.estimate()
        assert estimate == pytest.approx(40 * score.tokens, rel=0.3)


def test_the_ablation_changes_answers_but_no_mark(ours):
    without = evaluate(get_model("replay"), styles="native", prompts={"failed": ""}).results
    assert [r.passed for r in without] == [r.passed for r in ours.results if r.style == "native"]
    (manager,) = (result for result in without if "manager" in result.task.question)
    assert manager.passed and manager.run.answer == "The shop has no item called Shop Manager."


@pytest.mark.parametrize(("style", "late", "passed"), [("react", 20, 12), ("two-phase", 32, 23)])
def test_the_docs_count_the_runs_that_did_not_stop_by_themselves(ours, style, late, passed):
    results = [result for result in ours.results if result.style == style]
    ended = [r.passed for r in results if r.run.stop_reason in ("stuck", "max_steps")]
    assert (len(ended), sum(ended)) == (late, passed)


def test_the_failure_that_the_lesson_reads(ours):
    run = ours.failures("react")[0].run
    calls = [str(call) for step in run.steps for call in step.calls]
    assert calls == ['get_supplier(item="Norcott")'] * 3
    assert run.steps[0].observations[0].text == "The shop has no item called Norcott."


def test_the_learners_example_tasks_are_recorded(lesson_output):
    assert "2 of 3, " in lesson_output(LESSON, "own")
    assert "How heavy is a wok? The model gave no answer." in lesson_output(LESSON, "own")
