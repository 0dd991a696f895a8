"""The recorder, with real kernels and a pretend model on a loopback server."""

import json
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import pytest
from nbformat import v4

from agentlib import AgentError, get_model
from agentlib.course.outputs import WIDGET, read_notebook, save_outputs
from agentlib.course.recording import Recorder, Tally, find_lessons
from agentlib.errors import FileError, UsageError
from agentlib.models import recordings
from agentlib.models.replay import Replay
from agentlib.plumbing import settings

KEY = "sk-made-up-0123456789abcdef"
START = "from agentlib import Memory, get_model\nmodel = get_model()"


class Shouter(BaseHTTPRequestHandler):
    """Replies with the question in capitals."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        question = body["messages"][-1]["content"]
        self.server.asked.append((question, body.get("max_tokens"), self.headers["Authorization"]))
        if question == "hang":
            self.server.hanging.set()
            self.server.over.wait()
            return
        reply = {"choices": [{"message": {"content": question.upper()}, "finish_reason": "stop"}]}
        self.send_response(402 if question in self.server.fails else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Its address and key are in a `.env` file alone, which the kernel cannot see."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Shouter)
    server.asked, server.fails = [], []
    server.hanging, server.over = threading.Event(), threading.Event()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    (tmp_path / ".env").write_text(f"AGENTLIB_BASE_URL={url}\nAGENTLIB_API_KEY={KEY}\n")
    monkeypatch.delenv("AGENTLIB_BASE_URL")
    monkeypatch.delenv("AGENTLIB_API_KEY")
    monkeypatch.chdir(tmp_path)
    yield server
    server.over.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    root = tmp_path.resolve() / "checkout é"
    (root / "notebooks").mkdir(parents=True)
    (root / "pyproject.toml").touch()
    monkeypatch.setattr(settings, "DATA", root / "data")
    monkeypatch.setattr(settings, "NOTEBOOKS", root / "notebooks")
    return root


def write(path, *sources):
    cells = [v4.new_code_cell(source, id=f"cell-{i}") for i, source in enumerate(sources)]
    path.write_text(nbformat.writes(v4.new_notebook(cells=cells)), encoding="utf-8")
    return path


def test_a_users_set_resumes_after_a_failure_and_touches_nothing_else(server, checkout):
    lesson = write(
        checkout / "notebooks" / "01_one.ipynb",
        f"{START}\nMemory('mine').reset()\nopen('run.json', 'w').close()",
        "_ = model('one')",
        "_ = model('two')",
    )
    before = lesson.read_bytes()
    recorder = Recorder("compatible:loud", "mine")
    server.fails.append("two")
    with pytest.raises(AgentError, match="01_one: cell 3 of 3 failed.*no credit"):
        recorder.record(lesson)
    server.fails.clear()

    assert recorder.record(lesson) == Tally(new=1, reused=1)
    assert server.asked == [(q, None, f"Bearer {KEY}") for q in ("one", "two", "two")]
    reply = get_model("replay:mine")("two")
    assert (reply.text, reply.source.model) == ("TWO", "compatible:loud")
    assert lesson.read_bytes() == before
    assert list(lesson.parent.iterdir()) == [lesson] and not (checkout / "data").exists()
    kept = [path for path in settings.home().rglob("*") if path.is_file()]
    assert [path.parent.name for path in kept] == ["01_one", "01_one"]
    assert not any(KEY in path.read_text(encoding="utf-8") for path in kept)


def test_our_set_is_pruned_only_after_success_and_its_outputs_are_stable(server, checkout):
    folder = f"pathlib.Path({str(settings.DATA)!r})"
    data = f"import agentlib.models.replay, pathlib\nagentlib.models.replay.DATA = {folder}"
    shown = "import ipywidgets\nprint(model('one').text, model.recording)\nipywidgets.HTML()"
    lesson = write(checkout / "notebooks" / "01_one.ipynb", f"{data}\n{START}", shown, "1 / 0")
    stale = checkout / "data" / "recordings" / "01_one" / "stale.json"
    stale.parent.mkdir(parents=True)
    stale.touch()
    with pytest.raises(AgentError, match="ZeroDivisionError"):
        Recorder("compatible:loud").record(lesson)
    assert stale.exists() and not read_notebook(lesson).cells[1].outputs

    write(lesson, f"{data}\n{START}", shown)
    assert Recorder("compatible:loud").record(lesson) == Tally(reused=1, pruned=1, changed=1)
    assert server.asked == [("one", None, f"Bearer {KEY}")]
    assert len(list(stale.parent.iterdir())) == 1 and not stale.exists()
    saved = lesson.read_bytes()
    assert read_notebook(lesson).cells[1].outputs[0].text == "ONE False\n"
    assert WIDGET.encode() not in saved and read_notebook(lesson).metadata == {}

    assert Recorder().record(lesson) == Tally()
    assert lesson.read_bytes() == saved and len(list(stale.parent.iterdir())) == 1


def test_options_reach_the_live_model_and_another_models_replies_are_kept(server, checkout):
    folder = settings.DATA / "recordings" / "01_one"
    Replay(folder, get_model("compatible:old"))("kept")
    Replay(folder, get_model("compatible:old"))("both")
    data = "import agentlib.models.replay, pathlib\n"
    data += f"agentlib.models.replay.DATA = pathlib.Path({str(settings.DATA)!r})"
    cell = """old, warm = get_model("replay", model="compatible:old"), get_model(temperature=1)
