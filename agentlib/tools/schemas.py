"""JSON schemas, and plain words for them.

The words are ours rather than pydantic's. They are sent to the model, so if a library upgrade
could change them, it could make every recording miss.
"""

import json
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema

Schema = dict[str, Any]
KINDS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
FORMATS = {"date": "YYYY-MM-DD", "date-time": "YYYY-MM-DDTHH:MM", "time": "HH:MM"}
LIMITS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
    "multipleOf": "a multiple of",
    "minLength": "length at least",
    "maxLength": "length at most",
    "minItems": "length at least",
    "maxItems": "length at most",
    "pattern": "matching",
}
VALIDATOR_ERRORS = ("value_error", "assertion_error")  # What a user's own validator raises.
MAX_REFERENCES = 8  # How many are followed in a row, since they can form a circle.


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema(form: type[BaseModel]) -> Schema:
    """The schema of a pydantic model, without the titles that only cost tokens."""
    schema = form.model_json_schema(schema_generator=_Untitled)
    schema = resolve_ref(schema, schema)  # A model that contains itself is only a reference.
    for part in (schema, *schema.get("$defs", {}).values()):
        part.pop("title", None)
    return schema


def resolve_ref(schema: Any, root: Schema) -> Schema:
    """The schema with its own `$ref`, if it has one, replaced by that part of the root.

    Nothing is ever fetched. A reference that leads nowhere stands for any value.
    """
    if not isinstance(schema, dict):
        return {}
    if not isinstance(schema.get("$ref"), str):
        return schema
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    resolver = Registry[Any]().resolver_with_root(DRAFT202012.create_resource(root))
    try:
        target = resolver.lookup(schema["$ref"]).contents
    except (Unresolvable, TypeError, ValueError):
        target = {}
    own = {word: value for word, value in schema.items() if word != "$ref"}
    return target | own if isinstance(target, dict) else own


def alternatives(field: Any, root: Schema, depth: int = 0) -> list[Schema]:
    """Each form that a value may take, with one type each, and with references followed."""
    if not isinstance(field, dict) or depth == MAX_REFERENCES:
        return [{}]
    options = [resolve_ref(field, root)] if "$ref" in field else _options(field)
    if not options:
        return [field]
    return [each for option in options for each in alternatives(option, root, depth + 1)]


def types_of(name: str, parameters: Schema) -> set[str | None]:
    """The JSON types that a parameter takes, apart from null. None stands for any type."""
    options = alternatives(parameters["properties"].get(name), parameters)
    return {option.get("type") for option in options} - {"null"}


def signature(name: str, parameters: Schema) -> str:
    """A tool in one line, such as `days_until(target_date: "YYYY-MM-DD")`."""
    return f"{name}({_describe_fields(parameters, parameters)})"


def describe(tool: Schema) -> str:
    """A tool as a prompt lists it."""
    label = signature(tool["name"], tool["parameters"])
    parts = [f"- {label}:", tool["description"], *notes_on(tool["parameters"])]
    return " ".join(part for part in parts if part).rstrip(":")


def describe_type(field: Any, root: Schema, followed: tuple[str, ...] = ()) -> str:
    """A type in a few words, such as `list[int (at least 1)] or None`."""
    if not isinstance(field, dict):
        return "any"
    if "$ref" in field:
        if field["$ref"] in followed:  # It contains itself.
            return "any"
        return describe_type(resolve_ref(field, root), root, (*followed, field["$ref"]))
    if "enum" in field or "const" in field:
        choices = field.get("enum") or [field.get("const")]
        return " or ".join(_json(choice) for choice in choices)
    if options := _options(field):
        return " or ".join(describe_type(option, root, followed) for option in options)
    if "properties" in field:
        return "{" + _describe_fields(field, root, followed) + "}"
    if field.get("format") in FORMATS:
        return _json(FORMATS[field["format"]])
    kind = str(field.get("type", "any"))
    kind = KINDS.get(kind, kind)
    if kind == "array":
        kind = f"list[{describe_type(field.get('items'), root, followed)}]"
    limits = [f"{words} {field[key]}" for key, words in LIMITS.items() if key in field]
    return f"{kind} ({', '.join(limits)})" if limits else kind


def complaints(error: ValidationError, parameters: Schema) -> list[str]:
    """What is wrong with each argument."""
    found, fields = [], parameters.get("properties", {})
    for problem in error.errors():
        path = ".".join(map(str, problem["loc"]))
        name = str(problem["loc"][0]) if path else None
        if problem["type"] == "missing":
            found.append(f"{path or 'the input'} is missing")
        elif problem["type"] in VALIDATOR_ERRORS:
            own_words = str(problem["ctx"]["error"])
            found.append(f"{path}: {own_words}" if path else own_words)
        elif name and name in fields:
            found.append(wrong_type(name, problem["input"], fields[name], parameters))
        else:
            found.append(f"{path or 'the input'} is not valid")
    return list(dict.fromkeys(found))


def wrong_type(name: str, value: Any, field: Any, root: Schema) -> str:
    return f"{name} must be {describe_type(field, root)}, not {_json(value):.60}"


def _options(field: Schema) -> list[Schema]:
    if isinstance(field.get("type"), list):
        return [field | {"type": kind} for kind in field["type"]]
    if len(field.get("allOf", ())) == 1 and "type" not in field:  # Older drafts wrap a $ref so.
        return list(field["allOf"])
    return field.get("anyOf") or field.get("oneOf") or []


def notes_on(schema: Schema) -> list[str]:
    return [
        f"{name}: {field['description']}"
        for name, field in schema.get("properties", {}).items()
        if isinstance(field, dict) and "description" in field
    ]


def _describe_fields(schema: Schema, root: Schema, followed: tuple[str, ...] = ()) -> str:
    fields = []
    for name, field in schema["properties"].items():
        text = f"{name}: {describe_type(field, root, followed)}"
        if name not in schema.get("required", ()):
            has_default = isinstance(field, dict) and "default" in field
            text += f" = {_json(field['default'])}" if has_default else " = ..."
        fields.append(text)
    return ", ".join(fields)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
