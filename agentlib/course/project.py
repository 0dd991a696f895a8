"""Lesson 08's project: a folder of real files that the learner edits, tests and takes away."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from agentlib.course.exercise import run_file
from agentlib.course.layout import add_files
from agentlib.errors import FileError
from agentlib.events import Decided, unwrapped
from agentlib.messages import Call
from agentlib.models.base import Model
from agentlib.models.replay import Replay
from agentlib.plumbing import settings
from agentlib.run import Run

STARTER = settings.DATA / "my_agent"
SHIPPED = settings.DATA / "recordings" / "08_your_own_agent"
SAVED_RUN = "recorded_run.json"  # Beside the replies. It holds the user's decisions.


def start_project(name: str) -> Path:
    """A folder with the starter's files. One that is already there is never changed."""
    # Our own tests set AGENTLIB_PROJECTS, so that they never meet a learner's project.
    folder = Path(settings.setting("AGENTLIB_PROJECTS"), name).resolve()
    add_files(
        folder, {path.name: path.read_bytes() for path in STARTER.iterdir() if path.is_file()}
    )
    return folder


def add_course_recordings(folder: Path) -> None:
    """Give a project the replies that were recorded for the starter, unless it has its own."""
    if not (folder / "recordings" / SAVED_RUN).exists():
        replies = {path.name: path.read_bytes() for path in SHIPPED.glob("*.json")}
        add_files(folder / "recordings", replies)


def load(folder: Path) -> ModuleType:
    """Run a project's my_agent.py as it was last saved."""
    path = folder / "my_agent.py"
    if not path.is_file():
        raise FileError(f"There is no {path}. If you moved the folder, give its new place.")
    sys.path.insert(0, str(folder))  # So that it can import the files beside it.
    try:
        module = run_file(path, "my_agent")
    finally:
        sys.path.remove(str(folder))
    for name in ("QUESTION", "TODAY", "make_agent"):
        if not hasattr(module, name):
            raise FileError(f"{path.name} has no {name}. Put it back: the lesson and tests use it.")
    return module


def record(project: ModuleType, live: Model) -> Run:
    """Ask a live model the project's question afresh, and ask the user about each approval.

    The earlier replies to the same requests are replaced, but only when the run has ended.
    """
    recordings = _recordings_of(project)
    with TemporaryDirectory() as scratch:
        recorder = Replay(scratch, record=live)
        recorder.default_style = Replay(recordings, record=live).default_style  # One for a set.
        agent = project.make_agent(recorder, project.TODAY)
        run: Run = agent.run(project.QUESTION)
        while isinstance(run.pending, Call):
            answer = input(f"Really run {run.pending}? Type yes or no: ")
            run = agent.resume(run, approve=answer.strip().lower() in ("y", "yes"))
        recordings.mkdir(exist_ok=True)
        for new in Path(scratch).iterdir():
            request_key = new.name.partition("-")[0]
            for old in recordings.glob(f"{request_key}*.json"):
                old.unlink()
            shutil.copy(new, recordings)
    run.save(recordings / SAVED_RUN)
    return run


def replay(project: ModuleType) -> Run:
    """Run the project's question on its recordings.

    A tool that needs approval never runs here. The call gets the result that it had when recorded.
    """
    recordings = _recordings_of(project)
    saved = recordings / SAVED_RUN
    recorded = Run.load(saved).events if saved.exists() else ()
    agent = project.make_agent(Replay(recordings), project.TODAY)
    run: Run = agent.run(project.QUESTION)
    while isinstance(run.pending, Call):
        before_pause = run.events[:-1]
        decision_and_result = recorded[len(before_pause) :][:2]
        decision = unwrapped(decision_and_result[0]) if decision_and_result else None
        if not isinstance(decision, Decided) or str(decision.call) != str(run.pending):
            break  # Nobody decided this call, so the run stays paused.
        run = agent.resume(Run([*before_pause, *decision_and_result]))
    return run


def _recordings_of(project: ModuleType) -> Path:
    return Path(str(project.__file__)).resolve().parent / "recordings"
