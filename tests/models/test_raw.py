"""Raw requests: played back, asked of a stand-in for llama.cpp, and recorded."""

import json
import math
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from agentlib.errors import FileError, ModelError, Unrecorded, UsageError
from agentlib.messages import Reply
from agentlib.models.local import raw
from agentlib.plumbing.settings import DATA

EURO = {"tokens": [{"id": 1, "piece": "a"}, {"id": 2, "piece": [226, 130]}]}


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Gives `answer` with `status`, and keeps what it was `sent`. The local model is chosen."""
    state = SimpleNamespace(answer=EURO, status=200, sent=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.sent.append((self.path, self.headers["Authorization"], body))
            self.send_response(state.status)
            self.end_headers()
            self.wfile.write(json.dumps(state.answer).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        endpoint = f"http://127.0.0.1:{http.server_port}/v1", "secret", {"lora": []}
        model = SimpleNamespace(name="local:stand-in", timeout=60, endpoint=lambda: endpoint)
        base = {None: model}  # The lesson uses no adapter.
        monkeypatch.setattr("agentlib.models.local.model.Local", lambda _, adapter: base[adapter])
        monkeypatch.setattr(raw, "FOLDER", tmp_path)
        monkeypatch.setenv("AGENTLIB_MODEL", "local")
        yield state
        http.shutdown()


@pytest.fixture
def recorded(server, monkeypatch, tmp_path):
    """The file that the recorder writes for `tokenize("a")`."""
    with monkeypatch.context() as recorder:
        recorder.setenv("AGENTLIB_RECORD_MODEL", "local")
        recorder.setenv("AGENTLIB_RECORD_INTO", str((DATA / "recordings" / "15").resolve()))
        raw.tokenize("a")
    monkeypatch.setenv("AGENTLIB_MODEL", "replay")
    (file,) = tmp_path.iterdir()
    return file


@pytest.mark.parametrize("chosen", ["", "replay", "openai", "ollama:local"])
def test_a_changed_word_gets_one_sentence_unless_the_local_model_is_chosen(
    server, monkeypatch, chosen
):
    monkeypatch.setenv("AGENTLIB_MODEL", chosen)
    with pytest.raises(Unrecorded, match=r"^[^.]*choose the local model[^.]*\.$"):
        raw.complete("Something new")
    assert server.sent == []


def test_a_live_answer_is_marked_as_live_and_is_not_saved(server, tmp_path):
    tokens = raw.tokenize("a€")
    assert (tokens.pieces, tokens.ids) == (["a", r"\xe2\x82"], [1, 2])
    assert str(tokens.source) == "live from local:stand-in"
    body = {"content": "a€", "with_pieces": True, "lora": []}
    assert server.sent == [("/tokenize", "Bearer secret", body)]
    assert list(tmp_path.iterdir()) == []


def test_a_token_with_no_text_is_shown_by_its_number(server):
    top = [
        {"id": 5, "token": "he", "bytes": [104, 101], "logprob": math.log(0.75)},
        {"id": 9, "token": "", "bytes": [], "logprob": math.log(0.25)},
    ]
    server.answer = {"completion_probabilities": [{"top_logprobs": top}]}
    tokens = raw.next_token("a")
    assert tokens.pieces == ["he", "<token 9>"]
    assert tokens.probabilities == pytest.approx([0.75, 0.25])


def test_a_reply_that_reaches_the_limit_says_so(server):
    counts = {"tokens_evaluated": 3, "tokens_predicted": 2}
    server.answer = {"content": "b c", "stop_type": "limit", **counts}
    reply = raw.complete("a", max_tokens=2)
    assert (reply.text, reply.stop, reply.usage.total) == ("b c", "length", 5)


def test_a_refusal_gives_the_servers_reason(server):
    server.status, server.answer = 400, {"error": {"message": "failed to parse grammar"}}
    with pytest.raises(ModelError, match="failed to parse grammar"):
        raw.complete("a", "root ::=")


@pytest.mark.parametrize("function", [raw.tokenize, raw.next_token, raw.complete])
def test_only_text_is_sent(server, function):
    with pytest.raises(UsageError, match="not a Reply"):
        function(Reply("a"))


def test_a_recording_is_played_back_with_no_model(server, recorded):
    tokens = raw.tokenize("a")
    assert tokens.ids == [1, 2]
    assert (tokens.source.kind, tokens.source.model) == ("recorded", "local:stand-in")
    assert len(server.sent) == 1


@pytest.mark.parametrize(
    ("change", "message"), [({"version": 2}, "Update agentlib"), ({"request": {}}, "damaged")]
)
def test_a_newer_or_damaged_file_is_reported(recorded, change, message):
    recorded.write_text(json.dumps(json.loads(recorded.read_bytes()) | change))
    with pytest.raises(FileError, match=message):
        raw.tokenize("a")
