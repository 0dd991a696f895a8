"""Turns a server's result, which is blocks of text and perhaps some data, into one value."""

import json
from typing import TYPE_CHECKING, Any

from agentlib.tools.schemas import Schema

if TYPE_CHECKING:
    from mcp import types


class DictResult(dict[str, Any]):
    """A program uses the data, while a model reads the server's own words."""

    text_for_model = ""


class ListResult(list[Any]):
    text_for_model = ""


def result_value(result: "types.CallToolResult", output_schema: Schema | None) -> Any:
    """The number, list, dict or text that the server's function returned."""
    texts = [_block_text(block) for block in result.content]
    data = result.structured_content
    if data is None:
        return _from_text("\n".join(texts)) if texts else "[The tool gave no text.]"
    is_wrapper = isinstance(data, dict) and list(data) == ["result"]
    if is_wrapper and (wraps_result(output_schema) or _repeats(texts, data["result"])):
        return data["result"]
    if not isinstance(data, dict | list):
        if not texts or _repeats(texts, data):
            return data
        data = {"result": data}
    return _with_text(data, result_text(result))


def result_text(result: "types.CallToolResult") -> str:
    """The blocks, and then the data unless they repeat it. What is not text is named."""
    texts = [_block_text(block) for block in result.content]
    data = result.structured_content
    if data is not None:
        only_value = (
            next(iter(data.values())) if isinstance(data, dict) and len(data) == 1 else data
        )
        if not (_repeats(texts, data) or _repeats(texts, only_value)):
            texts.append(json.dumps(data, ensure_ascii=False))
    return "\n".join(texts) or "[The tool failed.]"


def wraps_result(schema: Schema | None) -> bool:
    """Whether a Python SDK put what the function returns in an object, as {"result": 12.5}."""
    if not schema or list(schema.get("properties", {})) != ["result"]:
        return False
    return "x-fastmcp-wrap-result" in schema or str(schema.get("title")).endswith("Output")


def _from_text(text: str) -> Any:
    """Many servers send their data only as JSON text."""
    value = _json_or_text(text)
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
    readings = (texts, [_json_or_text(text) for text in texts])
    return bool(texts) and any(blocks in ([data], data) for blocks in readings)


def _json_or_text(text: str) -> Any:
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
