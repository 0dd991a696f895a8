"""Each provider accepts only a subset of JSON Schema. These functions keep to it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from pydantic import BaseModel

from agentlib.tools.schemas import Schema, resolve_ref

COMBINED = ("anyOf", "oneOf", "allOf")
STRICT_WORDS = {
    *("type", "title", "description", "enum", "const", "anyOf", "$ref", "$defs", "default"),
    *("properties", "required", "additionalProperties", "items", "minItems", "maxItems", "format"),
    *("pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
}
STRICT_FORMATS = {"date-time", "time", "date", "duration", "email", "ipv4", "ipv6", "uuid"}


def parts(schema: Any) -> Iterator[Schema]:
    """A schema, and every schema inside it."""
    if isinstance(schema, dict):
        yield schema
        named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
        listed = [s for word in COMBINED for s in schema.get(word, ())]
        for inner in (*named, *listed, schema.get("items")):
            yield from parts(inner)


def has_open_object(schema: Schema) -> bool:
    """Whether it holds an object that may have any keys, as `dict[str, float]` may."""
    objects = [part for part in parts(schema) if "object" in part.get("type", "")]
    return any(o.get("additionalProperties", "properties" not in o) is not False for o in objects)


def as_object(schema: Schema) -> Schema:
    """A tool's parameters as every API wants them: at the top, an object with properties."""
    if schema.keys() & {"$ref", *COMBINED}:
        schema = resolve_ref(schema, schema)
        rules = {word: schema[word] for word in COMBINED if word in schema}
        schema = {word: value for word, value in schema.items() if word not in rules}
        for branch in (resolve_ref(each, schema) for listed in rules.values() for each in listed):
            schema["properties"] = branch.get("properties", {}) | schema.get("properties", {})
        if rules:  # The arguments are still checked against the whole schema.
            schema["description"] = f"{schema.get('description', '')} {json.dumps(rules)}".strip()
    return {**schema, "type": "object", "properties": schema.get("properties", {})}


def inlined(schema: Schema) -> Schema:
    """The schema with each `$ref` written out, as far as the point where it would repeat."""
    room = 500  # References that refer to others can multiply.

    def write(value: Any, inside: tuple[str, ...]) -> Any:
        nonlocal room
        if isinstance(value, list):
            return [write(each, inside) for each in value]
        if not isinstance(value, dict):
            return value
        if isinstance(ref := value.get("$ref"), str) and ref not in inside and room:
            room -= 1
            return write(resolve_ref(value, schema), (*inside, ref))
        return {word: write(each, inside) for word, each in value.items()}

    return dict(write({k: v for k, v in schema.items() if k not in ("$defs", "definitions")}, ()))


def is_recursive(schema: Schema) -> bool:
    return any("$ref" in part for part in parts(inlined(schema)))


def openai_format(schema: Schema, try_strict: bool = True) -> Schema:
    """Ask for strict enforcement, unless the schema has no strict form that the API accepts."""
    if try_strict and "object" in schema.get("type", "") and not has_open_object(schema):
        with suppress(Exception):  # The SDK has many ways to fail on a schema that is new to it.
            strict = _made_strict(schema)
            if all(map(_may_be_strict, parts(strict))):
                return {"name": "reply", "schema": strict, "strict": True}
    return {"name": "reply", "schema": schema, "strict": False}


def _made_strict(schema: Schema) -> Schema:
    """The SDK converts only pydantic models, so it is given one that has this schema."""
    from openai import pydantic_function_tool

    class Holder(BaseModel):
        @classmethod
        def model_json_schema(cls, *args: Any, **options: Any) -> Schema:
            return deepcopy(schema)

    return pydantic_function_tool(Holder)["function"]["parameters"]


def _may_be_strict(part: Schema) -> bool:
    return (
        set(part) <= STRICT_WORDS
        and bool(set(part) & {"type", "anyOf", "$ref"})
        and part.get("format", "date") in STRICT_FORMATS
        and ("array" not in part.get("type", "") or "items" in part)
    )
