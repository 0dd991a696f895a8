import pytest

from agentlib import Agent, Call, Tool, ToolError
from agentlib.errors import UsageError
from agentlib.models import Scripted

SCHEMA = {
    "type": "object",
    "properties": {
        "repo-path": {"type": "string", "description": "Where it is."},
        "count": {"type": ["integer", "null"], "minimum": 1},
        "since": {"type": "string", "format": "date"},
        "who": {"$ref": "#/definitions/Person"},
        "anything": True,
    },
    "required": ["repo-path"],
    "additionalProperties": False,
    "definitions": {"Person": {"type": "object", "properties": {"name": {"type": "string"}}}},
}
log = Tool.from_schema("git.show-log", "Show the log.", SCHEMA, lambda **args: args)


@pytest.mark.parametrize(
    ("style", "replies"),
    [
        ("react", ['ACTION: git.show-log(repo-path=3.10, count="2")', "FINAL ANSWER: ok"]),
        ("native", [Call.read("git.show-log", '{"repo-path": 3.10, "count": "2"}'), "ok"]),
    ],
)
def test_the_function_gets_the_checked_arguments_by_keyword(style, replies):
    run = Agent(Scripted(replies), [log], style).run("Go")
    assert run.steps[0].observations[0].value == {"repo-path": "3.10", "count": 2}


def test_the_model_is_shown_the_schema_as_it_was_given():
    assert log.schema["parameters"] == SCHEMA
    assert "count: int (at least 1) or None" in log.signature
    assert "who: {name: str = ...}" in log.signature


@pytest.mark.parametrize(
    ("args", "says"),
    [
        ({}, "repo-path is missing"),
        ({"repo-path": "x", "count": 0}, "count must be int .at least 1"),
        ({"repo-path": "x", "since": "May"}, "since must be .YYYY-MM-DD"),
        ({"repo-path": "x", "who": {"name": []}}, "who must be"),
        ({"repo-path": "x", "cuont": 1}, "no argument cuont"),
    ],
)
def test_bad_arguments_never_reach_it(args, says):
    with pytest.raises(ToolError, match=says):
        log.run(args)


def test_a_schema_may_be_empty_and_the_options_still_apply():
    ping = Tool.from_schema("ping", "", {}, lambda: "pong", needs_approval=True)
    assert (ping.run({}), ping.needs_approval, ping.signature) == ("pong", True, "ping()")
    assert Tool.from_schema("again", "", {}, ping).needs_approval


def test_a_reference_to_an_address_is_not_fetched(monkeypatch):
    fetched = []
    monkeypatch.setattr("urllib.request.urlopen", fetched.append)
    schema = {"properties": {"x": {"$ref": "http://localhost/x.json"}}}
    with pytest.raises(ToolError, match="cannot be applied"):
        Tool.from_schema("f", "", schema, print).run({"x": 1})
    assert fetched == []


@pytest.mark.parametrize(
    ("name", "schema", "says"),
    [
        ("two words", {}, "cannot be a tool's name"),
        ("f", {"type": "string"}, 'type "object"'),
        ("f", {"properties": {"x": {"pattern": "("}}}, "not valid"),
        ("f", {"properties": {"x": {"type": "text"}}}, "not valid"),
    ],
)
def test_a_bad_name_or_schema_is_refused_at_once(name, schema, says):
    with pytest.raises(UsageError, match=says):
        Tool.from_schema(name, "", schema, print)


@pytest.mark.parametrize(
    "reference",
    [
        {"$ref": "#/properties/first"},
        {"$ref": "#/properties/either/anyOf/1"},
        {"$ref": "#/$defs/a~1b%20c"},
        {"$ref": "#count"},
        {"allOf": [{"$ref": "#/properties/first"}]},
    ],
)
def test_a_reference_is_any_json_pointer(reference):
    count = {"type": "integer", "minimum": 1}
    fields = {"second": reference, "first": count, "either": {"anyOf": [{"type": "null"}, count]}}
    schema = {"properties": fields, "$defs": {"a/b c": count | {"$anchor": "count"}}}
    echo = Tool.from_schema("echo", "", schema, lambda **args: args)
    assert echo.signature.startswith("echo(second: int (at least 1) = ...")
    assert echo.run({"second": "2"}) == {"second": 2}
    with pytest.raises(ToolError, match="second must be int"):
        echo.run({"second": 0})


def test_a_schema_may_be_a_reference_and_may_contain_itself():
    node = {"type": "object", "properties": {"n": {"type": "integer"}, "next": {"$ref": "#"}}}
    schema = {"$ref": "#/definitions/Node", "definitions": {"Node": node}}
    walk = Tool.from_schema("walk", "", schema, lambda **args: args)
    assert walk.signature == "walk(n: int = ..., next: {n: int = ..., next: any = ...} = ...)"
    assert walk.run({"next": {"next": {"n": "3"}}}) == {"next": {"next": {"n": 3}}}


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (r"^\p{L}[\p{L}\p{N} -]*$", "Bücher 2", "2 Bücher"),
        (r"^[\p{Lu}\_\-]+$", "Ä_B", "p"),
        (r"^(?<year>\d{4})$", "2027", "2027\n"),
        (r"^\d+$", "12", "١٢"),
        (r"^[\w-.]+$", "a-b.c", "a b"),
        (r"(?i)\Aab\Z", "AB", "abc"),
    ],
)
def test_patterns_are_javascripts_or_else_pythons(pattern, good, bad):
    keys = {"patternProperties": {pattern: {"type": "integer"}}, "additionalProperties": False}
    fields = {"name": {"type": "string", "pattern": pattern}, "keys": keys, "more": {"$ref": "#"}}
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "properties": fields}
    echo = Tool.from_schema("echo", "", schema, lambda **args: args)
    right = {"name": good, "keys": {good: 1}, "more": {"name": good}}
    assert echo.run(right) == right
    for wrong in ({"name": bad}, {"keys": {bad: 1}}, {"keys": {good: []}}):
        with pytest.raises(ToolError, match=f"{min(wrong)} must be"):
            echo.run(wrong)
