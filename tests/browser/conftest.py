"""One real JupyterLab on loopback, on a scratch copy of the notebooks, driven by Playwright.

def test_lesson(lab):
    notebook = lab.open("00_start_here.ipynb").run_all()
    notebook.button("Next").click()
    notebook.shows("Step 2 of")
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import Error, expect, sync_playwright

from agentlib.plumbing.settings import NOTEBOOKS

PATIENCE = 120  # Seconds. Only a failure waits this long.
HIDDEN_COPY = ".al-copy:not(.jupyter-widgets-disconnected)"
CLOSE_ALL = """async () => {
    await jupyterapp.restored;
    const open = [...jupyterapp.shell.widgets("main")].filter(each => each.context);
    await Promise.all(open.map(each => each.context.sessionContext.ready));
    await jupyterapp.serviceManager.sessions.shutdownAll();
    open.forEach(each => each.dispose());
}"""
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Otherwise cells that are off the screen are not in the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


class Notebook:
    """An open notebook. `page` is the Playwright page, and `outputs` locates its cells' outputs."""

    def __init__(self, page):
        self.page = page
        hidden_or_inner = f":has({HIDDEN_COPY}), .al-stop *"
        self.outputs = page.locator(f".jp-Notebook .jp-OutputArea-child:not({hidden_or_inner})")

    def command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)
        return self

    def run_all(self, wait=True):
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext.session?.kernel?.status === 'idle'"
        )
        if not wait:
            self.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
            return self
        self.command("notebook:run-all-cells")
        expect(self.outputs.get_by_text("Loading widget...")).to_have_count(0)
        return self

    def save_and_reload(self):
        self.command("docmanager:save").page.reload()
        self.shows("This is a saved copy")

    def restart(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def errors(self):
        """The name and message of every exception that a cell raised."""
        cells = self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        return [f"{each['ename']}: {each['evalue']}" for each in outputs if "ename" in each]

    def button(self, name):
        return self.outputs.get_by_role("button", name=name, exact=True).first

    def text(self, text):
        return self.outputs.get_by_text(text).filter(visible=True)

    def shows(self, text):
        expect(self.text(text).first).to_be_visible()

    def lacks(self, text):
        expect(self.text(text)).to_have_count(0)


class Lab:
    """A running JupyterLab. `folder` holds its notebooks."""

    def __init__(self, browser, url, token, folder):
        self.browser, self.url, self.token, self.folder = browser, url, token, folder
        self.pages = []
        self.usual = None  # JupyterLab is slow to load, so the usual page serves test after test.

    def open(self, name, dark=False, width=1000, height=900, scale=1):
        """Open a notebook as a learner first does: untrusted, with its saved outputs."""
        usual = not (dark or self.pages) and scale == 1
        if usual and (page := self.usual):
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate(
                "path => void jupyterapp.commands.execute('docmanager:open', {path})", name
            )
        else:
            page = self.browser.new_page(
                viewport={"width": width, "height": height},
                color_scheme="dark" if dark else "light",
                device_scale_factor=scale,
            )
            page.set_default_timeout(PATIENCE * 1000)
            workspace = secrets.token_hex(4)
            page.goto(f"{self.url}lab/workspaces/{workspace}/tree/{name}?token={self.token}")
        self.pages.append(page)
        self.usual = page if usual else self.usual
        page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
        page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        return Notebook(page)

    def run(self, *cells, wait=True, **options):
        """Make a notebook of these code cells, open it and run it."""
        name = f"scratch-{secrets.token_hex(4)}.ipynb"
        # As in a lesson, the prose keeps the notebook untrusted even after every cell has run.
        prose = nbformat.v4.new_markdown_cell("Scratch")
        saved = nbformat.v4.new_output("display_data", {"text/html": "<b>Saved</b>"})
        code = [nbformat.v4.new_code_cell(each, outputs=[saved]) for each in cells]
        notebook = nbformat.v4.new_notebook(cells=[*code, prose])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return self.open(name, **options).run_all(wait)

    def close_notebooks(self):
        for page in self.pages:
            page.evaluate(CLOSE_ALL)
            if page is not self.usual:
                page.close()
        self.pages.clear()


@contextmanager
def chromium():
    """The browser named by AGENTLIB_BROWSER, or one on the PATH, or Playwright's own."""
    names = ["chromium", "chromium-browser", "google-chrome"]
    path = os.environ.get("AGENTLIB_BROWSER") or next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path)
        except Error as error:
            why = (
                "No browser would start. Run `playwright install chromium`, or set "
                f"AGENTLIB_BROWSER to Chrome's path. ({error.message.splitlines()[0]})"
            )
            (pytest.fail if os.environ.get("AGENTLIB_REQUIRE_BROWSER") == "1" else pytest.skip)(why)
        expect.set_options(timeout=PATIENCE * 1000)
        yield browser
        browser.close()


@contextmanager
def jupyterlab(browser, scratch: Path):
    folder = scratch / "notebooks"
    shutil.copytree(NOTEBOOKS, folder)
    themes = {"apputils-extension/themes": {"adaptive-theme": True}}
    for plugin, values in (SETTINGS | themes).items():
        path = scratch / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    places = {
        "AGENTLIB_HOME": "home",
        "IPYTHONDIR": "ipython",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
    }
    token = secrets.token_hex(16)
    env = os.environ | {name: str(scratch / place) for name, place in places.items()}
    env |= {"JUPYTER_TOKEN": token, "AGENTLIB_MODEL": "replay"}
    options = [
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.extension_manager=readonly",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    log = scratch / "jupyterlab.log"
    with log.open("wb") as output:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        yield Lab(browser, _address(server, scratch / "runtime", log), token, folder)
    finally:
        server.terminate()
        server.wait(PATIENCE)


def _address(server, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for path in runtime.glob("jpserver-*.json"):
            if (text := path.read_text(encoding="utf-8")).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8', errors='replace')}")


# Playwright's event loop would break `asyncio.run` in later tests, so these end with this folder.
@pytest.fixture(scope="package")
def _server(tmp_path_factory):
    with chromium() as browser, jupyterlab(browser, tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def lab(_server):
    yield _server
    _server.close_notebooks()
