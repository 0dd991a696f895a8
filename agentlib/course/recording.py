"""Record a model's replies by running lessons. `models/replay.py` saves each as it arrives."""

import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbformat import NotebookNode

from agentlib.course.outputs import execute, notebook_of, read_notebook, save_outputs
from agentlib.errors import AgentError, UsageError
from agentlib.models import get_model
from agentlib.models.local.model import Local
from agentlib.models.providers import KINDS
from agentlib.models.providers.live import Live
from agentlib.plumbing import settings

EXAMPLE = "travel"  # The terminal's example, which is recorded like a lesson.
EXAMPLE_CODE = """
from agentlib.cli.config import EXAMPLES, make_agent
from agentlib.examples.travel import QUESTION
run = make_agent(EXAMPLES / "agent.yaml").run(QUESTION)
"""


@dataclass(frozen=True)
class Tally:
    new: int = 0
    reused: int = 0
    pruned: int = 0
    changed: int = 0  # Cells whose saved output is now different.
    missed: int = 0  # Requests for another model's recordings, which had none.


@dataclass
class Recorder:
    """Records into our own set, or, given a name, into one of the user's."""

    model: str = ""  # With none, only our saved outputs are refreshed.
    name: str | None = None
    max_tokens: int | None = None
    progress: Callable[[str], None] = lambda text: None
    _live: dict[str, str] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.name is None and not (settings.DATA.parent / "pyproject.toml").is_file():
            raise UsageError("--shipped needs a checkout of the project. Leave it out.")
        if self.name is not None and not re.fullmatch(r"\w([\w.-]{0,98}\w)?", self.name):
            raise UsageError("A set's name can have letters, digits, dots, dashes and underscores.")
        if self.model:
            self._live = _live_settings(self.model, self.max_tokens)

    @property
    def folder(self) -> Path:
        if self.name is None:
            return settings.DATA / "recordings"
        return (settings.home() / "recordings" / self.name).resolve()

    def record(self, lesson: Path) -> Tally:
        """Ask the model for what is missing. For our own set, then prune and refresh."""
        into, ours = self.folder / lesson.stem, self.name is None
        replay = {"AGENTLIB_MODEL": "replay" if ours else f"replay:{self.folder}"}
        original = None if lesson.name == EXAMPLE else read_notebook(lesson)
        tally = Tally()
        if self.model:
            (into / ".used").unlink(missing_ok=True)
            try:
                env = {**self._live, **replay, "AGENTLIB_RECORD_INTO": str(into)}
                self._run(lesson, env, lambda: f"{len(_notes(into)['answered'])} new replies")
                notes = _notes(into)
            finally:
                (into / ".used").unlink(missing_ok=True)
            # A lesson can catch a model's error and carry on.
            if failed := len({*notes["asked"]} - {*notes["answered"]}):
                raise AgentError(f"{lesson.stem}: the model failed to answer {failed} request(s).")
            used, new = {*notes["used"]}, len(notes["answered"])
            unused = [path for path in into.glob("*.json") if ours and path.name not in used]
            for path in unused:
                path.unlink()
            tally = Tally(new, len(used) - new, len(unused), missed=len({*notes["missed"]}))
        if ours and original is not None:
            ran = self._run(lesson, replay, lambda: "refreshing the outputs")
            tally = replace(tally, changed=save_outputs(lesson, original, ran))
        return tally

    def _run(self, lesson: Path, chosen: dict[str, str], doing: Callable[[], str]) -> NotebookNode:
        """Run a lesson with a scratch home, since lessons reset the memories that they use."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch, "lessons")
            if lesson.name == EXAMPLE:
                folder.mkdir()
                notebook = notebook_of(EXAMPLE_CODE)
            else:
                notebook = read_notebook(lesson)
                if lesson.parent == settings.NOTEBOOKS.resolve():
                    shutil.copytree(lesson.parent, folder, ignore=shutil.ignore_patterns(".*"))
                    folder.chmod(0o700)  # The copy of a read-only install is read-only too.
                else:
                    folder = lesson.parent  # A user's notebook may need the files beside it.
            env = {**os.environ, "AGENTLIB_RECORD_MODEL": "", "AGENTLIB_RECORD_INTO": ""}
            env["AGENTLIB_PROJECTS"] = scratch if self.name is None else ""
            env |= {"AGENTLIB_HOME": str(Path(scratch, "home")), **chosen}
            execute(
                notebook, lesson.stem, folder, env, lambda at: self.progress(f"{at}, {doing()}")
            )
        return notebook


def find_lessons(wanted: Iterable[str], shipped: bool) -> list[Path]:
    """Lessons by number, name or path; all if none is named. A user's copies come before ours."""
    known = {path.stem: path.resolve() for path in sorted(settings.NOTEBOOKS.glob("*.ipynb"))}
    if not shipped:
        known |= {p.stem: p.resolve() for p in Path().glob("*.ipynb") if p.stem in known}
    known[EXAMPLE] = Path(EXAMPLE)
    found = []
    for word in wanted:
        path = Path(word)
        start = path.stem.lower().zfill(2)
        matches = [p for stem, p in known.items() if start == stem or stem.startswith(f"{start}_")]
        if path.suffix == ".ipynb" and path.is_file():
            matches = [path.resolve()]
        elif path.name != word:
            matches = []
        if len(matches) != 1 or (shipped and matches[0] not in known.values()):
            also = "" if shipped else ", or give the path of a notebook"
            raise UsageError(f"There is no lesson {word!r}. Choose from {', '.join(known)}{also}.")
        found += matches
    return list(dict.fromkeys(found or known.values()))


def _notes(folder: Path) -> dict[str, list[str]]:
    """What the lesson's replays have noted so far: asked, answered, used and missed."""
    notes: dict[str, list[str]] = defaultdict(list)
    if (folder / ".used").exists():
        for line in (folder / ".used").read_text(encoding="utf-8").splitlines():
            what, _, name = line.partition(" ")
            notes[what].append(name)
    return notes


def _live_settings(name: str, max_tokens: int | None) -> dict[str, str]:
    """Check the model now, and hand its settings to a kernel that may not see this `.env`."""
    kinds = ["local", *KINDS]
    model = get_model(name) if name.partition(":")[0] in kinds else None
    if not isinstance(model, Live):
        raise UsageError(
            f"Only a live model can be recorded, and {name!r:.30} is not one. Give one such as "
            f"--model local. The kinds are {', '.join(kinds)}."
        )
    adapter = model.adapter if isinstance(model, Local) else None
    return {
        **{name: settings.setting(name) for name in _settings_of(model)},
        # By its path, since the kernel has another home and another working folder.
        "AGENTLIB_RECORD_MODEL": f"local:{model.file}" if isinstance(model, Local) else model.name,
        "AGENTLIB_LOCAL_ADAPTER": str(adapter.file) if adapter else "none",
        "AGENTLIB_MAX_TOKENS": str(max_tokens or settings.setting("AGENTLIB_MAX_TOKENS")),
        "AGENTLIB_TIMEOUT": settings.setting("AGENTLIB_TIMEOUT") or "3600",
    }


def _settings_of(model: Live) -> list[str]:
    if isinstance(model, Local):
        return ["AGENTLIB_LOCAL_CONTEXT", "AGENTLIB_LOCAL_IDLE"]
    return [name for name in (model.service.url_setting, model.service.key_setting) if name]
