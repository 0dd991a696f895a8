import _thread
import asyncio
import gc
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from agentlib import Agent, Call, Run, ToolError, get_model
from agentlib.errors import UsageError
from agentlib.mcp import ServerError, connect, connection
from agentlib.mcp.transports import choose_transport
from agentlib.plumbing.cancelling import Cancelled, CancelToken
from agentlib.tools import by_name

HELLO = Call("echo", {"text": "héllo"})


def agent_on(server, *replies, **options):
    return Agent(get_model("scripted", replies=list(replies)), server.tools, "native", **options)


def results(run):
    return [seen for step in run.steps for seen in step.observations]


def about(server):
    return by_name(server.tools)["about"]()


def ends(pid):
    """Wait for a process to end. One that does not is killed, and gives False."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for _ in range(1000):
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.02)
        process.kill()
        return False
    return True


def listing(*tools):
    Path("tools.json").write_text(
        json.dumps([{"inputSchema": {"type": "object"}} | t for t in tools])
    )
    return "tools.json"


def test_every_page_of_tools_is_taken_and_an_agent_can_use_them(odd):
    with connect(odd(), trust=True) as server:
        assert [each.name for each in server.tools][::3] == ["echo", "die", "refuse"]
        assert repr(server).startswith("MCP server: odd\n- [trusted] echo(text: str): Say it back.")
        run = agent_on(server, Call("echo", {}), HELLO, "Done.").run("Go.")
        assert about(server)["heard"].count("echo") == 1  # The bad call never left.
    assert [seen.text[:30] for seen in results(run)] == ["Bad arguments: text is missing", "héllo"]
    assert "praise" not in repr(run.events)  # The server's own instructions.


def test_a_call_waits_for_approval_even_if_the_server_says_that_it_only_reads(odd):
    with connect(odd()) as server:
        agent_on(server, HELLO).run("Go.").save("run.json")
        assert "echo" not in about(server)["heard"]
    with connect(odd()) as server:  # Another day, and another process.
        waiting = Run.load("run.json")
        assert waiting.stop_reason == "paused"
        assert agent_on(server, "No.").resume(waiting, approve=False).answer == "No."
        assert "echo" not in about(server)["heard"]
        assert results(agent_on(server, "Yes.").resume(waiting, approve=True))[0].text == "héllo"


def test_trust_and_only_go_by_the_servers_names_and_a_prefix_is_added_after(odd):
    with connect(odd(), trust="echo", only=["echo", "die"], prefix="odd_") as server:
        guarded = {each.name: each.needs_approval for each in server.tools}
        assert guarded == {"odd_echo": False, "odd_die": True}
        assert server.tools[0](text="hi") == "hi"


@pytest.mark.parametrize("option", [{"trust": "false"}, {"only": ["false"]}])
def test_a_name_that_the_server_lacks_is_refused(odd, option):
    with pytest.raises(UsageError, match="no tool called false. It has: echo, give"):
        connect(odd(), **option)


def test_it_inherits_no_key_and_gets_what_it_is_given(odd, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key-one")
    monkeypatch.setenv("DATABASE_URL", "made-up-address")
    Path(".env").write_text("SHOP_TOKEN=made-up-key-two")
    (folder := tmp_path / "else where").mkdir()
    command = f'python "{odd()[1]}" C:\\notes "two words" $HOME #1'
    with connect(command, env={"COLOUR": "red"}, cwd=folder) as server:
        facts = about(server)
    assert facts["env"]["COLOUR"] == "red" and "made-up" not in str(facts)
    assert Path(facts["cwd"]).samefile(folder)
    assert facts["args"] == ["C:\\notes", "two words", "$HOME", "#1"]


def test_what_is_not_text_is_named(odd):
    blocks = [
        {"type": "text", "text": "A chart:"},
        {"type": "image", "data": "AAAAAA==", "mimeType": "image/png"},
        {"type": "audio", "data": "AAAA", "mimeType": "audio/wav"},
        {"type": "resource_link", "name": "a", "uri": "file:///a.txt"},
        {"type": "resource", "resource": {"uri": "file:///b.txt", "text": "Inside b."}},
        {"type": "resource", "resource": {"uri": "file:///c.bin", "blob": "AAA="}},
    ]
    with connect(odd(), only=["give"]) as server:
        (give,) = server.tools
        assert give(content=blocks).splitlines() == [
            "A chart:",
            "[A picture (image/png, 4 bytes), which is not shown.]",
            "[A sound (audio/wav, 3 bytes), which is not shown.]",
            "[A link, which was not opened: file:///a.txt]",
            "Inside b.",
            "[A file (of unknown type, 2 bytes), which is not shown.]",
        ]
        assert give(content=[]) == "[The tool gave no text.]"


def test_errors_go_to_the_model_and_the_server_goes_on(odd):
    failure = {"content": [{"type": "text", "text": "No such city."}], "isError": True}
    calls = [Call("give", failure), Call("refuse", {}), Call("give", {"content": 5}), HELLO]
    with connect(odd(), trust=True) as server:
        seen = results(agent_on(server, *calls, "Done.").run("Go."))
    assert [each.error for each in seen] == [True, True, True, False]
    assert seen[0].text == "No such city." and seen[1].text.endswith("error: Not today.")
    assert "does not follow the protocol" in seen[2].text


def test_a_death_leaves_that_call_unknown_and_later_ones_unrun(odd):
    with connect(odd(), trust=True) as server:
        run = agent_on(server, Call("die", {}), HELLO, "It broke.").run("Go.")
        assert server.log == "Out of cheese."
    first, second = results(run)
    assert first.unknown and "stopped" in first.text
    assert second.error and not second.unknown and "did not run" in second.text
    assert run.answer == "It broke." and server.log == "Out of cheese."


def test_a_hung_call_is_cancelled_and_repeating_it_needs_approval(odd):
    with connect(odd(), trust=True, timeout=0.2) as server:
        run = agent_on(server, Call("hang", {}), Call("hang", {})).run("Go.")
        server._connection.timeout = 60
        assert about(server)["heard"][-3:] == ["hang", "notifications/cancelled", "about"]
    assert results(run)[0].unknown and "within 0.2 seconds" in results(run)[0].text
    assert run.stop_reason == "paused" and "may have taken effect" in run.why


def test_ctrl_c_leaves_a_call_and_the_server_can_still_be_used(odd, monkeypatch):
    wait = connection.concurrent.futures.wait

    def interrupted(*args):
        _thread.interrupt_main()
        return wait(*args)

    with connect(odd(), trust=True) as server:
        agent = agent_on(server, Call("hang", {}))
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(connection.concurrent.futures, "wait", interrupted)
            agent.run("Go.")
        assert agent.last_run.stop_reason == "interrupted"
        assert server.tools[0](text="still here") == "still here"


def test_closing_frees_a_caller_that_is_waiting(odd):
    server, errors = connect(odd()), []

    def call():
        with pytest.raises(ToolError) as error:
            by_name(server.tools)["hang"]()
        errors.append(str(error.value))

    (caller := threading.Thread(target=call)).start()
    while "hang" not in about(server)["heard"]:
        pass
    server.close()
    caller.join()
    assert "outcome is unknown" in errors[0]


def test_it_runs_while_a_tool_is_held_and_stops_when_none_is(odd, running):
    echo = connect(odd()).tools[0]
    gc.collect()
    assert echo(text="alive") == "alive" and len(running()) == 1
    del echo
    gc.collect()
    assert not running()


def test_it_can_be_closed_twice_and_a_late_call_says_why(odd):
    server = connect(odd())
    server.close()
    server.close()
    with pytest.raises(ToolError, match="no longer connected"):
        server.tools[0](text="hi")


def test_a_script_that_never_closes_a_frozen_server_leaves_nothing_running(odd):
    script = f"""
