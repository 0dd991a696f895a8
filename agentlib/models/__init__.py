"""Models: live ones, recordings of them, scripts, and you."""

from pathlib import Path
from typing import Any

from agentlib.errors import UsageError, check_options
from agentlib.models.base import Model
from agentlib.models.scripted import Scripted
from agentlib.plumbing.settings import DATA, home, setting

__all__ = ["Model", "Scripted", "get_model"]
SHORT_NAMES = {"smollm3": "local:SmolLM3-Q4_K_M", "smollm2": "ollama:smol"}  # In our recordings.


def get_model(spec: str | None = None, **options: Any) -> Model:
    """The model that `spec` names, or else AGENTLIB_MODEL does, or else our recordings.

    A key alone never chooses a model, so nothing is spent until you name one.
    """
    kind, _, rest = (spec or setting("AGENTLIB_MODEL") or "replay").partition(":")
    kind, rest = kind.strip().lower(), rest.strip()
    if kind == "replay":
        return _replay(rest, not spec, **options)
    if kind == "scripted":
        check_options("A scripted model", options, ["replies"])
        return Scripted(**options)
    if kind == "human":
        from agentlib.models.human import Human

        return Human()
    if kind == "local":
        from agentlib.models.local.model import Local

        return Local(rest, **options)
    from agentlib.models.providers import KINDS, connect

    if kind in KINDS:
        return connect(kind, rest, **options)
    # The name is not repeated, in case it is a key that was pasted into the wrong setting.
    raise UsageError(
        "That is not the name of a model. Write replay, local, human, or a provider and a model's "
        f"id such as ollama:qwen3. The providers are {', '.join(KINDS)}."
    )


def _replay(
    name: str, by_setting: bool, /, record: bool | Model = True, model: str = "", **options: Any
) -> Model:
    """Our recordings, a set of yours by name, or a folder (a name with a slash in it)."""
    from agentlib.models.recordings import OPTIONS
    from agentlib.models.replay import Replay

    if unknown := options.keys() - set(OPTIONS):
        raise UsageError(f"Recordings take no {min(unknown)} option. Name a live model.")
    if "/" in name or "\\" in name:
        folder = Path(name).expanduser().resolve()
    else:
        folder = home() / "recordings" / name if name else DATA / "recordings"
    model = SHORT_NAMES.get(model.lower(), model)
    live, into = None, None
    if isinstance(record, Model):
        if not name:
            raise UsageError('Name a set to record in, as in get_model("replay:mine", record=...).')
        if options or model:
            raise UsageError("Give the options to the model that is recorded, inside record=.")
        live = record
    elif record and (into := _being_recorded(folder)):
        live = get_model(setting("AGENTLIB_RECORD_MODEL"), **options)
        if model not in ("", live.name):  # Another model's replies are kept, and none is added.
            live = None
    elif name and not folder.is_dir():
        raise UsageError(f"There are no recordings in {folder}. `agentlib record` makes them.")
    replay = Replay(folder, live, into, model, **options)
    replay.by_setting = by_setting
    return replay


def _being_recorded(folder: Path) -> Path | None:
    """The lesson's folder in this set, if `agentlib record` is running the lesson."""
    into = Path(setting("AGENTLIB_RECORD_INTO")).resolve()
    return into if setting("AGENTLIB_RECORD_MODEL") and into.parent == folder.resolve() else None
