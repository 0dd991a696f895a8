"""What every set is made of: a question, a world to work in, and a check."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agentlib import Call, tool
from agentlib.course.evaluation import Mark, Task, mark
from agentlib.course.evaluation.matching import declines, mentions, numbers
from agentlib.tools import Tool, as_text

Value = str | float


class World:
    """Some tools, and the state that they read and change. Each attempt gets a new world."""

    def __init__(self, *functions: Callable[..., Any], state: Mapping[str, Any] | None = None):
        self.state = dict(state or {})
        self.results: list[str] = []  # All that the tools have returned.
        self.tools = [f if isinstance(f, Tool) else tool(self._watched(f)) for f in functions]

    def _watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            result = function(*args, **kwargs)
            self.results.append(as_text(result))
            return result

        return call

    def perform(self, calls: Sequence[Call]) -> "World":
        tools = {each.name: each for each in self.tools}
        for call in calls:
            tools[call.name].run(call.args)
        return self


@dataclass(frozen=True)
class Problem:
    kind: str
    question: str
    new_world: Callable[[], World]
    check: Callable[[World, str], Mark]  # Takes the world after the run, and the answer.
    solution: Sequence[Call] = ()  # One right way to do it, which the tests follow.
    expect: Sequence[Value] = ()
    wrong: Sequence[Value] = ()
    max_steps: int = 10
    max_tokens: int = 400


def call(tool_name: str, /, **args: Any) -> Call:
    return Call(tool_name, args)


def everyday(
    world: type[World],
    question: str,
    *solution: Call,
    expect: Sequence[Value] = (),
    wrong: Sequence[Value] = (),
    accept: Mapping[str, Callable[[Any], bool]] | None = None,
    impossible: bool = False,
) -> Problem:
    """A task that must leave its world as `solution` does, and answer with all of `expect`.

    `wrong` lists what a right answer does not mention. Where a part of the state can be right in
    several ways, such as the words of a mail, `accept` gives a test for that part.
    """

    @functools.cache
    def solved() -> dict[str, Any]:
        return world().perform(solution).state

    def check(after: World, answer: str) -> Mark:
        wanted = solved()
        for name in sorted(wanted.keys() | after.state.keys()):
            if name not in wanted or name not in after.state:
                return Mark(False, f"{name} should {'' if name in wanted else 'not '}exist.")
            if accept and name in accept:
                right = accept[name](after.state[name])
            else:
                right = after.state[name] == wanted[name]
            if not right:
                return Mark(False, f"{name} is not as it should be.")
        if found := [value for value in wrong if mentions(answer, value)]:
            return Mark(False, f"The answer has {found[0]}, which is wrong.")
        if expect or impossible:
            seen = [float(number) for text in after.results for number in numbers(text)]
            return mark(Task(question, list(expect), allow=seen), answer)
        if not answer.strip() or declines(answer):
            return Mark(False, "It did the work, but does not say so.")
        return Mark(True, "Right.")

    kind = world.__module__.rpartition(".")[2]
    return Problem(kind, question, world, check, solution, expect, wrong)


def has(text: str, *values: Value) -> bool:
    return all(mentions(text, value) for value in values)
