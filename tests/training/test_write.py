"""The training data: it goes as planned, covers every kind, and holds nothing that is scored."""

import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import yaml

from agentlib import Agent, Call, ToolError, get_model
from agentlib.errors import UsageError
from agentlib.messages import Reply
from agentlib.models.base import Model
from benchmarks.tasks import sets
from training import packs
from training.plans import BadPlan, perform, results
from training.scenes import SCENES, advisor, lookups
from training.scenes.world import WORDS, World
from training.stories import FOLDER, read_world, stories
from training.voice import Voice
from training.write import ROUND, STYLE_ORDER, STYLES, make_pack, play, write

pytest.importorskip("pydantic_monty")
SCORED = [name for name in sets.NAMES if name != "bfcl" or sets.BFCL.is_dir()]
KINDS = """actions, advisor, arguments, chain, common knowledge, condition, databases, documents,
files, follow-up, list, no tool fits, not found, one call, planted, recovery, repairs,
several calls, typed answer"""


@pytest.fixture(scope="module")
def scenes():
    made = [make(World(Random(f"{name} {n}"))) for name, make in SCENES.items() for n in range(12)]
    return [*made, *all_stories()]


def all_stories():
    return [scene for folder in sorted(FOLDER.iterdir()) for scene in stories(folder)]