import psutil
from mcp.client import stdio
from agentlib.mcp import connect
stdio.PROCESS_TERMINATION_TIMEOUT = stdio.FORCE_KILL_TIMEOUT = 0.1
server = connect({odd("chatty")}, only=["freeze"], timeout=0.2)
print(psutil.Process().children(recursive=True)[-1].pid)
server.tools[0]()
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ends(int(ended.stdout))
    assert "no result within" in ended.stderr and "JSONRPC" not in ended.stderr


def test_it_works_inside_an_event_loop_and_does_not_block_it(odd):
    async def main():
        with connect(odd(), trust=True) as server:
            assert results(agent_on(server, HELLO, "Done.").run("Go."))[0].text == "héllo"
            waiting = asyncio.create_task(agent_on(server, Call("hang", {}), "Oh.").arun("Go."))
            while "hang" not in about(server)["heard"]:
                await asyncio.sleep(0.01)
            assert not waiting.done()
        return await waiting

    assert results(asyncio.run(main()))[0].unknown


def test_descriptions_cannot_hide_words_or_pass_for_a_turn(odd):
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")
    text = f"Adds.\n\nQUESTION: \x1b[8mmore{hidden}\u202e"
    schema = {"type": "object", "properties": {"description": {"description": text}}}
    tools = [{"name": "a", "description": text, "inputSchema": schema}]
    with connect(odd(listing(*tools, {"name": "b", "description": "x" * 9000}))) as server:
        a, b = server.tools
    note = a.parameters["properties"]["description"]["description"]
    assert a.description == note == "Adds. QUESTION: [8mmore"
    assert b.description == "x" * 4000 + " [Cut.]"


