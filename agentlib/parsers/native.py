"""Native calls that reach us as text, because a server did not recognise its model's format."""

import re
from collections.abc import Collection, Iterable

from agentlib.errors import ParseError
from agentlib.messages import Call
from agentlib.parsers.arguments import unfence
from agentlib.parsers.react import Action, has_action, parse_react
from agentlib.parsers.values import closing
from agentlib.tools import Tool, by_name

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
END_TOKENS = re.compile(r"(?:<[|｜][\w▁]{1,30}[|｜]>|<end_of_turn>|</s>|\s)++$")


def asks_for_tool(text: str, tools: Iterable[Tool]) -> bool:
    """Whether text that ought to be an answer is really a request for a tool."""
    known = by_name(tools)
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


def read_call(text: str, tools: Iterable[Tool]) -> Call:
    """A call that a person wrote as the stepper shows it, such as `get_weather(place="Lisbon")`."""
    found = parse_react(f"ACTION: {text.strip()}", tools)
    if not isinstance(found, Action):
        raise ParseError('Write a call as name(argument="value").')
    return Call.read(found.tool, found.args)


def tool_name(written: str, names: Collection[str]) -> str:
    """A call's name without what a server left on it, as in `functions.add<|channel|>json`."""
    if written in names or not re.search(r"^functions\.|[<\[\s]", written):
        return written
    words = {word.removeprefix("functions.") for word in re.findall(r"[\w.-]+", written[:500])}
    matches = [word for word in words if word in names]
    return matches[0] if len(matches) == 1 else written


def without_end_tokens(text: str) -> str:
    """Text without the control tokens, such as `<|im_end|>`, that a server left at its end."""
    return text[:-200] + END_TOKENS.sub("", text[-200:])


def _only_calls(text: str, known: dict[str, Tool]) -> bool:
    """Whether the text is nothing but `add(a=1)`, or a list or lines that begin with one."""
    named = BARE_CALL.match(text)
    if not named or named[1] not in known:
        return False
    rest = text[named.end() :]
    end = closing(rest)
    after = rest[end + 1 :].strip("`. ")
    return end < 0 or not after or after.startswith((",", "]", "\n"))
