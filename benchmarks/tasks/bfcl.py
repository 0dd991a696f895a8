"""Items of the Berkeley Function Calling Leaderboard (Apache-2.0), read where they lie.

A whole run is scored, not one reply: the calls that reach a tool must be exactly the expected ones.
"""

import json
import re
from functools import partial
from itertools import permutations
from pathlib import Path
from typing import Any

from agentlib.course.evaluation import Mark
from agentlib.tools import Tool
from benchmarks.tasks.problem import Problem, World

SETS = ["simple_python", "multiple", "parallel", "irrelevance"]
EACH = 25
TYPES = {"dict": "object", "float": "number", "tuple": "array"}
Json = dict[str, Any]


def load(folder: Path) -> list[Problem]:
    """25 items of each set, evenly spaced."""
    problems = []
    for name in SETS:
        lines = (folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        spacing = max(1, len(lines) // EACH)
        problems += [as_problem(name, json.loads(line)) for line in lines[::spacing][:EACH]]
    return problems


def as_problem(kind: str, item: Json) -> Problem:
    question = "\n".join(message["content"] for message in item["question"][0])
    world, judge = partial(new_world, item["function"]), partial(check, item["ground_truth"])
    return Problem(kind, question, world, judge)


def new_world(functions: list[Json]) -> World:
    calls: list[tuple[str, Json]] = []

    def as_tool(function: Json) -> Tool:
        name = plain_name(function["name"])

        def run(**args: Any) -> str:
            calls.append((name, args))
            return "The call succeeded, and the user has been shown its result."

        return Tool.from_schema(name, function["description"], schema(function["parameters"]), run)

    return World(*map(as_tool, functions), state={"calls": calls})


def plain_name(name: str) -> str:
    return name.replace(".", "_")  # Not every library allows a dot.


def schema(theirs: Json) -> Json:
    """BFCL's schema as JSON Schema."""
    ours = {key: value for key, value in theirs.items() if key not in ("type", "optional")}
    if theirs.get("type", "any") != "any":
        ours["type"] = TYPES.get(theirs["type"], theirs["type"])
    if "properties" in theirs:
        ours["properties"] = {name: schema(each) for name, each in theirs["properties"].items()}
    if "items" in theirs:
        ours["items"] = schema(theirs["items"])
    return ours


def check(truth: list[Json], world: World, answer: str) -> Mark:
    calls = world.state["calls"]
    if len(calls) != len(truth):
        return Mark(False, f"It made {len(calls)} calls, not {len(truth)}.")
    if not any(all(map(same_call, order, truth)) for order in permutations(calls)):
        return Mark(False, "A call has the wrong tool or arguments.")
    return Mark(True, "Right.") if answer.strip() else Mark(False, "It gave no answer.")


def same_call(call: tuple[str, Json], truth: Json) -> bool:
    ((name, accepted),) = truth.items()
    return call[0] == plain_name(name) and same(call[1], accepted)


def same(got: Any, wanted: Any) -> bool:
    """A wanted dict lists the accepted values of each key, where "" means it may be left out."""
    if isinstance(wanted, dict):
        if not isinstance(got, dict) or not got.keys() <= wanted.keys():
            return False
        return all(any(same(got.get(k, ""), each) for each in wanted[k]) for k in wanted)
    if isinstance(wanted, list):
        return isinstance(got, list) and len(got) == len(wanted) and all(map(same, got, wanted))
    if isinstance(wanted, str) and isinstance(got, str):
        return squeezed(got) == squeezed(wanted)
    return bool(got == wanted) and isinstance(got, bool) == isinstance(wanted, bool)


def squeezed(text: str) -> str:
    return re.sub(r"[ ,./\-_*^]", "", text).lower()
