"""The MCP examples in docs/building.md work."""

import re
from pathlib import Path

from agentlib.cli.config import read_config

PAGE = (Path(__file__).parents[2] / "docs" / "building.md").read_text(encoding="utf-8")
SECTION = PAGE.split("\n## Using an MCP server\n")[1].split("\n## ")[0]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", SECTION, re.DOTALL)


def test_the_opening_example_runs(capsys):
    server, client = blocks("python")
    Path("server.py").write_text(server)
    exec(client, names := {})
    assert names["run"].steps[0].observations[0].text == "3"
    assert "[trusted] word_count(text: str)" in capsys.readouterr().out


def test_the_settings_are_valid():
    Path("agent.yaml").write_text(blocks("yaml")[0])
    assert len(read_config(Path("agent.yaml")).mcp) == 4
