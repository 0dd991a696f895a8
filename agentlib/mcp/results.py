"""Turns a server's result, which is blocks of text and perhaps some data, into one value."""

import json
from typing import TYPE_CHECKING, Any

from agentlib.errors import ToolError
from agentlib.tools.schemas import Schema, alternatives, resolve_ref

if TYPE_CHECKING:
    from mcp import types


class DictResult(dict[str, Any]):
    """A program uses the data, while a model reads the server's own words."""

    text_for_model = ""


class ListResult(list[Any]):
    text_for_model = ""


def read_result(result: "types.CallToolResult", output_schema: Schema | None) -> Any:
    """The number, list, dict or text that the server's function returned, or else a ToolError."""
    texts, data = [_block_text(block) for block in result.content], result.structured_content
    text = _whole_text(texts, data)
    if result.is_error:
        raise ToolError(text or "[The tool failed.]")
    if data is None:
        return (
            _from_text(text, value_schema(output_schema)) if texts else "[The tool gave no text.]"
        )
    adds_nothing = not texts or _repeats(texts, data)
    if isinstance(data, dict) and list(data) == ["result"]:
        if _repeats(texts, data["result"]):
            return data["result"]
        if _wraps_result(output_schema):
            data = data["result"]
            if adds_nothing:
                return data
    if isinstance(data, dict | list):
        return _with_text(data, text)
    # A number cannot carry the server's words with it.
    return data if adds_nothing else _with_text({"result": data}, text)


def value_schema(output_schema: Schema | None) -> Schema | None:
    """The schema of what `read_result` gives."""
    if output_schema and _wraps_result(output_schema):
        result = resolve_ref(output_schema["properties"]["result"], output_schema)
        return result | {"$defs": output_schema.get("$defs", {})}
    return output_schema


def _wraps_result(schema: Schema | None) -> bool:
    """Whether the value comes inside an object, as Python servers send {"result": 12.5}."""
    fields = schema.get("properties") if schema else None
    return isinstance(fields, dict) and list(fields) == ["result"]


def _whole_text(texts: list[str], data: Any) -> str:
    """The blocks, and then the data unless they repeat it."""
    forms = [data]
    if isinstance(data, dict) and len(data) == 1:  # Such as {"content": "The text again."}
        forms += data.values()
    if data is None or any(_repeats(texts, form) for form in forms):
        return "\n".join(texts)
    return "\n".join([*texts, json.dumps(data, ensure_ascii=False)])


def _from_text(text: str, schema: Schema | None) -> Any:
    """Many servers send their data only as JSON text."""
    if schema and any(each.get("type") == "string" for each in alternatives(schema, schema)):
        return text
    value = json_or_text(text)
    if isinstance(value, dict | list):
        return _with_text(value, text)
    # As a number, 3.10 would lose its last digit.
    return value if isinstance(value, int | float) and json.dumps(value) == text else text


def _with_text(data: dict[str, Any] | list[Any], text: str) -> DictResult | ListResult:
    result = DictResult(data) if isinstance(data, dict) else ListResult(data)
    result.text_for_model = text
    return result


def _repeats(texts: list[str], data: Any) -> bool:
    """Whether the text says just what the data does, in one block or in one for each item."""
    readings = (texts, [json_or_text(text) for text in texts])
    return bool(texts) and any(blocks in ([data], data) for blocks in readings)


def json_or_text(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def _block_text(block: Any) -> str:
    if block.type == "resource_link":
        return f"[A link, which was not opened: {block.uri}]"
    content = block.resource if block.type == "resource" else block
    if hasattr(content, "text"):
        return str(content.text)
    kind = {"image": "A picture", "audio": "A sound"}.get(block.type, "A file")
    base64 = content.blob if block.type == "resource" else content.data
    size = len(base64.rstrip("=")) * 3 // 4
    mime_type = content.mime_type or "of unknown type"
    return f"[{kind} ({mime_type}, {size:,} bytes), which is not shown.]"
