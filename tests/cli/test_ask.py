import io
import sys
from datetime import date

import pytest
from typer.testing import CliRunner

from agentlib import Call, ModelError, Reply, get_model
from agentlib.cli import app, config, conversation
from agentlib.cli.config import make_agent
from agentlib.errors import AgentError
from agentlib.messages import Usage
from agentlib.models import Model

TOOLS = '''
from pathlib import Path
from agentlib import tool

@tool
def double(n: int) -> int:
    """Double a number."""
    return 2 * n

@tool(needs_approval=True)
def touch(note: str) -> str:
    """Make a file."""
    Path("touched").touch()
    return "Done."

def helper(): ...
'''


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "tools.py").write_text(TOOLS)
    return tmp_path


@pytest.fixture
def script(monkeypatch):
    """Makes the agent use these replies, and gives the requests that it sends."""

    def use(*replies):
        left, asked = list(replies), []

        class Pretend(Model):
            def complete(self, request):
                asked.append(request)
                if isinstance(reply := left.pop(0), BaseException):
                    raise reply
                return get_model("scripted", replies=[reply]).complete(request)

        monkeypatch.setattr(config, "get_model", lambda _: Pretend())
        return asked

    return use


@pytest.fixture
def at_a_terminal(monkeypatch):
    monkeypatch.setattr(conversation, "someone_there", lambda: True)


def ask(*words, style="native", typed=""):
    command = ["ask", *words, "--tools", "tools.py", "--style", style]
    return CliRunner().invoke(app, command, input=typed, catch_exceptions=False)


def test_each_step_is_printed_and_then_the_answer(script):
    script(
        Reply("I will double it.", usage=Usage(1000, 5)),
        Reply(calls=(Call("double", {"n": 4}),), usage=Usage(200, 1)),
        "I can answer.",
        Reply("It is 8.\nOr so.", usage=Usage(30, 2)),
    )
    result = ask("Twice 4?", style="two-phase")
    assert result.exit_code == 0
    assert result.output.splitlines() == [
        "  Question Twice 4?",
        "",
        "Step 1",
        "  Thought  I will double it.",
        "  Call     double(n=4)",
        "  Result   8",
        "  Tokens   1,200 in, 6 out",
        "",
        "Step 2",
        "  Thought  I can answer.",
        "  Tokens   30 in, 2 out",
        "",
        "  Answer   It is 8.",
        "           Or so.",
        "",
        "Replies: live from Pretend. Tokens in all: 1,230 in, 8 out.",
    ]


def test_the_travel_example_runs_from_recordings():
    result = CliRunner().invoke(app, ["ask", "--example", "travel"], catch_exceptions=False)
    steps, _, answer = result.output.partition("  Answer ")
    calls = [line.split(None, 1)[1] for line in steps.splitlines() if line.startswith("  Call")]
    assert calls[:2] == ['get_best_destination(holiday="beach")', 'get_weather(place="Zanzibar")']
    assert "Zanzibar" in answer and "29" in answer and "recorded from local:SmolLM3" in answer
    assert result.exit_code == 0


@pytest.mark.parametrize(
    ("typed", "runs"), [("y\n", True), ("YES\n", True), ("\n", False), ("", False)]
)
def test_a_person_decides_after_seeing_the_whole_call(script, folder, at_a_terminal, typed, runs):
    script(Call("touch", {"note": "x" * 5000 + "the catch"}), "Finished.")
    result = ask("Go.", typed=typed)
    assert (folder / "touched").exists() == runs
    assert "the catch" in result.output.partition("Run this call?")[0]


def test_an_argument_of_many_lines_is_approved_as_lines(script, at_a_terminal):
    script(Call("touch", {"note": "one\ntwo"}), "Finished.")
    asked = ask("Go.", typed="n\n").output.partition("Approve")[2]
    assert [line.strip() for line in asked.splitlines()[:4]] == [
        "touch(",
        "note=",
        "| one",
        "| two",
    ]


def test_other_words_deny_the_call_and_go_to_the_model(script, folder, at_a_terminal):
    asked = script(Call("touch", {"note": "x"}), "Finished.")
    ask("Go.", typed="Not on a Sunday\n")
    assert "Not on a Sunday" in asked[-1].messages[-1].content
    assert not (folder / "touched").exists()


def test_with_nobody_to_ask_a_call_is_denied_whatever_is_piped_in(script, folder):
    script(Call("touch", {"note": "x"}), "I could not.")
    result = ask("Go.", typed="y\n")
    assert not (folder / "touched").exists()
    assert "nobody to ask" in result.output and "Denied   touch" in result.output


def test_a_chat_remembers_survives_a_failure_and_can_forget(script):
    asked = script("Hello, Ada.", ModelError("Too busy."), "Ada.", "No idea.")
    result = ask(typed="I am Ada.\n\nWho?\nWho?\n/reset\nWho?\n/quit\nunread\n")
    assert ["Ada" in str(request.messages) for request in asked] == [True, True, True, False]
    assert "Error    Too busy." in result.output and result.exit_code == 0


