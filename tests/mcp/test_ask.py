"""MCP servers in `agentlib ask`."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from agentlib import Call, get_model
from agentlib.cli import app, config, conversation
from agentlib.errors import FileError, UsageError
from agentlib.mcp import read_servers

HELLO = Call("echo", {"text": "hello"})


@pytest.fixture
def ask(monkeypatch, odd):
    Path("project").mkdir()
    shutil.copy(odd()[1], "project")

    def run(*words, call=HELLO, servers=None, typed=""):
        model = get_model("scripted", replies=[call, "Done."])
        monkeypatch.setattr(config, "get_model", lambda _: model)
        if servers:
            Path("project/agent.yaml").write_text(yaml.safe_dump({"mcp": servers}))
            words += ("--config", "project/agent.yaml")
        command = ["ask", "Go.", "--style", "native", *words]
        return CliRunner().invoke(app, command, input=typed, catch_exceptions=False).output

    return run


def test_a_servers_tool_runs_only_after_a_yes_unless_it_is_trusted(ask, monkeypatch):
    command = "python project/odd_server.py"
    assert "Denied   echo" in ask("--mcp", command, typed="y\n")
    assert "Result   hello" in ask("--trusted-mcp", command)
    monkeypatch.setattr(conversation, "someone_there", lambda: True)
    shown = ask("--mcp", command, typed="y\n")
    assert "Run this call?" in shown and "Result   hello" in shown


def test_the_settings_file_runs_servers_in_its_folder_with_only_the_keys_that_it_names(ask):
    Path(".env").write_text("SHOP_KEY=made-up-one\nBANK_KEY=made-up-two")
    second = {"server": "python odd_server.py", "prefix": "b_", "trust": ["about"]}
    servers = ["python odd_server.py", second | {"env": ["SHOP_KEY"]}]
    agent_file = Path("project/agent.yaml")
    shown = ask(call=Call("b_about", {}), servers=servers)
    assert "[secret: SHOP_KEY]" in shown and "made-up" not in shown
    tools = config.make_agent(agent_file).tools
    keys = [tools[name]()["env"] for name in ("about", "b_about")]
    assert [[name for name in env if "KEY" in name] for env in keys] == [[], ["SHOP_KEY"]]


def test_a_token_is_read_from_the_settings_and_sent_as_a_header():
    Path(".env").write_text("SHOP_TOKEN=made-up")
    wanted = config.McpConfig(server="https://shop.invalid", token="SHOP_TOKEN")
    (options,) = wanted.connections(Path())
    assert (options["headers"], options["cwd"]) == ({"Authorization": "Bearer made-up"}, None)


@pytest.mark.parametrize(
    ("servers", "says"),
    [
        (["python odd_server.py"] * 2, "same name: about. In a settings file, give"),
        ({"server": "python", "trust": "no"}, "under mcp, trust must be true, false or a list"),
        ({"trust": True}, "under mcp, server must be a command"),
        ({"server": "python", "trusted": True}, "which can have: server, trust"),
        ({"server": "python", "env": ["NOT_SET"]}, "has no value"),
        (5, "mcp must be a list of servers"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_server_running(ask, servers, says):
    with pytest.raises(UsageError, match=says):
        ask(servers=servers)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_mcpservers_file_gives_the_arguments_for_connect(encoding):
    Path(".env").write_text("SHOP_KEY=made-up-one")
    shop = {"command": "npx", "args": ["${workspaceFolder}", 8], "env": {"KEY": "${env:SHOP_KEY}"}}
    web = {"type": "http", "url": "${SITE:-https://a.invalid}", "headers": {"K": "${SHOP_KEY}"}}
    servers = {"shop": shop | {"autoApprove": ["buy"]}, "web": web, "off": {"disabled": True}}
    Path("mcp.json").write_text(json.dumps({"mcpServers": servers}, indent="\t"), encoding)
    here = Path.cwd().resolve()
    assert read_servers("mcp.json") == {
        "shop": {"server": ["npx", str(here), "8"], "env": {"KEY": "made-up-one"}, "cwd": here},
        "web": {"server": "https://a.invalid", "headers": {"K": "made-up-one"}},
    }


@pytest.mark.parametrize("key", ["mcpServers", "servers"])
def test_another_apps_file_works_in_the_terminal(ask, key):
    odd = {"command": "python", "args": ["odd_server.py"], "alwaysAllow": ["echo"]}
    Path("project/an app.json").write_text(json.dumps({key: {"odd": odd}, "theme": "dark"}))
    assert "Denied   echo" in ask("--config", "project/an app.json")
    assert "Result   hello" in ask("--trusted-mcp", "project/an app.json")
    assert "Result   hello" in ask(servers={"server": "an app.json", "trust": True})


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("{ // A comment.\n}", "not valid JSON.*line 1"),
        ("{}", 'should hold "mcpServers"'),
        ('{"mcpServers": {"a": {}}}', "server a needs either a command or a url"),
        ('{"mcpServers": {"a": {"command": "x", "args": "y"}}}', "under a, args has the wrong"),
        ('{"mcpServers": {"a": {"command": "${NOT_SET}"}}}', "needs NOT_SET"),
        ('{"mcpServers": {"a": {"type": "sse", "url": "https://a.invalid"}}}', "older HTTP"),
    ],
)
def test_a_mistake_in_an_mcpservers_file_is_named(text, says):
    Path("mcp.json").write_text(text)
    with pytest.raises(FileError, match=says):
        read_servers("mcp.json")
