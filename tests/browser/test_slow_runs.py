"""Runs on a live model: watching them, stopping them, and handing one to the local model."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from .test_stepper import SETUP

# The real offer and buttons, with a stand-in for the download and for the model.
LOCAL = """
import time
from agentlib.display import debugger
from agentlib.models import local

def download(progress):
    progress(479_000_000, 1_916_000_000)
    local.download = lambda progress: setattr(local, "ready", lambda: True)
    time.sleep(600)

local.ready, local.obstacle, local.download = lambda: False, lambda: "", download
debugger.get_model = lambda name: slow
"""


class Endless(BaseHTTPRequestHandler):
    """Asks for a sum. Told its result, it writes until the client hangs up."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if "OBSERVATION: 3" not in request["messages"][-1]["content"]:
            return self.say("THOUGHT: Add first.\nACTION: add(a=1, b=2)", "stop")
        try:
            while not self.server.closing.wait(0.05):
                self.say("and on ")
        except OSError:
            self.server.hung_up.set()

    def say(self, text, finish=None):
        chunk = {"choices": [{"index": 0, "delta": {"content": text}, "finish_reason": finish}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Endless) as server:
        server.hung_up, server.closing = threading.Event(), threading.Event()
        address = f"http://127.0.0.1:{server.server_port}/v1"
        server.setup = f'{SETUP}\nslow = get_model("compatible:slow", base_url="{address}")'
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_a_plain_run_shows_its_steps_and_stop_hangs_up(lab, server):
    cell = '[Agent(slow, [add]).run("Add up") for _ in range(40)]'
    notebook = lab.run(server.setup, cell, wait=False)
    notebook.shows("Add first.")
    notebook.shows("and on and on")
    notebook.button("Stop").click()
    assert server.hung_up.wait(60)
    notebook.shows("The run was interrupted")
    notebook.shows("add(a=1, b=2) → 3")
    notebook.lacks("and on and on")
    notebook.shows("Interrupted. The steps so far are above.")
    notebook.lacks("Traceback")
    assert notebook.errors() == ["KeyboardInterrupt: "]


def test_finished_runs_leave_no_cards_and_only_live_ones_in_the_cell_get_one(lab):
    quiet = """
from concurrent.futures import ThreadPoolExecutor
from agentlib.models import Model

class Quick(Model):
    def complete(self, request):
        return Reply("FINAL ANSWER: Yes.")

agent(*SUM).run("Scripted?")
Agent(Replay("nothing")).run("Replayed?")
ThreadPoolExecutor().submit(Agent(Quick()).run, "In a thread?").result();
"""
    notebook = lab.run(SETUP, quiet, 'len([Agent(Quick()).run("Live?") for _ in range(40)])')
    expect(notebook.outputs.last).to_contain_text("40")
    expect(notebook.outputs).to_have_count(2)  # The one card, now hidden, and the number.
    notebook.lacks("Live?")


def test_a_miss_goes_on_with_the_local_model_after_a_yes_to_its_download(lab, server):
    notebook = lab.run(server.setup, LOCAL, 'Agent(Replay("nothing"), [add]).run("Add up")')
    notebook.button("Ask the local model").click()
    notebook.shows("is a download of 1.9 GB")
    notebook.button("Download it").click()
    notebook.shows("479 of 1,916 MB")
    notebook.button("Cancel").click()
    notebook.shows("Cancelled.")
    notebook.button("Ask the local model").click()
    notebook.button("Download it").click()
    notebook.shows("The local model is ready")
    notebook.button("Ask the local model").click()

    notebook.shows("and on and on")
    notebook.lacks("Not recorded")
    notebook.button("Stop").click()
    assert server.hung_up.wait(60)
    notebook.shows("The run was interrupted")
    notebook.button("Be the model").click()
    notebook.outputs.get_by_label("The model's reply").fill("FINAL ANSWER: Three.")
    notebook.button("Send the reply").click()
    notebook.shows("live from compatible:slow (step 1); written by you (step 2)")


def test_stop_frees_the_screen_while_a_server_is_silent(lab):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        address = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        setup = f'{SETUP}\nmute = get_model("compatible:mute", base_url="{address}")'
        evaluation = """from agentlib.course.evaluation import Task, evaluate
evaluate(mute, Task("What is a wok?", 41.25), styles="native")"""
        notebook = lab.run(setup, 'debug(Agent(mute), "Hello?")', evaluation)
        for start, stopped in [("Run to the end", "was interrupted"), ("Run", "Nothing more is")]:
            notebook.button(start).click()
            with silent.accept()[0] as request:
                assert request.recv(4) == b"POST"
                notebook.button("Stop").click()
                notebook.shows(stopped)
                expect(notebook.button(start)).to_be_visible()
        silent.settimeout(3)  # The server has now hung up, which must not bring a retry.
        with pytest.raises(TimeoutError):
            silent.accept()


def test_after_choosing_a_model_the_cell_that_missed_uses_it(lab, server):
    setup = f"""{SETUP}
import os, tempfile
from agentlib.course import choose_model
for name in ("AGENTLIB_MODEL", "AGENTLIB_BASE_URL", "AGENTLIB_API_KEY"):
    os.environ.pop(name, None)
os.chdir(tempfile.mkdtemp(dir="."))  # So that no other test finds its .env.
model = get_model()"""
    notebook = lab.run(setup, 'Agent(model, [pay], max_steps=1).run("Go")', "choose_model()")
    notebook.shows("choose one in lesson 00, then run this cell again")
    notebook.outputs.get_by_label("Who replies").select_option(label="Another server (varies)")
    for label, text in ("Model", "slow"), ("Address", f"http://127.0.0.1:{server.server_port}/v1"):
        notebook.outputs.get_by_label(label, exact=True).filter(visible=True).fill(text)
    notebook.button("Try it and save").click()
    notebook.shows("Your model is now compatible:slow")
    notebook.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    notebook.command("notebook:run-cell").shows("replies live from compatible:slow")