def test_a_chat_shows_the_labels_without_asking_the_model(script):
    asked = script()
    assert "Tool     double(n: int)" in ask(typed="/tools\n").output and not asked


def test_the_settings_file_can_limit_the_context(tmp_path):
    (path := tmp_path / "short.yaml").write_text("max_context: 4000")
    assert config.make_agent(path).style.max_context == 4000


def test_an_interrupted_run_shows_its_steps(script):
    script(Call("double", {"n": 4}), KeyboardInterrupt())
    result = ask("Twice 4?")
    assert result.exit_code == 130
    assert "Result   8" in result.output and "Stopped  You interrupted" in result.output


@pytest.mark.parametrize(
    ("style", "typed"),
    [
        ("native", "double(n=21)\n\nIt is 42.\n"),
        ("react", "ACTION: double(n=21)\n\nFINAL: It is 42."),
    ],
)
def test_you_can_be_the_model(style, typed):
    result = ask("Twice 21?", "--model", "human", style=style, typed=typed)
    assert result.output.count("Double a number.") == result.output.count("Result   42") == 1
    assert result.output.count("Step 1\n") == 1
    assert "Answer   It is 42." in result.output and "written by you" in result.output


def test_the_human_model_needs_a_human():
    with pytest.raises(ModelError, match="input ended"):
        ask("Twice 21?", "--model", "human")


def test_a_miss_says_how_to_go_on():
    result = ask("A question that nobody recorded?")
    assert result.exit_code == 1
    assert "was not recorded" in result.output and "--model human" in result.output
    assert "get_model" not in result.output


def test_a_miss_offers_you_the_models_part(at_a_terminal):
    result = ask("A question that nobody recorded?", typed="y\ndouble(n=1)\n\nTwo.\n\n")
    assert result.output.count("was not recorded") == 1
    assert "Answer   Two." in result.output and result.exit_code == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_sets_up_the_agent_from_its_own_folder(folder, encoding):
    (folder / "é").mkdir()
    (folder / "tools.py").rename(folder / "é" / "mine.py")
    (folder / "é" / "words.yaml").write_text("system: 'Today is {today}. {instructions}'")
    text = """Style: Two_Phase\r\nmax-steps: 3\r\ntoday: 2026-10-01\r\nbudget:\r\nmodel: human
tools: mine.py\nprompts: words.yaml\nmemory: trip\nwindow: 4\ninstructions: Voilà."""
    (folder / "é" / "agent.yaml").write_bytes(text.encode(encoding))
    agent = make_agent(folder / "é" / "agent.yaml")
    assert (agent.style_name, agent.max_steps, agent.clock) == ("two-phase", 3, date(2026, 10, 1))
    assert (list(agent.tools), agent.budget) == (["double", "touch"], 100_000)
    assert (agent.memory.name, agent.memory.window, agent.model.name) == ("trip", 4, "human")
    assert agent.start("Hi").start.opening.messages[0].content == "Today is 2026-10-01. Voilà."
    assert make_agent(folder / "é" / "agent.yaml", model="replay").model.name == "replay"


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("max_step: 3", "unknown setting max_step. It can have: model"),
        ("api_key: sk-secret", "A key belongs in .env"),
        ("max_steps: yes", "max_steps must be a whole number"),
        ("today: 1/10/2026", "today must be a date such as"),
        ("today: 2026-13-01", "not valid YAML"),
        ("today: 0", "today must be a date such as"),
        ("style: fast", "no style 'fast'"),
        ("- a list", "name: value"),
        ("a: [", "not valid YAML"),
        ("model: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("tools: gone.py", "no Python file at .*gone.py"),
        ("prompts: {question: '{quesiton}'}", "unknown placeholder {quesiton}"),
    ],
)
def test_a_bad_config_is_explained(folder, text, sentence):
    (folder / "agent.yaml").write_text(text)
    with pytest.raises(AgentError, match=sentence) as caught:
        make_agent(folder / "agent.yaml")
    assert "sk-secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("def f(): ...", "has no tools.*@tool"),
        ("\nimport not_installed", "at line 2. ModuleNotFoundError"),
        ("def f(:", "SyntaxError.*line 1"),
        ("from agentlib import tool\n@tool\ndef f(x): ...", "Give x a type"),
    ],
)
def test_a_bad_tools_file_is_explained(folder, text, sentence):
    (folder / "tools.py").write_text(text)
    with pytest.raises(AgentError, match=sentence):
        ask("Hi")


def test_only_a_terminal_counts_as_someone(monkeypatch):
    for stdin in (None, io.StringIO("y\n")):
        monkeypatch.setattr(sys, "stdin", stdin)
        assert not conversation.someone_there()


def test_the_model_chooses_the_style_unless_you_do(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-key-123")
    assert config.make_agent(None, model="anthropic").style_name == "native"
    assert config.make_agent(None, model="anthropic", style="react").style_name == "react"
