"""Models: live ones, recordings of them, scripts, and you."""

from typing import Any

from agentlib.errors import UsageError, check_options
from agentlib.models.base import Model
from agentlib.models.scripted import Scripted
from agentlib.plumbing.settings import setting

__all__ = ["Model", "Scripted", "get_model"]
SHORT_NAMES = {"smollm3": "local:SmolLM3-Q4_K_M", "smollm2": "ollama:smol"}  # In our recordings.


def get_model(spec: str | None = None, **options: Any) -> Model:
    """The model that `spec` names, or else AGENTLIB_MODEL does, or else our recordings.

    A key alone never chooses a model, so nothing is spent until you name one.
    """
    kind, _, rest = (spec or setting("AGENTLIB_MODEL") or "replay").partition(":")
    kind, rest = kind.strip().lower(), rest.strip()
    if kind == "replay":
        from agentlib.models.replay import open_recordings

        if model := options.get("model"):
            options["model"] = SHORT_NAMES.get(model.lower(), model)
        return open_recordings(rest, not spec, get_model, **options)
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
