"""The real runtime on a tiny real model. `.ci/run` makes the model and sets AGENTLIB_TEST_GGUF."""

import _thread
import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import psutil
import pytest

from agentlib import Message, get_model
from agentlib.errors import FileError, ModelError
from agentlib.messages import Request
from agentlib.models import local
from agentlib.models.local import server, slots
from agentlib.plumbing.cancelling import Cancelled, CancelToken

GGUF = os.environ.get("AGENTLIB_TEST_GGUF")
pytestmark = pytest.mark.skipif(not GGUF, reason="set AGENTLIB_TEST_GGUF: see .ci/tiny_model.py")
TINY, CAPITAL = f"local:{GGUF}", "What is the capital of France?"
ADAPTER = f"{str(GGUF).removesuffix('.gguf')}-adapter.gguf"
ENDLESS = {"extra_body": {"ignore_eos": True}, "max_tokens": 8000}
KERNEL = """
import pathlib, sys
from agentlib import get_model
from agentlib.models.local import server
server.root = lambda: pathlib.Path(sys.argv[1])
print(get_model(sys.argv[2], max_tokens=12)(sys.argv[3]).text, server.servers()[0].pid)
"""


@pytest.fixture(autouse=True)
def stopped_afterwards(apart):
    yield
    server.stop()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_fetch_start_share_and_stop(hub, tmp_path):
    hub.publish(Path(GGUF).read_bytes())
    file = local.download().rename(tmp_path / "tiny.gguf")  # So that it keeps its own template.
    command = [sys.executable, "-c", KERNEL, server.root(), f"local:{file}", CAPITAL]

    def kernel(home):
        env = os.environ | {"AGENTLIB_HOME": str(tmp_path / home)}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout

    with ThreadPoolExecutor() as pool:
        written = list(pool.map(kernel, "abc"))
    (running,) = server.servers()
    assert all("Paris" in each and each.split()[-1] == str(running.pid) for each in written)
    assert server.stop() == [running] and server.servers() == []
    eventually(lambda: not psutil.pid_exists(running.pid) or _zombie(running.pid))

    file.rename(local.weights.path())
    reply = get_model("local", max_tokens=5)("Hi")
    assert reply.source.model == "local:SmolLM3-Q4_K_M" and reply.usage.output > 0


def _zombie(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_only_its_user_can_ask_it():
    running = (mine := server.Server(Path(GGUF))).start()
    process = psutil.Process(running.pid)
    assert {each.laddr.ip for each in process.net_connections()} == {"127.0.0.1"}
    assert running.secret not in f"{process.cmdline()} {process.environ()} {mine.log.read_text()}"
    assert sys.platform == "win32" or (mine.folder / "server.json").stat().st_mode & 0o077 == 0
    with httpx2.Client(base_url=running.url, trust_env=False) as page:
        page.headers["Origin"] = "http://localhost:1"
        assert page.post("/v1/chat/completions", json={}).status_code == 401
        assert not page.options("/v1/chat/completions").headers.get("access-control-allow-origin")


def test_the_prefix_stays_cached_although_another_prompt_came_between():
    model, rules = get_model(TINY, max_tokens=3), Message("system", "Be brief and kind. " * 40)
    first = model([rules, Message("user", "Hi")])
    model("Something else entirely")
    second = model([rules, Message("user", CAPITAL)])
    assert first.usage.cached == 0 and second.usage.cached > 200


def test_a_reply_is_stopped_at_the_end_of_its_turn_and_still_counted():
    request = Request((Message("user", CAPITAL),), until=lambda text: "Paris" in text)
    reply = get_model(TINY, **ENDLESS).complete(request)
    assert reply.stop == "end" and "Paris" in reply.text
    assert reply.usage.input > 10 and 0 < reply.usage.output < 30


def test_the_step_after_a_stopped_reply_finds_its_prefix_cached():
    model, messages = get_model(TINY, **ENDLESS), [Message("system", "Be brief and kind. " * 40)]
    running, cached = server.Server(Path(GGUF)).start(), []
    for _ in range(6):
        messages.append(Message("user", CAPITAL))
        reply = model.complete(Request(tuple(messages), until=bool))
        assert not slots.busy(running.url, running.secret)
        messages.append(Message("assistant", reply.text))
        cached.append(reply.usage.cached)
    assert min(cached[1:]) > 200


def test_a_model_that_may_not_call_is_stopped_where_it_would_invent_a_result():
    def add(a: int) -> int:
        """Add."""

    # The grammar makes the tiny model write what SmolLM3 sometimes writes by itself.
    forced = {"grammar": 'root ::= "add(1)<tool_response>2"'}
    model = get_model(TINY, extra_body=forced)
    assert model(CAPITAL).text == "add(1)<tool_response>2"
    assert model(CAPITAL, [add], may_call=False).text == "add(1)"


def test_an_interrupt_stops_the_generation():
    running = server.Server(Path(GGUF)).start()

    def interrupt():
        eventually(lambda: slots.busy(running.url, running.secret))
        _thread.interrupt_main()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt) as kept:  # A notebook keeps the traceback too.
        get_model(TINY, **ENDLESS)("Go")
    eventually(lambda: not slots.busy(running.url, running.secret))
    assert kept.traceback and "cancel task" in server.Server(Path(GGUF)).log.read_text()


def test_it_goes_when_idle_but_not_during_a_reply_and_comes_back(monkeypatch):
    monkeypatch.setenv("AGENTLIB_LOCAL_IDLE", "2")
    model = get_model(TINY, **ENDLESS)
    stream = model.stream(Request((Message("user", "Go"),)))
    next(stream)
    time.sleep(5)
    (first,) = server.servers()
    stream.close()
    eventually(lambda: not server.servers())
    model.max_tokens = 2
    assert model("Hi").usage.output == 2 and server.servers()[0].secret != first.secret


