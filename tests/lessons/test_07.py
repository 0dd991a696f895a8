"""What lesson 07 and docs/measurements.md say about the recordings."""

from collections import Counter
from pathlib import Path

import pytest

from agentlib import get_model
from agentlib.course.evaluation import evaluate, load_tasks, smollm2_results, wilson
from agentlib.styles import PROMPTS_0_2
from agentlib.templates import load_templates

LESSON = "07_does_it_work"
DOCS = Path(__file__).parents[2] / "docs" / "measurements.md"
SAMPLE = [task for place, task in enumerate(load_tasks()) if place % 8 < 4]


@pytest.fixture(scope="module")
def older():
    return smollm2_results()


@pytest.fixture(scope="module")
def newer():
    return evaluate(
        get_model("replay", model="smollm3"), SAMPLE, styles=["react", "native", "code"]
    )


def row(label, score):
    low, high = score.interval
    return (
        f"| {label} | {score.passed} of {score.total} | {score.rate:.0%} | {low:.0%} to {high:.0%} "
        f"| {score.steps:.1f} | {score.tokens:,.0f} |"
    )


def passes(older, style, kind):
    return sum(r.passed for r in older.results if (r.style, r.task.kind) == (style, kind))


def test_the_docs_give_the_recorded_figures(older, newer):
    docs = DOCS.read_text(encoding="utf-8")
    for style, score in newer.scores.items():
        assert row(f"SmolLM3, `{style}`", score) in docs
    on_sample = smollm2_results(SAMPLE).scores
    for style in ("react", "native"):
        assert row(f"SmolLM2, `{style}`", on_sample[style]) in docs
    assert [row(f"`{style}`", each) in docs for style, each in older.scores.items()] == [True] * 4
    for line in older.by_kind().text().splitlines()[2:]:
        assert f"| {line} |" in docs


def test_the_lessons_own_loop_and_interval_agree_with_the_library(newer, lesson_output):
    react = newer.scores["react"]
    assert (react.passed, react.total) == (18, 20)
    assert "18 of 20" in lesson_output(LESSON, "loop")
    assert lesson_output(LESSON, "interval") == "between {:.0%} and {:.0%}".format(*react.interval)


def test_the_best_style_depends_on_the_model(newer):
    before, after = smollm2_results(SAMPLE).scores, newer.scores
    assert [after[s].passed - before[s].passed for s in ("react", "native")] == [6, -3]
    assert 3 * after["react"].tokens < 2 * before["react"].tokens
    assert passes(newer, "native", "no tool") == 0
    assert "{:.0%} to {:.0%}".format(*wilson(16, 20)) == "58% to 92%"


def test_the_code_styles_full_marks_hide_circles_and_a_wrong_answer(newer):
    runs = [result.run for result in newer.results if result.style == "code"]
    assert newer.scores["code"].passed == 20
    assert sum(run.stop_reason == "stuck" for run in runs) == 10
    assert any(run.answer.startswith("Norcott Halden supplies both") for run in runs)


def test_where_the_judge_agrees_and_where_it_is_fooled(lesson_output):
    counts = lesson_output(LESSON, "agree").splitlines()[1:]
    assert counts == ["False | 15 | 1 | 4", "True | 16 | 0 | 4"]
    rows = [line.split(" | ")[1:] for line in lesson_output(LESSON, "tricks").splitlines()[1:]]
    assert [judge for _, judge in rows] == ["pass", "fail", "pass", "fail", "pass"]
    assert {mark for mark, _ in rows} == {"fail"}


def test_the_careless_scorer_passes_all_four_and_ours_only_the_first(lesson_output):
    rows = [line.split(" | ")[1:3] for line in lesson_output(LESSON, "fooled").splitlines()[1:]]
    assert rows == [["pass", "pass"], *[["pass", "fail"]] * 3]


def test_640_tasks_give_three_points_either_way(lesson_output):
    assert "512 of 640 is 80%: between 77% and 83%" in lesson_output(LESSON, "sizes")


STYLES = ["react", "native", "two-phase"]


def test_native_comes_first_but_the_intervals_overlap(older):
    alone, *scores = older.scores.values()
    assert max(scores, key=lambda score: score.rate).style == "native"
    assert older.scores["native"].rate == 0.75
    assert all(score.passed >= 2 * alone.passed for score in scores)
    assert all(a.interval[0] < b.rate < a.interval[1] for a in scores for b in scores)


def test_the_styles_fail_at_different_kinds_of_task(older):
    chained, parallel = ([passes(older, s, k) for s in STYLES] for k in ("chained", "parallel"))
    assert (chained[1], parallel[1]) == (0, 8)
    assert chained[0] > max(chained[1:]) and parallel[0] < min(parallel[1:])


def test_tools_make_the_model_worse_at_common_knowledge(older):
    assert all(passes(older, s, "no tool") < passes(older, "no tools", "no tool") for s in STYLES)


def test_native_costs_under_a_third_of_the_others(older):
    react, native, two_phase = (older.scores[style].tokens for style in STYLES)
    assert 3 * native < min(react, two_phase)


def test_the_estimate_is_near_what_the_recorded_models_used(older, newer):
    live = get_model("ollama:smol")
    estimate = evaluate(live, SAMPLE, styles="react").runner.estimate()
    assert estimate == pytest.approx(20 * newer.scores["react"].tokens, rel=0.3)
    for style in ("no tools", "native", "two-phase"):
        estimate = evaluate(live, styles=style).runner.estimate()
        assert estimate == pytest.approx(40 * older.scores[style].tokens, rel=0.3)


def test_the_ablation_changes_answers_but_no_mark(older):
    prompts = load_templates("native", PROMPTS_0_2 / "native.yaml") | {"failed": ""}
    smollm2 = get_model("replay", model="smollm2")
    without = evaluate(smollm2, styles="native", prompts=prompts).results
    assert [r.passed for r in without] == [r.passed for r in older.results if r.style == "native"]
    (manager,) = (result for result in without if "manager" in result.task.question)
    assert manager.passed and manager.run.answer == "The shop has no item called Shop Manager."


def test_reacts_ablation_only_seems_to_gain_because_five_runs_are_left_out(newer):
    smollm3 = get_model("replay", model="smollm3")
    without = evaluate(smollm3, SAMPLE, styles=["react"], prompts={"failed": ""})
    assert f"{without.scores['react'].rate:.0%}" == "93%"
    before = [result.passed for result in newer.results if result.style == "react"]
    pairs = Counter(zip(before, (result.passed for result in without.results), strict=True))
    assert pairs == {(True, True): 14, (False, False): 1, (True, None): 4, (False, None): 1}


@pytest.mark.parametrize(("style", "late", "passed"), [("react", 20, 12), ("two-phase", 32, 23)])
def test_the_docs_count_the_runs_that_did_not_stop_by_themselves(older, style, late, passed):
    results = [result for result in older.results if result.style == style]
    ended = [r.passed for r in results if r.run.stop_reason in ("stuck", "max_steps")]
    assert (len(ended), sum(ended)) == (late, passed)


def test_six_passes_are_recoveries(newer):
    passed = [r for r in newer.results if r.style == "react" and r.passed]
    firsts = [(r.task.kind, seen) for r in passed for seen in r.run.steps[0].observations]
    unusable = [(kind, seen.text[:13]) for kind, seen in firsts if seen.call is None]
    assert unusable == [("chained", "A call cannot")] * 2 + [("no tool", "There is no t")] * 4


def test_the_learners_example_tasks_are_recorded(lesson_output):
    assert "3 of 3, 100% (44% to 100%)" in lesson_output(LESSON, "own")
