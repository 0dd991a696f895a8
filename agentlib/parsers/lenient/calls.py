"""Finds a call that reached us as text, because a server did not recognise its model's format."""

import re
from collections.abc import Collection

from agentlib.parsers.lenient.replies import has_action
from agentlib.parsers.lenient.values import closing
from agentlib.parsers.text import unfence
from agentlib.tools import Tool

# How open models mark a call: Hermes and Qwen, Llama, Mistral, DeepSeek, Kimi, gpt-oss, Phi, Gemma.
MARKUP = re.compile(
    r"""(?ix) <[|｜]?(?:\w{1,12}:)?(?:tool|function)[_▁]?(?:calls?|use|code)\b | <[|｜]tool[_▁]call
    | <function[= ] | <invoke\ name= | <\|python_(?:tag|start)\|> | <start_function_call>
    | \[TOOL_(?:CALLS|REQUEST)\] | \bto=functions\. | \bfunctools\[ | ```tool_(?:code|call)"""
)
JSON_NAME = re.compile(
    r"""["'](?:name|tool|tool_name|function|action)["']\s*+:\s*+["'](?:functions\.)?([\w.-]++)"""
)
JSON_ARGUMENTS = re.compile(
    r"""["'](?:arguments|parameters|args|(?:tool_|action_)?input)["']\s*:"""
)
JSON_CALL = re.compile(r'[\[\s]*+\{\s*+"name":\s*+"[^"]*+",\s*+"(?:arguments|parameters)"')
BARE_CALL = re.compile(r"[\[`\s]*+(?:functions\.|call:)?([\w.-]++)\s?(?=[(\[{])")
INLINE_CODE = re.compile(r"(?<!`)`[^`\n]++`(?!`)")


def holds_call(text: str, known: dict[str, Tool]) -> bool:
    if MARKUP.search(INLINE_CODE.sub("", text)):  # In backticks, an answer is only quoting it.
        return True
    if JSON_CALL.match(unfence(text.strip())) or json_call(text, known) or has_action(text, known):
        return True
    if any(f"<{name}>" in text and f"</{name}>" in text for name in known):
        return True
    body = text.strip()
    last_line = body.rpartition("\n")[2]
    endings = [unfence(body), last_line]
    if body.endswith("```"):
        last_block = body.removesuffix("```").rpartition("```")[2]
        endings.append(last_block.partition("\n")[2])  # Without the name of its language.
    return any(_only_calls(ending, known) for ending in endings)


def json_call(text: str, names: Collection[str]) -> bool:
    """Whether the text holds JSON that names one of the tools, and gives it arguments."""
    named = any(name in names for name in JSON_NAME.findall(text))
    return named and bool(JSON_ARGUMENTS.search(text))


def _only_calls(text: str, known: dict[str, Tool]) -> bool:
    """Whether the text is nothing but `add(a=1)`, or a list or lines that begin with one."""
    named = BARE_CALL.match(text)
    if not named or named[1] not in known:
        return False
    rest = text[named.end() :]
    end = closing(rest)
    after = rest[end + 1 :].strip("`. ")
    return end < 0 or not after or after.startswith((",", "]", "\n"))
