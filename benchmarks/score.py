"""Score a model on the task sets, in our styles and in other libraries.

Each result is saved as it comes, so the same command carries on after an interrupt.
docs/measurements.md has the method.
"""

import hashlib
import site
import sysconfig
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer

from agentlib import get_model
from agentlib.course.evaluation import wilson
from agentlib.errors import UsageError
from agentlib.plumbing.files import read_json, write_json
from benchmarks.run import HERE, heading, install
from benchmarks.solvers import ALONE, PEERS, STYLES, solver
from benchmarks.tasks import sets
from benchmarks.tasks.problem import Problem
from workshop.common import run, say

KIND, VERSION = "scored task", 1
BUILD = HERE.parent / "build"
Result = dict[str, Any]


def score(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="SETS", help=f"Of {', '.join(sets.NAMES)}.")
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(help=f"Of {', '.join(STYLES + PEERS)}. Repeat it.")
    ] = None,
    model: Annotated[str, typer.Option(help="The peers need a local one.")] = "local",
    adapter: Annotated[Path | None, typer.Option(help="Without it, the base model.")] = None,
    prompts: Annotated[Path | None, typer.Option(help="A YAML file, for our styles.")] = None,
    each: Annotated[int | None, typer.Option(min=1, help="Tasks of each kind.")] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Repeat tasks that raised.")] = False,
    out: Annotated[Path, typer.Option(help="Where results are kept.")] = BUILD / "scores",
    bfcl: Annotated[Path, typer.Option(help="The folder of BFCL's items.")] = sets.BFCL,
    peers: Annotated[Path, typer.Option(help="Their environment.")] = BUILD / "peers",
) -> None:
    """Run the tasks that have no result yet, and print the table. By default, all but tuning."""
    by = by or ["react"]
    if unknown := set(by) - {*STYLES, *PEERS}:
        raise UsageError(f"There is no {min(unknown)!r}. Choose from {', '.join(STYLES + PEERS)}.")
    is_local = model.partition(":")[0] == "local"
    if not is_local and (adapter or set(by) & set(PEERS)):
        raise UsageError("An adapter and the other libraries need the local model.")
    if not names:
        names = [name for name in sets.NAMES if name != "tuning"]
        if not bfcl.is_dir():
            say(f"BFCL is left out, since there is no folder {bfcl}.")
            names.remove("bfcl")
    chosen = {name: first_of_each_kind(sets.load(name, bfcl), each) for name in names}
    if set(by) & set(PEERS):
        use_peers(peers.absolute())

    @cache
    def load_model(max_tokens: int) -> Any:
        options: Any = {"adapter": adapter} if is_local else {}
        loaded = get_model(model, max_tokens=max_tokens, **options)
        if is_local:
            loaded.endpoint()  # Loading the weights is no part of a task's time.
        return loaded

    folder = out / label(model, adapter, prompts)
    table = {}
    for name, problems in chosen.items():
        for who in [ALONE] if name in sets.WITHOUT_AGENT else by:
            place = folder / name / who
            table[name, who] = [
                attempt(problem, who, load_model, prompts, place, retry) for problem in problems
            ]
    report(folder.name, table)
    say(f"\nEach answer, and each of our runs, is in {folder}.")


def first_of_each_kind(problems: list[Problem], each: int | None) -> list[Problem]:
    kinds = dict.fromkeys(problem.kind for problem in problems)
    return [p for kind in kinds for p in [p for p in problems if p.kind == kind][:each]]


def use_peers(environment: Path) -> None:
    """Their pins agree with ours, so their packages can be imported behind our own."""
    install(environment)
    site.addsitedir(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))


def label(model: str, *files: Path | None) -> str:
    """Results are kept apart by the model, and by what the adapter and the prompts hold."""
    name = "".join(c if c.isalnum() or c in "-_" else "-" for c in Path(model).name)
    return "+".join([name, *(f"{file.stem}-{digest(file.read_bytes())}" for file in files if file)])


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


def attempt(
    problem: Problem,
    who: str,
    load_model: Callable[[int], Any],
    prompts: Path | None,
    folder: Path,
    retry: bool,
) -> Result:
    """The saved result of a task, or else a new one."""
    path = folder / f"{digest(f'{problem.kind}: {problem.question}'.encode())}.json"
    if path.exists():
        saved = read_json(path, KIND, VERSION)
        if not (retry and saved["error"]):
            return saved
    solve = solver(who, prompts, save=folder / "runs" / path.name)
    model, world = load_model(problem.max_tokens), problem.new_world()
    began, answer, error = time.perf_counter(), "", ""
    try:
        answer = solve(model, problem, world.tools)
    except UsageError:  # Such as a mistake in the prompts' file.
        raise
    except Exception as raised:  # Such as a peer's limit on steps. It fails the task.
        error = f"{type(raised).__name__}: {raised}"
    seconds = time.perf_counter() - began
    passed, why = (False, error) if error else problem.check(world, answer)
    result = {"kind": problem.kind, "question": problem.question, "answer": answer}
    outcome = result | {"passed": passed, "why": why, "error": bool(error), "seconds": seconds}
    write_json(path, KIND, VERSION, outcome)
    verdict = "pass" if passed else f"FAIL ({why:.150})"
    say(f"{who}, {seconds:.0f} s, {verdict}: {' '.join(problem.question.split()):.90}")
    return outcome


def report(title: str, table: dict[tuple[str, str], list[Result]]) -> None:
    columns = ["Passed", "95% interval", "Seconds a task", "Raised", "By kind"]
    heading(title, "Set, solver", *columns)
    for (name, who), results in table.items():
        low, high = wilson(sum(result["passed"] for result in results), len(results))
        kinds = dict.fromkeys(result["kind"] for result in results)
        cells = [
            f"{name}, {who}",
            passes(results),
            f"{low:.0%} to {high:.0%}",
            f"{fmean(result['seconds'] for result in results):.1f}",
            str(sum(result["error"] for result in results)),
            ", ".join(f"{k} {passes([r for r in results if r['kind'] == k])}" for k in kinds),
        ]
        say(f"| {' | '.join(cells)} |")


def passes(results: list[Result]) -> str:
    return f"{sum(result['passed'] for result in results)} of {len(results)}"


if __name__ == "__main__":
    run(score)
