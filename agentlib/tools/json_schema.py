"""Checks arguments against a JSON schema that was given to us, as an MCP server's are."""

import functools
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import jsonschema
import referencing
import regress

from agentlib.errors import UsageError
from agentlib.tools.checking import Arguments
from agentlib.tools.conversion import convert_all
from agentlib.tools.schemas import Schema, resolve_ref, wrong_type

Errors = Iterator[jsonschema.ValidationError]


class SchemaChecker:
    def __init__(self, name: str, schema: Schema) -> None:
        if not isinstance(schema, dict) or schema.get("type", "object") != "object":
            raise UsageError(f'The parameters of {name} must be a JSON schema of type "object".')
        self.schema = {"type": "object", "properties": {}, **resolve_ref(schema, schema)}
        draft: Any = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
        formats = jsonschema.FormatChecker(["date"])
        patterns = jsonschema.FormatChecker([])
        patterns.checks("regex", regress.RegressError)(_is_pattern)
        try:
            draft.check_schema(self.schema, format_checker=patterns)
        except jsonschema.SchemaError as error:
            raise UsageError(f"The schema of {name} is not valid: {error.message}.") from None
        keywords = {
            "pattern": _pattern,
            "patternProperties": _pattern_properties,
            "additionalProperties": _additional_properties,
        }
        extended = jsonschema.validators.extend(draft, keywords)  # type: ignore[no-untyped-call]
        # A reference to a root that names its draft would switch these keywords off again.
        rules = {word: value for word, value in self.schema.items() if word != "$schema"}
        # With an empty registry, a $ref to a web address is never fetched.
        self.validator = extended(rules, format_checker=formats, registry=referencing.Registry())

    def __call__(self, args: Arguments) -> tuple[Arguments, list[str]]:
        args, problems = convert_all(args, self.schema)
        try:
            problems += [self._complaint(error) for error in self.validator.iter_errors(args)]
        except Exception as error:  # Such as a $ref that leads nowhere.
            problems.append(f"the tool's schema cannot be applied ({error})")
        return args, problems

    def _complaint(self, error: Any) -> str:
        path, known = [str(part) for part in error.absolute_path], self.schema["properties"]
        if error.validator == "required":
            missing = (name for name in error.validator_value if name not in error.instance)
            return "; ".join(f"{'.'.join([*path, name])} is missing" for name in missing)
        if path and path[0] in known:
            return wrong_type(path[0], error.instance, known[path[0]], self.schema)
        if error.validator == "additionalProperties" and not path:
            return "; ".join(f"there is no argument {k}" for k in error.instance if k not in known)
        return f"{'.'.join(path) or 'the input'} breaks the schema's rule {error.validator}"


@functools.lru_cache
def _finder(pattern: str) -> Callable[[str], Any]:
    r"""A schema's patterns are JavaScript's, with classes such as \p{L} that `re` lacks."""
    # In its Unicode mode, JavaScript refuses a needless escape such as \_, so each becomes a code.
    coded = re.sub(r"\\([ -/:-@[-`{-~])", lambda found: rf"\x{ord(found[1]):02x}", pattern)
    with suppress(regress.RegressError):
        return regress.Regex(coded, "u").find
    with suppress(re.error):  # A schema that Python wrote may use (?i) or \Z.
        return re.compile(pattern).search
    return regress.Regex(pattern).find


def _is_pattern(pattern: object) -> bool:
    return isinstance(pattern, str) and bool(_finder(pattern))


def _pattern(validator: Any, pattern: str, value: Any, schema: Schema) -> Errors:
    if isinstance(value, str) and not _finder(pattern)(value):
        yield jsonschema.ValidationError("It does not match the pattern.")


def _pattern_properties(validator: Any, patterns: Schema, value: Any, schema: Schema) -> Errors:
    if isinstance(value, dict):
        for pattern, field in patterns.items():
            for key in filter(_finder(pattern), value):
                yield from validator.descend(value[key], field, path=key)


def _additional_properties(validator: Any, field: Any, value: Any, schema: Schema) -> Any:
    """jsonschema's own rule, once we have said which keys match a pattern."""
    named = dict(schema.get("properties", {}))
    if isinstance(value, dict):
        for pattern in schema.get("patternProperties", {}):
            named |= dict.fromkeys(filter(_finder(pattern), value))
    rule = jsonschema.Draft202012Validator.VALIDATORS["additionalProperties"]
    return rule(validator, field, value, {"properties": named})
