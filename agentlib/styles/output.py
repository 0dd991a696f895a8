"""A typed answer: JSON that a pydantic model accepts. It works the same in every style."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ValidationError

from agentlib.errors import ParseError, UsageError
from agentlib.events import Observed, Parsed
from agentlib.messages import MAX_DEPTH, too_deep
from agentlib.parsers.lenient.calls import json_call
from agentlib.plumbing.literals import STRING, Number, fix_backslashes
from agentlib.plumbing.text import safe
from agentlib.tools.conversion import convert_all, item_schema, object_schema, value_schema
from agentlib.tools.schemas import (
    VALIDATOR_ERRORS,
    Schema,
    alternatives,
    complaints,
    describe_type,
    json_schema,
    notes_on,
)

STRING_OR_BARE_KEY = re.compile(rf"{STRING}?|(?<=[{{,])\s*+(\w++)\s*+:", re.DOTALL)
ROOT = "value"  # The key under which a model gives an answer that is not an object.


class Output:
    def __init__(self, form: type[BaseModel]) -> None:
        if not (isinstance(form, type) and issubclass(form, BaseModel)):
            raise UsageError("output must be a class that inherits from pydantic's BaseModel.")
        schema = json_schema(form)
        # Providers enforce only an object, so a list, such as RootModel[list[str]], goes in one.
        self.wrapped = any(each.get("type") != "object" for each in alternatives(schema, schema))
        if self.wrapped:
            definitions = {"$defs": schema.pop("$defs")} if "$defs" in schema else {}
            schema = {"type": "object", "properties": {ROOT: schema}, "required": [ROOT]}
            schema |= definitions
        self.form, self.schema = form, safe(schema)
        self.description = describe_object(self.schema)

    def check(self, parsed: Parsed, observations: list[Observed]) -> Parsed:
        """The reading with its `output` filled in, or else with a problem in place of its answer.

        An answer of the wrong shape is asked for again with the schema enforced. One that a
        validator refuses may need another call, so the model keeps its tools for that.
        """
        try:
            text = self._find_json(parsed.answer or "")
        except ParseError as error:
            return replace(parsed, answer=None, problem=str(error), then="output")
        then: Any = "output"
        try:
            output = self.form.model_validate_json(text, context={"observations": observations[:]})
            problems = self._misreadings(text)
        except ValidationError as error:
            problems = complaints(error, self.schema)
            if all(each["type"] in VALIDATOR_ERRORS for each in error.errors()):
                then = "revise"
        if problems:
            problem = f"That answer fails a check: {'; '.join(problems).rstrip('.')}."
            return replace(parsed, answer=None, problem=safe(problem), then=then)
        return replace(parsed, answer=text, output=output)

    def is_only_json(self, text: str, tools: Collection[str]) -> bool:
        """Whether a reply is an object or a list, with no word around it, and is not a call."""
        return text.startswith(("{", "[")) and _is_json(text) and not json_call(text, tools)

    def _find_json(self, answer: str) -> str:
        """The JSON in an answer, without any sentence, code fence or wrapper around it."""
        if not (self.wrapped and _is_json(answer)):  # If wrapped, it can be a number or a string.
            left, right = "[]" if self.wrapped and "[" in answer.partition("{")[0] else "{}"
            answer = answer[answer.find(left) : answer.rfind(right) + 1]
        text = _valid_json(answer)
        if self.wrapped and text.startswith("{") and list(json.loads(text)) == [ROOT]:
            return text[text.index(":") + 1 : -1].strip()
        return text

    def _misreadings(self, text: str) -> list[str]:
        """What pydantic accepts, but turns into a value that the model did not give."""
        value = json.loads(text, parse_constant=str, parse_float=Number)
        answer = {ROOT: value} if self.wrapped else value
        _, wrong_types = convert_all(answer, self.schema)
        return [*_lost_keys(answer, self.schema, self.schema), *wrong_types]


def describe_object(schema: Schema) -> str:
    """A typed answer as a prompt shows it: its fields in one line, then the note on each."""
    lines = [describe_type(schema, schema)]
    for part in (schema, *schema.get("$defs", {}).values()):
        lines += [f"- {note}" for note in notes_on(part)]
    return "\n".join(lines)


def _is_json(text: str) -> bool:
    try:
        return bool(_valid_json(text))
    except ParseError:
        return False


def _valid_json(text: str) -> str:
    # The prompt shows the form as {name: str}, and a model may leave the quotes off as well.
    text = STRING_OR_BARE_KEY.sub(lambda found: f'"{found[1]}":' if found[1] else found[0], text)
    text = fix_backslashes(text).strip()
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise ParseError("That is not JSON.") from None
    if too_deep(value):
        raise ParseError(f"That is nested more than {MAX_DEPTH} levels deep.")
    return text


def _lost_keys(value: Any, field: Any, root: Schema, path: str = "") -> Iterator[str]:
    """A complaint for each key that pydantic would drop while it fills a field with its default.

    Such a key is usually that field misspelt, or a wrapper around the whole answer.
    """
    options = alternatives(field, root)
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _lost_keys(item, item_schema(options, index), root, f"{path}{index}.")
    elif isinstance(value, dict):
        shape = object_schema(options, value)
        left_out = shape.get("properties", {}).keys() - value.keys()
        for key, item in value.items():
            inner = value_schema(shape, key)
            if inner is None and left_out:
                yield f"there is no field {path}{key}"
            yield from _lost_keys(item, inner, root, f"{path}{key}.")