def words(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", SCENES)
def test_every_plan_goes_as_it_says(name, style):
    scene = SCENES[name](World(Random(name + style)))
    for plan in scene.plans:
        learnt = play(scene, plan, style, None, None, {"max_steps": 8})[0].turns
        assert plan.answer in learnt[-1]["messages"][-1]["content"]


@pytest.mark.parametrize("style", STYLES)
def test_every_story_goes_as_it_says(style):
    for scene in all_stories():
        for plan in scene.plans:
            run = perform(scene, plan, style)
            assert run.answer == plan.answer and not scene.to_come


def test_a_story_is_learnt_word_for_word():
    """Only its mistakes are left out, and the parser changes no call."""
    for path in FOLDER.glob("*/*.txt"):
        for world in re.split(r"^# .*", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
            scene = read_world(world, path.stem)
            examples = [e for p in scene.plans for e in play(scene, p, "react", None, None, {})]
            learnt = [turn["messages"][-1]["content"] for e in examples for turn in e.turns]
            assert learnt == re.findall(r"THOUGHT: .*\n(?:ACTION|FINAL ANSWER): .*", world)


def test_the_story_in_the_manual_runs():
    manual = (FOLDER.parent / "README.md").read_text("utf-8")
    scene = read_world(manual.split("# A library")[1].split("```")[0], "mine")
    assert results(perform(scene, scene.plans[0], "react")) == "4410\nRenewed."


def test_a_story_with_a_slip_in_it_is_refused():
    with pytest.raises(BadPlan, match="no known heading: Question: Hi"):
        read_world("Question: Hi", "mine")
    with pytest.raises(BadPlan, match="one of these types"):
        read_world("TOOL: halve(n): Halve a number.", "mine")


def test_a_set_of_stories_that_is_not_there_is_named(tmp_path):
    with pytest.raises(UsageError, match="no stories in .*third"):
        write(tmp_path / "packs.json", story_set="third")


def test_a_quarter_of_an_earlier_round_is_mixed_in(tmp_path):
    write(tmp_path / "old.json", count=8, story_set="none")
    write(tmp_path / "new.json", count=0, story_set="none", mix=tmp_path / "old.json")
    old = packs.load(tmp_path / "old.json")
    assert packs.load(tmp_path / "new.json") == [old[0], old[4]]


def test_every_choice_of_the_advisors_goes_as_it_says():
    w = World(Random(0))
    assert all(len(advisor.ask(w, *choice).turns) == 2 for choice in advisor.CHOICES)


def test_a_rounds_questions_teach_every_tool_of_the_advisors():
    examples = sum(advisor.listed_packs(World(Random(0)), FOLDER / "4" / "advisor.yaml"), [])
    firsts = [each.turns[0]["messages"] for each in examples]
    chosen = {json.loads(turn[-1]["content"])["calls"][0]["name"] for turn in firsts}
    assert chosen == set(re.findall(r"^- (\w+)\(", firsts[0][0]["content"], re.MULTILINE))
    assert {len(each.turns) for each in examples} == {1, 2}


def test_a_plan_that_is_false_is_refused():
    scene = lookups.chains(World(Random(0)))
    plan = scene.plans[0]
    for false in ({"answer": "It is 1."}, {"answer": "It is 1.", "facts": [1]}):
        with pytest.raises(BadPlan):
            perform(scene, replace(plan, **false), "react")


def test_every_kind_is_there(scenes):
    kinds = {plan.kind for scene in scenes for plan in scene.plans} | {"advisor"}
    assert sorted(kinds) == re.split(r",\s", KINDS)


def test_a_seed_gives_the_same_pack_and_another_seed_does_not():
    assert "advisor" in ROUND
    first, again, other = (make_pack(seed, 3, STYLE_ORDER) for seed in (0, 0, 1))
    assert first == again != other


def test_a_mistake_is_shown_but_not_learnt():
    scene = lookups.chains(World(Random(0)))
    plan = next(plan for plan in scene.plans if plan.steps[0].mistake)
    (example,) = play(scene, plan, "react", None, None, {})
    mistake = str(plan.steps[0].call)
    assert all(mistake in turn["messages"][2]["content"] for turn in example.turns)
    assert not any(mistake in turn["messages"][-1]["content"] for turn in example.turns)


def test_no_tool_or_question_is_like_a_scored_one(scenes):
    problems = [problem for name in SCORED for problem in sets.load(name)]
    worlds = {problem.new_world for problem in problems}
    scored_tools = {tool.name for world in worlds for tool in world().tools}
    assert not scored_tools & {tool.name for scene in scenes for tool in scene.tools}

    investors = Path(__file__).parents[2] / "benchmarks" / "advisor_questions.jsonl"
    scored = [json.loads(line) for line in investors.read_text("utf-8").splitlines()]
    assert not {each["ticker"] for each in scored} & set(advisor.COMPANIES)
    scored = [words(each["question"]) for each in scored] + [words(p.question) for p in problems]
    ours = {plan.question for scene in scenes for plan in scene.plans}
    ours |= {q for file in FOLDER.glob("*/chat.yaml") for q in yaml.safe_load(file.read_bytes())}
    ours |= {row[0] for row in WORDS["knowledge"] + advisor.CHOICES}
    listed = yaml.safe_load((FOLDER / "4" / "advisor.yaml").read_bytes())
    ours |= {row[0] for rows in listed.values() for row in rows}
    pairs = ((q, mine, other) for q in ours for mine in [words(q)] for other in scored)
    assert not [(q, b) for q, a, b in pairs if len(a & b) > max(2, len(a | b) / 2)]


def test_no_name_comes_from_a_scored_world():
    root = Path(__file__).parents[2]
    files = [*root.glob("benchmarks/tasks/*.py"), root / "data/evaluation/shop.json"]
    scored = " ".join(path.read_text("utf-8") for path in files)
    names = WORDS["people"] + WORDS["cities"] + [n for p in WORDS["places"] for n in p["names"]]
    assert [name for name in names if re.search(rf"\b{name}\b", scored)] == []


class Says(Model):
    def __init__(self, *replies):
        self.replies = list(replies)

    def complete(self, request):
        reply = self.replies.pop(0)
        return Reply(reply) if isinstance(reply, str) else Reply(calls=(reply,), stop="tool_calls")


def test_the_models_own_runs_are_kept_only_when_right():
    scene = lookups.chains(World(Random(0)))
    plan = next(plan for plan in scene.plans if plan.kind == "one call")
    size, call = plan.facts[0], plan.steps[0].call

    def kept(share, *replies):
        (example,) = play(scene, plan, "native", None, Voice(Says(*replies), share), {})
        return example.source, example.turns[-1]["messages"][-1]["content"]

    right = f"Oh, {size}!"
    assert kept(1, call, right) == ("the model", right)
    assert kept(0) == ("a script", plan.answer)
    for wrong in (f"{size + 1}.", f"{size} or {size + 1}.", f"I cannot say if it is {size}."):
        assert kept(1, call, wrong) == ("a script", plan.answer)
    assert kept(1, right)[0] == "a script"  # It guessed, and called no tool.
    assert kept(1, call, call, right)[0] == "a script"


def test_your_own_runs_are_added_without_their_failed_calls(tmp_path, capsys):
    def half(n: int) -> int:
        """Halve an even number."""
        if n % 2:
            raise ToolError("That is odd.")
        return n // 2

    def save(name, style, *replies):
        agent = Agent(get_model("scripted", replies=replies), [half], style, max_steps=3)
        agent.run("Halve 8.").save(tmp_path / "runs" / name)

    save("a.json", "native", Call("half", {"n": 7}), Call("half", {"n": 8}), "4")
    save("b.json", "react", "ACTION: half(n=8)\nOBSERVATION: 5", "FINAL ANSWER: 4")
    save("c.json", "native", *(Call("half", {"n": n}) for n in (2, 4, 6)), "No idea.")
    write(tmp_path / "packs.json", count=0, story_set="none", add=[tmp_path / "runs"])
    assert "c.json is left out" in " ".join(capsys.readouterr().out.split())
    by_style = {each.style: each for (each,) in packs.load(tmp_path / "packs.json")}
    react, native = ([t["messages"][-1] for t in by_style[s].turns] for s in ("react", "native"))
    assert [reply["content"] for reply in react] == ["ACTION: half(n=8)", "FINAL ANSWER: 4"]
    assert len(native) == 2 and "8" in native[0]["tool_calls"][0]["function"]["arguments"]
    with pytest.raises(UsageError, match="nothing to write"):
        write(tmp_path / "none.json", count=0, story_set="none")
    with pytest.raises(packs.TrainingError, match="not training data"):
        packs.load(tmp_path / "runs" / "a.json")


def test_a_tree_holds_each_shared_beginning_once():
    tree = packs.Tree()
    tree.add([1, 2], [3])
    tree.add([1, 2, 3, 4], [5])
    tree.add([1, 6], [3])
    assert tree.tokens == [1, 2, 3, 4, 5, 6, 3]
    assert tree.parents == [-1, 0, 1, 2, 3, 0, 5]
    assert tree.depths == [0, 1, 2, 3, 4, 1, 2]
    assert tree.learnt == {2, 4, 6}
