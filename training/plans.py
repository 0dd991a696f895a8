"""A plan says what a good agent would do. `perform` turns it into a real run, in any style."""

import inspect
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from agentlib import Agent, Call, Run, get_model, tool
from agentlib.course.evaluation.matching import mentions
from agentlib.models.base import Model
from agentlib.tools import Tool

DONE = "That is all that was asked."


@dataclass
class Step:
    thought: str  # Only the react style writes it.
    call: Call
    together: bool = False  # It does not depend on the step before, so both fit in one reply.
    fails: bool = False  # The tool is meant to return an error.
    mistake: bool = False  # The model is shown this step, and learns only how to recover from it.
    result: str | None = None  # What the tool returns, in a story. Other tools work it out.


@dataclass
class Plan:
    kind: str
    question: str
    steps: list[Step]
    last_thought: str  # It names what was found. "I can answer now" teaches a model to stop early.
    answer: str
    facts: Sequence[str | float] = ()  # What any right answer mentions.
    declines: bool = False  # A right answer says that something cannot be found or done.
    program: str = ""  # For the code style, one program in place of all the steps.
    denied: bool = False  # The user refuses to approve the call.
    follow_up: "Plan | None" = None


@dataclass
class Scene:
    """Some tools, the state that they change, and plans that use them."""

    tools: list[Tool]
    plans: list[Plan]
    state: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)  # For the Agent.
    to_come: list[Step] = field(default_factory=list)  # A story's results that are not yet given.

    def __post_init__(self) -> None:
        self._first_state = deepcopy(self.state)

    def reset(self) -> None:
        self.state.clear()
        self.state.update(deepcopy(self._first_state))

    def run(self, model: Model, style: str, plan: Plan, **options: Any) -> Run:
        self.to_come = [each for each in plan.steps if each.result is not None]
        options = options | self.options | {"approve": lambda call: not plan.denied}
        return Agent(model, self.tools, style, **options).run(plan.question)


class BadPlan(Exception):
    """A plan did not go as it says, so it would teach something false."""


def step(thought: str, tool: Tool, *values: Any, **flags: Any) -> Step:
    """A call with these values for the tool's arguments, in order. None leaves one out."""
    pairs = zip(tool.parameters["properties"], values, strict=False)
    args = {name: value for name, value in pairs if value is not None}
    return Step(thought, Call(tool.name, args), **flags)


def new_tool(name: str, about: str, function: Callable[..., Any], *names: str, **more: Any) -> Tool:
    """A function as a tool, with other names for its first arguments, so that no name is learnt."""
    old = inspect.signature(function)
    parameters = list(old.parameters.values())
    parameters[: len(names)] = [p.replace(name=n) for p, n in zip(parameters, names, strict=False)]
    signature = old.replace(parameters=parameters)

    def run(**args: Any) -> Any:
        given = signature.bind(**args)
        given.apply_defaults()
        return function(*given.arguments.values())

    vars(run)["__signature__"] = signature
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    run.__annotations__["return"] = old.return_annotation
    return tool(run, name=name.replace(" ", "_"), description=about, **more)


def turns(plan: Plan, style: str) -> list[list[Step]]:
    """The plan's steps, grouped into replies."""
    if style == "code" and plan.program:
        return [plan.steps]
    grouped: list[list[Step]] = []
    for each in plan.steps:
        if each.together and style != "react":
            grouped[-1].append(each)
        else:
            grouped.append([each])
    return grouped


def script(plan: Plan, style: str) -> list[Any]:
    """What a model that followed the plan would reply, in this style."""
    if style == "native":
        return [*([each.call for each in turn] for turn in turns(plan, style)), plan.answer]
    if style == "react":
        actions = [f"THOUGHT: {each.thought}\nACTION: {each.call}" for each in plan.steps]
        return [*actions, f"THOUGHT: {plan.last_thought}\nFINAL ANSWER: {plan.answer}"]
    programs = [plan.program or "\n".join(map(printing, turn)) for turn in turns(plan, style)]
    return [*(f"```python\n{code}\n```" for code in programs), f"FINAL ANSWER: {plan.answer}"]


def printing(step: Step) -> str:
    assert isinstance(step.call.args, dict)
    args = ", ".join(f"{name}={value!r}" for name, value in step.call.args.items())
    return f"print({step.call.name}({args}))"


def perform(scene: Scene, plan: Plan, style: str, **options: Any) -> Run:
    """Run the plan with the real agent and real tools, and check that it went as planned."""
    run = scene.run(get_model("scripted", replies=script(plan, style)), style, plan, **options)
    failed = [any(seen.error for seen in each.observations) for each in run.steps]
    planned = [any(each.fails for each in turn) for turn in turns(plan, style)] + [False]
    if run.stop_reason != "answered" or failed != planned:
        raise BadPlan(f"In {style}, {plan.question!r} ended as {run} after: {results(run)}")
    sources = [plan.answer, results(run)] if plan.steps else [plan.answer]
    for fact in plan.facts:
        if not all(mentions(text, fact) for text in sources):
            raise BadPlan(f"In {style}, {plan.question!r} lacks {fact} in one of: {sources}")
    return run


def results(run: Run) -> str:
    """All that the model was told by its tools."""
    seen = [each for step in run.steps for each in step.observations if not each.in_code]
    return "\n".join(each.text.replace("\\n", "\n") for each in seen)


def mistakes(plan: Plan, style: str) -> set[int]:
    """The numbers of the steps that must not be learnt."""
    return {n for n, turn in enumerate(turns(plan, style), 1) if any(s.mistake for s in turn)}
