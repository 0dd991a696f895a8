"""Stories: runs that are written out in `stories/ROUND/*.txt`, each in a small world of its own.

A program that fills in templates makes many runs of a few shapes, and a model learns the shapes.
Stories are few, but no two are alike. README.md describes the format.
"""

import ast
import re
from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from agentlib import Call, ToolError
from agentlib.parsers import Action, parse_react
from agentlib.tools import Tool
from training.plans import BadPlan, Plan, Scene, Step

FOLDER = Path(__file__).with_name("stories")
TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean", "dict": "object"}


def stories(folder: Path) -> Iterator[Scene]:
    for path in sorted(folder.glob("*.txt")):
        for world in re.split(r"^# .*", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            yield read_world(world, kind=path.stem)


def read_world(text: str, kind: str) -> Scene:
    scene = Scene([], [])
    for line in filter(str.strip, text.splitlines()):
        heading, _, rest = line.partition(": ")
        match heading:
            case "TODAY":
                scene.options["clock"] = date.fromisoformat(rest)
            case "TOOL" | "TOOL WITH APPROVAL":
                scene.tools.append(read_tool(rest, scene, needs_approval=heading != "TOOL"))
            case "QUESTION":
                scene.plans.append(plan := Plan(kind, rest, [], "", ""))
            case "FOLLOW-UP":
                plan.follow_up = Plan("follow-up", rest, [], "", "")
                plan = plan.follow_up
            case "THOUGHT":
                plan.last_thought = rest
            case "ACTION" | "MISTAKE":
                call = read_call(rest, scene.tools)
                plan.steps.append(Step(plan.last_thought, call, mistake=heading == "MISTAKE"))
            case "OBSERVATION" | "ERROR":
                plan.steps[-1].result = rest.replace("\\n", "\n")
                plan.steps[-1].fails = heading == "ERROR"
            case "STOPPED":  # By the library, which writes the observation.
                plan.steps[-1].fails, plan.denied = True, rest == "denied"
            case "FINAL ANSWER":
                plan.answer = rest
            case _:
                raise BadPlan(f"In {kind}.txt, this line begins with no known heading: {line}")
    return scene


def read_call(text: str, tools: list[Tool]) -> Call:
    action = parse_react(f"ACTION: {text}", {each.name: each for each in tools})
    assert isinstance(action, Action)
    return Call(action.tool, action.args)


def read_tool(text: str, scene: Scene, needs_approval: bool) -> Tool:
    """From `name(arguments): description`. The signature is parsed, and never run."""
    signature, _, about = text.partition("): ")
    function: Any = ast.parse(f"def {signature}): ...").body[0]
    properties = {each.arg: schema(each.annotation) for each in function.args.args}
    for name, default in zip(reversed(properties), reversed(function.args.defaults), strict=False):
        properties[name]["default"] = ast.literal_eval(default)
    required = [name for name, form in properties.items() if "default" not in form]
    parameters = {"type": "object", "properties": properties, "required": required}
    answer = partial(next_result, scene)
    return Tool.from_schema(function.name, about, parameters, answer, needs_approval=needs_approval)


def schema(hint: Any) -> dict[str, Any]:
    match hint:
        case ast.Name("date"):
            return {"type": "string", "format": "date"}
        case ast.Name(name) if name in TYPES:
            return {"type": TYPES[name]}
        case ast.Subscript(ast.Name("list"), item):
            return {"type": "array", "items": schema(item)}
        case ast.Subscript(ast.Name("Literal"), choices):
            return {"type": "string", "enum": list(ast.literal_eval(choices))}
    raise BadPlan(f"A story's argument needs one of these types: {', '.join(TYPES)}, date, list.")


def next_result(scene: Scene, /, **args: Any) -> str:
    """A story's tools do nothing. Each call gets the next result that the story gives."""
    step = scene.to_come.pop(0)
    if step.fails:
        raise ToolError(step.result)
    return str(step.result)
