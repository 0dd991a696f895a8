"""Rehearse a class on a real hub on loopback: log in, run a lesson at once, and weigh it.

Run it as root, with the hub's Python. It makes Unix accounts, and removes them at the end.
"""

import argparse
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import mean

import psutil
from learner import PATIENCE, Learner

from agentlib.plumbing.settings import NOTEBOOKS

CONFIG = Path(__file__).resolve().with_name("jupyterhub_config.py")
# Everyone uses the same names for their memory and their file.
WRITE = """
import getpass, pathlib, agentlib
me = getpass.getuser()
scripted = agentlib.get_model("scripted", replies=["Noted."])
agentlib.Agent(scripted, style="native", memory=agentlib.Memory("class")).run(me)
pathlib.Path("mine.txt").write_text(me)
"""
READ = """
said = [each.content for each in agentlib.Memory("class").messages() if each.role == "user"]
print(*said, pathlib.Path("mine.txt").read_text())
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=10)
    parser.add_argument("--lesson", default="03")
    options = parser.parse_args()
    lesson = next(NOTEBOOKS.glob(f"{options.lesson}*.ipynb"), None)
    if lesson is None or not 2 <= options.learners <= 500:
        sys.exit("Give a lesson's number, such as 03, and from 2 to 500 learners.")
    if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("configurable-http-proxy"):
        sys.exit("This needs Linux, root and configurable-http-proxy. See docs/teaching.md.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))  # So that we still tidy up.

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rehearsal-")))
        scratch.chmod(0o711)
        group = f"rehearsal{secrets.token_hex(3)}"
        subprocess.run(["groupadd", group], check=True)
        stack.callback(subprocess.run, ["groupdel", group])
        logins = [
            stack.enter_context(account(f"{group}-{n}", group, scratch))
            for n in range(options.learners)
        ]
        outsider = stack.enter_context(account(f"{group}-out", "", scratch))
        url, process = stack.enter_context(hub(scratch / "hub", group))
        require(Learner(url, logins[0][0], "wrong").log_in() == 403, "A wrong password is refused")
        require(Learner(url, *outsider).log_in() == 403, "An account outside the class is refused")
        learners = [Learner(url, *login) for login in logins]
        rehearse(learners, lesson, scratch)
        weigh(learners, process)
    print("The hub is stopped, and the accounts are removed.")


def rehearse(learners: list[Learner], lesson: Path, homes: Path) -> None:
    def together(what: str, action: Callable[[Learner], object]) -> list:
        began, load = time.monotonic(), os.getloadavg()[0]
        pool = ThreadPoolExecutor(len(learners))
        try:
            results = list(pool.map(action, learners))
        finally:
            pool.shutdown(wait=False)
        if what:
            print(f"    {what}: {time.monotonic() - began:.1f} s for all (load before: {load:.1f})")
        return results

    require(set(together("Logging in", Learner.log_in)) == {302}, f"{len(learners)} log in")
    together("Starting JupyterLab", Learner.open_lab)
    cells = together("Starting kernels", lambda each: each.open_notebook(lesson.name))[0]
    shown = together("Run All", lambda each: [each.run(cell) for cell in cells])
    saved = [c for c in json.loads(lesson.read_bytes())["cells"] if c["cell_type"] == "code"]
    expected = ["".join(map(_text, cell["outputs"])).strip() for cell in saved]
    require(all(each == expected for each in shown), f"All see the saved outputs of {lesson.stem}")

    together("", lambda each: each.run(WRITE))
    own = together("", lambda each: each.run(READ) == f"{each.name} {each.name}")
    require(all(own), "Each reads back only their own memory and file")
    for each, other in zip(learners, [*learners[1:], learners[0]], strict=True):
        files = [
            str(p) for n in ("mine.txt", "memory.sqlite") for p in (homes / other.name).rglob(n)
        ]
        readable = each.run(f"import os; print(*(os.access(p, os.R_OK) for p in {files!r}))")
        page = each.http.get(f"{other.server}/files/mine.txt", timeout=PATIENCE)
        if readable != "False False" or page.status_code not in (403, 404):
            sys.exit(f"FAILED: {each.name} can reach the work of {other.name}.")
    print("ok  Nobody can read their neighbour's, on disk or through the hub")
    keys = [json.loads(path.read_bytes()) for path in homes.rglob("kernel-*.json")]
    encrypted = sum("curve_secretkey" in each for each in keys)
    require(encrypted == len(learners), "Every kernel's traffic is encrypted")


def _text(output: dict) -> str:
    return "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))


def weigh(learners: list[Learner], hub: psutil.Process) -> None:
    """PSS divides a page among the processes that share it, so it adds up. RSS does not."""
    parts: dict[str, list[tuple[float, float, float]]] = {}
    for process in [hub, *hub.children(recursive=True)]:
        part = "kernel" if "ipykernel_launcher" in process.cmdline() else "server"
        memory, cpu = process.memory_full_info(), sum(process.cpu_times()[:4])
        row = (memory.pss / 1e6, memory.rss / 1e6, cpu)
        parts.setdefault("hub" if process.uids().real == 0 else part, []).append(row)
    print("\n| | PSS, MB | RSS, MB | CPU so far, s |\n| --- | ---: | ---: | ---: |")
    labels = {"server": "A learner's server", "kernel": "A learner's kernel"}
    for part, rows in parts.items():
        combine = sum if part == "hub" else mean
        figures = " | ".join(f"{combine(column):.1f}" for column in zip(*rows, strict=True))
        print(f"| {labels.get(part, 'Hub, proxy and culler')} | {figures} |")
    print(f"\n{len(learners)} learners on {os.cpu_count()} cores.")


def require(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}.")
    print(f"ok  {claim}", flush=True)


@contextmanager
def account(name: str, group: str, homes: Path) -> Iterator[tuple[str, str]]:
    password = secrets.token_urlsafe(24)
    subprocess.run(["useradd", "-m", "-b", homes, "-G", group, name], check=True)
    try:
        subprocess.run(["chpasswd"], input=f"{name}:{password}\n", text=True, check=True)
        yield name, password
    finally:
        subprocess.run(["userdel", name])  # Its home goes with the scratch folder.


@contextmanager
def hub(folder: Path, group: str) -> Iterator[tuple[str, psutil.Process]]:
    """The shipped configuration, on free ports so as not to meet a hub that is in use."""
    folder.mkdir(mode=0o700)
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        ports = [each.getsockname()[1] for each in sockets]
    public, inner, proxy = (f"http://127.0.0.1:{port}" for port in ports)
    command = [sys.executable, "-m", "jupyterhub", "-f", CONFIG, f"--JupyterHub.bind_url={public}"]
    command += [f"--JupyterHub.hub_bind_url={inner}", f"--ConfigurableHTTPProxy.api_url={proxy}"]
    env = os.environ | {"HUB_GROUP": group, "HUB_CERTIFICATE": ""}
    log = folder / "hub.log"
    with log.open("wb") as output:
        process = psutil.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while b"JupyterHub is now running" not in log.read_bytes():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit("The hub did not start.")
            time.sleep(0.5)
        yield public, process
    except BaseException:
        print("The end of the hub's log:", log.read_text("utf-8", "replace")[-4000:], sep="\n")
        raise
    finally:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            process.terminate()
            for straggler in psutil.wait_procs(family, timeout=60)[1]:
                with suppress(psutil.NoSuchProcess):
                    straggler.kill()


if __name__ == "__main__":
    main()
