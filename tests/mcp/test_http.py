"""Each address that is connected to here is one that the test itself holds, on loopback."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from agentlib import Agent, Call, ToolError, get_model
from agentlib.errors import UsageError
from agentlib.mcp import ServerError, connect
from agentlib.mcp.transports import choose_transport


@pytest.fixture
def locked():
    """A web server that refuses every key. Gives its address, and the keys that it has seen."""
    keys = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            keys.append(self.headers["Authorization"])
            self.send_error(401)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", keys
        server.shutdown()


def test_headers_are_sent_and_a_refusal_is_explained_without_the_secrets(locked):
    url, keys = locked
    with pytest.raises(ServerError, match=r"wants a key, or another one \(HTTP 401\)") as error:
        connect(f"{url}/mcp?key=made-up", headers={"Authorization": "Bearer made-up"})
    assert set(keys) == {"Bearer made-up"} and "made-up" not in str(error.value)


def test_a_port_that_gives_no_answer_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        (rude := threading.Thread(target=lambda: listener.accept()[0].close())).start()
        with pytest.raises(ServerError, match="Nothing answered there"):
            connect(url)
        rude.join()
        with pytest.raises(ServerError, match="no tools within 0.3 seconds"):
            connect(url, start_timeout=0.3)


@pytest.mark.parametrize(
    ("url", "env", "headers", "says"),
    [
        ("http://shop.invalid/mcp", None, {"Authorization": "Bearer x"}, "unencrypted"),
        ("http://me:x@shop.invalid/mcp", None, None, "unencrypted"),
        ("https://shop.invalid/mcp", None, {"Authorization": "Bearer x\n"}, "stray space"),
        ("https://shop.invalid/mcp", {"KEY": "x"}, None, "use headers"),
    ],
)
def test_a_key_that_would_go_astray_is_refused(url, env, headers, says):
    with pytest.raises(UsageError, match=says):
        choose_transport(url, env, None, headers)  # This only checks. It connects to nothing.


@pytest.fixture
def web():
    """A server with sessions. It refuses a call with the status that the call asks for."""
    state = SimpleNamespace(session="", started=0, ran=0, down=False, forgetful=False)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            method, session = asked["method"], self.headers["Mcp-Session-Id"]
            if state.down:
                return self.reply(503)
            if method == "initialize":
                state.started += 1
                state.session = f"session-{state.started}"
                result = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}
                result["serverInfo"] = {"name": "web", "version": "1"}
            elif session != state.session or (state.forgetful and method == "tools/call"):
                return self.reply(404 if session else 400)
            elif method == "tools/list":
                result = {"tools": [{"name": "pay", "inputSchema": {"type": "object"}}]}
            elif method != "tools/call":
                return self.reply(202)
            elif status := asked["params"]["arguments"].get("status"):
                return self.reply(status)
            else:
                state.ran += 1
                result = {"content": [{"type": "text", "text": f"Paid: {self.headers['X-Key']}"}]}
            self.reply(200, json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": result}))

        def do_GET(self):
            self.reply(405)

        do_DELETE = do_GET

        def reply(self, status, body=""):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Mcp-Session-Id", state.session)
            self.send_header("Retry-After", "30")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        state.url = f"http://127.0.0.1:{server.server_port}/mcp"
        yield state
        server.shutdown()


def test_a_session_that_has_ended_is_started_again_and_the_call_runs_once(web):
    with connect(web.url) as server:
        (pay,) = server.tools
        web.session = "forgotten"
        assert pay().startswith("Paid") and (web.started, web.ran) == (2, 1)
        web.forgetful = True
        with pytest.raises(ToolError, match="Session terminated"):
            pay()
        assert (web.started, web.ran) == (3, 1)


def test_a_new_session_that_fails_is_tried_again_on_the_next_call(web):
    with connect(web.url) as server:
        web.down = True
        with pytest.raises(ToolError, match="did not run.*out of order .HTTP 503"):
            server._connection._connected_client(expired=server._connection._client)
        web.down = False
        assert server.tools[0]().startswith("Paid")


def test_each_status_is_told_apart_and_only_a_failure_leaves_the_outcome_unknown(web):
    says = {401: "Its key", 403: "Its key", 429: "again in 30 seconds", 502: "outcome is unknown"}
    calls = [Call("pay", {"status": status}) for status in says]
    model = get_model("scripted", replies=[calls, "Done."])
    with connect(web.url, trust=True) as server:
        seen = Agent(model, server.tools, "native").run("Pay.").steps[0].observations
        assert server.tools[0]().startswith("Paid")
    for (status, words), each in zip(says.items(), seen, strict=True):
        assert each.error and f"HTTP {status}" in each.text and words in each.text
        assert each.unknown == (status == 502)


def test_a_key_in_a_header_never_reaches_the_model(web):
    model = get_model("scripted", replies=[Call("pay"), "Done."])
    with connect(web.url, trust=True, headers={"X-Key": "made-up-9f8e7d6c5b"}) as server:
        run = Agent(model, server.tools, "native").run("Pay.")
    assert run.steps[0].observations[0].text == "Paid: [secret: X-Key]"
