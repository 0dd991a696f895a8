"""Measure agentlib against its targets and its peers. docs/measurements.md has the method."""

import gc
import os
import platform
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated

import psutil
import typer

from agentlib import Agent, Call, Memory, get_model
from agentlib.course.outputs import read_notebook
from agentlib.errors import AgentError, UsageError
from agentlib.plumbing.settings import NOTEBOOKS
from benchmarks.contenders import CONTENDERS, add, calls
from benchmarks.server import make_server
from workshop.common import run, say
from workshop.kernel import scratch_kernel

HERE = Path(__file__).resolve().parent
PARTS = ["steps", "scaling", "imports", "lessons", "memory"]
ENV = os.environ | {"PYTHONPATH": str(HERE.parent), "NO_PROXY": "127.0.0.1"}
ENV |= {"LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false"}
IMPORTS = {
    "smolagents": "from smolagents import ToolCallingAgent",
    "agentlib": "from agentlib import Agent, tool\n"
    "@tool\ndef add(a: int, b: int) -> int:\n    'Add.'\n    return a + b\nadd.schema",
    "openai-agents": "from agents import Agent",
    "LangChain": "from langchain.agents import create_agent",
    "pydantic-ai": "from pydantic_ai import Agent",
}
TIMED = """
import time
_wall, _cpu = time.perf_counter(), time.process_time()
{}
print(time.perf_counter() - _wall, time.process_time() - _cpu)
"""
Trial = Callable[[], Iterable[float | str]]  # Gives wall and CPU seconds.


def benchmark(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(PARTS)}.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="The median of this many.")] = 5,
    peers: Annotated[Path, typer.Option(help="Their environment.")] = HERE.parent / "build/peers",
) -> None:
    """Run the benchmarks. The exit status is 1 if a target is missed."""
    parts = parts or PARTS
    if unknown := set(parts) - set(PARTS):
        raise UsageError(f"There is no benchmark {min(unknown)!r}. Try {', '.join(PARTS)}.")
    python = install(peers.absolute()) if {"steps", "imports"} & set(parts) else Path()
    say(f"Python {platform.python_version()} on {platform.system()}, {os.cpu_count()} cores.")
    met = []
    if "steps" in parts:
        met += [steps(python, 20, rounds * 3), steps(python, 200, rounds)]
    if "scaling" in parts:
        met.append(scaling(rounds))
    if "imports" in parts:
        met.append(imports(python, rounds))
    if "lessons" in parts:
        met.append(lessons(min(rounds, 3)))
    if "memory" in parts:
        met.append(memory(rounds * 3))
    raise typer.Exit(not all(met))


def install(folder: Path) -> Path:
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    pip = [python, "-m", "pip", "install", "--quiet", "-r", HERE / "requirements.txt"]
    for command in [pip] if python.exists() else [[sys.executable, "-m", "venv", folder], pip]:
        if subprocess.run(command).returncode:
            raise AgentError(f"The peers could not be installed in {folder}.")
    return python


def compare(title: str, trials: dict[str, Trial], rounds: int, per: int = 1) -> dict[str, float]:
    """Take turns, so that a busy moment falls on all alike. Ratios are to the first trial."""
    times: dict[str, list[list[float]]] = {name: [] for name in trials}
    for _ in range(rounds + 1):
        for name, trial in trials.items():
            times[name].append([float(seconds) * 1000 / per for seconds in trial()])
    # The first round only warms up.
    medians = {name: list(map(median, zip(*t[1:], strict=True))) for name, t in times.items()}
    wall_0, cpu_0 = next(iter(medians.values()))
    heading(title, "", "Wall, ms", "Ratio", "CPU, ms", "Ratio")
    for name, (wall, cpu) in medians.items():
        say(f"| {name} | {wall:.2f} | {wall / wall_0:.2f} | {cpu:.2f} | {cpu / cpu_0:.2f} |")
    return {name: wall / wall_0 for name, (wall, _) in medians.items()}


def heading(title: str, *columns: str) -> None:
    say(f"\n{title} (load average {psutil.getloadavg()[0]:.1f})\n")
    say(f"| {' | '.join(columns)} |\n| --- |{' ---: |' * (len(columns) - 1)}")


def verdict(target: str, met: bool) -> bool:
    say(f"\nTarget, {target}: {'met' if met else 'MISSED'}.")
    return met


