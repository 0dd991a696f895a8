"""Reads a ReAct reply as an action or an answer. Nothing here calls a model or runs a tool."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from agentlib.arguments import closing, read_arguments, unfence
from agentlib.errors import ParseError
from agentlib.tools import Tool, tool

FORMAT = "Reply with ACTION: tool(name=value), or with FINAL ANSWER: and your answer."

# A heading starts a line, may be numbered or dressed in Markdown, and ends in a colon.
HEADING = re.compile(
    r"^[ \t>#*_`-]{0,12}(?:\d{1,3}[.)] [*_]{0,3})?"
    r"(thought|action[ _]input|action|observation|final[ _]answer|final|answer)"
    r"(?: ?\d{1,3})?(?:[*_]{0,3} ?[:：](?:[*_]{1,3}(?=\s|$))?|(?<=FINAL)[*_. ]{0,4}$)",
    re.IGNORECASE | re.MULTILINE,
)
# Small models also run a thought and its action together on one line. Only capitals count.
RUN_ON = re.compile(r"(?<=[.!?)\]}]) (?=(?:ACTION|OBSERVATION|FINAL ANSWER):)")
NAME = re.compile(r"[\s\[`'\"*]*+(final[ _]answer\b|[\w-]++(?:\.\w++)*+)[\]`'\"*]*+", re.IGNORECASE)
FINISH = {"final", "finish", "final answer", "final_answer"}


@dataclass(frozen=True)
class Action:
    """The model wants a tool. `args` is empty if it gave none."""

    tool: str
    args: dict[str, Any]
    thought: str = field(default="", compare=False)
    text: str = field(default="", repr=False, compare=False)  # The reply up to its turn's end.
    cut: str = field(default="", repr=False, compare=False)  # The rest of it.


@dataclass(frozen=True)
class Final:
    """The model is done. After a bare FINAL, `answer` is None."""

    answer: str | None
    thought: str = field(default="", compare=False)
    text: str = field(default="", repr=False, compare=False)
    cut: str = field(default="", repr=False, compare=False)


def parse_react(text: str, tools: Iterable[Any]) -> Action | Final:
    """Read the first action or answer in a reply, or raise a ParseError that says what to mend.

    Whatever follows it is cut: a model cannot know a result before the tool has run.
    """
    known = {each.name: each for each in map(tool, tools)}
    text = RUN_ON.sub("\n", unfence(visible(text)))
    heads = list(HEADING.finditer(text))
    kinds = [head[1].lower().replace("_", " ") for head in heads]
    ends = [head.start() for head in heads[1:]] + [len(text)]
    thought = text[: heads[0].start()].strip() if heads else ""

    for i, (head, kind) in enumerate(zip(heads, kinds, strict=True)):
        body = text[head.end() : ends[i]].strip()
        if kind == "thought":
            thought = body
        elif kind == "observation":
            raise ParseError(f"Only a tool can write an OBSERVATION. {FORMAT}")
        elif kind == "action input":
            raise ParseError(f"There is an input but no action. {FORMAT}")
        elif kind == "action":
            given, end = "", ends[i]
            if kinds[i + 1 : i + 2] == ["action input"]:
                given, end = text[heads[i + 1].end() : ends[i + 1]].strip(), ends[i + 1]
            name, rest = _name(body, known)
            if name in known:
                args = read_arguments(rest, given, known[name])
                return Action(name, args, thought, text[:end].rstrip(), text[end:])
            answer = _unwrap(rest) or given
            if answer or not (kinds[i + 1 :] and kinds[i + 1].endswith("answer")):
                return Final(answer or None, thought, text[:end].rstrip(), text[end:])
        elif body or kind != "final" or not kinds[i + 1 :] or "answer" not in kinds[i + 1]:
            # An answer may hold lines such as "Action: sell", but not a further turn.
            turns = (h for h in heads[i + 1 :] if _turn(text, h, known))
            end = next((h.start() for h in turns), len(text))
            answer = text[head.end() : end].strip()
            return Final(answer or None, thought, text[:end].rstrip(), text[end:])

    # With no heading, a last line that is nothing but a call, or Finish[...], is still clear.
    before, _, last = text.rpartition("\n")
    if (named := NAME.match(last)) and last.endswith((")", "]")):
        name, rest = named[1], last[named.end() :]
        if rest.startswith(("(", "[")) and name in known:
            return Action(name, read_arguments(rest, "", known[name]), thought or before, text)
        if rest.startswith("[") and name.lower() in FINISH:
            return Final(_unwrap(rest) or None, thought or before, text)
    raise ParseError(f"Your reply has no action and no answer. {FORMAT}")


def visible(text: str) -> str:
    """A reply without the <think> block that some models begin with."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    for tag in ("think", "thinking"):
        if f"</{tag}>" in text:
            text = text.rpartition(f"</{tag}>")[2].strip()
        if text.startswith(f"<{tag}>"):
            return ""
    return text


def asks_for_tool(text: str, tools: Iterable[Tool]) -> bool:
    """Whether text that ought to be an answer is really a request for a tool."""
    known = {each.name: each for each in tools}
    text = RUN_ON.sub("\n", unfence(text.strip()))
    if "<tool_call>" in text or re.match(r'[\[\s]*+\{\s*+"name":[^{]*+(?<="arguments": )', text):
        return True
    if any(_turn(text, h, known) for h in HEADING.finditer(text) if h[1].lower() == "action"):
        return True
    named = NAME.match(text)
    if not named or named[1] not in known or not text.startswith(("(", "["), named.end()):
        return False
    return closing(text[named.end() :]) in (-1, len(text.rstrip("`.")) - named.end() - 1)


def _name(body: str, known: dict[str, Tool]) -> tuple[str, str]:
    """The tool that an action names (or "" to finish), and what follows the name."""
    body = unfence(body)
    if body.startswith("[") and closing(body) == len(body) - 1:  # The template's own brackets.
        body = body[1:-1]
    body = re.sub(r"(?i)\A(?:call|use|run) (?:the )?(?=[`\w]+\()", "", body)
    named = NAME.match(body)
    word, rest = (named[1], body[named.end() :]) if named else ("", "")
    spelt = [name for name in known if name.lower() == word.lower()]
    if word in known or len(spelt) == 1:
        return word if word in known else spelt[0], rest
    if word.lower() in FINISH:
        return "", rest
    problem = f"There is no tool called {word:.64}." if word else "The action names no tool."
    raise ParseError(f"{problem} The tools are: {', '.join(known) or 'none'}. {FORMAT}")


def _unwrap(rest: str) -> str:
    """The answer in `Finish[answer]`, `FINAL(answer)` or `FINAL: answer`."""
    rest = rest.strip()
    for left, right in ("[]", "()"):
        if rest.startswith(left):
            if right not in rest:
                raise ParseError(f"The answer's {left} is never closed. {FORMAT}")
            return rest[1 : rest.rindex(right)].strip()
    return "" if rest == "." else rest.removeprefix(":").strip()


def _turn(text: str, head: re.Match[str], known: dict[str, Tool]) -> bool:
    """Whether a heading after an answer starts a new turn, rather than being part of it."""
    if head[1].lower() != "action":
        return head[1].isupper() or head[0].lower().startswith(("thought", "observation"))
    named = NAME.match(text, head.end(), head.end() + 200)
    return bool(named and (named[1] in known or text.startswith(("(", "["), named.end())))