print(*(reply.source.model for reply in (old("kept"), model("both"), warm("both"))))
try: old("absent")
except Exception: pass"""
    lesson = write(checkout / "notebooks" / "01_one.ipynb", f"{data}\n{START}", cell)
    tally = Recorder("compatible:new").record(lesson)
    assert tally == Tally(new=2, reused=1, pruned=1, changed=1, missed=1)
    (shown,) = read_notebook(lesson).cells[1].outputs
    assert shown.text == "compatible:old compatible:new compatible:new\n"
    warmths = [recordings.read(path).settings.get("temperature") for path in folder.iterdir()]
    assert sorted(warmths, key=str) == [1, None, None]


def test_a_failure_that_the_lesson_hides_is_not_taken_for_success(server, tmp_path):
    lesson = write(tmp_path / "own.ipynb", START, "try: model('one')\nexcept Exception: pass")
    server.fails.append("one")
    with pytest.raises(AgentError, match="failed to answer 1 request"):
        Recorder("compatible:loud", "mine").record(lesson)


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot press Ctrl-C on Windows")
def test_ctrl_c_keeps_the_replies_so_far(server, tmp_path):
    write(tmp_path / "own.ipynb", START, "_ = model('one')", "model('hang')")
    command = [sys.executable, "-m", "agentlib", "record", "own.ipynb", "--model", "compatible:a/b"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert server.hanging.wait(60)
            process.send_signal(signal.SIGINT)
            printed = process.communicate(timeout=60)[0]
        finally:
            process.kill()
    assert process.returncode == 130, printed
    assert "Interrupted. The replies so far are saved" in printed and "Traceback" not in printed
    assert get_model("replay:compatible-a-b")("one").text == "ONE"


def test_a_notebook_that_was_edited_meanwhile_is_not_overwritten(tmp_path):
    path = write(tmp_path / "a.ipynb", "1")
    original = read_notebook(path)
    edited = write(path, "2").read_bytes()
    with pytest.raises(FileError, match="edited while it ran"):
        save_outputs(path, original, original)
    assert path.read_bytes() == edited


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"nbformat": 99}', '{"nbformat": 4}'])
def test_a_damaged_notebook_is_named(tmp_path, text):
    (tmp_path / "a.ipynb").write_text(text)
    with pytest.raises(FileError, match="a.ipynb is damaged"):
        read_notebook(tmp_path / "a.ipynb")


def test_lessons_are_found_by_number_name_or_path(checkout, tmp_path, monkeypatch):
    one, two = (write(checkout / "notebooks" / f"{n}.ipynb") for n in ("01_one", "02_two"))
    copy, own = write(tmp_path.resolve() / "02_two.ipynb"), write(tmp_path.resolve() / "own.ipynb")
    monkeypatch.chdir(tmp_path)
    assert find_lessons(["1", "01", "01_ONE", "2", str(one)], shipped=True) == [one, two]
    assert find_lessons(["2", "own.ipynb"], shipped=False) == [copy, own]
    assert [path.stem for path in find_lessons([], shipped=False)] == ["01_one", "02_two", "travel"]
    for word in ("9", "own.ipynb", "missing/01_one.ipynb"):
        with pytest.raises(UsageError, match="Choose from 01_one, 02_two, travel"):
            find_lessons([word], shipped=True)


@pytest.mark.parametrize("name", ["..", "../ours", "a/b", "a\\b", "C:", ""])
def test_a_sets_name_cannot_lead_out_of_its_folder(name):
    with pytest.raises(UsageError, match="set's name"):
        Recorder("ollama:any", name)


@pytest.mark.parametrize("model", ["replay", "human", "scripted", "qwen3"])
def test_only_a_live_model_is_recorded(model):
    with pytest.raises(UsageError, match="Only a live model"):
        Recorder(model, "mine")


def test_an_installed_copy_keeps_its_recordings(checkout):
    (checkout / "pyproject.toml").unlink()
    with pytest.raises(UsageError, match="checkout"):
        Recorder("ollama:any")