def steps(python: Path, count: int, rounds: int) -> bool:
    def ask(name: str, worker: subprocess.Popen) -> list[str]:
        with suppress(BrokenPipeError):
            print(file=worker.stdin, flush=True)
        if not (line := worker.stdout.readline()):
            raise AgentError(f"{name} failed, for the reason above.")
        return line.split()

    with ExitStack() as stack:
        server = stack.enter_context(make_server())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        url, trials = f"http://127.0.0.1:{server.server_port}/{count}/v1", {}
        for name in CONTENDERS:
            command = [python, HERE / "contenders.py", name, url, str(count)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            worker = stack.enter_context(subprocess.Popen(command, env=ENV, **pipes))
            trials[name] = partial(ask, name, worker)
        ratios = compare(f"Time a step, in a loop of {count}", trials, rounds, per=count)
    return verdict("1.25 or less", ratios["agentlib"] <= 1.25)


def scaling(rounds: int) -> bool:
    long = {f"{n:,} steps": partial(scripted_run, n, 1) for n in (200, 2000)}
    wide = {f"{n:,} calls": partial(scripted_run, 1, n) for n in (200, 2000)}
    ratios = compare("A long run, on a scripted model", long, rounds)
    ratios |= compare("Many calls in one step, on a scripted model", wide, rounds)
    return verdict("15 or less", max(ratios.values()) <= 15)


def scripted_run(count: int, width: int) -> tuple[float, float]:
    """Time `count` steps of `width` calls each, and the answer."""
    numbers = [range(step * width, (step + 1) * width) for step in range(count)]
    replies = [[Call("add", {"a": a, "b": 1}) for a in step] for step in numbers]
    model = get_model("scripted", replies=[*replies, "done"])
    agent = Agent(model, [add], style="native", max_steps=count + 5, budget=None)
    calls.clear()
    gc.collect()  # Or this run would pay for clearing away the last.
    wall, cpu = time.perf_counter(), time.process_time()
    answer = agent.run("Keep adding.").answer
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    if answer != "done" or sorted(calls) != list(range(count * width)):
        raise AgentError(f"The run made {len(calls)} calls, and should make {count * width}.")
    return wall, cpu


def imports(python: Path, rounds: int) -> bool:
    def fresh(code: str) -> list[str]:
        command = [python, "-c", TIMED.format(code)]
        return subprocess.check_output(command, env=ENV, text=True).split()[-2:]

    trials = {name: partial(fresh, code) for name, code in IMPORTS.items()}
    return verdict("0.6 or less", compare("Importing", trials, rounds)["agentlib"] <= 0.6)


def lessons(rounds: int) -> bool:
    heading("Run All, replayed", "Notebook", "Wall, s", "CPU, s", "Peak, MB")
    met = []
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        runs = [run_all(path) for _ in range(rounds)]
        wall, cpu, peak = map(median, zip(*runs, strict=True))
        say(f"| {path.stem} | {wall:.1f} | {cpu:.1f} | {peak:.0f} |")
        met.append(wall < 10 and peak < 400)
    return verdict("under 10 s and 400 MB", bool(met) and all(met))


def run_all(path: Path) -> tuple[float, float, float]:
    """From the first cell to the last in a new kernel, counting any process that it starts."""
    cells = [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]
    sizes, done = [], threading.Event()
    with scratch_kernel(student=False) as kernel:
        process = psutil.Process(kernel.value("__import__('os').getpid()", 60))

        def sample() -> None:
            while not done.wait(0.05):
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    sizes.append(sum(each.memory_info().rss for each in family))

        threading.Thread(target=sample, daemon=True).start()
        wall, cpu = time.perf_counter(), sum(process.cpu_times()[:4])
        try:
            for cell in cells:
                error = kernel.run(cell.source, 600)
                if error and "raises-exception" not in cell.metadata.get("tags", ()):
                    raise AgentError(f"{path.name} raised {error} in the cell {cell.id}.")
        finally:
            done.set()
        wall, cpu = time.perf_counter() - wall, sum(process.cpu_times()[:4]) - cpu
        return wall, cpu, max([*sizes, process.memory_info().rss]) / 1e6


def memory(rounds: int, fetches: int = 500) -> bool:
    def fetch(store: Memory) -> tuple[float, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        for _ in range(fetches):
            store.recent()
        return time.perf_counter() - wall, time.process_time() - cpu

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        sizes = {f"{n:,} messages": n for n in (1000, 100_000)}
        trials = {name: partial(fetch, filled(Path(scratch), n)) for name, n in sizes.items()}
        ratios = compare("Fetching a memory's window of 20", trials, rounds, per=fetches)
    return verdict("2 or less", ratios["100,000 messages"] <= 2)


def filled(folder: Path, size: int) -> Memory:
    """A memory on disk, filled by real runs of ten messages each."""
    store = Memory("benchmark", path=folder / f"{size}.sqlite")
    replies = [[Call("add", {"a": a, "b": 1}) for a in range(4)], "Done."] * (size // 10)
    agent = Agent(get_model("scripted", replies=replies), [add], style="native")
    for number in range(size // 10):
        store.remember(agent.run(f"Question {number}"))
    if len(store) != size or len(store.recent()) != 20:
        raise AgentError(f"The memory holds {len(store)} messages, and should hold {size}.")
    return store


if __name__ == "__main__":
    run(benchmark)