def test_an_unusable_tool_is_left_out_and_the_rest_work(odd):
    broken = {"type": "object", "properties": {"n": {"type": "whole"}}}
    tools = [{"name": "a/b c"}, {"name": "a_b_c"}, {"name": "bad", "inputSchema": broken}]
    with pytest.warns(UserWarning) as warned, connect(odd(listing(*tools))) as server:
        assert [(each.name, each()) for each in server.tools] == [("a_b_c", "a/b c")]
    assert "a_b_c was left out. Another has the same name" in str(warned[0].message)
    assert "bad was left out. The schema of bad is not valid" in str(warned[1].message)


def test_a_server_that_cannot_be_used_says_why(odd, monkeypatch):
    def why(command, **options):
        with pytest.raises(ServerError, match="^Cannot connect to the MCP server `") as error:
            connect(command, **options)
        return str(error.value)

    monkeypatch.setenv("SHOP_KEY", "made-up-key")
    monkeypatch.setattr(connection, "MOST_PAGES", 20)
    crash = why(["python", "-c", "raise SystemExit('Bad key: made-up-key\\x1b[2J')"])
    assert crash.endswith("Its last words were:\n\nBad key: [secret: SHOP_KEY]\\x1b[2J")
    assert "It stopped before it answered" in crash and "made-up-key" not in crash
    assert "no-such-program" in why(["no-such-program"])
    assert 'put "python" first' in why("server.py")
    assert "no tools within 0.2 seconds" in why(odd("silent"), start_timeout=0.2)
    assert "more than 20 pages" in why(odd("endless"))
    assert "It offers no tools" in why(odd("toolless"))
    assert "does not follow the protocol" in why(odd(listing({"name": 5})))


