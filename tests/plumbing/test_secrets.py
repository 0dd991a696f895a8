"""No key reaches a model, a saved run or a memory, whichever way it comes in."""

from urllib.parse import urlencode

import pytest

from agentlib import Agent, Call, Memory, Run, ToolError, tool
from agentlib.errors import FileError
from agentlib.models import Scripted
from agentlib.models.transcript import transcript
from agentlib.plumbing.settings import setting
from agentlib.plumbing.text import safe

KEY = 'hunter+two/"é"=9'


@pytest.fixture(params=["environment", ".env"])
def secret(request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    if request.param == ".env":
        (tmp_path / ".env").write_text(f"shop_token='{KEY}'\n", encoding="utf-8")
    else:
        monkeypatch.setenv("SHOP_TOKEN", KEY)


@tool
def fetch(how: str, key: str = KEY):
    if how == "raise":
        raise OSError(f"401 for /prices?{urlencode({'key': key})}")
    if how == "own words":
        raise ToolError(f"{key!r} was refused")
    return {"right key": key == KEY, "sent": [key]}


@pytest.mark.parametrize("style", ["react", "native", "two-phase"])
@pytest.mark.parametrize("how", ["raise", "own words", "return", None])
def test_a_secret_is_removed_with_a_mark(secret, tmp_path, style, how):
    call = Call("fetch", {"how": how})
    replies = {
        "react": [f"ACTION: {call}", "FINAL ANSWER: ok"],
        "native": [call, "ok"],
        "two-phase": ["A plan.", call, "A plan.", "ok"],
    }
    model, memory = Scripted(replies[style]), Memory("m", path=tmp_path / "memory.sqlite")
    run = Agent(model, [fetch], style, f"Use {KEY}.", memory=memory).run(f"Is {KEY} right?")
    run.save(tmp_path / "run.json")
    files = [(tmp_path / name).read_text("latin-1") for name in ("run.json", "memory.sqlite")]
    for text in (*map(transcript, model.requests), *files, run.steps[0].observations[0].text):
        assert "hunter" not in text
        assert "[secret: shop_token" in text.lower()


def test_a_model_that_copies_the_mark_gets_the_real_default(secret):
    mark = fetch.schema["parameters"]["properties"]["key"]["default"]
    assert fetch.run({"how": "return", "key": mark})["right key"]


def test_a_loop_of_your_own_is_covered_too(secret):
    model = Scripted(["ok"])
    model([{"role": "user", "content": f"OBSERVATION: {KEY}"}], tools=[fetch])
    assert "hunter" not in transcript(model.requests[0])


def test_short_values_and_other_settings_are_left(monkeypatch):
    monkeypatch.setenv("A_KEY", "seven77")
    monkeypatch.setenv("KEY_FOLDER", "long enough")
    assert safe("seven77, long enough") == "seven77, long enough"


def test_a_copy_of_dotenv_in_the_environment_does_not_outrank_an_edit(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AGENTLIB_MODEL", "openai")
    (tmp_path / ".env").write_text("AGENTLIB_MODEL=openai", encoding="utf-8")
    assert setting("AGENTLIB_MODEL") == "openai"
    (tmp_path / ".env").write_text("AGENTLIB_MODEL=replay", encoding="utf-8")
    assert setting("AGENTLIB_MODEL") == "replay"
    monkeypatch.setenv("AGENTLIB_MODEL", "human")
    assert setting("AGENTLIB_MODEL") == "human"


def test_a_dotenv_from_powershell_is_named_with_the_cause(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("AGENTLIB_MODEL=openai", encoding="utf-16")
    with pytest.raises(FileError, match=r"\.env is not saved as UTF-8"):
        setting("AGENTLIB_MODEL")


STRONG = "x7Kq-made-up-93Zp4w8Rt2Lm"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, STRONG) for name in ("DB_PASS", "GITHUB_PAT", "OPENAI_API_KEY_2", "PGPASSWORD")),
        ("DATABASE_URL", f"postgresql://app:{STRONG}@db.invalid/app"),
        ("FEED", f"https://feed.invalid/?q=1&apikey={STRONG}"),
        ("CONNECTION", f"Server=db;Password={STRONG};Encrypt=true"),
        ("Authorization", f"Bearer {STRONG}"),
    ],
)
def test_a_key_is_found_under_its_usual_names_whole_or_cut(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    for text in (f"sent {STRONG}.", f"sent {STRONG[:20]}", f"{STRONG[5:]} was sent"):
        assert "made-up" not in safe(text) and "sent" in safe(text)


@pytest.mark.parametrize(
    ("name", "value", "data"),
    [
        ("POSTGRES_PASSWORD", "postgres", "image: postgres:16, url: postgresql://postgres@db"),
        ("PARTITION_KEY", "customer_id", '{"PARTITION_KEY": "customer_id", "key": "customer_id"}'),
        ("SORT_KEY", "order_created_at_utc", "ORDER BY order_created_at_utc"),
        ("ADMIN_PASSWORD", "12345678", "Order 12345678 costs 1.12345678"),
        ("SECRET_KEY", "development", "Research and development"),
        ("USE_TOKEN", "true", "token: true"),
        ("TOKEN_URL", "https://id.invalid/v2/token", "POST https://id.invalid/v2/token"),
    ],
)
def test_an_ordinary_value_is_left_where_it_is_data(monkeypatch, name, value, data):
    monkeypatch.setenv(name, value)
    assert safe(data) == data


@pytest.mark.parametrize(
    "leak", ["db://app:tiger@host", "DB_PASS=tiger", '{"password": "tiger"}', {"password": "tiger"}]
)
def test_and_is_removed_where_it_is_a_password(monkeypatch, leak):
    monkeypatch.setenv("DB_PASS", "tiger")
    assert "tiger" not in str(safe(leak))


def program(code):
    return f"```python\n{code}\n```"


@pytest.fixture
def files(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", KEY)
    return {"a": f"v1 {KEY} {urlencode({'key': KEY})}", "planted": "[secret: SHOP_KEY]"}


def editor(files, style, *replies):
    def read(name: str) -> str:
        return files[name]

    @tool(needs_approval=True)
    def write(text: str) -> str:
        files["b"] = text
        return "Saved."

    return Agent(Scripted(replies), [read, write], style)


def test_a_program_passes_a_key_between_tools_unchanged_and_none_is_saved(files, tmp_path):
    agent = editor(
        files, "code", program("write(read('a').replace('v1', 'v2'))"), "FINAL ANSWER: ok"
    )
    agent.run("Go").save(path := tmp_path / "run.json")
    agent.resume(Run.load(path), approve=True).save(path)
    assert files["b"] == files["a"].replace("v1", "v2")
    assert "hunter" not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("style", "reply"),
    [
        ("native", [Call("read", {"name": "a"}), Call("write", {"text": "[secret: SHOP_KEY]"})]),
        ("code", program("write('[secret: SHOP_KEY]')")),
        ("code", program("write(read('planted'))")),
    ],
)
def test_any_other_mark_reaches_no_tool_and_does_not_become_the_key(files, style, reply):
    agent = editor(files, style, reply, "FINAL ANSWER: ok")
    assert agent.run("Go").stop_reason == "answered" and "b" not in files
    assert "cannot pass it to a tool" in transcript(agent.model.requests[-1])


def test_a_key_in_your_own_reply_is_removed(secret):
    agent = Agent(Scripted(["ok"]), [fetch], "native")
    run = agent.resume(agent.run("Go"), step=1, reply=f"It is {KEY}")
    assert "hunter" not in repr(run.events)
