import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from agentlib.models.local import server, weights


class Hub(BaseHTTPRequestHandler):
    """Redirects to the file, as the real hub does, and serves it from any byte onwards."""

    def do_GET(self):
        hub = self.server
        hub.tokens.add(self.headers["Authorization"])
        if hub.failures:
            return self.reply(hub.failures.pop(0), b"")
        if hub.signs_in:
            return self.reply(200, b"<p>Sign in to the wifi</p>", **{"Content-Type": "text/html"})
        if self.path == f"/{weights.REPOSITORY}/resolve/{weights.REVISION}/{weights.NAME}.gguf":
            return self.reply(302, b"", Location="/file")
        if self.path != "/file":
            return self.reply(404, b"")
        about = {"X-Repo-Commit": weights.REVISION, "ETag": weights.SHA256}
        start = int(self.headers.get("Range", "0").strip("bytes=-")) if hub.resumes else 0
        if self.command == "GET":
            hub.starts.append(start)
        most = hub.breaks_after and max(hub.breaks_after - start, 0)
        self.reply(206 if start else 200, hub.file[start:], most, **about)

    do_HEAD = do_GET

    def reply(self, status, body, most=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[:most] if self.command == "GET" else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    """A stand-in hub on loopback. `hub.publish(data)` makes that the model, and pins its hash."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:

        def publish(data):
            hub.file = data
            monkeypatch.setattr(weights, "SHA256", hashlib.sha256(data).hexdigest())

        hub.publish, hub.starts, hub.failures, hub.tokens = publish, [], [], set()
        hub.resumes, hub.signs_in, hub.breaks_after = True, False, None
        publish(b"GGUF" + bytes(range(256)) * 4000)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_TOKEN", raising=False)
        threading.Thread(target=hub.serve_forever, args=[0.02], daemon=True).start()
        yield hub
        hub.shutdown()


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    """No test sees the user's own servers, or weights that came with the course."""
    monkeypatch.setattr(server, "root", lambda: tmp_path / "servers")
    monkeypatch.setattr(weights.settings, "DATA", tmp_path / "course" / "data")
