"""Record a model's replies by running lessons. `models/replay.py` saves each as it arrives."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from agentlib.course.outputs import execute, read_notebook, save_outputs
from agentlib.errors import AgentError, UsageError
from agentlib.models import get_model
from agentlib.models.local.model import Local
from agentlib.models.providers import KINDS
from agentlib.models.providers.live import Live
from agentlib.plumbing import settings

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "travel.ipynb"  # For the terminal.


@dataclass
class Tally:
    new: int = 0
    reused: int = 0
    pruned: int = 0
    changed: int = 0  # Cells whose saved output is now different.
    missed: int = 0  # Requests for another model's recordings, which had none.


class Recorder:
    """Records into the shipped set, or, given a name, into one of the user's."""

    def __init__(
        self,
        model: str = "",
        name: str | None = None,
        max_tokens: int | None = None,
        progress: Callable[[str], None] = lambda text: None,
    ) -> None:
        if name is None:
            if not (settings.DATA.parent / "pyproject.toml").is_file():
                raise UsageError("--shipped needs a checkout of the project. Leave it out.")
            self.folder, self.replay = settings.DATA / "recordings", "replay"
        elif re.fullmatch(r"\w([\w.-]{0,98}\w)?", name):
            self.folder = (settings.home() / "recordings" / name).resolve()
            self.replay = f"replay:{self.folder}"
        else:
            raise UsageError("A set's name can have letters, digits, dots, dashes and underscores.")
        self.shipped, self.progress = name is None, progress
        self.live = _live_settings(model, max_tokens) if model else {}
        if self.live and self.shipped:  # The lessons describe what the base model does.
            self.live["AGENTLIB_LOCAL_ADAPTER"] = "none"

    def record(self, lesson: Path) -> Tally:
        """Ask the model, if any, for what is missing. Then refresh a shipped lesson's outputs."""
        original = read_notebook(lesson)
        tally = self._ask_model(lesson) if self.live else Tally()
        if self.shipped:
            ran = self._run(lesson, {}, lambda: "refreshing the outputs")
            tally.changed = save_outputs(lesson, original, ran)
        return tally

    def _ask_model(self, lesson: Path) -> Tally:
        into = self.folder / lesson.stem
        log = into / ".used"
        log.unlink(missing_ok=True)
        try:
            env = {**self.live, "AGENTLIB_RECORD_INTO": str(into)}
            self._run(lesson, env, lambda: f"{len(_logged(log, 'answered'))} new replies")
            asked, answered = _logged(log, "asked"), _logged(log, "answered")
            used, missed = set(_logged(log, "used")), set(_logged(log, "missed"))
        finally:
            log.unlink(missing_ok=True)
        if failed := set(asked) - set(answered):  # A lesson can catch a model's error and go on.
            raise AgentError(f"{lesson.stem}: the model failed to answer {len(failed)} request(s).")
        tally = Tally(new=len(answered), reused=len(used) - len(answered), missed=len(missed))
        for path in into.glob("*.json"):
            if self.shipped and path.name not in used:
                path.unlink()
                tally.pruned += 1
        return tally

    def _run(self, lesson: Path, live: dict[str, str], doing: Callable[[], str]) -> NotebookNode:
        """Run a lesson with a scratch home, since lessons reset the memories that they use."""
        notebook, folder = read_notebook(lesson), lesson.parent
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            if folder == settings.NOTEBOOKS.resolve():  # Our own lessons run in a copy.
                folder = Path(scratch, "lessons")
                shutil.copytree(lesson.parent, folder, ignore=shutil.ignore_patterns(".*"))
                folder.chmod(0o700)  # The copy of a read-only install is read-only too.
            env = os.environ | {
                "AGENTLIB_MODEL": self.replay,
                "AGENTLIB_HOME": str(Path(scratch, "home")),
                "AGENTLIB_PROJECTS": scratch if self.shipped else "",
                "AGENTLIB_RECORD_MODEL": "",
                "AGENTLIB_RECORD_INTO": "",
                **live,
            }
            execute(
                notebook, lesson.stem, folder, env, lambda at: self.progress(f"{at}, {doing()}")
            )
        return notebook


def find_lessons(wanted: Iterable[str], shipped: bool) -> list[Path]:
    """Lessons by number, name or path; all if none is named. A user's copies come before ours."""
    known = {path.stem: path.resolve() for path in sorted(settings.NOTEBOOKS.glob("*.ipynb"))}
    if not shipped:
        known |= {p.stem: p.resolve() for p in Path().glob("*.ipynb") if p.stem in known}
    known[EXAMPLE.stem] = EXAMPLE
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


def _logged(log: Path, kind: str) -> list[str]:
    """The requests that the lesson's replays have logged as asked, answered, used or missed."""
    text = log.read_text(encoding="utf-8") if log.exists() else ""
    return re.findall(rf"^{kind} (.*)", text, re.MULTILINE)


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
