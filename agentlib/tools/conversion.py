"""Gives each argument the type that its schema names, before it is checked."""

import contextlib
from typing import Any

from agentlib.plumbing.literals import Number, read_json
from agentlib.tools.schemas import FORMATS, Schema, alternatives, wrong_type

JSON_TYPES = {list: "array", dict: "object", bool: "boolean", int: "integer", Number: "number"}


def convert_all(args: dict[str, Any], schema: Schema) -> tuple[dict[str, Any], list[str]]:
    """The arguments after `convert`, and a complaint about each that it refuses."""
    converted, problems = dict(args), []
    for name, value in args.items():
        try:
            converted[name] = convert(value, schema["properties"].get(name, {}), schema)
        except ValueError:
            problems.append(wrong_type(name, value, schema))
    return converted, problems


def spelt_out(args: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """The arguments with 3.10 as "3.10" where text is wanted, which survives being saved."""
    holders = {k: v for k, v in args.items() if isinstance(v, Number | list | dict)}
    return args | convert_all(holders, schema)[0]


def convert(value: Any, field: Schema, root: Schema) -> Any:
    """A value as the type that its schema names, where nothing is lost by that.

    Raises ValueError for what pydantic would misread: 0 as a date in 1970, `true` as the number
    1, and a float as text when its spelling (3.1, or 3.10?) is no longer known.
    """
    options = alternatives(field, root)
    kinds = {option.get("type") for option in options}
    if isinstance(value, str) and not kinds & {"string", None}:
        with contextlib.suppress(ValueError, RecursionError):  # Some models send a list as text.
            read = read_json(value)
            kind = JSON_TYPES.get(type(read))
            value = read if kind in kinds or (kind == "integer" and "number" in kinds) else value
    if isinstance(value, list):
        items: Schema = next((o["items"] for o in options if isinstance(o.get("items"), dict)), {})
        return [convert(item, items, root) for item in value]
    if isinstance(value, dict):
        shapes = [option for option in options if option.get("type") == "object"]
        shape = shapes[0] if len(shapes) == 1 else {}
        known, other = shape.get("properties", {}), shape.get("additionalProperties", {})
        return {k: convert(v, known.get(k, other), root) for k, v in value.items()}
    if isinstance(value, bool):
        if kinds & {"integer", "number"} and not kinds & {"boolean", None}:
            raise ValueError
        return value
    if "string" in kinds and not kinds & {"integer", "number", None} and _is_number(value):
        dates = all(o.get("format") in FORMATS for o in options if o.get("type") == "string")
        if dates or type(value) is float:
            raise ValueError
        return value.text if isinstance(value, Number) else str(value)
    return float(value) if isinstance(value, Number) else value


def _is_number(value: Any) -> bool:
    digits = isinstance(value, str) and value.strip("+- ").replace(".", "", 1).isdigit()
    return digits or isinstance(value, int | float)
