import json
from pathlib import Path

import pytest

from agentlib import Agent, get_model
from agentlib.mcp import connect
from agentlib.tools import as_text

SERVER = """
from mcp.server import MCPServer
from pydantic import BaseModel

server = MCPServer("shop")

class Item(BaseModel):
    name: str
    price: float

@server.tool()
def price() -> float: return 12.5
@server.tool()
def code() -> str: return "12"
@server.tool()
def items() -> list[Item]: return [Item(name="tea", price=2)]
@server.tool()
def nothing() -> list[int]: return []
@server.tool()
def stock() -> dict[str, int]: return {"result": 3}
@server.tool()
def untyped(): return {"tea": [1, 2]}

server.run()
"""


def test_a_program_gets_the_values_that_the_servers_functions_returned():
    pytest.importorskip("pydantic_monty")
    Path("server.py").write_text(SERVER)
    code = "print(price() * 2, code() * 2, items()[0]['name'], nothing(), stock(), untyped())"
    model = get_model("scripted", replies=[f"```python\n{code}\n```", "FINAL ANSWER: Done."])
    with connect("python server.py", trust=True) as server:
        run = Agent(model, server.tools, "code").run("Go.")
    assert run.steps[0].observations[-1].text == "25.0 1212 tea [] {'result': 3} {'tea': [1, 2]}"
    prompt = model.requests[0].messages[0].content
    assert "price() -> float" in prompt and "items() -> list[{name: str, price: float}]" in prompt


BOATS = {"boats": ["Tern"], "count": 1}
RESULTS = [  # The text blocks, the structured content, the value, and what a model reads.
    (["Found 1."], BOATS, BOATS, f"Found 1.\n{json.dumps(BOATS)}"),
    ([json.dumps(BOATS, indent=1)], BOATS, BOATS, json.dumps(BOATS, indent=1)),
    ([], BOATS, BOATS, json.dumps(BOATS)),
    (["A file."], {"content": "A file."}, {"content": "A file."}, "A file."),
    (["12.5"], {"result": 12.5}, 12.5, "12.5"),
    (["a", "b"], {"result": ["a", "b"]}, ["a", "b"], '["a", "b"]'),
    (["An estimate."], {"result": 5}, {"result": 5}, 'An estimate.\n{"result": 5}'),
    (["12.5"], None, 12.5, "12.5"),
    (["[1.50,  2]"], None, [1.5, 2], "[1.50,  2]"),
    *[([text], None, text, text) for text in ("3.10", "007", "NaN", "null", '"a"')],
]


def test_neither_the_data_nor_the_text_is_lost(odd):
    with connect(odd(), only=["give"]) as server:
        for texts, data, value, text in RESULTS:
            blocks = [{"type": "text", "text": each} for each in texts]
            structured = {"structuredContent": data} if data else {}
            got = server.tools[0](content=blocks, **structured)
            assert got == value
            assert as_text(got) == text


def test_a_tool_that_declares_a_string_gives_text(odd):
    declared = {"type": "object", "properties": {"result": {"type": "string"}}}
    give = {"name": "give", "inputSchema": {"type": "object"}, "outputSchema": declared}
    Path("tools.json").write_text(json.dumps([give]))
    with connect(odd("tools.json")) as server:
        for text in ("12", "007", "[1]"):
            for data in ({}, {"structuredContent": {"result": text}}):
                assert server.tools[0](content=[{"type": "text", "text": text}], **data) == text


def test_a_string_that_we_serve_stays_a_string():
    script = """
from agentlib.mcp import serve
def code() -> str: return "12"
def count() -> int: return 12
serve([code, count])
"""
    with connect(["python", "-c", script]) as server:
        assert [each() for each in server.tools] == ["12", 12]
