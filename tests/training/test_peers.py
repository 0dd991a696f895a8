"""Each library can solve the tasks through our adapters, so a low score is the model's doing."""

import json
import os
import site
import sysconfig
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from agentlib import Call
from benchmarks import solvers
from tests.training.test_scoring_sets import EVERYDAY, right_answer

PEERS = os.environ.get("AGENTLIB_TEST_PEERS")
pytestmark = pytest.mark.skipif(not PEERS, reason="Run .ci/training for this.")


class Replies(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply, message = self.server.replies.pop(0), {"role": "assistant", "content": None}
        if isinstance(reply, str):
            message["content"] = reply
        else:
            function = {"name": reply.name, "arguments": json.dumps(reply.args)}
            id = f"call_{len(self.server.bodies)}"
            message["tool_calls"] = [{"id": id, "type": "function", "function": function}]
        body = {"id": "1", "object": "chat.completion", "created": 1, "model": "local"}
        body["choices"] = [{"index": 0, "message": message, "finish_reason": "stop"}]
        body["usage"] = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("peer", solvers.PEERS)
def test_a_peer_passes_when_the_model_is_right(peer, monkeypatch):
    site.addsitedir(sysconfig.get_path("purelib", "venv", {"base": PEERS}))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Replies) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        server.bodies, adapter = [], {"lora": [{"id": 0, "scale": 1}]}
        server.endpoint = lambda: (f"http://127.0.0.1:{server.server_port}/v1", "key", adapter)
        for task in EVERYDAY:
            answer, world = right_answer(task), task.new_world()
            last = Call("final_answer", {"answer": answer}) if peer == "smolagents" else answer
            server.replies = [*task.solution, last]
            got = solvers.solver(peer, None, None)(server, task, world.tools)
            assert task.check(world, got).passed, task.question
        server.shutdown()
    assert all(body["lora"] == adapter["lora"] for body in server.bodies)
