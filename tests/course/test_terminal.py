"""The terminal of a JupyterLab that start.py opens uses the course's Python."""

import json
import secrets
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import pytest
import websocket

import start
from agentlib.course.project import add_course_recordings, start_project

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it writes bash's start-up files")


@pytest.fixture
def home(tmp_path):
    """Its start-up files put another Python's pytest first, as pyenv's and conda's do."""
    other = tmp_path / "home" / "shims" / "pytest"
    other.parent.mkdir(parents=True)
    other.write_text("#!/bin/sh\necho \"No module named 'agentlib'\"\n")
    other.chmod(0o755)
    for name in (".bashrc", ".bash_profile", ".profile", ".zshrc"):
        (tmp_path / "home" / name).write_text('export PATH="$HOME/shims:$PATH"\n')
    return tmp_path / "home"


@pytest.fixture
def terminal(home, tmp_path, monkeypatch):
    monkeypatch.setattr(start, "PYTHON", Path(sys.executable))
    token, runtime = secrets.token_hex(16), tmp_path / "runtime"
    env = start.environment() | {
        "HOME": str(home),
        "JUPYTER_TOKEN": token,
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "PYTHONPATH": str(start.ROOT),
    }
    options = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--LabApp.extension_manager=readonly"]
    options.append("--ServerApp.jpserver_extensions=jupyter_lsp=False")
    command = [sys.executable, "-m", "jupyterlab", *start.LAB, *options]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            url = address(server, runtime)
            made = httpx2.post(f"{url}api/terminals?token={token}", timeout=120, trust_env=False)
            path = f"terminals/websocket/{made.json()['name']}?token={token}"
            socket = websocket.create_connection(
                url.replace("http", "ws") + path, timeout=120, http_no_proxy=["127.0.0.1"]
            )
            yield socket
            socket.close()
        finally:
            server.terminate()


def address(server, runtime):
    while server.poll() is None:
        for path in runtime.glob("jpserver-*.json"):
            if (text := path.read_text(encoding="utf-8")).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.2)
    pytest.fail("JupyterLab did not start.")


def test_pytest_passes_whatever_the_shells_start_up_files_do(terminal, tmp_path, monkeypatch):
    monkeypatch.setenv("AGENTLIB_PROJECTS", str(tmp_path))
    add_course_recordings(start_project("my_agent"))
    terminal.send(json.dumps(["stdin", "cd my_agent; pytest; echo THE''END\r"]))
    screen = ""
    while "THEEND" not in screen:
        kind, text = json.loads(terminal.recv())
        screen += text if kind == "stdout" else ""
    assert "4 passed" in screen, screen