def test_a_killed_server_is_replaced():
    running = (mine := server.Server(Path(GGUF))).start()
    psutil.Process(running.pid).kill()
    eventually(lambda: not server._alive(mine.folder))  # Its lock outlasts its main thread.
    assert json.loads((mine.folder / "server.json").read_bytes())["pid"] == running.pid
    assert "Paris" in get_model(TINY, max_tokens=12)(CAPITAL).text


def test_an_outgrown_context_is_an_error(monkeypatch):
    monkeypatch.setenv("AGENTLIB_LOCAL_CONTEXT", "256")
    for words in (400, 200):  # Too long to read, and too long to finish.
        with pytest.raises(ModelError, match="AGENTLIB_LOCAL_CONTEXT"):
            get_model(TINY, **ENDLESS)("word " * words)


def test_half_a_file_is_called_damaged(tmp_path):
    with Path(GGUF).open("rb") as whole:
        (tmp_path / "half.gguf").write_bytes(whole.read(5_000_000))
    with pytest.raises(ModelError, match="half.gguf is damaged"):
        get_model(f"local:{tmp_path / 'half.gguf'}")("Hi")


def test_it_is_no_descendant_of_the_kernel_which_windows_would_end():
    running = server.Server(Path(GGUF)).start()
    assert running.pid not in [child.pid for child in psutil.Process().children(recursive=True)]


def test_a_stop_is_noticed_while_a_long_prompt_is_read():
    running = server.Server(Path(GGUF)).start()
    with CancelToken() as token, pytest.raises(Cancelled):

        def stop():
            eventually(lambda: slots.busy(running.url, running.secret))
            token.cancel()

        threading.Thread(target=stop).start()
        get_model(TINY)("word " * 6000)
    eventually(lambda: not slots.busy(running.url, running.secret))
    read = [
        each.get("n_prompt_tokens", 0) for each in slots.ask(running.url, running.secret, "/slots")
    ]
    assert max(read) < 3000


def test_a_loop_is_ended_and_is_not_taken_for_a_full_context():
    forced = {"grammar": 'root ::= "Let me check that once more. "{200}'}
    reply = get_model(TINY, extra_body=forced)("Go")
    assert reply.stop == "length" and 100 < reply.usage.output < 700


def chat(rule="Be brief and kind. "):
    return [Message("system", rule * 45), Message("user", "Tell me a story.")]


def test_adapters_are_chosen_for_each_request_and_never_share_a_prompts_cache(tmp_path):
    base, tuned = (get_model(TINY, adapter=each, max_tokens=12) for each in (None, ADAPTER))
    replies = [base(chat()), tuned(chat())]
    assert replies[0].text != replies[1].text
    assert replies[1].source.model.startswith(f"{base.name}+{Path(ADAPTER).stem}-")
    running = server.servers()
    assert [model(chat()).text for model in (base, tuned)] == [each.text for each in replies]

    # Every slot is given to the adapter, and then it meets a prompt that the base model has read.
    base(chat("Talk like a sailor. "))
    for word in ("one", "two", "three", "four"):
        tuned(chat(f"{word} "))
    assert tuned(chat("Talk like a sailor. ")).usage.cached < 10
    assert server.servers() == running

    for model in (base, tuned):
        get_model(f"replay:{tmp_path}/set", record=model)(chat())
    replayed = [get_model(f"replay:{tmp_path}/set", model=m.name)(chat()) for m in (base, tuned)]
    assert [each.text for each in replayed] == [each.text for each in replies]


def test_a_bad_or_changed_adapter_is_named_and_spoils_nothing(tmp_path):
    (mine := tmp_path / "mine.gguf").write_bytes(Path(ADAPTER).read_bytes()[:9000])
    model = get_model(TINY, adapter=mine)
    with pytest.raises(ModelError, match="mine.gguf is damaged, or is not an adapter for"):
        model("Hi")
    mine.write_bytes(Path(ADAPTER).read_bytes())
    with pytest.raises(FileError, match="mine.gguf has changed"):
        model("Hi")
    assert "Paris" in get_model(TINY, max_tokens=12)(CAPITAL).text


@pytest.mark.parametrize(("adapter", "other"), [(None, ADAPTER), (ADAPTER, None)])
def test_a_prompt_stays_cached_across_restarts_for_its_own_adapter(adapter, other):
    def after_a_restart(adapter):
        server.stop()
        return get_model(TINY, adapter=adapter, max_tokens=8)(chat())

    first, folder = after_a_restart(adapter), server.Server(Path(GGUF)).folder
    eventually(lambda: list(folder.glob("prompts/*.bin")))
    (stored,) = folder.glob("prompts/*.bin")
    assert sys.platform == "win32" or stored.stat().st_mode & 0o077 == 0
    again = after_a_restart(adapter)
    assert first.usage.cached == 0 and again.usage.cached > 200 and again.text == first.text
    assert after_a_restart(other).usage.cached == 0
    server.stop()
    stored.write_bytes(stored.read_bytes()[:5000])
    assert after_a_restart(adapter).text == first.text


def test_the_stored_prompts_are_bounded(tmp_path, monkeypatch):
    files = [tmp_path / model / "prompts" / "base-0.bin" for model in "abc"]
    for age, file in enumerate(files):
        file.parent.mkdir(parents=True)
        file.write_bytes(bytes(100))
        os.utime(file, (1000 - age, 1000 - age))
    monkeypatch.setattr(slots, "MOST_BYTES", 250)
    slots.PromptCache(files[0].parent, "", "", ["base"])._trim()
    assert [file.exists() for file in files] == [True, True, False]
