"""The chooser, against a pretend server on loopback that stands in for each provider."""

import json
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from dotenv import dotenv_values
from ipywidgets import Widget

from agentlib import get_model
from agentlib.course import choose_model, model_choice
from agentlib.models import Scripted, local
from agentlib.models.providers import KINDS

KEY = "sk-made-up-0123456789abcdef"


class Greeter(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.keys.append(sent := self.headers["Authorization"].removeprefix("Bearer "))
        if "wrong" in sent:
            return self.reply(401, {"error": {"message": f"Bad key {sent}"}})
        self.reply(200, {"choices": [{"message": {"content": "<b>Hi"}, "finish_reason": "stop"}]})

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / ".env.example").touch()
    monkeypatch.chdir(tmp_path / "notebooks")
    for name in ("AGENTLIB_MODEL", "AGENTLIB_BASE_URL", "AGENTLIB_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Greeter) as running:
        running.keys, running.models = [], []
        running.url = f"http://127.0.0.1:{running.server_port}/v1"
        gemini = KINDS["gemini"]
        monkeypatch.setattr(gemini, "service", replace(gemini.service, url=running.url))
        monkeypatch.setenv("OLLAMA_HOST", running.url)
        threading.Thread(target=running.serve_forever, args=[0.02], daemon=True).start()
        yield running
        running.shutdown()


def choose(kind, form=None, **boxes):
    form = form or choose_model()
    form.kind.value = kind
    for name, text in boxes.items():
        getattr(form, name).value = text
    form.go.click()
    return form


def everything_a_notebook_could_save(form):
    return f"{Widget.get_manager_state()} {form._repr_mimebundle_()}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_key_is_tried_and_saved_and_the_other_lines_stay(server, tmp_path, encoding):
    env = tmp_path / ".env"
    env.write_text("AGENTLIB_MODEL=replay\n# Mine, é\nOTHER='a b'", encoding=encoding)
    form = choose("gemini", key_box=f" {KEY} ")
    assert server.keys == [KEY] and "&lt;b&gt;Hi" in form.message.value
    assert env.read_text(encoding=encoding).splitlines() == [
        "AGENTLIB_MODEL=gemini",
        "# Mine, é",
        "OTHER='a b'",
        f"GEMINI_API_KEY='{KEY}'",
    ]
    assert sys.platform == "win32" or env.stat().st_mode & 0o077 == 0
    assert get_model().address.key == KEY and KEY not in everything_a_notebook_could_save(form)

    choose("replay")
    assert get_model().name == "replay"
    assert "Your model is now gemini" in choose("gemini").message.value  # With the saved key.


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_an_address_is_kept_as_private_as_a_key(server, tmp_path):
    (env := tmp_path / ".env").touch()
    env.chmod(0o644)
    choose("compatible", model_id="smol", address=server.url)
    assert server.url in env.read_text() and env.stat().st_mode & 0o077 == 0


def test_a_wrong_key_is_neither_saved_nor_shown(tmp_path):
    form = choose("gemini", key_box=f"{KEY}-wrong")
    assert "rejected the key" in form.message.value and not (tmp_path / ".env").exists()
    assert KEY not in everything_a_notebook_could_save(form) and not form.go.disabled


def test_a_key_never_goes_to_another_server(server, tmp_path):
    form = choose_model()
    form.kind.value, form.key_box.value = "gemini", KEY
    (tmp_path / ".env").write_text("AGENTLIB_BASE_URL=http://localhost:1\nAGENTLIB_API_KEY=old\n")
    choose("compatible", form, model_id="smol", address=server.url)
    get_model()("Hi")
    assert server.keys == ["none", "none"]


def test_ollamas_own_models_are_offered(server, tmp_path):
    form = choose("ollama")
    assert "ollama pull" in form.message.value
    server.models = ["one:1b", "two:2b"]
    choose("ollama", form)
    choose("ollama", form, pulled="two:2b")
    assert dotenv_values(tmp_path / ".env") == {"AGENTLIB_MODEL": "ollama:two:2b"}


def test_the_local_model_is_downloaded_only_by_the_button(monkeypatch, tmp_path):
    form, steps = choose_model(), []

    def download(progress):
        steps.append(progress(1, 2))
        if len(steps) == 1:
            form.job.cancel()
        progress(2, 2)

    monkeypatch.setattr(local, "download", download)
    monkeypatch.setattr(local, "obstacle", lambda: "")
    monkeypatch.setattr(local, "ready", lambda: len(steps) == 2)
    monkeypatch.setattr(model_choice, "get_model", lambda *_, **__: Scripted(["Hello"]))
    form.kind.value = "local"
    assert "1.9 GB" in form.about.value and "Download" in form.go.description and not steps
    assert "Cancelled" in choose("local", form).message.value
    assert "Hello" in choose("local", form).message.value
    assert dotenv_values(tmp_path / ".env") == {"AGENTLIB_MODEL": "local"}


def test_a_choice_that_would_have_no_effect_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("AGENTLIB_MODEL", "human")
    assert "outranks .env" in choose("replay").message.value
    # VS Code's copy of the file is not such a setting.
    (tmp_path / ".env").write_text("AGENTLIB_MODEL=human\n")
    choose("replay")
    assert get_model().name == "replay"


def test_a_file_in_utf_16_is_named_and_left_alone(tmp_path):
    (tmp_path / ".env").write_bytes(before := "A=1\n".encode("utf-16"))
    assert "not saved as UTF-8" in choose("replay").message.value
    assert (tmp_path / ".env").read_bytes() == before


def test_what_the_notebook_keeps_is_the_same_whatever_is_chosen():
    before = choose_model()
    after = choose("gemini", key_box=KEY)
    assert (before.html(), before.text()) == (after.html(), after.text())


def test_the_form_opens_with_the_choice_that_was_saved(server):
    choose("compatible", model_id="smol", address=server.url)
    form = choose_model()
    assert (form.model_id.value, form.address.value) == ("smol", server.url)


@pytest.mark.parametrize(
    ("kind", "boxes", "words"),
    [
        ("compatible", {"model_id": "a", "address": "my server"}, "The Address is not"),
        ("gemini", {}, "Paste it into the Key box"),
        ("gemini", {"key_box": f"{KEY} {KEY}"}, "The Key box holds a space"),
        ("gemini", {"key_box": f"{KEY}-wrong"}, "rejected the key in the Key box"),
    ],
)
def test_an_error_names_the_forms_boxes(kind, boxes, words):
    message = choose(kind, **boxes).message.value
    assert words in message
    assert not any(name in message for name in ("api_key", "base_url", "AGENTLIB_", ".env"))


def test_a_reply_that_comes_after_cancel_saves_nothing(monkeypatch, tmp_path):
    form = choose_model()
    monkeypatch.setattr(model_choice.ModelChoice, "attempt", lambda _: form.job.cancel() or "Hi")
    choose("gemini", form, key_box=KEY)
    assert "Cancelled" in form.message.value and not form.go.disabled
    assert not (tmp_path / ".env").exists()
