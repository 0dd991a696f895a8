"""Gives each argument the type that its schema names, before it is checked."""

from typing import Any

from agentlib.plumbing.literals import Number, is_number, read_json
from agentlib.tools.schemas import FORMATS, Schema, alternatives, wrong_type

# The types in a schema that accept each kind of value.
ACCEPTED_BY = {
    list: {"array"},
    dict: {"object"},
    bool: {"boolean"},
    int: {"integer", "number"},
    Number: {"number"},
}
NOT_FINITE = ("nan", "inf", "infinity")


def convert_all(args: dict[str, Any], schema: Schema) -> tuple[dict[str, Any], list[str]]:
    """The arguments after `convert`, and a complaint about each that it refuses."""
    converted, problems = dict(args), []
    shape = schema if "properties" in schema else object_schema(alternatives(schema, schema), args)
    for name, value in args.items():
        field = value_schema(shape, name)
        try:
            converted[name] = convert(value, field, schema)
        except ValueError:
            problems.append(wrong_type(name, value, field, schema))
    return converted, problems


def keep_spelling(args: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """The arguments with 3.10 as "3.10" where text is wanted, which survives being saved."""
    may_hold_one = {k: v for k, v in args.items() if isinstance(v, Number | list | dict)}
    converted, _ = convert_all(may_hold_one, schema)
    return args | converted


def convert(value: Any, field: Any, root: Schema) -> Any:
    """A value as the type that its schema names, where nothing is lost by that.

    Raises ValueError for what pydantic would misread: 0 as a date in 1970, `true` as the number
    1, and a float as text when its spelling (3.1, or 3.10?) is no longer known.
    """
    options = alternatives(field, root)
    kinds = {option.get("type") for option in options}  # None stands for any type.
    takes_text = bool(kinds & {"string", None})
    takes_number = bool(kinds & {"integer", "number", None})

    if isinstance(value, str) and not takes_text:
        value = _from_text(value, kinds)
    if isinstance(value, list):
        return [convert(item, item_schema(options, i), root) for i, item in enumerate(value)]
    if isinstance(value, dict):
        shape = object_schema(options, value)
        return {key: convert(item, value_schema(shape, key), root) for key, item in value.items()}

    if isinstance(value, bool) and takes_number and not kinds & {"boolean", None}:
        raise ValueError("true and false are not numbers")
    if takes_number and not takes_text and str(value).lower().strip("+- ") in NOT_FINITE:
        raise ValueError("the number is not finite")
    if takes_text and not takes_number and is_number(value):
        return _number_as_text(value, options)
    return float(value) if isinstance(value, Number) else value


def item_schema(options: list[Schema], index: int) -> Any:
    """The schema of one item of a list or a tuple."""
    for option in options:
        if index < len(option.get("prefixItems", ())):
            return option["prefixItems"][index]
        if isinstance(option.get("items"), dict):
            return option["items"]
    return {}


def object_schema(options: list[Schema], value: dict[str, Any]) -> Schema:
    """The option that describes this object, or an empty schema if that is not clear."""
    shapes = [option for option in options if option.get("type") == "object"]
    if len(shapes) > 1:
        shapes = [shape for shape in shapes if _could_be(shape, value)]
    return shapes[0] if len(shapes) == 1 else {}


def value_schema(shape: Schema, key: str) -> Any:
    """The schema of one value of an object."""
    return shape.get("properties", {}).get(key, shape.get("additionalProperties"))


def _could_be(shape: Schema, value: dict[str, Any]) -> bool:
    """Whether the object has this shape's required keys, and its tag, such as kind="cat"."""
    for key, item in value.items():
        field = value_schema(shape, key)
        if isinstance(field, dict) and field.get("const", item) != item:
            return False
    return all(key in value for key in shape.get("required", ()))


def _from_text(text: str, kinds: set[Any]) -> Any:
    """Some models send a number or a list as text."""
    try:
        value = read_json(text)
    except (ValueError, RecursionError):
        return text
    return value if kinds & ACCEPTED_BY.get(type(value), set()) else text


def _number_as_text(value: Any, options: list[Schema]) -> str:
    formats = [option.get("format") for option in options if option.get("type") == "string"]
    if all(each in FORMATS for each in formats):
        raise ValueError("a number is not a date")
    if type(value) is float:
        raise ValueError("the number's spelling is lost")
    return value.text if isinstance(value, Number) else str(value)
