"""Let the base model speak, so that training does not replace its manner with ours."""

import re
from collections import Counter
from random import Random
from typing import Any

from agentlib import Run
from agentlib.course.evaluation.matching import declines, mentions, numbers
from agentlib.messages import Message, Request
from agentlib.models.base import Model
from training.examples import turn, wasted_steps
from training.packs import Example
from training.plans import Plan, Scene, results
from training.scenes.world import WORDS, World


class Voice:
    def __init__(self, model: Model, share_of_own_runs: float) -> None:
        self.model, self.share = model, share_of_own_runs
        self.tried, self.kept = Counter[str](), Counter[str]()

    def own_run(
        self, scene: Scene, plan: Plan, style: str, scripted: Run, **options: Any
    ) -> Run | None:
        """The model's own run, if it does what the scripted one has just done, and no worse."""
        # In react, its last thought is always "I can answer now", which teaches it to stop early.
        if style == "react" or not checkable(plan) or Random(plan.question).random() >= self.share:
            return None
        wanted = repr(scene.state)
        scene.reset()
        run = scene.run(self.model, style, plan, **options)
        right = (
            run.stop_reason == "answered"
            and bool(plan.steps) < len(run.steps) <= len(scripted.steps)
            and len(wasted_steps(run)) <= len(wasted_steps(scripted))
            and repr(scene.state) == wanted
            and says_the_same(run.answer or "", plan, results(scripted))
        )
        return run if self._count("own runs", right) else None

    def chat(self, w: World) -> list[Example]:
        """Its own replies to plain requests, with no tools, so that it does not forget those."""
        words = {"place": w.place, "thing": w.thing, "role": w.role, "name": w.pick(*w.things)}
        words |= {"person": w.pick(*w.people), "language": w.pick("Spanish", "Italian", "German")}
        words["facts"] = " ".join(f"{t} has {w.size_of[t]} {w.unit}." for t in w.some(4))
        words["notice"] = w.pick(*WORDS["notices"]).format(number=w.size_of[w.things[0]], **words)
        return self.replies([each.format(**words) for each in w.random.sample(WORDS["chat"], 5)])

    def replies(self, questions: list[str]) -> list[Example]:
        examples = []
        for question in questions:
            request = Request((Message("user", question),))
            reply = self.model.complete(request)
            if self._count("chat replies", reply.stop == "end"):
                examples.append(Example("chat", "none", "the model", [turn(request, reply)]))
        return examples

    def _count(self, what: str, kept: bool) -> bool:
        self.tried[what] += 1
        self.kept[what] += kept
        return kept


def checkable(plan: Plan) -> bool:
    return bool(plan.facts or plan.declines)


def says_the_same(answer: str, plan: Plan, found: str) -> bool:
    """It has the plan's facts, is short, and adds no number, and no name from the results."""
    ours = f"{plan.question} {plan.answer}"
    other_names = set(re.findall(r"\b[A-Z]\w{3,}", found)) - set(re.findall(r"\w+", ours))
    return (
        all(mentions(answer, fact) for fact in plan.facts)
        and declines(answer) == plan.declines
        and set(numbers(answer)) <= set(numbers(ours))
        and not other_names & set(re.findall(r"\w+", answer))
        and "\n" not in answer
        and len(answer.split()) <= 40
    )
