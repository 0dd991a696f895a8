"""A model that takes no time: at /N/v1 it asks for a tool N - 1 times, then answers."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Instant(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    step = 0  # Shared, since the contenders take turns.

    def do_POST(self) -> None:
        # Parsing the request would add the same time to every contender, and flatter the ratios.
        request = self.rfile.read(int(self.headers["Content-Length"]))
        steps = int(self.path.split("/")[1])
        step = Instant.step = (Instant.step + 1) % steps
        name, args = ("add", {"a": step, "b": 1}) if step else ("final_answer", {"answer": "done"})
        function = {"name": name, "arguments": json.dumps(args)}
        calls = [{"id": f"call_{step}", "type": "function", "function": function}]
        message, finish = {"role": "assistant", "content": None, "tool_calls": calls}, "tool_calls"
        if not step and b'"final_answer"' not in request:  # smolagents ends through a tool.
            message, finish = {"role": "assistant", "content": "done"}, "stop"
        reply = {
            "id": f"reply_{step}",
            "object": "chat.completion",
            "created": 1,
            "model": "instant",
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
        }
        kind, body = "application/json", json.dumps(reply).encode()
        if b'"stream":true' in request:  # The whole reply is the stream's one piece.
            calls[0]["index"] = 0
            reply["choices"] = [{"index": 0, "delta": message, "finish_reason": finish}]
            piece = json.dumps(reply | {"object": "chat.completion.chunk"})
            kind, body = "text/event-stream", f"data: {piece}\n\ndata: [DONE]\n\n".encode()
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def make_server() -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", 0), Instant)
