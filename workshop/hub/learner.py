"""One learner, doing over HTTP and a websocket what their browser would."""

import json
import time
import uuid

import requests
import websocket

PATIENCE = 600  # Seconds.


class Learner:
    def __init__(self, hub: str, name: str, password: str) -> None:
        self.hub, self.name, self.password = hub, name, password
        self.server = f"{hub}/user/{name}"
        self.http = requests.Session()
        self.http.trust_env = False

    def log_in(self) -> int:
        """Fill in the login form, and return the status: 302 lets us in."""
        url = f"{self.hub}/hub/login"
        self.http.get(url, timeout=PATIENCE)
        form = {"username": self.name, "password": self.password, "_xsrf": self._xsrf("/hub/")}
        return self.http.post(url, form, allow_redirects=False, timeout=PATIENCE).status_code

    def open_lab(self) -> None:
        self.http.get(f"{self.hub}/hub/spawn", timeout=PATIENCE).raise_for_status()
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            page = self.http.get(f"{self.server}/lab", timeout=PATIENCE)
            if page.ok and "jupyter-config-data" in page.text:
                return
            time.sleep(1)
        raise TimeoutError(f"The server of {self.name} did not start.")

    def api(self, method: str, path: str, body: dict | None = None) -> dict:
        headers = {"X-XSRFToken": self._xsrf(f"/user/{self.name}/")}
        url = f"{self.server}/api/{path}"
        response = self.http.request(method, url, json=body, headers=headers, timeout=PATIENCE)
        response.raise_for_status()
        return response.json()

    def open_notebook(self, path: str) -> list[str]:
        """Start the notebook's kernel, and return its code cells."""
        session = {"path": path, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = self.api("POST", "sessions", session)["kernel"]["id"]
        home = f"/user/{self.name}/"
        self.socket = websocket.create_connection(
            f"{self.server.replace('http', 'ws', 1)}/api/kernels/{kernel}/channels",
            cookie="; ".join(f"{c.name}={c.value}" for c in self.http.cookies if c.path == home),
            timeout=PATIENCE,
            http_no_proxy=["*"],
        )
        cells = self.api("GET", f"contents/{path}")["content"]["cells"]
        return [cell["source"] for cell in cells if cell["cell_type"] == "code"]

    def run(self, code: str) -> str:
        """Run a cell, and return the text that it shows."""
        id, shown = uuid.uuid4().hex, []
        header = {"msg_id": id, "msg_type": "execute_request", "session": id, "version": "5.3"}
        content = {"code": code, "silent": False, "allow_stdin": False}
        request = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.send(json.dumps({**request, "channel": "shell"}))
        while True:
            frame = self.socket.recv()
            if isinstance(frame, bytes):  # A widget's picture.
                continue
            message = json.loads(frame)
            kind, content = message["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != id:
                continue
            if kind == "error":
                raise RuntimeError(f"{self.name}: {content['ename']}: {content['evalue']}")
            if kind == "stream":
                shown.append(content["text"])
            if kind in ("execute_result", "display_data"):
                shown.append(content["data"].get("text/plain", ""))
            if content.get("execution_state") == "idle":
                return "".join(shown).strip()

    def _xsrf(self, path: str) -> str:
        return self.http.cookies.get("_xsrf", path=path)