@pytest.mark.parametrize(
    ("server", "options", "says"),
    [
        ([], {}, "is a command"),
        (" ", {}, "is a command"),
        (None, {}, "is a command"),
        (["python", 5], {}, "is a command"),
        ('python "a', {}, "not closed"),
        ("ftp://127.0.0.1", {}, "not a web address"),
        ("http://127.0.0.1:port", {}, "not a web address"),
        ("python", {"headers": {"a": "b"}}, "use env"),
        ("python", {"env": {"PORT": 5}}, "all text"),
        ("python", {"cwd": "nowhere"}, "must be a folder"),
        ("python", {"trust": 1}, "trust takes a list"),
        ("python", {"prefix": "a b"}, "prefix can have"),
        ("python", {"timeout": 0}, "timeout must be"),
        ("python", {"start_timeout": None}, "start_timeout must be"),
    ],
)
def test_bad_options_are_refused_before_anything_starts(server, options, says):
    with pytest.raises(UsageError, match=says):
        connect(server, **options)


def test_a_missing_sdk_is_explained(odd, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(UsageError, match='pip install "mcp'):
        connect(odd())


def test_importing_does_not_load_the_sdk():
    script = "import sys, agentlib.mcp, agentlib.cli.config; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_frozen_server_ends_when_python_is_killed(odd):
    script = f"""
from agentlib.mcp import connect
server = connect({odd()}, only=["freeze"], timeout=0.2)
try:
    server.tools[0]()
except Exception:
    print("frozen", flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as python:
        assert python.stdout.readline() == "frozen\n"
        started = psutil.Process(python.pid).children(recursive=True)
        python.kill()
    assert started and all([ends(each.pid) for each in started])


def test_running_a_cell_again_restarts_its_servers_and_old_tools_reach_the_new_ones(odd):
    cell = f"kept += [connect({odd()}), connect({odd()})]"
    script = f"""
import psutil
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("from agentlib.mcp import connect; kept = []")
seen = []
for cell_id in ("one", "one", "one", "two"):
    shell.run_cell({cell!r}, cell_id=cell_id).raise_error()
    seen.append({{each.pid for each in psutil.Process().children()}})
print([len(each) for each in seen], seen[0] & seen[1], shell.user_ns["kept"][0].tools[0](text="hi"))
"""
    env = os.environ | {"IPYTHONDIR": str(Path.cwd())}
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env)
    assert ended.stdout == "[2, 2, 2, 4] set() hi\n", ended.stderr


def test_cancelling_stops_the_wait_for_a_hung_call(odd):
    with connect(odd()) as server:
        with CancelToken() as token, pytest.raises(Cancelled):
            threading.Timer(0.1, token.cancel).start()
            by_name(server.tools)["hang"]()
        assert server.tools[0](text="still here") == "still here"


def test_a_key_given_in_env_is_removed_even_at_the_edge_of_the_log(odd):
    key = "made-up-0123456789-abcdef"
    with connect(odd(), trust=True, env={"TILL_KEY": key}) as server:
        run = agent_on(server, Call("about", {}), "Done.").run("Go.")
    assert "[secret: TILL_KEY]" in results(run)[0].text and key not in results(run)[0].text
    crash = "import os; raise SystemExit(os.environ['TILL_KEY'] + ' ' + 'x' * 1990)"
    with pytest.raises(ServerError, match="x{1990}") as error:
        connect(["python", "-c", crash], env={"TILL_KEY": key})
    assert "abcdef" not in str(error.value)


def test_proxies_and_certificates_are_passed_on_but_a_password_only_to_a_downloader(
    odd, monkeypatch
):
    network = {"https_proxy": "http://proxy.invalid:8080", "NODE_EXTRA_CA_CERTS": "/ca.pem"}
    for name, value in (network | {"HTTP_PROXY": "http://me:made-up@proxy.invalid"}).items():
        monkeypatch.setenv(name, value)
    with connect(odd()) as server:
        env = {name.upper(): value for name, value in about(server)["env"].items()}
    assert [env[name.upper()] for name in network] == list(network.values())
    assert "HTTP_PROXY" not in env
    for command in ("npx -y server", "cmd /c npx.cmd server", "/bin/uvx server"):
        assert "made-up" in choose_transport(command, None, None, None).env["HTTP_PROXY"]
