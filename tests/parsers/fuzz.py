"""Fuzzes the parser, guided by coverage. It needs `pip install atheris`, and is not run by pytest.

Run it from a scratch folder, where it leaves any input that fails:

    python PATH/TO/tests/parsers/fuzz.py -max_total_time=600
"""

import json
import sys
import tempfile
from contextlib import suppress
from datetime import date
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["agentlib"]):
    from agentlib import Action, Call, ParseError, ToolError, parse_react, tool
    from agentlib.parsers import asks_for_tool
    from agentlib.parsers.lenient.replies import before_observation
    from agentlib.parsers.react import turn_is_over


def search(query: str): ...
def today(): ...
def grow(amount: float, day: date, tags: list[str], extra: dict[str, int] | None = None): ...


TOOLS = {each.name: each for each in map(tool, [search, today, grow])}
PIECES = [
    *("THOUGHT: ", "ACTION: ", "Action Input: ", "OBSERVATION: ", "FINAL ANSWER: ", "FINAL"),
    *("Finish[", "search(", "today()", "grow(", "amount=", "tags=[", '{"query": ', "extra={"),
    *("```json\n", "```", "**", "<think>", "</think>", "<tool_call>", "None", "1e999", "5,000"),
    *("\nAction 1: ", "\ud800", "\\u", "：", "9" * 5000, "[" * 40, '"day": "2026-10-01"'),
]


def try_one(data):
    # A byte above 127 stands for a whole piece of the format, which chance would seldom spell.
    text = "".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data)
    asks_for_tool(text, TOOLS.values())
    before_observation(text)
    turn_is_over(text, TOOLS.values())
    try:
        found = parse_react(text, TOOLS.values())
    except ParseError:
        return
    if isinstance(found, Action):
        assert all(isinstance(name, str) for name in found.args)
        assert str(Call(found.tool, found.args)).startswith(found.tool)
        with suppress(ToolError):
            TOOLS[found.tool].check(found.args)
    else:
        assert found.answer is None or found.answer.strip()


if __name__ == "__main__":
    replies = Path(__file__).parents[1] / "data" / "react_replies.jsonl"
    with tempfile.TemporaryDirectory() as seeds:
        for number, line in enumerate(replies.read_text(encoding="utf-8").splitlines()):
            text = json.loads(line)["text"].replace("stock_info", "search")
            Path(seeds, str(number)).write_text(text.replace("days_until", "grow"), "utf-8")
        atheris.Setup([*sys.argv, "-timeout=10", "-max_len=600", seeds], try_one)
        atheris.Fuzz()
